#include "report/pprof_numbers.h"

#include <math.h>
#include <stdio.h>

enum { WIDEST = 12 };

static const double powers_of_ten[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};

static void put_aligned(struct output *output, size_t width, const char *start, size_t length) {
    memset(output->buffer + output->length, ' ', WIDEST);
    output->length += width - MIN(width, length);
    put_bytes(output, start, length);
}

/* False if the number is out of range, or so near a tie that the error of scaling could decide. */
static bool scale(double number, uint32_t decimals, uint32_t *scaled) {
    const double exact = number * powers_of_ten[decimals];
    if (!(exact < 1e9) || signbit(exact))
        return false;
    *scaled = (uint32_t)(exact + 0.5);
    return fabs((double)*scaled - exact) < 0.49999;
}

static void put_scaled(struct output *output, size_t width, uint32_t decimals, uint32_t scaled) {
    uint32_t digits = decimals + 1;
    while (scaled >= powers_of_ten[digits])
        digits++;
    memset(output->buffer + output->length, ' ', WIDEST);
    output->length += MAX(width, digits + (decimals > 0));
    char *at = output->buffer + output->length;
    for (uint32_t place = 0; place < digits; place++, scaled /= 10) {
        if (place == decimals && decimals > 0)
            *--at = '.';
        *--at = (char)('0' + scaled % 10);
    }
}

void put_fixed(struct output *output, size_t width, uint32_t decimals, double number) {
    char digits[PPROF_NUMBER_SIZE];
    uint32_t scaled;
    if (scale(number, decimals, &scaled))
        put_scaled(output, width, decimals, scaled);
    else
        put_aligned(output, width, digits,
                    (size_t)snprintf(digits, sizeof digits, "%.*f", (int)decimals, number));
}

void put_general(struct output *output, size_t width, uint32_t digits, double number) {
    enum { SMALLEST_PLAIN = 4, SMALLEST_HERE = 7 }; /* as negative powers of ten */
    const double least = powers_of_ten[digits - 1];
    uint32_t decimals = 0;
    while (number > 0 && decimals < digits - 1 + SMALLEST_HERE && number * powers_of_ten[decimals] < least)
        decimals++;
    uint32_t scaled;
    if ((number == 0 || number * powers_of_ten[decimals] >= least) && scale(number, decimals, &scaled) &&
        (double)scaled < 10 * least) {
        const uint32_t exponent = decimals > digits - 1 + SMALLEST_PLAIN ? decimals - (digits - 1) : 0;
        for (decimals -= exponent; decimals > 0 && scaled % 10 == 0; decimals--)
            scaled /= 10;
        put_scaled(output, exponent > 0 ? width - strlen("E-00") : width, decimals, scaled);
        if (exponent > 0)
            put_bytes(output, (const char[]){'E', '-', '0', (char)('0' + exponent)}, strlen("E-00"));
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
