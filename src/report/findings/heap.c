/* Findings on the tracked blocks, by variable. */
#include "report/findings/kinds.h"

#include "analysis/memory/resident.h"
#include "report/text/heap_words.h"

#include <ctype.h>
#include <stdio.h>

static struct place_label shortened(const char *name) {
    enum { LONGEST = 100 };
    const struct text whole = text_of(name), start = text_start(whole, LONGEST);
    struct place_label label;
    snprintf(label.text, sizeof label.text, "%.*s%s", (int)start.length, start.start,
             start.length < whole.length ? "..." : "");
    return label;
}

/* "'work' (automatic, solver.f90:12)", "a temporary (solver.f90:14)" or "memory from solve". */
static struct long_label mention_variable(const struct variable *variable) {
    const struct place_label name = shortened(variable->name),
                             place = shortened(variable_place(variable).text);
    const bool is_code = variable->kind == VARIABLE_UNKNOWN || variable->kind == VARIABLE_IN_LIBRARY;
    const char *remark = is_code ? "" : variable_remark(variable);
    struct long_label words;
    struct output text = output_to_string(words.text, sizeof words.text);
    if (variable->kind == VARIABLE_TEMPORARY)
        put_string(&text, "a temporary");
    else if (!name.text[0])
        put_string(&text, "an unnamed variable");
    else
        put_format(&text, is_code ? "memory from %s" : "'%s'", name.text);
    if (*remark || place.text[0])
        put_format(&text, " (%s%s%s)", remark, *remark && place.text[0] ? ", " : "", place.text);
    output_string(&text);
    return words;
}

static struct long_label as_subject(const struct variable *variable) {
    struct long_label words = mention_variable(variable);
    words.text[0] = (char)toupper((unsigned char)words.text[0]);
    return words;
}

static struct label on_ranks(const struct heap *heap, const struct heap_variable *variable) {
    return variable->only_rank != NONE ? on_rank(heap->run, variable->only_rank)
                                       : label_of("%s", heap->run->ranks > 1 ? " on all ranks together" : "");
}

static struct finding about_row(const struct evidence *evidence, const char *kind, const char *view,
                                const struct variable_row *row) {
    const uint32_t node = evidence->outline.nodes.items[row->paths[0].node].source;
    struct finding finding = about_bytes(evidence->run, kind, view, (double)row->total.bytes, node);
    if (row->variable->is.line > 0)
        finding.place = variable_place(&row->variable->is);
    return finding;
}

static void list_variables(struct variable_list *list, const struct evidence *evidence,
                           enum block_figure figure, size_t count) {
    *list = (struct variable_list){0};
    variable_list_build(list, evidence->heap, figure, &evidence->outline, &USUAL_VIEW_OPTIONS, count);
}

static void put_static_memory(struct output *text, const struct resident *resident) {
    put_format(text, "; static variables take %s more", byte_size(resident->of[RESIDENT_STATIC]).text);
    if (resident->statics.count > 0)
        put_format(text, ", %s of it %s", byte_size(resident->statics.items[0].bytes).text,
                   shortened(resident->statics.items[0].name).text);
}

static void put_largest(struct output *text, const struct heap *heap, const struct variable_list *list) {
    enum { RUNNER_UP_PERCENT = 10, MANY_TIMES = 4 };
    const struct variable_row *rows = list->rows.items;
    const struct routine_total routine = heap_largest_routine(heap);
    if (list->rows.count == 0 || variable_list_own(list).bytes < list->libraries.total.bytes / 10) {
        put_format(text, ", %sall of it libraries' own (%s)", list->rows.count > 0 ? "nearly " : "",
                   list->library_names);
        return;
    }
    if (routine.bytes > MANY_TIMES * rows[0].total.bytes) {
        put_format(text, "; %s that %s allocates take %s, and the largest is %s with %s",
                   plural(routine.variables, "variable").text, shortened(routine.routine).text,
                   byte_size(routine.bytes).text, mention_variable(&rows[0].variable->is).text,
                   byte_size(rows[0].total.bytes).text);
        return;
    }
    put_format(text, "; %s takes %s", mention_variable(&rows[0].variable->is).text,
               byte_size(rows[0].total.bytes).text);
    if (list->rows.count > 1 &&
        percent_of((double)rows[1].total.bytes, (double)list->total.bytes) >= RUNNER_UP_PERCENT)
        put_format(text, ", and %s %s", mention_variable(&rows[1].variable->is).text,
                   byte_size(rows[1].total.bytes).text);
}

