"""Builds that are set up for TAU, with only PATH and TAU_MAKEFILE changed."""
import os
import re

from tests.instrument.base import InstrumentCase
from tests.support import build
from tests.support.mpi import FLAVOURS, OPEN_MPI_SETTINGS, MpiCase

FIXED_FORM = """\
      PROGRAM CUBES
      CALL TAU_START('BY HAND')
      CALL TAU_STOP('BY HAND')
      PRINT '(A)', 'done'
      END
"""
C_SOURCE = """
    #include <TAU.h>
    static int twice(int n) { return 2 * n; }
    int solve(int n) { TAU_START("by hand"); n = twice(n); TAU_STOP("by hand"); return n; }
    int main(void) { return solve(0); }
    """
RING = """\
      PROGRAM RING
      INCLUDE 'mpif.h'
      CALL MPI_INIT(IERR)
      CALL MPI_BCAST(N, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, IERR)
      CALL MPI_BCAST(X, 1, MPI_REAL, 0, MPI_COMM_WORLD, IERR)
      CALL MPI_FINALIZE(IERR)
      END
"""


class TauCase(InstrumentCase):
    """Uses the folder of the build tree, which is made as the installed one is."""

    def setUp(self):
        super().setUp()
        if not build.FC:
            self.skipTest("no Fortran compiler")
        self.settings = {"PHASE_FC": build.FC, "PHASE_CC": build.CC, "PHASE_CXX": "c++"}
        self.use(build.ROOT)

    def use(self, prefix, stub="Makefile.tau-serial"):
        self.root = prefix / "share" / "libphase" / "tau"
        self.settings |= {"PATH": f"{self.root}/bin:{os.environ['PATH']}", "TAU_MAKEFILE": self.root / "lib" / stub}

    def tau(self, *command, env=None, **options):
        return self.execute(*command, env=self.settings | (env or {}), **options)

    def make(self, rules, *arguments, **options):
        self.write("Makefile", f"include $(TAU_MAKEFILE)\n{rules}\n".encode())
        return self.tau(self.need("make"), "-B", *arguments, **options)


class StubMakefile(TauCase):  # ctest: plain
    def test_fortran_that_is_linked_by_either_compiler(self):
        self.need("c++")
        self.write("cubes.f", FIXED_FORM.encode())
        for link in "$(TAU_F90) cubes.o $(TAU_LIBS) $(TAU_CXXLIBS)", \
                    "$(TAU_LINKER) cubes.o $(TAU_MPI_FLIBS) $(TAU_LIBS) $(TAU_FORTRANLIBS)":
            self.make(f"program:\n\t$(TAU_F90) $(TAU_F90_FIXED) $(TAU_INCLUDE) -c cubes.f\n\t{link} -o $@")
            self.assertEqual((self.run_program(), self.tree()), ("done\n", {"BY HAND": 1}))

    def test_defs_switch_the_macros_on_and_tau_compiler_adds_timers(self):
        self.write("solve.c", C_SOURCE)
        self.make("program:\n\t$(TAU_CC) $(TAU_INCLUDE) $(TAU_DEFS) solve.c $(TAU_LIBS) -o $@")
        self.run_program()
        self.assertEqual(self.tree(), {"by hand": 1})
        self.make("program:\n\t$(TAU_COMPILER) -optVerbose $(TAU_CC) solve.c -o $@")
        self.run_program()
        self.assertEqual(self.tree()["main > solve > by hand > twice"], 1)

    def test_tau_disable_links_a_program_that_measures_nothing(self):
        self.write("cubes.f", FIXED_FORM.encode())
        self.make("program:\n\t$(TAU_F90) cubes.f $(TAU_DISABLE) -o $@")
        self.assertEqual(self.execute("./program").stdout, "done\n")
        self.assertEqual(list(self.folder.glob("p*.0.*")), [])

    def test_a_makefile_that_exports_every_variable(self):
        for directive in "export", ".EXPORT_ALL_VARIABLES:":
            done = self.make(f"{directive}\nall:\n\t@echo $$TAU_DEFS")
            self.assertEqual((done.stdout, done.stderr), ("-DPROFILING_ON -DTAU_DOT_H_LESS_HEADERS\n", ""))

    def test_the_stubs_name_chooses_the_set_up(self):
        for tags, words in ("serial", []), ("serial-openmp", ["-DTAU_OPENMP", "-fopenmp"]), \
                           ("pthread-serial", ["-DPTHREADS"]):
            stub = self.folder / f"Makefile.tau-{tags}"
            stub.symlink_to(self.root / "include" / "Makefile")
            printed = self.make("all:\n\t@echo $(TAU_DEFS) $(TAU_MPI_LIBS)", env={"TAU_MAKEFILE": stub}).stdout
            self.assertEqual(printed.split(), ["-DPROFILING_ON", "-DTAU_DOT_H_LESS_HEADERS", *words])

    def test_a_moved_installation_with_a_blank_in_its_path(self):
        self.execute(build.setting("cmake"), "--install", build.ROOT, "--prefix", "first")
        prefix = (self.folder / "first").rename(self.folder / "moved prefix")
        self.assertEqual(sorted(os.listdir(prefix / "bin")), ["phase", "phase-fc"])
        self.use(prefix)
        self.assertEqual([path for path in self.root.rglob("*") if not path.exists()], [])
        self.write("solve.c", C_SOURCE)
        for command in "tau_cc.sh solve.c", "$(TAU_CC) $(TAU_INCLUDE) $(TAU_DEFS) solve.c $(TAU_LIBS)":
            escaped = str(self.settings["TAU_MAKEFILE"]).replace(" ", "\\ ")
            self.assertEqual(self.make(f"program:\n\t{command} -o $@", env={"TAU_MAKEFILE": escaped}).stderr, "")
            self.assertIn("moved prefix", self.execute("ldd", "program").stdout)
            self.tau("tau_exec", "./program")
            self.assertIn("by hand", self.tau("pprof").stdout)


