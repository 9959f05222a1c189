"""The page's sections on series, balance, memory, violations and hot lines, and that they agree with the terminal."""
import re
import shutil

from tests.report.export.browser import PHONE
from tests.report.export.cases import HOT_LINE, threaded
from tests.report.export.page_case import PageCase
from tests.report.views.profiles import Region, columns, program


def steps(step, count=60):
    members = [step(number) for number in range(1, count + 1)]
    return program(sum(member.ms for member in members), *members)


def saving_step(number):
    saving = [Region("Checkpoint", 90)] if number == 37 else []
    solve = 39 if number == 12 else 9
    return Region(f"Step {number}", 1 + solve + 90 * len(saving), [Region("Solve", solve), *saving])


class StepsAndRanks(PageCase):
    def test_outliers_are_listed_and_open_to_inspection(self):
        self.run_of(steps(saving_step))
        self.show()
        listed = ["Step 37: 100 ms (+90.0 ms), +90.0 ms in Checkpoint",
                  "Step 12: 40.0 ms (+30.0 ms), +30.0 ms in Solve"]
        self.assertEqual(self.names("#tree"), ["<program>", "Step # (1..60)", "Solve", "Checkpoint"])
        self.assertEqual(self.page.texts("#series .axis-title"), ["Time (ms)", "Number"])
        self.assertEqual(self.page.text("#series .readout"), "Step 37: 100 ms, an outlier")
        self.assertEqual(len(self.page.all("#series .outlier")), 2)
        self.page.click("#findings a", "Series")
        self.page.point_at("#series svg", 300)
        self.assertNotIn("Step 37", self.page.text("#series .readout"))
        self.assertEqual(self.page.texts("#series summary"), listed)
        self.assertEqual(self.page.rows("#series [open]"),
                         [["Checkpoint", "90.0 ms", "0 ns", "+90.0 ms"], ["Solve", "9.00 ms", "9.00 ms", "0 ns"]])
        self.page.click("#series svg")
        self.page.press("HOME", *["ARROW_RIGHT"] * 11, "ENTER")
        self.page.settle()
        self.page.reload()
        self.assertEqual(self.page.texts("#series [open] summary"), listed)

    def test_a_search_finds_one_member(self):
        self.run_of(steps(saving_step))
        self.show()
        self.search("Step 61")
        self.assertEqual(self.names("#tree"), [])
        self.search("step 38")
        self.assertEqual(self.page.text(".found"), "Step 38: 10.0 ms.")
        self.search("Step 37")
        self.assertEqual(self.names("#tree"), ["<program>", "Step # (1..60)"])
        self.assertIn("in Checkpoint", self.page.text(".found"))
        self.page.click(".found button")
        self.assertIn("Step 37", self.page.text("#series [open] summary"))
        self.assertTrue(self.page.is_on_screen("#series [open]"))

    def test_a_long_series_of_a_dynamic_routine_keeps_a_quick_outlier(self):
        name = "ADVECTION_MODULE::ADVECTION [{advection.f90} {26,1}-{90,20}]"
        self.run_of(steps(lambda number: Region(f"{name}[{number}]", 1 if number == 500 else 10), 1000))
        self.show()
        self.assertEqual(self.page.text("#series h3"), "advection[#] advection.f90:26")
        self.assertIn("total 9.99 s in 1,000 members", self.page.text("#series h3 + .caption"))
        self.assertEqual(len(self.page.all("#series .outlier")), 1)
        self.search("advection[500]")
        self.assertIn("advection[500]: 1.00 ms (-9.00 ms)", self.page.text(".found"))

    def test_an_outlier_names_the_rank_that_was_slow(self):
        def rank(own):
            def step(number):
                late = 200 * (number == 20)
                return Region(f"Step {number}", 11 + late, [Region("Physics", 10 + late * (own == 2)),
                                                            Region("MPI_Barrier", 1 + late * (own != 2))])
            return steps(step, 30)
        self.run_of(*map(rank, range(4)))
        self.show()
        self.assertEqual(self.page.text("#series summary"), "Step 20: 211 ms (+200 ms), +200 ms in Physics on rank 2")

    def assert_balance_is_the_terminals(self):
        printed = columns(self.table("ranks"), "Min", "Mean", "Max", "Imbalance", "Slowest rank", "Ran on ranks")
        self.assertEqual([(*row[:4], *row[5:8]) for row in self.page.rows("#over-ranks")],
                         [row for row in printed if not row[0].endswith(" more)")])

    def test_a_rank_without_a_region_counts_as_zero(self):
        def rank(own):
            return program(1000, Region("Solve", 600 if own == 2 else 200), *[Region("Output", 80)] * (own == 1))
        self.run_of(*map(rank, range(4)))
        self.show()
        self.assert_balance_is_the_terminals()
        self.assertEqual(self.page.rows("#ranks")[1],
                         ["Output", "0 ns", "20.0 ms", "80.0 ms", "60.0 ms", "300.0%", "1", "1/4", "0123"])
        colours = self.page.each("#ranks .chosen .heat span", "it.style.backgroundColor.match(/\\d+/g).map(Number)")
        self.assertEqual([red > blue for red, _, blue, *_ in colours], [False, False, True, False])
        self.page.click("#ranks .link", "Output")
        self.assertEqual(self.tooltips("#ranks .chosen .heat span"),
                         ["rank 0: did not run", "rank 1: 80.0 ms", "rank 2: did not run", "rank 3: did not run"])
        self.assertEqual(len(self.page.all("#ranks .bar")), 1)

    def test_load_that_moves_is_compared_step_by_step(self):
        def rank(own):
            def step(number):
                ms = 30 if number % 2 == own else 10
                return Region(f"Step {number}", ms + 1, [Region("Physics", ms)])
            return steps(step, 20)
        self.run_of(rank(0), rank(1))
        self.show()
        self.assert_balance_is_the_terminals()
        rows = {row[0]: row[5:7] for row in self.page.rows("#ranks")}
        self.assertEqual(rows["Physics (step by step)"], ["50.0%", "varies"])
        self.page.click("#ranks .link", "Step #")
        self.assertEqual(self.tooltips("#ranks .chosen .heat span"), ["rank 0: 420 ms", "rank 1: 420 ms"])

    def test_threads(self):
        self.run_of(threaded())
        self.show()
        self.assertIn("Threads", self.sections())
        self.assertEqual(self.page.rows("#over-threads")[0],
                         ["Kernel", "200 ms", "500 ms", "900 ms", "400 ms", "80.0%", "2", "3/3", "012"])
        self.assertEqual(len(self.page.all("#over-threads .bar")), 3)
        self.run_of(threaded(), threaded(), folder="hybrid")
        self.show("hybrid", size=(1280, 400))
        self.page.click("#findings a", "Ranks and threads")
        self.assertTrue(self.page.is_on_screen("#over-threads .chosen"))
        self.assertEqual(self.page.texts("#over-threads .chosen .heat span"), "0.0 0.1 0.2 1.0 1.1 1.2".split())


