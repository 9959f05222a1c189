"""Features that are right alone must be right together."""
import itertools

from tests.support import native
from tests.support.case import Case

ROUTINES = ["-finstrument-functions", "-pthread"]
EVERY_HEAP_SAMPLE = {"TAU_TRACK_HEAP": 1, "PHASE_MEMORY_PERCENT": 100}
SETTINGS = [
    {"PHASE_SAMPLE": 1},
    {"TAU_METRICS": "TIME:CPU_TIME"},
    {"TAU_TRACK_HEAP": 1},
    {"TAU_THROTTLE": 1, "TAU_THROTTLE_NUMCALLS": 3, "TAU_THROTTLE_PERCALL": 1000},
    {"PHASE_MAX_DEPTH": 4},
    {"PHASE_MAX_NODES": 200},
    {"PHASE_FLUSH_SECONDS": 0.01, "PHASE_MEMORY_SECONDS": 0.002},
    {"PHASE_CYCLE_COUNTER": 0},
]


class InterplayCase(Case):
    def noted(self, words):
        return sum(count for text, count in self.profile().notes.items() if words in text)


class Settings(Case):  # ctest: plain
    def test_any_two_settings_keep_counts_exact_and_find_no_violation(self):
        program = self.compile(self.fixture("everything.c"), flags=ROUTINES)
        for seed, (first, second) in enumerate(itertools.combinations_with_replacement(SETTINGS, 2)):
            with self.subTest(first | second):
                done = self.execute(program, seed, env=first | second | {"PHASE_STRICT": 1})
                self.assertEqual(done.stderr, "")
                counted = {name: int(calls) for name, calls in map(str.split, done.stdout.splitlines())}
                profile = self.profile()
                self.assertEqual(profile.flat_calls(), counted | {"main": 1})
                self.assertFalse([node.path for node in profile.nodes if node.flags & native.OPEN])


class Handlers(InterplayCase):  # ctest: plain
    TICKING = """
        #include <pthread.h>
        #include <signal.h>
        #include <stdlib.h>
        #include <sys/time.h>
        #include <sys/wait.h>
        #include <unistd.h>
        static volatile int ticks;
        static void tick(int signal) { ticks++; }
        static void *nothing(void *unused) { return unused; }
        int main(void) {
            pthread_t thread; /* from here on malloc takes locks */
            pthread_create(&thread, NULL, nothing, NULL);
            pthread_join(thread, NULL);
            signal(SIGALRM, tick);
            setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
            while (ticks < 300) { %s }
            signal(SIGALRM, SIG_IGN);
        }
        """

    def test_a_timed_handler_that_interrupts_malloc_takes_no_heap_sample(self):
        program = self.c(self.TICKING % "void *volatile block = malloc(5000); free(block);", flags=ROUTINES)
        self.execute(program, env=EVERY_HEAP_SAMPLE, timeout=60)
        self.assertEqual(self.noted("came in a signal handler"), self.profile().flat_calls()["tick"])

    def test_a_timed_handler_that_interrupts_fork(self):
        program = self.c(self.TICKING % "if (fork() == 0) _exit(0); wait(NULL);", flags=ROUTINES)
        self.execute(program, env=EVERY_HEAP_SAMPLE, timeout=60)
        self.assertEqual(self.profile().violations, [])

    def test_fork_handlers_that_make_calls(self):
        self.execute(self.c("""
            #include <phase.h>
            #include <pthread.h>
            #include <sys/wait.h>
            #include <unistd.h>
            static void before(void) { phase_start("Forking"); }
            static void after(void) { phase_stop("Forking"); }
            int main(void) {
                pthread_atfork(before, after, after);
                phase_start("Run");
                if (fork() == 0)
                    _exit(0);
                wait(NULL);
                phase_stop("Run");
            }
            """, flags=["-pthread"]), env={"PHASE_STRICT": 1}, timeout=60)
        self.assertEqual(self.noted("in the middle of a fork"), 2)


class Purges(InterplayCase):
    def test_threads_that_a_purge_left_out_are_noted(self):
        program = self.c("""
            #include <phase.h>
            #include <pthread.h>
            #include <stdlib.h>
            static void *work(void *purges) {
                phase_start("Work");
                phase_stop("Work");
                if (purges)
                    phase_purge();
                return NULL;
            }
            static void run(void *purges) {
                pthread_t thread;
                pthread_create(&thread, NULL, work, purges);
                pthread_join(thread, NULL);
            }
            int main(void) {
                run(NULL);
                phase_purge();
                run(getenv("PURGES"));
            }
            """, flags=["-pthread"])
        self.execute(program)
        self.assertEqual(self.noted("purge on every thread"), 1)
        self.execute(program, env={"PURGES": 1})
        self.assertEqual(self.noted("purge on every thread"), 0)

    def test_an_open_throttled_region_keeps_one_call(self):
        self.execute(self.c("""
            #include <phase.h>
            int main(void) {
                for (int i = 0; i < 10; i++) {
                    phase_start("Tiny");
                    if (i == 9)
                        phase_purge();
                    phase_stop("Tiny");
                }
            }
            """), env={"TAU_THROTTLE": 1, "TAU_THROTTLE_NUMCALLS": 3, "TAU_THROTTLE_PERCALL": 10000000})
        self.assertEqual(self.profile().calls(), {"Tiny": 1})


