"""The sampler inside a linked program: what it measures, and that the program does not notice."""
import signal

from tests.runtime.features.sampling.sampling_case import SAMPLED, SamplingCase, line_of, section, share

ONE_PHASE = '#include <phase.h>\nint main(void) { phase_start("A"); SPIN(0.3); phase_stop("A"); }'


class Phases(SamplingCase):  # ctest: plain
    """ThreadSanitizer holds a signal back until the next library call, which can be in another phase."""

    def test_each_phase_has_its_own_hot_line(self):
        kernels = self.fixture("kernels.f90")
        program = self.compile(kernels, self.write("main.f90", """
            program main
              use kernels
              real(8) :: x = 1
              call root(0.1, x)
              call tau_static_phase_start('Solve')
              call divide(0.3, x)
              call tau_static_phase_start('Smooth')
              call root(0.2, x)
              call tau_static_phase_stop('Smooth')
              call tau_static_phase_stop('Solve')
            end program
            """), flags=["-O1"])
        self.assertEqual(self.execute(program, env=SAMPLED).stderr, "")
        seconds = self.seconds_by_path()
        for path, expected in {"": 0.1, "Solve": 0.3, "Solve > Smooth": 0.2}.items():
            self.assert_near(seconds[path], expected, 0.4)
        report = self.lines()
        self.assertRegex(section(report, "In Solve")[0].text,
                         rf"kernels.f90:{line_of(kernels, '1 / x')} +divide +do i = .* 1 / x")
        for heading in "In Smooth", "Outside every phase":
            self.assertIn(f"kernels.f90:{line_of(kernels, 'sqrt')} ", section(report, heading)[0].text)
        narrow = self.lines(env={"COLUMNS": 80})
        self.assertLessEqual(max(map(len, narrow.splitlines())), 80)
        self.assertRegex(narrow, r"divide\n +do i = .* 1 / x")
        self.assertNotIn("In Solve", self.lines("--match", "smooth"))
        self.assertEqual(share(self.hot_lines("--match", "divide"), "root"), 0)
        self.assertRegex(self.phase("report").stdout, r"\(unaccounted\): (off CPU \d+%, )?divide \d+%")

    def test_a_long_series_is_one_phase(self):
        self.execute(self.spinner("""#include <phase.h>
            int main(void) {
                for (int i = 0; i < 30; i++) {
                    phase_start_numbered("Step", i); SPIN(0.01); phase_stop_numbered("Step", i);
                }
            }"""), env=SAMPLED)
        self.assertEqual(self.lines().count("\nIn Step"), 1)

    def test_a_purge_forgets_samples(self):
        self.execute(self.spinner("#include <phase.h>\nint main(void) { SPIN(0.3); phase_purge(); SPIN(0.2); }"),
                     env=SAMPLED)
        self.assert_near(self.seconds_by_path()[""], 0.2)
        self.assertLess(self.sampling().unsampled_ns, 0.1e9)