class Scripts(TauCase):  # ctest: plain
    def test_both_fortran_scripts_time_routines(self):
        self.write("cubes.f", FIXED_FORM.encode())
        for script in "tau_f90.sh", "tau_f77.sh":
            self.assertEqual(self.tau(script, "cubes.f", "-o", "program").stderr, "")
            self.run_program()
            self.assertEqual(self.tree(), {"CUBES": 1, "CUBES > BY HAND": 1})
        self.assertEqual(self.tau("pprof", "-s").stdout, self.phase("pprof", "-s").stdout)

    def test_cxx_routines_have_their_names_and_the_librarys_have_no_timer(self):
        self.settings["PHASE_CXX"] = self.need("g++")
        self.write("grid.cpp", """
            #include <vector>
            namespace mesh {
            struct Grid {
                std::vector<double> cells;
                Grid() : cells(4) {}
                int sweep() const { return (int)cells[1]; }
            };
            }
            int main() { return mesh::Grid().sweep(); }
            """)
        self.tau("tau_cxx.sh", "-c", "grid.cpp")
        self.tau("tau_cxx.sh", "grid.o", "-o", "program")
        self.run_program()
        self.assertEqual(set(self.profile().flat_calls()),
                         {"main", "mesh::Grid::Grid", "mesh::Grid::sweep", "mesh::Grid::~Grid"})

    def test_a_select_file_names_templates_and_operators_by_their_signatures(self):
        self.settings["PHASE_CXX"] = self.need("g++")
        self.write("grid.cpp", """
            template <class T, int N> struct Grid {
                T cells[N];
                T &operator()(int i) { return cells[i]; }
                T &operator[](int i) { return cells[i]; }
                bool operator<(const Grid &) const { return false; }
                bool operator>(const Grid &) const { return false; }
                T *at(int i) { return cells + i; }
            };
            int operator_count() { return 0; }
            int main() { Grid<int, 2> g = {}; return g(0) + g[1] + (g < g) + (g > g) + *g.at(0) + operator_count(); }
            """)
        self.select(lists="""
            BEGIN_EXCLUDE_LIST
            T &Grid<T, N>::operator()(int)
            int &Grid<int, 2>::operator[](int) [{grid.cpp} {4,5}-{4,45}]
            bool Grid<#>::operator<(const Grid<#> &) const
            std::pair<T, std::vector<T> > *Grid<T, N>::at (int)
            int operator_count()
            END_EXCLUDE_LIST
            """)
        self.tau("tau_cxx.sh", "-optTauSelectFile=select.tau", "grid.cpp", "-o", "program")
        self.run_program()
        self.assertEqual(set(self.profile().flat_calls()), {"main", "Grid::operator>"})

    def build_c(self, *options):
        self.write("solve.c", C_SOURCE)
        errors = self.tau("tau_cc.sh", *options, "solve.c", "-o", "program").stderr
        self.run_program()
        return errors, set(self.profile().flat_calls())

    def test_c_routines_that_are_only_defined_inline_still_link(self):
        self.write("cube.c", """
            #include <stdlib.h>
            inline int square(int n) { return n * n; }
            __inline__ int cube(int n) { return n * square(n); }
            int main(int count, char **words) { return abs(cube(count) - 1); }
            """)
        self.assertEqual(self.tau("tau_cc.sh", "-O2", "-std=c99", "-pedantic", "-c", "cube.c").stderr, "")
        self.tau("tau_cc.sh", "cube.o", "-o", "program")
        self.run_program()
        self.assertEqual(self.tree(), {"main": 1})

    def test_a_select_files_lists_apply_to_c(self):
        for lists, timed in (
                ("BEGIN_EXCLUDE_LIST\nint twice(int) C\nEND_EXCLUDE_LIST", {"main", "solve", "by hand"}),
                ("BEGIN_INCLUDE_LIST\nint sol#(int)\nEND_INCLUDE_LIST", {"solve", "by hand"}),
                ("BEGIN_FILE_EXCLUDE_LIST\n*.c\nEND_FILE_EXCLUDE_LIST", {"by hand"})):
            self.assertEqual(self.build_c(f"-optTauSelectFile={self.select(lists=lists)}"), ("", timed))

    def test_directives_that_c_cannot_follow_get_a_message(self):
        self.select('loops file="*.f90" routine="#"')
        self.assertEqual(self.build_c("-optTauSelectFile=select.tau")[0], "")
        self.select('loops routine="#"', 'memory routine="#"')
        self.assertEqual(self.build_c("-optTauSelectFile=select.tau")[0], "phase: solve.c: only its routines are "
                         "timed; the instrument section of select.tau is for Fortran\n")

    def test_leaks_in_c(self):
        self.write("lose.c", "#include <stdlib.h>\nint main(void) { return malloc(52) == NULL; }\n")
        self.assertEqual(self.tau("tau_cc.sh", "-optDetectMemoryLeaks", "lose.c", "-o", "program").stderr, "")
        self.run_program()
        self.assertRegex(self.tau("pprof").stdout, r"52 +0 +MEMORY LEAK! malloc size <file=lose.c, line=2> : main")

    def test_an_error_in_c_is_shown_once_with_the_compilers_status(self):
        self.write("bad.c", "int main(void) { return missing }\n")
        plain = self.execute(build.CC, "-c", "bad.c", status=1)
        self.assertEqual(self.tau("tau_cc.sh", "-c", "bad.c", status=1).stderr, plain.stderr)

    def test_what_show_prints_builds_a_program(self):
        self.write("solve.c", C_SOURCE)
        self.tau("sh", "-c", "$(tau_cc.sh -tau:showcompiler) -DPROFILING_ON $(tau_cc.sh -tau:showincludes) "
                             "solve.c $(tau_cc.sh -tau:showlibs) -o program")
        self.run_program()
        self.assertEqual(self.tree(), {"by hand": 1})

    def test_bad_usage(self):
        self.assertIn("-tau_options=LIST", self.tau("tau_f90.sh", status=2).stderr)
        self.assertIn("'java' is none of", self.phase("tau", "java", status=2).stderr)
        self.assertIn("such as TAU_LIBS", self.phase("tau", "variable", "NOTHING", status=2).stderr)
        self.assertIn("leads back", self.tau("tau_cc.sh", "a.c", env={"PHASE_CC": "tau_cc.sh"}, status=2).stderr)


