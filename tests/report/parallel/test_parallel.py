"""Efficiency, waiting and who is waited for, from runs whose answers are known."""
import json
import math
import random

from tests.report.export.cases import ExportCase
from tests.report.export.page_case import PageCase
from tests.report.export.test_tables import closed
from tests.report.parallel.runs import (BARRIER, CRITICAL, LOCAL, PARALLEL, POINT, POLL, SETUP, call, construct, phase,
                                        rank, slow_rank, team, uneven_threads)
from tests.report.views.profiles import MS, Region, columns, program, tables_of, write_run
from tests.support import build

FACTORS = ("load_balance", "serialisation", "transfer", "omp_serial", "omp_balance", "omp_scheduling")


class ParallelCase(ExportCase):
    def exported(self, *options):
        return json.loads(self.phase("export", "--format", "json", *options).stdout)

    def efficiency(self, name="<program>"):
        """Its figures that are not 1."""
        row, = (row for row in self.exported()["efficiency"] if row["name"] == name)
        return {key: round(row[key], 3) for key in ("parallel", *FACTORS) if round(row[key], 3) != 1}

    def sentence(self, kind):
        return next((finding["text"].removesuffix(" (--view parallel).") for finding in self.exported()["findings"]
                     if finding["kind"] == kind), None)

    def waiting_ms(self, name):
        return round(next(row for row in self.exported()["regions"] if row["name"] == name)["wait_ns"] / MS, 1)


class Ranks(ParallelCase):
    def test_one_slow_rank(self):
        self.run_of(*slow_rank())
        self.assertEqual(self.efficiency("Solve"), {"parallel": 0.5, "load_balance": 0.5})
        self.assertEqual(self.efficiency("assemble"), {"parallel": 0.438, "load_balance": 0.438})
        self.assertEqual(self.waiting_ms("MPI_Allreduce"), 900)
        self.assertEqual(self.sentence("mpi_waiting"), "Ranks wait 50% of the run in MPI_Allreduce, mostly for rank 1, "
                                                       "which spends 225 ms more than the mean in 'assemble'")
        self.assertIsNone(self.sentence("imbalance"))
        shares, factors, losses = tables_of(self.view("parallel"))
        self.assertEqual(columns(shares, "Computing", "MPI waiting")[0], ("<program>", "50.0%", "50.0%"))
        self.assertEqual(columns(factors), ["<program>", "Solve", "assemble", "other"])
        self.assertEqual(columns(losses, "Lost", "Calls", "Sent"), [("MPI_Allreduce", "225 ms", "40", "320 B")])
        self.assertRegex(self.view("parallel"), r"33\.3% +66\.7% .* 0\n.* 100\.0% +0\.0% .* 1\n")

    def test_an_even_run_has_no_such_finding(self):
        self.run_of(*slow_rank(extra_ms=2))
        self.assertEqual([finding["kind"] for finding in self.exported()["findings"]], ["time"])

    def test_start_up_is_in_no_efficiency(self):
        self.run_of(*(rank(Region("work", 100), call("MPI_Barrier", 0.001), init_ms=500 + 99 * at) for at in range(2)))
        self.assertEqual(self.efficiency(), {})

    def test_ranks_that_take_turns(self):
        self.run_of(*[rank(call("MPI_Barrier", 500, shortest_ms=0.001), own_ms=500)] * 2)
        self.assertEqual(self.efficiency(), {"parallel": 0.5, "serialisation": 0.5})
        self.assertIn("they take turns", self.sentence("mpi_waiting"))

    def test_large_messages_are_transfer(self):
        self.run_of(*[rank(call("MPI_Bcast", 250, size=10 << 20), own_ms=750)] * 2)
        self.assertEqual((self.efficiency(), self.waiting_ms("MPI_Bcast")), ({"parallel": 0.75, "transfer": 0.75}, 0))
        self.assertEqual(self.sentence("mpi_transfer"),
                         "MPI's own work takes 25% of the run in MPI_Bcast, with 20 calls of 10.0 MiB")

    def test_a_receiver_that_never_has_a_short_call_still_waits(self):
        self.run_of(rank(Region("produce", 1000), call("MPI_Send", 0.01, kind=POINT)),
                    rank(call("MPI_Recv", 1000, kind=POINT)))
        self.assertEqual(self.waiting_ms("MPI_Recv"), 999.5)
        self.assertIn("mostly for rank 0, which spends 500 ms more than the mean in 'produce'",
                      self.sentence("mpi_waiting"))

    def test_polling_is_waiting_and_writing_a_file_is_not(self):
        self.run_of(rank(call("MPI_Test", 100, calls=10**6, kind=POLL),
                         call("MPI_File_write", 100, shortest_ms=1, kind=LOCAL)))
        self.assertEqual((self.waiting_ms("MPI_Test"), self.waiting_ms("MPI_File_write")), (100, 0))

    def test_waiting_for_the_last_rank_to_finish(self):
        self.run_of(*(rank(Region("output", 100 + 400 * (at == 0)),
                           call("MPI_Finalize", 1 + 400 * (at > 0), 1, kind=SETUP, size=0)) for at in range(2)))
        self.assertEqual(self.efficiency(), {"parallel": 0.6, "load_balance": 0.6})
        self.assertIn("40% of the run in MPI_Finalize, mostly for rank 0", self.sentence("mpi_waiting"))

    def test_each_call_names_the_rank_that_it_waits_for(self):
        def half(name, function, at, slow):
            return phase(name, Region(f"{name} work", 400 if at == slow else 100),
                         call(function, 0.1 if at == slow else 300.1))
        self.run_of(*(rank(half("ocean", "MPI_Barrier", at, 0), half("air", "MPI_Allreduce", at, 2))
                      for at in range(3)))
        self.assertEqual({loss["name"]: (loss["waits_for"]["rank"], loss["waits_for"]["region"])
                          for loss in self.exported()["losses"]},
                         {"MPI_Barrier": (0, "ocean work"), "MPI_Allreduce": (2, "air work")})

    def steps(self, work):
        self.run_of(*(rank(*(phase(f"Step {step}", Region("physics", work(at, step)), phase("halo", call(
            "MPI_Barrier", max(work(other, step) for other in range(4)) - work(at, step) + 0.01, 1)))
            for step in range(20))) for at in range(4)))

    def test_load_that_moves_from_step_to_step(self):
        self.steps(lambda at, step: 40 if step % 4 == at else 10)
        self.assertEqual(self.efficiency("Step #"), {"parallel": 0.437, "serialisation": 0.438})
        self.assertIn("for a rank that changes from one time to the next and spends 450 ms more than the mean in "
                      "'physics'", self.sentence("mpi_waiting"))
        self.assertIn("350 ms outside MPI on average, and 800 ms on each member's busiest rank, which varies",
                      self.view("series"))

    def test_a_slow_step_is_blamed_on_the_work(self):
        self.steps(lambda at, step: 600 if (at, step) == (2, 17) else 20)
        self.assertRegex(self.view("series"), r"Step 17.*\+580 ms in physics on rank 2")

    def test_the_ranks_view_leaves_out_mpi(self):
        self.run_of(*slow_rank())
        rows = columns(self.table("ranks"), "Imbalance", "Slowest rank")
        self.assertIn(("Solve", "100.0%", "1"), rows[:3])
        self.assertEqual([row[0] for row in rows[4:]], ["MPI_Allreduce (waiting)", "MPI_Init (MPI)"])

    def test_diff_blames_the_work_and_not_the_waiting(self):
        self.run_of(*slow_rank(0), folder="before")
        self.run_of(*slow_rank(300), folder="after")
        diff = self.wide("diff", "before", "after")
        self.assertIn("The largest part is +300 ms on the busiest rank in assemble\n", diff)
        self.assertIn(("assemble", "+75.0 ms", "+300 ms"), columns(tables_of(diff)[0], "Change", "Work change"))
        self.run_of(program(100), folder="plain")
        self.assertIn("Only some runs have their MPI calls timed", self.wide("diff", "plain", "after"))

    def test_many_ranks_are_shown_in_bands(self):
        self.run_of(*slow_rank(ranks=300, slow=200))
        self.assertRegex(self.view("parallel"), r"(?s)mostly for rank 200,.*Rank\n[^\n]* 198-200\n.*\(84 more\)")

    def test_a_run_without_such_figures_says_how_to_get_them(self):
        self.run_of(program(100))
        self.assertIn("phase run --parallel", self.view("parallel"))
        self.assertEqual(self.exported()["efficiency"], [])


