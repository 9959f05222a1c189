"""phase scale, in the terminal and as CSV."""
import re

from tests.profile.tau.tau_files import one_region
from tests.report.scaling.cases import BARRIER, COLLECTIVE, PARALLEL, ScaleCase, solver
from tests.report.views.profiles import MS, Region, columns, program, tables_of
from tests.support.native import AUTOMATIC

MPI, OPENMP = 256, 512


class TableCase(ScaleCase):
    def regions(self, *arguments):
        return tables_of(self.wide("scale", *arguments))[0]

    def runs(self, *arguments):
        text = self.wide("scale", *arguments)
        return [re.split("  +", line.strip()) for line in re.search(r" Run\n(.*?)\n\n", text, re.S)[1].splitlines()]


class Figures(TableCase):
    def test_the_verdict_and_the_sizes_in_order(self):
        folders = self.solver_on(4, 1, 2)
        self.assertRegex(self.said(*folders), "^" + re.escape(
            "On 4 ranks the run takes 900 ms, against 2.08 s on 1 rank: a speed-up of 2.31 where 4 is ideal, and an "
            "efficiency of 58%. 'Input' loses the most: 300 ms, or 33% of that run. Strong scaling"))
        self.assertEqual(self.runs(*folders), [["1", "1", "2.08 s", "1.00", "1.00", "100.0%", "0", "n1"],
                                               ["2", "1", "1.28 s", "1.62", "2.00", "81.2%", "240 ms", "n2"],
                                               ["4", "1", "900 ms", "2.31", "4.00", "57.8%", "380 ms", "n4"]])

    def test_the_greatest_self_loss_comes_first(self):
        table = self.regions(*self.solver_on(1, 4))
        self.assertEqual(columns(table, "Self loss", "% of run", "Self on 1", "Self on 4", "Self speed-up",
                                 "Self effic.", "Total loss", "Total effic."), [
            ("Input", "300 ms", "33.3%", "400 ms", "400 ms", "1.00", "25.0%", "300 ms", "25.0%"),
            ("Halo (new)", "80.0 ms", "8.9%", "-", "80.0 ms", "-", "-", "80.0 ms", "-"),
            ("<program>", "0", "0.0%", "0 ns", "0 ns", "-", "-", "380 ms", "57.8%"),
            ("Solve", "0", "0.0%", "1.60 s", "400 ms", "4.00", "100.0%", "0", "100.0%"),
            ("Set up", "0", "0.0%", "80.0 ms", "20.0 ms", "4.00", "100.0%", "300 ms", "28.6%")])

    def test_options_choose_the_rows(self):
        folders = self.solver_on(1, 4)
        self.assertEqual(columns(self.regions(*folders, "--sort", "total"), "Total loss")[:2],
                         [("<program>", "380 ms"), ("Set up", "300 ms")])
        self.assertEqual(columns(self.regions(*folders, "--match", "s*")), ["Solve", "Set up"])
        self.assertIn("'Set up' loses the most: 300 ms", self.said(*folders, "--depth", "1"))
        self.assertEqual(columns(self.regions(*folders, "--min-percent", "10"), "Self loss"),
                         [("Input", "300 ms"), ("Solve", "0"), ("(3 more)", "80.0 ms")])
        self.assertIn("Nothing in this view matches 'none'", self.said(*folders, "--match", "none"))

    def test_a_large_region_that_scales_stays_among_many_small_losses(self):
        for ranks in 1, 2:
            small = [Region(letter * 3, 1) for letter in "abcdefghijklmnopqrstuvwxyz"]
            self.run_of(*[program(26 + 800 / ranks, Region("Solve", 800 / ranks), *small)] * ranks, folder=f"n{ranks}")
        self.assertEqual(columns(self.regions("n1", "n2"))[-2:], ["Solve", "(13 more)"])

    def test_the_base_need_not_be_one(self):
        self.assertEqual(self.runs(*self.solver_on(8, 2))[1],
                         ["8", "1", "770 ms", "1.66", "4.00", "41.6%", "450 ms", "n8"])

    def test_weak_scaling(self):
        self.run_of(program(100, Region("Solve", 90), Region("Gather", 10)), folder="a")
        self.run_of(*[program(125, Region("Solve", 90), Region("Gather", 35))] * 4, folder="b")
        self.assertIn("a scaled speed-up of 3.20 where 4 is ideal, and an efficiency of 80%. 'Gather' loses the most: "
                      "25.0 ms", self.said("--weak", "a", "b"))
        self.assertIn("'Solve' loses the most", self.said("a", "b"))

    def test_better_than_ideal(self):
        self.run_of(program(100, Region("Solve", 80), Region("Plot", 20)), folder="a")
        self.run_of(*[program(30, Region("Solve", 30))] * 2, folder="b")
        self.assertRegex(self.said("a", "b"), "efficiency of 167%. That is better than ideal.* No region loses as much")
        self.assertEqual(columns(self.regions("a", "b"), "Self loss", "Self on 2", "Self effic.")[1:],
                         [("Solve", "-10.0 ms", "30.0 ms", "133.3%"), ("Plot (vanished)", "-10.0 ms", "-", "-")])

    def test_a_run_of_no_time(self):
        self.run_of(program(0), folder="a")
        self.run_of(program(5), program(5), folder="b")
        said = self.said("a", "b")
        self.assertIn("The run on 1 rank took no time, so there is no speed-up to give. The time outside all", said)
        self.assertNotRegex(said, r"\b(nan|inf)\b")

    def test_routines_match_though_their_lines_moved(self):
        for ranks, line in (1, 10), (2, 14):
            routine = Region(f"SWEEP [{{a.f90}} {{{line},1}}-{{30,1}}]", 60, flags=AUTOMATIC)
            self.run_of(*[program(60, routine)] * ranks, folder=f"n{ranks}")
        self.assertEqual(columns(self.regions("n1", "n2", "--match", "sweep"), "Self effic."), [("sweep", "50.0%")])

    def test_series_with_other_numbers_of_steps(self):
        for folder, ranks, steps in ("a", 1, 8), ("b", 2, 12), ("c", 4, 12):
            self.run_of(*[program(10 * steps, *(Region(f"Step {n}", 10) for n in range(steps)))] * ranks, folder=folder)
        self.assertEqual(columns(self.regions("a", "b", "--match", "step"), "Self on 1", "Self on 2", "Calls a rank"),
                         [("Step #", "80.0 ms", "120 ms", "8 -> 12")])
        self.assertIn("'Step #' has 8 steps a rank on 1 rank and 12 on 2 ranks, so the runs may not",
                      self.said("a", "b"))
        self.assertNotIn("steps a rank", self.said("b", "c"))

    def test_work_of_one_rank_is_named_beside_the_waiting(self):
        self.run_of(program(100, Region("Read", 100)), folder="a")
        for rank, region in enumerate([Region("Read", 100), *[Region("MPI_Bcast", 100, flags=MPI)] * 3]):
            self.rank_of("b", program(100, region), kinds={"MPI_Bcast": COLLECTIVE}, rank=rank, ranks=4)
        self.assertIn("'MPI_Bcast' loses the most: 75.0 ms, or 75% of that run. 'Read' is uneven, so others may be "
                      "waiting for it: 100 ms on its slowest rank, against a mean of 25.0 ms.", self.said("a", "b"))
        self.assertIn("MPI calls were timed in b but not in a.", self.said("a", "b"))
        self.assertNotIn("were timed in", self.said("b", "b=8x1"))

    def test_constructs_that_the_base_lacks_are_not_all_loss(self):
        def run_with(folder, threads, ms):
            team = Region("team", 400 / threads + ms, [Region("wait", ms, flags=OPENMP)], flags=OPENMP)
            self.rank_of(folder, program(team.ms, Region("Solve", team.ms, [team])),
                         {"OMP_NUM_THREADS": str(threads)}, kinds={"team": PARALLEL, "wait": BARRIER})
        self.rank_of("serial", program(400, Region("Solve", 400)))
        run_with("one", 1, 0)
        run_with("four", 4, 30)
        self.assertEqual(columns(self.regions("serial", "four"), "Self loss", "Self on 4"),
                         [("wait (new)", "30.0 ms", "30.0 ms"), ("<program>", "0", "0 ns"), ("Solve", "0", "100 ms")])
        self.assertIn("OpenMP constructs that the run on 1 thread lacks", self.said("serial", "four"))
        self.assertIn(("team", "100 ms"), columns(self.regions("one", "four"), "Self on 4"))

    def test_a_barrier_loses_the_mean_wait_of_its_team(self):
        def thread(work_ms, wait_ms, **details):
            wait = Region("wait", wait_ms, flags=OPENMP)
            return Region("team", work_ms + wait_ms, [wait], flags=OPENMP, **details)
        kinds = {"team": PARALLEL, "wait": BARRIER}
        self.rank_of("serial", program(400, Region("Solve", 400)))
        self.rank_of("one", program(400, Region("Solve", 400, [thread(400, 0)])), kinds=kinds)
        self.rank_of("two", [program(300, Region("Solve", 300, [thread(300, 0)])),
                             program(300, thread(100, 200, host=("Solve",)))], kinds=kinds)
        for base, worker in ("one", "team"), ("serial", "Solve"):
            rows = {row["name"]: (row["self_ns"], row["self_loss_ns"])
                    for row in self.csv_rows(base, "two") if row["threads"] == "2"}
            self.assertEqual((rows["wait"], rows[worker]), ((str(100 * MS),) * 2, (str(200 * MS), "0")))

    def test_threads_that_wait_in_different_places_add_no_work(self):
        def thread(wait, **details):
            return Region("team", 300, [Region(wait, 100, flags=OPENMP)], flags=OPENMP, **details)
        self.rank_of("one", program(400, Region("Solve", 400)))
        self.rank_of("two", [program(300, Region("Solve", 300, [thread("early")])),
                             program(300, thread("late", host=("Solve",)))],
                     kinds={"team": PARALLEL, "early": BARRIER, "late": BARRIER})
        self.assertEqual(columns(self.regions("one", "two"), "Self on 2"), [
            ("early (new)", "50.0 ms"), ("late (new)", "50.0 ms"), ("<program>", "0 ns"), ("Solve", "200 ms")])

    def test_it_fits_a_narrow_terminal(self):
        text = self.phase("scale", *self.solver_on(1, 16), env={"COLUMNS": 80}).stdout
        self.assertLessEqual(max(map(len, text.splitlines())), 80)


