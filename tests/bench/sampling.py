"""The cost of sampling, and of a report on many addresses."""
import statistics
from pathlib import Path

from tests.support import build
from tests.support.bench import Bench, show

PROGRAMS = Path(__file__).parent / "programs"
FILES, ROUTINES, LINES = 50, 20, 10


def sampling_cost(bench):
    program = bench.compile(PROGRAMS / "deep_chain.f90", flags=["-fno-inline"], link=False)
    sampled = {"LD_PRELOAD": build.LIBRARIES / "libphase.so", "PHASE_SAMPLE": 1}
    settings = {}, sampled, sampled | {"PHASE_SAMPLE_TIMERS": 1}
    rounds = [[bench.execute(program, env=env).seconds for env in settings] for _ in range(7)]
    for column, title in ((1, "a sampled run over a plain one"), (2, "the same with CPU timers alone")):
        low, middle, high = statistics.quantiles(times[column] / times[0] for times in rounds)
        show(title, middle, 1.02, "x", f"quartiles {low:.3f} and {high:.3f}, {rounds[0][0]:.2f} s a run")
    program = bench.compile(PROGRAMS / "interruptions.c", link=False)
    plain, cost = (min(float(bench.execute(program, env=env).stdout) for _ in range(3)) for env in ({}, sampled))
    show("time that sampling adds to a thread's interruptions", cost - plain, None, "%",
         f"{cost:.2f}% less {plain:.2f}%")


def unwinding_cost(bench):
    """The library exports no unwinder, so the program is built from its sources."""
    sources = Path(__file__).parents[2] / "src"
    program = bench.compile(PROGRAMS / "unwinding.c", *sources.glob("base/**/*.c"),
                            sources / "runtime/process/modules.c", link=False,
                            flags=[f"-I{sources}", "-D_GNU_SOURCE", "-pthread", "-ffunction-sections",
                                   "-fdata-sections", "-Wl,--gc-sections"])
    nanoseconds, frames = bench.execute(program).stdout.split()
    show(f"unwinding {frames} frames that were seen before", float(nanoseconds) / 1000, 2, "us")


def write_wide_program(folder):
    for file in range(FILES):
        body = "".join(f"x = x * {line}.5 + 1\n" for line in range(LINES))
        routines = "".join(f"subroutine r{routine}(x)\n{body}end subroutine\n" for routine in range(ROUTINES))
        (folder / f"m{file}.f90").write_text(f"module m{file}\ncontains\n{routines}end module\n")
    (folder / "main.f90").write_text("end\n")
    return [folder / "main.f90", *folder.glob("m[0-9]*.f90")]


def report_cost(bench):
    """A real profile gives the module's identity, and the samples are spread over its routines."""
    program = bench.compile(*write_wide_program(bench.folder), flags=["-O0"], link=False)
    bench.execute(build.PHASE, "run", "--sample", program)
    symbols = [line.split() for line in bench.execute("nm", "-S", "--defined-only", program).stdout.splitlines()]
    addresses = [int(start, 16) + int(size, 16) * line // LINES
                 for start, size, *_ in (words for words in symbols if len(words) == 4 and "r" in words[3][-3:]
                                         and words[2] == "T") for line in range(LINES)][:FILES * ROUTINES * LINES]
    profile = bench.folder / "phase.0.prof"
    records = profile.read_text().splitlines()[:-1]
    module, = (record.split()[1] for record in records if record.startswith("sampling "))
    samples = [f"sample 0 {module} {address} 1 4000000" for address in addresses]
    profile.write_text("\n".join([*records, *samples, "end\n"]))
    show(f"the lines view of {len(set(addresses)):,} addresses",
         min(bench.execute(build.PHASE, "report", "--view", "lines").seconds for _ in range(3)), 1, "s")


def main():
    with Bench("Sampling") as bench:
        sampling_cost(bench)
        unwinding_cost(bench)
        report_cost(bench)


if __name__ == "__main__":
    main()