class Settings(SamplingCase):
    def test_what_switches_it_on(self):
        program = self.spinner(ONE_PHASE.replace("0.3", "0.05"))
        for env, is_on in (({}, False), ({"TAU_SAMPLING": "on"}, True), ({"TAU_EBS_PERIOD": 2000}, True),
                           ({"TAU_SAMPLING": 0, "TAU_EBS_PERIOD": 2000}, False),
                           ({"PHASE_SAMPLE": 0, "TAU_SAMPLING": 1}, False)):
            with self.subTest(env):
                self.execute(program, env=env)
                self.assertEqual(bool(self.profile().rows["sample"]), is_on)
        self.assertIn("was not sampled. Use 'phase run --sample", self.lines())
        self.write("tau.conf", "TAU_SAMPLING=1\n")
        self.execute(program)
        self.assertIn("A", self.seconds_by_path())
        for in_file, in_environment in (1, 0), (0, 1):
            self.write("tau.conf", f"PHASE_SAMPLE={in_file}\n")
            self.execute(program, env={"PHASE_SAMPLE": in_environment})
            self.assertEqual(bool(self.profile().rows["sample"]), bool(in_file))

    def test_overruns_make_up_for_the_tick(self):
        program = self.spinner(ONE_PHASE)
        self.execute(program, env={"TAU_EBS_PERIOD": 100, "PHASE_SAMPLE_TIMERS": 1})
        self.assert_near(self.seconds_by_path()["A"], 0.3, 0.15)
        self.assertRegex(self.lines(), r" \d{2,4} Hz delivered, 10000 Hz asked for")
        self.execute(program, env={"TAU_EBS_PERIOD": 50000})
        hottest = self.hot_lines()[0]
        self.assertLessEqual(hottest.samples, 7)
        self.assertTrue(hottest.is_rough)
        self.assertIn("~ marks a rough share", self.lines())

    def test_a_bad_period_is_named(self):
        done = self.execute(self.spinner(ONE_PHASE), env={"TAU_EBS_PERIOD": "fast"})
        self.assertIn("TAU_EBS_PERIOD=fast is not a whole number", done.stderr)
        self.assertEqual(self.sampling().period_ns, 1000000)

    def test_a_full_table_is_told(self):
        self.execute(self.spinner("int main(void) {\n" + "SPIN(0.03);\n" * 10 + "}",
                                  flags=["-Wl,-u,phase_version,--no-as-needed"]),
                     env=SAMPLED | {"PHASE_MAX_SAMPLE_PLACES": 2})
        self.assertEqual(len(self.profile().rows["sample"]), 2)
        report = self.lines()
        self.assertRegex(report, r"\d+  samples dropped")
        self.assertIn("of CPU time was not sampled", report)


class Threads(SamplingCase):
    def test_threads_that_never_call_belong_to_the_open_phase(self):
        self.execute(self.spinner("""#include <phase.h>
            static void *silent(void *unused) { SPIN(0.25); return unused; }
            static void *own(void *unused) { phase_start("Own"); SPIN(0.25); phase_stop("Own"); return unused; }
            int main(void) {
                pthread_t threads[3];
                phase_start("Wait");
                for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, i ? silent : own, NULL);
                for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
                phase_stop("Wait");
            }"""), env=SAMPLED)
        seconds = self.seconds_by_path()
        self.assert_near(seconds["Wait"], 0.5)
        self.assert_near(seconds["Own"], 0.25)
        self.assertGreater(share(self.hot_lines("--thread", 1), " own "), 90)

    def test_timers_of_ended_threads_are_given_back(self):
        done = self.execute(self.spinner("""#include <phase.h>
            #include <string.h>
            static void *work(void *unused) { SPIN(0.02); return unused; }
            static int timers(void) {
                char line[200];
                int count = 0;
                FILE *list = fopen("/proc/self/timers", "r");
                while (fgets(line, sizeof line, list)) count += strncmp(line, "ID:", 3) == 0;
                fclose(list);
                return count;
            }
            int main(void) {
                for (int i = 0; i < 20; i++) {
                    pthread_t t; pthread_create(&t, NULL, work, NULL); pthread_join(t, NULL);
                }
                for (int i = 0; i < 1000 && timers() > 3; i++) usleep(10000);
                int running = timers();
                phase_finish();
                printf("%d %d", running > 0 && running <= 3, timers());
            }"""), env=SAMPLED)
        self.assertEqual(done.stdout, "1 0")
        self.assertGreater(self.sampling().threads, 5)

    def test_time_with_signals_blocked_is_owned_up_to(self):
        self.execute(self.spinner("""#include <phase.h>
            static void *deaf(void *unused) {
                sigset_t all;
                sigfillset(&all);
                pthread_sigmask(SIG_BLOCK, &all, NULL);
                SPIN(0.3);
                return unused;
            }
            int main(void) {
                pthread_t t; pthread_create(&t, NULL, deaf, NULL); pthread_join(t, NULL); SPIN(0.1); phase_save();
            }
            """), env=SAMPLED)
        self.assertGreater(self.sampling().unsampled_ns, 0.25e9)
        self.assertRegex(self.lines(), r"Another \d+ ms of CPU time was not sampled")