LEAKING = """
    #include <phase.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <sys/mman.h>
    void *volatile kept;
    int main(void) {
        enum { SIZE = 100 << 20 };
        char *passing = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), label[40];
        munmap(memset(passing, 1, SIZE), SIZE);
        for (int step = 1; step <= 40; step++) {
            phase_start("Advance");
            kept = malloc(4096 - 8);
            phase_stop("Advance");
            snprintf(label, sizeof label, "After step %d", step);
            phase_memory_here(label);
        }
    }
    """


class Memory(PageCase):  # ctest: plain
    def test_growth_and_the_true_peak_are_stated(self):
        leaking = self.c(LEAKING)
        self.execute(leaking)
        self.show()
        self.assertRegex(self.page.text("#summary-memory"), r"^Peak memory1\d\d MiB.*no sample saw more than \d\.")
        self.assertRegex(self.page.text(".growth"),
                         r"^The heap grows by 4\.\d\d KiB a sample .* After step 40, 1\d\d KiB")
        self.assertGreater(self.page.each("#rise .curve", "it.getBBox().height")[0], 150)
        self.assertEqual([(row[0], row[-1]) for row in self.page.rows("#labels")], [("After step #", "40")])
        self.assertLess(max(self.page.each("#timeline .label", "it.getBoundingClientRect().bottom")),
                        min(self.page.each("#timeline .curve", "it.getBoundingClientRect().top")))
        self.execute(leaking, env={"TAU_TRACK_HEAP": 1, "PROFILEDIR": "tracked"})
        self.show("tracked")
        self.assertIn("in each call of Advance", self.page.text(".growth"))
        self.assertIn("Advance (keeps growing)", self.names("#growth"))

    def test_a_leak_keeps_its_place_whole_and_its_innermost_regions(self):
        source = self.write("deep.f90", """
            real(8), pointer :: field(:)
            do i = 1, 8
              call tau_start('a_routine_with_a_long_name_at_level_' // achar(96 + i))
            end do
            allocate(field(1000))
            call tau_alloc(field, 48, 8000, 'build_field.f90, variable=chunk%tiles(tile)%field%density0')
            do i = 8, 1, -1
              call tau_stop('a_routine_with_a_long_name_at_level_' // achar(96 + i))
            end do
            end
            """)
        self.execute(self.compile(source))
        for size in PHONE, (700, 720):
            self.show(size=size)
            self.assertEqual(self.page.each("#leaks td:nth-child(2) *", "[it.textContent, it.getClientRects().length]"),
                             [["build_field.f90:48", 1]])
        self.assertRegex(self.page.rows("#leaks")[0][2], r"^\.\.\. > .*level_g > \w+level_h$")


