"""The source that names come from: its forms, its size, and what is kept of it."""
import os

from tests.analysis.variables.base import NamesCase
from tests.support import build

CARDS = b"""\
      PROGRAM OLD
C     ALLOCATE (Z(N))
      CHARACTER, ALLOCATABLE :: A(:), B(:), C(:), LONGNAME(:), D(:)
      N = 1000 + COMMAND_ARGUMENT_COUNT()
      ALLOCATE (B(N),                                                   OLD00050
*     BETWEEN THE CARDS
     1          A(2*N),                                                 OLD00070
     $          C(3*N))                                                 OLD00080
   10 AL LOCATE (LONG NAME(4*N))
\tALLOCATE (D(
\t1 5*N))
      CALL TOUCH(A, B, C, LONGNAME, D)
      END
"""
SMALL = """
    program small
      implicit none
      character, allocatable :: u(:), v(:)
      allocate (v(1000), u(2000))
      call touch(u, v)
    end program small
    """


class Forms(NamesCase):  # ctest: plain
    def test_fixed_form(self):
        for ending in (b"\n", b"\r\n"):
            with self.subTest(ending):
                self.assertEqual(self.thousands(self.rows_of(CARDS.replace(b"\n", ending), name="old.f")),
                                 {"B": 1, "A": 2, "C": 3, "LONGNAME": 4, "D": 5})

    def test_a_form_that_the_suffix_does_not_tell(self):
        self.assertEqual(self.thousands(self.rows_of(SMALL, "-ffree-form", name="free.f")), {"v": 1, "u": 2})
        self.assertEqual(self.thousands(self.rows_of(CARDS, "-ffixed-form", name="fixed.f90"))["C"], 3)

    def test_the_preprocessor(self):
        rows = self.rows_of("""
            #define GRAB(x, n) allocate (x(n))
            program macros
              implicit none
              character, allocatable :: hidden(:), big(:), small(:), p(:), q(:), r(:)
              GRAB(hidden, 1000)
            #ifdef BIG
              allocate (big(9000))
            #else
              allocate (small(2000))
            #endif
              allocate (p(3000), &
            #ifdef BIG
                        q(9000), &
            #endif
                        r(4000))
              call touch(hidden, big, small, p, q, r)
            end program macros
            """, name="main.F90")
        self.assertEqual(self.thousands(row for row in rows if row.kind == "allocated"), {"small": 2, "p, q or r": 7})
        self.assertEqual([(row.line, row.bytes) for row in rows if row.kind == "unknown"], [(5, 1000)])

    def test_included_files(self):
        """Their ALLOCATE has the same line number as that of `decoy`."""
        self.write("declarations.inc", "character :: work(5*n), more(6*n)\n")
        self.write("first.inc", "\n\n\nallocate (b(n), &\n          a(2*n))\n")
        self.write("second.h", "\n\n\nallocate (c(3*n))\n")
        rows = self.rows_of("""
            subroutine other()
              implicit none
              character, allocatable :: decoy(:)
              allocate (decoy(4000))
              call touch(decoy)
            end subroutine other
            subroutine host(n)
              implicit none
              integer, intent(in) :: n
              character, allocatable :: a(:), b(:), c(:)
              include 'declarations.inc'
              include 'first.inc'
            #include "second.h"
              call touch(a); call touch(b); call touch(c); call touch(work); call touch(more)
            end subroutine host
            program main
              implicit none
              call other()
              call host(1000)
            end program main
            """, name="main.F90")
        if build.IS_GFORTRAN:
            self.assertEqual(self.thousands(rows), {"b": 1, "a": 2, "c": 3, "decoy": 4, "more or work": 11})
            self.assertEqual({row.file for row in rows if row.variable == "a"}, {"first.inc"})
        else:
            self.assertEqual(self.thousands(rows), {"host": 6, "decoy": 4})

    def test_hundreds_of_routines_with_long_names(self):
        numbers = range(1, 301)
        stem = "CONCENTRATION_OF_THE_TRACER_IN_THE_BOUNDARY_LAYER_NUMBER"
        text = "".join(f"SUBROUTINE S{i}()\nIMPLICIT NONE\nCHARACTER, ALLOCATABLE :: {stem}_{i}(:), X{i}(:)\n"
                       f"ALLOCATE (X{i}({i}000), {stem}_{i}({2 * i}000))\nCALL TOUCH(X{i}, {stem}_{i})\nEND\n"
                       for i in numbers) + "".join(f"CALL S{i}()\n" for i in numbers) + "END\n"
        self.assertEqual(self.thousands(self.rows_of(text)),
                         {f"X{i}": i for i in numbers} | {f"{stem}_{i}": 2 * i for i in numbers})


class Keeping(NamesCase):  # ctest: plain
    def test_names_outlive_the_source_and_the_program(self):
        rows = self.rows_of(self.fixture("named.f90").read_text(), "-O2")
        self.assertIn("north", self.thousands(rows))
        self.write("main.f90", SMALL)
        self.assertEqual(self.rows(), rows)
        for name in ("main.f90", "program"):
            (self.folder / name).unlink()
            self.assertEqual(self.rows(), rows)

    def test_a_long_statement_of_a_file_that_is_too_large_to_keep(self):
        sizes = {f"a{i}": i for i in range(1, 41)}
        padding = "! a comment\n" * 8 + f"  continue ! {'padding ' * 12}\n" * 3000 + "! a comment\n" * 8
        declarations = "".join(f"character, allocatable :: {name}(:)\n" for name in sizes)
        objects = ", &\n".join(f"{name}({size}000)" for name, size in sizes.items())
        text = f"implicit none\n{declarations}{padding}allocate ({objects})\n{padding}end\n"
        self.assertEqual(self.thousands(self.rows_of(text)), sizes)
        (self.folder / "main.f90").unlink()
        self.assertEqual(self.thousands(self.rows()), sizes)
        self.assertLess((self.folder / "phase.places").stat().st_size, 20000)

    def test_source_that_was_not_to_be_stored(self):
        self.build("-g", self.write("main.f90", SMALL))
        self.track(env={"PHASE_STORE_SOURCE": "0"})
        self.assertEqual(self.thousands(self.rows()), {"v": 1, "u": 2})
        self.assertNotIn("allocate (v", (self.folder / "phase.places").read_text())
        (self.folder / "main.f90").unlink()
        self.assertEqual([(row.kind, row.line, row.bytes) for row in self.rows()], [("unknown", 4, 3000)])
        self.assertIn("main.f90 cannot be read; put the source back", self.view())

    def test_source_that_was_edited_after_the_build_is_not_believed(self):
        self.build("-g", self.write("main.f90", SMALL))
        source = self.write("main.f90", SMALL.replace("v(1000), u(2000)", "u(1000), v(2000)"))
        later = (self.folder / "program").stat().st_mtime + 10
        os.utime(source, (later, later))
        self.track()
        self.assertEqual([(row.kind, row.line, row.bytes) for row in self.rows()], [("unknown", 4, 3000)])
        self.assertIn("main.f90 has changed since the build", self.view())
