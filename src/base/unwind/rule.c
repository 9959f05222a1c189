#include "base/unwind/rule.h"

enum { MAX_INSTRUCTIONS = 100000 };

/* DW_CFA_*. The last three have an operand in their low bits. */
enum instruction {
    CFA_NOP,
    CFA_SET_LOC,
    CFA_ADVANCE_LOC1,
    CFA_ADVANCE_LOC2,
    CFA_ADVANCE_LOC4,
    CFA_OFFSET_EXTENDED,
    CFA_RESTORE_EXTENDED,
    CFA_UNDEFINED,
    CFA_SAME_VALUE,
    CFA_REGISTER,
    CFA_REMEMBER_STATE,
    CFA_RESTORE_STATE,
    CFA_DEF_CFA,
    CFA_DEF_CFA_REGISTER,
    CFA_DEF_CFA_OFFSET,
    CFA_DEF_CFA_EXPRESSION,
    CFA_EXPRESSION,
    CFA_OFFSET_EXTENDED_SF,
    CFA_DEF_CFA_SF,
    CFA_DEF_CFA_OFFSET_SF,
    CFA_VAL_OFFSET,
    CFA_VAL_OFFSET_SF,
    CFA_VAL_EXPRESSION,
    CFA_NEGATE_RA_STATE_WITH_PC = 0x2c,
    CFA_NEGATE_RA_STATE = 0x2d,
    CFA_GNU_ARGS_SIZE = 0x2e,
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
};

enum { OPERAND_BITS = 0x3f };

struct run {
    const struct table_entry *entry;
    struct cursor cursor;
    uint64_t address;  /* whose rule is wanted */
    uint64_t location; /* from which the rule so far holds */
    struct rule *rule;
    struct rule_space *space;
    size_t remembered;
    struct formula ignored; /* stands for every register that is not preserved */
};

static struct formula *formula_for(struct run *run, struct rule *rule, uint64_t number) {
    if (number >= REGISTER_COUNT || !((uint32_t)PRESERVED >> number & 1))
        return &run->ignored;
    return &rule->preserved[__builtin_popcount(PRESERVED & ((1U << number) - 1))];
}

static uint64_t read_offset(struct run *run, bool is_signed) {
    return (is_signed ? cursor_sleb(&run->cursor) : cursor_uleb(&run->cursor)) * run->entry->data_factor;
}

static struct formula read_expression(struct run *run, bool is_for_register) {
    return formula_of_expression(cursor_take(&run->cursor, cursor_uleb(&run->cursor)), run->address,
                                 is_for_register);
}

static bool set_register(struct run *run, uint64_t instruction, uint64_t number) {
    struct formula *formula = formula_for(run, run->rule, number);
    switch (instruction) {
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SF:
        *formula = formula_make(FORMULA_STORED, BASE_FRAME_ADDRESS,
                                read_offset(run, instruction == CFA_OFFSET_EXTENDED_SF));
        break;
    case CFA_VAL_OFFSET:
    case CFA_VAL_OFFSET_SF:
        *formula =
            formula_make(FORMULA_SUM, BASE_FRAME_ADDRESS, read_offset(run, instruction == CFA_VAL_OFFSET_SF));
        break;
    case CFA_RESTORE_EXTENDED:
        *formula = *formula_for(run, &run->space->initial, number);
        break;
    case CFA_UNDEFINED:
        *formula = (struct formula){FORMULA_UNDEFINED};
        break;
    case CFA_SAME_VALUE:
        *formula = (struct formula){FORMULA_UNCHANGED};
        break;
    case CFA_REGISTER:
        *formula = formula_of_register(cursor_uleb(&run->cursor), 0);
        break;
    case CFA_EXPRESSION:
        *formula = formula_stored_at(read_expression(run, true));
        break;
    case CFA_VAL_EXPRESSION:
        *formula = read_expression(run, true);
        break;
    default:
        return false;
    }
    return true;
}

