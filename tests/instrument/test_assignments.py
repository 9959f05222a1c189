"""What Fortran allocates and frees by itself, under the directive `memory`."""
import re

from tests.instrument.base import InstrumentCase
from tests.support import build

MEMORY = 'memory routine="#"'


class Assignments(InstrumentCase):  # ctest: no-tsan
    def setUp(self):
        super().setUp()
        self.text = self.fixture("assignments.f90").read_text()
        self.expected = {name: int(size) for name, size in re.findall(r"!! (\w+) (\d+)", self.text)}

    def test_variables_that_the_file_declares(self):
        for flags in ["-O0"], ["-O2"]:
            self.assertEqual(self.build_and_run(self.text, MEMORY, flags=flags).split(), ["abc", "184"])
            self.assertEqual(self.leaks(), self.expected)

    def test_variables_from_a_module_in_another_file(self):
        declarations, rest = self.text.split("CONTAINS\n", 1)
        self.write("data.f90", declarations.replace("MODULE FIELDS", "MODULE DATA") + "END MODULE\n")
        output = self.build_and_run("MODULE FIELDS\nUSE DATA\nCONTAINS\n" + rest, MEMORY, flags=["-O2", "data.f90"])
        self.assertEqual(output.split(), ["abc", "184"])
        del self.expected["TITLE"]  # a scalar, and never named by an ALLOCATE
        self.assertEqual(self.leaks(), self.expected)

    def test_replaced_block_keeps_the_line_of_its_allocate(self):
        self.build_and_run("""
            real, allocatable, save :: keep(:, :)
            real :: p(50, 50) = 1
            allocate (keep(2, 2))
            keep = matmul(p, p)
            end
            """, MEMORY)
        self.assertRegex(self.phase("report", "--view", "leaks").stdout,
                         r"Still allocated(.*\n)+.*10,000 +1 +KEEP +main.f90:3")

    def test_variable_that_an_enclosing_construct_mentions(self):
        for opening, end in (("select case (size(keep))\ncase (4)", "select"),
                             ("associate (n => size(keep))", "associate")):
            self.build_and_run("real, allocatable, save :: keep(:, :)\nreal :: p(5, 5) = 1\nallocate (keep(2, 2))\n"
                               f"{opening}\nkeep = matmul(p, p)\nend {end}\nend\n", MEMORY)
            self.assertEqual(self.leaks(), {"KEEP": 100})

    def test_assignment_that_cannot_be_followed_is_named(self):
        self.build_and_run("""
            real, allocatable, save :: keep(:, :)
            real :: p(5, 5) = 1
            allocate (keep(2, 2))
            call square(keep, p)
            contains
              pure subroutine square(result, matrix)
                real, allocatable, intent(inout) :: result(:, :)
                real, intent(in) :: matrix(:, :)
                real, allocatable :: local(:, :)
                local = transpose(matrix)
                result = matmul(local, matrix)
              end subroutine
            end
            """, MEMORY)
        self.assertRegex(" ".join(self.phase("report", "--view", "leaks").stdout.split()),
                         r" 1 assignments in PURE .* leak would be missed: main.f90 \(1\)")

    def test_sections_and_pointers_are_neither_copied_nor_tracked(self):
        self.write("data.f90", """
            module data
              type cell
                real :: t, u
              end type
              type(cell) :: cells(4)
              real, target :: whole(8) = 0
              real, pointer :: odd(:)
              real :: size, shape(2)
            end module
            """)
        text = """
            use data
            odd => whole(::2)
            shape = [1, 2]
            size = sum(shape)
            odd = [1, 2, 3, 4] * size
            cells%t = cshift(odd, 1)
            associate (even => whole(2::2))
              even = cshift(odd, 2)
            end associate
            print '(12i3)', int(whole), int(cells%t)
            end
            """
        flags = ["data.f90", *(["-fcheck=all"] if build.IS_GFORTRAN else [])]
        self.write("main.f90", text)
        self.fc(*flags, "main.f90", "-o", "program", select=self.select(MEMORY))
        self.execute(build.FC, *flags, "main.f90", "-o", "plain")
        wrapped, plain = self.execute("./program"), self.execute("./plain")
        self.assertEqual((wrapped.stdout, wrapped.stderr, self.leaks()), (plain.stdout, plain.stderr, {}))

    def test_each_thread_follows_its_own_assignments(self):
        self.build_and_run("""
            type box
              integer, allocatable :: items(:)
            end type
            type(box), save :: boxes(400)
            !$omp parallel do num_threads(4)
            do i = 1, 400
              boxes(i)%items = [i]
              boxes(i)%items = [boxes(i)%items, i, i]
              if (i > 100) deallocate (boxes(i)%items)
            end do
            end
            """, MEMORY, flags=["-fopenmp"])
        self.assertEqual(self.leaks(), {"BOXES(I)%ITEMS": 1200})

    def test_link_without_the_wrappers_says_so(self):
        self.write("main.f90", self.text)
        self.phase("instrument", "--select", self.select(MEMORY), "main.f90", "-o", "out.f90")
        self.compile("out.f90")
        self.run_program()
        self.assertEqual(self.leaks()["PRODUCT_KEPT"], 100)
        self.assertNotIn("PRODUCT_FREED", self.leaks())
        options = re.search(r"-Wl,--wrap\S+\w", self.phase("report", "--view", "leaks").stdout)[0]
        self.compile("out.f90", flags=[options])
        self.run_program()
        self.assertEqual(self.leaks(), self.expected)
        self.assertNotIn("--wrap", self.phase("report").stdout)

    def test_link_with_the_wrappers_needs_no_note_though_nothing_is_freed(self):
        self.build_and_run("real, pointer :: p(:)\nallocate (p(2))\nend\n", MEMORY, flags=["-O2"])
        self.assertNotIn("--wrap", self.phase("report", "--view", "leaks").stdout)


class WaysOut(InstrumentCase):  # ctest: no-tsan
    def routine(self, count, way_out, in_block):
        return "\n".join([
            "subroutine s(last, *)", "outer: do k = 1, 2", *["block"] * in_block,
            *(f"real, allocatable :: a{i}(:)" for i in range(count) if in_block),
            *(f"allocate (a{i}(10))\nif (last == {i}) {way_out}" for i in range(count)),
            *(f"deallocate (a{i})" for i in range(count) if not in_block),
            *["end block"] * in_block, "end do outer", "print '(i0)', k", "end", "",
        ]).replace("\n", "\n" + "".join(f"real, allocatable :: a{i}(:)\n" for i in range(count) if not in_block), 1)

    def rewrite(self, text):
        return self.phase("instrument", "--select", self.select(MEMORY), self.write("main.f90", text)).stdout

    def test_text_grows_in_step_with_the_source_and_every_way_out_releases(self):
        caller = "do i = 0, 3\ncall s(i, *9)\nprint '(a)', 'plain'\n9 end do\nend\n"
        for way_out, in_block in ("return", False), ("return 1", False), ("return", True), ("cycle outer", True), \
                ("exit", True):
            with self.subTest(f"{way_out}, in a block: {in_block}"):
                small, large = (len(self.rewrite(self.routine(count, way_out, in_block))) for count in (20, 200))
                self.assertLess(large, 11 * small)
                self.write("out.f90", self.rewrite(self.routine(3, way_out, in_block) + caller).encode())
                self.compile("out.f90")
                self.execute(build.FC, "main.f90", "-o", "plain")
                self.assertEqual((self.run_program(), self.leaks()), (self.execute("./plain").stdout, {}))
                self.assertEqual(self.tree(), {"MAIN": 1, "MAIN > S": 4})
