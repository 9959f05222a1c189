"""The task clocks that give the asked rate, and the signal that samples come by.

Where the system refuses perf_event_open, the same tests check the CPU timers.
"""
from tests.runtime.features.sampling.sampling_case import SAMPLED, SamplingCase

FASTEST = {"TAU_EBS_PERIOD": 100}
TIMERS = {"PHASE_SAMPLE_TIMERS": 1}
HEADERS = '#include "task_clocks.h"\n#include <phase.h>\n#include <errno.h>\n'
BUSY = """int main(void) {
    phase_start("A"); SPIN(0.3); phase_stop("A");
    printf("%d %d", open_clocks(), clocks_are_allowed());
}"""


class RateCase(SamplingCase):
    def program(self, text, **options):
        return self.spinner(HEADERS + text, **options)

    def samples(self):
        return sum(sample.count for sample in self.profile().records("sample", "node module address count"))

    def each_way(self, program):
        """Runs it at the highest rate, with task clocks and then with timers alone."""
        for env in FASTEST, FASTEST | TIMERS:
            yield self.execute(program, env=env)


class Rate(RateCase):  # ctest: plain
    def test_the_asked_rate_is_delivered_where_it_is_allowed(self):
        program = self.program(BUSY)
        for period in 100, 500:
            clocks, allowed = map(int, self.execute(program, env={"TAU_EBS_PERIOD": period}).stdout.split())
            self.assertEqual(clocks, allowed)
            self.assert_near(self.seconds_by_path()["A"], 0.3, 0.15)
            if allowed:
                self.assert_near(self.samples(), 0.3e6 / period, 0.4)

    def test_light_sampling_eases_after_a_second(self):
        done = self.execute(self.program("""int main(void) {
                phase_start("Early"); SPIN(0.5); phase_stop("Early");
                SPIN(1.0);
                phase_start("Late"); SPIN(0.5); phase_stop("Late");
                printf("%d", clocks_are_allowed());
            }"""), env=SAMPLED | {"PHASE_SAMPLE_LIGHT": 1})
        profile = self.profile()
        for name, samples in ("Early", 500), ("Late", 125):
            self.assert_near(self.seconds_by_path()[name], 0.5, 0.15)
            if done.stdout == "1":
                self.assert_near(sum(sample.count for sample in profile.records("sample", "node module address count")
                                     if profile.nodes[sample.node].name == name), samples, 0.4)

    def test_timers_serve_where_task_clocks_cannot(self):
        program = self.program(BUSY)
        forbid = self.compile(self.fixture("forbid_perf.c"), link=False, output="forbid")
        for name, before, env in (("setting", [], TIMERS), ("forbidden", [forbid], {}),
                                  ("descriptors", ["sh", "-c", 'ulimit -n 100; exec "$0"'], {})):
            with self.subTest(name):
                done = self.execute(*before, program, env=FASTEST | env)
                self.assertEqual((done.stdout.split()[0], done.stderr), ("0", ""))
                self.assert_near(self.seconds_by_path()["A"], 0.3, 0.15)
                self.assertLess(self.samples(), 400)

    def test_time_in_the_kernel_stays_with_the_code_that_caused_it(self):
        program = self.compile(self.fixture("alternating.c"), flags=["-O1"])
        done = self.execute(program, 4, 150, env=SAMPLED)
        used = {name: float(seconds) for name, seconds in (line.split("=") for line in done.stdout.splitlines())}
        sampled = self.seconds_by_path()
        for name, seconds in used.items():
            self.assert_near(sampled[name], seconds, 0.35)
        self.assert_near(sum(sampled.values()), sum(used.values()), 0.1)

    def test_a_program_gets_on_though_a_sample_takes_longer_than_a_period(self):
        done = self.execute(self.program("""
            static __attribute__((noinline)) void descend(int depth) {
                if (depth > 0) descend(depth - 1);
                else for (int turn = 0; turn < 300000000; turn++) __asm__ volatile("" : "+r"(turn));
                __asm__ volatile("");
            }
            int main(void) {
                const double began = cpu_seconds();
                phase_start("A"); descend(20000); phase_stop("A");
                printf("%f", cpu_seconds() - began);
            }"""), env=FASTEST)
        self.assert_near(sum(self.seconds_by_path().values()), float(done.stdout))

    def test_samples_do_not_keep_step_with_a_loop_of_their_period(self):
        done = self.execute(self.program("""int main(void) {
                const char *names[] = {"0", "1", "2", "3"};
                for (int quarter = cpu_seconds() * 2000; quarter < 1600; quarter++) {
                    phase_start(names[quarter % 4]);
                    for (double left; (left = (quarter + 1) / 2000.0 - cpu_seconds()) > 0;)
                        for (double end = seconds_of(CLOCK_MONOTONIC) + left; seconds_of(CLOCK_MONOTONIC) < end;) {}
                    phase_stop(names[quarter % 4]);
                }
                printf("%d", open_clocks());
            }"""), env={"TAU_EBS_PERIOD": 2000})
        seconds = self.seconds_by_path()
        self.assertGreater(sum(seconds.values()), 0.6)
        if done.stdout == "1":
            for name in "0123":
                self.assert_near(seconds.get(name, 0), 0.2, 0.6)


