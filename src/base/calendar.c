#include "base/calendar.h"

#include <stdbool.h>

static uint32_t days_in_month(uint32_t year, uint32_t month) {
    static const uint8_t usual[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return usual[month - 1] + (uint32_t)(month == 2 && is_leap);
}

struct date date_of(uint64_t seconds_since_1970) {
    enum { SECONDS_PER_DAY = 86400, THURSDAY = 4 };
    const uint32_t time = (uint32_t)(seconds_since_1970 % SECONDS_PER_DAY);
    uint32_t days = (uint32_t)(seconds_since_1970 / SECONDS_PER_DAY);
    struct date date = {1970, 1, 1, (days + THURSDAY) % 7, time / 3600, time / 60 % 60, time % 60};
    while (days >= days_in_month(date.year, date.month)) {
        days -= days_in_month(date.year, date.month);
        date.year += date.month / 12;
        date.month = date.month % 12 + 1;
    }
    date.day += days;
    return date;
}
