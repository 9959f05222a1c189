#include "base/unwind/instruction.h"

enum { RAX = 0, RDX = 1, RBP = 6, RSP = 7, RETURN_COLUMN = 16, WORD = 8 };
enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8, REX = 0x40 };
enum opcode_map { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A };

struct decoding {
    struct cursor *code;
    struct instruction result;
    uint32_t rex;
    bool is_short;        /* operands have 16 bits */
    bool has_odd_address; /* in another segment, or of 32 bits */
    /* From the ModRM byte, and numbered as there: */
    uint32_t reg;
    uint32_t rm; /* a register, or the base of an address */
    bool is_rm_register;
    bool is_plain_address; /* rm + displacement */
    bool is_pc_relative;
    uint64_t displacement;
};

static uint32_t next_byte(struct decoding *decoding) {
    return (uint32_t)cursor_unsigned(decoding->code, 1);
}

static uint32_t dwarf_number(uint32_t number) {
    static const uint8_t first[] = {0, 2, 1, 3, 7, 6, 4, 5};
    return number < COUNT_OF(first) ? first[number] : number;
}

static void read_operands(struct decoding *decoding) {
    const uint32_t byte = next_byte(decoding), mode = byte >> 6;
    const bool has_sib = mode != 3 && (byte & 7) == 4;
    const uint32_t sib = has_sib ? next_byte(decoding) : 0, base = (has_sib ? sib : byte) & 7;
    const bool has_index = has_sib && ((sib >> 3 & 7) != 4 || (decoding->rex & REX_X));
    const bool has_no_base = mode == 0 && base == 5;
    decoding->reg = (byte >> 3 & 7) | (decoding->rex & REX_R ? 8 : 0);
    decoding->rm = base | (decoding->rex & REX_B ? 8 : 0);
    decoding->is_rm_register = mode == 3;
    decoding->is_plain_address = mode != 3 && !has_index && !has_no_base && !decoding->has_odd_address;
    decoding->is_pc_relative = has_no_base && !has_sib;
    if (mode == 1 || mode == 2 || has_no_base)
        decoding->displacement = cursor_signed(decoding->code, mode == 1 ? 1 : 4);
}

static uint64_t read_immediate(struct decoding *decoding, bool is_byte) {
    return cursor_signed(decoding->code, is_byte                                          ? 1
                                         : decoding->is_short && !(decoding->rex & REX_W) ? 2
                                                                                          : 4);
}

/* Without a REX prefix, the bytes numbered 4 to 7 are parts of the first four registers. */
static void spoil(struct decoding *decoding, uint32_t number, bool is_byte) {
    decoding->result.spoiled |= 1U << dwarf_number(is_byte && !decoding->rex ? number % 4 : number);
}

static void spoil_rm(struct decoding *decoding, bool is_byte) {
    if (decoding->is_rm_register)
        spoil(decoding, decoding->rm, is_byte);
}

static void transfer(struct decoding *decoding, enum transfer_kind kind, uint32_t subject, uint32_t base,
                     uint64_t offset) {
    instruction_add(&decoding->result, (struct transfer){kind, subject, base, offset});
}

static void pop(struct decoding *decoding, uint32_t subject) {
    transfer(decoding, TRANSFER_LOAD, subject, RSP, 0);
    transfer(decoding, TRANSFER_SUM, RSP, RSP, WORD);
}

static enum flow leave_routine(struct decoding *decoding) {
    pop(decoding, RETURN_COLUMN);
    return FLOW_RETURN;
}

static enum flow go(struct decoding *decoding, enum flow flow, size_t size) {
    const uint64_t distance = cursor_signed(decoding->code, size);
    decoding->result.target = decoding->code->at + distance;
    return flow;
}

/* MOV in both directions, and LEA. */
static void decode_move(struct decoding *decoding, uint32_t opcode) {
    read_operands(decoding);
    const bool is_whole = (decoding->rex & REX_W) && opcode % 2, is_to_rm = opcode < 0x8a;
    const uint32_t reg = dwarf_number(decoding->reg), rm = dwarf_number(decoding->rm);
    if (is_whole && decoding->is_rm_register)
        transfer(decoding, TRANSFER_SUM, is_to_rm ? rm : reg, is_to_rm ? reg : rm, 0);
    else if (is_whole && decoding->is_plain_address)
        transfer(decoding,
                 is_to_rm         ? TRANSFER_STORE
                 : opcode == 0x8d ? TRANSFER_SUM
                                  : TRANSFER_LOAD,
                 reg, rm, decoding->displacement);
    else if (is_to_rm)
        spoil_rm(decoding, opcode % 2 == 0);
    else
        spoil(decoding, decoding->reg, opcode % 2 == 0);
}

enum arithmetic { ARITHMETIC_ADD = 0, ARITHMETIC_SUB = 5, ARITHMETIC_CMP = 7 };

