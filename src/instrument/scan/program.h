/* What the scanner knows of one file: its statements, how they nest, and the program units that they form.
 *
 * A statement's text has no label, comments, continuation marks or blanks, and is in lower case outside
 * strings, so both source forms read alike from there on. Compiler directives ("pragmas", to tell them from
 * the directives of a select file) and cpp conditions count as statements. All references are indexes. */
#pragma once

#include "base/map.h"
#include "instrument/scan/source.h"

enum statement_kind {
    STATEMENT_UNKNOWN, /* a macro, a vendor's extension or a mistake */
    STATEMENT_PRAGMA,
    STATEMENT_CPP_IF,
    STATEMENT_CPP_ELSE,
    STATEMENT_CPP_END,
    STATEMENT_INCLUDE, /* of a file that was not read */
    STATEMENT_HEADER,
    STATEMENT_CONTAINS,
    STATEMENT_END_UNIT,
    STATEMENT_ENTRY,
    STATEMENT_DECLARATION,
    STATEMENT_ANYWHERE, /* FORMAT, DATA and NAMELIST */
    STATEMENT_ELSE,
    STATEMENT_CASE,
    STATEMENT_END_CONSTRUCT,
    STATEMENT_ELSE_IF, /* this and the following are executed */
    STATEMENT_ASSIGNMENT,
    STATEMENT_PLAIN, /* always goes on to the next statement */
    STATEMENT_CALL,
    STATEMENT_RUNTIME, /* input, output and image control */
    STATEMENT_ALLOCATE,
    STATEMENT_DEALLOCATE,
    STATEMENT_ASSIGN_LABEL,
    STATEMENT_GO_TO, /* and arithmetic IF */
    STATEMENT_EXIT,  /* and CYCLE */
    STATEMENT_RETURN,
    STATEMENT_STOP,
    STATEMENT_IF, /* this and the following open a construct */
    STATEMENT_DO,
    STATEMENT_SELECT,
    STATEMENT_BLOCK,
    STATEMENT_MASKED,    /* WHERE and FORALL */
    STATEMENT_ENCLOSURE, /* ASSOCIATE, CRITICAL and CHANGE TEAM */
};

struct position {
    uint32_t line;
    uint32_t column;
};

struct statement {
    struct text text;
    struct text action;       /* the text less a construct's name or the condition of a one-line IF */
    struct text operands;     /* the action less its keyword */
    enum statement_kind kind; /* of the action */
    uint32_t label;
    uint32_t label_length; /* its digits come just before the text */
    uint32_t unit;
    uint32_t scope;
    uint32_t parent;         /* the statement that opens the construct around it */
    uint32_t arm;            /* the same, or the ELSE or CASE that it comes after */
    uint32_t end;            /* the last statement of the construct that it opens, or itself */
    uint32_t lead;           /* the first of the pragmas that must stay just before it, or itself */
    uint32_t tail;           /* the last of those that must stay just after its end, or that end */
    const char *restriction; /* why nothing may go inside it, or NULL */
    bool is_guarded;         /* the action of a one-line IF */
    bool is_conditional;     /* on a "!$" line */
    bool is_split;           /* cpp lines interrupt it, so its text may be a mixture */
    bool is_sealed;          /* nothing may go before or after it */
    bool is_jump_target;
    bool may_jump; /* to a label */
    bool ends_labelled_do;
    bool starts_threads; /* through its leading pragmas */
};

enum unit_kind { UNIT_MODULE, UNIT_PROGRAM, UNIT_PROCEDURE, UNIT_SEPARATE /* MODULE PROCEDURE */ };

struct unit {
    enum unit_kind kind;
    const char *name;      /* in upper case */
    const char *qualified; /* MODULE::NAME */
    const char *obstacle;  /* why it must be left alone, or NULL */
    uint32_t host;
    uint32_t scope;
    uint32_t first;
    uint32_t declarations_end; /* more declarations may go before this statement, */
    uint32_t body;             /* and executable ones before this */
    uint32_t body_end;         /* CONTAINS or END */
    uint32_t end;
    bool has_task;
    bool has_untied_task;
    bool may_be_pure; /* its interface is in another file */
    bool starts_threads;
};

