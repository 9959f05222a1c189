/* How a value of the caller follows from the registers of a frame. */
#pragma once

#include "base/unwind/cursor.h"
#include "base/unwind/machine.h"

/* The frame address is DWARF's CFA: the stack pointer of the caller. */
enum { BASE_FRAME_ADDRESS = REGISTER_COUNT };

enum formula_kind {
    FORMULA_UNCHANGED,
    FORMULA_UNDEFINED, /* the tables say that there is no such value */
    FORMULA_UNKNOWN,   /* they say something that is not understood here */
    FORMULA_SUM,       /* base + offset */
    FORMULA_STORED,    /* the word at base + offset, plus `addend` */
};

struct formula {
    uint8_t kind; /* enum formula_kind */
    uint8_t base; /* a register, or BASE_FRAME_ADDRESS */
    int16_t addend;
    int32_t offset;
};

/* An unknown one if the offset is out of range. */
static inline struct formula formula_make(enum formula_kind kind, uint8_t base, uint64_t offset) {
    const bool fits = (uint64_t)(int32_t)offset == offset;
    return (struct formula){(uint8_t)(fits ? kind : FORMULA_UNKNOWN), base, 0, (int32_t)offset};
}

static inline struct formula formula_of_register(uint64_t number, uint64_t offset) {
    return formula_make(number < REGISTER_COUNT ? FORMULA_SUM : FORMULA_UNKNOWN, (uint8_t)number, offset);
}

/* The word at the address that the formula gives. */
static inline struct formula formula_stored_at(struct formula address) {
    address.kind = address.kind == FORMULA_SUM ? FORMULA_STORED : FORMULA_UNKNOWN;
    return address;
}

/* Reduces a DWARF expression for the code at `address` to a formula, so that it need never be read again.
 * That covers what toolchains write for PLT stubs, realigned stacks and scalable vectors. */
struct formula formula_of_expression(struct cursor expression, uint64_t address,
                                     bool starts_with_frame_address);