class Signal(RateCase):  # ctest: plain
    def test_no_sleep_is_cut_short(self):
        program = self.program("""#include <poll.h>
            int main(void) {
                int cut = 0;
                phase_start("A");
                for (int i = 0; i < 500; i++) { SPIN(0.0001); cut += usleep(50) != 0; cut += poll(NULL, 0, i % 2); }
                phase_stop("A");
                printf("%d", cut);
            }""")
        self.assertEqual(self.execute(program, env=FASTEST).stdout, "0")

    def test_a_program_that_waits_for_any_signal_gets_only_its_own(self):
        program = self.program("""#include <sys/signalfd.h>
            int main(void) {
                sigset_t all;
                sigfillset(&all);
                phase_start("A");
                sigprocmask(SIG_BLOCK, &all, NULL);
                struct signalfd_siginfo read_one;
                SPIN(0.05);
                printf("%d ", (int)read(signalfd(-1, &all, SFD_NONBLOCK), &read_one, sizeof read_one));
                SPIN(0.05);
                printf("%d ", sigtimedwait(&all, NULL, &(struct timespec){0}));
                SPIN(0.05);
                kill(getpid(), SIGRTMAX);
                printf("%d", sigwaitinfo(&all, NULL) == SIGRTMAX);
            }""")
        for done in self.each_way(program):
            self.assertEqual(done.stdout, "-1 -1 1")

    def test_a_thread_that_cannot_be_reached_does_not_fill_the_queue(self):
        done = self.execute(self.program("""
            int main(void) {
                unsigned long long all = -1, before;
                int queued = 0;
                phase_start("Deaf");
                syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, &before, sizeof all);
                SPIN(0.2);
                while (syscall(SYS_rt_sigtimedwait, &all, NULL, &(struct timespec){0}, sizeof all) > 0) queued++;
                syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof all);
                phase_stop("Deaf");
                phase_start("After"); SPIN(0.2); phase_stop("After");
                printf("%d", queued);
            }"""), env=FASTEST)
        self.assertIn(int(done.stdout), range(1, 20))
        self.assertGreater(self.seconds_by_path()["After"], 0.15)

    def test_the_c_library_still_tells_threads_of_a_setuid_and_cancels_them(self):
        program = self.program("""
            static void *work(void *unused) { for (;;) { SPIN(0.001); pthread_testcancel(); } }
            int main(void) {
                pthread_t thread;
                int failed = 0;
                phase_start("A");
                pthread_create(&thread, NULL, work, NULL);
                for (int i = 0; i < 50; i++) { SPIN(0.001); failed += setuid(getuid()) != 0; }
                pthread_cancel(thread);
                printf("%d", failed + pthread_join(thread, NULL));
            }""")
        for done in self.each_way(program):
            self.assertEqual(done.stdout, "0")

    def test_a_program_may_reset_every_signal(self):
        program = self.program("""int main(void) {
                for (int number = 1; number <= SIGRTMAX; number++) signal(number, SIG_DFL);
                phase_start("A"); SPIN(0.2); phase_stop("A");
            }""")
        for _ in self.each_way(program):
            self.assert_near(self.seconds_by_path()["A"], 0.2)

    def test_a_program_that_takes_the_signal_is_left_alone(self):
        self.execute(self.program("""int main(void) {
                struct { void (*handler)(int); long rest[3]; } ignore = {SIG_IGN};
                phase_start("A");
                syscall(SYS_rt_sigaction, 33, &ignore, NULL, 8);
                SPIN(0.1); usleep(500000); phase_finish();
            }"""), env=SAMPLED)
        self.assertIn("sampling ended early", self.lines())


