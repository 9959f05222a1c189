#include "analysis/variables/temporaries.h"

enum { MAX_DEPTH = 100 };

struct walk {
    struct temporaries *found;
    const struct fortran_file *file;
    const struct statement *statement;
    uint32_t depth;
};

void temporaries_raise(struct temporaries *found, enum temporary_risk risk, uint32_t more) {
    found->risk = MAX(found->risk, risk);
    found->most = MIN(found->most + more, UNCOUNTED);
}

bool is_designator(struct text text) {
    return take_designator(&text).length > 0 && text.length == 0;
}

/* These take no memory in the caller, but for an argument that is an expression. */
static bool is_inline_intrinsic(struct text name) {
    return is_any(name,
                  "size lbound ubound len len_trim trim allocated associated present kind huge tiny epsilon "
                  "abs max min mod modulo sqrt exp log log10 sin cos tan asin acos atan atan2 sinh cosh tanh "
                  "sign real dble int nint floor ceiling cmplx aimag conjg iand ior ieor ishft");
}

bool is_plain_intrinsic(struct text name) {
    return is_inline_intrinsic(name) ||
           is_any(name,
                  "matmul dot_product sum product maxval minval maxloc minloc count any all norm2 adjustl "
                  "adjustr repeat index scan verify");
}

bool mentions(struct text expression, struct text variable) {
    for (struct name_use use; take_next_name(&expression, &use);)
        if (!use.is_component && use.name.length == variable.length &&
            memcmp(use.name.start, variable.start, variable.length) == 0)
            return true;
    return false;
}

static void walk_expression(struct walk *walk, struct text text);

static bool has_range(struct text subscripts) {
    return find_outside_groups(subscripts, ":") < subscripts.length;
}

/* Names and constants are passed as they are. */
static bool are_passed_in_place(struct text arguments) {
    while (arguments.length > 0) {
        struct text argument = take_item(&arguments);
        if (!is_quote(first_of(argument)) && take_name(&argument).length == 0)
            take_number(&argument);
        if (argument.length > 0 && !(is_quote(argument.start[0]) && !text_find(argument, "//")))
            return false;
    }
    return true;
}

/* For a name with one group behind it. */
static void walk_reference(struct walk *walk, struct text name, bool is_component, struct text inside) {
    const struct symbol *symbol = is_component ? NULL : declared(walk->file, walk->statement, name);
    if (has_range(inside) || (symbol && (symbol->flags & SYMBOL_ARRAY))) {
        temporaries_raise(walk->found, RISK_HIDDEN, 0);
    } else if (is_component || symbol || !is_inline_intrinsic(name)) {
        const bool allocates_itself =
            !is_component && !symbol && (result_flags(walk->file, name) & SYMBOL_ALLOCATABLE);
        if (!are_passed_in_place(inside))
            temporaries_raise(walk->found, RISK_VISIBLE, UNCOUNTED);
        else if (!allocates_itself)
            temporaries_raise(walk->found, RISK_VISIBLE, 1);
    }
    walk_expression(walk, inside);
}

static void walk_designator(struct walk *walk, struct text *rest) {
    bool is_component = false;
    do {
        const struct text name = take_name(rest);
        for (struct text inside; take_group(rest, &inside);) {
            if (first_of(*rest) == '%')
                walk_expression(walk, inside);
            else
                walk_reference(walk, name, is_component, inside);
        }
        is_component = true;
    } while (take(rest, "%"));
}

/* One of constants alone is in the program's file. */
static void walk_constructor(struct walk *walk, struct text items) {
    items = text_after(items, text_find(items, "::") ? find_outside_groups(items, "::") : 0);
    for (struct name_use use; take_next_name(&items, &use);) {
        walk->found->has_constructor = true;
        temporaries_raise(walk->found, use.has_arguments ? RISK_OF_LEAK : RISK_VISIBLE, UNCOUNTED);
    }
}

static void skip_number(struct text *rest) {
    take_number(rest);
    struct text fraction = *rest;
    if (take(&fraction, ".") &&
        !(is_letter(first_of(fraction)) && is_letter(first_of(text_after(fraction, 1))))) {
        take_number(&fraction);
        *rest = fraction;
    }
    if (take_any(rest, "e+ e- d+ d- e d"))
        take_number(rest);
    if (take(rest, "_"))
        take_name(rest);
}

static void walk_expression(struct walk *walk, struct text text) {
    if (++walk->depth > MAX_DEPTH)
        temporaries_raise(walk->found, RISK_OF_LEAK, UNCOUNTED);
    for (struct text inside; text.length > 0 && walk->depth <= MAX_DEPTH;) {
        const char first = text.start[0], quote[] = {first, '\0'};
        if (is_letter(first)) {
            walk_designator(walk, &text);
        } else if (is_digit(first)) {
            skip_number(&text);
        } else if (is_quote(first)) {
            text = text_after(text, 1);
            text_split(&text, quote);
        } else if (take_group(&text, &inside)) {
            (first == '[' || first_of(inside) == '/' ? walk_constructor : walk_expression)(walk, inside);
        } else if (take(&text, "//")) {
            temporaries_raise(walk->found, RISK_VISIBLE, 1);
        } else if (!take_any(&text, ".true. .false. , :")) {
            temporaries_raise(walk->found, RISK_HIDDEN, 0);
            text = text_after(text, 1);
        }
    }
    walk->depth--;
}

void temporaries_add(struct temporaries *found, const struct fortran_file *file,
                     const struct statement *statement, struct text expression) {
    walk_expression(&(struct walk){found, file, statement}, expression);
}

static bool stands_alone(uint32_t flags) {
    return flags != 0 && !(flags & (SYMBOL_POINTER | SYMBOL_TARGET));
}

static bool may_share_memory(const struct fortran_file *file, const struct statement *statement,
                             struct text expression) {
    for (struct name_use use; take_next_name(&expression, &use);) {
        const bool is_function = use.has_arguments && !declared(file, statement, use.name) &&
                                 (is_inline_intrinsic(use.name) || result_flags(file, use.name) != 0);
        if (use.is_component || !(is_function || stands_alone(variable_flags(file, statement, use.name))))
            return true;
    }
    return false;
}

void temporaries_add_overlap(struct temporaries *found, const struct fortran_file *file,
                             const struct statement *statement, struct text left, struct text right) {
    struct text rest = left;
    const struct text variable = take_name(&rest);
    if (mentions(right, variable))
        temporaries_raise(found, RISK_VISIBLE, UNCOUNTED);
    else if (may_share_memory(file, statement, left) && may_share_memory(file, statement, right))
        temporaries_raise(found, RISK_HIDDEN, 0);
}
