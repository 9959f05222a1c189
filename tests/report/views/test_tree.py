"""The default view."""
from tests.report.views.profiles import HAS_CPU_TIME, Region, ViewCase, columns, program
from tests.support.native import AUTOMATIC, OPEN


def solver():
    return program(1000, Region("Setup", 100, calls=9), Region("Solve", 800, [
        Region("Assemble", 200, calls=40), Region("Factor", 500, [Region("Pivot", 450, calls=1234567)], calls=4)]))


def hybrid():
    """The worker is the busier thread, and the initial thread waits for it."""
    return [program(1000, Region("Solve", 900, [Region("Loop", 300, [Region("Flux", 100)], events={"own": [1]})])),
            program(800, Region("Loop", 700, [Region("Flux", 650)], host=("Solve",), events={"worker's": [2]}))]


class Tree(ViewCase):
    def test_shows_each_parents_unaccounted_time(self):
        self.run_of(solver())
        self.assertEqual(columns(self.table("tree"), "Total", "Self", "Share", "Calls"), [
            ("<program>", "1.00 s", "100 ms", "100.0%", "1"),
            ("  Solve", "800 ms", "100 ms", "80.0%", "1"),
            ("    Factor", "500 ms", "50.0 ms", "50.0%", "4"),
            ("      Pivot", "450 ms", "450 ms", "45.0%", "1,234,567"),
            ("      (unaccounted)", "50.0 ms", "", "5.0%", ""),
            ("    Assemble", "200 ms", "200 ms", "20.0%", "40"),
            ("    (unaccounted)", "100 ms", "", "10.0%", ""),
            ("  Setup", "100 ms", "100 ms", "10.0%", "9"),
            ("  (unaccounted)", "100 ms", "", "10.0%", "")])

    def regions(self, *options):
        return [name.strip() for name in columns(self.table("tree", *options)) if "unaccounted" not in name]

    def test_depth_keeps_exclusive_times(self):
        self.run_of(solver())
        self.assertEqual(columns(self.table("tree", "--depth", "1"), "Self")[1], ("  Solve (2 inside)", "100 ms"))

    def test_min_percent_folds_into_a_counted_row(self):
        self.run_of(solver())
        self.assertIn(("    (1 more)", "200 ms", "40"),
                      columns(self.table("tree", "--min-percent", "25%"), "Total", "Calls"))

    def test_match_keeps_the_path_and_the_subtree(self):
        self.run_of(solver())
        for pattern in "fACt", "f*r":
            self.assertEqual(self.regions("--match", pattern), ["<program>", "Solve", "Factor", "Pivot"])
        self.assertIn("Nothing in this view matches 'absent'", self.view("tree", "--match", "absent"))

    def test_sort_orders_siblings(self):
        self.run_of(program(100, Region("B10", 25, calls=1), Region("C", 50, [Region("In", 49)], calls=2),
                            Region("B9", 20, calls=3)))
        for key, order in (("total", "C In B10 B9"), ("self", "B10 B9 C In"), ("calls", "B9 C In B10"),
                           ("name", "B9 B10 C In"), ("FIRST", "B10 C In B9")):
            self.assertEqual(self.regions("--sort", key)[1:], order.split())

    def test_ranks_are_averaged_and_may_differ(self):
        self.run_of(program(100, Region("Solve", 40), Region("Write", 60)), program(100, Region("Solve", 80)))
        self.assertIn("the mean over ranks; calls are summed", self.view("tree"))
        self.assertEqual(columns(self.table("tree"), "Total", "Calls")[1:3],
                         [("  Solve", "60.0 ms", "2"), ("  Write (1 rank)", "30.0 ms", "1")])

    def test_cpu_time_stands_beside_wall_time_if_there_is_any(self):
        self.run_of(program(100, Region("Wait", 80, cpu_ms=2), cpu_ms=22), flags=HAS_CPU_TIME)
        self.assertEqual(columns(self.table("tree"), "Total", "CPU")[1], ("  Wait", "80.0 ms", "2.00 ms"))
        self.assertEqual(columns(self.table("flat"), "Self", "Self CPU"),
                         [("Wait", "80.0 ms", "2.00 ms"), ("<program>", "20.0 ms", "20.0 ms")])
        self.run_of(solver())
        self.assertNotIn("CPU", self.view("tree") + self.view("flat"))

    def test_marks_are_explained(self):
        self.run_of(program(100, Region("Solve", 80, flags=OPEN)))
        self.assertRegex(self.view("tree"), r"(?s)Solve \(open\).*\nopen: not stopped")

    def test_an_overflowed_number_gets_a_hint(self):
        for name, has_hint in (("Step **", True), ("step[***]", True), ("** Solve **", False), ("x**2", False),
                               ("Solve (point **)", True), ("main() int (int, char **)", False), ("f(void**)", False)):
            self.run_of(program(100, Region(name, 80)))
            self.assertEqual("overflowed its format" in self.view("tree"), has_hint, name)


