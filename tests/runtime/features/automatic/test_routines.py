"""Routine timers from -finstrument-functions."""
import re

from tests.support import build, native
from tests.support.case import Case

INSTRUMENT = "-finstrument-functions"
TINY = """
    static volatile int sink;
    __attribute__((noinline)) static void tiny(void) {}
    static void large(void) { for (int i = 0; i < 300000; i++) tiny(); }
    static void rare(void) { sink++; }
    int main(void) { large(); rare(); }
    """


class FortranRoutines(Case):  # ctest: gfortran
    def run_program(self, text, status=0):
        done = self.execute(self.fortran(text, flags=[INSTRUMENT]), status=status)
        self.assertNotIn("phase:", done.stderr)
        return self.profile()

    def test_a_phase_may_start_and_stop_in_different_routines(self):
        profile = self.run_program("""
            program demo
              call create_start
              call fill
              call create_finish
              call fill
            end program
            subroutine create_start
              call tau_static_phase_start('Create')
            end subroutine
            subroutine fill
            end subroutine
            subroutine create_finish
              call tau_static_phase_stop('Create')
            end subroutine
            """)
        self.assertEqual(profile.violations, [])
        self.assertEqual(profile.flat_calls(),
                         {"demo": 1, "create_start": 1, "Create": 1, "fill": 2, "create_finish": 1})
        self.assertEqual([profile.calls()[path] for path in ("demo > Create > fill", "demo > fill")], [1, 1])
        self.phase("fc", build.FC, *build.SANITIZE, "program.f90")
        self.assertEqual(self.execute("./a.out").stderr, "")
        self.assertEqual(sorted(self.profile().flat_calls().values()), [1, 1, 1, 1, 2])

    def test_stop_deep_inside(self):
        profile = self.run_program("program demo\ncall quit\nend\nsubroutine quit\nstop 4\nend\n", status=4)
        self.assertEqual((profile.calls(), profile.violations), ({"demo": 1, "demo > quit": 1}, []))

    def test_a_phase_with_its_routines_name_stays_apart(self):
        profile = self.run_program("""
            program demo
              call solve
            end program
            subroutine solve
              call tau_static_phase_start('solve')
              call tau_static_phase_stop('solve')
            end subroutine
            """)
        self.assertEqual(profile.node("demo", "solve [routine]", "solve").flags, native.PHASE)


class FortranNames(Case):  # ctest: plain gfortran
    def calls(self, *flags, env=None):
        self.execute(self.compile(self.fixture("names.f90"), flags=[INSTRUMENT, *flags]), env=env)
        return self.profile().flat_calls()

    def test_names_read_as_they_were_written(self):
        for flags in ["-O0"], ["-O3", "-fopenmp"], ["-O2", "-gdwarf-4", "-no-pie"], ["-O2", "-flto"], ["-static"]:
            with self.subTest(flags):
                self.assertEqual(self.calls(*flags), {
                    "heat": 1, "heat::inner": 1, "solver::relax": 1, "solver::relax::inner": 2, "solver::smooth": 100,
                    "solver::sweep": 1, "plain": 1, "second_door": 1})
        self.assertIn('"solver::relax::inner" 2 0 ', (self.folder / "profile.0.0.0").read_text())

    def test_names_without_debug_information(self):
        calls = self.calls("-g0")
        self.assertEqual((calls["MAIN"], calls["inner"], calls["solver::smooth"]), (1, 3, 100))

    def test_workers_routines_go_under_their_host(self):
        self.calls("-fopenmp")
        self.assertRegex(self.phase("report", "--min-percent", 0).stdout, r" 100 {8}smooth \(2 threads\)")

    def test_a_task_that_runs_inside_another_routine_does_not_end_it(self):
        self.execute(self.fortran("""
            program demo
              !$omp parallel num_threads(1)
              !$omp task
              call work
              !$omp end task
              call waiter
              !$omp end parallel
            end program
            subroutine waiter
              !$omp taskwait
              call after
            end subroutine
            subroutine work
            end subroutine
            subroutine after
            end subroutine
            """, flags=[INSTRUMENT, "-fopenmp"]))
        self.assertEqual(set(self.profile().calls()),
                         {"demo", "demo > waiter", "demo > waiter > work", "demo > waiter > after"})

    def test_a_select_file_filters_them(self):
        self.write("select.tau", "BEGIN_EXCLUDE_LIST\nSOLVER::RELAX\n\"#::inner\"\nEND_EXCLUDE_LIST\n")
        self.calls(env={"TAU_SELECT_FILE": "select.tau"})
        self.assertEqual(set(self.profile().calls()), {
            "heat", "heat > solver::smooth", "heat > solver::sweep", "heat > plain", "heat > second_door"})

    def test_a_crash_is_saved_although_gfortran_sets_handlers_in_main(self):
        self.execute(self.fortran("integer, pointer, volatile :: p => null()\np = 1\nend\n", flags=[INSTRUMENT]),
                     status=-11)
        self.assertEqual(self.profile().ending, "signal")


