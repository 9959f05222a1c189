"""The sentences that open a report: each kind, its threshold, and their order."""
import json
import re

from tests.report.views.profiles import Region, ViewCase, program
from tests.support.native import AUTOMATIC


class FindingsCase(ViewCase):
    def findings(self, *options):
        """By kind. The terminal must say the same as the export."""
        found = json.loads(self.phase("export", "--format", "json", *options).stdout)["findings"]
        self.assertEqual(re.findall(r"^- (.*)", self.wide("report", *options), re.M), [item["text"] for item in found])
        return {item["kind"]: item for item in found}

    def texts(self, *options):
        return {kind: item["text"] for kind, item in self.findings(*options).items()}


def steps(rank, count, work):
    """A rank of a run whose steps end in a barrier. `work(rank, step)` gives the milliseconds before it."""
    members = []
    for step in range(count):
        slowest = max(work(other, step) for other in range(4))
        members.append(Region(f"Step {step}", slowest + 1, [Region("Compute", work(rank, step)),
                                                            Region("Meet", slowest + 1 - work(rank, step))]))
    return program(sum(member.ms for member in members), *members)


class Time(FindingsCase):
    def test_a_clean_balanced_run_gets_one_line(self):
        self.run_of(*(program(1000, Region("Solve", 990, [Region("Assemble", 700 + rank), Region("Output", 280)]))
                      for rank in range(4)))
        self.assertEqual(self.texts(), {
            "time": "'Assemble' takes 702 ms, 70% of the run; then 'Output', 28% (--view flat)."})
        self.assertNotIn("\n- ", self.wide("report", "--match", "Output"))

    def test_a_routine_has_its_place_and_its_self_time_is_not_unaccounted(self):
        name = "OCEAN::MIX [{ocean.f90} {48,3}-{90,20}]"
        self.run_of(program(1000, Region(name, 1000, [Region("Inner", 50)], flags=AUTOMATIC)))
        self.assertEqual(self.findings(), {"time": {
            "kind": "time", "text": "mix (ocean.f90:48) takes 950 ms, 95% of the run (--view flat).",
            "value": 950000000,
            "unit": "ns", "cost": 0.95, "region": name, "place": "ocean.f90:48"}})

    def test_a_large_unaccounted_share_comes_first_if_it_costs_more(self):
        self.run_of(program(1000, Region("Solve", 1000, [Region("Assemble", 200)])))
        self.assertEqual(list(self.texts().values()), [
            "'Solve' spends 800 ms, 80% of the run, outside the regions in it (phase run --sample).",
            "'Assemble' takes 200 ms, 20% of the run (--view flat)."])

    def test_time_that_is_unaccounted_in_several_phases(self):
        self.run_of(program(1000, *(Region(name, 250, [Region("Tiny", 20)]) for name in "ABCD")))
        self.assertRegex(self.texts()["unaccounted"], "^920 ms, 92% of the run, is unaccounted for in several phases")

    def test_a_small_region_is_no_news_if_most_of_a_short_run_is_outside_it(self):
        self.run_of(program(3, Region("Row", 0.1)))
        self.assertEqual(self.texts(), {})

    def test_measuring_that_cost_too_much(self):
        for calls, kinds in (10**7, ["time", "overhead"]), (10**6, ["time"]):
            self.run_of(program(1000, Region("Flux", 1000, calls=calls)))
            self.assertEqual(list(self.texts()), kinds)

    def test_users_text_stays_text(self):
        self.run_of(program(1000, Region("\x1b[2J%s%n", 1000)))
        self.assertIn(r"- '\x1b[2J%s%n' takes", self.wide("report"))


