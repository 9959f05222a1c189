#include "base/unwind/instruction.h"

enum { SP_OR_ZERO = 31, WORD = 8 };

static bool matches(uint32_t code, uint32_t mask, uint32_t pattern) {
    return (code & mask) == pattern;
}

static uint32_t field(uint32_t code, uint32_t first, uint32_t size) {
    return code >> first & ((1U << size) - 1);
}

static uint64_t signed_field(uint32_t code, uint32_t first, uint32_t size) {
    const uint64_t sign = UINT64_C(1) << (size - 1);
    return (field(code, first, size) ^ sign) - sign;
}

/* For a field in which 31 is the zero register. */
static void spoil(struct instruction *result, uint32_t number) {
    result->spoiled |= (uint32_t)(number != SP_OR_ZERO) << number;
}

static enum flow go(struct instruction *result, enum flow flow, uint64_t steps) {
    result->target += 4 * steps;
    return flow;
}

static enum flow decode_control(struct instruction *result, uint32_t code) {
    if (matches(code, 0xfc000000, 0x14000000)) /* B */
        return go(result, FLOW_JUMP, signed_field(code, 0, 26));
    if (matches(code, 0xff000000, 0x54000000) || matches(code, 0x7e000000, 0x34000000)) /* B.cond, CBZ */
        return go(result, FLOW_BRANCH, signed_field(code, 5, 19));
    if (matches(code, 0x7e000000, 0x36000000)) /* TBZ */
        return go(result, FLOW_BRANCH, signed_field(code, 5, 14));
    /* RET, RETAA and RETAB, and the BR x17 or x16 of a linker's stub */
    if (code == 0xd65f03c0 || matches(code, 0xfffffbff, 0xd65f0bff) || matches(code, 0xffffffdf, 0xd61f0200))
        return FLOW_RETURN;
    return matches(code, 0xffffe01f, 0xd503201f) ? FLOW_ONWARD : FLOW_UNKNOWN; /* hints and barriers */
}

static void load_or_store(struct instruction *result, bool is_load, bool is_whole, struct transfer transfer) {
    transfer.kind = is_load ? TRANSFER_LOAD : TRANSFER_STORE;
    if (is_whole && transfer.subject != SP_OR_ZERO && !(is_load && transfer.subject == transfer.base))
        instruction_add(result, transfer);
    else if (is_load)
        spoil(result, transfer.subject);
}

enum indexing { INDEX_AFTER = 1, INDEX_BEFORE = 3 };

static enum flow decode_memory(struct instruction *result, uint32_t code) {
    const uint32_t subject = field(code, 0, 5), base = field(code, 5, 5), size = field(code, 30, 2);
    const bool is_vector = field(code, 26, 1), is_pair = matches(code, 0x3a000000, 0x28000000);
    const bool is_scaled = matches(code, 0x3b000000, 0x39000000),
               is_unscaled = matches(code, 0x3b200000, 0x38000000);
    if (matches(code, 0xbe000000, 0x0c000000)) { /* LD1, ST1 and the like */
        result->spoiled = field(code, 23, 1) << base;
        return FLOW_ONWARD;
    }
    if (!is_pair && !is_scaled && !is_unscaled) { /* by register, or a literal */
        if (!is_vector)
            spoil(result, subject);
        return matches(code, 0x3b200c00, 0x38200800) || matches(code, 0x3b000000, 0x18000000) ? FLOW_ONWARD
                                                                                              : FLOW_UNKNOWN;
    }
    const uint32_t indexing = is_scaled ? 0 : field(code, is_pair ? 23 : 10, 2), opcode = field(code, 22, 2);
    const uint64_t offset = is_pair     ? signed_field(code, 15, 7) << (2 + (is_vector ? size : size / 2))
                            : is_scaled ? (uint64_t)field(code, 10, 12) << size
                                        : signed_field(code, 12, 9);
    const uint64_t first = indexing == INDEX_AFTER ? 0 : offset;
    const bool is_prefetch = size == 3 && opcode == 2;
    if (!is_vector && is_pair) {
        load_or_store(result, opcode % 2, size == 2, (struct transfer){.subject = subject, base, first});
        load_or_store(result, opcode % 2, size == 2,
                      (struct transfer){.subject = field(code, 10, 5), base, first + WORD});
    } else if (!is_vector && !is_prefetch) {
        load_or_store(result, opcode != 0, size == 3, (struct transfer){.subject = subject, base, first});
    }
    if (indexing == INDEX_AFTER || indexing == INDEX_BEFORE)
        instruction_add(result, (struct transfer){TRANSFER_SUM, base, base, offset});
    return FLOW_ONWARD;
}

static void decode_integer(struct instruction *result, uint32_t code) {
    const uint32_t subject = field(code, 0, 5);
    const uint64_t constant = (uint64_t)field(code, 10, 12) << 12 * field(code, 22, 1);
    const bool may_set_sp = matches(code, 0x3f000000, 0x11000000) || matches(code, 0x3fe00000, 0x0b200000) ||
                            (matches(code, 0x1f800000, 0x12000000) && field(code, 29, 2) != 3);
    if (matches(code, 0xbf800000, 0x91000000)) /* ADD or SUB of a constant */
        instruction_add(result, (struct transfer){TRANSFER_SUM, subject, field(code, 5, 5),
                                                  field(code, 30, 1) ? -constant : constant});
    else if (may_set_sp)
        result->spoiled = 1U << subject;
    else
        spoil(result, subject);
}

/* Conversions and moves to a general register, and SVE's counts and reductions. */
static bool vector_gives_integer(uint32_t code) {
    const uint32_t conversion = field(code, 16, 3);
    return (matches(code, 0x5f20fc00, 0x1e200000) && conversion != 2 && conversion != 3 && conversion != 7) ||
           matches(code, 0x5f220000, 0x1e000000) || matches(code, 0xbfe0ec00, 0x0e002c00) ||
           matches(code, 0xff20e000, 0x0420e000) || matches(code, 0xff30e000, 0x25208000) ||
           matches(code, 0xff2ee000, 0x0520a000);
}

struct instruction instruction_of_aarch64(struct cursor *code) {
    struct instruction result = {FLOW_ONWARD, code->at};
    const uint32_t word = (uint32_t)cursor_unsigned(code, 4);
    if (matches(word, 0x1c000000, 0x14000000))
        result.flow = decode_control(&result, word);
    else if (matches(word, 0x0a000000, 0x08000000))
        result.flow = decode_memory(&result, word);
    else if (matches(word, 0x1c000000, 0x10000000) || matches(word, 0x0e000000, 0x0a000000))
        decode_integer(&result, word);
    else if (matches(word, 0xff20f000, 0x04205000)) /* ADDVL, which may set the stack pointer */
        result.spoiled = 1U << field(word, 0, 5);
    else if (vector_gives_integer(word))
        spoil(&result, field(word, 0, 5));
    else if (!matches(word, 0x0e000000, 0x0e000000) && !matches(word, 0x1e000000, 0x04000000))
        result.flow = FLOW_UNKNOWN;
    return result;
}
