"""Whole processes at scale, writing included, and the report on each."""
from pathlib import Path

from tests.support import build
from tests.support.bench import Bench, show

ROUNDS = 5
# what, the program's word for it, how often, starts each time, most seconds, most MiB
WORK = [
    ("10 million dynamic creations of 8 names", "recreate", 10**7, 1, None, 10),
    ("a million distinct dynamic phases", "distinct", 10**6, 1, 2, 200),
    ("recursion 100,000 deep", "recursion", 10**5, 1, 0.2, 50),
    ("a million skipped stops of one name", "skipped", 10**6, 1, 0.5, 100),
    ("a million distinct phases started twice, never stopped", "twice", 10**6, 2, 4, 400),
]


def count_starts(path):
    with open(path, "rb") as lines:
        return sum(int(line.split()[5]) for line in lines if line.startswith(b"node ") and line[5:6] != b"-")


def quickest(bench, *command, **options):
    return min((bench.execute(*command, **options) for _ in range(ROUNDS)), key=lambda done: done.seconds)


def main():
    with Bench("Whole processes at scale") as bench:
        program = bench.compile(Path(__file__).parent / "programs" / "scale.f90")
        for what, word, times, starts, seconds, mib in WORK:
            tenth = quickest(bench, program, word, times // 10)
            whole = quickest(bench, program, word, times, env={"PROFILEDIR": word})
            show(what, whole.seconds, seconds, "s", f"a tenth of the work: {tenth.seconds:.2f} s")
            show("    peak resident size", whole.mib, mib, "MiB", f"a tenth of the work: {tenth.mib:.0f} MiB")
            show("    phase report", quickest(bench, build.PHASE, "report", word).seconds, 1, "s")
            if (counted := count_starts(bench.folder / word / "phase.0.prof")) != times * starts:
                raise RuntimeError(f"{what}: {counted} starts were counted")


if __name__ == "__main__":
    main()
