/* The sentences on tracked blocks that the views and the page share. Users' text in them is raw. */
#pragma once

#include "analysis/memory/variable_list.h"
#include "report/text/units.h"

/* " on rank 3", or nothing in a run of one rank. */
struct label on_rank(const struct run *run, uint32_t rank);

/* How high, when and where. Empty if there is no peak. */
struct long_label peak_words(const struct heap *heap);
/* What the figures leave out or only estimate. Empty if nothing. */
struct long_label coverage_words(const struct heap *heap);
/* What the list for one of the figures adds up to. Empty if there is nothing to say. */
struct long_label total_words(const struct heap *heap, enum block_figure figure,
                              const struct variable_list *list);
/* What the resident figures are, and how the peak of the resident size compares with the heap's. */
struct long_label resident_words(const struct heap *heap, uint64_t beside_bytes);
/* For a folded row. */
struct long_label libraries_words(const struct variable_list *list);
