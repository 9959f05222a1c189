/* Keeps many threads at what a sampler's signal could upset: malloc, dlopen, fork, exec, I/O, sleeps and new
 * threads. The arguments are the seconds to run, and a library that has soak_work. It aborts if a call fails.
 * With no arguments it is the short program that the others exec. */
#include <dlfcn.h>
#include <errno.h>
#include <phase.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))

enum { THREADS_PER_JOB = 2, BLOCKS = 64 };

static char **arguments;

static _Noreturn void fail(const char *condition) {
    fprintf(stderr, "soak: failed: %s (%s)\n", condition, strerror(errno));
    abort();
}

static __attribute__((noinline)) void compute(int depth) {
    if (depth > 0)
        compute(depth - 1);
    for (int turn = 0; turn < 2000; turn++)
        __asm__ volatile("" : "+r"(turn));
}

static void allocate(unsigned *seed) {
    void *volatile blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
        const size_t size = (size_t)16 << rand_r(seed) % 15;
        CHECK(blocks[i] = malloc(size));
        memset(blocks[i], i, size);
    }
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i]);
}

static void load(unsigned *seed) {
    void *library = dlopen(arguments[2], RTLD_LAZY);
    CHECK(library);
    void (*work)(void (*)(int), int);
    CHECK(*(void **)&work = dlsym(library, "soak_work"));
    work(compute, rand_r(seed) % 100);
    CHECK(dlclose(library) == 0);
}

static void start_process(unsigned *seed) {
    char *const words[] = {arguments[0], NULL};
    char *const no_settings[] = {"PHASE_ENABLE=0", NULL};
    const int way = rand_r(seed) % 3;
    pid_t child;
    if (way == 0) {
        CHECK(posix_spawn(&child, words[0], NULL, NULL, words, no_settings) == 0);
    } else if ((child = fork()) == 0) {
        compute(100);
        if (way == 1)
            execve(words[0], words, no_settings);
        _exit(way == 1);
    }
    int status = 0;
    CHECK(child > 0 && waitpid(child, &status, 0) == child);
    CHECK(status == 0);
}

static void write_and_read(unsigned *seed) {
    FILE *file = tmpfile();
    CHECK(file);
    const int lines = rand_r(seed) % 2000;
    for (int i = 0; i < lines; i++)
        CHECK(fprintf(file, "%d %g\n", i, i / 7.0) > 0);
    rewind(file);
    char line[64];
    for (int i = 0; i < lines; i++)
        CHECK(fgets(line, sizeof line, file) && strtol(line, NULL, 10) == i);
    CHECK(fclose(file) == 0);
}

/* The children that end are left out: their signal belongs to the program. */
static void sleep_and_wait(unsigned *seed) {
    compute(rand_r(seed) % 300);
    CHECK(usleep(100) == 0);
    sigset_t all, before;
    sigfillset(&all);
    sigdelset(&all, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    compute(rand_r(seed) % 300);
    CHECK(sigtimedwait(&all, NULL, &(struct timespec){0}) < 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void *live_briefly(void *depth) {
    compute(*(const int *)depth);
    return NULL;
}

static void start_thread(unsigned *seed) {
    int depth = rand_r(seed) % 3000;
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, live_briefly, &depth) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
}

static struct job {
    const char *name;
    void (*step)(unsigned *seed);
    atomic_bool is_over;
} jobs[] = {{"Allocate", allocate},    {"Load", load},
            {"Fork", start_process},   {"I/O", write_and_read},
            {"Sleep", sleep_and_wait}, {"Threads", start_thread}};

enum { JOBS = sizeof jobs / sizeof *jobs };

static void *repeat(void *context) {
    const struct job *job = context;
    unsigned seed = (unsigned)getpid() + (unsigned)pthread_self();
    while (!job->is_over) {
        phase_start(job->name);
        job->step(&seed);
        phase_stop(job->name);
    }
    return NULL;
}

int main(int count, char **words) {
    if (count < 3) {
        compute(300);
        return 0;
    }
    arguments = words;
    pthread_t threads[JOBS * THREADS_PER_JOB];
    for (int i = 0; i < JOBS * THREADS_PER_JOB; i++)
        CHECK(pthread_create(&threads[i], NULL, repeat, &jobs[i % JOBS]) == 0);
    sleep((unsigned)strtoul(words[1], NULL, 10));
    /* Every other run ends while its threads are at work, but for those whose streams exit would flush. */
    for (int i = 0; i < JOBS * THREADS_PER_JOB; i++) {
        struct job *job = &jobs[i % JOBS];
        if (getpid() % 2 == 0 || job->step == write_and_read) {
            job->is_over = 1;
            CHECK(pthread_join(threads[i], NULL) == 0);
        }
    }
}