class HotLines(PageCase):  # ctest: no-tsan
    def test_they_stand_in_their_source_with_the_terminals_sums(self):
        self.run_sampled()
        shutil.copy(self.folder / "phase.0.prof", self.folder / "phase.1.prof")
        self.show()
        self.assertIn(f"hot.c:{HOT_LINE} ", self.page.text("#summary-lines"))
        self.assertNotIn("~", self.page.text("#summary-lines"))
        lines = {int(number): (share, time, text) for share, time, _, number, text in self.page.rows(".listing")}
        self.assertIn("/* <hot> */", lines[HOT_LINE][2])
        self.assertGreater(float(lines[HOT_LINE][0].rstrip("%")), 60)
        self.assertEqual(lines[HOT_LINE + 2], ("", "", "int main(void) {"))
        printed = self.view("lines")
        self.assertRegex(printed, rf"{lines[HOT_LINE][0]} +{lines[HOT_LINE][1]} +[\d,]+ +hot.c:{HOT_LINE}")
        self.assertIn(re.search(r"[\d,]+ samples from 2 threads .* over ranks", printed)[0],
                      self.page.text("#lines .caption"))
        for name in ("hot.c", "phase.places"):
            (self.folder / name).unlink()
        self.show()
        self.assertIn("hot.c", self.page.text("#lines .caption"))

    def test_few_samples_are_marked_and_a_thread_without_regions_counts(self):
        brief = self.c("""
            #include <phase.h>
            #include <pthread.h>
            #include <time.h>
            static volatile double sum;
            static void *burn(void *unused) {
                while (clock() < CLOCKS_PER_SEC / 4)
                    for (int i = 0; i < 1000000; i++) sum += i;
                return unused;
            }
            int main(void) {
                pthread_t thread;
                phase_start("Work");
                pthread_create(&thread, NULL, burn, NULL);
                pthread_join(thread, NULL);
                phase_stop("Work");
            }
            """)
        self.execute(brief, env={"TAU_EBS_PERIOD": 50000})
        self.show()
        self.assertRegex(self.page.text("#summary-lines"), r"~\d.*too few to rely on")
        self.assertTrue(any(row[0].startswith("~") for row in self.page.rows(".listing")))
        self.assertIn(re.search(r"1 rank, \d+ threads?", self.view("tree"))[0], self.page.text("#subtitle"))
