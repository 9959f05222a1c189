/* What the page says of memory that grows: by region, if the heap was measured at entry and exit. */
#include "report/html/page.h"

#include "analysis/memory/growth.h"

enum { MOST_REGIONS = 50, MOST_SUSPECTS = 3 };

static void put_region(struct page *page, const struct growth *growth, uint32_t node) {
    static const char *const marks[] = {[COURSE_NONE] = "",
                                        [COURSE_FREED_ELSEWHERE] = "(freed elsewhere)",
                                        [COURSE_KEEPS_GROWING] = "(keeps growing)"};
    const struct region_growth *region = &growth->regions.items[node];
    struct json *json = &page->json;
    json_object(json, NULL);
    page_name(page, &growth->outline, node);
    page_path(page, "path", &growth->outline.run,
              node == RUN_ROOT ? RUN_ROOT : growth->outline.run.nodes.items[node].parent);
    json_string(json, "marks", marks[growth_course(growth, node)]);
    json_real(json, "net", net_growth(region) / page->run->ranks);
    json_real(json, "each", net_growth(region) / (double)MAX(region->record.measured, 1));
    json_unsigned(json, "grew", region->record.grew);
    json_unsigned(json, "measured", region->record.measured);
    json_end_object(json);
}

static void put_regions(struct page *page, const char *key, const struct growth *growth, candidate_vec *list,
                        size_t most) {
    const size_t count = choose_rows(list, &USUAL_VIEW_OPTIONS, most);
    json_array(&page->json, key);
    for (size_t i = 0; i < count; i++)
        put_region(page, growth, list->items[i].item);
    json_end_array(&page->json);
}

void page_put_growth(struct page *page) {
    if (page->run->memory.growth.count == 0)
        return;
    struct growth growth = {0};
    SCOPED_VEC candidate_vec all = {0}, suspects = {0};
    growth_build(&growth, page->run, page->options);
    growth_list(&growth, page->options, &all);
    growth_list_suspects(&growth, &suspects);
    json_object(&page->json, "growth");
    json_unsigned(&page->json, "count", all.count);
    put_regions(page, "regions", &growth, &all, MOST_REGIONS);
    put_regions(page, "suspects", &growth, &suspects, MOST_SUSPECTS);
    json_end_object(&page->json);
    growth_free(&growth);
}