class Balance(FindingsCase):
    def run_steps(self, count, work):
        self.run_of(*(steps(rank, count, work) for rank in range(4)))
        return self.texts()

    def test_one_rank_alone(self):
        self.run_of(*(program(1950, Region("Compute", 430), *[Region("Write output", 1520)] * (rank == 0))
                      for rank in range(4)))
        self.assertEqual(self.texts(), {
            "imbalance": "Rank 0 alone spends 1.52 s in 'Write output', 78% of the run (--view ranks).",
            "time": "'Compute' takes 430 ms, 22% of the run (--view flat)."})

    def test_a_slow_rank_is_blamed_where_it_works_and_not_where_the_others_wait(self):
        self.assertEqual(self.run_steps(20, lambda rank, step: 50 if rank == 2 else 10)["imbalance"],
                         "Rank 2 spends 600 ms more than the mean in 'Compute', 59% of the run (--view ranks).")

    def test_of_two_ranks_the_one_that_was_slow_first_or_not_in_a_wait(self):
        for names in ("Compute", "Meet"), ("Halo exchange", "Compute"):
            self.run_of(*(program(1000, *(Region(name, 800 if (name == "Compute") == (rank == 1) else 200)
                                          for name in names)) for rank in range(2)))
            self.assertRegex(self.texts()["imbalance"], "^Rank 1 .* in 'Compute'")

    def test_load_that_moves(self):
        self.assertRegex(self.run_steps(20, lambda rank, step: 50 if rank == step % 4 else 10)["imbalance"],
                         "^The slowest rank in 'Compute' changes from step to step, which costs 600 ms, 59%")

    def test_numbered_work_that_the_ranks_do_at_their_own_pace_or_divide_is_no_imbalance(self):
        for number_of in (lambda rank, n: n), (lambda rank, n: 100 * rank + n):
            self.run_of(*(program(400, *(Region(f"Block {number_of(rank, n)}", 50 if n % 4 == rank else 10)
                                         for n in range(20))) for rank in range(4)))
            self.assertNotIn("imbalance", self.texts())

    def test_a_slow_step_names_the_rank_and_the_region(self):
        texts = self.run_steps(40, lambda rank, step: 310 if (rank, step) == (3, 27) else 10)
        self.assertEqual(texts["outlier"],
                         "'Step 27' takes 311 ms where 11.0 ms is usual; rank 3 was slow in 'Compute' (--view series).")
        self.assertIn("+300 ms in Compute on rank 3\n", self.view("series"))

    def test_even_if_the_others_wait_only_in_the_next_step(self):
        def step(rank, number):
            meet, compute = 301 if number == 28 and rank != 3 else 1, 310 if (rank, number) == (3, 27) else 10
            return Region(f"Step {number}", meet + compute, [Region("Meet", meet), Region("Compute", compute)])
        self.run_of(*(program(740, *(step(rank, number) for number in range(40))) for rank in range(4)))
        self.assertRegex(self.texts()["outlier"], "^'Step 28' .*; rank 3 was slow a step earlier in 'Compute'")

    def test_a_step_that_is_slow_on_all_ranks_blames_none(self):
        self.assertEqual(self.run_steps(40, lambda rank, step: 310 if step == 27 else 10)["outlier"],
                         "'Step 27' takes 311 ms where 11.0 ms is usual, mostly in 'Compute' (--view series).")

    def test_steps_that_slow_down(self):
        self.assertRegex(self.run_steps(41, lambda rank, step: 9 + step)["slowing"],
                         r"^'Step #' slows from 11\.5 ms to 48\.5 ms over 41 steps, which adds 62% of the run")

    def test_steps_that_become_slower_at_once_are_no_outliers(self):
        texts = self.run_steps(20, lambda rank, step: 19 if step < 14 else 79)
        self.assertRegex(texts["slowing"], r"from 20\.0 ms to 80\.0 ms over 20 steps, which adds 47% of the run")
        self.assertNotIn("outlier", texts)

    def test_several_equal_outliers_are_counted(self):
        texts = self.run_steps(40, lambda rank, step: 10 + 90 * (step % 10 == 5))
        self.assertIn("there are 4 such steps", texts["outlier"])

    def test_two_slow_ranks_are_no_moving_load(self):
        texts = self.run_steps(20, lambda rank, step: 50 + (rank == step % 2) / 100 if rank < 2 else 10)
        self.assertRegex(texts["imbalance"], "^Rank [01] spends 400 ms more than the mean in 'Compute'")

    def test_a_rank_with_little_work_is_not_blamed_for_its_wait(self):
        self.assertRegex(self.run_steps(20, lambda rank, step: 10 if rank == 3 else 50)["imbalance"],
                         "^Rank [012] spends 200 ms more than the mean in 'Compute'")

    def test_work_with_a_name_like_a_wait(self):
        self.run_of(*(program(1001, Region("Exchange-correlation", ms), Region("Total energy", 1001 - ms))
                      for ms in (200, 1000)))
        self.assertRegex("\n".join(self.texts().values()),
                         "^'Exchange-correlation' takes .*\nRank 1 .* 'Exchange-correlation'")

    def test_a_division_of_labour_is_no_imbalance(self):
        self.run_of(program(900, Region("Ocean", 900)), program(900, Region("Atmosphere", 900)))
        self.assertNotIn("imbalance", self.texts())
        self.run_of(*(program(1010, Region("Land", ms), Region("Sea", 1000 - ms), Region("Barrier", 10))
                      for ms in (200, 800)))
        self.assertNotIn("imbalance", self.texts())

    def test_two_causes_are_both_told(self):
        def rank(compute, write):
            return program(1500, Region("Compute", compute), *[Region("Write", write)] * (write > 0),
                           Region("Barrier", 1500 - compute - write))
        self.run_of(rank(300, 700), rank(800, 0), rank(300, 0))
        self.assertRegex(self.wide("report"), "(?s)- Rank 0 alone .* 'Write'.*- Rank 1 .* 'Compute'")

    def test_steps_without_waits_after_a_long_start(self):
        def steps(rank):
            return (Region(f"Step {n}", 60 if n % 2 == rank else 20) for n in range(20))
        self.run_of(*(program(1300, Region("Setup", 500), *steps(rank)) for rank in range(2)))
        self.assertNotIn("imbalance", self.texts())

    def test_threads_that_take_turns_are_compared_step_by_step_in_the_table_too(self):
        first = program(600, *(Region(f"Step {n}", 50, [Region("Work", 50 - 40 * (n % 2))]) for n in range(12)))
        second = program(600, *(Region("Work", 10 + 40 * (n % 2), host=(f"Step {n}",)) for n in range(12)))
        self.run_of([first, second])
        self.assertIn("The busiest thread spends 240 ms more", self.texts()["imbalance"])
        self.assertRegex(self.view("ranks"), r"66\.7% +varies .* Work \(step by step\)")

    def test_small_differences_are_no_findings(self):
        self.assertEqual(list(self.run_steps(200, lambda rank, step: 20 + rank / 2 + step / 100 + 9 * (step == 50))),
                         ["time"])

    def test_a_slow_thread(self):
        self.run_of([program(1000, Region("Loop", 1000, [Region("Row", 200)])),
                     *(program(1000, Region("Row", ms, host=("Loop",))) for ms in (200, 1000, 200))])
        self.assertEqual(self.texts()["imbalance"],
                         "Thread 2 spends 600 ms more than the mean in 'Row', 60% of the run (--view ranks).")