class Repairs(Case):
    def test_iterations_stay_apart_after_a_skipped_stop(self):
        self.execute(self.fortran("""
            integer :: i, unused(2) = 0
            do i = 1, 4
              call tau_static_phase_start('Step')
              call tau_dynamic_phase_start(unused, 'Solve')
              if (i /= 2) call tau_dynamic_phase_stop(unused, 'Solve')
              call tau_static_phase_stop('Step')
            end do
            end
            """))
        self.assertEqual(self.profile().calls(), {"Step": 4} | {f"Step > Solve[{i}]": 1 for i in range(4)})
        self.assertEqual([violation.count for violation in self.profile().violations], [1])


class EarlyEnds(Case):
    def test_finishing_does_not_blame_threads_at_work(self):
        self.execute(self.c("""
            #include <phase.h>
            #include <pthread.h>
            static pthread_barrier_t barrier;
            static void *work(void *unused) {
                phase_start("Work");
                pthread_barrier_wait(&barrier);
                pthread_barrier_wait(&barrier);
                phase_stop("Work");
                return NULL;
            }
            int main(void) {
                pthread_t thread;
                pthread_barrier_init(&barrier, NULL, 2);
                pthread_create(&thread, NULL, work, NULL);
                pthread_barrier_wait(&barrier);
                phase_finish();
                pthread_barrier_wait(&barrier);
                pthread_join(thread, NULL);
            }
            """, flags=["-pthread"]), env={"PHASE_STRICT": 1})
        self.assertEqual(self.profile().calls(), {"Work": 1})


class Exhaustion(Case):  # ctest: plain
    def test_a_program_that_has_run_out_of_descriptors(self):
        done = self.execute(self.c("""
            #include <phase.h>
            #include <sys/resource.h>
            #include <unistd.h>
            int main(void) {
                setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 128});
                phase_start("Leak");
                while (dup(2) >= 0)
                    continue;
                phase_stop("Leak");
                phase_save();
                return dup(2) >= 0;
            }
            """))
        self.assertEqual((done.stderr, self.profile().ending, self.profile().calls()), ("", "exit", {"Leak": 1}))


class StrictThreads(Case):  # ctest: plain
    def test_the_violation_is_told_when_threads_make_it_at_once(self):
        program = self.c("""
            #include <phase.h>
            #include <pthread.h>
            static pthread_barrier_t barrier;
            static void *work(void *unused) {
                phase_start("Work");
                pthread_barrier_wait(&barrier);
                phase_stop("Stray");
                return NULL;
            }
            int main(void) {
                pthread_t thread;
                pthread_barrier_init(&barrier, NULL, 8);
                for (int i = 0; i < 8; i++)
                    pthread_create(&thread, NULL, work, NULL);
                pthread_exit(NULL);
            }
            """, flags=["-pthread"])
        for _ in range(30):
            done = self.execute(program, status=1, env={"PHASE_STRICT": 1})
            self.assertRegex(done.stderr, "^phase: stray stop: 'Stray'")


class Inheritance(Case):
    def test_a_child_may_stop_whatever_its_parent_started(self):
        done = self.execute(self.c("""
            #include <phase.h>
            #include <phase_tau.h>
            #include <sys/wait.h>
            #include <unistd.h>
            int main(void) {
                phase_tau_start_next_phase("Step");
                phase_tau_stop_next("Step");
                phase_tau_start_next_phase("Step");
                phase_disable();
                phase_start("Untimed");
                phase_enable();
                int status = 0;
                if (fork() != 0)
                    wait(&status);
                phase_stop("Untimed");
                phase_tau_stop_next("Step");
                return status != 0;
            }
            """))
        child, = self.folder.glob("fork-*")
        self.assertEqual((done.stderr, self.profile(child).calls()), ("", {"Step[1]": 1}))


class GrowingTree(Case):  # ctest: plain
    def test_a_handler_that_grows_the_tree_under_a_lookup(self):
        self.execute(self.c("""
            #include <phase.h>
            #include <signal.h>
            #include <sys/time.h>
            #include <sys/wait.h>
            #include <unistd.h>
            static volatile int ticks;
            static void tick(int signal) {
                for (int i = 0; i < 100; i++) {
                    phase_start_numbered("New", ticks * 100 + i);
                    phase_stop_numbered("New", ticks * 100 + i);
                }
                ticks++;
                setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 30}}, NULL);
            }
            static void look_up(void) {
                phase_handle handles[2];
                phase_create(&handles[0], "a");
                phase_create(&handles[1], "b");
                signal(SIGALRM, tick);
                raise(SIGALRM);
                for (unsigned state = 1; ticks < 12; state = state * 1664525 + 1013904223) {
                    phase_start_handle(&handles[state >> 31]);
                    phase_stop_handle(&handles[state >> 31]);
                }
                _exit(0);
            }
            int main(void) {
                int status = 0;
                for (int i = 0; i < 500 && status == 0; i++) {
                    if (fork() == 0)
                        look_up();
                    wait(&status);
                }
                return status != 0;
            }
            """, flags=["-O2"]))