class Threads(ParallelCase):
    def test_serial_code_and_an_uneven_loop(self):
        self.run_of(uneven_threads())
        self.assertEqual(self.efficiency(), {"parallel": 0.583, "omp_serial": 0.833, "omp_balance": 0.7})
        self.assertEqual(self.efficiency("Input"), {"parallel": 0.5, "omp_serial": 0.5})
        self.assertEqual(self.sentence("thread_waiting"),
                         "Threads wait 25% of the run at the end of omp parallel (a.f90:3), mostly for thread "
                         "1, which spends 150 ms more than the mean in 'kernel'")
        self.assertEqual(self.sentence("serial"), "Threads are idle 17% of the run while one thread runs 'Input'")
        self.assertRegex(self.view("parallel"), r"100 ms +300 ms  0\n *400 ms +1\n")
        self.assertIn("leave out --thread", self.view("parallel", "--thread", "1"))

    def test_a_barrier_hides_no_imbalance(self):
        def part(work, **details):
            return construct("parallel", 3, 400, construct("barrier", 9, 400 - work, kind=BARRIER), kind=PARALLEL,
                             **details)
        self.run_of([program(400, part(400, records=team(400, 2))), program(400, part(100))])
        self.assertEqual(self.efficiency(), {"parallel": 0.625, "omp_balance": 0.625})
        self.assertIn("at omp barrier (a.f90:9), mostly for thread 0", self.sentence("thread_waiting"))
        self.assertEqual(columns(self.table("ranks"), "Imbalance")[0], ("omp parallel in solve:3", "60.0%"))

    def test_a_critical_section_is_scheduling(self):
        def part(**details):
            return construct("parallel", 3, 400, construct("critical", 5, 100, kind=CRITICAL), kind=PARALLEL, **details)
        self.run_of([program(400, part(records=team(400, 2, 100))), program(400, part())])
        self.assertEqual(self.efficiency(), {"parallel": 0.75, "omp_scheduling": 0.75})
        self.assertEqual(self.sentence("thread_waiting"),
                         "Threads wait 25% of the run at omp critical (a.f90:5)")
        self.assertIsNone(self.sentence("fork_join"))

    def test_many_small_regions(self):
        self.run_of([program(400, construct("parallel", 3, 400, kind=PARALLEL, calls=9000,
                                            records=team(400, 2, 300, 300))),
                     program(400, construct("parallel", 3, 100, kind=PARALLEL, calls=9000))])
        self.assertEqual(self.sentence("fork_join"), "Starting and ending teams takes 75% of the run for omp parallel "
                                                     "(a.f90:3), with 9,000 calls")

    def test_nested_teams(self):
        outer = ("omp parallel in solve [{a.f90} {3,0}]",)
        self.run_of([
            program(400, construct("parallel", 3, 400, construct("parallel", 5, 400, kind=PARALLEL,
                                                                 records=team(400, 2, 0, 300)),
                                   kind=PARALLEL, records=team(400, 2))),
            program(400, construct("parallel", 3, 400, kind=PARALLEL)),
            program(400, construct("parallel", 5, 400, kind=PARALLEL, host=outer))])
        self.assertEqual(self.efficiency(), {"parallel": 0.75, "omp_balance": 0.75})

    def test_factors_multiply_and_shares_add_up_in_any_hybrid_run(self):
        schema = json.loads((build.SOURCE / "docs" / "export.schema.json").read_text())
        for seed in range(8):
            ms = random.Random(seed).randint

            def hybrid():
                elapsed, in_mpi = ms(50, 99), ms(1, 20)
                part = construct("parallel", 3, elapsed, call("MPI_Recv", in_mpi, shortest_ms=0.01, kind=POINT),
                                 kind=PARALLEL, records=team(elapsed, 2, ms(0, 9), ms(0, 20)))
                solve = phase("Solve", part, call("MPI_Barrier", ms(1, 99)), own_ms=ms(0, 99))
                return [rank(solve, init_ms=ms(0, 99)),
                        program(999, construct("parallel", 3, ms(1, 50), kind=PARALLEL, host=("Solve",)))]
            self.run_of(hybrid(), hybrid(), hybrid())
            document = self.exported()
            self.need_module("jsonschema").validate(document, closed(schema))
            self.assertEqual(len(document["efficiency"]), 2)
            for row in document["efficiency"]:
                self.assertAlmostEqual(row["parallel"], math.prod(row[key] for key in FACTORS), 5)
                self.assertAlmostEqual(sum(row["shares"].values()), 1, 5)


