"""`phase fc` with other vendors' options, with options that it cannot see, and when one of its own steps fails."""
import itertools
import re

from tests.instrument.base import EVERYTHING, InstrumentCase
from tests.support import build

PRECISION = "program p\ncall s\nend\nsubroutine s\nprint '(i0)', kind(1.0)\nend\n"
GUARDED = "program p\ninteger :: n = 8\n#ifdef HALVE\nn = n / 2\n#endif\nprint '(i0)', n\nend\n"
LONG_LINES = f"""\
      CALL S(1)
      END
      SUBROUTINE S(I)
      IF (I .GT. 0){'':70}RETURN
      PRINT *, 'WRONG'
      END
""".encode()


class CompilerCase(InstrumentCase):
    def script(self, text, name="site-fc"):
        self.write(name, f"#!/bin/sh\n{text}\n").chmod(0o755)
        return f"./{name}"

    def build_with(self, compiler, *words, directives=(), **options):
        done = self.phase("fc", "--select", self.select(*directives), compiler, *words, "-o", "program", **options)
        self.assertNotIn("NOT INSTRUMENTED", done.stderr)
        return done

    def notes(self):
        return " ".join(self.phase("report").stdout.partition("Notes")[2].split())


class Preprocessing(CompilerCase):
    def test_strings_stay_as_they_are(self):
        width = "-ffixed-line-length-132" if build.IS_GFORTRAN else "-ffixed-line-length=132"
        for name, string, length in ("a.F", "x" * 100, 100), ("b.F90", "a\\b", 3):
            self.write(name, f"      PROGRAM P\n      PRINT '(I0)', LEN('{string}')\n      END\n".encode())
            self.fc(width, name, "-o", "program")
            self.assertEqual((self.run_program(), self.tree()), (f"{length}\n", {"P": 1}))


class OtherVendors(CompilerCase):  # ctest: gfortran plain
    def vendor(self, *words, **options):
        """Gives the lines that the compiler got, with the names of copies turned back into their sources'."""
        log = self.write("vendor.log", "")
        self.assertNotIn("NOT INSTRUMENTED", self.phase("fc", self.fixture("vendor"), *words, **options).stderr)
        return [re.sub(r"<[^>]*/phase-fc-[^>]*/", "<", line) for line in log.read_text().splitlines()]

    def test_every_word_reaches_the_compiler_in_its_place(self):
        self.write("a.f90", PRECISION)
        self.write("real64", "")
        (self.folder / "mods").mkdir()
        options = ["-real-size 64", "-heap-arrays 10", "-s real64", "-tp zen3", "-mdir mods", "-module mods", "-M mods",
                   "-M 1077",
                   "-N 255", "-x omp", "-h noomp", "-e m", "-f free", "-C", "-u", "-onetrip", "-openmp", "-otype=x",
                   "-qopt-report-file missing.f90", "--sysroot /", "-Xlinker -E"]
        for stage in ["-c"], []:
            words = [*" ".join(options[::2]).split(), "a.f90", *stage, *" ".join(options[1::2]).split(),
                     "-o", "program"]
            line, = self.vendor(*words)
            self.assertTrue(line.startswith("".join(f"<{word}>" for word in words)), line)
            self.assertEqual("<-lphase>" in line, not stage)
        self.assertEqual((self.run_program(), self.tree()), ("8\n", {"P": 1, "P > S": 1}))

    def test_preprocessing_step_gets_the_options_too(self):
        self.write("a.f90", "#undef NAME\nprogram p\nNAME = 2\nprint '(i0,1x,i0)', kind(1.0), NAME + ONE\nend\n")
        lines = self.vendor("-s", "real64", "-fpp", "-DNAME=3", "-D", "ONE=1", "a.f90", "-o", "program")
        start = "<-s><real64><-fpp><-DNAME=3><-D><ONE=1><a.f90>"
        self.assertEqual([line[:len(start)] for line in lines], [start] * 2)
        self.assertEqual((self.run_program(), self.tree()), ("8 3\n", {"P": 1}))

    def test_lines_by_which_cmake_preprocesses_pass_through(self):
        self.write("a.F90", GUARDED)
        for words in (["-fpp", "-P", "a.F90", "-o", "a.F90-pp.f90"], ["-o", "a.F90-pp.f90", "-eP", "a.F90"]):
            line, = self.vendor(*words)
            self.assertNotIn("-lphase", line)
            self.assertEqual((self.folder / "a.F90-pp.f90").read_text().split(),
                             GUARDED.replace("#ifdef HALVE\nn = n / 2\n#endif", "").split())

    def test_compiler_that_cannot_preprocess_alone_or_does_so_unseen(self):
        for name, settings in ("a.F90", {"VENDOR_LACKS_E": 1}), ("a.f90", {"VENDOR_FLAGS": "-cpp"}):
            self.write(name, GUARDED)
            self.build_with(self.fixture("vendor"), name, directives=EVERYTHING, env=settings)
            self.assertEqual((self.run_program(), self.tree()), ("8\n", {"P": 1}))

    def test_line_length_is_found_by_trial(self):
        self.write("long.f", LONG_LINES)
        self.build_with(self.fixture("vendor"), "long.f", directives=EVERYTHING,
                        env={"VENDOR_FLAGS": "-ffixed-line-length-132"})
        self.assertEqual((self.run_program(), self.line_counts("long.f")), ("", {1: 1, 4: 1, 5: 0}))

    def test_dependency_file_names_the_source(self):
        self.write("sizes.h", "#define N 3\n")
        self.write("a.F90", '#include "sizes.h"\nprogram p\nprint *, N\nend\n')
        self.vendor("-MD", "-c", "a.F90")
        self.assertRegex((self.folder / "a.d").read_text(), r"(?s)^a.o: a.F90.*sizes.h")
        self.vendor("a.o", "-o", "program")
        self.run_program()
        self.assertEqual(self.tree(), {"P": 1})

    def test_linker_options_for_nag(self):
        self.write("a.f90", PRECISION)
        line, = self.vendor("a.f90", env={"VENDOR_BANNER": "NAG Fortran Compiler Release 7.1"})
        self.assertEqual(re.findall(r"<-Wl,([^>=]*)", line), ["-Wl,,-rpath", f"-Wl,,{build.LIBRARIES}/libphase_keep.o"])


