"""Which variable a block of the heap is."""
import random
import re

from tests.analysis.variables.base import NamesCase
from tests.instrument.respell import CASES, respell
from tests.support import build

# What fixtures/named.f90 allocates, in thousands of bytes.
ALLOCATED = {"chunk%density": 101, "chunk%energy": 102, "tiles%fields%density": 3 * 103, "tiles%halo": 3 * 104,
             "w": 105, "u": 106, "v": 107, "north": 108, "south": 109, "east": 110, "West": 111, "left": 112,
             "right": 113, "coarse": 114, "fine": 115, "filled": 116, "shaped": 115, "title": 117, "anything": 118}
AUTOMATIC = {"work": 119, "upper": 120, "lower": 121, "diagonal": 122} if build.IS_GFORTRAN else {}
KINDS = {"allocated": ALLOCATED, "automatic": AUTOMATIC, "assigned": {"copy": 100, "total": 99},
         "result": {"values": 123}, "temporary": {"temporary": 98 + 50 + (0 if build.IS_GFORTRAN else 99)}}
EVERYTHING = {variable: size for sizes in KINDS.values() for variable, size in sizes.items()}


class Kinds(NamesCase):  # ctest: plain
    def setUp(self):
        super().setUp()
        self.text = self.fixture("named.f90").read_text()

    def line_of(self, words):
        return self.text[:self.text.index(words)].count("\n") + 1

    def assert_all_named(self, rows):
        self.assertEqual({kind: self.thousands(row for row in rows if row.kind == kind) for kind in KINDS}, KINDS)
        self.assertEqual(self.thousands(rows), EVERYTHING)

    def test_each_kind_has_its_name_and_the_first_line_of_its_statement(self):
        rows = self.rows_of(self.text)
        self.assert_all_named(rows)
        lines = {row.variable: row.line for row in rows}
        self.assertEqual(lines["West"], self.line_of("allocate (north"))
        self.assertEqual(lines["copy"], self.line_of("copy = fine"))
        view = self.view()
        for label in ("chunk%density", "copy (assigned)", "values (result)", "temporary"):
            self.assertIn(f"  {label}  ", view)
        if build.IS_GFORTRAN:
            self.assertIn("  work (automatic)  ", view)
            self.assertEqual(lines["work"], self.line_of(":: work"))

    def test_optimised_code(self):
        if not build.IS_GFORTRAN:
            # flang unrolls the loop over the tiles, and ends it with a jump that leaves no line.
            self.text = self.text.replace("do i = 1, size(tiles)", "do i = 1, n/333")
        levels = ("-O1", "-Og", "-O2", "-Os", "-O3 -funroll-loops", "-O2 -flto", "-O2 -fno-plt", "-fcheck=all")
        for flags in levels if build.IS_GFORTRAN else ("-O2",):
            with self.subTest(flags):
                self.assert_all_named(self.rows_of(self.text, *flags.split()))

    def test_any_spelling(self):
        expected = {variable.lower(): size for variable, size in EVERYTHING.items()}
        for case in CASES:
            with self.subTest(case):
                rows = self.rows_of(respell(self.text, False, case, random.Random(case))[0])
                self.assertEqual(self.thousands(row._replace(variable=row.variable.lower()) for row in rows), expected)

    def test_windows_line_ends(self):
        self.assert_all_named(self.rows_of(self.text.replace("\n", "\r\n").encode()))

    def test_instrumented_builds(self):
        self.write("main.f90", self.text)
        for directive in ("loops", "lines", "memory"):
            with self.subTest(directive):
                self.write("select.tau", f'BEGIN_INSTRUMENT_SECTION\n{directive} routine="#"\nEND_INSTRUMENT_SECTION\n')
                self.build("-g", "main.f90", through=(build.PHASE, "fc", "--select", "select.tau"))
                self.track()
                self.assert_all_named(self.rows())

    def test_without_debug_information_the_routine_is_named(self):
        self.build(self.write("main.f90", self.text))
        self.track()
        rows = self.rows()
        self.assertEqual({row.kind for row in rows}, {"unknown"})
        sizes = self.thousands(row._replace(variable=row.variable.rpartition(":")[2]) for row in rows)
        self.assertEqual((sizes["several"], sizes["ramp"]), (sum(range(105, 114)), 123))
        self.assertIn("compile with -g", self.view())


