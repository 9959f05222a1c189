#include "base/unwind/lookahead.h"

#include "base/bytes.h"
#include "base/unwind/instruction.h"

enum { MAX_INSTRUCTIONS = 20000, PLAIN_BRANCHES = 64 };

static const struct formula unknown = {FORMULA_UNKNOWN};

static struct instruction read_instruction(struct cursor *code) {
#if defined(__aarch64__)
    return instruction_of_aarch64(code);
#else
    return instruction_of_x86_64(code);
#endif
}

static struct formula plus(struct formula formula, uint64_t offset) {
    if (formula.kind == FORMULA_SUM)
        return formula_make(FORMULA_SUM, formula.base, (uint64_t)formula.offset + offset);
    return offset == 0 ? formula : unknown;
}

static struct saved_value *saved_at(struct lookahead *space, struct formula address) {
    for (uint32_t i = 0; i < space->saved_count && address.kind == FORMULA_SUM; i++)
        if (space->saved[i].address.base == address.base && space->saved[i].address.offset == address.offset)
            return &space->saved[i];
    return NULL;
}

/* What a prologue has yet to save is not in memory, so it is remembered here. False if there is no room. */
static bool store(struct lookahead *space, struct formula address, struct formula value) {
    const uint32_t wanted = PRESERVED | 1U << STACK_POINTER;
    struct saved_value *saved = saved_at(space, address);
    if (!saved && address.kind == FORMULA_SUM && value.kind == FORMULA_SUM && (wanted >> value.base & 1)) {
        if (space->saved_count == MAX_SAVED_VALUES)
            return false;
        saved = &space->saved[space->saved_count++];
    }
    if (saved)
        *saved = (struct saved_value){address, value};
    return true;
}

static bool apply(struct lookahead *space, const struct instruction *instruction) {
    for (uint32_t i = 0; i < instruction->transfer_count; i++) {
        const struct transfer *transfer = &instruction->transfers[i];
        const struct formula sum = plus(space->values[transfer->base], transfer->offset);
        struct formula *subject = &space->values[transfer->subject];
        if (transfer->kind == TRANSFER_SUM) {
            *subject = sum;
        } else if (transfer->kind == TRANSFER_LOAD) {
            const struct saved_value *saved = saved_at(space, sum);
            *subject = saved ? saved->value : formula_stored_at(sum);
        } else if (!store(space, sum, *subject)) {
            return false;
        }
    }
    for (uint32_t rest = instruction->spoiled; rest != 0; rest &= rest - 1)
        space->values[__builtin_ctz(rest)] = unknown;
    return true;
}

/* Going forward leaves most loops. The others are left by chance. */
static bool takes_branch(bool is_forward, uint32_t branches_before) {
    return branches_before < PLAIN_BRANCHES ? is_forward
                                            : is_forward != (hash_pair(branches_before, 0) % 4 == 0);
}

static bool take_rule(const struct lookahead *space, struct rule *rule) {
    rule->frame_address = space->values[STACK_POINTER];
    for (uint32_t i = 0, rest = PRESERVED; i < PRESERVED_COUNT; i++, rest &= rest - 1)
        rule->preserved[i] = space->values[__builtin_ctz(rest)];
    return rule->frame_address.kind != FORMULA_UNKNOWN;
}

bool lookahead_find_rule(struct lookahead *space, struct memory *memory, struct address_range bounds,
                         uint64_t address, struct rule *rule) {
    for (uint32_t i = 0; i < REGISTER_COUNT; i++)
        space->values[i] = formula_of_register(i, 0);
    space->saved_count = 0;
    struct cursor code = {memory, address, bounds.end};
    for (uint32_t i = 0, branches = 0; i < MAX_INSTRUCTIONS && code.at >= bounds.start; i++) {
        const struct instruction next = read_instruction(&code);
        if (code.has_failed || next.flow == FLOW_UNKNOWN || !apply(space, &next))
            return false;
        if (next.flow == FLOW_RETURN)
            return take_rule(space, rule);
        if (next.flow == FLOW_JUMP ||
            (next.flow == FLOW_BRANCH && takes_branch(next.target >= code.at, branches++)))
            code.at = next.target;
    }
    return false;
}
