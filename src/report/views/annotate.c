#include "report/views/annotate.h"

#include "analysis/code/listing.h"
#include "base/message.h"
#include "report/text/terminal.h"
#include "report/text/units.h"
#include "report/views/samples.h"

#include <stdio.h>

enum { TIME_COLUMNS = 9, NUMBER_COLUMNS = 6, LEAST_COUNT_COLUMNS = 5 };

static void explain_absence(const struct listing *listing, const struct run *run) {
    if (listing->source.error)
        message("cannot read %s: %s", listing->given, error_text(listing->source.error));
    if (run->code.samplings.count == 0 && run->code.sources.count == 0) {
        message("this run has no figures by line: for times use 'phase run --sample PROGRAM', and for counts "
                "build with 'phase fc' and a 'lines' directive");
        return;
    }
    message("this run has no samples or counts in %s%s", listing->given,
            listing->sampled.count > 0 ? "; 'phase report --view lines' shows where the samples are" : "");
    for (size_t i = 0; i < listing->sampled.hints.count; i++)
        message("%s", listing->sampled.hints.items[i]);
}

static void warn_of_changes(const struct listing *listing) {
    const struct source_text *source = &listing->source;
    if (source->origin == FROM_STORED_EXCERPT)
        message("%s %s, and only its text around the sampled lines was stored", listing->recorded,
                source->has_changed ? "has changed since the run" : "is not where it was built");
    else if (source->origin == FROM_STORE && source->has_changed)
        message("%s has changed since the run; this is its text as it was then", listing->given);
    else if (source->error && source->has_changed)
        message("%s has changed since the run, and its text was not stored", listing->given);
    else if (source->error)
        message("%s is not where it was built; give its present path to get its text beside the figures",
                listing->recorded);
    else if (listing->counted ? source->checksum != listing->counted->fingerprint : source->has_changed)
        message("warning: %s has changed since the build, so figures may stand beside the wrong lines; "
                "rebuild and run again",
                listing->given);
}

static int count_columns(const struct listing *listing) {
    return MAX((int)strlen(count_of(listing->largest_count).text), LEAST_COUNT_COLUMNS);
}

/* Each stands under the line's text, and its share is part of the line's. */
static void print_activities(const struct listing *listing, const struct line_figures *figures) {
    const int indent = (listing->counted ? count_columns(listing) + 2 : 0) + SHARE_COLUMNS + TIME_COLUMNS +
                       NUMBER_COLUMNS + 4;
    for (size_t i = 0; i < figures->activities.count; i++) {
        const struct sampled_row *part = &figures->activities.items[i];
        printf("%*s%s^ %.1f%% ", indent, "", style(STYLE_DIM),
               percent_of((double)part->cpu_ns, (double)listing->sampled.cpu_ns));
        print_text(text_of(part->activity), SIZE_MAX);
        printf("%s\n", style(STYLE_PLAIN));
    }
}

static void print_line(struct listing *listing, const struct line_figures *figures) {
    if (listing->counted)
        printf("%*s  ", count_columns(listing),
               !figures->is_counted  ? "-"
               : figures->count == 0 ? "never"
                                     : count_of(figures->count).text);
    if (figures->sampled.count > 0) {
        print_sampled_share(&listing->sampled, &figures->sampled);
        printf("%*s  ", TIME_COLUMNS, duration((double)figures->sampled.cpu_ns).text);
    } else if (listing->module) {
        printf("%*s  ", SHARE_COLUMNS + TIME_COLUMNS, "");
    }
    const struct text text = source_text_line(&listing->source, figures->line);
    printf("%s%*u%s%s", style(STYLE_DIM), NUMBER_COLUMNS, figures->line, style(STYLE_PLAIN),
           text.length > 0 ? "  " : "");
    print_source_line(text, SIZE_MAX);
    putchar('\n');
    print_activities(listing, figures);
}

static void print_lines(struct listing *listing) {
    if (listing->counted)
        printf("%*s  ", count_columns(listing), "Count");
    if (listing->module)
        printf("%*s %*s  ", SHARE_COLUMNS - 1, "Share", TIME_COLUMNS,
               run_sampled_time_title(listing->sampled.run));
    printf("%*s  Source\n", NUMBER_COLUMNS, "Line");
    for (size_t i = 0; i < listing->lines.count; i++)
        print_line(listing, &listing->lines.items[i]);
}

static void print_totals(const struct listing *listing) {
    uint64_t counted = 0, never = 0;
    uint128 cpu_ns = 0;
    for (size_t i = 0; i < listing->lines.count; i++) {
        const struct line_figures *figures = &listing->lines.items[i];
        counted += figures->is_counted;
        never += figures->is_counted && figures->count == 0;
        cpu_ns += figures->sampled.cpu_ns;
    }
    putchar('\n');
    if (listing->counted)
        printf("Of %s, %s never ran. A line with '-' was not counted.\n",
               plural(counted, "counted line").text, count_of(never).text);
    if (!listing->module)
        return;
    printf("This file has %s, %.1f%% of the sampled %s.\n", duration((double)cpu_ns).text,
           percent_of((double)cpu_ns, (double)listing->sampled.cpu_ns),
           run_sampled_time(listing->sampled.run));
    print_sampling_summary(&listing->sampled);
}

static void print_listing(struct listing *listing) {
    warn_of_changes(listing);
    printf("%s", style(STYLE_BOLD));
    print_text(text_of(listing->recorded), SIZE_MAX);
    printf("%s\n", style(STYLE_PLAIN));
    print_lines(listing);
    print_totals(listing);
    print_sampled_legend(&listing->sampled);
}

bool print_annotated(const struct run *run, const char *path) {
    struct listing listing;
    const bool is_clear = listing_build(&listing, run, path);
    if (is_clear && listing.recorded)
        print_listing(&listing);
    else if (is_clear)
        explain_absence(&listing, run);
    listing_free(&listing);
    return is_clear && listing.recorded;
}