static void set_frame_address(struct run *run, uint64_t instruction) {
    struct formula *formula = &run->rule->frame_address;
    const bool has_register = instruction != CFA_DEF_CFA_OFFSET && instruction != CFA_DEF_CFA_OFFSET_SF;
    const bool has_both = instruction == CFA_DEF_CFA || instruction == CFA_DEF_CFA_SF;
    const uint64_t number = has_register ? cursor_uleb(&run->cursor) : formula->base;
    uint64_t offset = (uint64_t)formula->offset;
    if (instruction == CFA_DEF_CFA || instruction == CFA_DEF_CFA_OFFSET)
        offset = cursor_uleb(&run->cursor);
    else if (instruction != CFA_DEF_CFA_REGISTER)
        offset = read_offset(run, true);
    *formula = has_both || formula->kind == FORMULA_SUM ? formula_of_register(number, offset)
                                                        : (struct formula){FORMULA_UNKNOWN};
}

static bool advance(struct run *run, uint64_t steps) {
    run->location += steps * run->entry->code_factor;
    return true;
}

static bool execute(struct run *run) {
    struct cursor *cursor = &run->cursor;
    const uint64_t byte = cursor_unsigned(cursor, 1), operand = byte & OPERAND_BITS;
    const uint64_t instruction = byte > OPERAND_BITS ? byte - operand : byte;
    switch (instruction) {
    case CFA_ADVANCE_LOC:
        return advance(run, operand);
    case CFA_ADVANCE_LOC1:
        return advance(run, cursor_unsigned(cursor, 1));
    case CFA_ADVANCE_LOC2:
        return advance(run, cursor_unsigned(cursor, 2));
    case CFA_ADVANCE_LOC4:
        return advance(run, cursor_unsigned(cursor, 4));
    case CFA_SET_LOC:
        run->location = cursor_pointer(cursor, run->entry->encoding);
        return true;
    case CFA_OFFSET:
        return set_register(run, CFA_OFFSET_EXTENDED, operand);
    case CFA_RESTORE:
        return set_register(run, CFA_RESTORE_EXTENDED, operand);
    case CFA_DEF_CFA:
    case CFA_DEF_CFA_SF:
    case CFA_DEF_CFA_REGISTER:
    case CFA_DEF_CFA_OFFSET:
    case CFA_DEF_CFA_OFFSET_SF:
        set_frame_address(run, instruction);
        return true;
    case CFA_DEF_CFA_EXPRESSION:
        run->rule->frame_address = read_expression(run, false);
        return true;
    case CFA_REMEMBER_STATE:
        if (run->remembered == MAX_REMEMBERED_RULES)
            return false;
        run->space->remembered[run->remembered++] = *run->rule;
        return true;
    case CFA_RESTORE_STATE:
        if (run->remembered == 0)
            return false;
        *run->rule = run->space->remembered[--run->remembered];
        return true;
    case CFA_GNU_ARGS_SIZE:
        cursor_uleb(cursor);
        return true;
    case CFA_NEGATE_RA_STATE: /* every return address loses its signature, whether it has one or not */
    case CFA_NEGATE_RA_STATE_WITH_PC:
    case CFA_NOP:
        return true;
    default:
        return set_register(run, instruction, cursor_uleb(cursor));
    }
}

static bool run_program(struct run *run, struct cursor program) {
    run->cursor = program;
    for (uint32_t i = 0; cursor_has_more(&run->cursor) && run->location <= run->address; i++)
        if (i == MAX_INSTRUCTIONS || !execute(run))
            return false;
    return !run->cursor.has_failed;
}

bool rule_find(const struct table_entry *entry, uint64_t address, struct rule_space *space,
               struct rule *rule) {
    struct run run = {
        .entry = entry, .address = address, .location = entry->code.start, .rule = rule, .space = space};
    space->initial = *rule = (struct rule){{FORMULA_UNKNOWN}};
    if (!run_program(&run, entry->common_program))
        return false;
    space->initial = *rule;
    return run_program(&run, entry->program) && rule->frame_address.kind != FORMULA_UNKNOWN;
}
