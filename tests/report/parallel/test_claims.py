"""What the parallel view says where the simple reading of the figures would be wrong."""
import signal
from dataclasses import replace

from tests.report.parallel.runs import (BARRIER, COLLECTIVE, CRITICAL, MPI, PARALLEL, POINT, POSTING, SETUP, call,
                                        construct, phase, rank, slow_rank, team)
from tests.report.parallel.test_parallel import ParallelCase
from tests.report.views.profiles import MS, Region, columns, program, records_of, tables_of, write_profile
from tests.support.mpi import MpiCase
from tests.support.native import OPEN, PHASE

BY_SIGNAL = 1


def threads_of(*parts, elapsed_ms, scheduling_ms=0, instances=1):
    """One rank that is all one parallel region. A part is what a thread does there, up to its arrival."""
    first, *others = (construct("parallel", 3, sum(region.ms for region in part), *part, kind=PARALLEL,
                                calls=instances) for part in parts)
    first = replace(first, ms=elapsed_ms, records=team(elapsed_ms, len(parts), scheduling_ms, elapsed_ms - first.ms))
    return [rank(first), *(program(elapsed_ms, other) for other in others)]


def barrier(ms):
    return construct("barrier", 9, ms, kind=BARRIER)


def wait(name, ms, calls=10, kind=COLLECTIVE):
    return call(name, ms + 0.01, calls, shortest_ms=0.001, kind=kind)


def work(name, ms, calls=10):
    return Region(name, ms, calls=calls)


def finalize(ms):
    return call("MPI_Finalize", ms + 1, 1, kind=SETUP, size=0)


class ClaimCase(ParallelCase):
    def losses(self):
        """Those of a millisecond or more, by a short name."""
        return {loss["name"].split(" in ")[0] if loss["kind"] in ("mpi", "waiting") else loss["kind"]: loss
                for loss in self.exported()["losses"] if loss["lost_ns"] >= MS}

    def lost_ms(self):
        return {name: round(loss["lost_ns"] / MS) for name, loss in self.losses().items()}

    def culprits(self, unit="rank"):
        return {name: (loss["waits_for"][unit], loss["waits_for"]["region"]) for name, loss in self.losses().items()}

    def shares(self):
        shares = self.exported()["efficiency"][0]["shares"]
        return {key: round(share, 2) for key, share in shares.items() if share >= 0.005}


class Teams(ClaimCase):
    def test_waiting_at_the_end_after_a_critical_section_is_no_fork_and_no_threads_fault(self):
        self.run_of(threads_of(*([construct("critical", 5, 100 * at, kind=CRITICAL), work("sum", 100)]
                                 for at in range(4)), elapsed_ms=400, scheduling_ms=300))
        self.assertEqual(self.lost_ms(), {"end": 150, "omp critical": 150})
        self.assertEqual(self.culprits("thread")["end"], (None, None))

    def test_nor_is_it_if_the_threads_enter_in_another_order_each_time(self):
        self.run_of(threads_of(*[[construct("critical", 5, 150, kind=CRITICAL), work("sum", 100)]] * 4,
                               elapsed_ms=400, scheduling_ms=300, instances=4))
        self.assertEqual(self.lost_ms(), {"end": 150, "omp critical": 150})
        self.assertIn("(a.f90:3) waits for a thread that varies", self.view("parallel"))

    def test_short_regions_with_a_barrier_still_show_their_forks(self):
        self.run_of(threads_of(*[[work("sum", 50), barrier(50)]] * 2, elapsed_ms=400, scheduling_ms=350,
                               instances=9000))
        self.assertEqual(self.lost_ms(), {"fork_join": 300, "omp barrier": 50})

    def test_a_barrier_and_the_end_each_have_their_own_late_thread(self):
        for second in (2, 1):
            self.run_of(threads_of(*([work("push", 300 if at == 1 else 50), barrier(0 if at == 1 else 250),
                                      work("sort", 200 if at == second else 50)] for at in range(4)),
                                   elapsed_ms=500, scheduling_ms=0 if second == 1 else 150))
            self.assertEqual(self.lost_ms(), {"omp barrier": 188, "end": 112})
            self.assertEqual(self.culprits("thread"), {"omp barrier": (1, "push"), "end": (second, "sort")})

    def test_one_idle_thread_makes_none_of_the_others_slow(self):
        self.run_of(threads_of([], *[[work("sum", 400)]] * 3, elapsed_ms=400))
        self.assertIn("for several threads, which work up to 100 ms longer", self.sentence("thread_waiting"))

    def test_a_timer_that_stays_open_from_an_earlier_region(self):
        def thread(**details):
            return program(1001, construct("parallel", 2, 1, Region("kernel", 1), kind=PARALLEL), Region(
                "kernel", 1000, [construct("parallel", 5, 999, kind=PARALLEL, **details)], calls=0))
        self.run_of([thread(records=team(999, 2)), thread()])
        self.assertIn(("kernel", "1.00 s"), columns(self.table("ranks"), "Mean"))
        self.assertEqual(self.efficiency("kernel"), {})


