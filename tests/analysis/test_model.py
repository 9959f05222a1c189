"""What every view and export gets from the one model: metrics, sums past 64 bits, and the parts of names."""
import csv
import io
import json
import re

from tests.report.export.test_tables import JsonCase
from tests.report.views.profiles import MS, Metric, Region, columns, program, tables_of
from tests.support.native import AUTOMATIC

# No part of libphase knows these by name.
SPARKS = Metric("SPARKS", "Sparks")
STORED = Metric("STORED_BYTES", "Stored", unit=2, over_threads=2, over_ranks=2)


def sparks(count, stored=0):
    return {"metrics": {SPARKS: count, STORED: stored}}


def solver(scale=1):
    walk = Region("Walk", 300, [Region("Walk", 100, **sparks(100 * scale))], **sparks(400 * scale, 1024 * scale))
    return program(1000, Region("Solve", 800, [walk], **sparks(3000 * scale, 4096 * scale)),
                   **sparks(3500 * scale, 4096 * scale))


class Metrics(JsonCase):
    def test_ranks_combine_as_each_metric_says(self):
        self.run_of(solver(), solver(3))
        self.assertEqual(columns(self.table("tree"), "Sparks", "Stored")[:3],
                         [("<program>", "7,000", "12.0 KiB"), ("  Solve", "6,000", "12.0 KiB"),
                          ("    Walk (recursive)", "800", "3.00 KiB")])
        self.assertEqual(columns(self.table("flat"), "Self Sparks"),
                         [("Solve", "5,200"), ("Walk (recursive)", "800"), ("<program>", "1,000")])
        self.assertIn(("Solve", "6,000"), columns(self.table("graph"), "Sparks"))

    def test_counts_of_workers_belong_to_the_region_that_started_them(self):
        worker = program(500, Region("Kernel", 400, host=("Solve",), **sparks(70, 2048)), **sparks(75, 2048))
        first = program(1000, Region("Solve", 800, [Region("Kernel", 300, **sparks(20, 1024))], **sparks(21, 1024)),
                        **sparks(23, 1024))
        self.run_of([first, worker])
        self.assertEqual([row[1:] for row in columns(self.table("tree"), "Sparks", "Stored")[:3]],
                         [("98", "1.00 KiB"), ("91", "1.00 KiB"), ("90", "2.00 KiB")])
        self.assertEqual(columns(self.table("tree", "--thread", 1), "Sparks")[1:3],
                         [("  Solve", "70"), ("    Kernel", "70")])

    def test_rank_without_a_metric_does_not_lower_its_mean(self):
        self.run_of(program(1000, Region("Solve", 800)), solver())
        self.assertEqual(self.table("tree")[1]["Sparks"], "3,000")
        self.assertIn("1  ranks that did not measure SPARKS", self.view("tree"))

    def test_total_covers_what_workers_spend_in_the_same_region(self):
        worker = program(500, Region("Solve", 400, cpu_ms=400, host=("Solve",)), cpu_ms=400)
        self.run_of([program(1000, Region("Solve", 800, cpu_ms=100), cpu_ms=100), worker], flags=1)
        self.assertIn(("Solve (recursive)", "500 ms"), columns(self.table("graph"), "CPU"))

    def test_series_and_depth_keep_the_sum(self):
        steps = [Region(f"Step {i}", 50, [Region("Inner", 20, **sparks(i))], **sparks(2 * i)) for i in range(1, 11)]
        self.run_of(program(1000, *steps, **sparks(110)))
        self.assertIn("; Sparks 110", self.view("series"))
        self.assertIn(("Step #", "55"), columns(self.table("flat"), "Self Sparks"))
        self.assertIn(("Step #", "110"), columns(self.table("flat", "--depth", 1), "Self Sparks"))

    def test_diff_has_the_metrics_that_all_runs_have(self):
        self.run_of(solver(), folder="before")
        self.run_of(solver(2), folder="after")
        self.run_of(program(1000, Region("Solve", 800)), folder="without")
        self.assertIn(("Solve", "+3,000", "+4.00 KiB"),
                      columns(tables_of(self.wide("diff", "before", "after"))[0], "Sparks change", "Stored change"))
        self.assertNotIn("Sparks", self.wide("diff", "before", "without"))

    def test_exports(self):
        self.run_of(solver(), solver(3))
        document = self.document()
        expected = {"SPARKS": 12000, "STORED_BYTES": 12288}
        self.assertEqual((document["regions"][1]["metrics"], document["tree"][1]["metrics"]), (expected, expected))
        self.assertEqual(document["ranks"][1]["nodes"][1]["metrics"]["SPARKS"], 9000)
        rows = list(csv.DictReader(io.StringIO(self.export("csv"))))
        self.assertEqual([row["SPARKS"] for row in rows if row["name"] == "Solve"], ["3000", "9000"])
        self.assertIn("\\nSparks 6,000", self.export("dot"))
        self.assertRegex(self.export("callgrind"), r"events: Time SPARKS STORED_BYTES\nsummary: \d+ 7000 \d+\n")

    def test_title_from_a_file_cannot_steer_the_terminal(self):
        self.run_of(program(1000, metrics={Metric("X", "\x1b[2J" + "x" * 100): 1}))
        self.assertRegex(self.view("tree"), r" \\x1b\[2Jx{9} +Self")