enum symbol_flag {
    SYMBOL_DECLARED = 1,
    SYMBOL_ARRAY = 2,
    SYMBOL_CHARACTER = 4,
    SYMBOL_ALLOCATABLE = 8,
    SYMBOL_POINTER = 16,
    SYMBOL_OUTLIVES = 32, /* saved, or a dummy argument */
    SYMBOL_UNSURE = 64,   /* declared under a condition */
    SYMBOL_PURE = 128,
    SYMBOL_ON_DEVICE = 256,
    SYMBOL_DERIVED_COARRAY = 512,
    SYMBOL_UNLIMITED = 1024, /* CLASS(*) */
    SYMBOL_DERIVED = 2048,
    SYMBOL_TARGET = 4096,
    SYMBOL_CONSTANT = 8192,
};

struct symbol {
    struct text name;
    uint32_t flags;
    uint32_t scope;
    uint32_t next; /* in the same scope */
};

/* Names in these two are known throughout the file. */
enum { SCOPE_OF_COMPONENTS, SCOPE_OF_PROCEDURES };

/* A program unit or a BLOCK. */
struct scope {
    uint32_t host;
    uint32_t first_symbol;
    bool has_implicit_none;
    bool has_unread_include;
    bool uses_modules; /* or is a submodule */
    bool saves_all;    /* by an option of the compiler, or by the following */
    bool has_bare_save;
};

struct jump {
    uint32_t from;
    uint32_t to;
};

struct program {
    struct source source;
    VEC(char) characters;           /* the texts of the statements, */
    VEC(struct position) positions; /* and where each character stands */
    VEC(struct statement) statements;
    VEC(struct unit) units; /* hosts first */
    VEC(struct scope) scopes;
    VEC(struct symbol) symbols;
    VEC(struct jump) jumps; /* to labels, in the order of their statements */
    struct map symbol_index;
    struct map labels;   /* from unit and label to statement + 1 */
    const char *failure; /* why the structure is not known, or NULL; the statements are there even so */
    uint32_t failed_at;
};

void program_scan(struct program *program, const char *path, struct text text, const struct dialect *dialect);
void program_free(struct program *program);

static inline struct statement *statement_at(const struct program *program, uint32_t index) {
    return &program->statements.items[index];
}

static inline bool is_executed(const struct statement *statement) {
    return statement->kind >= STATEMENT_ELSE_IF || statement->is_guarded;
}

/* What is not known may be a macro for anything. */
static inline bool may_be_executed(const struct statement *statement) {
    return is_executed(statement) || statement->kind == STATEMENT_UNKNOWN;
}

static inline bool is_cpp_condition(const struct statement *statement) {
    return statement->kind >= STATEMENT_CPP_IF && statement->kind <= STATEMENT_CPP_END;
}

/* Of a character in a statement's text or label. */
static inline struct position position_of(const struct program *program, const char *character) {
    return program->positions.items[character - program->characters.items];
}

static inline struct position last_position(const struct program *program,
                                            const struct statement *statement) {
    return position_of(program, statement->text.start + statement->text.length - 1);
}

static inline const struct line *line_of(const struct program *program, const struct statement *statement) {
    return &program->source.lines.items[position_of(program, statement->text.start).line];
}

static inline const struct origin *origin_of(const struct program *program,
                                             const struct statement *statement) {
    return &program->source.origins.items[line_of(program, statement)->origin];
}

/* A main program need not have a header. */
static inline uint32_t after_header(const struct program *program, const struct unit *unit) {
    return unit->first + (statement_at(program, unit->first)->kind == STATEMENT_HEADER);
}

/* True if the first is a pragma that applies to the statement, given that only pragmas and cpp conditions
 * stand between them. */
bool governs(const struct statement *pragma, const struct statement *statement);
/* The construct that an EXIT or CYCLE belongs to, or NOWHERE. */
uint32_t exit_target(const struct program *program, const struct statement *statement);
/* The label that a DO statement names, or 0. */
uint32_t do_label(const struct statement *statement);
bool is_do_concurrent(const struct statement *statement);

/* The statement that the pragma or cpp line at `index` is tied to, or `index`. */
uint32_t past_leading_pragmas(const struct program *program, uint32_t index);