class Routines(Case):
    def calls(self, text, *flags, env=None):
        self.assertEqual(self.execute(self.c(text, flags=[INSTRUMENT, *flags]), env=env).stderr, "")
        self.assertEqual(self.profile().violations, [])
        return self.profile().calls()

    def test_longjmp_does_not_pile_up_frames(self):
        for level in "-O0", "-O2":
            with self.subTest(level):
                self.assertEqual(self.calls("""
                    #include <setjmp.h>
                    static jmp_buf back;
                    __attribute__((noinline)) static void fail(void) { longjmp(back, 1); }
                    __attribute__((noinline)) static void try(void) { fail(); }
                    static void after(void) {}
                    static void driver(void) {
                        for (volatile int i = 0; i < 2000; i++) if (!setjmp(back)) try();
                        for (volatile int i = 0; i < 2000; i++) if (!setjmp(back)) fail();
                        after();
                        if (!setjmp(back)) try();
                    }
                    int main(void) { driver(); after(); }
                    """, level), {"main": 1, "main > driver": 1, "main > driver > try": 2001,
                                  "main > driver > try > fail": 2001, "main > driver > fail": 2000,
                                  "main > driver > after": 1, "main > after": 1})

    def test_inlining_and_callbacks_leave_the_tree_as_it_is(self):
        text = """
            #include <stdlib.h>
            static inline int odd(int n);
            static inline int even(int n) { return n ? odd(n - 1) : 1; }
            static inline int odd(int n) { return n ? even(n - 1) : 0; }
            static inline int fib(int n) { return n < 2 ? even(n + 2) : fib(n - 1) + fib(n - 2); }
            static int compare(const void *a, const void *b) { return fib(*(const int *)a) - fib(*(const int *)b); }
            int main(int count, char **words) { int items[] = {count + 7, 5}; qsort(items, 2, sizeof *items, compare); }
            """
        plain = self.calls(text, "-O0")
        self.assertEqual(max(path.count("fib") for path in plain), 8)
        self.assertEqual(self.calls(text, "-O3"), plain)

    def test_recursion_past_the_depth_limit_keeps_its_count(self):
        self.calls("static void dive(int n) { if (n) dive(n - 1); }\nint main(void) { dive(4999); dive(0); }")
        self.assertEqual(self.profile().flat_calls(), {"main": 1, "dive": 5001})

    def test_threads_and_a_shared_library(self):
        library = self.c("static void hidden(void) {}\nvoid *work(void *unused) { hidden(); return unused; }", "work.c",
                         flags=[INSTRUMENT, "-shared", "-fPIC"], link=False, output="libwork.so")
        self.assertEqual(self.calls("""
            #include <pthread.h>
            void *work(void *);
            int main(void) {
                pthread_t threads[8];
                for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, work, NULL);
                for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
            }""", library, "-pthread", "-fno-pie", "-no-pie"), {"main": 1, "work": 8, "work > hidden": 8})

    def test_a_stripped_program_gets_addresses_and_advice(self):
        calls = self.calls(TINY, "-s")
        self.assertEqual(sorted(calls.values()), [1, 1, 1, 300000])
        self.assertRegex(max(calls, key=calls.get), r"> program\+0x[0-9a-f]+$")
        self.assertIn("stripped", self.phase("report").stdout)

    def test_throttling_keeps_counting(self):
        self.assertEqual(self.calls(TINY, env={"TAU_THROTTLE": 1})["main > large > tiny"], 300000)
        self.assertTrue(self.profile().node("main", "large", "tiny").flags & native.THROTTLED)
        self.assertFalse(self.profile().node("main", "large").flags & native.THROTTLED)


class Overhead(Case):
    def report(self, tiny_ns):
        """A run of 10 s in which a pair costs 30 ns."""
        self.write("phase.0.prof", f"""
            libphase-profile 1
            process 0 0 0 1 7 1 2 0 0 30000 0
            name "<program>"
            name "m::large"
            name "M::TINY [{{m.f90}} {{1,1}}-{{2,1}}]"
            name "rare"
            name "Users own"
            node - 0 - 0 1 10000000000 - 0 0 -
            node 0 1 - 2 1 9000000000 - 0 0 -
            node 1 2 - 2 10000000 {tiny_ns * 10000000} - 0 0 -
            node 1 3 - 2 2000 40000 - 0 0 -
            node 1 4 - 0 10000000 200000000 - 0 0 -
            thread 0 0 5 1 0
            end
            """)
        return self.phase("report", "--view", "flat").stdout

    def test_only_busy_tiny_routines_are_named(self):
        self.assertIn("\n  BEGIN_EXCLUDE_LIST\n  M::TINY\n  END_EXCLUDE_LIST\n", self.report(20))
        self.assertIn("tiny is mostly overhead; --view flat", self.phase("report").stdout)
        self.assertNotIn("EXCLUDE", self.report(500))

    def test_the_printed_exclusion_works(self):
        self.write("select.tau", re.search(r" *BEGIN_EXCLUDE_LIST.*END_EXCLUDE_LIST\n",
                                           self.report(20), re.DOTALL)[0].encode())
        program = self.c(TINY.replace("tiny(void) {}", 'tiny(void) __asm__("__m_MOD_tiny"); static void tiny(void) {}'),
                         flags=[INSTRUMENT])
        self.execute(program)
        self.assertIn("m::tiny", self.profile().flat_calls())
        self.execute(program, env={"TAU_SELECT_FILE": "select.tau"})
        self.assertEqual(self.profile().flat_calls(), {"main": 1, "large": 1, "rare": 1})
