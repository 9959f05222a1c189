/* The page's nesting violations, with the lines and ranks that `phase check` gives. */
#include "report/html/page.h"

enum { MOST_VIOLATIONS = 100, WORDS_SIZE = 1024 };

static void put_place(struct json *json, const struct places *places, const char *role, struct place place) {
    if (place.module == NONE)
        return;
    json_object(json, NULL);
    json_string(json, "role", role);
    json_text(json, "place", text_of(places_label(places, place, false).text));
    json_end_object(json);
}

static void put_violation(struct page *page, const struct places *places,
                          const struct run_violation *merged) {
    const struct violation *violation = &merged->violation;
    const struct violation_words words =
        violation_words_in(violation, TREE_SHAPE(*page->run), run_labels(page->run));
    char buffer[WORDS_SIZE];
    struct output text = output_to_string(buffer, sizeof buffer);
    violation_describe(&text, violation, &words);
    struct json *json = &page->json;
    json_object(json, NULL);
    json_string(json, "text", output_string(&text));
    json_array(json, "places");
    put_place(json, places, "start", violation->start);
    put_place(json, places,
              violation->kind == VIOLATION_NEVER_STOPPED  ? "again"
              : violation->kind < VIOLATION_NEVER_STOPPED ? "stop"
                                                          : "call",
              violation->stop);
    json_end_array(json);
    page_path(page, "path", page->run, violation->node);
    json_unsigned(json, "count", violation->count);
    json_unsigned(json, "ranks", merged->ranks);
    json_unsigned(json, "firstRank", merged->first_rank);
    json_end_object(json);
}

void page_put_violations(struct page *page) {
    const struct run_violation *all = page->run->violations.items;
    const size_t count = MIN(page->run->violations.count, MOST_VIOLATIONS);
    struct places places = {.run = page->run};
    for (size_t i = 0; i < count; i++) {
        places_ask(&places, all[i].violation.start);
        places_ask(&places, all[i].violation.stop);
    }
    places_resolve(&places);
    json_unsigned(&page->json, "violationCount", page->run->violations.count);
    json_array(&page->json, "violations");
    for (size_t i = 0; i < count; i++)
        put_violation(page, &places, &all[i]);
    json_end_array(&page->json);
    page_hints(page, "violationHints", places.hints.items, places.hints.count);
    places_free(&places);
}
