/* The data of the HTML report, which page/model.js reads. Each part is cut to a fixed size, so that the page
 * stays small whatever the run. Times are means over the ranks, but sampled ones are sums. */
#pragma once

#include "analysis/code/stacked.h"
#include "analysis/flat.h"
#include "analysis/heat_map.h"
#include "analysis/pruning.h"
#include "analysis/spread.h"
#include "report/findings/findings.h"
#include "report/text/json.h"

/* The cells for the rows of one spread. */
struct page_heat {
    uint64_t rank_ns; /* of the rank that is being merged */
    struct heat_map over_ranks;
    struct heat_map over_threads;
};

struct page {
    struct json json;
    const struct run *run;
    const struct view_options *options;
    uint64_t started_ns; /* of the first rank */
    struct spreads spreads;
    struct page_heat heat_of_names;
    struct page_heat heat_of_series;

    struct sampled sampled;
    struct heap heap;
    struct stacked stacked; /* which `run` is, once the findings are made */
    struct findings findings;
    struct outline outline;
    pruning pruned;
    struct flat flat;    /* of the outline */
    index_vec regions;   /* the rows of `flat` that the page has */
    index_vec region_of; /* by row: one more than its place among those, or 0 */
};

/* Writes a sum over the ranks as their mean. */
static inline void page_time(struct page *page, const char *key, uint128 ns) {
    json_unsigned(&page->json, key, ns / page->run->ranks);
}

/* Adds one of the outline's names to the page's regions if need be, and writes its index; null if it has no
 * row. */
void page_region(struct page *page, const char *key, uint32_t name);
/* Writes "name", the plain one, and "place" if the node is a routine's or a loop's. */
void page_name(struct page *page, const struct outline *outline, uint32_t node);
/* For such a node, writes "fullName": its name in the files, which a search accepts too. */
void page_full_name(struct page *page, const struct outline *outline, uint32_t node);
/* Both write a path like "Solve > Assemble". A long one loses its outer names. */
void page_path(struct page *page, const char *key, const struct run *tree, uint32_t node);
void page_path_text(struct page *page, const char *key, const char *path);
/* Writes the first few sentences on why source lines are missing. */
void page_hints(struct page *page, const char *key, const char *const *hints, size_t count);

/* Call for each rank as it is merged. */
void page_add_to_spreads(struct page *page, const struct run *run, const struct merged_rank *rank);
void page_free_spreads(struct page *page);

/* Call before the outline is built: findings take one of their own, and two at once would need more memory.
 */
void page_make_findings(struct page *page);

/* Each writes a few keys of the data. The regions come last, when the others have named those that they need.
 */
void page_put_findings(struct page *page);
void page_put_tree(struct page *page);
void page_put_parallel(struct page *page);
void page_put_series(struct page *page);
void page_put_spreads(struct page *page);
void page_put_memory(struct page *page);
void page_put_heap(struct page *page);
void page_put_growth(struct page *page);
void page_put_lines(struct page *page);
void page_put_violations(struct page *page);
void page_put_regions(struct page *page);
