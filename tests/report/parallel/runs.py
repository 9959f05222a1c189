"""Runs with MPI calls and OpenMP constructs whose figures are chosen."""
from tests.report.views.profiles import MS, Region, program
from tests.support.native import AUTOMATIC

MPI, OPENMP = AUTOMATIC | 256, AUTOMATIC | 512
SETUP, LOCAL, POINT, POLL, COLLECTIVE, TO_EACH, TOGETHER, POSTING = range(8)
PARALLEL, TASK, BARRIER, TASKWAIT, CRITICAL = range(16, 21)


def call(name, ms, calls=10, shortest_ms=None, kind=COLLECTIVE, size=8):
    shortest_ms = ms / calls if shortest_ms is None else shortest_ms
    return Region(name, ms, calls=calls, flags=MPI, kind=kind, records={"mpi-call": (
        "-", 0, size.bit_length(), calls, round(ms * MS), round(shortest_ms * MS), size * calls)})


def phase(name, *children, own_ms=0, **details):
    return Region(name, own_ms + sum(child.ms for child in children), list(children), **details)


def rank(*children, own_ms=0, init_ms=0):
    regions = [call("MPI_Init", init_ms, 1, kind=SETUP, size=0), *children]
    return program(own_ms + sum(region.ms for region in regions), *regions)


def construct(word, line, ms, *children, kind, **details):
    return Region(f"omp {word} in solve [{{a.f90}} {{{line},0}}]", ms, list(children), flags=OPENMP, kind=kind,
                  **details)


def team(elapsed_ms, threads, scheduling_ms=0, leader_idle_ms=0):
    return {"team": tuple(round(ms * MS) for ms in (elapsed_ms, elapsed_ms * threads, scheduling_ms * threads,
                                                    leader_idle_ms))}


def slow_rank(extra_ms=300, ranks=4, slow=1):
    """Each works 100 ms and the slow one more; then MPI_Allreduce takes 10 us a call."""
    works = [100 + extra_ms * (number == slow) for number in range(ranks)]
    return [rank(phase("Solve", Region("assemble", work), Region("other", 50),
                       call("MPI_Allreduce", max(works) - work + 0.1))) for work in works]


def uneven_threads():
    """200 ms serial, then thread 0 works 100 ms and thread 1 works 400."""
    return [program(600, Region("Input", 200), phase("Solve", construct(
                "parallel", 3, 400, Region("kernel", 100), kind=PARALLEL, records=team(400, 2, 0, 300)))),
            program(600, construct("parallel", 3, 400, Region("kernel", 400), kind=PARALLEL, host=("Solve",)))]
