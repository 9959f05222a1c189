"""The page's sections on the heap."""
from tests.report.export.browser import PHONE
from tests.report.export.page_case import PageCase
from tests.report.heap.cases import MESH_LINE, SCRATCH_LINE, WORK_LINE, HeapCase


class HeapPageCase(PageCase, HeapCase):
    pass


class Page(HeapPageCase):  # ctest: plain gfortran
    def test_the_three_questions_have_the_terminals_answers(self):
        self.solver_ranks((4, 2, 2), (8, 4, 2))
        self.show()
        self.assertEqual([row[:5] for row in self.page.rows("#peak-rows")[:2]],
                         [["work", f"solver.f90:{WORK_LINE}", "Solve", "1", "8.00 MiB"],
                          ["mesh", f"solver.f90:{MESH_LINE}", "Setup", "1", "2.00 MiB"]])
        self.assertEqual(self.page.rows("#phase-peaks")[0], ["Solve", "10.0 MiB", "1", "2"])
        self.assertIn("grid::table", self.names("#resident"))
        self.assertEqual(self.page.rows("#lost-rows"),
                         [["scratch", f"solver.f90:{SCRATCH_LINE}", "Odds (and 1 more)", "6", "48.0 KiB"]])
        self.assertEqual(self.names("#held-rows")[0], "mesh")
        self.assertEqual(self.names("#allocation-rows")[:2], ["row", "scratch"])
        self.page.click("#findings a", "Leaks")
        self.assertTrue(self.page.is_on_screen("#leaks h2"))

    def test_the_plot_opens_at_the_peak_and_can_be_read_at_other_times(self):
        self.solver()
        self.show()
        self.assertEqual(len(self.page.all("#heap-plot .band")), len(self.page.all("#heap-plot .swatch")))
        self.assertRegex(self.page.text("#heap-plot .readout"), r"^10.1 MiB at .*work.*8.00 MiB.*mesh.*2.00 MiB$")
        self.page.click("#heap-plot svg")
        self.page.press("END")
        self.assertRegex(self.page.text("#heap-plot .readout"), r"^2.0\d MiB at .*work\S* \S*0 B")

    def test_a_files_name_stays_text_and_a_phone_needs_no_sideways_scroll(self):
        name = "a<img src=x onerror=alert(1)>.f90"
        self.track(self.fortran("real, allocatable :: a(:)\nallocate (a(1000000))\nend\n", name=name, link=False))
        self.show(size=PHONE)
        self.assertEqual(self.page.rows("#peak-rows")[0][:2], ["a", f"{name}:2"])
        self.assertEqual(self.page.all("img"), [])
        self.assertEqual(self.page.each("html", "it.scrollWidth <= it.clientWidth"), [True])
