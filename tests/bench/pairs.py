"""The cost of a start/stop pair, as a ratio to two library calls that only read the clock, in the same run."""
import re
import shutil
from collections import namedtuple
from pathlib import Path

from tests.support import build
from tests.support.bench import Bench, show

PROGRAMS = Path(__file__).parent / "programs"
PAIRS, ROUNDS = 50000, 201  # the first as in pairs.F90
IN_FULL = {"PHASE_ESTIMATE": 0}
OPENMP = {"OMP_PROC_BIND": "true", "OMP_WAIT_POLICY": "passive"}

Row = namedtuple("Row", "what case target env program", defaults=(None, {}, "serial"))
ROWS = [
    Row("by name, a literal of 30 characters", "name", 1.15),
    Row("by handle", "handle", 1.15),
    Row("by name, from a variable", "variable", 1.2),
    Row("by name, through the module libphase", "module", 1.2),
    Row("by name, through the module libphase_tau", "tau-module", 1.2),
    Row("by name, on the initial thread of an OpenMP program", "name", 1.2, OPENMP, "threaded"),
    Row("by name, on an OpenMP worker", "worker-name", 1.2, OPENMP | {"OMP_PROC_BIND": "false"}, "threaded"),
    Row("the same, bound to its core", "worker-name", 1.2, OPENMP, "threaded"),
    Row("the same, where teams may nest", "worker-name", None, OPENMP | {"OMP_MAX_ACTIVE_LEVELS": 2}, "threaded"),
    Row("create dynamic + start + stop, 8 padded names", "dynamic", 1.3),
    Row("by name, 1,000 siblings in scattered order", "siblings", 1.5),
    Row("the same, all names from one buffer", "buffered", 2.0),
    Row("numbered phase, 8 numbers", "numbered", 1.5),
    Row("an empty routine from phase fc, timed in full", "rewritten", 1.15, IN_FULL),
    Row("the same, estimated", "rewritten"),
    Row("the same, throttled", "rewritten", None, {"TAU_THROTTLE": 1}),
    Row("by name, throttled", "name", None, {"TAU_THROTTLE": 1}),
    Row("switched off by PHASE_ENABLE=0", "name", 0.2, {"PHASE_ENABLE": 0}),
    Row("for scale: two library calls that do nothing", "idle"),
]
HOOKED_ROWS = [
    Row("an empty routine with -finstrument-functions, in full", "hooked", 1.15, IN_FULL),
    Row("the same for eight routines in mixed order", "hooked-mixed", None, IN_FULL),
    Row("one routine, estimated", "hooked"),
    Row("one routine, excluded by TAU_SELECT_FILE", "hooked", None, {"TAU_SELECT_FILE": "select.tau"}),
]
GPTL_ROWS = [Row(f"GPTL {what}", f"gptl-{case}", program="peer") for what, case in (
    ("by name", "name"), ("by handle", "handle"), ("by name, 8 padded names", "dynamic"),
    ("by name, 1,000 siblings", "siblings"))]


def instructions_per_round(bench, row):
    def total(rounds):
        bench.execute("valgrind", "--tool=callgrind", "--callgrind-out-file=counts", f"./{row.program}", rounds,
                      row.case, env=row.env)
        return int(re.search(r"^summary: (\d+)", (bench.folder / "counts").read_text(), re.MULTILINE)[1])
    return (total(6) - total(3)) / 3


def show_row(bench, row, floor_instructions=None):
    """Each round runs the floor too, so its instructions are taken off."""
    base, cost = map(float, bench.execute(f"./{row.program}", ROUNDS, row.case, env=row.env).stdout.split()[1:3])
    remark = f"{cost:5.1f} ns over {base:.1f} ns"
    if floor_instructions:
        remark += f", {(instructions_per_round(bench, row) - floor_instructions) / PAIRS:.0f} instructions"
    show(row.what, cost / base, row.target, "x", remark)


def gptl_flags():
    include, fortran, core = (build.setting(f"gptl_{name}") for name in ("include", "fortran_library", "library"))
    if not (include and fortran and core):
        return []
    return ["-DGPTL", f"-I{include}", fortran, core, f"-Wl,-rpath,{Path(core).parent}"]


def build_programs(bench):
    bench.execute(build.CC, "-O2", "-shared", "-fPIC", f"-I{build.SOURCE / 'src'}", PROGRAMS / "floor.c",
                  "-o", "floor.so")
    routines = PROGRAMS / "routines.F90"
    bench.execute(build.PHASE, "fc", build.FC, "-O2", "-c", "-DREWRITTEN", routines, "-o", "rewritten.o")
    bench.compile(routines, flags=["-c", *["-finstrument-functions"] * build.IS_GFORTRAN], link=False,
                  output="hooked.o")
    sources = [PROGRAMS / "pairs.F90", *(bench.folder / name for name in ("floor.so", "rewritten.o", "hooked.o"))]
    bench.compile(*sources, output="serial")
    bench.compile(*sources, flags=["-fopenmp"], output="threaded")
    if gptl_flags():
        bench.compile(*sources, flags=gptl_flags(), output="peer")
    (bench.folder / "select.tau").write_text("BEGIN_EXCLUDE_LIST\nhooked#\nEND_EXCLUDE_LIST\n")


def main():
    with Bench("A start/stop pair, called from Fortran, over two library calls that only read the clock") as bench:
        build_programs(bench)
        floor = Row("the floor itself", "floor")
        floor_instructions = instructions_per_round(bench, floor) / 2 if shutil.which("valgrind") else None
        for row in [floor, *ROWS, *HOOKED_ROWS * build.IS_GFORTRAN, *GPTL_ROWS * bool(gptl_flags())]:
            show_row(bench, row, floor_instructions)
        show_row(bench, Row("by name, with CPU_TIME", "name", None, {"TAU_METRICS": "TIME:CPU_TIME"}))
        show_row(bench, Row("two threads at once, over one thread", "two-name", 1.1, OPENMP, "threaded"))
        show_row(bench, Row("for scale: the same for the floor", "two-floor", None, OPENMP, "threaded"))
        if not floor_instructions:
            print("  valgrind was not found; install it to count instructions too")
        if not gptl_flags():
            print("  GPTL was not found; configure with -DCMAKE_PREFIX_PATH=... to time it too")


if __name__ == "__main__":
    main()