class OpenMP(SamplingCase):  # ctest: plain gfortran
    def test_workers_are_sampled_under_the_phase_around_their_region(self):
        program = self.compile(self.fixture("kernels.f90"), self.write("main.f90", """
            program main
              use kernels
              real(8) :: x
              call tau_static_phase_start('Parallel')
              !$omp parallel num_threads(3) private(x)
              x = 1
              call divide(0.6, x)
              !$omp end parallel
              call tau_static_phase_stop('Parallel')
            end program
            """), flags=["-O1", "-fopenmp"])
        self.execute(program, env=SAMPLED | {"OMP_WAIT_POLICY": "passive"})
        self.assertGreaterEqual(self.sampling().threads, 3)
        self.assertGreater(self.seconds_by_path()["Parallel"], 0.5)
        self.assertGreater(share(self.hot_lines(), "divide"), 90)


class Harmless(SamplingCase):
    def test_sleeps_errno_and_the_programs_own_profiling_timer_are_untouched(self):
        done = self.execute(self.spinner("""#include <phase.h>
            #include <errno.h>
            #include <sys/time.h>
            static volatile sig_atomic_t ticks;
            static void tick(int signal) { ticks++; }
            static void *work(void *unused) { errno = 77; SPIN(0.3); return errno == 77 ? unused : &errno; }
            int main(void) {
                pthread_t thread;
                void *failed;
                phase_start("A");
                pthread_create(&thread, NULL, work, NULL);
                int cut = usleep(400000);
                pthread_join(thread, &failed);
                signal(SIGPROF, tick);
                setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
                SPIN(0.1);
                phase_stop("A");
                printf("%d %d %d", cut, failed != NULL, ticks);
            }"""), env=SAMPLED)
        self.assertEqual(done.stdout, "0 0 1")

    def test_an_exec_takes_no_timer_along(self):
        self.spinner('int main(void) { SPIN(0.1); printf("alive"); }', "next.c", link=False, output="next")
        done = self.execute(self.spinner("""#include <phase.h>
            int main(void) { phase_start("A"); SPIN(0.05); execl("./next", "next", NULL); }"""), env=SAMPLED)
        self.assertEqual(done.stdout, "alive")


class Endings(SamplingCase):  # ctest: plain
    def test_a_forked_child_has_samples_of_its_own(self):
        self.execute(self.spinner("""#include <phase.h>
            int main(void) {
                SPIN(0.2);
                if (fork() == 0) { phase_start("Child"); SPIN(0.2); phase_stop("Child"); exit(0); }
                wait(NULL);
            }"""), env=SAMPLED)
        child, = self.folder.glob("fork-*")
        self.assertEqual(list(self.seconds_by_path()), [""])
        seconds = self.seconds_by_path(folder=child)
        self.assert_near(seconds["Child"], 0.2)
        self.assertLess(seconds.get("", 0), 0.05)

    def test_a_fortran_crash_keeps_the_samples(self):
        for name, call in ("early", "call tau_static_phase_start('A')"), ("late", "call divide(0.3, x); call sleep(1)"):
            with self.subTest(name):
                program = self.compile(self.fixture("kernels.f90"), self.write("main.f90", f"""
                    program main
                      use kernels
                      real(8) :: x = 1
                      integer, pointer, volatile :: nowhere => null()
                      {call}
                      nowhere = 1
                    end program
                    """), flags=["-Wl,--no-as-needed"])
                self.execute(program, env=SAMPLED | {"PROFILEDIR": name}, status=-signal.SIGSEGV)
                self.assertEqual(self.profile(name).ending, "signal")
        self.assert_near(self.seconds_by_path(folder="late")[""], 0.3)

    def test_a_thread_with_the_smallest_stack_survives(self):
        self.execute(self.spinner("""#include <phase.h>
            #include <limits.h>
            static void *work(void *unused) { SPIN(0.2); return unused; }
            int main(void) {
                pthread_t thread;
                pthread_attr_t small;
                pthread_attr_init(&small);
                pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
                pthread_create(&thread, &small, work, NULL);
                pthread_join(thread, NULL);
                phase_finish();
            }"""), env=SAMPLED)
        self.assert_near(self.seconds_by_path()[""], 0.2)
