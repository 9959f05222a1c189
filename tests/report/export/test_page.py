"""The HTML report, used in headless Chromium and Firefox with the pointer and the keyboard."""
import itertools
import shutil
import string

from tests.report.export.browser import LAPTOP, PHONE, Browser
from tests.report.export.cases import AWKWARD_NAMES, awkward, recursive, solver
from tests.report.export.page_case import PageCase, once
from tests.report.views.profiles import MS, Metric, Region, program, records_of, write_profile
from tests.support.native import ESTIMATED

MIB = 1 << 20


class Icicle(PageCase):
    def setUp(self):
        super().setUp()
        self.run_of(solver())
        self.show()

    def test_clicks_zoom_in_and_out(self):
        whole = self.blocks()
        self.assertEqual([whole[name] for name in ("<program>", "Assemble", "Solve", "Quadrature")], [100, 30, 60, 10])
        self.page.click(".icicle button", "Assemble")
        self.assertEqual(self.blocks(), {"Assemble": 100, "Dot": 50, "Quadrature": 33})
        self.page.click(".icicle button", "Quadrature")
        self.assertEqual(self.page.texts(".crumbs button"), ["<program>", "Assemble"])
        self.page.click(".icicle button", "Quadrature")
        self.assertEqual(self.blocks()["Assemble"], 100)
        self.page.click(".crumbs button", "<program>")
        self.assertEqual(self.blocks(), whole)

    def test_a_double_click_zooms_once(self):
        self.page.double_click(".icicle button", "Solve")
        self.assertEqual(self.blocks(), {"Solve": 100, "Dot": 42})

    def test_keys_do_the_same(self):
        for _ in range(20):
            self.page.press("TAB")
            if self.focused() == "<program>":
                break
        self.page.press("ARROW_DOWN", "ARROW_RIGHT")
        self.assertEqual(self.page.text("#phases .readout"), "Solve 596 ms, 59.6% of the run · self 346 ms · 2 calls")
        self.page.press("ENTER")
        self.assertEqual(self.blocks(), {"Solve": 100, "Dot": 42})
        self.page.press("ARROW_DOWN")
        self.assertEqual(self.focused(), "Dot")
        self.page.press("ARROW_UP", "ESCAPE")
        self.assertEqual((self.focused(), self.blocks()["Solve"]), ("<program>", 60))

    def test_it_follows_the_width_of_the_window(self):
        self.page.resize(PHONE)
        self.page.settle()
        self.assertEqual((self.blocks()["<program>"], self.blocks()["Solve"]), (100, 60))

    def test_overlapping_rows_of_tau_are_sized_by_self_time(self):
        self.show(self.tau_case("03-handle-timers", "phase"))
        self.assertIn("side by side", self.page.text("#phases .caption"))
        self.assertLessEqual(max(self.page.each(".icicle button", "it.offsetLeft + it.offsetWidth")),
                             self.page.each(".icicle", "it.offsetWidth")[0] + 1)


class Tables(PageCase):
    def setUp(self):
        super().setUp()
        self.run_of(solver(), solver(3))
        self.show()

    def test_tree_has_total_metrics_and_flat_self_amounts(self):
        sparks = Metric("SPARKS", "Sparks")
        self.run_of(program(1000, Region("Solve", 800, metrics={sparks: 3000}), metrics={sparks: 3500}), folder="own")
        self.show("own")
        self.assertEqual([row[3] for row in self.page.rows("#tree")], ["3,500", "3,000"])
        self.page.click(".switch button", "Flat")
        self.assertEqual([row[2] for row in self.page.rows("#flat")], ["3,000", "500"])

    def test_the_tree_sorts_and_closes(self):
        self.assertEqual(self.page.rows("#tree")[1], ["Solve", "1.19 s", "692 ms", "59.6%", "4"])
        self.page.click("#tree th button", "Region")
        self.assertEqual(self.names("#tree"), ["<program>", "Assemble", "Dot", "Quadrature", "Output", "Solve", "Dot"])
        self.page.click("#tree [aria-label='Inside Assemble']")
        self.assertEqual(self.names("#tree"), ["<program>", "Assemble", "Output", "Solve", "Dot"])
        self.page.press("SPACE")
        self.assertIn("Quadrature", self.names("#tree"))

    def test_the_flat_table_sorts_both_ways(self):
        self.page.click(".switch button", "Flat")
        self.assertEqual(self.page.rows("#tree"), [])
        self.assertEqual(self.page.rows("#flat")[0], ["Dot", "800 ms", "40.0%", "800 ms", "160", "5.00 ms", "15.0 ms"])
        self.page.click("#flat th button", "Total")
        self.assertEqual(self.names("#flat"), ["<program>", "Solve", "Dot", "Assemble", "Quadrature", "Output"])
        self.page.press("ENTER")
        self.assertEqual(self.names("#flat")[0], "Output")

    def test_a_search_keeps_the_paths_to_its_matches(self):
        box = self.page.one("input")
        box.send_keys("QUAD")
        self.assertEqual(self.names("#tree"), ["<program>", "Assemble", "Quadrature"])
        self.page.click(".switch button", "Flat")
        self.assertEqual(self.names("#flat"), ["Quadrature"])
        box.send_keys("(")
        self.assertEqual(self.names("#flat"), [])
        self.assertIn("No region", self.page.text("#regions [role=status]"))
        self.page.press(*["BACKSPACE"] * 5)
        self.assertEqual(len(self.names("#flat")), 6)

    def test_callers_and_callees_lead_on(self):
        self.page.click("#tree .link", "Solve")
        self.assertEqual(self.page.rows("#callees"), [["Dot", "500 ms", "100"]])
        self.page.click("#callees .link", "Dot")
        self.assertEqual(self.page.rows("#callers"), [["Solve", "500 ms", "100"], ["Assemble", "300 ms", "60"]])
        self.assertEqual(self.page.texts("#callers th"), ["Callers", "Total", "Calls"])

    def test_recursion_counts_once(self):
        self.run_of(recursive(), folder="recursive")
        self.show("recursive")
        self.assertIn("Total 900 ms, self 700 ms, 8 calls", self.page.text("#region"))

    def test_an_estimate_is_marked(self):
        self.run_of(program(1000, Region("flux", 800, flags=ESTIMATED)))
        self.show()
        self.assertEqual(self.names("#tree")[1], "flux (estimated)")
        self.page.click(".switch button", "Flat")
        self.assertEqual(self.names("#flat")[0], "flux (estimated)")

    def test_filters_apply_and_are_named(self):
        self.show("--rank", 1, "--min-percent", 20, "--sort", "name")
        self.assertEqual(self.names("#tree"), ["<program>", "Assemble", "(2 more)", "Solve", "Dot", "(1 more)"])
        self.assertIn("filtered by --rank 1 --min-percent 20", self.page.text("#subtitle"))
        self.show("--match", "quad")
        self.assertEqual(self.names("#tree"), ["<program>", "Assemble", "Quadrature"])


