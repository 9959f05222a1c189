#include "base/text.h"

#include <string.h>

struct text text_start(struct text text, size_t most) {
    size_t length = text.length < most ? text.length : most;
    while (length > 0 && length < text.length && (text.start[length] & 0xc0) == 0x80)
        length--;
    return (struct text){text.start, length};
}

bool text_is_any_case(struct text text, const char *string) {
    if (strlen(string) != text.length)
        return false;
    for (size_t i = 0; i < text.length; i++)
        if (ascii_lower(text.start[i]) != ascii_lower(string[i]))
            return false;
    return true;
}

bool text_to_number(struct text text, uint32_t base, uint64_t *number) {
    struct text rest = text;
    uint64_t value = base == 10 ? text_take_digits(&rest) : 0;
    for (size_t i = 0; i < rest.length; i++) {
        const char digit = ascii_lower(rest.start[i]);
        uint32_t worth = base;
        if (digit >= '0' && digit <= '9')
            worth = (uint32_t)(digit - '0');
        else if (digit >= 'a' && digit <= 'f')
            worth = (uint32_t)(digit - 'a' + 10);
        if (worth >= base || __builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, worth, &value))
            return false;
    }
    *number = value;
    return text.length > 0;
}

size_t utf8_decode(struct text text, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint32_t lead = (uint8_t)text.start[0];
    *code_point = lead;
    if (lead < 0x80)
        return 1;
    const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || length > text.length)
        return 0;
    uint32_t value = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)text.start[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | ((uint8_t)text.start[i] & 0x3fU);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code_point = value;
    return length;
}

size_t utf8_printable_length(struct text text) {
    uint32_t code;
    const size_t length = utf8_decode(text, &code);
    const bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool steers_layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool is_noncharacter = code == 0xfffe || code == 0xffff;
    return is_control || steers_layout || is_noncharacter ? 0 : length;
}

bool text_begins_with_any(struct text text, const char *prefixes) {
    for (struct text rest = text_of(prefixes); rest.length > 0;) {
        const struct text prefix = text_split(&rest, " ");
        if (text.length >= prefix.length && memcmp(text.start, prefix.start, prefix.length) == 0)
            return true;
    }
    return false;
}
