/* TAU's structured metadata, stored as one plain entry for each leaf. */
#include "phase_tau.h"

#include "base/float_state.h"
#include "base/lock.h"
#include "base/output.h"
#include "runtime/core/entry.h"
#include "runtime/core/fast_path.h"
#include "runtime/process/metadata.h"

enum { NAME_SIZE = 1024, NUMBER_SIZE = 32, MAX_NESTING = 32 };

struct phase_tau_value {
    const char *text;
    const struct member *first;
    struct member *last;
};

struct member {
    const struct member *next;
    const char *key; /* NULL in an array */
    int64_t index;
    const struct phase_tau_value *value;
};

static struct arena storage; /* needs the shared lock */

Tau_metadata_value_t *phase_tau_text_value(const char *text) {
    if (!thread_enter_with(text_of(text), CALL_SITE))
        return NULL;
    const uint32_t id = catalog_intern_optional(text_of(text));
    shared_lock();
    struct phase_tau_value *value = arena_alloc(&storage, sizeof *value);
    shared_unlock();
    if (value)
        value->text = id == NONE ? "" : catalog_name(id)->text;
    thread_leave();
    return value;
}

Tau_metadata_value_t *phase_tau_integer_value(int64_t number) {
    char buffer[NUMBER_SIZE];
    struct output text = output_to_string(buffer, sizeof buffer);
    put_format(&text, "%ld", number);
    return phase_tau_text_value(output_string(&text));
}

Tau_metadata_value_t *phase_tau_real_value(double number) {
    char buffer[NUMBER_SIZE];
    struct output text = output_to_string(buffer, sizeof buffer);
    const float_state host = float_enter();
    put_real(&text, number, 15);
    float_leave(host);
    return phase_tau_text_value(output_string(&text));
}

static void append(struct phase_tau_value *whole, struct member member, const void *site) {
    if (!whole || !member.value || !thread_enter_with(text_of(member.key), site))
        return;
    member.key = member.key ? catalog_intern(text_of(member.key))->text : NULL;
    shared_lock();
    struct member *stored = arena_alloc(&storage, sizeof *stored);
    if (stored) {
        *stored = member;
        *(whole->last ? &whole->last->next : &whole->first) = stored;
        whole->last = stored;
    }
    shared_unlock();
    thread_leave();
}

void phase_tau_put_member(Tau_metadata_value_t *object, const char *key, const Tau_metadata_value_t *value) {
    append(object, (struct member){.key = text_of(key).start, .value = value}, CALL_SITE);
}

void phase_tau_put_element(Tau_metadata_value_t *array, int64_t index, const Tau_metadata_value_t *value) {
    append(array, (struct member){.index = index, .value = value}, CALL_SITE);
}

/* The values that are being stored, innermost first. */
struct ancestry {
    const struct phase_tau_value *value;
    const struct ancestry *outer;
};

static bool holds_itself_or_is_too_deep(const struct ancestry *ancestry) {
    uint32_t depth = 0;
    for (const struct ancestry *outer = ancestry->outer; outer; outer = outer->outer)
        if (outer->value == ancestry->value || ++depth == MAX_NESTING)
            return true;
    return false;
}

static void store_leaves(struct output name, const struct ancestry *ancestry, const void *site) {
    const struct phase_tau_value *value = ancestry->value;
    if (!value->first || holds_itself_or_is_too_deep(ancestry)) {
        metadata_set(text_of(output_string(&name)), text_of(value->first ? "..." : value->text), site);
        return;
    }
    for (const struct member *member = value->first; member; member = member->next) {
        struct output longer = name;
        if (member->key)
            put_format(&longer, ".%s", member->key);
        else
            put_format(&longer, "[%ld]", member->index);
        store_leaves(longer, &(struct ancestry){member->value, ancestry}, site);
    }
}

void phase_tau_structured_metadata(const char *name, const Tau_metadata_value_t *value) {
    char buffer[NAME_SIZE];
    struct output text = output_to_string(buffer, sizeof buffer);
    put_string(&text, text_of(name).start);
    if (value)
        store_leaves(text, &(struct ancestry){value}, CALL_SITE);
}

void phase_tau_numbered_metadata(const char *name, int64_t number, const char *value) {
    char buffer[NAME_SIZE];
    struct output text = output_to_string(buffer, sizeof buffer);
    put_format(&text, "%s_|_%ld", text_of(name).start, number);
    metadata_set(text_of(output_string(&text)), text_of(value), CALL_SITE);
}
