"""The views that add up regions or events by name: flat, graph, ranks and events."""
import random

from tests.report.views.profiles import Region, ViewCase, columns, program, tables_of
from tests.support import build
from tests.support.native import AUTOMATIC

TAU_CASES = build.TESTS / "profile" / "tau" / "fixtures" / "cases"


def recursive():
    inner = Region("Sort", 400, [Region("Swap", 300, calls=30, extremes_ms=(1, 40))], calls=2)
    return program(1000, Region("Sort", 600, [inner]),
                   Region("Shuffle", 350, [Region("Swap", 100, calls=10, extremes_ms=(2, 70))]))


class Flat(ViewCase):
    def test_figures_count_recursion_once(self):
        self.run_of(recursive())
        titles = "Share", "Cumul. self", "Self", "Total", "Calls", "Self /call", "Total /call"
        self.assertEqual(columns(self.table("flat"), *titles), [
            ("Swap", "40.0%", "400 ms", "400 ms", "400 ms", "40", "10.0 ms", "10.0 ms"),
            ("Sort (recursive)", "30.0%", "700 ms", "300 ms", "600 ms", "3", "100 ms", "600 ms"),
            ("Shuffle", "25.0%", "950 ms", "250 ms", "350 ms", "1", "250 ms", "350 ms"),
            ("<program>", "5.0%", "1.00 s", "50.0 ms", "1.00 s", "1", "50.0 ms", "1.00 s")])
        self.assertEqual(columns(self.table("flat"), "Shortest call", "Longest call")[0],
                         ("Swap", "1.00 ms", "70.0 ms"))

    def test_options(self):
        self.run_of(recursive())
        self.assertEqual(columns(self.table("flat", "--sort", "total")),
                         ["<program>", "Sort (recursive)", "Swap", "Shuffle"])
        self.assertEqual(columns(self.table("flat", "--match", "s*e"), "Share"), [("Shuffle", "25.0%")])
        self.assertEqual(columns(self.table("flat", "--min-percent", "30"), "Self", "Cumul. self")[2:],
                         [("(2 more)", "300 ms", "1.00 s")])
        self.assertEqual(columns(self.table("flat", "--depth", "1"), "Self"),
                         [("Sort", "600 ms"), ("Shuffle", "350 ms"), ("<program>", "50.0 ms")])

    def test_threads_are_summed_and_ranks_averaged(self):
        self.run_of([program(100, Region("Loop", 100)), program(100, Region("Loop", 60))],
                    program(100, Region("Loop", 40)))
        self.assertIn("summed over threads, then averaged over ranks", self.view("flat"))
        self.assertEqual(columns(self.table("flat"), "Self", "Calls", "Self /call")[0],
                         ("Loop", "100 ms", "3", "66.7 ms"))
        self.assertEqual(columns(self.table("flat", "--rank", "1"), "Self")[1], ("Loop", "40.0 ms"))

    def test_the_heaviest_of_many_are_shown(self):
        times = random.Random(1).sample(range(100, 1000), 900)
        self.run_of(program(sum(times), *(Region(f"r{ms}", ms, flags=AUTOMATIC) for ms in times)))
        self.assertEqual(columns(self.table("flat")), [*(f"r{ms}" for ms in range(999, 969, -1)), "(871 more)"])


class Graph(ViewCase):
    def test_callers_stand_above_and_callees_below(self):
        self.run_of(recursive())
        self.assertEqual(columns(self.table("graph", "--match", "swap"), "Total", "Calls"), [
            ("  <- Sort", "300 ms", "30/40"), ("  <- Shuffle", "100 ms", "10/40"), ("Swap", "400 ms", "40")])
        self.assertEqual(columns(self.table("graph", "--match", "sort"), "Total", "Self", "Calls"), [
            ("  <- <program>", "600 ms", "200 ms", "1/3"),
            ("  <- Sort (recursive)", "", "100 ms", "2/3"),
            ("Sort (recursive)", "600 ms", "300 ms", "3"),
            ("  -> Swap", "300 ms", "300 ms", "30/40"),
            ("  -> Sort (recursive)", "", "100 ms", "2/3")])

    def test_many_callees_fold(self):
        self.run_of(program(300, *(Region(f"r{ms}", ms, flags=AUTOMATIC) for ms in range(1, 21))))
        self.assertEqual(columns(self.table("graph", "--match", "<program>"), "Total", "Calls")[-1],
                         ("  (12 more)", "78.0 ms", "12"))

    def test_random_trees_agree_with_a_simple_model(self):
        generator = random.Random(4)

        def grow(name, path, edges):
            children = [grow(child, (*path, name), edges)
                        for child in generator.sample("ABCD", generator.randrange(3 if len(path) < 5 else 1))]
            region = Region(name, generator.randint(1, 9) + sum(child.ms for child in children), children,
                            calls=generator.randint(1, 9))
            if path:
                calls, ms = edges.get((path[-1], name), (0, 0))
                edges[path[-1], name] = calls + region.calls, ms + (0 if name in path else region.ms)
            return region
        for _ in range(25):
            edges, shown, caller = {}, {}, None
            self.run_of(grow("<program>", (), edges))
            for name, total, calls in columns(self.table("graph"), "Total", "Calls"):
                words = name.split()
                if words[0] == "->":
                    shown[caller, words[1]] = int(calls.split("/")[0]), float(total.removesuffix(" ms") or 0)
                elif words[0] != "<-":
                    caller = words[0]
            self.assertEqual(shown, edges)