class HeapPeak(PageCase):  # ctest: plain
    def test_it_is_placed_in_the_source(self):
        self.execute(self.compile(self.fixture("faults.f90")))
        self.show()
        self.assertIn("Outer > Inner (faults.f90:13)", self.page.text("#peaks"))


class Sections(PageCase):
    def test_those_without_data_are_left_out(self):
        self.run_of(solver())
        self.show()
        self.assertEqual(self.sections(), ["Summary", "Phases", "Regions"])
        self.assertEqual(self.page.texts(".card p"), ["1.00 s", ""])
        self.run_of(program(0))
        self.show()
        self.assertEqual((self.sections(), self.page.texts(".card p")),
                         (["Summary"], ["0 ns", "No region was timed. "]))

    def test_memory_leaks_and_violations_of_a_real_run(self):
        self.execute(self.compile(self.fixture("faults.f90")))
        self.show()
        self.assertEqual(self.page.rows("#leaks"), [["field", "faults.f90:8", "Outer", "1", "8.00 MiB"]])
        self.assertEqual(self.page.rows("#violations")[0][1:],
                         ["start: faults.f90:12stop: faults.f90:15", "rank 0", "1"])
        self.assertIn("'Outer' was stopped while 'Inner'", self.page.text("#findings"))
        self.assertIn("'stranger' at faults.f90:11", self.page.text("#summary .note.warning"))
        self.assertIn("Inner (faults.f90:13)", self.page.texts("#memory svg .label"))
        self.assertNotIn("malloc size", self.page.text("main"))
        self.assertIn("CPU time", self.page.text("#summary-time"))
        self.page.click("#findings a", "Violations")
        self.assertTrue(self.page.is_on_screen("#violations h2"))
        shutil.copy(self.folder / "phase.0.prof", self.folder / "phase.1.prof")
        self.show()
        self.assertEqual(self.page.rows("#violations")[0][2:], ["2 ranks, first on rank 0", "2"])

    def test_a_long_timeline_keeps_its_peak(self):
        names, records = records_of([solver()])
        names |= {"usual": len(names), "spike": len(names) + 1}
        records["memory-sample"] = [(n, n * MS, 0, 0, names["spike" if n == 3333 else "usual"], "-", 0,
                                     (900 if n == 3333 else 100 + n % 7) * MIB, "-", "-") for n in range(1, 9001)]
        records["memory-point"] = [(0, 0, names["spike"], "-", 0, 1, *[900 * MIB] * 3, "-", "-", "-")]
        write_profile(self.folder / "phase.0.prof", names, records)
        self.show()
        self.assertEqual(self.page.text("#timeline .readout"), "spike at 3.33 s: live heap 900 MiB")
        self.assertEqual(self.page.texts("#timeline .axis-title"), ["Memory (MiB)", "Time since the start (s)"])
        self.assertEqual(self.page.texts("#summary-memory p"), ["900 MiB", "Live heap, at spike."])

    @once
    def test_every_case_of_tau_draws(self):
        for folder in sorted(self.tau_case("x", "x").parents[1].glob("*/tau-callpath")):
            with self.subTest(folder.parent.name):
                self.show(folder)
                self.assertLessEqual({"Summary", "Phases", "Regions"}, set(self.sections()))
                self.assertNotRegex(self.page.text("main"), "NaN|undefined|null")


