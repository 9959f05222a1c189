#include "profile/run/places.h"

#include "profile/source/excerpts.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

const char *places_keep(struct places *places, struct text text) {
    return names_intern(&places->texts, text)->text;
}

static const char *add_hint(struct places *places, const char *subject, const char *words) {
    char sentence[PATH_MAX + 200];
    snprintf(sentence, sizeof sentence, "%s %s", subject, words);
    const size_t known = places->texts.count;
    const char *hint = places_keep(places, text_of(sentence));
    if (places->texts.count > known)
        VEC_PUSH(places->hints, hint);
    return hint;
}

void places_ask(struct places *places, struct place place) {
    if (place.module != NONE &&
        map_number(&places->index, place_hash(place), places->all.count) == places->all.count)
        VEC_PUSH(places->all, {.place = place, .offset = place.address});
}

static const char *explain(struct places *places, const char *path, enum lack lack, bool has_lines) {
    switch (lack) {
    case LACKS_NOTHING:
        return NULL;
    case LACKS_SYMBOLS:
    case LACKS_LINE_TABLE:
    case LACKS_DEBUG_FILE:
        if (is_system_library(path))
            return add_hint(places, "System libraries",
                            "have no line tables; their debug packages give more routines");
        if (lack == LACKS_DEBUG_FILE)
            return add_hint(places, path,
                            "has its debug information in a file that is not there; put that beside it to "
                            "get source lines");
        if (has_lines)
            return add_hint(places, path,
                            "has some code without a line table: a static library, or files that were "
                            "compiled without -g");
        return add_hint(
            places, path,
            lack == LACKS_SYMBOLS
                ? "is stripped; build it with -g and do not strip it to get routines and source lines"
                : "has code without a line table; compile with -g to get source lines");
    case LACKS_LINE_IN_TAU:
        return add_hint(
            places, "TAU's files",
            "give no line for some samples: their code is in a library or was compiled without -g, "
            "or TAU was not set to resolve lines");
    case LACKS_ADDR2LINE:
        return add_hint(places, path,
                        "has debug information that only addr2line reads, and that could not be run; install "
                        "binutils to get source lines");
    case LACKS_NEWER_ADDR2LINE:
        return add_hint(places, path,
                        "has compressed or separate debug information that this addr2line cannot read; use a "
                        "newer binutils, or link with -gz=none, to get source lines");
    default:
        return add_hint(places, path,
                        "has debug information that is damaged or newer than DWARF 5; build with -gdwarf-4 "
                        "to get source lines");
    }
}

static const char *keep_if_any(struct places *places, const char *text) {
    return text ? places_keep(places, text_of(text)) : NULL;
}

static void take_location(struct places *places, struct source_place *source,
                          const struct location *location) {
    for (const struct source_link *link = &location->innermost;; link = link->inlined_at) {
        source->routine = keep_if_any(places, link->routine);
        source->file = keep_if_any(places, link->file);
        source->line = link->line;
        source->offset = location->offset;
        if (!link->inlined_at)
            break;
        source->inlined_at = arena_alloc(&places->links, sizeof *source);
        source->inlined_at->place = source->place;
        source = source->inlined_at;
    }
    source->callee = keep_if_any(places, location->callee);
    source->own_callee = keep_if_any(places, location->own_callee);
    source->is_glue = location->is_glue;
    source->is_outlined = location->is_outlined;
    source->is_fortran = location->is_fortran;
}

static uint32_t build_of(struct store *store, const struct run *run, uint32_t module) {
    const struct module *own = &run->modules.items[module];
    return store_add_build(store, run_text(run, own->path), run_text(run, own->build_id));
}

static void resolve_module(struct places *places, struct store *store, const index_vec *asked,
                           uint32_t module) {
    const char *path = run_text(places->run, places->run->modules.items[module].path).start;
    if (path[0] == '[') /* [vdso] and the like are no files */
        return;
    SCOPED_VEC VEC(uint64_t) addresses = {0};
    for (size_t i = 0; i < asked->count; i++)
        VEC_PUSH(addresses, places->all.items[asked->items[i]].place.address);
    const uint32_t build = build_of(store, places->run, module);
    store_locate(store, build, addresses.items, addresses.count);
    bool has_lines = false;
    for (size_t i = 0; i < addresses.count; i++) {
        const struct location *location = store_location(store, build, addresses.items[i]);
        has_lines |= location && location->innermost.file;
    }
    for (size_t i = 0; i < asked->count; i++) {
        struct source_place *source = &places->all.items[asked->items[i]];
        const struct location *location = store_location(store, build, source->place.address);
        if (location) {
            source->hint = explain(places, path, location->lack, has_lines);
            take_location(places, source, location);
        } else {
            source->hint = add_hint(places, path,
                                    store_check_binary(store, build) == BINARY_REBUILT
                                        ? "was rebuilt since the run; run it again to get source lines"
                                        : "cannot be read; put it back to get source lines");
        }
    }
}