class Ranks(ViewCase):
    TITLES = "Min", "Mean", "Max", "Std dev", "Imbalance"

    def setUp(self):
        super().setUp()
        self.run_of(*(program(100, Region("Step", 90, [Region("Solve", ms)]), *[Region("Write", 5)] * (ms == 80))
                      for ms in (20, 20, 80, 40)))

    def test_the_worst_balance_comes_first(self):
        self.assertEqual(columns(self.table("ranks"), *self.TITLES, "Slowest rank", "Ran on ranks"), [
            ("Solve", "20.0 ms", "40.0 ms", "80.0 ms", "24.5 ms", "100.0%", "2", "4/4"),
            ("Write", "0 ns", "1.25 ms", "5.00 ms", "2.17 ms", "300.0%", "2", "1/4"),
            ("<program>", "100 ms", "100 ms", "100 ms", "0 ns", "0.0%", "0", "4/4"),
            ("Step", "90.0 ms", "90.0 ms", "90.0 ms", "0 ns", "0.0%", "0", "4/4")])

    def test_load_that_moves_from_rank_to_rank_is_seen_step_by_step(self):
        self.run_of(*(program(400, *(Region(f"Step {n}", 30, [Region("Push", 30 if n % 3 == rank else 15)])
                                     for n in range(12))) for rank in range(3)), folder="moving")
        self.assertEqual(columns(self.table("ranks", "moving"), "Min", "Max", "Imbalance", "Slowest rank")[0],
                         ("Push (step by step)", "240 ms", "240 ms", "50.0%", "varies"))

    def test_one_rank_with_one_thread_needs_no_table(self):
        self.assertEqual(tables_of(self.view("ranks", "--rank", "2")), [])

    def test_options(self):
        self.assertEqual(columns(self.table("ranks", "--rank", "1,3"), "Max", "Slowest rank")[0],
                         ("Solve", "40.0 ms", "3"))
        self.assertEqual(columns(self.table("ranks", "--sort", "self", "--match", "step"), "Min", "Max"),
                         [("Step", "10.0 ms", "70.0 ms")])
        self.assertEqual(columns(self.table("ranks", "--sort", "self", "--depth", "1"), "Min")[0], ("Step", "90.0 ms"))
        self.assertNotIn("Solve", self.view("ranks", "--depth", "1"))

    def test_a_long_series_shows_its_sum_and_its_worst_member(self):
        self.run_of(*(program(99, *(Region(f"Step {n}", 1 + rank * (n == 7)) for n in range(40))) for rank in (0, 1)),
                    folder="steps")
        self.assertEqual(columns(self.table("ranks", "steps"), "Min", "Max"), [
            ("Step # (sum of 40)", "40.0 ms", "41.0 ms"), ("Step 7 (worst of 40)", "1.00 ms", "2.00 ms"),
            ("<program>", "99.0 ms", "99.0 ms"), ("(39 more)", "", "")])

    def test_members_that_threads_divide_are_added_up_on_each(self):
        def blocks(numbers, **details):
            return [Region(f"Block {n}", 10, **details) for n in numbers]
        first = program(200, Region("Loop", 125, blocks(range(4))))
        self.run_of([first, program(200, *blocks(range(4, 16), host=("Loop",)))], folder="hosted")
        self.run_of([first, program(200, *blocks(range(4, 16)))], folder="unhosted")
        self.assertEqual(columns(self.table("ranks", "hosted"), "Min", "Max", "Imbalance", "Slowest thread")[0],
                         ("Block # (sum of 16)", "40.0 ms", "120 ms", "50.0%", "1"))
        self.assertIn("Block # (0..15, shared)", self.view("series", "hosted"))
        change = tables_of(self.wide("diff", "unhosted", "hosted", "--match", "block"))[0]
        self.assertEqual(columns(change, "Before", "After"), [("Block #", "120 ms", "120 ms")])

    def test_members_inside_each_other_count_once_in_the_sum(self):
        level = []
        for n in range(1, 13):
            level = [Region(f"Level {n}", 2 * n, [Region("Descend", 2 * n - 1, level)])]
        self.run_of(*[program(50, *level)] * 2, folder="nested")
        self.assertIn(("Level # (sum of 12)", "24.0 ms"), columns(self.table("ranks", "nested"), "Max"))

    def test_threads_of_all_ranks_and_recursion(self):
        self.run_of(program(100, Region("Loop", 10, [Region("Loop", 9)])),
                    [program(100, Region("Loop", 20)), program(100, Region("Loop", 60))], folder="hybrid")
        ranks, threads = tables_of(self.view("ranks", "hybrid"))
        self.assertEqual(columns(ranks, "Min", "Mean", "Max")[0], ("Loop", "10.0 ms", "35.0 ms", "60.0 ms"))
        self.assertEqual(columns(threads, "Min", "Mean", "Max", "Slowest rank.thread", "Ran on threads"),
                         [("Loop", "10.0 ms", "30.0 ms", "60.0 ms", "1.1", "3/3")])


