"""Whole processes at scale, writing included, and the report on each. SCALE=10 multiplies the sizes and the targets."""
import os
import resource
from pathlib import Path

from tests.support import build
from tests.support.bench import Bench, show

SCALE = int(os.environ.get("SCALE", 1))
ROUNDS = 5 if SCALE == 1 else 1
# what, the program's word for it, how often, starts each time, most seconds, most MiB
WORK = [
    ("10 million dynamic creations of 8 names", "recreate", 10**7, 1, None, 10),
    ("a million distinct dynamic phases", "distinct", 10**6, 1, 2, 200),
    ("recursion 100,000 deep", "recursion", 10**5, 1, 0.2, 50),
    ("a million skipped stops of one name", "skipped", 10**6, 1, 0.5, 100),
    ("a million distinct phases started twice, never stopped", "twice", 10**6, 2, 4, 400),
    ("100,000 short-lived threads, four at a time", "threads", 10**5, 1, None, 30),
]


def count_starts(path):
    with open(path, "rb") as lines:
        return sum(int(line.split()[5]) for line in lines if line.startswith(b"node ") and line[5:6] != b"-")


def quickest(bench, *command, **options):
    return min((bench.execute(*command, **options) for _ in range(ROUNDS)), key=lambda done: done.seconds)


def main():
    resource.setrlimit(resource.RLIMIT_STACK, (SCALE * 8 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    with Bench("Whole processes at scale" + (f", each {SCALE} times over" if SCALE > 1 else "")) as bench:
        programs = Path(__file__).parent / "programs"
        phases = bench.compile(programs / "scale.f90")
        threads = bench.compile(programs / "threads.c", flags=["-pthread"], output="threads.out")
        for what, word, times, starts, seconds, mib in WORK:
            program = threads if word == "threads" else phases
            times, seconds, mib = times * SCALE, seconds and seconds * SCALE, mib * SCALE
            tenth = quickest(bench, program, word, times // 10)
            whole = quickest(bench, program, word, times, env={"PROFILEDIR": word})
            show(what, whole.seconds, seconds, "s", f"a tenth of the work: {tenth.seconds:.2f} s")
            show("    peak resident size", whole.mib, mib, "MiB", f"a tenth of the work: {tenth.mib:.0f} MiB")
            show("    phase report", quickest(bench, build.PHASE, "report", word).seconds, SCALE, "s")
            if (counted := count_starts(bench.folder / word / "phase.0.prof")) != times * starts:
                raise RuntimeError(f"{what}: {counted} starts were counted")


if __name__ == "__main__":
    main()
