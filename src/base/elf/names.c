#include "base/elf/names.h"

#include "base/elf/cxx_names.h"
#include "base/output.h"

#define ENTRY_BODY "master."

static const struct elf_scopes *scopes_of(struct elf_names *names) {
    if (!names->has_scopes)
        elf_scopes_load(&names->scopes, &names->symbols);
    names->has_scopes = true;
    return &names->scopes;
}

static bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static bool is_main_program(struct text name) {
    return text_is(name, "MAIN__") || text_is(name, "_QQmain");
}

static const char *program_name(struct elf_names *names) {
    const char *name = scopes_of(names)->program;
    return name && !is_main_program(text_of(name)) ? name : "MAIN";
}

/* Compilers add suffixes after a dot: ".constprop.0", ".cold", "._omp_fn.1", and ".2" for a nested routine.
 */
static struct text without_suffixes(const char *name) {
    if (starts_with(name, ENTRY_BODY) && strchr(name + strlen(ENTRY_BODY), '.'))
        name = strchr(name + strlen(ENTRY_BODY), '.') + 1;
    const char *module_end = strstr(name, "_MOD_"); /* a submodule is "__module.submodule_MOD_" */
    const char *last_part = module_end ? module_end : name + (*name != '\0');
    return (struct text){name, (size_t)(last_part - name) + strcspn(last_part, ".@")};
}

/* Gives false, and writes nothing, unless `separator` parts a module from its procedure. */
static bool put_module_procedure(struct output *output, struct text name, const char *separator) {
    const char *at = memmem(name.start, name.length, separator, strlen(separator));
    if (!at || at == name.start)
        return false;
    struct text module = {name.start, (size_t)(at - name.start)};
    const struct text parent = text_split(&module, ".");
    at += strlen(separator);
    put_format(output, "%.*s::%.*s", (int)parent.length, parent.start, (int)(name.start + name.length - at),
               at);
    return true;
}

/* After "_Q", a capital starts each part: Module, Submodule, the host (F; the main program if it is empty)
 * and the Procedure. Fortran's own names are in lower case. */
static void put_flang_name(struct output *output, struct text parts, struct elf_names *names) {
    for (size_t at = 0, end; at < parts.length; at = end) {
        for (end = at + 1; end < parts.length && ascii_lower(parts.start[end]) == parts.start[end];)
            end++;
        if (parts.start[at] == 'S')
            continue;
        put_string(output, output->length > 0 ? "::" : "");
        if (end == at + 1)
            put_string(output, program_name(names));
        put_bytes(output, parts.start + at + 1, end - at - 1);
    }
}

/* Gives false, and writes nothing, for a name that no Fortran compiler has decorated. */
static bool put_decorated(struct output *output, struct text name, struct elf_names *names) {
    if (is_main_program(name)) {
        put_string(output, program_name(names));
        return true;
    }
    if (name.length < 2)
        return false;
    const struct text rest = {name.start + 2, name.length - 2}, bare = {name.start, name.length - 1};
    if (starts_with(name.start, "_QM") || starts_with(name.start, "_QF") || starts_with(name.start, "_QP")) {
        put_flang_name(output, rest, names);
        return true;
    }
    if (name.start[0] == '_')
        return name.start[1] == '_' && put_module_procedure(output, rest, "_MOD_");
    if (name.start[bare.length] != '_')
        return false;
    if (!put_module_procedure(output, bare, "_mp_") && !put_module_procedure(output, bare, "_IP_"))
        put_bytes(output, bare.start, bare.length);
    return true;
}

/* gfortran names a contained procedure "inner.N". */
static const char *contained_name(struct elf_names *names, const struct elf_symbol *symbol, struct text name,
                                  const char *source) {
    const char *suffix = name.start + name.length;
    if (suffix[0] != '.' || suffix[1] < '0' || suffix[1] > '9')
        return NULL;
    const char *whole = elf_scopes_at(scopes_of(names), symbol->address);
    return whole && !strchr(whole, '.') ? whole : elf_scopes_named(scopes_of(names), name, source);
}

static struct routine_name name_of(struct elf_names *names, const char *spelling,
                                   const struct elf_symbol *symbol, const char *source) {
    struct routine_name result;
    struct output output = output_to_string(result.text, sizeof result.text);
    const struct text name = without_suffixes(spelling);
    const char *whole = symbol ? contained_name(names, symbol, name, source)
                               : elf_scopes_named(scopes_of(names), name, source);
    if (whole && !is_main_program(name))
        put_string(&output, whole);
    else if (!put_cxx_name(&output, name) && !put_decorated(&output, name, names))
        put_bytes(&output, name.start, name.length);
    output_string(&output);
    return result;
}

struct routine_name elf_name_of(struct elf_names *names, const struct elf_symbol *symbol) {
    return name_of(names, symbol->name, symbol, NULL);
}

struct routine_name elf_name_in_unit(struct elf_names *names, const struct elf_symbol *symbol,
                                     const char *source) {
    return name_of(names, symbol->name, symbol, source);
}

struct routine_name elf_name_in_source(struct elf_names *names, const char *name, const char *source) {
    return name_of(names, name, NULL, source);
}

bool elf_name_is_glue(const struct elf_names *names, const struct elf_symbol *symbol) {
    if (strcmp(symbol->name, "main") != 0)
        return starts_with(symbol->name, ENTRY_BODY) && without_suffixes(symbol->name).start != symbol->name;
    for (size_t i = 0; i < names->symbols.by_address.count; i++)
        if (is_main_program(without_suffixes(names->symbols.by_address.items[i].name)))
            return true;
    return false;
}

bool elf_name_is_outlined(const char *name) {
    return strstr(name, "._omp_fn.") || strstr(name, "..omp_par") || strstr(name, ".omp_outlined") ||
           strstr(name, ".omp_task_entry.");
}

void elf_names_free(struct elf_names *names) {
    elf_symbols_free(&names->symbols);
    elf_scopes_free(&names->scopes);
    names->has_scopes = false;
}