class Hybrid(ClaimCase):
    def exchange(self, ms, folder="."):
        self.run_of(threads_of(*[[phase("halo", wait("MPI_Recv", ms, kind=POINT))]] * 4, elapsed_ms=ms + 1),
                    threads_of(*[[work("pack", ms), phase("halo", wait("MPI_Send", 0, kind=POINT))]] * 4,
                               elapsed_ms=ms + 1), folder=folder)

    def test_threads_that_wait_in_mpi_side_by_side(self):
        self.exchange(1000)
        self.assertEqual(self.lost_ms()["MPI_Recv"], 500)
        self.assertEqual(self.shares(), {"computing": 0.5, "mpi_waiting": 0.5})
        self.assertEqual(self.culprits()["MPI_Recv"], (1, "pack"))

    def test_work_inside_a_parallel_region_leaves_out_mpi(self):
        self.exchange(1000, "before")
        self.exchange(2000, "after")
        changes = dict(columns(tables_of(self.wide("diff", "before", "after"))[0], "Work change"))
        self.assertEqual((changes["pack"], changes["halo"]), ("+1.00 s", "0"))

    def test_threads_that_compute_while_one_is_in_mpi(self):
        self.run_of(*[threads_of([wait("MPI_Recv", 499.99, kind=POINT)], *[[work("calc", 500)]] * 3,
                                 elapsed_ms=500)] * 2)
        self.assertEqual(self.efficiency()["parallel"], 0.75)
        self.assertEqual(self.shares(), {"computing": 0.75, "mpi_waiting": 0.25})
        self.assertEqual(self.lost_ms(), {"MPI_Recv": 125})

    def test_threads_that_are_idle_while_one_is_in_mpi_lose_that_time_once(self):
        for caller, idle in ((0, [barrier]), (1, [barrier]), (0, []), (1, [])):
            self.run_of(*(threads_of(*([work("calc", ms), *([wait("MPI_Allreduce", 600 - ms)] if at == caller else
                                                            [how(600 - ms) for how in idle])] for at in range(2)),
                                     elapsed_ms=601) for ms in (200, 600)))
            self.assertEqual(self.shares(), {"computing": 0.67, "mpi_waiting": 0.33})
            self.assertEqual(self.efficiency()["load_balance"], 0.667)
            self.assertEqual({name: ms for name, ms in self.lost_ms().items() if ms > 1}, {"MPI_Allreduce": 200})
            self.assertEqual(self.culprits()["MPI_Allreduce"], (1, "calc"))


