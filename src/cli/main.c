#include "cli/common/command.h"

#include "base/message.h"
#include "base/pages.h"
#include "base/text.h"
#include "cli/fc.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>

static void end_for_lack_of_memory(void) {
    message("out of memory");
    exit(STATUS_BAD_INPUT);
}

/* With FC="phase fc gfortran", CMake runs the first word alone to ask whether the target is Windows. It takes
 * a failure for "no", and shows its user any message. */
static bool is_cmakes_question(int argc, char **argv) {
    return argc > 2 && argv[1][0] == '-' && strcmp(basename(argv[argc - 1]), "CMakeTestGNU.c") == 0;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, ""); /* for the width of characters; numbers stay in the C locale */
    pages_use_malloc_if_sanitized();
    pages_always_expect_dense_use();
    pages_on_failure(end_for_lack_of_memory);
    if (strncmp(program_invocation_short_name, "phase-fc", strlen("phase-fc")) == 0) {
        choose_command("fc");
        finish_command(run_fc_as_one_word(argc, argv));
    }
    if (is_cmakes_question(argc, argv))
        return STATUS_BAD_INPUT;
    next_option(argc, argv, "+", NULL);
    if (optind == argc) {
        print_help(stderr);
        return STATUS_BAD_INPUT;
    }
    const int first = optind;
    optind = 0; /* makes getopt start afresh */
    finish_command(choose_command(argv[first])->run(argc - first, argv + first));
}
