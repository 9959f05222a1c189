#include "base/unwind/formula.h"

enum { MAX_TERMS = 8, MAX_EXPRESSION_SIZE = 256 };

/* DW_OP_* */
enum operation {
    OP_DEREF = 0x06,
    OP_CONST1U = 0x08,
    OP_CONST8S = 0x0f,
    OP_CONSTU = 0x10,
    OP_CONSTS = 0x11,
    OP_DROP = 0x13,
    OP_AND = 0x1a,
    OP_MINUS = 0x1c,
    OP_MUL = 0x1e,
    OP_PLUS = 0x22,
    OP_PLUS_UCONST = 0x23,
    OP_SHL = 0x24,
    OP_GE = 0x2a,
    OP_LIT0 = 0x30,
    OP_LIT31 = 0x4f,
    OP_BREG0 = 0x70,
    OP_BREG31 = 0x8f,
    OP_BREGX = 0x92,
};

/* Its value is the sum of both. */
struct term {
    struct formula variable; /* FORMULA_UNCHANGED if there is none */
    uint64_t constant;
};

struct evaluation {
    struct term terms[MAX_TERMS];
    size_t count;
};

static bool is_constant(struct term term) {
    return term.variable.kind == FORMULA_UNCHANGED;
}

static struct formula formula_of(struct term term) {
    struct formula formula = term.variable;
    if (formula.kind == FORMULA_SUM)
        return formula_make(FORMULA_SUM, formula.base, term.constant);
    formula.addend = (int16_t)term.constant;
    const bool fits = formula.kind == FORMULA_STORED && (uint64_t)formula.addend == term.constant;
    return fits ? formula : (struct formula){FORMULA_UNKNOWN};
}

static bool push(struct evaluation *evaluation, struct term term) {
    if (evaluation->count == MAX_TERMS)
        return false;
    evaluation->terms[evaluation->count++] = term;
    return true;
}

static bool push_constant(struct evaluation *evaluation, uint64_t value) {
    return push(evaluation, (struct term){.constant = value});
}

static bool push_register(struct evaluation *evaluation, uint64_t number, struct cursor *cursor,
                          uint64_t address) {
    const uint64_t offset = cursor_sleb(cursor);
    uint64_t value;
    return machine_constant(number, address, &value)
               ? push_constant(evaluation, value + offset)
               : push(evaluation, (struct term){formula_of_register(number, 0), offset});
}

static bool combine(struct term *left, struct term right, uint64_t operation) {
    const bool is_sum = operation == OP_PLUS || operation == OP_MINUS;
    if (operation == OP_PLUS && is_constant(*left))
        left->variable = right.variable;
    else if (!is_constant(right) || (!is_sum && !is_constant(*left)))
        return false;
    switch (operation) {
    case OP_PLUS:
        left->constant += right.constant;
        return true;
    case OP_MINUS:
        left->constant -= right.constant;
        return true;
    case OP_MUL:
        left->constant *= right.constant;
        return true;
    case OP_AND:
        left->constant &= right.constant;
        return true;
    case OP_SHL:
        left->constant <<= right.constant % 64;
        return right.constant < 64;
    case OP_GE:
        left->constant = (int64_t)left->constant >= (int64_t)right.constant;
        return true;
    default:
        return false;
    }
}

static bool operate(struct evaluation *evaluation, struct cursor *cursor, uint64_t address) {
    const uint64_t operation = cursor_unsigned(cursor, 1);
    if (operation >= OP_LIT0 && operation <= OP_LIT31)
        return push_constant(evaluation, operation - OP_LIT0);
    if (operation >= OP_CONST1U && operation <= OP_CONST8S) {
        const size_t size = (size_t)1 << (operation - OP_CONST1U) / 2;
        return push_constant(evaluation,
                             operation % 2 ? cursor_signed(cursor, size) : cursor_unsigned(cursor, size));
    }
    if (operation == OP_CONSTU || operation == OP_CONSTS)
        return push_constant(evaluation, operation == OP_CONSTU ? cursor_uleb(cursor) : cursor_sleb(cursor));
    if (operation >= OP_BREG0 && operation <= OP_BREG31)
        return push_register(evaluation, operation - OP_BREG0, cursor, address);
    if (operation == OP_BREGX)
        return push_register(evaluation, cursor_uleb(cursor), cursor, address);
    if (evaluation->count == 0)
        return false;
    struct term *top = &evaluation->terms[evaluation->count - 1];
    switch (operation) {
    case OP_DEREF:
        *top = (struct term){formula_stored_at(formula_of(*top))};
        return true;
    case OP_PLUS_UCONST:
        top->constant += cursor_uleb(cursor);
        return true;
    case OP_DROP:
        evaluation->count--;
        return true;
    default:
        return --evaluation->count > 0 && combine(top - 1, *top, operation);
    }
}

struct formula formula_of_expression(struct cursor expression, uint64_t address,
                                     bool starts_with_frame_address) {
    struct evaluation evaluation = {{{{FORMULA_SUM, BASE_FRAME_ADDRESS}}}, starts_with_frame_address};
    bool is_understood = expression.end - expression.at <= MAX_EXPRESSION_SIZE;
    while (is_understood && cursor_has_more(&expression))
        is_understood = operate(&evaluation, &expression, address);
    return is_understood && !expression.has_failed && evaluation.count > 0
               ? formula_of(evaluation.terms[evaluation.count - 1])
               : (struct formula){FORMULA_UNKNOWN};
}
