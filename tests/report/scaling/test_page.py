"""The page of phase scale, in a browser."""
from tests.report.export.browser import PHONE
from tests.report.export.page_case import PageCase
from tests.report.scaling.cases import ScaleCase
from tests.report.views.profiles import Region, program


class ScalingPage(PageCase, ScaleCase):
    def show_scaling(self, *arguments, **display):
        self.phase("scale", "-o", "scaling.html", *arguments)
        self.page.open(self.folder / "scaling.html", **display)

    def test_the_verdict_the_tables_and_the_plots(self):
        self.show_scaling(*self.solver_on(1, 2, 8))
        self.assertEqual(self.page.texts("#findings li")[1], "'Input' loses the most: 350 ms, or 45% of that run.")
        self.assertEqual(self.page.rows("#sizes")[2], ["8", "770 ms", "2.70", "8.00", "33.8%", "510 ms", "n8"])
        self.assertEqual(self.page.rows("#regions")[:2], [
            ["Input", "350 ms", "45.5%", "1.00", "12.5%", "400 ms", "400 ms"],
            ["Halo (new)", "160 ms", "20.8%", "\u2013", "\u2013", "", "160 ms"]])
        dots = self.page.each("#run .plot:first-child .dot", "[it.cx.baseVal.value, it.cy.baseVal.value]")
        (x1, y1), (x2, y2), (x8, y8) = dots
        self.assertAlmostEqual((x8 - x1) / (x2 - x1), 3, places=2)
        self.assertAlmostEqual(1.625 ** ((y8 - y1) / (y2 - y1)), 2.70, places=2)
        self.page.point_at("#run svg", -70)
        self.assertEqual(self.page.texts("#run .readout")[0], "2 ranks: a speed-up of 1.63, where 2.00 is ideal")

    def test_a_chosen_region_and_measure_outlast_a_reload(self):
        self.show_scaling(*self.solver_on(1, 4))
        self.page.click("#regions .link", "Set up")
        self.assertEqual(self.focused(), "Set up")
        self.assertEqual(self.page.text("#chosen .readout"), "4 ranks: 20.0 ms, where 20.0 ms is ideal")
        self.page.click(".switch button", "Total")
        self.page.reload()
        self.assertEqual(self.page.text("#chosen .readout"), "4 ranks: 420 ms, where 120 ms is ideal")
        self.assertEqual(self.names("#regions")[0], "<program>")

    def test_names_stay_text_and_a_phone_has_room(self):
        name = "</script><img src=x>" + "long" * 20
        self.run_of(program(9, Region(name, 9)), folder="<b>")
        self.show_scaling("<b>", "<b>=1024x16", size=PHONE)
        self.assertEqual(self.names("#regions")[0], name)
        self.assertIn("<b> has the profiles of only 1 of its 1024 ranks", self.page.text(".warning"))
        self.assertEqual(self.page.all("img"), [])
        self.assertEqual(self.page.each("html, .scroller", "it.scrollWidth - it.clientWidth"), [0, 0, 0])

    def test_no_time_and_no_region(self):
        self.run_of(program(0), folder="a")
        self.show_scaling("a", "a=1x2")
        self.assertEqual(self.page.rows("#sizes")[1][2], "\u2013")
        self.show_scaling("a", "a=1x2", "--match", "none")
        self.assertIn("There is no region to show", self.page.text("#regions"))
