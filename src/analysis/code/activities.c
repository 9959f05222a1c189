#include "analysis/code/activities.h"

#include "base/compiler.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

enum wording { AS_FUNCTION, AS_PHRASE, BY_TRANSFER, BY_ALLOCATION, BY_DEALLOCATION };

struct rule {
    const char *starts; /* of names, with blanks between them; one that ends in $ is a whole name */
    const char *words;
    enum wording wording;
};

/* For what follows "_gfortran_" or flang's "_FortranA", in any letter case. The first that fits counts. */
static const struct rule fortran_rules[] = {
    {"internal_pack internal_unpack CopyInAssign CopyOutAssign ShallowCopy", "copying an array section",
     AS_PHRASE},
    {"Assign", "copying an array", AS_PHRASE},
    {"st_open ioBeginOpen", "OPEN"},
    {"st_close ioBeginClose", "CLOSE"},
    {"st_flush flush ioBeginFlush", "FLUSH"},
    {"st_inquire ioBeginInquire ioInquire", "INQUIRE"},
    {"st_rewind st_backspace st_endfile", "positioning a file", AS_PHRASE},
    {"st_ transfer_ io", NULL, BY_TRANSFER},
    {"AllocatableAllocate PointerAllocate", "ALLOCATE"},
    {"AllocatableDeallocate PointerDeallocate", "DEALLOCATE"},
    {"Initialize", "initialising a derived type", AS_PHRASE},
    {"Destroy Finalize", "finalising a derived type", AS_PHRASE},
    {"concat_string CharacterConcat", "joining strings", AS_PHRASE},
    {"compare_string CharacterCompare select_string", "comparing strings", AS_PHRASE},
    {"string_len_trim LenTrim", "LEN_TRIM"},
    {"string_trim Trim", "TRIM"},
    {"string_index Index", "INDEX"},
    {"string_scan Scan", "SCAN"},
    {"string_verify Verify", "VERIFY"},
    {"random_r arandom RandomNumber", "RANDOM_NUMBER"},
    {"cpu_time CpuTime", "CPU_TIME"},
    {"system_clock SystemClock", "SYSTEM_CLOCK"},
    {"date_and_time DateAndTime", "DATE_AND_TIME"},
    {"DotProduct", "DOT_PRODUCT"},
    {"execute_command_line ExecuteCommandLine", "EXECUTE_COMMAND_LINE"},
    {"error_stop stop_ StopStatement", "STOP"},
    {"Modulo", "MODULO"},
    {"ModReal ModInteger", "MOD"},
    {"pow_", "pow"},
    {"caf_", "a coarray operation"},
};

/* Both compilers name these as the language does. gfortran puts an m or an s before one with a mask. */
static const char intrinsics[] =
    "MATMUL TRANSPOSE RESHAPE SPREAD PACK UNPACK CSHIFT EOSHIFT SUM PRODUCT MAXVAL MINVAL "
    "MAXLOC MINLOC FINDLOC COUNT NORM2 ADJUSTL ADJUSTR REPEAT TRANSFER ANY ALL_ ALL$";

/* The C library's, which are worded only where Fortran calls them. */
static const struct rule hidden_call_rules[] = {
    {"malloc$ calloc$ realloc$", NULL, BY_ALLOCATION}, {"free$", NULL, BY_DEALLOCATION},
    {"memcpy$ memmove$", "copying data", AS_PHRASE},   {"memset$", "filling an array", AS_PHRASE},
    {"memcmp$", "comparing strings", AS_PHRASE},
};

static const struct rule system_rules[] = {
    {"__powi", "pow"},
    {"__muldc3 __mulsc3 __divdc3 __divsc3", "complex arithmetic"},
    {"__addtf3 __subtf3 __multf3 __divtf3 __extenddftf2 __extendsftf2 __trunctf __floatsitf __floatditf "
     "__fixtf __eqtf2 __netf2 __letf2 __lttf2 __getf2 __gttf2",
     "quadruple precision"},
    {"GOMP_critical __kmpc_critical", "waiting at a critical section", AS_PHRASE},
    {"GOMP_parallel GOMP_barrier GOMP_loop_end GOMP_sections_end GOMP_taskwait GOMP_taskgroup_end "
     "__kmpc_fork_call "
     "__kmpc_barrier __kmpc_reduce __kmpc_omp_taskwait",
     "waiting for other threads", AS_PHRASE},
    {"GOMP_ __kmpc_", "OpenMP's runtime"},
};

/* The start that fits, less its $; empty if none does. */
static struct text fitting_start(const char *name, const char *starts) {
    for (struct text rest = text_of(starts); rest.length > 0;) {
        const struct text start = text_split(&rest, " "), stem = text_trim(start, "$");
        if (strncasecmp(name, stem.start, stem.length) == 0 &&
            (stem.length == start.length || !name[stem.length]))
            return stem;
    }
    return text_of("");
}

