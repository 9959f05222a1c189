#include "instrument/routine.h"

#include "base/generated_code.h"
#include "base/message.h"

enum { LAST_LABEL = 99999 };

void note(const struct routine *routine, uint32_t index, const char *text) {
    const struct statement *statement = statement_at(routine->program, index);
    if (!routine->rewrite->is_quiet)
        message("%s:%u: %s", origin_of(routine->program, statement)->path,
                line_of(routine->program, statement)->number, text);
}

static void find_rules(struct routine *routine) {
    const struct rules *rules = routine->rewrite->rules;
    for (const struct rule *rule = rules->all.items; rule && rule < rules->all.items + rules->all.count;
         rule++) {
        if (rule->kind == RULE_RANGE || rule->kind == RULE_AT_LINE ||
            !rule_applies(rule, routine->program, routine->unit))
            continue;
        VEC_PUSH(routine->work->rules, rule);
        routine->wanted |= 1U << rule->kind;
        if (rule->kind == RULE_STYLE)
            routine->region.style = rule->style | (rule->style & STYLE_NUMBERED ? STYLE_FROM_ONE : 0U);
    }
}

static void list_restrictions(struct routine *routine) {
    for (uint32_t i = routine->unit->body; i < routine->unit->body_end; i++) {
        const struct statement *statement = statement_at(routine->program, i);
        const bool is_wanted = wants(routine, RULE_LINES) ||
                               (wants(routine, RULE_LOOPS) &&
                                (statement->kind == STATEMENT_DO || statement->kind == STATEMENT_PRAGMA));
        if (statement->restriction && !statement->is_sealed && is_wanted)
            note(routine, i,
                 code_of(routine->edits, "left alone: %s%s", statement->end > i ? "the inside of " : "",
                         statement->restriction));
    }
}

static const char *entry_code(struct routine *routine, uint32_t statement) {
    const char *fetch = routine->calls & CALLS_COUNTERS ? counters_fetch(routine) : "";
    return code_of(routine->edits, "%s\n%s\n%s", fetch, start_call(routine, routine->region),
                   users_code(routine, RULE_ENTRY, statement));
}

/* Control that comes from above an ENTRY is in the routine already, and jumps past the start. */
static void plan_entry_statement(struct routine *routine, uint32_t index, uint32_t *label) {
    while (map_get(&routine->program->labels,
                   map_key(statement_at(routine->program, index)->unit, --*label)) != 0)
        continue;
    insert_at(routine->edits, index, SLOT_BEFORE, code_of(routine->edits, "go to %u", *label));
    insert_at(routine->edits, index, SLOT_AFTER,
              code_of(routine->edits, "%s%u continue", entry_code(routine, index), *label));
}

static void plan_ways_in(struct routine *routine) {
    const struct unit *unit = routine->unit;
    const char *init = users_code(routine, RULE_INIT, unit->body);
    insert_at(routine->edits, unit->body, SLOT_OUTSIDE,
              code_of(routine->edits, "%s%s", init, entry_code(routine, unit->body)));
    uint32_t label = LAST_LABEL + 1;
    for (uint32_t i = unit->body; i < unit->body_end; i++)
        if (statement_at(routine->program, i)->kind == STATEMENT_ENTRY)
            plan_entry_statement(routine, i, &label);
}

static void plan_ways_out(struct routine *routine) {
    const char *stop = stop_call(routine, routine->region);
    for (uint32_t i = routine->unit->body; i <= routine->unit->body_end; i++) {
        const uint32_t index = i < routine->unit->body_end ? i : routine->unit->end;
        const struct statement *statement = statement_at(routine->program, index);
        if (statement->kind == STATEMENT_STOP && !statement->is_sealed) {
            routine->calls |= CALLS_STOPPING;
            insert_before_action(routine->edits, index, "call phase_auto_stopping()");
        }
        if ((statement->kind == STATEMENT_RETURN || statement->kind == STATEMENT_END_UNIT) &&
            !statement->is_sealed)
            insert_before_action(
                routine->edits, index,
                code_of(routine->edits, "%s%s", users_code(routine, RULE_EXIT, index), stop));
    }
}