class UnseenOptions(CompilerCase):  # ctest: plain
    def scripts(self, *flags):
        """Compilers that add the flags before and after the visible words."""
        for line in f'{" ".join(flags)} "$@"', f'"$@" {" ".join(flags)}':
            yield self.script(f"exec {build.FC} {line}")

    def test_preprocessing(self):
        self.write("a.f90", GUARDED)
        for flags, result in (["-cpp"], "8\n"), (["-cpp", "-DHALVE"], "4\n"):
            for compiler in self.scripts(*flags):
                self.build_with(compiler, "a.f90", directives=EVERYTHING)
                self.assertEqual((self.run_program(), self.tree()), (result, {"P": 1}))

    def test_line_length(self):
        self.write("long.f", LONG_LINES)
        for compiler in self.scripts("-ffixed-line-length-132" if build.IS_GFORTRAN else "-ffixed-line-length=132"):
            self.build_with(compiler, "long.f", directives=EVERYTHING)
            self.assertEqual((self.run_program(), self.line_counts("long.f")), ("", {1: 1, 4: 1, 5: 0}))


class GfortranDriver(CompilerCase):  # ctest: gfortran plain
    def test_options_from_open_mpi(self):
        self.write("a.f90", GUARDED)
        self.build_with(self.need("mpif90.openmpi"), "a.f90", env={"OMPI_FCFLAGS": "-cpp"})
        self.assertEqual((self.run_program(), self.tree()), ("8\n", {"P": 1}))

    def test_unseen_source_form_and_saved_variables(self):
        self.write("a.f", "subroutine s\nreal, allocatable :: a(:)\nallocate (a(5))\nend\ncall s\nend\n")
        self.build_with(self.script('exec gfortran -ffree-form -fno-automatic "$@"'), "a.f", directives=EVERYTHING)
        self.run_program()
        self.assertEqual(self.leaks(), {"A": 20})

    def test_options_that_change_what_the_driver_does(self):
        self.write("a.F90", "program p\n#include \"omp_lib.h\"\nprint '(a)', 'a' // 'b' ! it's\nend\n")
        self.write("helper.c", "#define NAME helper\nint NAME;\n")
        for flags in ("-pipe", "-g3", "-flto", "-MD -Wall -Werror -Wno-unused", "--sysroot /", "-save-temps", "-P",
                      "-free", "-H"):
            self.build_with("gfortran", "-fopenmp", *flags.split(), "a.F90", "helper.c", directives=EVERYTHING)
            self.assertEqual((self.run_program(), self.line_counts("a.F90")), ("ab\n", {3: 1}), flags)

    def test_users_procedure_is_not_taken_for_an_intrinsic_of_a_wider_standard(self):
        self.write("own.f90", "FUNCTION GAMMA(X)\nGAMMA = 7\nEND\nFUNCTION RAND(I)\nRAND = 7\nEND\n")
        for standard, call in ("f95", "GAMMA(1.0)"), ("f2018", "RAND(0)"):
            text = f"REAL, ALLOCATABLE :: A(:)\nALLOCATE (A(1))\nPRINT '(F3.1)', {call}\nEND\n"
            for declaration in "", "EXTERNAL GAMMA, RAND\n":
                done = self.phase("fc", "--select", self.select(*EVERYTHING), "gfortran", f"-std={standard}", "-w",
                                  self.write("a.f90", declaration + text), "own.f90", "-o", "program")
                self.assertEqual("declare it EXTERNAL" in done.stderr, not declaration)
                self.assertEqual((self.run_program(), list(self.folder.glob("*.s"))), ("7.0\n", []))

    def test_file_without_counters_is_compiled_as_usual(self):
        self.write("k.f90", "subroutine k(a, n)\nreal a(n)\na = 2 * a / n\nend\n")
        self.execute("gfortran", "-Ofast", "-S", "k.f90", "-o", "plain.s")
        select = self.select('lines routine="#"', lists="BEGIN_EXCLUDE_LIST\nK\nEND_EXCLUDE_LIST")
        self.fc("-Ofast", "-S", "k.f90", select=select)
        self.assertEqual((self.folder / "k.s").read_text(), (self.folder / "plain.s").read_text())

    def test_counters_where_an_option_saves_all_variables(self):
        self.write("a.f90", PRECISION)
        self.build_with("gfortran", "-fno-automatic", "-fopenmp", "-w", "a.f90", directives=EVERYTHING)
        self.assertEqual((self.run_program(), self.line_counts("a.f90")), ("4\n", {2: 1, 5: 1}))

    def test_counters_in_a_vectorised_loop_change_no_value(self):
        self.write("a.f90", """
            MODULE BANDS
              REAL(8) :: BAND(5, 12) = 0, LOW = 1, HIGH = 4
              INTEGER :: LAST = 6
            END MODULE
            PROGRAM P
              USE BANDS
              CALL DAMP
              PRINT '(I0)', NINT(SUM(ABS(BAND)))
            END
            """)
        self.write("damp.f90", """
            SUBROUTINE DAMP
              USE BANDS
              DO I = 1, LAST
                BAND(1, I) = BAND(1, I) + LOW
                BAND(2, I) = BAND(2, I) - HIGH
                BAND(3, I) = BAND(3, I) + LOW
                BAND(4, I) = BAND(4, I) - HIGH
                BAND(5, I) = BAND(5, I) + LOW
              END DO
            END
            """)
        self.build_with("gfortran", "-O3", "a.f90", "damp.f90", directives=EVERYTHING)
        self.assertEqual((self.run_program(), self.line_counts("damp.f90")[8]), ("66\n", 6))

    def test_compiler_that_keeps_its_steps_to_itself(self):
        self.write("a.F90", GUARDED)
        self.build_with(self.script('case " $* " in *" -wrapper "*) exit 1;; esac; exec gfortran "$@"'), "a.F90")
        self.assertEqual((self.run_program(), self.tree()), ("8\n", {"P": 1}))

    def test_compiler_behind_a_launcher_or_a_second_wrapper(self):
        self.write("a.f90", PRECISION)
        for command in ["env", "gfortran"], [build.PHASE, "fc", "gfortran"]:
            self.build_with(*command, "a.f90")
            self.assertEqual((self.run_program(), self.tree()), ("4\n", {"P": 1, "P > S": 1}))

    def test_warnings_come_once(self):
        self.write("a.F90", "#warning old\nprogram p\ninteger unused\nend\n")
        errors = self.build_with("gfortran", "-Wall", "-MD", "a.F90").stderr
        self.assertEqual((errors.count("[-Wcpp]"), errors.count("Unused variable")), (1, 1))


