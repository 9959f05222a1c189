"""The dot, callgrind and folded exports, as Graphviz, callgrind_annotate and flamegraph.pl read them."""
import json
import re
from xml.etree import ElementTree

from tests.report.export.cases import AWKWARD_NAMES, ExportCase, awkward, recursive, solver, threaded
from tests.report.views.profiles import MS, Region, program


def iterations(count):
    return program(1000, *(Region(f"Iteration {n}", 10, [Region("Solve", 8)]) for n in range(count)))


class Dot(ExportCase):
    def drawn(self, *options):
        """({name: the other lines of its box}, {(caller, callee): the lines of its label})"""
        def lines(item):
            return [step["text"].strip() for step in item["_ldraw_"] if step["op"] == "T"]
        source = self.export_to_file("dot", *options)
        done = self.execute(self.need("dot"), "-Tpng", "-o", "out.png", "-Tjson", "-o", "out.json", source)
        self.assertEqual(done.stderr, "")
        self.graph = json.loads((self.folder / "out.json").read_text())
        boxes = [lines(node) for node in self.graph["objects"]]
        return ({name: rest for name, *rest in boxes},
                {(boxes[edge["tail"]][0], boxes[edge["head"]][0]): lines(edge) for edge in self.graph.get("edges", [])})

    def test_shares_calls_and_times(self):
        self.run_of(solver(), solver(3))
        regions, edges = self.drawn()
        self.assertEqual(regions["Dot"], ["40.0% total, 40.0% self", "160 calls"])
        self.assertEqual(regions["Solve"], ["59.6% total, 34.6% self", "4 calls"])
        self.assertEqual(edges["Assemble", "Dot"], ["300 ms", "60 calls"])
        self.assertEqual(edges["Solve", "Dot"], ["500 ms", "100 calls"])
        brightness = [sum(bytes.fromhex(node["fillcolor"][1:])) for node in self.graph["objects"]]
        self.assertEqual(list(regions), ["<program>", "Solve", "Dot", "Assemble", "Quadrature"])
        self.assertEqual(brightness, sorted(set(brightness)))

    def test_thresholds_and_filters(self):
        self.run_of(solver())
        self.assertNotIn("Output", self.drawn()[0])
        self.assertIn("1 small region left out", self.graph["label"])
        self.assertIn("Output", self.drawn("--min-percent", 0)[0])
        self.assertEqual(set(self.drawn("--min-percent", 35)[0]), {"<program>", "Solve", "Dot"})
        self.assertEqual(set(self.drawn("--match", "solve")[1]), {("<program>", "Solve"), ("Solve", "Dot")})
        self.assertEqual(self.drawn("--depth", 1)[0]["Solve"][0], "59.6% total, 59.6% self")

    def test_recursion_counts_once(self):
        self.run_of(recursive())
        regions, edges = self.drawn()
        self.assertEqual(regions["Walk"], ["90.0% total, 70.0% self", "8 calls"])
        self.assertEqual(edges["Walk", "Walk"], ["recursive", "4 calls"])

    def test_names_stay_text(self):
        self.run_of(awkward())
        self.assertEqual(set(self.drawn()[0]), {"<program>", *AWKWARD_NAMES.values()})

    def test_a_long_series_is_one_box(self):
        self.run_of(iterations(50))
        self.assertEqual(self.drawn()[1]["Iteration #", "Solve"], ["400 ms", "50 calls"])


class ConsumersCase(ExportCase):
    def annotated(self, *flags, options=()):
        done = self.execute(self.need("callgrind_annotate"), "--threshold=100", "--show-percs=no", *flags,
                            self.export_to_file("callgrind", *options))
        self.assertEqual(done.stderr, "")
        return done.stdout

    def costs(self, *flags, options=()):
        """The first event by function, in milliseconds."""
        rows = re.findall(r"^ *([\d,]+) +(?:\S*:(.*)|(PROGRAM TOTALS))$",
                          self.annotated("--auto=no", *flags, options=options), re.M)
        return {name or "all": int(ns.replace(",", "")) / MS for ns, name, _ in rows}

    def frames(self, *options):
        """[(name, milliseconds)] of the picture's boxes."""
        script = self.need("flamegraph.pl", "flamegraph", "/usr/share/perl5/Devel/NYTProf/flamegraph.pl")
        done = self.execute(script, "--countname", "ns", self.export_to_file("folded", *options))
        self.assertEqual(done.stderr, "")
        titles = (title.text for title in ElementTree.fromstring(done.stdout.encode()).iterfind(".//{*}title"))
        boxes = (re.fullmatch(r"(.*?) +\(([\d,]+) ns, [\d.]+%\)", title).groups() for title in titles)
        # The script draws angle brackets as round ones, in the releases that do not escape them.
        return sorted((name, int(ns.replace(",", "")) / MS) for name, ns in boxes if name[1:-1] != "program")


