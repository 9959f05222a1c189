/* Writes JSON value by value, and minds the commas. `key` is NULL for the items of an array. */
#pragma once

#include "analysis/parallel/efficiency.h"

struct json {
    struct output *output;
    /* For the HTML page: strings are safe inside a script element, show their control characters, and are cut
     * when very long. */
    bool is_for_page;
    bool needs_comma;
};

void json_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_array(struct json *json, const char *key);
void json_end_array(struct json *json);

void json_null(struct json *json, const char *key);
void json_bool(struct json *json, const char *key, bool value);
void json_unsigned(struct json *json, const char *key, uint128 number);
/* null for NONE. */
void json_index(struct json *json, const char *key, uint32_t index);
/* null for UNAVAILABLE. */
void json_figure(struct json *json, const char *key, uint64_t figure);
/* null for what is not finite. */
void json_real(struct json *json, const char *key, double number);
/* Malformed UTF-8 is spelled \xNN. */
void json_text(struct json *json, const char *key, struct text text);
/* null for NULL. Never cut. */
void json_string(struct json *json, const char *key, const char *string);
/* "metrics": the totals of one row by name. Nothing if the run has no metrics. */
void json_metrics(struct json *json, const struct run *run, const struct columns *columns, size_t row);
/* Begins an item of an object whose key is users' text. The value follows, with NULL for its key. */
void json_key(struct json *json, struct text key);
/* "notes": whatever was dropped, folded or estimated. */
void json_notes(struct json *json, const struct run *run);
/* "parallel" and its factors. */
void json_efficiency(struct json *json, const struct efficiency *efficiency);
