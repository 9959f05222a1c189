"""Profile/Profiler.h: queries, partial dumps, mappings, forks, and the headers that record malloc."""
import re

from tests.profile.tau.tau_files import TauFile
from tests.support import build
from tests.support.case import Case

ACTIVE = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-DPROFILING_ON"]


class Queries(Case):
    def run_queries(self, source=None, **options):
        program = self.compile(source or self.fixture("queries.c"), flags=ACTIVE)
        done = self.execute(program, **options)
        self.assertEqual(done.stderr, "")
        return done.stdout.splitlines()

    def test_the_answers_in_c_and_cxx(self):
        self.need("c++")
        for source in self.fixture("queries.c"), self.write("queries.cpp", self.fixture("queries.c").read_bytes()):
            self.assertEqual([line for line in self.run_queries(source) if not line.startswith("times")], [
                "place: 3 0 0", "frames: sweep in solve, then none", "timer: sweep|void (int)|TAU_USER1|1",
                "name: sweep", "name: solve", "name: .TAU application",
                "values: sweep 3 0", "values: solve 1 3", "values: unknown 0 0", "counters: 1 TIME",
                "event: 1 cells 3 6 2 4 56"])

    def test_times_are_microseconds_that_add_up(self):
        line, = (line for line in self.run_queries() if line.startswith("times"))
        sweep, solve_alone, solve, unknown = map(float, line.split()[1:])
        self.assertAlmostEqual(sweep + solve_alone, solve, delta=0.01)
        self.assertAlmostEqual(solve * 1000 / self.profile(rank=3).node("solve").total_ns, 1, delta=0.2)
        self.assertEqual(unknown, 0)

    def test_each_metric_is_a_counter(self):
        self.assertIn("counters: 2 CPU_TIME", self.run_queries(env={"TAU_METRICS": "TIME:CPU_TIME"}))

    def test_dumps_have_only_the_named_timers(self):
        self.run_queries()
        dated, = self.folder.glob("dump__*__.3.0.0")
        for path, calls in (self.folder / "dump.3.0.0", {"sweep void (int)": 3}), \
                           (dated, {"sweep void (int)": 3, "solve": 1}):
            self.assertEqual({name: timer.calls for name, timer in TauFile(path).timers.items()}, calls)
        self.assertEqual((self.folder / "dump_functionnames_n,c,t.3.0.0").read_text(),
                         "number of functions 3\n.TAU application\nsolve\nsweep\n")

    def test_a_threads_number_is_that_of_its_file(self):
        done = self.execute(self.c("""
            #include <TAU.h>
            static void *work(void *name) {
                TAU_START(name);
                printf("%d", TAU_PROFILE_GET_THREAD());
                TAU_STOP(name);
                return NULL;
            }
            int main(void) {
                pthread_t thread;
                TYPE_STRING(unused, "type")
                work("first");
                pthread_create(&thread, NULL, work, "second");
                return pthread_join(thread, NULL);
            }
            """, flags=["-DPROFILING_ON", "-DPTHREADS", "-pthread", "-Werror"]))
        self.assertEqual(done.stdout, "01")
        self.assertIn("second", TauFile(self.folder / "profile.0.0.1").timers)


class Mappings(Case):
    def setUp(self):
        super().setUp()
        self.need("c++")

    def test_timers_by_key_type_and_named_group(self):
        done = self.execute(self.compile(self.fixture("mappings.cpp"), flags=ACTIVE))
        self.assertEqual((done.stdout, done.stderr), ("5\n", ""))
        self.assertEqual(self.profile().calls(), {
            "sweep mesh::Grid<double>": 1, "sweep mesh::Grid<int>": 1, "first key": 1, "second key": 2,
            "sum += 5": 2, "write": 2, "step": 1})
        self.assertEqual([self.profile().node(name).group for name in ("first key", "write")], ["KEYS", "Output"])

    def test_context_switches_and_structured_metadata(self):
        self.execute(self.compile(self.fixture("mappings.cpp"), flags=ACTIVE))
        events = TauFile(self.folder / "profile.0.0.0").events
        self.assertEqual({name: round(event.count * event.mean) for name, event in events.items()},
                         {"bytes": 111, "bytes : step": 101})
        self.assertEqual({name: value for name, value in self.profile().metadata.items()
                          if name.startswith(("grid", "residual"))},
                         {"grid.cells": "64", "grid.widths[0]": "0.5", "grid.itself": "...", "residual_|_7": "small"})


