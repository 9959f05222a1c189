"""The three questions on the heap, in the views, the findings and the JSON export."""
import re

from tests.report.heap.cases import (MESH_LINE, MIB, ROW_LINE, SCRATCH_LINE, SOLVER, WORK_LINE, HeapCase, cells,
                                     section, variables)
from tests.report.views.profiles import Region, columns, program, tables_of

PEAK, LEAKS, OFTEN = "What made the peak?", "What leaks?", "What allocates most often?"
SCANNED, THINNED = 1, 2


class OneRank(HeapCase):  # ctest: plain gfortran
    def test_json_has_each_variable_once_with_its_figures(self):
        self.solver()
        self.assertEqual({name: [row[key] for key in ("line", "allocations", "peak_bytes", "held_bytes", "lost_bytes")]
                          for name, row in self.heap().items()},
                         {"work": [WORK_LINE, 1, 8 * MIB, 0, 0], "mesh": [MESH_LINE, 1, 2 * MIB, 2 * MIB, 0],
                          "scratch": [SCRATCH_LINE, 6, 6 * 8192, 0, 6 * 8192], "row": [ROW_LINE, 20000, 0, 0, 0]})
        document = self.document()
        summary = document["heap_summary"]
        self.assertEqual((summary["covers"], summary["peak_region"], summary["peak_bytes"]),
                         ("heap", "Solve", sum(row["peak_bytes"] for row in document["heap"])))
        self.assertEqual(summary["resident"]["statics"][0]["variable"], "grid::table")

    def test_the_peak_has_its_variables_phases_and_static_arrays(self):
        self.solver()
        peak = section(self.view("heap"), PEAK)
        self.assertRegex(peak, r"Peak of the heap: 10.1 MiB, at .* in Solve. Live then:")
        self.assertEqual([(row[0], *row[2:]) for row in cells(peak)[:2]],
                         [("8.00 MiB", "1", "work", f"solver.f90:{WORK_LINE}", "Solve"),
                          ("2.00 MiB", "1", "mesh", f"solver.f90:{MESH_LINE}", "Setup")])
        self.assertEqual([(name, round(float(size.split()[0])))
                          for name, size in columns(tables_of(peak.split("The resident")[0])[0], "Peak heap")],
                         [("Setup", 2), ("Odds", 2), ("Even", 2), ("Solve", 10)])
        self.assertRegex(peak, r"2.00 MiB +grid::table\n")

    def test_lost_blocks_come_first_and_held_ones_are_no_alarm(self):
        self.solver()
        leaks = section(self.view("heap"), LEAKS)
        self.assertEqual(variables(leaks), ["scratch", "mesh"])
        self.assertRegex(leaks, r"^Lost: 48.0 KiB in 6 blocks(.*\n)+Held: 2.0. MiB .* None of it grows")
        self.assertRegex(self.view("leaks"), r"49,152 +6  scratch .*\n.* 24,576 +3 +in Odds\n.* 24,576 +3 +in Even\n")
        self.solver(lost=0)
        self.assertTrue(section(self.view("heap"), LEAKS).startswith("Nothing is lost.\n"))
        self.assertNotIn("leak", self.findings())

    def test_what_the_main_program_moves_into_lost_nodes_is_lost(self):
        self.track(self.fortran("""
            program moving
              implicit none
              type :: node
                real(8), allocatable :: cells(:)
              end type node
              type(node), pointer :: latest
              real(8), allocatable :: filled(:), kept(:)
              integer :: i
              allocate (kept(100), source=0d0)
              do i = 1, 20
                allocate (latest, filled(1000))
                call move_alloc(filled, latest%cells)
              end do
            end program moving
            """))
        heap = self.heap()
        self.assertGreaterEqual(heap["filled"]["lost_bytes"], 19 * 8000)
        self.assertEqual(heap["kept"]["lost_bytes"], 0)

    def test_lines_go_by_their_allocations_and_single_ones_fold(self):
        self.solver()
        often = section(self.view("heap"), OFTEN)
        self.assertEqual(variables(often), ["row", "scratch"])
        self.assertEqual(cells(often)[0][:3], ["20,000", "312 MiB", "16.0 KiB"])
        self.assertIn("(2 more;", often)
        self.assertIn("work", variables(section(self.view("heap", "--min-percent", "0"), OFTEN)))

    def test_each_question_is_a_finding(self):
        self.solver()
        findings = self.findings()
        self.assertEqual([findings[kind]["text"] for kind in ("heap_peak", "leak", "allocations")], [
            f"The heap peaks at 10.1 MiB in 'Solve'; 'work' (solver.f90:{WORK_LINE}) takes 8.00 MiB, "
            f"and 'mesh' (solver.f90:{MESH_LINE}) 2.00 MiB (--view heap).",
            f"48.0 KiB of 'scratch' (solver.f90:{SCRATCH_LINE}) is lost, in 6 blocks (--view heap).",
            f"'row' (solver.f90:{ROW_LINE}) is allocated 20,000 times, 312 MiB in all (--view heap)."])
        self.assertEqual((findings["leak"]["value"], findings["allocations"]["value"]), (49152, 20000))

    def test_the_views_agree_on_the_peak_and_the_leaks(self):
        self.solver()
        views = {name: self.view(name) for name in ("tree", "heap", "memory", "leaks")}
        for start, names in ("Peak of the heap: ", "tree heap memory"), ("Lost: ", "tree heap leaks"):
            self.assertEqual(len({re.search(f"^{start}.*", views[name], re.M)[0] for name in names.split()}), 1)

    def test_match_picks_by_variable_line_routine_or_phase(self):
        self.solver()
        for match in "WORK", f"solver.f90:{WORK_LINE}", "grid::solve":
            with self.subTest(match):
                self.assertEqual(set(variables(self.view("heap", "--match", match))), {"work"})
        self.assertEqual(cells(self.view("leaks", "--match", "Even"))[0][1:4], ["24,576", "3", "scratch"])
        self.assertIn("Nothing that was live then matches 'none'", self.view("heap", "--match", "none"))

    def test_a_peak_of_many_like_arrays_is_told_by_their_routine(self):
        names = [f"FIELD{number}" for number in range(40)]
        lines = ["MODULE CHUNK", *(f"REAL*8, ALLOCATABLE :: {name}(:)" for name in names), "END MODULE",
                 "SUBROUTINE BUILD", "USE CHUNK", *(f"ALLOCATE ({name}(131072))" for name in names), "END",
                 "CALL BUILD", "END"]
        self.track(self.fortran("".join(f"      {line}\n" for line in lines).encode(), name="clover.f", link=False))
        self.assertRegex(self.findings()["heap_peak"]["text"],
                         r"; 40 variables that build allocates take 40.0 MiB, and the largest is '(?i:field)\d+' ")
        view = self.view("heap")
        self.assertIn("None of your variables is allocated more than once.", view)
        self.assertEqual({row[-1] for row in cells(view) if len(row) > 4}, {"build"})

    def test_static_memory_that_outweighs_the_heap_is_named(self):
        self.track(self.fortran(b"      COMMON /WORK/ A(4194304)\n      A = 1\n      PRINT *, A(7)\n      END\n",
                                name="old.f", link=False))
        self.assertRegex(self.findings()["heap_peak"]["text"],
                         r"; static variables take 16.\d MiB more, 16.0 MiB of it COMMON /work/ ")

    def test_an_allocatable_of_the_main_program_is_held(self):
        self.track(self.fortran("""
            program main
              real(8), allocatable :: field(:)
              allocate (field(1000 + command_argument_count()), source=1d0)
              print *, field(1:3)
            end
            """, link=False, flags=["-O2"]))

        def lose_all(rows):
            for origin in rows["heap-origin"]:
                origin[11:13] = origin[7:9]
        self.edit(lose_all)
        field = self.heap()["field"]
        self.assertEqual((field["held_bytes"], field["lost_bytes"]), (8000, 0))

    def test_without_a_scan_nothing_is_called_lost_or_held(self):
        self.solver()

        def set_flags(rows):
            rows["heap-overview"][0][0] = rows["heap-overview"][0][0] & ~SCANNED | THINNED
        self.edit(set_flags)
        view = self.view("heap")
        self.assertIn("Tracking thinned out, so sizes are estimates", view)
        self.assertRegex(section(view, LEAKS), "^Still allocated at the end: .* There was no scan")
        scratch = self.heap()["scratch"]
        self.assertEqual([scratch[f"{key}_bytes"] for key in ("lost", "held", "still_allocated")], [0, 0, 49152])
        self.assertNotIn("leak", self.findings())

    def test_every_line_fits_a_narrow_terminal(self):
        self.solver()
        for name in "heap", "leaks", "memory":
            lines = self.phase("report", "--view", name, env={"COLUMNS": 80}).stdout.splitlines()
            self.assertEqual([line for line in lines if len(line) > 80], [])


