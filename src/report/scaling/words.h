/* What `phase scale` says in sentences, the same in the terminal, on the page and beside a CSV file. */
#pragma once

#include "analysis/scaling/losses.h"
#include "report/text/marks.h"

#define MEASURES_MEANING                                                                                  \
    "Self is a region without the regions inside it, and Total is with them. The self time of " ROOT_NAME \
    " is outside all regions."

typedef VEC(const char *) sentence_vec;

/* The sentences hold users' text as it is. A zeroed one is empty. */
struct scaling_words {
    sentence_vec verdict;
    sentence_vec warnings; /* reasons to distrust the figures */
    sentence_vec notes;    /* those of the runs */
    struct arena storage;
};

/* Keeps how a run ended and its notes, which the scaling does not. */
void words_add_run(struct scaling_words *words, const char *folder, const struct run *run);
/* Adds the verdict and the other warnings. */
void words_finish(struct scaling_words *words, const struct scaling *scaling);
void words_free(struct scaling_words *words);

/* "4 ranks", "4 threads" or "4 ranks x 2 threads", as the sizes of these runs need. */
struct label size_in_words(const struct scaling *scaling, uint32_t point);
/* "4" or "4x2", likewise. */
struct label size_in_short(const struct scaling *scaling, uint32_t point);
/* What those count: "Ranks", "Threads" or "Ranks x threads". */
const char *size_title(const struct scaling *scaling);

struct marks scaled_region_marks(const struct scaling *scaling, uint32_t region, struct legend *legend);

/* Says what is ideal, and how times are taken. */
struct basis_text {
    char text[400];
};

struct basis_text scaling_basis(const struct scaling *scaling);
