/* Exact decimal digits of a double by integer arithmetic: m * 2^-k is m * 5^k with the point moved k places.
 */
#include "base/output.h"

#include <string.h>

enum {
    MANTISSA_BITS = 52,
    EXPONENT_BIAS = 1075,
    LIMB_DIGITS = 9,
    LIMB_BASE = 1000000000,
    MAX_LIMBS = 86, /* 2^53 * 5^1074 has 767 digits */
};

struct decimal {
    char digits[MAX_LIMBS * LIMB_DIGITS + 1];
    uint32_t count;
    int32_t exponent; /* of the first digit */
};

static void expand(uint64_t mantissa, int32_t power_of_two, struct decimal *decimal) {
    for (; power_of_two < 0 && mantissa % 2 == 0; power_of_two++)
        mantissa /= 2;
    uint32_t limbs[MAX_LIMBS] = {(uint32_t)(mantissa % LIMB_BASE), (uint32_t)(mantissa / LIMB_BASE)};
    uint32_t used = limbs[1] > 0 ? 2 : 1;
    const uint32_t base = power_of_two < 0 ? 5 : 2;
    for (int32_t left = power_of_two < 0 ? -power_of_two : power_of_two; left > 0;) {
        uint64_t factor = 1;
        for (; left > 0 && factor * base < LIMB_BASE; left--)
            factor *= base;
        uint64_t carry = 0;
        for (uint32_t i = 0; i < used; i++) {
            carry += limbs[i] * factor;
            limbs[i] = (uint32_t)(carry % LIMB_BASE);
            carry /= LIMB_BASE;
        }
        if (carry > 0)
            limbs[used++] = (uint32_t)carry;
    }
    struct output text = output_to_string(decimal->digits, sizeof decimal->digits);
    put_unsigned(&text, limbs[--used]);
    while (used > 0)
        put_format(&text, "%09u", limbs[--used]);
    decimal->count = (uint32_t)text.length;
    decimal->exponent = (int32_t)decimal->count - 1 + MIN(power_of_two, 0);
}

static void drop_trailing(struct decimal *decimal, char digit) {
    while (decimal->count > 0 && decimal->digits[decimal->count - 1] == digit)
        decimal->count--;
}

/* To nearest, ties to even. */
static void round_to(struct decimal *decimal, uint32_t digits) {
    drop_trailing(decimal, '0');
    if (decimal->count <= digits)
        return;
    const char next = decimal->digits[digits];
    const bool is_tie = next == '5' && decimal->count == digits + 1;
    const bool rounds_up = is_tie ? (decimal->digits[digits - 1] - '0') % 2 == 1 : next >= '5';
    decimal->count = digits;
    drop_trailing(decimal, rounds_up ? '9' : '0');
    if (decimal->count == 0) {
        decimal->digits[decimal->count++] = '1';
        decimal->exponent++;
    } else if (rounds_up) {
        decimal->digits[decimal->count - 1]++;
    }
}

/* `point` digits stand before the decimal point. */
static void put_with_point(struct output *output, const struct decimal *decimal, int32_t point) {
    const int32_t count = (int32_t)decimal->count;
    for (int32_t at = MIN(point - 1, 0); at < MAX(point, count); at++) {
        if (at == point)
            put_char(output, '.');
        put_char(output, (char)(at >= 0 && at < count ? decimal->digits[at] : '0'));
    }
}

void put_real(struct output *output, double number, uint32_t digits) {
    const uint64_t sign = (uint64_t)1 << 63;
    const uint64_t largest_finite = 0x7fefffffffffffffU;
    const uint64_t hidden_bit = (uint64_t)1 << MANTISSA_BITS;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    if (bits & sign)
        put_char(output, '-');
    /* Just below the largest, whose 16-digit form would read back as infinity. */
    bits = MIN(bits & ~sign, largest_finite - 4);
    if (bits == 0) {
        put_char(output, '0');
        return;
    }
    const int32_t exponent = (int32_t)(bits >> MANTISSA_BITS);
    struct decimal decimal;
    expand(bits % hidden_bit + (exponent > 0 ? hidden_bit : 0), MAX(exponent, 1) - EXPONENT_BIAS, &decimal);
    round_to(&decimal, digits);
    if (decimal.exponent >= -4 && decimal.exponent < (int32_t)digits) {
        put_with_point(output, &decimal, decimal.exponent + 1);
    } else {
        put_with_point(output, &decimal, 1);
        put_format(output, decimal.exponent < 0 ? "E%02d" : "E+%02d", decimal.exponent);
    }
}
