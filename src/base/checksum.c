#include "base/checksum.h"

#include "base/compiler.h"

uint32_t checksum_add(uint32_t checksum, const char *bytes, size_t length) {
    enum { MODULUS = 65521, LONGEST_WITHOUT_OVERFLOW = 5552 };
    uint32_t low = checksum & 0xffff;
    uint32_t high = checksum >> 16;
    for (size_t at = 0; at < length;) {
        for (const size_t end = MIN(length, at + LONGEST_WITHOUT_OVERFLOW); at < end; at++) {
            low += (uint8_t)bytes[at];
            high += low;
        }
        low %= MODULUS;
        high %= MODULUS;
    }
    return high << 16 | low;
}