class Failures(CompilerCase):
    def setUp(self):
        super().setUp()
        self.write("main.f90", "program main\nuse clash\ncall s\ncall t\nend\nsubroutine t\nend\n")
        self.write("clash.f90", "module clash\ncontains\nsubroutine s\ninteger phase_auto_start\n"
                                "phase_auto_start = 1\nend subroutine\nend module\n")

    def test_one_line_for_the_file_that_fails_and_timers_for_the_others(self):
        compilers = [build.FC, *([self.fixture("vendor")] if build.IS_GFORTRAN else [])]
        for compiler, options in itertools.product(compilers, ([], ["--verbose"])):
            errors = self.phase("fc", *options, compiler, "clash.f90", "main.f90", "-o", "program",
                                *build.SANITIZE).stderr
            self.assertRegex(errors, r"phase: clash.f90: NOT INSTRUMENTED.*\n$")
            self.assertEqual(errors.count("\n") > 1, bool(options))
            self.run_program()
            self.assertEqual(self.tree(), {"MAIN": 1, "MAIN > T": 1})
            self.assertRegex(self.notes(), r"^1 source file.* no timers.*: clash.f90$")

    def test_no_temporary_folder(self):
        errors = self.phase("fc", build.FC, "-c", "clash.f90", env={"TMPDIR": self.folder / "main.f90" / "x"}).stderr
        self.assertRegex(errors, "NOT INSTRUMENTED: cannot make a temporary folder")
        self.assertTrue((self.folder / "clash.o").exists())

    def test_source_that_the_rewriter_refuses(self):
        self.write("nul.f90", b"! \0\nend\n")
        self.assertIn("NOT INSTRUMENTED: cannot read nul.f90", self.phase("fc", build.FC, "-c", "nul.f90").stderr)
        self.assertTrue((self.folder / "nul.o").exists())

    def test_users_own_error_reads_as_without_the_wrapper(self):
        for name, text in (("a.f90", "subroutine s\nif (i > 0) return; i = (\nend\n"),
                           ("a.F90", '#include "none.h"\nend\n')):
            self.write(name, text)
            plain = self.execute(build.FC, "-c", name, status=1)
            self.assertEqual(self.phase("fc", build.FC, "-c", name, status=1).stderr, plain.stderr)


