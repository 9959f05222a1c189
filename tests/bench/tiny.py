"""What timers in every routine cost a program of tiny routines, over the same binary with PHASE_ENABLE=0."""
from tests.support import build
from tests.support.bench import Bench, show

PROGRAM = build.TESTS / "bench" / "programs" / "tiny.f90"
CALLS, ROUNDS = 14000000, 9
SETTINGS = {"off": {"PHASE_ENABLE": 0}, "as it comes": {}, "TAU_THROTTLE=1": {"TAU_THROTTLE": 1},
            "PHASE_ESTIMATE=0": {"PHASE_ESTIMATE": 0}}


def compare(bench, title, program):
    rounds = [{name: bench.execute(program, env=env).seconds for name, env in SETTINGS.items()} for _ in range(ROUNDS)]
    best = {name: min(seconds[name] for seconds in rounds) for name in SETTINGS}
    off = best.pop("off")
    for name, seconds in best.items():
        show(f"{title}, {name}", seconds / off, None if name == "PHASE_ESTIMATE=0" else 1.25, "x",
             f"{seconds / CALLS * 1e9:.1f} ns a call over {off / CALLS * 1e9:.1f} ns")


def main():
    with Bench("Routines of 10 to 40 ns, over the same binary switched off") as bench:
        bench.execute(build.PHASE, "fc", build.FC, "-O2", PROGRAM, "-o", "rewritten")
        compare(bench, "phase fc", "./rewritten")
        if build.IS_GFORTRAN:
            compare(bench, "-finstrument-functions", bench.compile(PROGRAM, flags=["-finstrument-functions"]))


if __name__ == "__main__":
    main()
