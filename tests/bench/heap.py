"""The cost of tracking the whole heap, and of the scan at the end."""
import time
from pathlib import Path

from tests.support import build
from tests.support.bench import Bench, show

PROGRAM = Path(__file__).parent / "programs" / "heap.f90"
TRACKED = {"LD_PRELOAD": build.LIBRARIES / "libphase_heap.so"}


def pair_cost(bench, program, title, *arguments, threads=1, target=None):
    rounds = [[float(bench.execute(program, *arguments, env=env | {"OMP_NUM_THREADS": threads}).stdout)
               for env in ({}, TRACKED)] for _ in range(5)]
    plain, tracked = map(min, zip(*rounds))
    show(title, tracked / plain, target, "x", f"{tracked:.1f} ns over {plain:.1f}")


def live_blocks(bench, program, mode, blocks):
    """Gives the seconds from the start to the end of main and from there on, and the peak resident MiB."""
    def measure(env):
        began = time.monotonic()
        done = bench.execute(program, mode, blocks, env=env)
        return float(done.stdout) - began, began + done.seconds - float(done.stdout), done.mib
    return [min(figures) for figures in zip(*(measure({}) for _ in range(2)))], \
        [min(figures) for figures in zip(*(measure(TRACKED) for _ in range(2)))]


def main():
    with Bench("The whole heap") as bench:
        program = bench.compile(PROGRAM, flags=["-fopenmp", "-fno-inline"], link=False)
        pair_cost(bench, program, "ALLOCATE and DEALLOCATE of 800 bytes, over plain", "pairs", 100, target=2.5)
        pair_cost(bench, program, "the same on two threads", "pairs", 100, threads=2, target=2.5)
        pair_cost(bench, program, "of 80,000 bytes", "pairs", 10000, target=2.5)
        pair_cost(bench, program, "the same on two threads", "pairs", 10000, threads=2, target=2.5)
        pair_cost(bench, program, "of 800,000 bytes, never touched, on two threads", "pairs", 100000, threads=2)
        library = bench.compile(PROGRAM, flags=["-fopenmp", "-fno-inline", "-Os"], link=False, output="library")
        pair_cost(bench, library, "a copy of 80 bytes that the Fortran runtime makes", "copies", 10)
        _, few = live_blocks(bench, program, "list", 1000000)
        plain, many = live_blocks(bench, program, "list", 10000000)
        show("memory for each of ten million live blocks", (many[2] - plain[2]) * 2**20 / 1e7, 48, "bytes")
        show("time for each of them, over that for a million", many[0] / few[0] / 10, 1.5, "x",
             f"{many[0]:.2f} s, plain {plain[0]:.2f} s")
        show("scanning them, as a list in order", many[1], 5, "s")
        show("as a list that jumps about", live_blocks(bench, program, "scattered", 10000000)[1][1], 5, "s")


if __name__ == "__main__":
    main()