static const struct rule *fitting_rule(const char *name, const struct rule *rules, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (fitting_start(name, rules[i].starts).length > 0)
            return &rules[i];
    return NULL;
}

/* What follows the prefix of a Fortran runtime, or NULL. */
static const char *fortran_part(const char *function) {
    const struct text prefix = fitting_start(function, "_gfortran_ _FortranA");
    return prefix.length > 0 ? function + prefix.length : NULL;
}

static const struct rule *rule_for(const char *function, bool is_from_fortran) {
    if (fortran_part(function))
        return fitting_rule(fortran_part(function), fortran_rules, COUNT_OF(fortran_rules));
    const struct rule *hidden =
        is_from_fortran ? fitting_rule(function, hidden_call_rules, COUNT_OF(hidden_call_rules)) : NULL;
    return hidden ? hidden : fitting_rule(function, system_rules, COUNT_OF(system_rules));
}

bool activity_needs_statement(const char *function) {
    const struct rule *rule = rule_for(function, true);
    return rule && rule->wording >= BY_TRANSFER;
}

static bool is_name_part(char letter) {
    return isalnum((uint8_t)letter) || letter == '_';
}

/* Keeps `quote` at the mark of the open string, or 0. True for a letter of a string, its marks included. */
static bool is_in_string(char letter, char *quote) {
    const bool was_open = *quote != '\0';
    if (was_open && letter == *quote)
        *quote = '\0';
    else if (!was_open && char_is_among(letter, "'\""))
        *quote = letter;
    return was_open || *quote != '\0';
}

/* A line up to its comment. */
static struct text code_of(struct text line) {
    char quote = '\0';
    for (size_t at = 0; at < line.length; at++)
        if (!is_in_string(line.start[at], &quote) && line.start[at] == '!')
            return (struct text){line.start, at};
    return line;
}

/* What follows a keyword in a line, outside its strings; NULL if it is not there. */
static const char *after_keyword(struct text line, const char *keyword) {
    const size_t length = strlen(keyword);
    char quote = '\0';
    for (size_t at = 0; at + length <= line.length; at++)
        if (!is_in_string(line.start[at], &quote) && strncasecmp(line.start + at, keyword, length) == 0 &&
            (at == 0 || !is_name_part(line.start[at - 1])) &&
            (at + length == line.length || !is_name_part(line.start[at + length])))
            return line.start + at + length;
    return NULL;
}

static bool has_continuation_mark(struct text line) {
    enum { FIXED_FORM_COLUMN = 5 };
    return text_begins(line, "     ") && line.length > FIXED_FORM_COLUMN &&
           !char_is_among(line.start[FIXED_FORM_COLUMN], " 0");
}

/* The line that this one continues, or 0. Comments may stand between them. */
static uint32_t continued_line(const struct source_text *source, uint32_t number) {
    const bool is_marked = has_continuation_mark(source_text_line(source, number));
    while (--number > 0) {
        const struct text line = source_text_line(source, number), code = text_trim(code_of(line), " \t");
        if (code.length > 0 && !(is_marked && char_is_among(line.start[0], "Cc*")))
            return is_marked || code.start[code.length - 1] == '&' ? number : 0;
    }
    return 0;
}

/* The rest of the line behind the keyword. A compiler may name any line of a continued statement. */
static bool statement_has(struct statement statement, const char *keyword, struct text *rest) {
    enum { MOST_CONTINUATIONS = 255 };
    for (uint32_t number = statement.line;
         statement.source && number > 0 && statement.line - number <= MOST_CONTINUATIONS;
         number = continued_line(statement.source, number)) {
        const struct text line = code_of(source_text_line(statement.source, number));
        const char *after = after_keyword(line, keyword);
        if (after) {
            *rest = text_trim(text_from(line, after), " \t");
            return true;
        }
    }
    return false;
}

/* From what follows READ or WRITE. A format is the second item without a keyword, or has FMT or NML. */
static const char *formatting_of(struct text control) {
    if (!text_take(&control, "("))
        return "formatted ";
    uint32_t depth = 0, item = 0;
    for (size_t at = 0, start = 0; at < control.length; at++) {
        const char letter = control.start[at];
        const struct text so_far = text_trim((struct text){control.start + start, at - start}, " \t");
        if (depth == 0 &&
            ((letter == '=' && (text_is_any_case(so_far, "fmt") || text_is_any_case(so_far, "nml"))) ||
             (item == 1 && char_is_among(letter, ",)'\"") && !memchr(so_far.start, '=', so_far.length))))
            return "formatted ";
        if (depth == 0 && letter == ')')
            return "unformatted ";
        depth += letter == '(' ? 1 : letter == ')' ? UINT32_MAX : 0;
        if (depth == 0 && letter == ',') {
            item++;
            start = at + 1;
        }
    }
    return "";
}

