/* Records one of the shapes that tests/bench/views.py reports on. */
#include <phase.h>

#include <stdio.h>
#include <string.h>

enum { REGIONS = 1000000, DEPTH = 100000, LETTERS = 26 };

/* Names without digits form no series. */
static void distinct(void) {
    for (int i = 0; i < REGIONS; i++) {
        char name[] = "assemble element .....";
        int rest = i;
        for (char *letter = strchr(name, '.'); *letter; letter++, rest /= LETTERS)
            *letter = (char)('a' + rest % LETTERS);
        phase_start(name);
        phase_stop(name);
    }
}

static void series(void) {
    for (int i = 0; i < REGIONS; i++) {
        char name[32];
        snprintf(name, sizeof name, "Iteration %7d", i);
        phase_start(name);
        phase_stop(name);
    }
}

static void recursion(void) {
    for (int i = 0; i < DEPTH; i++)
        phase_start("Descend");
    for (int i = 0; i < DEPTH; i++)
        phase_stop("Descend");
}

int main(int argc, char **argv) {
    const char *shape = argc > 1 ? argv[1] : "";
    phase_start("Solve");
    phase_event("Residual", 1);
    if (strcmp(shape, "distinct") == 0)
        distinct();
    else if (strcmp(shape, "series") == 0)
        series();
    else
        recursion();
    phase_stop("Solve");
    return 0;
}