class Sizes(TableCase):
    def test_runs_of_one_size_are_averaged_but_shapes_stay_apart(self):
        self.run_of(program(120), folder="base")
        self.run_of([program(100), program(100)], folder="threads")
        for folder, ms in ("first", 76), ("second", 84):
            self.run_of(program(ms), program(ms), folder=folder)
        self.assertEqual(self.runs("threads", "first", "base", "second")[1:], [
            ["2", "1", "80.0 ms", "8.00 ms", "1.50", "2.00", "75.0%", "20.0 ms", "first second"],
            ["1", "2", "100 ms", "1.20", "2.00", "60.0%", "40.0 ms", "threads"]])
        self.assertIn("On 1 rank x 2 threads the run takes 100 ms, against 76.0 ms on 2 ranks x 1 thread",
                      self.said("threads", "first"))
        self.assertNotIn("took from", self.said("base", "first", "second"))
        self.assertIn("The 2 runs on 2 ranks took from 76.0 ms to 120 ms", self.said("base", "first", "base=2x1"))

    def test_threads_that_timed_nothing(self):
        for folder, value in ("a", "1"), ("b", " 4,2"), ("c", "many"):
            self.rank_of(folder, program(10), {"OMP_NUM_THREADS": value})
        self.rank_of("d", [program(10)] * 2, {"OMP_NUM_THREADS": "8"})
        self.assertEqual(self.sizes("a", "b", "c", "d"), [(1, 1), (1, 4), (1, 8)])
        self.assertIn("d counts as 8 threads a rank, though only 2 timed a region", self.said("a", "d"))
        self.assertNotIn("counts as", self.said("a", "b", "d=1x2"))

    def test_cpu_time_betrays_unknown_threads(self):
        self.rank_of("a", program(1000), cpu_ns=3500 * MS)
        self.rank_of("b", program(1000), {"OMP_NUM_THREADS": "4"}, cpu_ns=3500 * MS)
        self.assertEqual(re.findall(r"\w+ counts as .*? busy", self.said("a", "b")),
                         ["a counts as 1 thread a rank, but kept 3.5 cores a rank busy"])

    def test_stated_sizes(self):
        for folder in "a", "np=2", "grid=8x8":
            self.run_of(program(10), folder=folder)
        self.assertEqual(self.sizes("a=1x6", "np=2=1x2", "grid=8x8"), [(1, 1), (1, 2), (1, 6)])
        for size in "4", "0x1", "2x", "2x2x2", "1x99999999999":
            done = self.phase("scale", f"a={size}", "a", status=2)
            self.assertIn("the size of a must be ranks x threads", done.stderr)

    def test_missing_ranks_and_bad_endings_are_told(self):
        self.solver_on(4)
        (self.folder / "n4" / "phase.3.prof").unlink()
        self.rank_of("killed", solver(1), ending=(1, 15))
        self.assertEqual(self.sizes("killed", "n4"), [(1, 1), (4, 1)])
        for text in self.said("killed", "n4"), self.phase("scale", "-f", "csv", "killed", "n4").stderr:
            self.assertIn("killed did not finish. Ended by SIGTERM", text)
            self.assertIn("n4 has the profiles of only 3 of its 4 ranks", text)
            self.assertIn("n4: 1 ranks missing, as they wrote no profile: rank 3", text)

    def test_a_rank_that_outlasts_the_others(self):
        self.run_of(program(100), folder="a")
        self.run_of(program(90), program(10), folder="b")
        self.assertIn("b: the slowest rank ran for 90.0 ms, but the figures use the mean, 50.0 ms", self.said("a", "b"))

    def test_bad_input(self):
        self.solver_on(1, 2)
        for arguments, words in ((["n1"], "at least two folders"), (["n2", "n2"], "all 2 runs are on 2 ranks"),
                                 (["n1", "absent"], "cannot open absent"), (["n1", "n2", "-f", "dot"], "format 'dot'"),
                                 (["n1", "n2", "-o", "out.txt"], "choose a format"),
                                 (["n1", "n2", "-o", "absent/out.csv"], "cannot write absent/out.csv")):
            done = self.phase("scale", *arguments, status=2)
            self.assertIn(words, done.stderr)
            self.assertEqual(done.stdout, "")
        self.write("n2/phase.1.prof", "rubbish")
        self.assertIn("only 1 of its 2 ranks", self.said("n1", "n2", status=2))

    def test_taus_profiles(self):
        for folder, ranks, threads, microseconds in ("a", 1, 1, 8000), ("b", 2, 1, 5000), ("c", 2, 2, 4000):
            for rank in range(ranks):
                for thread in range(threads):
                    self.write(f"{folder}/profile.{rank}.0.{thread}", one_region(microseconds))
        self.assertEqual([row[:4] for row in self.runs("c", "b", "a")],
                         [["1", "1", "8.00 ms", "1.00"], ["2", "1", "5.00 ms", "1.60"], ["2", "2", "4.00 ms", "2.00"]])
        self.assertEqual(columns(self.regions("c", "b", "a"), "Self on 2x2", "Self loss")[0],
                         ("work", "4.00 ms", "2.00 ms"))