class QuietBuilds(CompilerCase):
    def setUp(self):
        super().setUp()
        routines = "".join(f"ELEMENTAL REAL FUNCTION EQUATION_OF_STATE_NUMBER_{i}(X)\nREAL, INTENT(IN) :: X\n"
                           f"EQUATION_OF_STATE_NUMBER_{i} = X\nEND FUNCTION\n" for i in range(300))
        self.write("eos.f90", f"MODULE EOS\nCONTAINS\n{routines}END MODULE\n")
        self.write("main.f90", "program main\nend\npure subroutine s\nend\n")

    def messages(self, *options):
        done = self.phase("fc", *options, build.FC, "eos.f90", "main.f90", "-o", "program", *build.SANITIZE)
        return done.stderr.splitlines()

    def test_one_line_for_a_file_unless_more_or_less_is_asked_for(self):
        self.assertEqual(self.messages(), ["phase: eos.f90: left alone: 300 routines; --verbose lists them",
                                           "phase: main.f90:3: left alone: S, since it is PURE"])
        self.assertEqual((len(self.messages("--verbose")), self.messages("--quiet")), (301, []))

    def test_report_counts_the_routines_without_timers(self):
        self.messages()
        self.run_program()
        self.assertRegex(self.notes(), r"^301 routines .*no timer.*: eos.f90 \(300\), main.f90 \(1\)$")

    def test_routines_that_the_select_file_excludes_are_no_news(self):
        select = self.select(lists="BEGIN_INCLUDE_LIST\nmain\nEND_INCLUDE_LIST")
        self.assertEqual(self.messages("--select", select), [])
        self.run_program()
        self.assertEqual(self.notes(), "")