/* A run that has nothing but its heap was made to learn this, however small the answer is. */
void find_heap_peak(struct evidence *evidence) {
    enum { LEAST_BYTES = MIB, NAMED = 2 };
    const struct heap *heap = evidence->heap;
    const struct run *run = evidence->run;
    if (heap->coverage != COVERS_WHOLE_HEAP)
        return;
    struct variable_list list;
    struct resident resident = {0};
    list_variables(&list, evidence, BLOCKS_AT_PEAK, NAMED);
    resident_build(&resident, run);
    const uint64_t peak = heap_peak_bytes(heap), static_bytes = resident.of[RESIDENT_STATIC];
    const bool has_static_memory = static_bytes >= MAX(peak / 2, 4 * LEAST_BYTES);
    if (variable_list_own(&list).bytes >= LEAST_BYTES || has_static_memory ||
        has_only_heap(heap, evidence->sampled)) {
        const uint32_t node =
            heap->blocks->peak_node == NONE ? NONE : users_region_around(run, heap->blocks->peak_node);
        struct finding finding = about_bytes(run, "heap_peak", "heap", (double)peak, node);
        finding.cost = COST_OF_A_PEAK;
        if (list.rows.count > 0)
            finding.place = about_row(evidence, "", "", list.rows.items).place;
        char words[sizeof finding.text];
        struct output text = output_to_string(words, sizeof words);
        if (node != NONE && node != RUN_ROOT)
            put_format(&text, " in %s", mention_name(run, run->nodes.items[node].name).text);
        if (list.total.blocks > 0)
            put_largest(&text, heap, &list);
        if (has_static_memory)
            put_static_memory(&text, &resident);
        offer(evidence, finding, "The heap peaks at %s%s%s", byte_size(peak).text,
              on_rank(run, heap->blocks->peak.largest_rank).text, output_string(&text));
    }
    resident_free(&resident);
    variable_list_free(&list);
}

/* A lost block is a mistake whatever its size, but a few small ones are not worth the first screen of a run
 * that has more to tell. */
void find_lost_blocks(struct evidence *evidence) {
    enum { LEAST_BYTES = KIB, LEAST_BLOCKS = 3 };
    const struct heap *heap = evidence->heap;
    struct variable_list list;
    list_variables(&list, evidence, BLOCKS_LOST, 1);
    const struct block_total own = variable_list_own(&list);
    if (list.rows.count > 0 &&
        (own.bytes >= LEAST_BYTES || own.blocks >= LEAST_BLOCKS || has_only_heap(heap, evidence->sampled))) {
        const struct variable_row *row = list.rows.items;
        struct finding finding = about_row(evidence, "leak", "heap", row);
        finding.cost = fmax(finding.cost, COST_OF_GROWTH);
        char rest[3 * sizeof(struct label)] = "";
        if (list.others.count > 0)
            snprintf(rest, sizeof rest, "; so is %s of %s", byte_size(list.others.total.bytes).text,
                     list.others.count == 1 ? "another variable"
                                            : plural(list.others.count, "other variable").text);
        offer(evidence, finding, "%s of %s is lost, in %s%s%s", byte_size(row->total.bytes).text,
              mention_variable(&row->variable->is).text, plural(row->total.blocks, "block").text,
              on_ranks(heap, row->variable).text, rest);
        evidence->has_told_growth |= is_growth_notable(row->variable);
    }
    variable_list_free(&list);
}