class TauExec(TauCase):  # ctest: plain
    def test_options_become_those_of_phase_run(self):
        for options, mapped in ([], ""), (["-T", "serial,pdt", "-ebs"], " --sample"), (["-memory"], " --heap"):
            self.assertRegex(self.tau("tau_exec", "-s", *options, "./program", "-ebs").stdout,
                             rf"/phase run --no-report --parallel{mapped} -- ./program -ebs\n$")

    def test_the_programs_output_arguments_and_status_are_its_own(self):
        done = self.tau("tau_exec", "-io", "-cupti", "sh", "-c", 'echo "$1"; exit 3', "sh", "a  *", status=3)
        self.assertEqual((done.stdout, done.stderr), ("a  *\n", "phase: ignoring -io, -cupti\n"))
        self.assertIn("Usage", self.tau("tau_exec", "-ebs", status=2).stderr)

    def test_ebs_samples_and_memory_tracks_a_program_that_was_not_rebuilt(self):
        program = self.c("""
            #include <stdlib.h>
            #include <time.h>
            void *volatile kept;
            int main(void) { kept = malloc(3 << 20); while (clock() < CLOCKS_PER_SEC / 10) {} }
            """, link=False)
        self.assertEqual(self.tau("tau_exec", "-ebs", "-ebs_period=2000", "-memory", program).stdout, "")
        self.assertTrue(self.profile().rows["sample"])
        self.assertTrue(any(3 << 20 in row for keyword, rows in self.profile().rows.items()
                            if keyword.startswith("heap") for row in rows))


