"""What timers in every routine cost a program of tiny routines, over the same binary with PHASE_ENABLE=0."""
from statistics import median

from tests.support import build
from tests.support.bench import Bench, show

PROGRAM = build.TESTS / "bench" / "programs" / "tiny.f90"
CALLS, ROUNDS = 3500000, 61
SETTINGS = {"off": {"PHASE_ENABLE": 0}, "as it comes": {}, "TAU_THROTTLE=1": {"TAU_THROTTLE": 1},
            "PHASE_ESTIMATE=0": {"PHASE_ESTIMATE": 0}}


def compare(bench, title, program):
    rounds = [{name: bench.execute(program, env=env).seconds for name, env in SETTINGS.items()} for _ in range(ROUNDS)]
    off_ns = median(seconds["off"] for seconds in rounds) / CALLS * 1e9
    for name in list(SETTINGS)[1:]:
        show(f"{title}, {name}", median(seconds[name] / seconds["off"] for seconds in rounds),
             None if name == "PHASE_ESTIMATE=0" else 1.25, "x", f"over {off_ns:.0f} ns a call")


def main():
    with Bench("Routines of 10 to 40 ns, over the same binary switched off") as bench:
        bench.execute(build.PHASE, "fc", build.FC, "-O2", PROGRAM, "-o", "rewritten")
        compare(bench, "phase fc", "./rewritten")
        if build.IS_GFORTRAN:
            compare(bench, "-finstrument-functions", bench.compile(PROGRAM, flags=["-finstrument-functions"]))


if __name__ == "__main__":
    main()