class Threads(ViewCase):
    def test_a_workers_regions_stand_under_their_host(self):
        self.run_of(hybrid())
        self.assertEqual(columns(self.table("tree"), "Total", "Self", "Calls")[:4], [
            ("<program>", "1.00 s", "100 ms", "1"),
            ("  Solve", "900 ms", "200 ms", "1"),
            ("    Loop (2 threads)", "700 ms", "50.0 ms", "2"),
            ("      Flux", "650 ms", "650 ms", "2")])

    def test_one_worker_keeps_its_paths_and_its_own_events(self):
        self.run_of(hybrid())
        self.assertEqual(columns(self.table("tree", "--thread", "1"), "Total", "Calls")[:4], [
            ("<program>", "800 ms", "1"), ("  Solve", "700 ms", ""), ("    Loop", "700 ms", "1"),
            ("      Flux", "650 ms", "1")])
        self.assertEqual(columns(self.table("events", "--thread", "1")), ["worker's", "  in Solve > Loop"])
        self.assertEqual(columns(self.table("events", "--thread", "0")), ["own", "  in Solve > Loop"])

    def test_choosing_every_thread_changes_nothing(self):
        self.run_of(hybrid())
        self.assertEqual(self.table("tree", "--thread", "0-"), self.table("tree"))

    def test_ranks_without_the_thread_do_not_count(self):
        self.run_of(program(50, Region("Loop", 5)), hybrid())
        self.assertRegex(self.view("ranks", "--thread", "1"), r"800 ms on 1 rank, 1 thread\nOnly thread 1\.")
        self.assertIn("no rank has a thread", self.phase("report", "--thread", "2", status=2).stderr)

    def test_a_series_divided_among_threads_fits_its_parent(self):
        def blocks(start, **details):
            return [Region(f"Block {number}", 10, [Region("Flux", 5)], **details) for number in range(start, 20, 2)]
        self.run_of([program(120, Region("Solve", 110, blocks(0))), program(110, *blocks(1, host=("Solve",)))])
        self.assertEqual(columns(self.table("tree"), "Total")[2:4],
                         [("    Block # (0..19, shared)", "100 ms"), ("      Flux", "50.0 ms")])

    def test_threads_of_a_real_program(self):
        self.execute(self.c("""
            #include <phase.h>
            #include <pthread.h>
            static void *work(void *unused) {
                phase_start("Work");
                phase_stop("Work");
                return unused;
            }
            int main(void) {
                pthread_t worker;
                phase_start("Main");
                pthread_create(&worker, 0, work, 0);
                pthread_join(worker, 0);
                phase_stop("Main");
            }
            """, flags=["-pthread"]))
        self.assertEqual(sorted(columns(self.table("flat", "--thread", "1"))), ["<program>", "Work"])
        self.assertEqual(sorted(columns(self.table("flat", "--thread", "0"))), ["<program>", "Main"])


