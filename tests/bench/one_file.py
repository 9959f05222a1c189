"""Reading a generated file that holds a run of 100,000 ranks."""
import re

from tests.report.views.profiles import Region, program, records_of, write_profile
from tests.support import build
from tests.support.bench import Bench, show

RANKS, VARIANTS, PHASES, ROUTINES = 100_000, 16, 10, 9
GATHERED = 256


def variant(bench, number):
    """A rank's file, as the parts around its process record, and with no checksum for that record."""
    phases = [Region(f"Phase {chr(65 + i)}", 100 + number,
                     [Region(f"solver_module::routine_{chr(97 + i)}{chr(97 + j)}", 10 + number / 10, calls=100, flags=0)
                      for j in range(ROUTINES)]) for i in range(PHASES)]
    path = bench.folder / "variant"
    write_profile(path, *records_of([program(2000, *phases)]))
    first, _, rest = path.read_bytes().split(b"\n", 2)
    return first, re.sub(rb" process=\w+", b"", rest)


def main():
    with Bench(f"One file of {RANKS:,} ranks with {PHASES * (ROUTINES + 1)} regions each") as bench:
        variants = [variant(bench, number) for number in range(VARIANTS)]
        path = bench.folder / "phase.0.prof"
        with open(path, "wb") as file:
            for rank in range(RANKS):
                first, rest = variants[rank % VARIANTS]
                file.write(b"%s\nprocess %d %d 0 1 7 1 2 0 0 20000 %d\n%s" % (first, rank, RANKS, GATHERED, rest))
        show("the file", path.stat().st_size / 2**20, unit="MiB")
        for command in (["report"], ["report", "--view", "ranks"], ["export", "-o", "page.html"], ["pprof", "-s"],
                        ["report", "--rank", RANKS - 1]):
            done = bench.execute(build.PHASE, *command)
            show(" ".join(map(str, ["phase", *command])), done.seconds, 20, "s")
            show("    peak resident size", done.mib, 100, "MiB")
            if command == ["report"] and not re.search(r"\b100,?000 ranks", done.stdout):
                raise RuntimeError(f"not every rank was read:\n{done.stdout}")


if __name__ == "__main__":
    main()