class Events(ViewCase):
    def test_values_are_pooled_and_shown_by_context(self):
        self.run_of(program(9, Region("Solve", 5, [Region("Halo", 1, events={"bytes": [2, 4]})]), events={"dt": [0.5]}),
                    program(9, Region("Solve", 5, [Region("Halo", 1, events={"bytes": [6]})], events={"bytes": [8]})))
        self.assertEqual(columns(self.table("events"), "Count", "Min", "Mean", "Max", "Std dev", "Sum"), [
            ("bytes", "4", "2", "5", "8", "2.23607", "20"),
            ("  in Solve > Halo", "3", "2", "4", "6", "1.63299", "12"),
            ("  in Solve", "1", "8", "8", "8", "0", "8"),
            ("dt", "1", "0.5", "0.5", "0.5", "0", "0.5")])
        self.assertEqual(columns(self.table("events", "--depth", "1", "--match", "BYTES")), ["bytes", "  in Solve"])
        self.assertEqual(columns(tables_of(self.view("tree"))[1]), ["bytes", "dt"])

    def test_a_small_deviation_of_large_values_is_exact(self):
        self.run_of(program(9, events={"cells": [10**9 - 1]}), program(9, events={"cells": [10**9 + 1]}))
        self.assertEqual(columns(self.table("events"), "Mean", "Std dev"), [("cells", "1000000000", "1")])

    def test_a_series_is_one_context(self):
        self.run_of(program(99, *(Region(f"Step {n}", 1, events={"iterations": [n]}) for n in range(50))))
        self.assertEqual(columns(self.table("events")), ["iterations", "  in Step #"])

    def test_a_run_without_events_says_so(self):
        self.run_of(program(9))
        self.assertIn("No events were recorded", self.view("events"))


class TauFiles(ViewCase):
    def test_every_layout_has_the_same_flat_calls(self):
        for case in sorted(TAU_CASES.glob("0[1-8]*")):
            calls = [sorted((name.split(" (")[0], calls) for name, calls in
                            columns(self.table("flat", "--min-percent", "0", case / layout), "Calls"))
                     for layout in ("tau-callpath", "tau-phase")]
            self.assertEqual(*calls, case.name)

    def test_views_say_what_the_files_lack(self):
        self.write("profile.0.0.0", """
            2 templated_functions_MULTI_TIME
            # Name Calls Subrs Excl Incl ProfileCalls #
            "main" 1 2 1000 4000 0 GROUP="TAU_DEFAULT"
            "solve" 2 0 3000 3000 0 GROUP="TAU_DEFAULT"
            0 aggregates
            """)
        self.assertRegex(self.view("flat"), r"3\.00 ms.* solve\n(?s:.*)do not record the shortest and longest")
        self.assertNotIn("Shortest", self.view("flat"))
        self.assertIn("do not record callers", self.view("graph"))
        self.assertNotIn("->", self.view("graph"))
        self.assertNotIn("Measuring cost", self.view("tree"))