class Callgrind(ConsumersCase):
    def test_totals_are_those_of_the_report(self):
        runs = {"ranks": [solver(), solver(0.5)], "recursion": [recursive()], "series": [iterations(50)]}
        for name, ranks in runs.items():
            with self.subTest(name):
                self.run_of(*ranks, folder=name)
                own, inclusive = self.costs(options=[name]), self.costs("--inclusive=yes", options=[name])
                rows = self.table("flat", "--sort", "total", name)
                self.assertEqual(len(rows), len(own) - 1)
                for row in rows:
                    region = row["name"].split(" (")[0]
                    for costs, title in (own, "Self"), (inclusive, "Total"):
                        figure, unit = row[title].split()
                        self.assertAlmostEqual(costs[region], float(figure) * {"ms": 1, "s": 1000}[unit], delta=0.5)

    def test_edges_have_their_calls_and_time(self):
        self.run_of(solver())
        self.assertRegex(self.annotated("--tree=caller"), r"250,000,000 +< \?+:Solve \(50x\).*\n"
                         r" *150,000,000 +< \?+:Assemble \(30x\).*\n *400,000,000 +\* +\?+:Dot")

    def test_threads_are_summed(self):
        self.run_of(threaded())
        self.assertEqual(self.costs(), {"all": 2300, "Kernel": 1500, "Solve": 750, "<program>": 50})

    def test_small_regions_fold_into_their_caller(self):
        self.run_of(solver())
        self.assertEqual(self.costs(options=["--min-percent", 20]),
                         {"all": 1000, "<program>": 104, "Assemble": 300, "Solve": 346, "Dot": 250})

    def test_names_stay_text(self):
        self.run_of(awkward())
        listing = self.annotated()
        for name in AWKWARD_NAMES.values():
            self.assertRegex(listing, rf"50,000,000 +\?+:{re.escape(name)}\n")

    def test_overlapping_rows_of_tau_do_not_exceed_the_run(self):
        costs = self.costs("--inclusive=yes", options=[self.tau_case("03-handle-timers", "phase")])
        self.assertEqual(costs["<program>"], costs["all"])
        self.assertEqual(max(costs.values()), costs["all"])


class Folded(ConsumersCase):
    def test_boxes_are_inclusive_times(self):
        self.run_of(solver(), solver(3))
        self.assertEqual(self.frames(), [("Assemble", 600), ("Dot", 300), ("Dot", 500), ("Output", 8),
                                         ("Quadrature", 200), ("Solve", 1192), ("all", 2000)])

    def test_a_number_at_the_end_of_a_name_is_no_count(self):
        self.run_of(iterations(2))
        self.assertEqual(self.frames(), [("Iteration 0", 10), ("Iteration 1", 10), ("Solve", 8), ("Solve", 8),
                                         ("all", 1000)])

    def test_names_stay_one_box_each(self):
        self.run_of(awkward())
        frames = dict(self.frames())
        self.assertEqual(sorted(frames.values()), [50] * len(AWKWARD_NAMES) + [1000])
        self.assertLessEqual({"a\\x3bb", "two\\x0alines\\x0d", "caf\\xe9", "C:\\new\\Name\\"}, set(frames))

    def test_filters(self):
        self.run_of(solver())
        self.assertEqual(self.frames("--match", "quad"), [("Assemble", 100), ("Quadrature", 100), ("all", 100)])
        self.assertEqual(self.frames("--min-percent", 50), [("Solve", 596), ("all", 1000)])
        self.assertEqual(self.frames("--depth", 1), [("Assemble", 300), ("Output", 4), ("Solve", 596), ("all", 1000)])

    def test_a_long_series_is_one_box_unless_every_row_is_wanted(self):
        self.run_of(iterations(50))
        self.assertEqual(self.frames(), [("Iteration #", 500), ("Solve", 400), ("all", 1000)])
        self.assertIn(("Iteration 49", 10), self.frames("--min-percent", 0))

    def test_frames_past_the_limit_fold_into_the_last(self):
        region = Region("leaf", 7)
        for _ in range(3000):
            region = Region("level", 7, [region])
        self.run_of(program(7, region))
        self.assertEqual(self.export("folded"), ";".join(["<program>", *["level"] * 1024]) + f" {7 * MS}\n")


class SampledGraphs(ConsumersCase):  # ctest: no-tsan
    def test_samples_give_line_costs_and_routines_and_change_no_total(self):
        self.run_sampled()
        work_ms = self.profile().node("Work").total_ns / MS
        listing = self.annotated("--auto=yes")
        sampled_ns, = re.findall(r"^ *\S+ +([\d,]+) +for \(int i.*<hot>", listing, re.M)
        self.assertGreater(int(sampled_ns.replace(",", "")), 300 * MS, listing)
        self.assertEqual(self.costs("--show=Time")["Work"], work_ms)
        frames = dict(self.frames())
        self.assertEqual(frames["Work"], work_ms)
        self.assertGreater(frames["burn"], 300)
        for name in ("program", "phase.places"):
            (self.folder / name).unlink()
        self.assertIn("program", self.phase("export", "--format", "callgrind").stderr)