class Csv(ScaleCase):
    def test_a_row_for_each_region_and_size(self):
        self.assertEqual(self.phase("scale", "-o", "out.csv", *self.solver_on(4, 1)).stdout, "")
        lines = (self.folder / "out.csv").read_text().splitlines()
        self.assertEqual(lines[:5], [
            "ranks,threads,runs,name,calls,total_ns,total_loss_ns,total_speedup,total_efficiency,"
            "self_ns,self_loss_ns,self_speedup,self_efficiency,estimated",
            '1,1,1,"Input",1,400000000,0,1,1,400000000,0,1,1,false',
            '4,1,1,"Input",4,400000000,300000000,1,0.25,400000000,300000000,1,0.25,false',
            '1,1,1,"Halo",0,0,0,,,0,0,,,false',
            '4,1,1,"Halo",4,80000000,80000000,,,80000000,80000000,,,false'])
        self.assertEqual(len(lines), 11)

    def test_names_stay_text(self):
        for ranks in 1, 2:
            self.run_of(*[program(9, Region('=1+"2",\x1b[2J', 9))] * ranks, folder=f"n{ranks}")
        self.assertEqual(self.csv_rows("n1", "n2")[0]["name"], '\'=1+"2",\\x1b[2J')
        self.assertNotIn("\x1b", self.said("n1", "n2"))


class RealThreads(ScaleCase):  # ctest: no-tsan
    SOURCE = """
              PROGRAM TEAM
              INTEGER N
              N = 0
              CALL TAU_START('WORK')
        !$OMP PARALLEL REDUCTION(+:N)
              N = N + 1
        !$OMP END PARALLEL
              CALL TAU_STOP('WORK')
              PRINT *, N
              END
        """

    def test_workers_that_time_no_region_are_counted(self):
        team = self.fortran(self.SOURCE, name="team.f", flags=["-fopenmp"])
        for threads in 1, 3:
            self.execute(team, env={"OMP_NUM_THREADS": threads, "PROFILEDIR": f"t{threads}"})
        self.assertEqual(self.sizes("t3", "t1"), [(1, 1), (1, 3)])
        self.assertEqual(self.sizes("t3/profile", "t1/profile"), [(1, 1), (1, 3)])

    def test_the_variable_means_nothing_to_a_serial_program(self):
        self.execute(self.fortran(self.SOURCE, name="team.f"), env={"OMP_NUM_THREADS": 3})
        self.assertNotIn("OMP_NUM_THREADS", self.profile().metadata)
