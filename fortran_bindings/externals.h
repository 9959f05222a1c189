/* How Fortran calls C.
 *
 * With no USE, arguments come by reference and each string adds its length after the last of them. Only the
 * low 32 bits of a length or an INTEGER are read: on a little-endian machine that suits 4-byte and 8-byte
 * ones alike. Every entry gives 0, so that a stray "*label" argument is never taken as an alternate return.
 *
 * The modules are BIND(C), and pass a descriptor in place of a string. An entry that takes a string is
 * therefore two functions, made from one definition.
 */
#pragma once

#include "runtime/core/fast_path.h"

#define TAU_SPELLING(symbol, target) \
    EXPORTED extern __typeof__(tau_##target##_) symbol ALIAS_OF(tau_##target##_)

#define TAU_OTHER_SPELLINGS(name, NAME, target) \
    TAU_SPELLING(tau_##name, target);           \
    TAU_SPELLING(tau_##name##__, target);       \
    TAU_SPELLING(TAU_##NAME, target)

/* Begins the definition of tau_name_, and gives it the spellings of the other compilers. */
#define TAU_ENTRY(name, NAME, ...)           \
    EXPORTED int tau_##name##_(__VA_ARGS__); \
    TAU_OTHER_SPELLINGS(name, NAME, name);   \
    int tau_##name##_(__VA_ARGS__)

/* An entry that does the same as an earlier one in the file. */
#define TAU_SYNONYM(name, NAME, target)  \
    TAU_SPELLING(tau_##name##_, target); \
    TAU_OTHER_SPELLINGS(name, NAME, target)

#define MODULE_SPELLING(symbol, name) \
    EXPORTED extern __typeof__(phase_f_##name##_) symbol ALIAS_OF(phase_f_##name##_)

/* Like TAU_ENTRY, for a function that only the module libphase calls. */
#define MODULE_ENTRY(name, ...)                  \
    EXPORTED int phase_f_##name##_(__VA_ARGS__); \
    MODULE_SPELLING(phase_f_##name, name);       \
    MODULE_SPELLING(phase_f_##name##__, name);   \
    int phase_f_##name##_(__VA_ARGS__)

ALWAYS_INLINE struct text passed(const char *string, uint32_t length) {
    return (struct text){string, length};
}

/* The first two members of a CFI_cdesc_t, which the standard fixes. The rest differs between compilers. */
struct descriptor {
    const void *address;
    size_t element_length;
};

enum convention {
    BY_HIDDEN_LENGTH,
    BY_DESCRIPTOR,
    /* A routine of libphase_tau can be handed to an EXTERNAL dummy procedure, whose calls pass a hidden
     * length. Calls through the interface have an absent argument in that place, which is 0. */
    BY_EITHER,
};

ALWAYS_INLINE struct text string_argument(enum convention convention, const void *string, uint32_t length) {
    if (convention == BY_HIDDEN_LENGTH || (convention == BY_EITHER && UNLIKELY(length)))
        return passed(string, length);
    const struct descriptor *descriptor = string;
    return passed(descriptor->address, (uint32_t)descriptor->element_length);
}

/* In the `result` of the macros below, the text of the parameter `string`. */
#define TEXT(string) string_argument(convention, string, string##_length)

#define UNPARENTHESISED(...) __VA_ARGS__

#define STRING_BODY(passing, result)                \
    {                                               \
        const enum convention convention = passing; \
        return result;                              \
    }

#define BOUND_ENTRY(symbol, passing, parameters, result) \
    EXPORTED int symbol(UNPARENTHESISED parameters);     \
    int symbol(UNPARENTHESISED parameters) STRING_BODY(passing, result)

/* These two define an entry that takes strings: the external function, and phase_bind_tau_name or
 * phase_bind_name for the module. `parameters` are those of the external one, in parentheses. */
#define TAU_STRING_ENTRY(name, NAME, parameters, result) \
    TAU_ENTRY(name, NAME, UNPARENTHESISED parameters)    \
    STRING_BODY(BY_HIDDEN_LENGTH, result)                \
    BOUND_ENTRY(phase_bind_tau_##name, BY_EITHER, parameters, result)

#define MODULE_STRING_ENTRY(name, parameters, result) \
    MODULE_ENTRY(name, UNPARENTHESISED parameters)    \
    STRING_BODY(BY_HIDDEN_LENGTH, result)             \
    BOUND_ENTRY(phase_bind_##name, BY_DESCRIPTOR, parameters, result)

#define BOUND_SPELLING(symbol, target) \
    EXPORTED extern __typeof__(phase_bind_tau_##target) symbol ALIAS_OF(phase_bind_tau_##target)

#define TAU_STRING_SYNONYM(name, NAME, target) \
    TAU_SYNONYM(name, NAME, target);           \
    BOUND_SPELLING(phase_bind_tau_##name, target)

/* The symbols for the form of a generic in libphase_tau that takes 8-byte integers. Without BIND(C), the form
 * with a string is named tau_name_, to which -fsecond-underscore adds two more underscores. */
#define TAU_I8_FORM(name) TAU_SPELLING(tau_##name##___, name)

#define TAU_STRING_I8_FORM(name) \
    TAU_I8_FORM(name);           \
    BOUND_SPELLING(phase_bind_tau_##name##_i8, name)
