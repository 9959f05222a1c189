"""Lines, old compilers, plug-ins, other tools and limits."""
import collections
from pathlib import Path

from tests.preload.openmp.support import OpenMPCase, calls_by_kind, calls_by_path, kind_of, teams
from tests.support import build


class Lines(OpenMPCase):  # ctest: plain
    def lines(self, profile):
        """By kind of construct."""
        lines = collections.defaultdict(set)
        for region in profile.records("parallel-region", "name kind module address line"):
            answer = self.execute("addr2line", "-e", "program", hex(region.address)).stdout
            lines[kind_of(region.name)].add(region.line or int(answer.split()[0].split(":")[-1]))
        return lines

    def check(self, compiler, libraries=()):
        for level in "-O0", "-O2":
            with self.subTest(level):
                profile = self.measure(self.build_with(compiler, self.fixture("lines.f"), libraries, [level]))
                self.assertEqual(calls_by_kind(profile), {"parallel": 6, "barrier": 6, "task": 3})
                lines = self.lines(profile)
                self.assertEqual(lines["parallel"], {16})
                self.assertIn(lines["task"], [{25}, {26}])
                self.assertLessEqual(lines["barrier"], set(range(16, 22)))

    def test_gfortran(self):
        self.check("gfortran")

    def test_gfortran_with_libomp(self):
        self.check("gfortran", self.libomp())

    def test_flang(self):
        self.check("flang-new-19", self.libomp())

    def test_a_reduction_does_not_get_the_line_that_flang_takes_from_another(self):
        region = """
            !$OMP PARALLEL NUM_THREADS(2)
            !$OMP DO REDUCTION(+:TOTAL)
            DO I = 1, 10
              TOTAL = TOTAL + I
            END DO
            !$OMP END PARALLEL"""
        source = self.write("sums.f90", f"TOTAL = 0{2 * region}\nPRINT *, TOTAL\nEND\n")
        profile = self.measure(self.build_with("flang-new-19", source, self.libomp()))
        line_of = {region.name: region.line
                   for region in profile.records("parallel-region", "name kind module address line")}
        pairs = {tuple(line_of[name] for name in node.path) for node in profile.nodes if len(node.path) == 2}
        self.assertEqual({region for region, _ in pairs}, {2, 8})
        self.assertLessEqual({wait - region for region, wait in pairs}, {0, 1})

    def test_a_region_with_many_shared_variables_gets_them_all(self):
        names = [f"v{i}" for i in range(40)]
        source = self.write("many.c", f"""
            #include <stdio.h>
            int main(void) {{
                long {", ".join(f"{name} = {i * i}" for i, name in enumerate(names))}, sum = 0;
            #pragma omp parallel num_threads(2) reduction(+ : sum)
                sum += {" + ".join(f"{i} * {name}" for i, name in enumerate(names))};
                printf("%ld\\n", sum);
            }}
            """)
        profile = self.measure(self.build_with("clang", source, self.libomp(), ["-O0"]))
        self.assertEqual(self.lines(profile)["parallel"], {4})


class OldGcc(OpenMPCase):  # ctest: plain
    def test_teams_that_are_started_and_ended_by_two_calls(self):
        profile = self.measure(self.build_with("gcc", self.fixture("old_gcc.c")), env={"OMP_MAX_ACTIVE_LEVELS": 2})
        self.assertEqual(calls_by_path(profile), {"parallel": 5, "parallel > parallel": 6, "parallel > barrier": 3})
        self.assertEqual(sorted(round(team.thread_ns / team.elapsed_ns) for team in teams(profile)), [2, 2, 2, 2, 3])


