#include "report/text/json.h"

#include "report/text/spelling.h"

#include <math.h>

enum { PAGE_TEXT_BYTES = 160, PAGE_DIGITS = 15, ROUND_TRIP_DIGITS = 17 };

static const spelling in_page = {['"'] = "\\\"", ['\\'] = "\\\\", ['<'] = "\\u003c"};

static void begin_value(struct json *json, const char *key) {
    if (json->needs_comma)
        put_char(json->output, ',');
    json->needs_comma = true;
    if (key) {
        put_char(json->output, '"');
        put_string(json->output, key);
        put_string(json->output, "\":");
    }
}

void json_object(struct json *json, const char *key) {
    const bool starts_line = !key && json->needs_comma;
    begin_value(json, key);
    put_string(json->output, starts_line ? "\n{" : "{");
    json->needs_comma = false;
}

void json_end_object(struct json *json) {
    put_char(json->output, '}');
    json->needs_comma = true;
}

void json_array(struct json *json, const char *key) {
    begin_value(json, key);
    put_char(json->output, '[');
    json->needs_comma = false;
}

void json_end_array(struct json *json) {
    put_char(json->output, ']');
    json->needs_comma = true;
}

void json_null(struct json *json, const char *key) {
    begin_value(json, key);
    put_string(json->output, "null");
}

void json_bool(struct json *json, const char *key, bool value) {
    begin_value(json, key);
    put_string(json->output, value ? "true" : "false");
}

void json_unsigned(struct json *json, const char *key, uint128 number) {
    begin_value(json, key);
    put_wide(json->output, number);
}

void json_index(struct json *json, const char *key, uint32_t index) {
    json_figure(json, key, index == NONE ? UNAVAILABLE : index);
}

void json_figure(struct json *json, const char *key, uint64_t figure) {
    if (figure == UNAVAILABLE)
        json_null(json, key);
    else
        json_unsigned(json, key, figure);
}

void json_real(struct json *json, const char *key, double number) {
    if (!isfinite(number)) {
        json_null(json, key);
        return;
    }
    begin_value(json, key);
    put_real(json->output, number, json->is_for_page ? PAGE_DIGITS : ROUND_TRIP_DIGITS);
}

/* A reader gets back every character, the unprintable ones too. */
static void put_exactly(struct output *output, struct text text) {
    size_t plain = 0;
    while (plain < text.length && text.start[plain] >= ' ' && text.start[plain] <= '~' &&
           text.start[plain] != '"' && text.start[plain] != '\\')
        plain++;
    put_bytes(output, text.start, plain);
    for (text = text_from(text, text.start + plain); text.length > 0;) {
        uint32_t code = (uint8_t)text.start[0];
        const bool is_plain = code >= ' ' && code < 0x7f;
        const size_t length = is_plain ? 1 : utf8_decode(text, &code);
        if (length == 0)
            put_format(output, "\\\\x%02x", (uint8_t)text.start[0]);
        else if (code == '"' || code == '\\')
            put_format(output, "\\%c", (char)code);
        else if (is_plain)
            put_char(output, (char)code);
        else if (utf8_printable_length(text) == 0)
            put_format(output, "\\u%04x", code);
        else
            put_bytes(output, text.start, length);
        text = (struct text){text.start + MAX(length, 1), text.length - MAX(length, 1)};
    }
}

static void put_quoted(struct json *json, const char *key, struct text text, size_t most) {
    begin_value(json, key);
    put_char(json->output, '"');
    if (json->is_for_page)
        put_spelled(json->output, text, in_page, most);
    else
        put_exactly(json->output, text);
    put_char(json->output, '"');
}

void json_text(struct json *json, const char *key, struct text text) {
    put_quoted(json, key, text, PAGE_TEXT_BYTES);
}

void json_string(struct json *json, const char *key, const char *string) {
    if (string)
        put_quoted(json, key, text_of(string), SIZE_MAX);
    else
        json_null(json, key);
}

void json_key(struct json *json, struct text key) {
    json_text(json, NULL, key);
    put_char(json->output, ':');
    json->needs_comma = false;
}

void json_metrics(struct json *json, const struct run *run, const struct columns *columns, size_t row) {
    if (run->metrics.count == 0)
        return;
    json_object(json, "metrics");
    for (uint32_t i = 0; i < run->metrics.count; i++) {
        json_key(json, run_text(run, run->metrics.items[i].declared.name));
        json_unsigned(json, NULL, columns_at(columns, i, row).total);
    }
    json_end_object(json);
}

void json_notes(struct json *json, const struct run *run) {
    json_array(json, "notes");
    for (size_t i = 0; i < run->notes.count; i++) {
        json_object(json, NULL);
        json_string(json, "text", run_text(run, run->notes.items[i].text).start);
        json_unsigned(json, "count", run->notes.items[i].count);
        json_end_object(json);
    }
    json_end_array(json);
}

void json_efficiency(struct json *json, const struct efficiency *efficiency) {
    json_real(json, "parallel", efficiency->parallel);
    json_real(json, "load_balance", efficiency->load_balance);
    json_real(json, "communication", efficiency->communication);
    json_real(json, "serialisation", efficiency->serialisation);
    json_real(json, "transfer", efficiency->transfer);
    json_real(json, "omp_serial", efficiency->omp_serial);
    json_real(json, "omp_balance", efficiency->omp_balance);
    json_real(json, "omp_scheduling", efficiency->omp_scheduling);
}
