#include "report/text/heap_words.h"

#include <stdio.h>

struct label on_rank(const struct run *run, uint32_t rank) {
    return run->ranks > 1 ? label_of(" on rank %u", rank) : (struct label){""};
}

struct long_label peak_words(const struct heap *heap) {
    const struct run_blocks *blocks = heap->blocks;
    struct long_label words = {""};
    if (blocks->peak.bytes.count == 0)
        return words;
    const bool has_region = blocks->peak_node != NONE && heap->run->nodes.count > 1;
    snprintf(words.text, sizeof words.text, "%s: %s%s, at %s%s%.800s.",
             heap->coverage == COVERS_WHOLE_HEAP ? "Peak of the heap" : "Peak of tracked memory",
             byte_size(heap_peak_bytes(heap)).text, on_rank(heap->run, blocks->peak.largest_rank).text,
             duration((double)blocks->peak_ns).text,
             !has_region                     ? ""
             : blocks->peak_node == RUN_ROOT ? " outside every region"
                                             : " in ",
             has_region && blocks->peak_node != RUN_ROOT ? path_label(heap->run, blocks->peak_node).text
                                                         : "");
    return words;
}

static void put_part(struct output *text, uint64_t part, uint64_t whole, const char *of_what) {
    const double percent = percent_of((double)part, (double)whole);
    put_format(text, "%s %s (%s)",
               part >= whole ? "all of"
               : percent < 1 ? "under 1% of"
                             : label_of("%.0f%% of", floor(percent)).text,
               of_what, byte_size(whole).text);
}

/* Samples can miss the heap's peak, but the kernel sees that of the resident size. */
static void put_explained(struct output *text, const struct heap *heap) {
    const struct run_memory *memory = &heap->run->memory;
    const uint64_t tracked = heap_peak_bytes(heap), sampled = across_ranks_range(&memory->peak_heap).most,
                   resident = across_ranks_range(true_peak_resident(memory)).most;
    put_string(text, "Only the blocks that the program announced were tracked.");
    if (tracked != UNAVAILABLE && (sampled != UNAVAILABLE || resident != UNAVAILABLE)) {
        put_format(text, " Their peak of %s explains ", byte_size(tracked).text);
        if (sampled != UNAVAILABLE)
            put_part(text, tracked, sampled, "the largest heap that a sample saw");
        put_string(text, sampled != UNAVAILABLE && resident != UNAVAILABLE ? ", and " : "");
        if (resident != UNAVAILABLE)
            put_part(text, tracked, resident, "the peak resident size");
        put_char(text, '.');
    }
    put_string(text, " 'phase run --heap' sees every block, and tells leaks from what is simply kept.");
}

static void put_limits(struct output *text, const struct heap *heap) {
    const struct run *run = heap->run;
    if (heap->blocks->ranks < run->ranks)
        put_format(text, " The heap was tracked on %u of the %u ranks.", heap->blocks->ranks, run->ranks);
    if (run->heap.flags & HEAP_THINNED)
        put_string(text,
                   " Tracking thinned out, so sizes are estimates, and more may be lost than is listed.");
    if (run->heap.flags & HEAP_CUT_SHORT)
        put_string(text, " Tracking ended early for want of memory, so later blocks are missing.");
    if (run->chosen_threads.count > 0)
        put_string(text, " The variables are those that the chosen threads allocated; peaks are the whole "
                         "process's.");
}

struct long_label coverage_words(const struct heap *heap) {
    struct long_label words;
    struct output text = output_to_string(words.text, sizeof words.text);
    if (heap->coverage == COVERS_ANNOUNCED)
        put_explained(&text, heap);
    else
        put_limits(&text, heap);
    output_string(&text);
    if (words.text[0] == ' ')
        memmove(words.text, words.text + 1, strlen(words.text));
    return words;
}

static void put_total(struct output *text, struct block_total total) {
    put_format(text, "%s in %s", byte_size(total.bytes).text, plural(total.blocks, "block").text);
}

static const char *scope_of(const struct heap *heap) {
    return heap->run->ranks > 1 ? " on all ranks" : "";
}