static void word_transfer(struct activity *activity, const char *function, struct statement statement) {
    const bool is_read = strcasestr(function, "read") || strstr(function, "Input");
    const bool is_write = strcasestr(function, "write") || strstr(function, "Output");
    const char *formatting = "", *verb = is_read ? "READ" : is_write ? "WRITE" : "I/O";
    struct text rest;
    if (!is_read && statement_has(statement, "print", &rest)) {
        verb = "PRINT";
    } else if (!is_read && statement_has(statement, "write", &rest)) {
        formatting = formatting_of(rest);
        verb = "WRITE";
    } else if (!is_write && statement_has(statement, "read", &rest)) {
        formatting = formatting_of(rest);
        verb = "READ";
    }
    snprintf(activity->words, sizeof activity->words, "%s%s", formatting, verb);
}

static void word_allocation(struct activity *activity, bool allocates, struct statement statement) {
    struct text rest;
    const bool has_text = statement.source && source_text_line(statement.source, statement.line).length > 0;
    activity->is_function = statement_has(statement, allocates ? "allocate" : "deallocate", &rest);
    snprintf(activity->words, sizeof activity->words, "%s",
             activity->is_function ? (allocates ? "ALLOCATE" : "DEALLOCATE")
             : has_text ? (allocates ? "allocating a temporary or automatic array" : "freeing an array")
                        : (allocates ? "allocating memory" : "freeing memory"));
}

static bool word_intrinsic(struct activity *activity, const char *part) {
    struct text name = fitting_start(part, intrinsics);
    if (name.length == 0 && char_is_among(*part, "ms"))
        name = fitting_start(part + 1, intrinsics);
    name = text_trim(name, "_");
    snprintf(activity->words, sizeof activity->words, "%.*s", (int)name.length, name.start);
    return name.length > 0;
}

/* "mpi_allreduce_f08_" is MPI_Allreduce. */
static void word_mpi_call(struct activity *activity, struct text name) {
    const char *binding = text_find(name, "_f08");
    name = binding ? text_between(name.start, binding) : name;
    snprintf(activity->words, sizeof activity->words, "MPI_%.*s", (int)name.length, name.start);
    for (char *letter = activity->words + strlen("MPI_"); *letter; letter++)
        *letter = (char)(letter == activity->words + strlen("MPI_") ? toupper((uint8_t)*letter)
                                                                    : tolower((uint8_t)*letter));
}

/* Less the marks of a vector version, as in "_ZGVdN4v_sin", and of Fortran. */
static struct text plain_name(const char *function) {
    const char *vector_name = text_begins(text_of(function), "_ZGV") ? strchr(function + 1, '_') : NULL;
    struct text name = text_of(vector_name ? vector_name + 1 : function);
    while (name.length > 1 && name.start[name.length - 1] == '_')
        name.length--;
    return name;
}

struct activity activity_of(const char *function, struct statement statement) {
    struct activity activity = {"", true, true};
    const struct rule *rule = rule_for(function, statement.is_fortran);
    const struct text name = plain_name(function), mpi = fitting_start(function, "mpi_ pmpi_");
    if (rule) {
        activity.is_function = rule->wording != AS_PHRASE;
        if (rule->wording == BY_TRANSFER)
            word_transfer(&activity, function, statement);
        else if (rule->wording > BY_TRANSFER)
            word_allocation(&activity, rule->wording == BY_ALLOCATION, statement);
        else
            snprintf(activity.words, sizeof activity.words, "%s", rule->words);
    } else if (mpi.length > 0 && name.length > mpi.length) {
        word_mpi_call(&activity, text_from(name, name.start + mpi.length));
    } else if (!fortran_part(function) || !word_intrinsic(&activity, fortran_part(function))) {
        snprintf(activity.words, sizeof activity.words, "%.*s", (int)name.length, name.start);
        activity.is_runtime = fortran_part(function) != NULL;
    }
    return activity;
}

struct text public_name_of(const char *function) {
    static const char *const variants[] = {"_fma",  "_avx", "_evex", "_sse",
                                           "_ssse", "_sve", "_erms", "_generic"};
    if (!text_begins(text_of(function), "__") || rule_for(function, false))
        return text_of(function);
    struct text name = text_of(function);
    text_take(&name, "__GI_");
    if (!text_take(&name, "__libc_") && !text_take(&name, "__ieee754_"))
        text_take(&name, "__");
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        if (text_find(name, variants[i]))
            name = text_between(name.start, text_find(name, variants[i]));
    return name.length > 0 ? name : text_of(function);
}