class Growth(HeapCase):  # ctest: plain gfortran
    """The run lasts 3,200 ms, and `mesh` is given each course in turn."""

    def grows(self, rises, first_ms, last_ms):
        self.set_course(2 * MIB, rises, first_ms, last_ms)
        return self.heap()["mesh"]["grows"]

    def test_what_rises_up_to_the_end_grows(self):
        self.solver()
        for course in (4, 100, 2500), (1000, 0, 3199), (1000, 1500, 3100), (50, 3000, 3150), (10, 3198, 3199):
            with self.subTest(course):
                self.assertTrue(self.grows(*course))
        self.assertEqual(self.findings()["heap_growth"]["text"],
                         f"'mesh' (solver.f90:{MESH_LINE}) grows step by step, to 2.00 MiB in 1 block (--view heap).")
        self.assertRegex(self.view("leaks"), r"One variable grows step by step.(.*\n)+.* mesh \(grows\)")

    def test_set_up_and_a_few_late_blocks_do_not(self):
        self.solver()
        for course in (1000, 0, 300), (1000, 0, 2000), (3, 100, 3100), (50, 2800, 3000), (9, 3198, 3199):
            with self.subTest(course):
                self.assertFalse(self.grows(*course))
        self.assertNotIn("heap_growth", self.findings())

    def test_the_latest_block_of_a_pointer_that_leaks_does_not(self):
        self.fortran(SOLVER.replace("nullify (scratch)", "continue"), name="solver.f90")
        self.solver()
        self.set_course(6 * 8192, 6, 0, 3190)
        leaks = section(self.view("heap"), LEAKS)
        self.assertEqual(variables(leaks), ["scratch", "mesh", "scratch"])
        self.assertIn("None of it grows", leaks)

    def test_what_is_freed_in_the_end_does_not(self):
        self.solver()
        self.set_course(8 * MIB, 100, 0, 3190)
        self.assertFalse(self.heap()["work"]["grows"])


