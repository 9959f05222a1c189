"""TAU_METRICS: the kernel's counts and the processor's counters."""
import re

from tests.support.case import Case

PAGES = 2000
SLACK = 200  # the faults of first calls, in the program and in libphase
UNAVAILABLE = ("no such counter", "not permitted", "no perf_event_open")


class CounterCase(Case):
    def counted(self, text, metrics, *fixtures, **env):
        """Runs a program that has touch.h, and gives its stderr."""
        flags = [f"-I{self.fixture('.')}", "-pthread", *map(self.fixture, fixtures), "-ldl"]
        program = self.c(f'#include "touch.h"\n{text}', flags=flags)
        self.stderr = self.execute(program, env={"TAU_METRICS": metrics, **env}).stderr
        return self.stderr

    def need_perf_events(self):
        if "dropping MINOR_FAULTS" in self.stderr:
            self.skipTest(self.stderr)

    def totals(self, metric, thread=0, folder="."):
        """{region: its inclusive count}, from TAU's file."""
        text = (self.folder / folder / f"MULTI__{metric}" / f"profile.0.0.{thread}").read_text()
        return {name: float(total) for name, total in re.findall(r'^"(.*?)" \d+ \d+ \S+ (\S+) ', text, re.MULTILINE)}

    def notes(self):
        return {note.text: note.count for note in self.profile().records("note", "text count")}

    def assert_pages(self, count, pages):
        self.assertTrue(pages <= count < pages + SLACK, f"{count} faults for {pages} pages")


class Faults(CounterCase):  # ctest: plain
    """Each test runs with getrusage and with perf_event_open."""

    def each_metric(self, text):
        for metric in "PAGE_FAULTS", "MINOR_FAULTS":
            self.counted(text, f"TIME:{metric}")
            self.need_perf_events()
            self.assertEqual(self.notes(), {})
            yield metric

    def test_each_region_gets_its_own_and_its_childrens(self):
        program = f"""int main(void) {{
                phase_start("Outer");
                touch({PAGES});
                for (int i = 0; i < 3; i++) {{ touch_in("Inner", {PAGES}); touch_in("Idle", 0); }}
                phase_stop("Outer");
            }}"""
        for metric in self.each_metric(program):
            totals = self.totals(metric)
            self.assert_pages(totals["Inner"], 3 * PAGES)
            self.assert_pages(totals["Outer"], 4 * PAGES)
            self.assert_pages(totals["Idle"], 0)

    def test_open_frames_of_ended_and_of_running_threads_count(self):
        program = f"""static pthread_barrier_t touched;
            static void *ends(void *unused) {{ phase_start("Ended"); touch({PAGES}); return unused; }}
            static void *stays(void *unused) {{
                phase_start("Running"); touch(2 * {PAGES}); pthread_barrier_wait(&touched);
                for (;;) pause();
            }}
            int main(void) {{
                pthread_t thread;
                pthread_barrier_init(&touched, NULL, 2);
                phase_start("Main");
                in_thread(ends);
                pthread_create(&thread, NULL, stays, NULL);
                pthread_barrier_wait(&touched);
            }}"""
        for metric in self.each_metric(program):
            self.assert_pages(self.totals(metric)["Main"], 0)
            self.assert_pages(self.totals(metric, 1)["Ended"], PAGES)
            self.assert_pages(self.totals(metric, 1)["Running"], 2 * PAGES)

    def test_a_purge_starts_again(self):
        program = f"""int main(void) {{
                phase_start("A"); touch_in("B", {PAGES}); phase_purge(); touch({PAGES}); phase_stop("A");
            }}"""
        for metric in self.each_metric(program):
            self.assert_pages(self.totals(metric)["A"], PAGES)

    def test_a_forked_child_counts_its_own(self):
        program = f"""int main(void) {{
                touch_in("A", {PAGES});
                const pid_t child = fork();
                if (child == 0) {{
                    const int inherited = counter_descriptors();
                    touch_in("A", 2 * {PAGES});
                    exit(inherited);
                }}
                int status;
                waitpid(child, &status, 0);
                touch_in("B", {PAGES});
                return status != 0;
            }}"""
        for metric in self.each_metric(program):
            child, = (folder.parent for folder in self.folder.glob(f"fork-*/MULTI__{metric}"))
            self.assert_pages(self.totals(metric, folder=child)["A"], 2 * PAGES)
            self.assert_pages(self.totals(metric)["A"], PAGES)
            self.assert_pages(self.totals(metric)["B"], PAGES)