class LongSums(JsonCase):
    def test_no_view_or_export_wraps(self):
        years_ms = 20 * 365 * 24 * 3600 * 1000
        steps = [Region(f"Step {i}", years_ms // 10, cpu_ms=years_ms // 10) for i in range(10)]
        solve = Region("Solve", years_ms, steps, cpu_ms=years_ms)
        self.run_of(*[program(years_ms, solve, cpu_ms=years_ms)] * 400, flags=1)
        for view in "tree", "flat", "graph", "ranks", "series":
            self.assertIn("175200 h", self.view(view).partition("\n")[2], view)
        self.assertIn(("  Solve", "175200 h", "175200 h"), columns(self.table("tree"), "Total", "CPU"))
        self.assertIn("175200 h -> 175200 h", self.wide("diff", ".", "."))
        region = self.document()["regions"][1]
        self.assertEqual((region["total_ns"], region["cpu_ns"]), (400 * years_ms * MS,) * 2)
        self.assertEqual(self.export("folded"), f"<program>;Solve;Step # {years_ms * MS}\n")
        self.assertIn(f"summary: {years_ms * MS} ", self.export("callgrind"))
        self.assertIn(f'"threadTime":{years_ms * MS}', self.export("html"))


class RegionParts(JsonCase):
    def test_parts_of_each_spelling(self):
        spellings = {
            "GRID::SWEEP [{relax.f90} {8,3}-{16,22}]": ("SWEEP", "GRID", "relax.f90", 8),
            "Loop: GRID::SWEEP [{relax.f90} {11,5}-{14,10}]": ("SWEEP", "GRID", "relax.f90", 11),
            "GRID::SWEEP::INNER [{my dir/a.f90} {20,3}-{26,2}][7]": ("INNER", "GRID", "my dir/a.f90", 20),
            "main_ [{/src/a.f} {3,0}]": ("main_", None, "/src/a.f", 3),
            "int f(std::size_t) C [{f.cpp} {1,1}-{9,1}]": ("int f(std::size_t) C", None, "f.cpp", 1),
            "solver::relax": ("relax", "solver", None, None),
            "cut [{": ("cut", None, None, None),
        }
        self.run_of(program(1000, Region("Time::loop 3", 1), *(Region(name, 9, flags=AUTOMATIC) for name in spellings)))
        found = {region["name"]: tuple(map(region.get, ("routine", "module", "file", "line")))
                 for region in self.document()["regions"]}
        self.assertEqual(found, spellings | dict.fromkeys(("<program>", "Time::loop 3"), (None,) * 4))

    def test_files_that_tau_wrote_have_them_too(self):
        self.write("profile.0.0.0", """
            1 templated_functions_MULTI_TIME
            # Name Calls Subrs Excl Incl ProfileCalls
            "HYDRO [{hydro.f90} {24,1}-{90,20}]" 1 0 10 10 0 GROUP="TAU_DEFAULT"
            0 aggregates
            """)
        self.assertIn(("HYDRO", 24), [(row.get("routine"), row.get("line")) for row in self.document()["regions"]])


class PageAndTerminal(JsonCase):
    def data(self, *options):
        return json.loads(re.search(r'application/json">(.*?)</script>', self.export("html", *options), re.S)[1])

    def test_both_keep_the_most_frequent_events(self):
        self.run_of(program(1000, events={f"Once {i}": [1] for i in range(600)} | {"Residual": [1, 2, 3]}))
        self.assertEqual((self.data()["events"][0]["name"], self.table("events")[0]["name"]), ("Residual",) * 2)

    def test_match_of_all_members_finds_their_series_in_both(self):
        self.run_of(program(1000, *(Region(f"Step {i}", 50) for i in range(10, 20))))
        self.assertIn("Step #", [region["name"] for region in self.data("--match", "Step 1")["regions"]])
        self.assertIn("Step #", self.view("tree", "--match", "Step 1"))