class Lines(ParallelCase):  # ctest: plain
    def test_a_real_construct_is_named_by_its_line_even_after_a_rebuild(self):
        source = """
            program relax
            integer :: total = 0
            !$omp parallel num_threads(2) reduction(+:total)
            total = total + 1
            !$omp end parallel
            if (total /= 2) error stop
            end
            """
        flags = ["-fopenmp", *([] if build.IS_GFORTRAN else ["-L/usr/lib/llvm-19/lib"])]
        self.phase("run", "--parallel", self.fortran(source, flags=flags, link=False))
        region, = (region for region in self.exported()["regions"] if region["name"].startswith("omp parallel"))
        self.assertEqual((region["calls"], region["file"], region["line"]), (2, "program.f90", 3))
        self.assertIn(region["name"], self.phase("export", "--format", "csv").stdout)
        self.fortran(source.replace("+ 1", "+ 3"), flags=flags, link=False)
        self.assertIn(region["name"], self.phase("export", "--format", "csv").stdout)
        (self.folder / "phase.places").unlink()
        self.assertIn("omp parallel", self.view("tree"))


class Page(PageCase):  # ctest: plain
    def test_it_has_the_terminals_figures_and_a_bar_for_each_rank(self):
        write_run(self.folder, *slow_rank())
        self.show()
        self.assertEqual(self.page.rows("#efficiencies")[2], ["assemble", "400 ms", "", "0.44", "0.44", "1.00", "1.00"])
        self.assertEqual(self.page.rows("#losses")[0][-1], "rank 1: +225 ms in assemble")
        self.assertEqual(self.page.each("#rank-bars .stacked", """[...it.children].map(
            (part) => Math.round(10 * part.offsetWidth / it.offsetWidth))"""),
                         [[3, 7, 0], [10, 0, 0], [3, 7, 0], [3, 7, 0]])
        self.assertIn("Parallel efficiency", self.page.texts("#findings a"))

    def test_threads(self):
        write_run(self.folder, uneven_threads())
        self.show()
        self.assertEqual(self.tooltips("#thread-bars .stacked"),
                         ["Work 100 ms, At the end 300 ms", "Work 400 ms, At the end 0 ns"])