static void put_lost(struct output *text, const struct heap *heap, const struct variable_list *list) {
    const struct block_total own = variable_list_own(list);
    if (own.blocks > 0) {
        put_string(text, "Lost: ");
        put_total(text, own);
        put_format(text, "%s, which nothing points to any more.", scope_of(heap));
    } else if (heap->run->heap.flags & HEAP_SCANNED && list->libraries.count > 0) {
        put_format(text, "Nothing of yours is lost. Libraries lost %s of their own (%s).",
                   byte_size(list->libraries.total.bytes).text, list->library_names);
    } else if (heap->run->heap.flags & HEAP_SCANNED && heap->of[BLOCKS_LOST].blocks == 0) {
        put_format(text, "Nothing is lost%s.",
                   heap->of[BLOCKS_UNSCANNED].blocks > 0 ? " on the ranks that were scanned" : "");
    }
}

static void put_growth(struct output *text, const struct heap *heap, enum block_figure figure) {
    size_t count = 0;
    for (size_t i = 0; i < heap->variables.count; i++)
        count += shows_growth(heap, figure, &heap->variables.items[i]);
    if (count > 0)
        put_format(text, " %s step by step.",
                   count == 1 ? "One variable grows" : label_of("%zu variables grow", count).text);
    else if (figure == BLOCKS_HELD)
        put_string(text, " None of it grows step by step.");
}

static void put_unscanned(struct output *text, const struct heap *heap, const struct variable_list *list) {
    const uint64_t tracked = heap->of[BLOCKS_ALL].blocks;
    const bool is_announced = heap->coverage == COVERS_ANNOUNCED;
    if (list->total.blocks > 0) {
        put_format(text, "Still allocated %s: ",
                   heap->run->abnormal_ranks > 0 ? "when the run was cut short" : "at the end");
        put_total(text, list->total);
        if (is_announced)
            put_format(text, ", of %s tracked%s.", count_of(tracked).text, scope_of(heap));
        else
            put_string(text, ". There was no scan to tell lost from held.");
        put_growth(text, heap, BLOCKS_UNSCANNED);
    } else if (is_announced && heap->of[BLOCKS_UNSCANNED].blocks == 0) {
        if (heap->run->process_flags & PROCESS_FROM_TAU)
            put_format(text,
                       "TAU's files list %s but none as leaked; TAU looks for leaks only with "
                       "TAU_TRACK_MEMORY_LEAKS=1.",
                       plural(tracked, "allocation").text);
        else
            put_format(text, "No leaks among %s%s.", plural(tracked, "tracked block").text, scope_of(heap));
    }
}

struct long_label total_words(const struct heap *heap, enum block_figure figure,
                              const struct variable_list *list) {
    struct long_label words;
    struct output text = output_to_string(words.text, sizeof words.text);
    if (figure == BLOCKS_LOST) {
        put_lost(&text, heap, list);
    } else if (figure == BLOCKS_UNSCANNED) {
        put_unscanned(&text, heap, list);
    } else if (figure == BLOCKS_HELD && list->total.blocks > 0) {
        put_string(&text, "Held: ");
        put_total(&text, list->total);
        put_format(&text, "%s, still reachable at the end.", scope_of(heap));
        if (variable_list_own(list).blocks > 0)
            put_growth(&text, heap, figure);
        else
            put_format(&text, " All of it is libraries' own (%s).", list->library_names);
    } else if (figure == BLOCKS_ALL && list->total.blocks > 0) {
        put_format(&text, "%s%s, of %s in all.", plural(list->total.blocks, "allocation").text,
                   scope_of(heap), byte_size(list->total.bytes).text);
    }
    output_string(&text);
    return words;
}

struct long_label resident_words(const struct heap *heap, uint64_t beside_bytes) {
    const uint64_t resident = heap->run->heap.peak_resident, peak = heap_peak_bytes(heap);
    struct long_label words;
    struct output text = output_to_string(words.text, sizeof words.text);
    if (resident > 0)
        put_format(&text, "The resident size peaked at %s%s%s.%s", byte_size(resident).text,
                   on_rank(heap->run, heap->blocks->peak.largest_rank).text,
                   resident < peak ? ", below the heap, as pages that are never touched take no memory" : "",
                   beside_bytes > 0 ? " " : "");
    if (beside_bytes > 0)
        put_format(&text, "At the end, %s was resident that is not heap.", byte_size(beside_bytes).text);
    output_string(&text);
    return words;
}

struct long_label libraries_words(const struct variable_list *list) {
    struct long_label words;
    snprintf(words.text, sizeof words.text, "(libraries' own: %s)", list->library_names);
    return words;
}
