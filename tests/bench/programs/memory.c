/* Prints "NAME FIGURE" lines for memory.py. The first argument chooses the measurement. */
#define _GNU_SOURCE 1
#include <phase.h>

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BLOCKS = 1000000, SMALL_BLOCK = 48 };

int tau_alloc_(const void *array, const int32_t *line, const int32_t *bytes, const char *site, size_t length);
int tau_dealloc_(const void *array, const int32_t *line, const char *site, size_t length);

static void *blocks[2 * BLOCKS];

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void keep_least(double *least, double began, size_t calls) {
    const double each = (now_ns() - began) / (double)calls;
    *least = each < *least ? each : *least;
}

static void sample_bare(int statm) {
    char text[128];
    if (mallinfo2().arena == SIZE_MAX || pread(statm, text, sizeof text, 0) <= 0)
        abort();
}

static void sample_labelled(int statm) {
    (void)statm;
    phase_memory_here("after assembly");
}

static void sample_nothing(int statm) {
    (void)statm;
}

/* Times each call apart, so that there can be a pause between them. */
static double time_sample(void (*sample)(int statm), int statm, double pause_ns) {
    enum { CALLS = 1000 };
    double sum = 0;
    for (int32_t i = 0; i < CALLS; i++) {
        const double began = now_ns();
        sample(statm);
        const double ended = now_ns();
        sum += ended - began;
        while (pause_ns > 0 && now_ns() - ended < pause_ns)
            continue;
    }
    return sum / CALLS;
}

static void time_samples(double pause_ns) {
    enum { ROUNDS = 20, WAYS = 3 };
    void (*const ways[WAYS])(int) = {sample_nothing, sample_bare, sample_labelled};
    double least[WAYS] = {1e9, 1e9, 1e9};
    const int statm = open("/proc/self/statm", O_RDONLY);
    phase_start("Solve");
    for (int32_t i = 0; i < ROUNDS * WAYS; i++) {
        const double each = time_sample(ways[i % WAYS], statm, pause_ns);
        least[i % WAYS] = each < least[i % WAYS] ? each : least[i % WAYS];
    }
    phase_stop("Solve");
    printf("bare %f\nsample %f\n", least[1] - least[0], least[2] - least[0]);
}

static void track(const void *block) {
    static const char site[] = "solver.f90, variable=matrix";
    tau_alloc_(block, &(int32_t){7}, &(int32_t){SMALL_BLOCK}, site, sizeof site - 1);
}

static void untrack(const void *block) {
    static const char site[] = "solver.f90, variable=matrix";
    tau_dealloc_(block, &(int32_t){9}, site, sizeof site - 1);
}

static void shuffle(void **items, size_t count) {
    for (size_t i = count; i > 1; i--) {
        const size_t other = (size_t)lrand48() % i;
        void *held = items[other];
        items[other] = items[i - 1];
        items[i - 1] = held;
    }
}

/* The first half of `blocks` stays live throughout. */
static void time_blocks(void) {
    enum { ROUNDS = 5 };
    void **live = blocks, **more = blocks + BLOCKS;
    for (size_t i = 0; i < 2 * BLOCKS; i++)
        blocks[i] = malloc(SMALL_BLOCK);
    phase_start("Solve");
    for (size_t i = 0; i < BLOCKS; i++)
        track(live[i]);
    shuffle(live, BLOCKS);
    double scratch = 1e9, scattered = 1e9, batch = 1e9, fresh = 1e9;
    for (int32_t round = 0; round < ROUNDS; round++) {
        double began = now_ns();
        for (size_t i = 0; i < BLOCKS; i++) {
            track(more[0]);
            untrack(more[0]);
        }
        keep_least(&scratch, began, BLOCKS);
        began = now_ns();
        for (size_t i = 0; i < BLOCKS; i++) {
            untrack(live[i]);
            track(live[i]);
        }
        keep_least(&scattered, began, BLOCKS);
        began = now_ns();
        for (size_t i = 0; i < BLOCKS; i++)
            track(more[i]);
        for (size_t i = 0; i < BLOCKS; i++)
            untrack(more[i]);
        keep_least(&batch, began, BLOCKS);
    }
    const double began = now_ns();
    for (uintptr_t i = 1; i <= ROUNDS * BLOCKS; i++) {
        track((const void *)(64 * i));
        untrack((const void *)(64 * i));
    }
    keep_least(&fresh, began, ROUNDS * BLOCKS);
    phase_stop("Solve");
    printf("scratch %f\nscattered %f\nbatch %f\nfresh %f\n", scratch, scattered, batch, fresh);
}

/* Runs regions of a fixed length for three seconds, and prints the share of that time spent outside them. */
static void time_regions(double region_ns, size_t free_chunks) {
    for (size_t i = 0; i < 2 * free_chunks; i++)
        blocks[i] = malloc(200);
    for (size_t i = 0; i < free_chunks; i++)
        free(blocks[2 * i]);
    const double began = now_ns();
    double inside = 0, now = began;
    while (now - began < 3e9) {
        phase_start("Step");
        const double entered = now_ns();
        while ((now = now_ns()) - entered < region_ns)
            continue;
        inside += now - entered;
        phase_stop("Step");
    }
    printf("outside %f\n", 100 * (1 - inside / (now_ns() - began)));
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "samples") == 0)
        time_samples(strtod(argv[2], NULL));
    else if (argc == 2 && strcmp(argv[1], "blocks") == 0)
        time_blocks();
    else if (argc == 4)
        time_regions(strtod(argv[2], NULL), strtoul(argv[3], NULL, 10));
    return 0;
}