static int by_module(const void *a, const void *b, void *context) {
    const struct source_place *all = context;
    const struct place ours = all[*(const uint32_t *)a].place, theirs = all[*(const uint32_t *)b].place;
    return ours.module != theirs.module ? ORDER(ours.module, theirs.module)
                                        : ORDER(ours.address, theirs.address);
}

void places_resolve(struct places *places) {
    struct store passing = {0}, *store = places->run->store ? places->run->store : &passing;
    SCOPED_VEC index_vec order = {0}, asked = {0};
    for (uint32_t i = 0; i < places->all.count; i++)
        VEC_PUSH(order, i);
    if (order.count > 0)
        qsort_r(order.items, order.count, sizeof *order.items, by_module, places->all.items);
    for (size_t i = 0; i < order.count; i++) {
        const uint32_t module = places->all.items[order.items[i]].place.module;
        VEC_PUSH(asked, order.items[i]);
        if (i + 1 < order.count && places->all.items[order.items[i + 1]].place.module == module)
            continue;
        resolve_module(places, store, &asked, module);
        asked.count = 0;
    }
    store_free(&passing);
}

void places_ask_all(struct places *places, const struct profile *profile, const struct merged_rank *rank) {
    const struct record_type *type;
    for (size_t i = 0; (type = record_type_at(i)); i++) {
        const struct vec *records = profile_records(profile, type);
        for (const struct field *field = type->fields; field->name; field++) {
            const bool is_place = field->type == FIELD_MODULE_OR_NONE && field[1].name &&
                                  field[1].offset + offsetof(struct place, module) == field->offset;
            for (size_t at = 0; is_place && at < records->count; at++) {
                const char *record = (const char *)records->items + at * type->size;
                places_ask(places, merged_place(rank, *(const struct place *)(record + field[1].offset)));
            }
        }
    }
}

static void want_lines(const struct run *run, struct place place, bool with_statement, wanted_lines *wanted) {
    if (place.module == NONE)
        return;
    const uint32_t build = build_of(run->store, run, place.module);
    const struct location *location = store_location(run->store, build, place.address);
    if (!location || is_system_library(run->store->builds.items[build].path))
        return;
    for (const struct source_link *link = &location->innermost; link; link = link->inlined_at)
        if (link->file)
            VEC_PUSH(*wanted, {build, link->file, link->line, with_statement});
}

static void store_memory_calls(const struct run *run) {
    for (uint32_t module = 0; module < run->modules.count; module++) {
        SCOPED_VEC VEC(uint64_t) addresses = {0};
        for (size_t i = 0; i < run->heap.blocks.sites.count; i++)
            if (run->heap.blocks.sites.items[i].code.call.module == module)
                VEC_PUSH(addresses, run->heap.blocks.sites.items[i].code.call.address);
        if (addresses.count > 0)
            store_locate_memory_calls(run->store, build_of(run->store, run, module), addresses.items,
                                      addresses.count);
    }
}

void places_store_code(const struct run *run) {
    store_memory_calls(run);
    SCOPED_VEC wanted_lines wanted = {0};
    for (size_t i = 0; i < run->heap.blocks.sites.count; i++)
        want_lines(run, run->heap.blocks.sites.items[i].code.call, true, &wanted);
    for (size_t i = 0; i < run->code.samples.count; i++)
        want_lines(run, run->code.samples.items[i].place, false, &wanted);
    for (size_t i = 0; i < run->code.stacks.count; i++)
        want_lines(run, run->code.stacks.items[i].place, false, &wanted);
    excerpts_take(run->store, &wanted);
}

const struct source_place *places_find(const struct places *places, struct place place) {
    static const struct source_place unknown = {.place.module = NONE};
    const uint64_t found = map_get(&places->index, place_hash(place));
    return found ? &places->all.items[found - 1] : &unknown;
}

void places_free(struct places *places) {
    VEC_FREE(places->all);
    VEC_FREE(places->hints);
    map_free(&places->index);
    names_free(&places->texts);
    arena_free(&places->links);
}

struct place_label places_label(const struct places *places, struct place place, bool with_folder) {
    const struct source_place *source = places_find(places, place);
    struct place_label label = {"unknown"};
    if (source->place.module == NONE)
        return label;
    const char *module = basename(run_text(places->run, places->run->modules.items[place.module].path).start);
    if (source->file)
        snprintf(label.text, sizeof label.text, "%s:%u", with_folder ? source->file : basename(source->file),
                 source->line);
    else if (source->routine)
        snprintf(label.text, sizeof label.text, "%s+0x%lx in %s", source->routine, source->offset, module);
    else
        snprintf(label.text, sizeof label.text, "%s+0x%lx", module, source->offset);
    return label;
}

struct place_label code_place(const struct code_parts *code) {
    struct place_label label = {""};
    struct text file = code ? code->file : text_of("");
    for (struct text rest = file; rest.length > 0;)
        file = text_split(&rest, "/");
    if (file.length > 0 && code->first_line > 0)
        snprintf(label.text, sizeof label.text, "%.*s:%u", (int)MIN(file.length, NAME_MAX), file.start,
                 code->first_line);
    return label;
}