class LateRanks(ClaimCase):
    def test_a_collective_of_some_ranks_waits_for_one_of_those(self):
        self.run_of(*(rank(work("ocean", ms), wait("MPI_Allreduce", 600 - ms)) for ms in (200, 600)),
                    *(rank(work("air", ms), wait("MPI_Barrier", 600 - ms)) for ms in (600, 400)))
        self.assertEqual(self.culprits(), {"MPI_Allreduce": (1, "ocean"), "MPI_Barrier": (2, "air")})
        self.assertIn("waits for rank 2: +100 ms in air", self.view("parallel"))

    def test_no_delay_outlasts_a_collective_of_all(self):
        def steps(at, around):
            chem, rad = 400 if at == 1 else 40, 240 if at == 2 else 40
            return rank(*around(work("chem", chem), wait("MPI_Allreduce", 400 - chem)), work("rad", rad),
                        wait("MPI_Sendrecv", 200 * (at == 3), kind=POINT), finalize(200 * (at < 2)))
        for around in (lambda *regions: regions, lambda *regions: [phase("first", *regions, calls=10)]):
            self.run_of(*(steps(at, around) for at in range(4)))
            self.assertEqual(self.culprits(), {"MPI_Allreduce": (1, "chem"), "MPI_Sendrecv": (2, "rad"),
                                               "MPI_Finalize": (2, "rad")})

    def test_what_follows_a_call_delays_it_only_in_a_loop(self):
        for calls, culprit in ((10, (1, "late")), (1, (None, None))):
            self.run_of(*(rank(wait("MPI_Sendrecv", 300 * (at == 0), calls, POINT),
                               work("late", 100 + 300 * at, calls)) for at in range(2)))
            self.assertEqual(self.culprits()["MPI_Sendrecv"], culprit)

    def test_a_region_of_one_rank_may_stand_anywhere(self):
        self.run_of(*(rank(*[work("output", 300, 1)] * (at == 2), wait("MPI_Barrier", 300 * (at != 2), 1),
                           work("solve", 100, 1), wait("MPI_Allreduce", 0, 1)) for at in range(3)))
        self.assertEqual(self.culprits(), {"MPI_Barrier": (2, "output")})

    def test_an_idle_master_makes_no_worker_slow(self):
        self.run_of(rank(wait("MPI_Recv", 500, kind=POINT)), *(rank(work("job", 500 + at / 10)) for at in range(3)))
        self.assertEqual(self.culprits(), {"MPI_Recv": (None, "job")})
        self.assertIn("for several ranks, which spend up to 125 ms more than the mean in 'job'",
                      self.sentence("mpi_waiting"))

    def test_nobody_is_named_if_the_sender_could_be_either_of_two(self):
        self.run_of(rank(work("ocean", 600)), rank(work("air", 500), own_ms=100),
                    rank(wait("MPI_Recv", 500, kind=POINT), own_ms=100))
        self.assertEqual(self.culprits(), {"MPI_Recv": (None, None)})

    def test_the_call_that_ranks_hang_in(self):
        hung = Region("MPI_Allreduce", 900, flags=MPI | OPEN, kind=COLLECTIVE)
        self.run_of(*(rank(Region("calc", 100), Region("stuck", 900, flags=PHASE | OPEN) if at == 1 else hung)
                      for at in range(3)))
        self.assertEqual(self.sentence("mpi_waiting"), "Ranks wait 60% of the run in MPI_Allreduce, mostly for rank 1, "
                                                       "which spends 600 ms more than the mean in 'stuck'")

    def test_ranks_that_finish_early_wait_in_the_shares_too(self):
        self.run_of(*(rank(Region("output", 100 + 500 * (at == 0)), finalize(500 * (at > 0))) for at in range(5)))
        self.assertEqual(self.shares(), {"computing": 0.33, "mpi_waiting": 0.67})
        self.assertRegex(self.view("parallel"), r"100\.0% +0\.0% .* 0\n600 ms +16\.7% +83\.3% .* 1\n")

    def test_a_rank_that_died_waits_for_nobody(self):
        for number, ms in enumerate((100, 900)):
            names, records = records_of([rank(Region("calc", ms), call("MPI_Barrier", 0.001))])
            records["process"] = [(number, 2, 0, 1, 7, 1, 2, BY_SIGNAL, signal.SIGSEGV.value, 20000, 0)]
            write_profile(self.folder / f"phase.{number}.prof", names, records)
        self.assertEqual(self.shares(), {"computing": 1})

    def test_turns_are_not_claimed_for_ranks_that_wait_for_others(self):
        self.run_of(*slow_rank())
        for chosen in ("0", "2,3"):
            self.assertRegex(self.view("parallel", "--rank", chosen), r"Ranks wait 67% of the run in MPI_Allreduce\.")
        for own_ms, shortest_ms in ((900, 300), (100, 0.001)):
            self.run_of(*[rank(call("MPI_Barrier", 600, 2, shortest_ms), own_ms=own_ms)] * 2, folder="parents")
            self.assertRegex(self.view("parallel", "parents"), r"Ranks wait \d+% of the run in MPI_Barrier\.")

    def test_only_calls_that_can_wait_are_marked_so(self):
        self.run_of(*[rank(call("MPI_Isend", 9, kind=POSTING), call("MPI_Wait", 20, kind=POINT), init_ms=5)] * 2)
        self.assertEqual(columns(self.table("ranks"))[-3:], ["MPI_Wait (waiting)", "MPI_Isend (MPI)", "MPI_Init (MPI)"])


class Disabled(MpiCase):  # ctest: plain
    def test_calls_that_were_not_timed_get_a_note(self):
        source = self.write("a.c", """
            #include <mpi.h>
            #include <phase.h>
            int main(void) {
                phase_disable();
                MPI_Init(0, 0);
                MPI_Barrier(MPI_COMM_WORLD);
                MPI_Barrier(MPI_COMM_WORLD);
                phase_enable();
                MPI_Barrier(MPI_COMM_WORLD);
                return MPI_Finalize();
            }
            """)
        self.launch("mpich", 2, self.build_with("mpich", source, link=True))
        self.assertRegex(self.phase("report", "--view", "parallel").stdout,
                         r" 4  MPI calls were made while timing was disabled")
