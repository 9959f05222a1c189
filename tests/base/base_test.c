/* The signal-safe stand-ins for libc, against libc. */
#include "tests/support/check.h"

#include "base/calendar.h"
#include "base/checksum.h"
#include "base/map.h"
#include "base/output.h"
#include "base/sort.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

TEST(reals_print_like_printf) {
    const double values[] = {0,    1,     -1,       0.1,     1e-5,   0.0001,  123456789012345678.0,
                             1e15, 1e300, 4.9e-324, 999.999, 1e-300, -2.5e-7, 1.5e308};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        char ours[64], theirs[64];
        struct output output = output_to_string(ours, sizeof ours);
        put_real(&output, values[i], 15);
        snprintf(theirs, sizeof theirs, "%.15G", values[i]);
        CHECK_TEXT(text_of(output_string(&output)), theirs);
    }
}

TEST(reals_with_17_digits_read_back_exactly) {
    uint64_t random = 1;
    for (size_t i = 0; i < 20000; i++) {
        const uint64_t bits = random_below(&random, UINT64_MAX);
        double value;
        memcpy(&value, &bits, sizeof value);
        char text[64];
        struct output output = output_to_string(text, sizeof text);
        put_real(&output, value, 17);
        if (isfinite(value) && strtod(output_string(&output), NULL) != value)
            check_failed(__FILE__, __LINE__, "%a was printed as %s", value, text);
    }
}

TEST(dates_agree_with_gmtime) {
    uint64_t random = 1;
    for (size_t i = 0; i < 20000; i++) {
        const time_t seconds = (time_t)random_below(&random, 20000000000);
        struct tm theirs;
        gmtime_r(&seconds, &theirs);
        const struct date ours = date_of((uint64_t)seconds);
        CHECK_EQUAL(ours.year * 10000 + ours.month * 100 + ours.day,
                    (theirs.tm_year + 1900) * 10000 + (theirs.tm_mon + 1) * 100 + theirs.tm_mday);
        CHECK_EQUAL(ours.weekday, theirs.tm_wday);
        CHECK_EQUAL(ours.hour * 3600 + ours.minute * 60 + ours.second, seconds % 86400);
    }
}

TEST(the_checksum_is_adler32) {
    static char ones[100000];
    memset(ones, 0xff, sizeof ones);
    CHECK_EQUAL(checksum_add(CHECKSUM_OF_NOTHING, "libphase", 8), 0xed10349);
    CHECK_EQUAL(checksum_add(CHECKSUM_OF_NOTHING, ones, sizeof ones), 0x149a302c);
}

TEST(a_string_that_does_not_fit_is_cut_and_says_so) {
    char buffer[8];
    struct output output = output_to_string(buffer, sizeof buffer);
    put_format(&output, "%s%03u", "abcde", 7U);
    CHECK_TEXT(text_of(output_string(&output)), "abcde00");
    CHECK(output.error != 0);
}

TEST(control_characters_and_bad_utf8_are_spelled_out) {
    char buffer[64];
    struct output output = output_to_string(buffer, sizeof buffer);
    put_printable(&output, text_of("\x1b[é\xff\xc2\x9b\n"));
    CHECK_TEXT(text_of(output_string(&output)), "\\x1b[é\\xff\\xc2\\x9b\\x0a");
}

TEST(numbers_that_overflow_are_refused) {
    uint64_t number;
    CHECK(text_to_number(text_of("18446744073709551615"), 10, &number) && number == UINT64_MAX);
    CHECK(!text_to_number(text_of("18446744073709551616"), 10, &number));
    CHECK(!text_to_number(text_of(""), 10, &number));
    CHECK(!text_to_number(text_of("-1"), 10, &number));
}

TEST(a_map_keeps_every_key_as_it_grows) {
    struct map map = {0};
    for (uint64_t i = 0; i < 50000; i++)
        CHECK(map_put(&map, i << 32, i + 1));
    for (uint64_t i = 0; i < 50000; i++)
        CHECK_EQUAL(map_get(&map, i << 32), i + 1);
    CHECK_EQUAL(map_get(&map, 1), 0);
}

TEST(sorting_orders_keys_and_keeps_equal_ones_in_order) {
    static struct keyed_word items[3000];
    const uint64_t masks[] = {0, 0xff, 0xffff0, UINT64_C(0x8000000100000001), UINT64_MAX};
    uint64_t random = 1;
    for (size_t round = 0; round < 50; round++) {
        const size_t count = round < 10 ? round : (size_t)random_below(&random, COUNT_OF(items));
        uint64_t checksum = 0;
        for (size_t i = 0; i < count; i++) {
            items[i] =
                (struct keyed_word){random_below(&random, UINT64_MAX) & masks[round % COUNT_OF(masks)], i};
            checksum += hash_pair(items[i].key, i);
        }
        CHECK(sort_by_key(items, count));
        for (size_t i = 0; i < count; i++) {
            const bool ends_its_key = i + 1 == count || items[i].key < items[i + 1].key;
            CHECK(ends_its_key || (items[i].key == items[i + 1].key && items[i].value < items[i + 1].value));
            CHECK_EQUAL(sorted_count_up_to(items, count, items[i].key) == i + 1, ends_its_key);
            checksum -= hash_pair(items[i].key, items[i].value);
        }
        CHECK_EQUAL(checksum, 0);
    }
}
