/* Names, places and paths as the page shows them. */
#include "report/html/page.h"

#include "analysis/paths.h"
#include "profile/path.h"

/* json_text would cut a longer one at its inner end, which is the one that matters. */
enum { LONGEST_PATH = 160 };

void page_name(struct page *page, const struct outline *outline, uint32_t node) {
    const struct place_label place = code_place(outline_code(outline, node));
    json_text(&page->json, "name", run_label(&outline->run, outline->run.nodes.items[node].name));
    if (place.text[0])
        json_text(&page->json, "place", text_of(place.text));
}

void page_full_name(struct page *page, const struct outline *outline, uint32_t node) {
    const uint32_t name = outline->run.nodes.items[node].name;
    if (outline_code(outline, node))
        json_text(&page->json, "fullName", run_text(&outline->run, name));
}

void page_path_text(struct page *page, const char *key, const char *path) {
    const char *inner = path;
    for (const char *next;
         strlen(inner) > LONGEST_PATH - strlen(PATH_CUT) && (next = strstr(inner, PATH_SEPARATOR));)
        inner = next + strlen(PATH_SEPARATOR);
    struct long_label label;
    struct output text = output_to_string(label.text, sizeof label.text);
    put_format(&text, "%s%s", inner > path ? PATH_CUT : "", inner);
    json_text(&page->json, key, text_of(output_string(&text)));
}

void page_path(struct page *page, const char *key, const struct run *tree, uint32_t node) {
    page_path_text(page, key, node == RUN_ROOT ? "" : path_label(tree, node).text);
}
