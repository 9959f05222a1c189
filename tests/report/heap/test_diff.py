"""phase diff on the peaks of the heap."""
from tests.report.heap.cases import SOLVER, HeapCase


class Peaks(HeapCase):  # ctest: plain gfortran
    def diff(self, *arguments, status=0):
        return self.wide("diff", *arguments, status=status)

    def test_the_peak_changes_by_variable_and_phase_though_lines_move(self):
        self.solver(work=8, lost=0, folder="old")
        self.phase("report", "old")
        self.fortran("\n\n" + SOLVER, name="solver.f90")
        self.solver(work=12, lost=4, folder="new")
        output = self.diff("old", "new")
        self.assertIn("Peak of the heap higher: 10.0 MiB -> 14.0 MiB (+4.03 MiB, +40.", output)
        self.assertIn("Lost: 0 B -> 32.0 KiB.", output)
        self.assertRegex(output, r"8.00 MiB +12.0 MiB +\+4.00 MiB +\+50.0%  work in grid::solve\n")
        self.assertRegex(output, r"10.0 MiB +14.0 MiB +\+4.03 MiB +\+40..%  Solve\n")
        self.assertNotIn("mesh", output)

    def test_fail_above_guards_the_peak(self):
        self.solver(work=8, folder="old")
        self.solver(work=9, folder="new")
        self.assertRegex(self.diff("--only", "heap", "--fail-above", 5, "old", "new", status=1),
                         r"Failed: 2 peaks of the heap higher by more than 5%\n.*Peak of the heap\n.*Solve\n")
        self.assertIn("Passed", self.diff("--only", "heap", "--fail-above", 11, "old", "new"))
        self.diff("--only", "heap", "--fail-above", 0, "new", "old")
        self.diff("--only", "heap", "--fail-above", 11, "--match", "work", "old", "new", status=1)
        self.diff("--only", "heap", "--fail-above", 0, "--match", "mesh", "old", "new")
        self.assertIn("of the heap higher by more", self.diff("--fail-above", 5, "old", "new", status=1))
        self.assertNotIn("heap", self.diff("--only", "time", "old", "new"))

    def test_a_phase_fails_though_the_whole_peak_stays(self):
        self.solver(work=8, mesh=2, folder="old")
        self.solver(work=6, mesh=4, folder="new")
        failed = self.diff("--only", "heap", "--fail-above", 5, "old", "new", status=1).split("Failed")[1]
        self.assertIn("Setup", failed)
        self.assertNotIn("Peak of the heap", failed)

    def test_a_change_within_the_spread_is_noise(self):
        for folder, work in ("a", 8), ("b", 12), ("c", 11):
            self.solver(work=work, folder=folder)
        self.assertIn("within noise", self.diff("--only", "heap", "--fail-above", 1, "a", "b", "--", "c"))

    def test_a_run_without_its_heap_is_not_taken_for_an_empty_one(self):
        self.solver(folder="tracked")
        self.execute("./program", 8, 6, 2, env={"PROFILEDIR": "plain"})
        self.assertIn("cannot be compared", self.diff("plain", "tracked"))
        self.assertIn("phase run --heap", self.phase("diff", "--only", "heap", "plain", "tracked", status=2).stderr)
        self.assertIn("time or heap", self.phase("diff", "--only", "disk", "plain", "tracked", status=2).stderr)