class Switches(CounterCase):
    def test_each_sleep_is_a_switch_on_this_thread_and_on_others(self):
        self.counted("""static pthread_barrier_t slept;
            static void sleep_often(void) { phase_start("Sleep"); for (int i = 0; i < 50; i++) usleep(2000); }
            static void *stays(void *unused) { sleep_often(); pthread_barrier_wait(&slept); for (;;) pause(); }
            int main(void) {
                pthread_t thread;
                pthread_barrier_init(&slept, NULL, 2);
                sleep_often(); phase_stop("Sleep");
                touch_in("Idle", 0);
                pthread_create(&thread, NULL, stays, NULL);
                pthread_barrier_wait(&slept);
            }""", "context_switches")
        self.assertGreaterEqual(self.totals("CONTEXT_SWITCHES")["Sleep"], 40)
        self.assertGreaterEqual(self.totals("CONTEXT_SWITCHES", 1)["Sleep"], 40)
        self.assertLess(self.totals("CONTEXT_SWITCHES")["Idle"], 20)

    def test_saving_while_threads_come_and_go_loses_nothing(self):
        self.counted("""static void *work(void *unused) { phase_start("Work"); touch(10); return unused; }
            int main(void) { touch_in("Main", 1); for (int i = 0; i < 100; i++) in_thread(work); }
            """, "CONTEXT_SWITCHES:MINOR_FAULTS:CPU_TIME", PHASE_FLUSH_SECONDS=0.001, PHASE_TAU_FILES=0)
        self.assertEqual((self.profile().flat_calls()["Work"], self.notes()), (100, {}))


class Descriptors(CounterCase):  # ctest: plain
    def test_they_end_with_their_thread_and_at_an_exec(self):
        self.counted("""static void *work(void *unused) { touch_in("Work", 1); return unused; }
            int main(int argc, char **argv) {
                if (argc > 1) return fprintf(stderr, "after exec %d\\n", counter_descriptors()) < 0;
                touch_in("Main", 1);
                for (int i = 0; i < 5; i++) in_thread(work);
                fprintf(stderr, "open %d\\n", counter_descriptors());
                execl(argv[0], argv[0], "again", NULL);
            }""", "MINOR_FAULTS")
        self.need_perf_events()
        self.assertEqual(self.stderr, "open 1\nafter exec 0\n")

    def test_the_host_may_close_and_reuse_them(self):
        self.counted(f"""static int ends[2];
            static void *work(void *unused) {{
                touch_in("Before", {PAGES});
                for (int descriptor = 3; descriptor < 100; descriptor++) close(descriptor);
                if (pipe(ends) != 0 || write(ends[1], (char[100]){{0}}, 100) != 100) abort();
                for (int descriptor = 10; descriptor < 100; descriptor++) dup2(ends[0], descriptor);
                touch_in("After", {PAGES});
                return unused;
            }}
            int main(void) {{
                in_thread(work);
                close(ends[1]);
                for (int descriptor = 10; descriptor < 100; descriptor++)
                    if (fcntl(descriptor, F_GETFD) < 0) return 1;
                return read(ends[0], (char[200]){{0}}, 200) != 100;
            }}""", "MINOR_FAULTS")
        self.need_perf_events()
        self.assert_pages(self.totals("MINOR_FAULTS")["Before"], PAGES)
        self.assertRegex("".join(self.notes()), "MINOR_FAULTS is incomplete")

    def test_half_of_them_are_left_to_the_host(self):
        self.counted("""static pthread_barrier_t started;
            static void *stays(void *unused) { touch_in("A", 1); pthread_barrier_wait(&started); for (;;) pause(); }
            int main(void) {
                setrlimit(RLIMIT_NOFILE, &(struct rlimit){110, 110});
                pthread_barrier_init(&started, NULL, 2);
                for (int i = 0; i < 8; i++) {
                    pthread_create(&(pthread_t){0}, NULL, stays, NULL);
                    pthread_barrier_wait(&started);
                }
            }""", "MINOR_FAULTS")
        self.need_perf_events()
        self.assertEqual(self.stderr.count("ulimit -n"), 1)
        self.assertEqual(list(self.notes().values()), [3])


