#include "tests/support/check.h"

#include "base/unwind/formula.h"

#define REDUCED(address, ...) \
    reduced(address, (const uint8_t[]){__VA_ARGS__}, sizeof(const uint8_t[]){__VA_ARGS__})

static struct formula reduced(uint64_t address, const uint8_t *bytes, size_t size) {
    static struct memory memory;
    memory_begin(&memory, (struct address_range){0});
    return formula_of_expression((struct cursor){&memory, (uintptr_t)bytes, (uintptr_t)bytes + size}, address,
                                 false);
}

TEST(a_stored_frame_address_keeps_its_offset_and_addend) {
    const struct formula formula = REDUCED(0, 0x76, 0x78, 0x06, 0x23, 8); /* *(r6 - 8) + 8 */
    CHECK(formula.kind == FORMULA_STORED && formula.base == 6 && formula.offset == -8 && formula.addend == 8);
}

TEST(what_has_no_formula_is_unknown) {
    CHECK_EQUAL(REDUCED(0, 0x76, 0, 0x06, 0x06).kind, FORMULA_UNKNOWN);    /* two loads */
    CHECK_EQUAL(REDUCED(0, 0x76, 0, 0x77, 0, 0x22).kind, FORMULA_UNKNOWN); /* two registers */
    CHECK_EQUAL(REDUCED(0, 0x76, 0, 0x22).kind, FORMULA_UNKNOWN);          /* a sum of one term */
    CHECK_EQUAL(REDUCED(0, 0x76, 0x80).kind, FORMULA_UNKNOWN);             /* cut short */
}

#if defined(__x86_64__)
TEST(a_plt_stub_has_pushed_a_word_from_its_eleventh_byte_on) {
    for (uint64_t address = 0x1020; address < 0x1030; address++) {
        const struct formula formula =
            REDUCED(address, 0x77, 8, 0x80, 0, 0x3f, 0x1a, 0x3b, 0x2a, 0x33, 0x24, 0x22);
        CHECK(formula.kind == FORMULA_SUM && formula.base == STACK_POINTER);
        CHECK_EQUAL(formula.offset, address < 0x102b ? 8 : 16);
    }
}
#endif
