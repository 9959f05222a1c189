/* The page's findings, which are the terminal's. */
#include "report/html/page.h"

static void put_finding(struct page *page, const struct finding *finding) {
    const struct outline *outline = &page->outline;
    json_object(&page->json, NULL);
    json_string(&page->json, "kind", finding->kind);
    json_string(&page->json, "text", finding->text);
    json_string(&page->json, "view", finding->view);
    json_string(&page->json, "pointer", finding_pointer(finding).text);
    page_region(page, "region",
                finding->node == NONE ? NONE
                                      : outline->run.nodes.items[outline->node_of.items[finding->node]].name);
    json_end_object(&page->json);
}

/* They are about the whole run, so --match leaves them out. */
void page_make_findings(struct page *page) {
    if (!page->options->match)
        findings_make(&page->findings, page->run, &page->sampled, &page->heap);
}

void page_put_findings(struct page *page) {
    json_array(&page->json, "findings");
    for (size_t i = 0; i < page->findings.count; i++)
        put_finding(page, &page->findings.at[i]);
    json_end_array(&page->json);
}