class Announced(HeapCase):  # ctest: plain
    def test_a_part_of_the_heap_says_how_much_it_explains(self):
        self.execute(self.c("""
            #include <phase.h>
            #include <stdlib.h>
            void *volatile hidden;
            int main(void) {
                hidden = malloc(29 << 20);
                phase_alloc(malloc(10 << 20), 10 << 20, "grid.f90, variable=mesh", 4);
                phase_memory_here("full");
            }
            """))
        for name in "tree", "heap", "leaks", "memory":
            with self.subTest(name):
                view = " ".join(self.view(name).split())
                self.assertIn("Their peak of 10.0 MiB explains 25% of the largest heap that a sample saw (39.0", view)
                self.assertNotRegex(view, "(?i)lost|leaked|never deallocated")
                self.assertEqual("Still allocated at the end: 10.0 MiB in 1 block" in view, name != "memory")
        mesh = self.heap()["mesh"]
        self.assertEqual([mesh[key] for key in ("file", "line", "still_allocated_bytes", "lost_bytes")],
                         ["grid.f90", 4, 10 * MIB, 0])
        self.assertEqual(self.document()["heap_summary"]["covers"], "announced")


class Untracked(HeapCase):
    def test_the_view_says_how_to_get_figures(self):
        self.run_of(program(10, Region("Solve", 5)))
        self.assertIn("phase run --heap", self.view("heap"))
        document = self.document()
        self.assertEqual((document["heap"], "heap_summary" in document), ([], False))
