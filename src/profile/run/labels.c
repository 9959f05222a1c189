#include "profile/run/labels.h"

#include "profile/run/run.h"

#include <ctype.h>

/* Fortran has no case, and instrumenters write its names in capitals. */
static void put_routine(struct output *output, struct text routine, const struct code_parts *code) {
    bool is_in_capitals = code->file.length > 0;
    for (size_t i = 0; i < code->qualified.length; i++)
        is_in_capitals &= !islower((uint8_t)code->qualified.start[i]);
    for (size_t i = 0; i < routine.length; i++)
        put_char(output, (char)(is_in_capitals ? tolower((uint8_t)routine.start[i]) : routine.start[i]));
}

static void put_label_less_tail(struct output *output, const struct code_parts *code,
                                enum label_detail detail) {
    const struct text mark = text_between(code->title.start, code->qualified.start);
    const bool is_loop = text_is(mark, "Loop: ");
    if (is_loop)
        put_string(output, "loop in ");
    else
        put_bytes(output, mark.start, mark.length);
    put_routine(output, detail == LABEL_ROUTINE ? code->routine : code->qualified, code);
    if ((is_loop || text_begins(mark, "omp ")) && code->first_line > 0)
        put_format(output, ":%u", code->first_line);
    if (detail < LABEL_FILE || code->file.length == 0)
        return;
    put_format(output, " (%.*s", (int)code->file.length, code->file.start);
    put_format(output, detail == LABEL_LINE ? ":%u)" : ")", code->first_line);
}

void put_code_label(struct output *output, const struct code_parts *code, enum label_detail detail) {
    put_label_less_tail(output, code, detail);
    put_bytes(output, code->tail.start, code->tail.length);
}

/* The members of a dynamic phase stand for one piece of code. */
static uint64_t identity_of(struct text name, const struct code_parts *code) {
    return hash_bytes(name.start, name.length - code->tail.length) | 1;
}

static uint64_t hash_of_label(const struct code_parts *code, enum label_detail detail) {
    char buffer[LABEL_SIZE];
    struct output text = output_to_string(buffer, sizeof buffer);
    put_label_less_tail(&text, code, detail);
    return hash_bytes(buffer, text.length);
}

/* Gives a label to each pending name that it fits alone at this detail. */
static void settle(struct run *run, index_vec *pending, enum label_detail detail) {
    enum { SHARED = 2 }; /* no identity is even */
    SCOPED_MAP struct map owner_of = {0};
    for (size_t i = 0; i < pending->count; i++) {
        const struct code_parts *code = region_code(&run->regions, pending->items[i]);
        const uint64_t label = hash_of_label(code, detail),
                       own = identity_of(run_text(run, pending->items[i]), code);
        const uint64_t owner = map_get(&owner_of, label);
        map_put(&owner_of, label, owner == 0 || owner == own ? own : SHARED);
    }
    size_t left = 0;
    for (size_t i = 0; i < pending->count; i++) {
        const uint32_t name = pending->items[i];
        const struct code_parts *code = region_code(&run->regions, name);
        char buffer[LABEL_SIZE];
        struct output text = output_to_string(buffer, sizeof buffer);
        put_code_label(&text, code, detail);
        if (text.error || map_get(&owner_of, hash_of_label(code, detail)) == SHARED)
            pending->items[left++] = name;
        else
            run->labels.items[name] = name_new(&run->regions.storage, buffer, text.length, name);
    }
    pending->count = left;
}

/* A name that no label tells apart, or that is too long for one, is shown whole. */
void labels_choose(struct run *run) {
    SCOPED_VEC index_vec pending = {0};
    for (uint32_t name = 0; run->regions.code.count > 0 && name < run->names.count; name++) {
        VEC_PUSH(run->labels, run->names.items[name]);
        if (region_code(&run->regions, name))
            VEC_PUSH(pending, name);
    }
    for (enum label_detail detail = LABEL_ROUTINE; detail < LABEL_DETAILS; detail++)
        settle(run, &pending, detail);
}