static bool find_growth_among(struct evidence *evidence, enum block_figure figure) {
    struct variable_list list;
    list_variables(&list, evidence, figure, 1);
    const struct variable_row *row = list.rows.items;
    const bool grows = list.rows.count > 0 && shows_growth(evidence->heap, figure, row->variable);
    if (grows) {
        struct finding finding = about_row(evidence, "heap_growth", "heap", row);
        finding.cost = fmax(finding.cost, COST_OF_GROWTH);
        offer(evidence, finding, "%s grows step by step, to %s in %s%s", as_subject(&row->variable->is).text,
              byte_size(row->total.bytes).text, plural(row->total.blocks, "block").text,
              on_ranks(evidence->heap, row->variable).text);
    }
    variable_list_free(&list);
    return grows;
}

void find_growing_variable(struct evidence *evidence) {
    if (evidence->heap->coverage == COVERS_WHOLE_HEAP)
        evidence->has_told_growth |=
            find_growth_among(evidence, BLOCKS_HELD) || find_growth_among(evidence, BLOCKS_UNSCANNED);
}

/* Without a scan, one block that lasts to the end may well be meant to. Several from one line deserve a look.
 */
void find_blocks_left(struct evidence *evidence) {
    enum { LEAST_PART = 1000 };
    const struct heap *heap = evidence->heap;
    if (heap->coverage != COVERS_ANNOUNCED || evidence->run->abnormal_ranks > 0)
        return;
    struct variable_list list;
    list_variables(&list, evidence, BLOCKS_UNSCANNED, 1);
    uint64_t largest = 0;
    for (size_t i = 0; i < heap->variables.count; i++)
        largest = MAX(largest, heap->variables.items[i].of[BLOCKS_UNSCANNED].bytes);
    const struct variable_row *row = list.rows.items;
    if (list.rows.count > 0 && row->variable->grows && row->total.bytes >= largest / LEAST_PART) {
        struct finding finding = about_row(evidence, "leak", "leaks", row);
        finding.cost = fmax(finding.cost, COST_OF_GROWTH);
        offer(evidence, finding, "%s of %s is still allocated at the end, in %s%s",
              byte_size(row->total.bytes).text, mention_variable(&row->variable->is).text,
              plural(row->total.blocks, "block").text, on_ranks(heap, row->variable).text);
    }
    variable_list_free(&list);
}

/* A guess at what a rank spends on a variable's blocks: the allocator's time for each, and writing each byte
 * once. 0 unless they are freed and allocated again and again. */
static double churn_ns(const struct heap_variable *variable) {
    enum { LEAST_BLOCKS = 100, LEAST_TURNOVER = 10, NS_PER_BLOCK = 40, BYTES_PER_NS = 10 };
    const struct block_total all = variable->of[BLOCKS_ALL];
    const uint32_t ranks = MAX(variable->ranks, 1);
    if (is_librarys(variable) || all.blocks / ranks < LEAST_BLOCKS ||
        all.bytes / LEAST_TURNOVER < variable->most_bytes)
        return 0;
    return ((double)all.blocks * NS_PER_BLOCK + (double)all.bytes / BYTES_PER_NS) / ranks;
}

void find_hot_allocation(struct evidence *evidence) {
    static const double least_ns = 1e5, least_part_of_run = 0.001;
    const struct heap *heap = evidence->heap;
    const struct heap_variable *hottest = NULL;
    double most_ns = fmax(least_ns, least_part_of_run * evidence->run_ns);
    for (size_t i = 0; heap->coverage == COVERS_WHOLE_HEAP && i < heap->variables.count; i++) {
        const double ns = churn_ns(&heap->variables.items[i]);
        hottest = ns > most_ns ? &heap->variables.items[i] : hottest;
        most_ns = fmax(most_ns, ns);
    }
    if (!hottest)
        return;
    const struct block_total all = hottest->of[BLOCKS_ALL];
    struct finding finding = {"allocations",
                              .view = "heap",
                              .value = (double)all.blocks,
                              .unit = "count",
                              .cost = fmin(most_ns / fmax(evidence->run_ns, 1), COST_OF_GROWTH),
                              .node = NONE};
    if (hottest->is.line > 0)
        finding.place = variable_place(&hottest->is);
    offer(evidence, finding, "%s is allocated %s%s, %s in all", as_subject(&hottest->is).text,
          plural(all.blocks, "time").text, evidence->run->ranks > 1 ? " on all ranks together" : "",
          byte_size(all.bytes).text);
}
