"""Time in libraries stands at the user's line, in a Fortran programmer's words."""
import json
import re

from tests.report.export.page_case import PageCase
from tests.runtime.features.sampling.sampling_case import SamplingCase, line_of

BLAS = """
    SUBROUTINE DGEMM(X)
      REAL(8) :: X
      DO I = 1, 1000000
        X = 1.5D0 + 1/X
      END DO
    END
    SUBROUTINE TOUCH(X)
      REAL(8) :: X(*)
      X(1) = 1
    END"""


def run_libraries(case):
    """The BLAS is stripped, as a distribution's is."""
    case.fortran(BLAS, "blas.f90", flags=["-shared", "-fPIC", "-s"], link=False, output="libblas.so")
    case.compile(case.fixture("libraries.f90"), flags=["-Os", "-L.", "-lblas", f"-Wl,-rpath,{case.folder}"], link=False)
    case.phase("run", "--sample", "./program")


class Wording(SamplingCase):  # ctest: plain gfortran
    WORDS = {"power": "in pow", "section": "copying an array section", "writing": "in formatted WRITE",
             "reading": "in formatted READ", "product": "in MATMUL", "allocation": "in ALLOCATE", "blas": "in dgemm"}

    def test_each_library_is_named_at_its_line(self):
        run_libraries(self)
        source = self.fixture("libraries.f90")
        lines = self.lines("--min-percent", 0, env={"COLUMNS": 200})
        listing = self.phase("annotate", source).stdout
        for mark, words in self.WORDS.items():
            with self.subTest(mark):
                self.assertIn(f"libraries.f90:{line_of(source, f'! {mark}')} {words}", lines)
                self.assertRegex(listing, rf"! {mark}\n( +\^ .*\n)* +\^ [\d.]+% {words}\n")
        self.assertRegex(listing, r"This file has .*, (9\d|100)\.\d% of the sampled CPU time")
        exported = json.loads(self.phase("export", "--format", "json").stdout)
        by_number = {line["line"]: line for line in exported["lines"]}
        self.assert_near(by_number[line_of(source, "! blas")]["library_ns"], 1e8, 0.4)

    def test_a_routine_that_ends_in_a_jump_to_a_library_is_still_named(self):
        self.fortran(BLAS, "blas.f90", flags=["-shared", "-fPIC", "-s"], link=False, output="libblas.so")
        self.fortran("""
            module algebra
            contains
              subroutine multiply(x)
                real(8) :: x
                call dgemm(x)
              end
            end
            use algebra
            real(8) :: x = 1
            do i = 1, 40; call multiply(x); end do
            print *, x
            end""", flags=["-O2", "-fno-inline", "-L.", "-lblas", f"-Wl,-rpath,{self.folder}"], link=False)
        self.phase("run", "--sample", "./program")
        self.assertIn(";algebra::multiply;dgemm in libblas.so ", self.phase("export", "--format", "folded").stdout)
        self.assertIn("program.f90:10 in dgemm, through multiply", self.lines())

    def sampled_lines(self, text, name, flags=()):
        self.fortran(text, name, flags=flags, link=False)
        self.phase("run", "--sample", "./program")
        return self.lines(env={"COLUMNS": 200})

    def test_an_entry_has_its_own_name_and_the_lines_of_its_body(self):
        lines = self.sampled_lines(b"""\
      DOUBLE PRECISION S
      S = 2
      CALL STEP(S)
      END
      SUBROUTINE INIT(S)
      DOUBLE PRECISION S
      RETURN
      ENTRY STEP(S)
      DO 10 I = 1, 8000000
   10 S = (S + 1)**0.37D0
      END
""", "old.f")
        self.assertRegex(lines, r"old.f:10 in pow +step ")

    def test_a_statement_is_read_past_its_strings_and_comments(self):
        lines = self.sampled_lines(b"""\
      CHARACTER*80 TEXT
      DO 10 I = 1, 100000
      WRITE (TEXT, '(A, F9.2)')
C     PRINT the value
     &  'cannot print!', REAL(I)
   10 CONTINUE
      END
""", "old.f")
        self.assertEqual(set(re.findall(r"old.f:[345] in (formatted WRITE|WRITE|PRINT|I/O)", lines)),
                         {"formatted WRITE"})

    def test_a_library_of_the_users_is_theirs_whatever_its_name_begins_with(self):
        for name in ("phasefield", "mpifx"):
            self.fortran(BLAS, "blas.f90", flags=["-shared", "-fPIC"], link=False, output=f"lib{name}.so")
            lines = self.sampled_lines("real(8) :: x = 1\ndo i = 1, 20; call dgemm(x); end do\nend", "main.f90",
                                       ["-L.", f"-l{name}", f"-Wl,-rpath,{self.folder}"])
            self.assertIn("blas.f90:4", lines)

    def test_a_static_library_is_not_taken_for_a_missing_option(self):
        self.fortran(BLAS, "blas.f90", flags=["-c", "-g0"], link=False, output="blas.o")
        lines = self.sampled_lines("real(8) :: x = 1\ndo i = 1, 20; call dgemm(x); end do\nend", "main.f90", ["blas.o"])
        self.assertIn("main.f90:2 in dgemm", lines)
        self.assertIn("a static library", " ".join(lines.split()))
        self.assertNotIn("compile with -g", lines)


class Page(PageCase):  # ctest: plain gfortran
    def test_the_listing_and_the_chart_name_the_library(self):
        run_libraries(self)
        self.show()
        self.assertRegex("\n".join(self.page.texts(".listing td.text")),
                         r"! section\s*~?[\d.]+% copying an array section")
        self.assertIn("dgemm in libblas.so", self.blocks())