class Folding(ViewCase):
    def children(self, names, flags=0):
        self.run_of(program(len(names), *(Region(name, 1, flags=flags) for name in names)))
        return [name.strip() for name in columns(self.table("tree", "--sort", "first"))[1:-1]]

    def test_a_long_series_is_one_row_with_merged_children(self):
        self.run_of(program(1000, *(Region(f"Iteration{n:3}", 9, [Region("Solve", 8)]) for n in range(1, 101))))
        self.assertEqual(columns(self.table("tree"), "Total", "Calls")[1:3],
                         [("  Iteration # (1..100)", "900 ms", "100"), ("    Solve", "800 ms", "100")])
        self.assertEqual(sum("Iteration" in name for name in columns(self.table("tree", "--min-percent", "0"))), 100)
        self.assertEqual(columns(self.table("tree", "--match", "Iteration 42"))[1], "  Iteration 42")

    def test_spellings_of_a_series(self):
        numbers = range(12)
        for names, rows in (
                ([f"step[{n - 2}]" for n in numbers], ["step[#] (-2..9)"]),
                ([f"cycle{n * 10:04}" for n in numbers], ["cycle# (12 in 0000..0110)"]),
                ([f"t = {n / 4:.2f} s" for n in numbers], ["t = # s (12 in 0.00..2.75)"]),
                ([f"t={n / 4:.1E}" for n in numbers], ["t=# (12 in 0.0E+00..2.8E+00)"]),
                ([f"{n} of 11 in 3D" for n in numbers], ["# of 11 in 3D (0..11)"]),
                ([f"Step {n} stage {s}" for n in numbers for s in (1, 2)],
                 ["Step # stage 1 (0..11)", "Step # stage 2 (0..11)"])):
            self.assertEqual(self.children(names), rows)

    def test_what_is_no_series(self):
        for names, flags in (([f"Level {n}" for n in range(9)], 0), ([f"kernel{n}" for n in range(12)], AUTOMATIC)):
            self.assertEqual(self.children(names, flags), names)
        self.assertEqual(self.children([f"Loop: X2 [{{a.f90}} {{{n},7}}]" for n in range(1, 13)]),
                         [f"loop in x2:{n}" for n in range(1, 13)])

    def test_dynamic_phases_from_a_select_file_are_a_series(self):
        for name, row in ("GRID2::STEP [{a.f90} {8,3}-{16,22}]", "step"), ("Stage 2", "Stage 2"):
            self.assertEqual(self.children([f"{name}[{n}]" for n in range(1, 41)], AUTOMATIC), [f"{row}[#] (1..40)"])

    def test_a_crowd_keeps_its_heaviest_rows_wherever_they_are(self):
        crowd = [Region(f"kernel{n}", 0.01, flags=AUTOMATIC) for n in range(5000)]
        self.run_of(program(100, Region("Wide", 60, crowd), Region("Late", 30, [Region("Hot", 29)])))
        table = columns(self.table("tree"), "Total", "Calls")
        self.assertLess(len(table), 20)
        self.assertIn(("    (4,994 more)", "49.9 ms", "4,994"), table)
        self.assertIn(("    Hot", "29.0 ms", "1"), table)

    def chain(self, names):
        below = []
        for depth, name in reversed(list(enumerate(names))):
            below = [Region(name, 2 * (len(names) - depth), [*below, Region("Leaf", 1)])]
        self.run_of(program(2 * len(names), *below))

    def test_direct_recursion_is_one_row(self):
        self.chain(["Sort"] * 400)
        self.assertEqual(columns(self.table("tree"), "Total", "Self", "Calls")[1:3],
                         [("  Sort (recursive)", "800 ms", "400 ms", "400"), ("    Leaf", "400 ms", "400 ms", "400")])

    def test_a_cycle_is_followed_round_twice(self):
        self.chain(["Ping", "Pong"] * 200)
        self.assertEqual(sum("Ping" in name for name in columns(self.table("tree"))), 2)
        self.assertEqual(sum("Ping" in name for name in columns(self.table("tree", "--depth", "9"))), 5)

    def test_deep_rows_give_their_level(self):
        self.chain([f"{word} {depth}" for depth in range(20) for word in ("Down", "Across")])
        self.assertIn(" Down 17 (level 35)", self.phase("report").stdout)

    def test_a_series_that_nests_in_itself_is_one_row(self):
        self.chain([f"Step {number}" for number in range(1, 201) for _ in range(2)])
        self.assertEqual(columns(self.table("tree"), "Total", "Calls")[1:3],
                         [("  Step # (1..200, nested)", "800 ms", "400"), ("    Leaf", "400 ms", "400")])
        self.chain([f"Level {number}" for number in range(1, 6)])
        self.assertIn("Level 5", self.view("tree"))

    def test_a_real_recursion_past_the_depth_limit_keeps_its_calls(self):
        self.execute(self.c("""
            #include <phase.h>
            int main(void) {
                for (int i = 0; i < 100000; i++)
                    phase_start("Descend");
                for (int i = 0; i < 100000; i++)
                    phase_stop("Descend");
            }
            """))
        self.assertEqual(columns(self.table("tree"), "Calls")[1], ("  Descend (recursive, folded)", "100,000"))