class RealPrograms(FindingsCase):  # ctest: plain
    def run_c(self, main, **settings):
        self.execute(self.c(f"""\
            #include <phase.h>
            #include <stdlib.h>
            #include <string.h>
            int main(void) {{
            {main}
            }}"""), env=settings)
        return self.findings()

    GROWING = 'for (int i = 0; i < 50; i++) { phase_start("Step"); (void)!malloc(4088); phase_stop("Step"); %s }'

    def test_memory_that_grows_from_sample_to_sample(self):
        finding = self.run_c(self.GROWING % "phase_memory_here(NULL);")["memory_growth"]
        self.assertEqual(finding["text"],
                         "The heap grows by 4.00 KiB each time the run passes program.c:5, 196 KiB in all "
                         "(--view memory).")
        self.assertIn("grows by 4.00 KiB a sample", self.view("memory"))

    def test_memory_that_grows_in_each_call(self):
        finding = self.run_c(self.GROWING % "", TAU_TRACK_HEAP=1, PHASE_MEMORY_PERCENT=100)["memory_growth"]
        self.assertRegex(finding["text"], r"^The heap grows by 4\.00 KiB in each call of 'Step', 200 KiB in all")

    def test_memory_that_grows_in_some_steps_only(self):
        self.assertIn("memory_growth", self.run_c(
            "for (int i = 0; i < 50; i++) { if (i % 5 == 4) (void)!malloc(9000); phase_memory_here(NULL); }"))

    def test_a_leak_on_one_rank_is_that_ranks(self):
        program = self.c("""
            #include <phase.h>
            #include <stdlib.h>
            int main(void) {
                phase_start("A");
                for (int i = 0; i < 10 && atoi(getenv("PMI_RANK")) == 3; i++) phase_alloc(malloc(1), 1 << 20, "a.c", 7);
                phase_stop("A");
            }""")
        for rank in range(4):
            self.execute(program, env={"PMI_RANK": rank, "PMI_SIZE": 4})
        self.assertEqual(self.texts()["leak"],
                         "10.0 MiB of an unnamed variable (a.c:7) is still allocated at the end, in 10 blocks "
                         "on rank 3 (--view leaks).")

    def test_a_sawtooth_is_no_growth(self):
        self.assertNotIn("memory_growth", self.run_c(
            "for (int i = 0; i < 70; i++) { void *block = malloc(10000 * (i % 7)); phase_memory_here(NULL); "
            "free(block); }"))

    def test_memory_that_is_steady_or_freed_is_no_finding(self):
        found = self.run_c("""for (int i = 0; i < 50; i++) {
            void *block = malloc(9999); phase_alloc(block, 9999, "a.c", 1);
            phase_memory_here(NULL);
            phase_dealloc(block, "a.c", 2); free(block); }""")
        self.assertEqual({kind for kind in found if "memory" in kind or kind == "leak"}, set())

    def test_the_peak_that_no_sample_saw(self):
        finding = self.run_c("""phase_memory_here("Before");
            free(memset(malloc(100 << 20), 1, 100 << 20));
            phase_memory_here("After");""")["memory_peak"]
        self.assertRegex(finding["text"],
                         r"^Memory peaks at 10\d MiB before program\.c:7, though no sample saw more than")

    def test_every_run_records_its_peak_and_its_cpu_time(self):
        found = self.run_c('phase_start("A"); free(memset(malloc(300 << 20), 1, 300 << 20)); phase_stop("A");')
        self.assertAlmostEqual(found["memory_peak"]["value"] / 2**20, 300, delta=10)
        rank, = json.loads(self.phase("export", "--format", "json").stdout)["ranks"]
        self.assertEqual(rank["peak_resident"], found["memory_peak"]["value"])
        self.assertGreater(rank["cpu_ns"], 0)
        self.assertRegex(self.view("memory"), r"Peak resident: +30\d MiB")
        self.assertRegex(self.wide("report"), r"used .* of CPU time, and at most 30\d MiB of memory")

    def test_a_leak(self):
        block = 'phase_alloc(malloc(1), %d, "field.f90, variable=work", 48);'
        self.assertNotIn("leak", self.run_c(block % 2048))
        self.assertNotIn("leak", self.run_c(block % 2**21))
        finding = self.run_c("for (int i = 0; i < 10; i++) " + block % 2048)["leak"]
        self.assertEqual((finding["text"], finding["place"]), (
            "20.0 KiB of 'work' (field.f90:48) is still allocated at the end, in 10 blocks (--view leaks).",
            "field.f90:48"))

    def test_a_nesting_mistake(self):
        finding = self.run_c('phase_start("Solve"); phase_start("Assemble");\n phase_stop("Solve");')["nesting"]
        self.assertEqual(finding["text"], "1 nesting mistake at program.c:6, overlap: 'Solve' was stopped while "
                                          "'Assemble' was still open (phase check).")

    def test_a_sampled_program_names_its_routine_and_line(self):
        self.c("#include <time.h>\nint main(void) {\n"
               "while (clock() < 400000) for (volatile int i = 0; i < 9999999; i++);\n}\n",
               link=False)
        self.phase("run", "--sample", "./program")
        self.assertRegex(self.texts()["time"],
                         r"^main uses .* of CPU time, .*; its hottest line is program\.c:3 \(--view lines\)")
