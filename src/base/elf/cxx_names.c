#include "base/elf/cxx_names.h"

enum { NAME_SIZE = 512, MAX_NESTING = 16 };

struct decoder {
    struct text rest;
    struct output output;
    struct text last; /* the latest identifier, which a constructor repeats */
};

static char peek(const struct decoder *decoder) {
    return (char)(decoder->rest.length > 0 ? decoder->rest.start[0] : '\0');
}

static char next(struct decoder *decoder) {
    const char letter = peek(decoder);
    decoder->rest = text_from(decoder->rest, decoder->rest.start + (letter != '\0'));
    return letter;
}

static bool is_at_digit(const struct decoder *decoder) {
    return peek(decoder) >= '0' && peek(decoder) <= '9';
}

/* A length, and so many characters. Empty if they are not there. */
static struct text take_identifier(struct decoder *decoder) {
    const uint64_t length = text_take_digits(&decoder->rest);
    const struct text name = {decoder->rest.start, length <= decoder->rest.length ? length : 0};
    decoder->rest = text_from(decoder->rest, name.start + name.length);
    return name;
}

static void skip_past(struct decoder *decoder, const char *ends) {
    text_split(&decoder->rest, ends);
}

/* Skips types up to the E that closes their list. False at an expression, whose grammar is far larger. */
static bool skip_types(struct decoder *decoder) {
    for (uint32_t depth = 1; depth > 0;) {
        if (is_at_digit(decoder)) {
            take_identifier(decoder);
            continue;
        }
        const char letter = next(decoder), after = peek(decoder);
        if (letter == '\0' || letter == 'X' || (letter == 'D' && char_is_among(after, "tTF")))
            return false;
        if (letter == 'E') {
            depth--;
        } else if (char_is_among(letter, "INJFZ")) {
            depth++;
        } else if (letter == 'L' && after >= 'a' && after <= 'z') {
            skip_past(decoder, "E"); /* a constant, whose digits are no length */
        } else if (letter == 'L' || letter == 'U' || letter == 'C') {
            return false;
        } else if ((letter == 'S' && after >= 'a' && after <= 'z') || (letter == 'D' && after != 'v')) {
            next(decoder);
        } else if (char_is_among(letter, "STAD")) { /* a back reference or a size */
            skip_past(decoder, "_");
        }
    }
    return true;
}

static void put_part(struct decoder *decoder, const char *before, struct text part) {
    put_format(&decoder->output, "%s%s%.*s", decoder->output.length > 0 ? "::" : "", before, (int)part.length,
               part.start);
}

static bool decode_operator(struct decoder *decoder) {
    static const char operators[] =
        "cl() ix[] aS= pl+ mi- ml* dv/ rm% ng- ps+ de* pL+= mI-= mL*= dV/= eq== ne!= lt< gt> "
        "le<= ge>= ss<=> ls<< rs>> pp++ mm-- pt-> nt! an& or| eo^ aa&& oo|| rM%= aN&= oR|= eO^= lS<<= rS>>= "
        "co~ ad& cm, nwnew nanew[] dldelete dadelete[]";
    for (struct text rest = text_of(operators); rest.length > 0 && decoder->rest.length >= 2;) {
        const struct text entry = text_split(&rest, " ");
        if (memcmp(entry.start, decoder->rest.start, 2) == 0) {
            const bool is_word = entry.start[2] == 'n' || entry.start[2] == 'd';
            put_part(decoder, is_word ? "operator " : "operator", text_from(entry, entry.start + 2));
            decoder->rest = text_from(decoder->rest, decoder->rest.start + 2);
            return true;
        }
    }
    return false;
}

/* One part of a qualified name, with its tags and its template's arguments. */
static bool decode_part(struct decoder *decoder) {
    if (text_take(&decoder->rest, "St"))
        put_part(decoder, "std", text_of(""));
    text_take(&decoder->rest, "L"); /* it is static */
    if (is_at_digit(decoder)) {
        decoder->last = take_identifier(decoder);
        if (decoder->last.length == 0)
            return false;
        if (!text_begins(decoder->last, "_GLOBAL__N")) /* a namespace without a name */
            put_part(decoder, "", decoder->last);
    } else if (peek(decoder) == 'C' || peek(decoder) == 'D') {
        put_part(decoder, next(decoder) == 'D' ? "~" : "", decoder->last);
        if (!char_is_among(next(decoder), "01245"))
            return false;
    } else if (text_take(&decoder->rest, "Ul")) {
        put_part(decoder, "lambda", text_of(""));
        if (!skip_types(decoder))
            return false;
        skip_past(decoder, "_");
    } else if (!decode_operator(decoder)) {
        return false;
    }
    while (text_take(&decoder->rest, "B"))
        take_identifier(decoder);
    return !text_take(&decoder->rest, "I") || skip_types(decoder);
}

static bool decode_name(struct decoder *decoder, uint32_t depth) {
    if (text_take(&decoder->rest, "Z")) /* it is inside a function, whose name and parameters come first */
        return depth < MAX_NESTING && decode_name(decoder, depth + 1) && skip_types(decoder) &&
               decode_name(decoder, depth + 1);
    if (!text_take(&decoder->rest, "N"))
        return decode_part(decoder);
    while (peek(decoder) != '\0' && char_is_among(peek(decoder), "rVKRO")) /* const and its kin */
        next(decoder);
    while (!text_take(&decoder->rest, "E")) {
        if (text_take(&decoder->rest, "cv")) { /* its type ends the name */
            put_part(decoder, "operator cast", text_of(""));
            return skip_types(decoder);
        }
        if (!decode_part(decoder))
            return false;
    }
    return true;
}

bool put_cxx_name(struct output *output, struct text encoded) {
    char buffer[NAME_SIZE];
    struct decoder decoder = {encoded, output_to_string(buffer, sizeof buffer), text_of("")};
    if (!text_take(&decoder.rest, "_Z") || !decode_name(&decoder, 0) || decoder.output.length == 0)
        return false;
    put_string(output, output_string(&decoder.output));
    return true;
}