class TauMpiCase(TauCase, MpiCase):
    """CTest finds only classes with one base."""


class WithMpi(TauMpiCase):  # ctest: plain gfortran
    def each_mpi(self):
        self.write("ring.f", RING.encode())
        for flavour in FLAVOURS:
            self.settings = {"PHASE_FC": self.need(f"mpif90.{flavour}")}
            self.use(build.ROOT, "Makefile.tau")
            yield flavour

    def check_run(self, flavour, *command):
        for old in self.folder.glob("p*.[01].*"):
            old.unlink()
        done = self.tau(self.need(f"mpirun.{flavour}"), "-n", 2, *command, env=OPEN_MPI_SETTINGS)
        self.assertEqual((done.stdout, re.findall("phase:.*", done.stderr)), ("", []))
        self.assertEqual(self.mpi_calls()["MPI_Bcast"][0], 4)

    def test_the_scripts_and_the_stubs_libraries_time_mpi_calls(self):
        for flavour in self.each_mpi():
            self.tau("tau_f77.sh", "ring.f", "-o", "program")
            self.check_run(flavour, "./program")
            self.check_run(flavour, "tau_exec", "./program")
            self.make("program:\n\t$(TAU_F90) $(TAU_MPI_INCLUDE) -c ring.f\n"
                      "\t$(TAU_CC) ring.o $(TAU_MPI_FLIBS) $(TAU_LIBS) $(TAU_FORTRANLIBS) -o $@")
            self.check_run(flavour, "./program")

    def test_tau_exec_times_a_program_that_was_not_rebuilt(self):
        for flavour in self.each_mpi():
            self.check_run(flavour, "tau_exec", self.build_with(flavour, "ring.f", flags=["-std=legacy"]))

    def test_a_builds_own_dummy_mpi_stays_in_place(self):
        self.write("main.f90", "CALL MPI_INIT(IERR)\nEND\n")
        self.write("dummy.f90", "SUBROUTINE MPI_INIT(IERR)\nPRINT '(A)', 'dummy'\nEND\n")
        self.execute(build.FC, "-c", "dummy.f90")
        self.execute("ar", "rc", "libdummy.a", "dummy.o")
        self.tau("tau_f90.sh", "main.f90", "-L.", "-ldummy", "-o", "program")
        self.assertEqual(self.run_program(), "dummy\n")