class Descriptors(RateCase):  # ctest: plain
    def test_no_signal_follows_an_exec(self):
        """Not though signals were blocked before it, nor though a child still has the descriptors."""
        self.spinner("""int main(void) {
                unsigned long long none = 0;
                syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, NULL, sizeof none);
                SPIN(0.05);
                printf("alive");
            }""", "next.c", flags=["-include", "sys/syscall.h"], link=False, output="next")
        program = self.program("""int main(void) {
                int ends[2];
                char byte;
                sigset_t all;
                sigfillset(&all);
                phase_start("A");
                if (pipe(ends) == 0 && syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
                    close(ends[1]);
                    _exit(read(ends[0], &byte, 1));
                }
                sigprocmask(SIG_BLOCK, &all, NULL);
                SPIN(0.05);
                execl("./next", "next", NULL);
            }""")
        for done in self.each_way(program):
            self.assertEqual(done.stdout, "alive")

    def test_a_child_closes_its_copies_and_the_parent_is_still_sampled(self):
        done = self.execute(self.program("""int main(void) {
                int status;
                phase_start("A");
                if (fork() == 0) _exit(open_clocks());
                wait(&status);
                SPIN(0.2);
                phase_stop("A");
                printf("%d %d", status, open_clocks());
            }"""), env=FASTEST)
        self.assertEqual(done.stdout[0], "0")
        self.assertGreater(self.samples(), 1000 if done.stdout == "0 1" else 10)

    def test_a_program_may_close_them_all_and_reuse_their_numbers(self):
        done = self.execute(self.program("""int main(void) {
                int lost = 0;
                phase_start("A");
                SPIN(0.05);
                for (int number = 3; number < 200; number++) close(number);
                for (int number = 40; number < 200; number++) dup2(1, number);
                SPIN(0.4);
                phase_stop("A");
                phase_finish();
                for (int number = 40; number < 200; number++) lost += fcntl(number, F_GETFL) != fcntl(1, F_GETFL);
                printf("%d", lost);
            }"""), env=FASTEST)
        self.assertEqual(done.stdout, "0")
        self.assert_near(self.seconds_by_path()["A"], 0.45)

    def test_threads_by_the_thousand_leave_none_behind(self):
        done = self.execute(self.program("""
            static void *work(void *unused) { usleep(3000); SPIN(0.0001); return unused; }
            int main(void) {
                pthread_t threads[50];
                phase_start("A");
                for (int round = 0; round < 40; round++) {
                    for (int i = 0; i < 50; i++) pthread_create(&threads[i], NULL, work, NULL);
                    for (int i = 0; i < 50; i++) pthread_join(threads[i], NULL);
                }
                phase_stop("A");
                for (int i = 0; i < 3000 && open_clocks() > 1; i++) usleep(10000);
                const int extra = open_clocks() - clocks_are_allowed();
                phase_finish();
                printf("%d %d", extra, open_clocks());
            }"""), env=FASTEST)
        self.assertEqual(done.stdout, "0 0")