/* Eight operations in six forms each. */
static void decode_arithmetic(struct decoding *decoding, uint32_t opcode) {
    const uint32_t form = opcode % 8;
    const bool is_byte = opcode % 2 == 0;
    if (form < 4)
        read_operands(decoding);
    else
        read_immediate(decoding, is_byte);
    if (opcode / 8 != ARITHMETIC_CMP && form < 2)
        spoil_rm(decoding, is_byte);
    else if (opcode / 8 != ARITHMETIC_CMP)
        spoil(decoding, form < 4 ? decoding->reg : RAX, is_byte);
}

static void decode_arithmetic_with_constant(struct decoding *decoding, uint32_t opcode) {
    read_operands(decoding);
    const uint64_t constant = read_immediate(decoding, opcode != 0x81);
    const uint32_t operation = decoding->reg % 8, rm = dwarf_number(decoding->rm);
    if ((operation == ARITHMETIC_ADD || operation == ARITHMETIC_SUB) && opcode != 0x80 &&
        (decoding->rex & REX_W) && decoding->is_rm_register)
        transfer(decoding, TRANSFER_SUM, rm, rm, operation == ARITHMETIC_ADD ? constant : -constant);
    else if (operation != ARITHMETIC_CMP)
        spoil_rm(decoding, opcode == 0x80);
}

/* Those whose ModRM byte has one operand, and a part of the opcode. */
static enum flow decode_group(struct decoding *decoding, uint32_t opcode) {
    read_operands(decoding);
    const uint32_t operation = decoding->reg % 8;
    const bool is_byte = opcode % 2 == 0, is_unary = opcode == 0xf6 || opcode == 0xf7,
               is_move = opcode == 0xc6 || opcode == 0xc7;
    if (opcode == 0xff && operation == 4 && decoding->is_pc_relative)
        return leave_routine(decoding);
    if ((opcode >= 0xfe && operation > 1) || (is_move && operation > 0))
        return FLOW_UNKNOWN;
    if (opcode <= 0xc7 || (is_unary && operation < 2))
        read_immediate(decoding, is_byte || opcode == 0xc1);
    if (is_unary && operation >= 4) /* MUL, DIV */
        decoding->result.spoiled = 1U << RAX | 1U << RDX;
    else if (!is_unary || operation >= 2) /* not TEST */
        spoil_rm(decoding, is_byte);
    return FLOW_ONWARD;
}

static bool is_within(uint32_t opcode, uint32_t first, uint32_t last) {
    return opcode >= first && opcode <= last;
}

/* SSE, AVX and AVX-512, of which a few give a general register. */
static enum flow decode_vector(struct decoding *decoding, uint32_t map, uint32_t opcode) {
    if (map < MAP_0F || map > MAP_0F3A || (map != MAP_0F && opcode >= 0xf0) ||
        (map == MAP_0F3A && is_within(opcode, 0x60, 0x63)))
        return FLOW_UNKNOWN;
    if (map == MAP_0F && opcode == 0x77) /* VZEROUPPER */
        return FLOW_ONWARD;
    read_operands(decoding);
    if (map == MAP_0F3A ||
        (map == MAP_0F && (is_within(opcode, 0x70, 0x73) || opcode == 0xc2 || is_within(opcode, 0xc4, 0xc6))))
        next_byte(decoding);
    if (map == MAP_0F && (opcode == 0x2c || opcode == 0x2d || opcode == 0x50 || opcode == 0x78 ||
                          opcode == 0x79 || opcode == 0x93 || opcode == 0xc5 || opcode == 0xd7))
        spoil(decoding, decoding->reg, false);
    if ((map == MAP_0F && opcode == 0x7e) || (map == MAP_0F3A && is_within(opcode, 0x14, 0x17)))
        spoil_rm(decoding, false);
    return FLOW_ONWARD;
}

/* A VEX or EVEX prefix holds the map, and the bits of REX inverted. */
static enum flow decode_prefixed_vector(struct decoding *decoding, uint32_t prefix) {
    const uint32_t first = next_byte(decoding);
    decoding->rex = ~first >> 5 & (prefix == 0xc5 ? REX_R : REX_R | REX_X | REX_B);
    cursor_take(decoding->code, prefix == 0xc5 ? 0 : prefix == 0xc4 ? 1 : 2);
    return decode_vector(decoding, prefix == 0xc5 ? MAP_0F : first & 0xf, next_byte(decoding));
}

static enum flow decode_escaped(struct decoding *decoding) {
    const uint32_t opcode = next_byte(decoding);
    if (opcode == 0x38 || opcode == 0x3a)
        return decode_vector(decoding, opcode == 0x38 ? MAP_0F38 : MAP_0F3A, next_byte(decoding));
    if (is_within(opcode, 0x80, 0x8f))
        return go(decoding, FLOW_BRANCH, 4);
    /* Prefetches, long NOPs and ENDBR64 are among these. */
    if (opcode == 0x0d || is_within(opcode, 0x10, 0x1f) || is_within(opcode, 0x28, 0x2f) ||
        is_within(opcode, 0x50, 0x77) || is_within(opcode, 0x7c, 0x7f) || is_within(opcode, 0xc2, 0xc6) ||
        is_within(opcode, 0xd0, 0xfe))
        return decode_vector(decoding, MAP_0F, opcode);
    read_operands(decoding);
    if (is_within(opcode, 0x90, 0x9f)) /* SETcc */
        spoil_rm(decoding, true);
    else if (is_within(opcode, 0x40, 0x4f) || opcode == 0xaf || is_within(opcode, 0xb6, 0xb8) ||
             is_within(opcode, 0xbc, 0xbf))
        spoil(decoding, decoding->reg, false); /* CMOVcc, IMUL, MOVZX, MOVSX and counts of bits */
    else
        return FLOW_UNKNOWN;
    return FLOW_ONWARD;
}

