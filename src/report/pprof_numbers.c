#include "report/pprof_numbers.h"

#include <math.h>
#include <stdio.h>

static const double powers_of_ten[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

static void put_aligned(struct output *output, size_t width, const char *start, size_t length) {
    for (; width > length; width--)
        put_char(output, ' ');
    for (size_t i = 0; i < length; i++)
        put_char(output, start[i]);
}

/* False if the number is out of range, or so near a tie that the error of scaling could decide. */
static bool scale(double number, uint32_t decimals, uint64_t *scaled) {
    const double exact = number * powers_of_ten[decimals];
    if (!(exact < 1e9) || signbit(exact))
        return false;
    *scaled = (uint64_t)(exact + 0.5);
    return fabs((double)*scaled - exact) < 0.49999;
}

static void put_scaled(struct output *output, size_t width, uint32_t decimals, uint64_t scaled) {
    char digits[24], *const end = digits + sizeof digits, *start = end;
    for (uint32_t place = 0; scaled > 0 || place <= decimals; place++, scaled /= 10) {
        if (place == decimals && decimals > 0)
            *--start = '.';
        *--start = (char)('0' + scaled % 10);
    }
    put_aligned(output, width, start, (size_t)(end - start));
}

void put_fixed(struct output *output, size_t width, uint32_t decimals, double number) {
    char digits[PPROF_NUMBER_SIZE];
    uint64_t scaled;
    if (scale(number, decimals, &scaled))
        put_scaled(output, width, decimals, scaled);
    else
        put_aligned(output, width, digits,
                    (size_t)snprintf(digits, sizeof digits, "%.*f", (int)decimals, number));
}

void put_general(struct output *output, size_t width, uint32_t digits, double number) {
    const double least = powers_of_ten[digits - 1];
    uint32_t decimals = 0;
    while (number > 0 && decimals < digits + 3 && number * powers_of_ten[decimals] < least)
        decimals++;
    uint64_t scaled;
    if ((number == 0 || number >= 1e-4) && scale(number, decimals, &scaled) && (double)scaled < 10 * least) {
        for (; decimals > 0 && scaled % 10 == 0; decimals--)
            scaled /= 10;
        put_scaled(output, width, decimals, scaled);
        return;
    }
    char text[PPROF_NUMBER_SIZE];
    put_aligned(output, width, text, (size_t)snprintf(text, sizeof text, "%.*G", (int)digits, number));
}

void put_clock_time(struct output *output, size_t width, double microseconds) {
    if (microseconds < 1e3 || !(microseconds < 1e18)) {
        put_general(output, width, 3, microseconds / 1e3);
        return;
    }
    const uint64_t milliseconds = (uint64_t)microseconds / 1000, seconds = milliseconds / 1000,
                   minutes = seconds / 60;
    char buffer[40];
    struct output text = output_to_string(buffer, sizeof buffer);
    if (minutes >= 60)
        put_format(&text, "%lu:%02lu:%02lu.%03lu", minutes / 60, minutes % 60, seconds % 60,
                   milliseconds % 1000);
    else if (minutes > 0)
        put_format(&text, "%lu:%02lu.%03lu", minutes, seconds % 60, milliseconds % 1000);
    else if (seconds > 0)
        put_format(&text, "%lu,%03lu", seconds, milliseconds % 1000);
    else
        put_unsigned(&text, milliseconds);
    put_aligned(output, width, buffer, text.length);
}

void put_milliseconds(struct output *output, size_t width, double microseconds) {
    const uint32_t decimals = microseconds >= 1e5 ? 0 : microseconds >= 1e4 ? 1 : microseconds >= 1e3 ? 2 : 3;
    put_fixed(output, width, decimals, microseconds / 1e3);
}
