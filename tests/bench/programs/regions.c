/* Times as many distinct regions as the argument says, in groups of twenty, each group under its first. */
#include <phase.h>

#include <stdio.h>
#include <stdlib.h>

enum { GROUP_SIZE = 20 };

int main(int argc, char **argv) {
    const long regions = argc > 1 ? strtol(argv[1], NULL, 10) : GROUP_SIZE;
    char outer[60], inner[60];
    for (long group = 0; group < regions; group += GROUP_SIZE) {
        snprintf(outer, sizeof outer, "Solver stage %ld", group);
        phase_start(outer);
        for (long member = 1; member < GROUP_SIZE; member++) {
            snprintf(inner, sizeof inner, "Assemble element block %ld", group + member);
            phase_timer_start(inner);
            phase_timer_stop(inner);
        }
        phase_stop(outer);
    }
    return 0;
}