/* PUSH, POP and MOV of a constant have their register in the opcode. */
static enum flow decode_with_register(struct decoding *decoding, uint32_t opcode) {
    const uint32_t number = opcode % 8 | (decoding->rex & REX_B ? 8 : 0);
    if (opcode >= 0xb0) {
        if (opcode >= 0xb8 && (decoding->rex & REX_W))
            cursor_take(decoding->code, WORD);
        else
            read_immediate(decoding, opcode < 0xb8);
        spoil(decoding, number, opcode < 0xb8);
    } else if (decoding->is_short || dwarf_number(number) == RSP) {
        return FLOW_UNKNOWN;
    } else if (opcode >= 0x58) {
        pop(decoding, dwarf_number(number));
    } else {
        transfer(decoding, TRANSFER_SUM, RSP, RSP, -(uint64_t)WORD);
        transfer(decoding, TRANSFER_STORE, dwarf_number(number), RSP, 0);
    }
    return FLOW_ONWARD;
}

static enum flow decode(struct decoding *decoding, uint32_t opcode) {
    if (is_within(opcode, 0x50, 0x5f) || is_within(opcode, 0xb0, 0xbf))
        return decode_with_register(decoding, opcode);
    if (is_within(opcode, 0x70, 0x7f))
        return go(decoding, FLOW_BRANCH, 1);
    if (opcode < 0x40 && opcode % 8 < 6) {
        decode_arithmetic(decoding, opcode);
        return FLOW_ONWARD;
    }
    /* clang-format off */
    switch (opcode) {
    case 0x0f: return decode_escaped(decoding);
    case 0x62: case 0xc4: case 0xc5: return decode_prefixed_vector(decoding, opcode);
    case 0xc0: case 0xc1: case 0xc6: case 0xc7: case 0xd0: case 0xd1: case 0xd2: case 0xd3:
    case 0xf6: case 0xf7: case 0xfe: case 0xff: return decode_group(decoding, opcode);
    case 0xc3: return leave_routine(decoding);
    case 0xe9: return go(decoding, FLOW_JUMP, 4);
    case 0xeb: return go(decoding, FLOW_JUMP, 1);
    case 0x80: case 0x81: case 0x83: decode_arithmetic_with_constant(decoding, opcode); break;
    case 0x88: case 0x89: case 0x8a: case 0x8b: case 0x8d: decode_move(decoding, opcode); break;
    case 0x63: case 0x69: case 0x6b: /* MOVSXD, IMUL */
        read_operands(decoding);
        if (opcode != 0x63)
            read_immediate(decoding, opcode == 0x6b);
        spoil(decoding, decoding->reg, false);
        break;
    case 0x84: case 0x85: read_operands(decoding); break;                    /* TEST */
    case 0xa8: case 0xa9: read_immediate(decoding, opcode == 0xa8); break;   /* TEST */
    case 0x98: case 0x99: decoding->result.spoiled = 1U << RAX | 1U << RDX; break; /* CDQE, CQO */
    case 0xd8: case 0xd9: case 0xda: case 0xdb: case 0xdc: case 0xdd: case 0xde: case 0xdf: /* x87 */
        read_operands(decoding);
        spoil(decoding, RAX, false);
        break;
    case 0xc9: /* LEAVE */
        transfer(decoding, TRANSFER_SUM, RSP, RBP, 0);
        pop(decoding, RBP);
        break;
    case 0x90: return decoding->rex & REX_B ? FLOW_UNKNOWN : FLOW_ONWARD; /* XCHG or NOP */
    default: return FLOW_UNKNOWN;
    }
    /* clang-format on */
    return FLOW_ONWARD;
}

struct instruction instruction_of_x86_64(struct cursor *code) {
    enum { MAX_PREFIXES = 14 };
    static const uint8_t prefixes[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3};
    struct decoding decoding = {code};
    uint32_t byte = next_byte(&decoding);
    for (size_t i = 0; i < MAX_PREFIXES && memchr(prefixes, (int)byte, sizeof prefixes); i++) {
        decoding.is_short |= byte == 0x66;
        decoding.has_odd_address |= byte == 0x64 || byte == 0x65 || byte == 0x67;
        byte = next_byte(&decoding);
    }
    if ((byte & 0xf0) == REX) {
        decoding.rex = byte;
        byte = next_byte(&decoding);
    }
    decoding.result.flow = decode(&decoding, byte);
    return decoding.result;
}
