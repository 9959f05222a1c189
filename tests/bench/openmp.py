"""What libphase_openmp.so adds to empty OpenMP constructs on two threads, for each runtime that is installed."""
import shutil
from statistics import median

from tests.preload.openmp.support import LIBRARY, libomp_flags
from tests.support import build
from tests.support.bench import Bench, show

PROGRAM = build.TESTS / "bench" / "programs" / "openmp.f90"
RUNS = 31
SETTINGS = {"OMP_NUM_THREADS": 2, "OMP_PROC_BIND": "true"}
TITLES = {"region": "a parallel region", "barrier": "a barrier", "critical": "a free critical section",
          "task": "a task on each thread"}


def nanoseconds(bench, **settings):
    lines = bench.execute("./program", env=SETTINGS | settings).stdout.splitlines()
    return {name: float(figure) for name, figure in map(str.split, lines)}


def compare(bench, runtime, compiler, flags=()):
    # In a file of its own, so that the compiler cannot drop the constructs around it.
    (bench.folder / "nothing.f90").write_text("subroutine nothing()\nend subroutine\n")
    bench.execute(compiler, "-O2", "-fopenmp", PROGRAM, "nothing.f90", *flags, "-o", "program")
    runs = [(nanoseconds(bench), nanoseconds(bench, LD_PRELOAD=LIBRARY)) for _ in range(RUNS)]
    for name, title in TITLES.items():
        # The cost of talking to another core drifts, so each run is compared with its neighbour.
        show(f"{runtime}, {title}", median(timed[name] / plain[name] for plain, timed in runs),
             1.15 if name == "region" else None, "x", f"over {median(plain[name] for plain, _ in runs):.0f} ns")


def main():
    with Bench("Empty OpenMP constructs on 2 threads, preloaded over plain") as bench:
        if shutil.which("gfortran"):
            compare(bench, "libgomp", "gfortran")
        if flang := shutil.which("flang-new-19"):
            compare(bench, "libomp", flang, libomp_flags(flang))


if __name__ == "__main__":
    main()
