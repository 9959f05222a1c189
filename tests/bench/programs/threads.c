/* As many short-lived threads as the second argument says, four at a time. */
#include <phase.h>
#include <pthread.h>
#include <stdlib.h>

enum { AT_ONCE = 4 };

static void *work(void *unused) {
    phase_start("Brief");
    phase_stop("Brief");
    return unused;
}

int main(int argc, char **argv) {
    for (long left = strtol(argv[2], NULL, 10); left > 0; left -= AT_ONCE) {
        pthread_t threads[AT_ONCE];
        for (int i = 0; i < AT_ONCE; i++)
            pthread_create(&threads[i], NULL, work, NULL);
        for (int i = 0; i < AT_ONCE; i++)
            pthread_join(threads[i], NULL);
    }
}
