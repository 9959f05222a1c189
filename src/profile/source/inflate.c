#include "profile/source/inflate.h"

#include "base/checksum.h"
#include "base/elf/cursor.h"

enum { LONGEST_CODE = 15, END_OF_BLOCK = 256, LITERAL_CODES = 288, DISTANCE_CODES = 32, LENGTH_CODES = 19 };
enum { STORED, FIXED, DYNAMIC };

/* By the next `bits` bits of the input: the symbol, times 16, plus the length of its code; or 0. */
struct code {
    uint32_t bits;
    uint16_t table[1 << LONGEST_CODE];
};

struct inflater {
    struct section_cursor input;
    uint64_t held; /* bits that were read ahead */
    uint32_t held_count;
    bool is_damaged;
    char *bytes;
    size_t size;
    size_t done;
    struct code literals, distances;
};

static uint32_t peek_bits(struct inflater *inflater, uint32_t count) {
    for (; inflater->held_count < count && inflater->input.left > 0; inflater->held_count += 8)
        inflater->held |= take_number(&inflater->input, 1) << inflater->held_count;
    return (uint32_t)inflater->held & ((1U << count) - 1);
}

static uint32_t take_bits(struct inflater *inflater, uint32_t count) {
    const uint32_t bits = peek_bits(inflater, count);
    inflater->is_damaged |= count > inflater->held_count;
    inflater->held >>= count;
    inflater->held_count -= MIN(count, inflater->held_count);
    return bits;
}

/* Codes are given out in order of length, and then of symbol. They stand in the input with their bits
 * reversed. */
static void build_code(struct code *code, const uint8_t *lengths, uint32_t count) {
    code->bits = 0;
    for (uint32_t symbol = 0; symbol < count; symbol++)
        code->bits = MAX(code->bits, lengths[symbol]);
    memset(code->table, 0, sizeof *code->table << code->bits);
    for (uint32_t length = 1, next = 0; length <= code->bits; length++, next *= 2) {
        for (uint32_t symbol = 0; symbol < count; symbol++) {
            if (lengths[symbol] != length)
                continue;
            uint32_t reversed = 0;
            for (uint32_t bit = 0; bit < length; bit++)
                reversed = reversed << 1 | (next >> bit & 1);
            for (; reversed < 1U << code->bits; reversed += 1U << length)
                code->table[reversed] = (uint16_t)(symbol * 16 + length);
            next++;
        }
    }
}

static uint32_t take_symbol(struct inflater *inflater, const struct code *code) {
    const uint32_t entry = code->table[peek_bits(inflater, code->bits)];
    inflater->is_damaged |= entry == 0;
    take_bits(inflater, entry % 16);
    return entry / 16;
}

static void use_fixed_codes(struct inflater *inflater) {
    uint8_t lengths[LITERAL_CODES];
    for (uint32_t symbol = 0; symbol < LITERAL_CODES; symbol++)
        lengths[symbol] = symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8;
    build_code(&inflater->literals, lengths, LITERAL_CODES);
    memset(lengths, 5, DISTANCE_CODES);
    build_code(&inflater->distances, lengths, DISTANCE_CODES);
}

/* The lengths of the two codes are themselves coded, with 16, 17 and 18 for runs. */
static void take_codes(struct inflater *inflater) {
    static const uint8_t order[LENGTH_CODES] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                11, 4,  12, 3, 13, 2, 14, 1, 15};
    const uint32_t literals = 257 + take_bits(inflater, 5), distances = 1 + take_bits(inflater, 5);
    uint8_t lengths[LITERAL_CODES + DISTANCE_CODES] = {0};
    for (uint32_t i = 0, count = 4 + take_bits(inflater, 4); i < count; i++)
        lengths[order[i]] = (uint8_t)take_bits(inflater, 3);
    build_code(&inflater->literals, lengths, LENGTH_CODES);
    uint8_t length = 0;
    for (uint32_t at = 0; at < literals + distances;) {
        const uint32_t symbol = take_symbol(inflater, &inflater->literals);
        uint32_t run = symbol < 16   ? 1
                       : symbol < 18 ? 3 + take_bits(inflater, symbol - 14)
                                     : 11 + take_bits(inflater, 7);
        length = symbol < 16 ? (uint8_t)symbol : symbol == 16 ? length : 0;
        for (; run > 0 && at < literals + distances; run--)
            lengths[at++] = length;
    }
    build_code(&inflater->literals, lengths, literals);
    build_code(&inflater->distances, lengths + literals, distances);
}

/* Lengths and distances come in groups of `group` symbols, each group with one more extra bit than the last.
 */
static uint32_t take_amount(struct inflater *inflater, uint32_t symbol, uint32_t group) {
    if (symbol < group)
        return symbol;
    const uint32_t extra = symbol / group - 1;
    return ((group + symbol % group) << extra) + take_bits(inflater, extra);
}

static void put_byte(struct inflater *inflater, uint32_t byte) {
    inflater->is_damaged |= inflater->done == inflater->size;
    if (!inflater->is_damaged)
        inflater->bytes[inflater->done++] = (char)byte;
}

static void take_coded_block(struct inflater *inflater) {
    enum { LONGEST_MATCH = 258, SYMBOL_OF_LONGEST = 285 };
    for (uint32_t symbol;
         (symbol = take_symbol(inflater, &inflater->literals)) != END_OF_BLOCK && !inflater->is_damaged;) {
        if (symbol < END_OF_BLOCK) {
            put_byte(inflater, symbol);
            continue;
        }
        uint32_t length = symbol == SYMBOL_OF_LONGEST
                              ? LONGEST_MATCH
                              : 3 + take_amount(inflater, symbol - END_OF_BLOCK - 1, 4);
        const uint32_t distance = 1 + take_amount(inflater, take_symbol(inflater, &inflater->distances), 2);
        inflater->is_damaged |= distance > inflater->done || length > inflater->size - inflater->done;
        if (inflater->is_damaged)
            return;
        char *to = inflater->bytes + inflater->done;
        for (inflater->done += length; length > 0; length--, to++)
            *to = *(to - distance);
    }
}

static void take_block(struct inflater *inflater) {
    const uint32_t type = take_bits(inflater, 2);
    if (type == STORED) {
        take_bits(inflater, inflater->held_count % 8);
        uint32_t length = take_bits(inflater, 16);
        for (take_bits(inflater, 16); length > 0 && !inflater->is_damaged; length--)
            put_byte(inflater, take_bits(inflater, 8));
        return;
    }
    inflater->is_damaged |= type > DYNAMIC;
    if (type == FIXED)
        use_fixed_codes(inflater);
    else
        take_codes(inflater);
    take_coded_block(inflater);
}

bool inflate_into(char *bytes, size_t size, struct text packed) {
    enum { HEADER_SIZE = 2 };
    struct inflater inflater = {cursor_at(packed, HEADER_SIZE), .bytes = bytes, .size = size};
    for (bool is_last = false; !is_last && !inflater.is_damaged;) {
        is_last = take_bits(&inflater, 1);
        take_block(&inflater);
    }
    take_bits(&inflater, inflater.held_count % 8);
    uint32_t sum = 0;
    for (int32_t i = 0; i < 4; i++)
        sum = sum << 8 | take_bits(&inflater, 8);
    return !inflater.is_damaged && inflater.done == size &&
           sum == checksum_add(CHECKSUM_OF_NOTHING, bytes, size);
}
