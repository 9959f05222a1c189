/* pprof's own number formats equal printf's, ties and all. */
#include "check.h"

#include "report/pprof_numbers.h"

#include <math.h>
#include <stdio.h>

static void check_like_printf(double number) {
    char ours[PPROF_NUMBER_SIZE], theirs[PPROF_NUMBER_SIZE];
    for (uint32_t decimals = 0; decimals <= 3; decimals++) {
        struct output text = output_to_string(ours, sizeof ours);
        put_fixed(&text, 10, decimals, number);
        snprintf(theirs, sizeof theirs, "%10.*f", (int)decimals, number);
        CHECK_TEXT(text_of(output_string(&text)), theirs);
    }
    for (uint32_t digits = 1; digits <= 6; digits++) {
        struct output text = output_to_string(ours, sizeof ours);
        put_general(&text, 10, digits, number);
        snprintf(theirs, sizeof theirs, "%10.*G", (int)digits, number);
        CHECK_TEXT(text_of(output_string(&text)), theirs);
    }
}

TEST(edges) {
    const double numbers[] = {0,        -0.0, 0.5, 1.5,     2.5,    0.125,    9.9999e-5,
                              999999.5, 1e6,  1e9, 1.7e308, 5e-324, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        check_like_printf(numbers[i]);
        check_like_printf(-numbers[i]);
    }
    for (int exponent = -7; exponent < 12; exponent++) {
        check_like_printf(nextafter(pow(10, exponent), 0));
        check_like_printf(pow(10, exponent));
    }
}

TEST(short_decimals_of_every_size) {
    uint64_t state = 1;
    for (int i = 0; i < 50000; i++) {
        const uint64_t digits = random_below(&state, (uint64_t)pow(10, (double)random_below(&state, 8) + 1));
        check_like_printf((double)digits / pow(10, (double)random_below(&state, 10)));
    }
}