class PlugIns(OpenMPCase):  # ctest: plain
    ONE_RUN = {"parallel": 3, "critical": 3, "barrier": 3}

    def host(self, *libraries):
        self.execute(self.need("gcc"), self.fixture("host.c"), "-ldl", "-Wl,--no-as-needed", *libraries, "-o", "host")
        return "./host"

    def plug_in(self, name, *libraries, compiler="gcc", flags=()):
        self.build_with(compiler, self.fixture("plug_in.c"), ["-shared", *libraries], ["-O2", "-fPIC", *flags], name)
        return f"./{name}"

    def own_libgomp(self, name):
        """A copy under another name of the same length, as Python's wheels have."""
        original = Path(self.execute(self.need("gcc"), "-print-file-name=libgomp.so.1").stdout.strip())
        return self.write(name, original.read_bytes().replace(b"libgomp.so.1\0", name.encode() + b"\0")), \
            f"-Wl,-rpath,{self.folder}"

    def check(self, profile, *plug_ins):
        """Each has run once, and its constructs bear its name."""
        calls = collections.Counter()
        for name, count in profile.flat_calls().items():
            calls[kind_of(name), name.split()[-1].split("+")[0]] += count
        self.assertEqual(calls, {(kind, name[2:]): count for name in plug_ins for kind, count in self.ONE_RUN.items()})

    def test_each_keeps_its_own_copy_of_libgomp(self):
        a, b = (self.plug_in(f"{name}.so", *self.own_libgomp(f"lib{name}omp.so.1")) for name in "ab")
        for mode in "now", "lazy":
            with self.subTest(mode):
                self.check(self.measure(self.host(), mode, a, mode, b, "run", a, "run", b), a, b)

    def test_a_copy_that_becomes_global_later_does_not_take_over(self):
        a, b = (self.plug_in(f"{name}.so", *self.own_libgomp(f"lib{name}omp.so.1")) for name in "ab")
        self.check(self.measure(self.host(), "now", a, "global", b, "run", a, "run", b), a, b)

    def test_one_with_libgomp_and_one_with_libomp(self):
        a, b = self.plug_in("a.so"), self.plug_in("b.so", *self.libomp(), compiler="clang")
        self.check(self.measure(self.host(), "now", a, "now", b, "run", a, "run", b), a, b)

    def test_one_in_the_place_of_another_gets_its_own_names(self):
        a, b = self.plug_in("a.so"), self.plug_in("b.so")
        self.check(self.measure(self.host("-lgomp"), "now", a, "run", a, "close", a, "now", b, "run", b), a, b)

    def test_a_region_in_a_constructor(self):
        a = self.plug_in("a.so", flags=["-DRUNS_AT_LOAD"])
        self.assertEqual(calls_by_kind(self.measure(self.host(), "now", a, "run", a)),
                         {kind: 2 * count for kind, count in self.ONE_RUN.items()})


class OtherTools(OpenMPCase):  # ctest: plain
    SOURCE = """
        #include <phase.h>
        #include <stdio.h>
        int main(void) {
            phase_start("all");
        #pragma omp parallel num_threads(2)
            puts("in the team");
            phase_stop("all");
        }
        """

    def check(self, cause, libraries=(), **settings):
        program = self.build_with("clang", self.write("a.c", self.SOURCE),
                                  [*libraries, *build.LINK_FLAGS, *self.libomp()])
        profile = self.measure(program, env=settings, notes=1)
        self.assertIn(cause, *profile.notes)
        self.assertEqual(profile.calls(), {"all": 1})

    def tool(self):
        self.execute(self.need("gcc"), "-shared", "-fPIC", self.fixture("other_tool.c"), "-o", "tool.so")
        return self.folder / "tool.so"

    def test_in_the_setting(self):
        self.check("has another", OMP_TOOL_LIBRARIES=self.tool())

    def test_preloaded(self):
        self.check("has another", LD_PRELOAD=str(self.tool()))

    def test_in_the_program(self):
        self.check("has another", [self.fixture("other_tool.c")])

    def test_tools_are_disabled(self):
        self.check("OMP_TOOL is", OMP_TOOL="disabled")


class Limits(OpenMPCase):  # ctest: plain
    def run_repeated(self, statement, times):
        source = self.write("a.c", "\n".join([
            "#include <stdio.h>", "void GOMP_barrier(void);", "long total;", "int main(void) {",
            "#pragma omp parallel num_threads(1)", "{", *[statement] * times, "}", 'printf("%ld\\n", total);', "}"]))
        return self.measure(self.build_with("gcc", source, flags=["-O0"]), notes=1)

    def test_tasks_past_the_limit_still_run(self):
        profile = self.run_repeated("#pragma omp task\ntotal++;", 1030)
        self.assertEqual(calls_by_kind(profile), {"parallel": 1, "task": 1024})
        self.assertIn("more than 1024 OpenMP task constructs", *profile.notes)

    def test_constructs_past_the_limit_share_a_row(self):
        profile = self.run_repeated("GOMP_barrier();", 16400)
        self.assertEqual(calls_by_kind(profile), {"parallel": 1, "barrier": 16400})
        self.assertEqual(profile.flat_calls()["omp barrier"], 17)
        self.assertIn("more than 16384 OpenMP constructs", *profile.notes)
