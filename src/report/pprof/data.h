/* pprof's rows: those of one file with their names shortened and merged, and their sums over all files. */
#pragma once

#include "base/names.h"
#include "profile/tau/read/parse.h"
#include "report/pprof/pprof.h"

struct pprof_row {
    const struct name *name; /* its id is an index into the entries of its catalog */
    struct tau_figures figures;
    double key; /* these two are for sorting */
    uint32_t former_place;
};

typedef VEC(struct pprof_row) pprof_rows;

struct pprof_event {
    const struct name *name;
    struct tau_event values;
};

struct pprof_entry {
    const struct name *name;
    const struct name *groups; /* of its first row; NULL if that had none */
    uint32_t stamp;            /* of the last file that had it */
    uint32_t row;              /* there */
    uint32_t position;         /* in byte order, after pprof_order_names */
    bool is_estimated;         /* in some file */
};

struct pprof_catalog {
    struct names table;
    VEC(struct pprof_entry) entries;
    VEC(const struct name *) ordered; /* after pprof_order_names */
};

struct pprof_extremes {
    struct tau_figures least;
    struct tau_figures most;
    uint32_t files;
};

/* A zeroed one with its options is ready. */
struct pprof_data {
    const struct pprof_options *options;
    struct pprof_catalog timer_names;
    struct pprof_catalog event_names;
    struct names groups;
    VEC(char) scratch;

    uint32_t stamp; /* this and the next four: of the file that was read last */
    pprof_rows timers;
    VEC(struct pprof_event) events;
    bool has_event_part;
    double base; /* the largest inclusive value, which is 100% */

    uint32_t files;  /* this and the rest: over the files that were added */
    pprof_rows sums; /* by id */
    VEC(struct pprof_extremes) extremes;
    double base_sum;
    double least_base;
    double most_base;
};

enum pprof_summary { PPROF_TOTAL, PPROF_MIN, PPROF_MAX };

/* Takes the rest of a file whose head has been parsed. */
bool pprof_read(struct pprof_data *data, struct tau_parser *parser);
void pprof_add_to_sums(struct pprof_data *data);
/* Puts a summary of all files into data->timers and data->base. */
void pprof_summarize(struct pprof_data *data, enum pprof_summary summary);
/* Turns the total into the mean, in the order that it is in. */
void pprof_average(struct pprof_data *data);
/* Sorts data->timers. In either direction ties go by name, or stay as they are if `keeps_ties`. */
void pprof_sort(struct pprof_data *data, enum pprof_order order, bool keeps_ties);
void pprof_order_names(struct pprof_catalog *catalog);
void pprof_free(struct pprof_data *data);

int name_order(const struct name *ours, const struct name *theirs);
void pprof_add_figures(struct tau_figures *sum, const struct tau_figures *figures);