class Doubt(NamesCase):  # ctest: plain
    def assert_no_guess(self, rows, sizes):
        """Each row is as large as some of the variables that it names. `sizes` must have distinct sums."""
        self.assertEqual(sum(row.bytes for row in rows) // 1000, sum(sizes.values()))
        for row in rows:
            if row.kind != "unknown":
                named = sum(sizes.get(name, 0) for name in re.split(", | or ", row.variable))
                self.assertEqual(row.bytes // 1000 & ~named, 0, row)

    def test_a_choice_on_one_line_names_both(self):
        rows = self.rows_of("""
            program choice
              implicit none
              character, allocatable :: a(:), b(:)
              if (command_argument_count() > 0) then; allocate (a(1000)); else; allocate (b(2000)); end if
              call touch(b)
            end program choice
            """)
        self.assertEqual(self.thousands(rows), {"a or b": 2})

    def test_branches_that_the_compiler_may_merge(self):
        text = """
            subroutine pick(which, n)
              implicit none
              integer, intent(in) :: which, n
              character, allocatable :: p(:), q(:), r(:)
              select case (which)
              case (1)
                allocate (p(n))
                call touch(p)
              case (2)
                allocate (q(n))
                call touch(q)
              case default
                allocate (r(n))
                call touch(r)
              end select
            end subroutine pick
            program branches
              implicit none
              integer :: i
              do i = 1, 3 + command_argument_count()
                call pick(i, 500*2**i)
              end do
            end program branches
            """
        self.assertEqual(self.thousands(self.rows_of(text)), {"p": 1, "q": 2, "r": 4})
        for level in ("-O1", "-O2", "-O3", *(["-Os"] if build.IS_GFORTRAN else [])):
            with self.subTest(level):
                self.assert_no_guess(self.rows_of(text, level), {"p": 1, "q": 2, "r": 4})

    def test_random_statements(self):
        chance = random.Random(19)
        names = [f"{letter}_array" for letter in "mzkqafwbt"]
        for level in ("-O0", "-O2", "-O3", "-Os" if build.IS_GFORTRAN else "-O1"):
            chance.shuffle(names)
            sizes = {name: 1 << i for i, name in enumerate(names)}
            objects = [f"{name}({size}*n)" for name, size in sizes.items()]
            chance.shuffle(objects)
            body = ""
            while objects:
                some = [objects.pop() for _ in range(min(len(objects), chance.randint(1, 4)))]
                body += chance.choice(("", "if (n > 0) ")) + "allocate (" + ", &\n".join(some) + ")"
                body += chance.choice(("\n", "; &\n"))
            with self.subTest(level, body=body):
                rows = self.rows_of(f"implicit none\ncharacter, allocatable, dimension(:) :: {', '.join(names)}\n"
                                    f"integer :: n\nn = 1000 + command_argument_count()\n{body}continue\n"
                                    f"call touch({', '.join(names)})\nend\n", level)
                self.assertNotIn("unknown", {row.kind for row in rows})
                self.assert_no_guess(rows, sizes)

    def test_a_routine_that_jumps_to_its_allocator_is_named_itself(self):
        self.write("grab.f90", """
            subroutine grab(p, n)
              implicit none
              integer, intent(in) :: n
              character, pointer, intent(out) :: p(:)
              allocate (p(n))
            end subroutine grab
            """)
        rows = self.rows_of("""
            program caller
              implicit none
              interface
                subroutine grab(p, n)
                  implicit none
                  integer, intent(in) :: n
                  character, pointer, intent(out) :: p(:)
                end subroutine grab
              end interface
              character, pointer :: mine(:)
              call grab(mine, 3000)
            end program caller
            """, "-O2", "grab.f90")
        self.assertIn(self.thousands(rows), ({"p": 3}, {"grab": 3}))


class GnuFortran(NamesCase):  # ctest: plain gfortran
    def test_private_copies(self):
        rows = self.rows_of("""
            program threads
              implicit none
              character, allocatable :: buffer(:)
              allocate (buffer(5000))
              !$omp parallel private(buffer) num_threads(3)
              call touch(buffer)
              !$omp end parallel
            end program threads
            """, "-fopenmp")
        self.assertEqual({(row.variable, row.kind, row.line, row.bytes) for row in rows},
                         {("buffer", "allocated", 4, 5000), ("buffer", "private", 5, 15000)})

    def test_an_assignment_that_needs_a_temporary(self):
        rows = self.rows_of("""
            program growing
              implicit none
              integer, allocatable :: list(:)
              allocate (list(1000), source=0)
              list = [list, 1]
              call touch(list)
            end program growing
            """)
        self.assertEqual({row.variable for row in rows if row.line == 5}, {"list or a temporary"})

    def test_merged_branches_do_not_confuse_a_variable_with_its_temporary(self):
        text = self.fixture("merged.f90").read_text()
        self.assertEqual(self.thousands(self.rows_of(text)), {"line": 7, "temporary": 7})
        for level in ("-O2", "-Os"):
            with self.subTest(level):
                rows = self.rows_of(text, level)
                self.assertEqual(sum(row.bytes for row in rows) // 1000, 14)
                self.assertEqual([row for row in rows if row.variable == "temporary" and row.live > 0], [])
                self.assertEqual([row for row in rows if row.variable == "line" and row.live < row.bytes], [])

    def test_components_of_a_polymorphic_copy_count_under_the_variable(self):
        self.write("grids.f90", """
            module grids
              implicit none
              type :: field
                character, allocatable :: cells(:)
              end type field
              class(field), allocatable :: new
            contains
              subroutine keep(now)
                class(field), intent(in) :: now
                new = now
                call touch()
              end subroutine keep
            end module grids
            """)
        for level in ("-O0", "-O2"):
            with self.subTest(level):
                rows = self.rows_of("""
                    use grids
                    type(field) :: now
                    allocate (now%cells(5000))
                    call keep(now)
                    end
                    """, level, "grids.f90")
                self.assertEqual(self.thousands(rows), {"now%cells": 5, "new": 5})

    def test_a_block_from_malloc_is_no_temporary(self):
        rows = self.rows_of("""
            subroutine reserve(n)
              use iso_c_binding
              interface
                type(c_ptr) function c_malloc(size) bind(c, name='malloc')
                  import
                  integer(c_size_t), value :: size
                end function c_malloc
              end interface
              pointer (ipw, w(1))
              type(c_ptr) :: block
              real, pointer :: view(:)
              IPW = MALLOC(2*n)
              block = c_malloc(3_c_size_t*n)
              call c_f_pointer(c_malloc(4_c_size_t*n), view, [n])
            end subroutine reserve
            call reserve(1000)
            end
            """, "-fcray-pointer")
        self.assertEqual(self.thousands(rows), {"IPW": 2, "block": 3, "reserve": 4})

    def test_a_result_whose_type_is_in_the_function_statement_is_not_allocated(self):
        rows = self.rows_of("""
            real function area(x, y, n)
              real, intent(in) :: x(n), y(n)
              area = sum(x*cshift(y, 1) - y*cshift(x, 1))
            end function area
            real :: x(1000) = 1
            call touch(area(x, x, 1000))
            end
            """)
        self.assertEqual(self.thousands(rows), {"temporary": 8})

    def test_a_static_runtime_is_no_code_of_the_users(self):
        rows = self.rows_of("""
            program linked
              implicit none
              character, allocatable :: a(:)
              allocate (a(3000))
              print *, size(a)
            end program linked
            """, "-static-libgfortran")
        self.assertEqual(self.thousands(rows), {"a": 3})
