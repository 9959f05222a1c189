#include "base/checksum.h"

#include "base/bytes.h"

#include <endian.h>

enum { MODULUS = 65521, WORD = 8, LONGEST_WITHOUT_OVERFLOW = 1 << 20 };

struct sums {
    uint64_t low;  /* of the bytes */
    uint64_t high; /* of what `low` was after each byte */
};

/* Adds the last `count` bytes of a word whose other bytes are zero. Each product adds up four 16-bit lanes in
 * its top lane, weighted by the lanes of the constant. */
static void add_word(struct sums *sums, uint64_t word, size_t count) {
    const uint64_t even = word & 0x00ff00ff00ff00ffU, odd = word >> 8 & 0x00ff00ff00ff00ffU;
    sums->high += count * sums->low + ((even * 0x0008000600040002U + odd * 0x0007000500030001U) >> 48);
    sums->low += (even + odd) * 0x0001000100010001U >> 48;
}

static uint32_t add_part(uint32_t checksum, const char *bytes, size_t length) {
    struct sums sums = {checksum & 0xffff, checksum >> 16};
    size_t at = 0;
    for (; at + WORD <= length; at += WORD)
        add_word(&sums, le64toh(load8(bytes + at)), WORD);
    if (length < WORD) {
        for (; at < length; at++)
            add_word(&sums, (uint64_t)(uint8_t)bytes[at] << 56, 1);
    } else {
        const size_t rest = length - at;
        add_word(&sums, le64toh(load8(bytes + length - WORD)) & ~(UINT64_MAX >> 8 * rest), rest);
    }
    return (uint32_t)(sums.high % MODULUS << 16 | sums.low % MODULUS);
}

uint32_t checksum_add(uint32_t checksum, const char *bytes, size_t length) {
    for (size_t at = 0; at < length; at += LONGEST_WITHOUT_OVERFLOW)
        checksum = add_part(checksum, bytes + at, MIN(length - at, LONGEST_WITHOUT_OVERFLOW));
    return checksum;
}