static void plan_routine(struct routine *routine) {
    const struct unit *unit = routine->unit;
    routine->work->rules.count = 0;
    routine->region = region_between(routine, "", unit->first, unit->end);
    find_rules(routine);
    const uint32_t impure = ~(1U << RULE_LOOPS | 1U << RULE_STYLE);
    if (unit->may_be_pure && (routine->wanted & impure)) {
        note(routine, unit->first,
             code_of(routine->edits,
                     "left alone, but for timers: %s, since its interface in another file may say PURE",
                     unit->qualified));
        routine->wanted &= ~impure;
        routine->work->rules.count = 0;
    }
    list_restrictions(routine);
    plan_spans_left(routine);
    if (wants(routine, RULE_LINES))
        plan_counters(routine);
    plan_span_starts(routine);
    plan_insertions(routine);
    if (wants(routine, RULE_MEMORY))
        plan_allocations(routine);
    plan_span_stops(routine);
    plan_ways_in(routine);
    plan_ways_out(routine);
}

static void plan_unit(struct routine *routine) {
    const struct unit *unit = routine->unit;
    const struct rules *rules = routine->rewrite->rules;
    /* Even if no counted routine ever runs, the profile must say so. */
    if (unit->kind == UNIT_PROGRAM && !unit->obstacle && rules_have(rules, RULE_LINES)) {
        routine->calls |= CALLS_FIND_LINES;
        insert_at(routine->edits, unit->body, SLOT_OUTSIDE, "call phase_auto_find_lines()");
    }
    if (unit->kind == UNIT_MODULE || !rules_admit(rules, routine->program, unit))
        return;
    if (unit->obstacle)
        note(routine, unit->first,
             code_of(routine->edits, "left alone: %s, since %s", unit->qualified, unit->obstacle));
    else
        plan_routine(routine);
}

static void free_workspace(struct workspace *work) {
    VEC_FREE(work->rules);
    VEC_FREE(work->spans);
    VEC_FREE(work->innermost_spans);
    VEC_FREE(work->branch_counters);
    VEC_FREE(work->ways_out);
}

void rewrite_plan(struct rewrite *rewrite, struct program *program, const struct rules *rules,
                  bool is_quiet) {
    *rewrite = (struct rewrite){{program}, rules, is_quiet};
    struct workspace work = {0};
    struct routine routine = {rewrite, &rewrite->edits, program, .work = &work};
    if (program->failure) {
        note(&routine, program->failed_at,
             code_of(routine.edits, "left alone: the whole file, since %s", program->failure));
        return;
    }
    const char *path = program->source.origins.count > 0
                           ? program->source.origins.items[program->source.main_origin].absolute
                           : "";
    rewrite->id = hash_pair(hash_pair(program->source.hash, rules->hash),
                            hash_bytes(path, strlen(path)) + program->statements.count) >>
                  1;
    VEC(struct routine) routines = {0};
    for (size_t i = 0; i < program->units.count; i++) {
        routine.unit = &program->units.items[i];
        VEC_PUSH(routines, routine);
        plan_unit(&VEC_LAST(routines));
    }
    for (size_t i = 0; i < routines.count; i++) {
        declare_entry_points(&routines.items[i]);
        if (routines.items[i].calls & CALLS_COUNTERS)
            declare_counters(&routines.items[i]);
    }
    if (rewrite->counter_count > 0) {
        rewrite->needs_fortran_2008 = true;
        describe_counters(rewrite);
    }
    VEC_FREE(routines);
    free_workspace(&work);
}

void rewrite_free(struct rewrite *rewrite) {
    edits_free(&rewrite->edits);
    VEC_FREE(rewrite->counted_lines);
}