class Appearance(PageCase):
    def test_names_stay_text_and_nothing_is_fetched(self):
        self.run_of(awkward(), awkward())
        self.show()
        self.assertEqual(self.names("#tree")[1:], list(AWKWARD_NAMES.values()))
        self.assertEqual(set(self.blocks()), {"<program>", *AWKWARD_NAMES.values()})
        self.assertEqual(self.page.all("img, [src], link"), [])
        self.assertEqual(self.page.driver.execute_script("return performance.getEntriesByType('resource')"), [])
        self.file.read_bytes().decode()

    def test_a_region_keeps_one_colour(self):
        self.run_of(solver(), solver(2))
        self.show()
        uses = self.page.each(".name", """[it.textContent, getComputedStyle(it.previousSibling || it.parentNode)
                                                           .getPropertyValue('--stroke')]""")
        self.assertGreater(len(uses), 20)
        self.assertEqual(len({tuple(use) for use in uses}), 6)
        self.assertEqual(len({colour for _, colour in uses}), 6)

    def test_light_and_dark_follow_the_system_and_the_button(self):
        def is_dark():
            colour, = self.page.each("body", "getComputedStyle(it).backgroundColor")
            return int(colour[4:].split(",")[0]) < 128
        self.run_of(solver())
        can_ask_for_dark = isinstance(self.page, Browser)  # Firefox takes the system's setting only as it starts
        for scheme in ("dark", "light") if can_ask_for_dark else ("light",):
            if can_ask_for_dark:
                self.page.prefer_scheme(scheme)
            self.show()
            self.assertEqual(is_dark(), scheme == "dark")
            self.page.click("#theme")
            self.assertEqual(is_dark(), scheme != "dark")

    def test_long_names_do_not_widen_the_page(self):
        long = program(1000, Region("x" * 5000, 900, [Region(f"{'y' * 300} {n}", 10 + n) for n in range(12)]))
        self.run_of(long, long)
        for size in LAPTOP, PHONE:
            self.show(size=size)
            self.assertEqual(self.page.each("html", "it.scrollWidth"), [size[0]])
            self.assertEqual(set(self.page.each(".scroller", "it.scrollWidth - it.clientWidth")), {0})


class LargeRuns(PageCase):
    def test_many_regions_fold_and_are_counted(self):
        words = map("".join, itertools.product(string.ascii_lowercase, repeat=4))
        regions = [Region(f"{next(words)}{'<' * 40}", 1) for _ in range(30000)]
        self.run_of(program(60000, *regions, Region("Needle", 30000)))
        self.show()
        self.assertLess(self.file.stat().st_size, 5_000_000)
        self.assertEqual(self.blocks(), {"<program>": 100, "Needle": 50, "(30,000 more)": 50})
        self.assertIn("leaves out 27,002 regions", self.page.text("#regions .caption"))
        self.page.click("#tree .more")
        self.assertEqual(len(self.names("#tree")), 400)

    def test_one_slow_rank_among_many_shows(self):
        self.run_of(*(program(1000, Region("Solve", 900 if rank == 777 else 100)) for rank in range(1100)))
        self.show()
        self.assertIn("777", self.page.rows("#ranks")[0])
        self.assertIn("rank 776 to rank 783, at most: 900 ms", self.page.text("#ranks .readout"))
        self.assertEqual(len(self.page.all("#ranks .bar")), 138)
        self.assertEqual(self.page.texts("#ranks .chosen .strip small"), ["0", "1099"])
        width, = self.page.each("#ranks .chosen .heat", "it.getBoundingClientRect().width")
        self.page.point_at("#ranks .chosen .heat", round(width * (97.5 / 138 - 0.5)))
        self.assertRegex(self.tooltips("#ranks .chosen .heat")[0], r"rank 7[678]\d to rank 7\d\d, at most: [19]00 ms")
        is_warm, = self.page.each("#ranks .chosen canvas", """[96, 97, 98].map((cell) => {
            const [red, , blue] = it.getContext('2d').getImageData(cell, 0, 1, 1).data;
            return red > blue + 20; })""")
        self.assertEqual(is_warm, [False, True, False])

    @once
    def test_long_names_of_many_routines_stay_within_the_size(self):
        words = ("".join(letters).ljust(63, "X") for letters in itertools.product(string.ascii_uppercase, repeat=3))
        routines = [Region(f"{word}::{word} [{{{'folder/' * 20}{word}.f90}} {{10,1}}-{{20,1}}]", 1, flags=0)
                    for word in itertools.islice(words, 9000)]
        self.run_of(program(9000, *routines))
        self.assertLess(len(self.export("html")), 5_000_000)

    def test_a_deep_tree_can_be_walked(self):
        region = Region("leaf", 7)
        for _ in range(2000):
            region = Region("level", 7, [region])
        self.run_of(program(7, region))
        self.show()
        self.page.one("input").send_keys("leaf")
        self.assertIn("1,902 left", self.page.text("#tree .more"))