class Vanishing(Case):
    def test_without_profiling_on_no_library_is_needed(self):
        self.need("c++")
        for name, output in ("queries.c", "place: -1 -1 -1\n"), ("mappings.cpp", "5\n"):
            self.assertEqual(self.execute(self.compile(self.fixture(name), link=False)).stdout, output)

    def test_no_macro_expands_to_a_function_of_the_library(self):
        self.need("c++")
        header = (build.SOURCE / "include" / "TAU.h").read_text()
        uses = [f"{name}({parameters.replace('...', 'x')})"
                for name, parameters in re.findall(r"^#define (TAU_\w+|CT)\((.*?)\)", header, re.M)]
        self.assertGreater(len(uses), 150)
        source = self.write("all.cpp", "#include <Profile/Profiler.h>\nUSES\n" + "\n".join(uses) + "\n")

        def functions(*flags):
            text = self.execute("c++", "-E", "-P", *flags, *build.INCLUDE_FLAGS, source).stdout.split("USES")[-1]
            return re.findall(r"\b(?:phase|tau|Tau)_\w+", text)
        self.assertIn("phase_tau_register_fork", functions("-DPROFILING_ON"))
        self.assertEqual(functions(), [])

    def test_old_standards_take_the_header(self):
        self.need("c++")
        for name, standard in ("old.c", "-std=c89"), ("old.cpp", "-std=c++98"):
            self.execute(self.c("""
                #include <Profile/Profiler.h>
                int main(void) { TAU_START("old"); TAU_STOP("old"); return 0; }
                """, name=name, flags=[standard, "-DPROFILING_ON"]))
            self.assertEqual(self.profile().calls(), {"old": 1})


class Forks(Case):
    def run_fork(self, parents_data):
        return self.execute(self.c(f"""
            #include <Profile/Profiler.h>
            #include <sys/wait.h>
            int main(void) {{
                TAU_PROFILE_SET_NODE(0);
                TAU_START("before");
                TAU_STOP("before");
                if (fork() != 0)
                    return wait(NULL) < 0;
                TAU_REGISTER_FORK(1, {parents_data});
                TAU_START("child");
                TAU_STOP("child");
                return 0;
            }}
            """, flags=ACTIVE)).stderr

    def test_a_registered_child_is_a_rank_beside_its_parent(self):
        self.assertEqual(self.run_fork("TAU_EXCLUDE_PARENT_DATA"), "")
        self.assertEqual((self.profile().calls(), self.profile(rank=1).calls()), ({"before": 1}, {"child": 1}))
        self.assertRegex(self.phase("report", "--min-percent", "0").stdout, r"on 2 ranks")

    def test_asking_for_the_parents_data_gets_a_message(self):
        self.assertIn("the profile of rank 1 begins at the fork", self.run_fork("TAU_INCLUDE_PARENT_DATA"))


class Blocks(Case):
    def test_the_folder_of_headers_records_the_malloc_family(self):
        done = self.execute(self.c("""
            #include <stdlib.h>
            #include <malloc.h>
            #include <string.h>
            int main(void) {
                char *grown = malloc(10);
                char *lost = calloc(3, 7);
                grown = realloc(grown, 500);
                free(grown);
                free(strdup("not recorded"));
                return lost[0];
            }
            """, flags=[f"-I{build.SOURCE}/include/TauMemory"]))
        self.assertEqual(done.stderr, "")
        events = TauFile(self.folder / "profile.0.0.0").events
        self.assertEqual({re.sub(r"<file=.*line=(\d+)>.*", r"\1", name): event.max for name, event in events.items()}, {
            "malloc size 5": 10, "malloc size 6": 21, "malloc size 7": 500, "free size 8": 500,
            "MEMORY LEAK! malloc size 6": 21})