class Hardware(CounterCase):  # ctest: plain
    """All but the first test put fixtures/stand_in.c between libphase and the kernel."""
    PROGRAM = f'int main(void) {{ touch_in("A", {PAGES}); }}'

    def test_a_real_counter_counts_or_is_dropped_with_the_cause(self):
        stderr = self.counted(self.PROGRAM, "TIME:INSTRUCTIONS:instructions")
        if stderr:
            self.assertRegex(stderr, f"^phase: TAU_METRICS: dropping INSTRUCTIONS: .*({'|'.join(UNAVAILABLE)}).*\n$")
            self.assertEqual((self.profile().calls(), list(self.folder.glob("MULTI__*"))), ({"A": 1}, []))
        else:
            self.assertGreater(self.totals("INSTRUCTIONS")["A"], PAGES)

    def test_each_name_asks_for_its_event_and_names_its_folder(self):
        events = {"CYCLES": 0, "INSTRUCTIONS": 1, "CACHE_MISSES": 3, "PAPI_TOT_CYC": 0, "PAPI_TOT_INS": 1,
                  "PAPI_L3_TCM": 3}
        for name, event in events.items():
            self.counted(self.PROGRAM, f"MINOR_FAULTS:{name.lower()}", "stand_in.c", HARDWARE_EVENT=event)
            self.need_perf_events()
            self.assert_pages(self.totals(name)["A"], PAGES)

    def test_a_counter_that_ran_part_of_the_time_gets_a_note(self):
        self.counted(self.PROGRAM, "MINOR_FAULTS", "stand_in.c", IS_SHARED=1)
        self.need_perf_events()
        self.assertRegex("".join(self.notes()), "MINOR_FAULTS is too low")

    def test_a_forbidden_counter_is_named_once_and_the_others_go_on(self):
        stderr = self.counted(self.PROGRAM, "CYCLES:PAGE_FAULTS:CYCLES", "stand_in.c", IS_FORBIDDEN=1)
        self.assertRegex(stderr, "^phase: TAU_METRICS: dropping CYCLES: .*perf_event_paranoid.*\n$")
        folders = {folder.name for folder in self.folder.glob("MULTI__*")}
        self.assertEqual(folders, {"MULTI__TIME", "MULTI__PAGE_FAULTS"})
        self.assert_pages(self.totals("PAGE_FAULTS")["A"], PAGES)


class WhatCountsLeaveOut(CounterCase):  # ctest: plain
    def test_phase_around_a_parallel_loop_gets_a_note(self):
        program = self.fortran("call tau_start('A')\n!$omp parallel\ncall sleep(0)\n!$omp end parallel\n"
                               "call tau_stop('A')\nend\n", flags=["-fopenmp"])
        for metrics, threads, is_noted in ("PAGE_FAULTS", 2, True), ("PAGE_FAULTS", 1, False), ("CPU_TIME", 2, False):
            self.execute(program, env={"TAU_METRICS": f"TIME:{metrics}", "OMP_NUM_THREADS": threads})
            self.assertEqual(any("initial thread's counts alone" in note for note in self.notes()), is_noted)
