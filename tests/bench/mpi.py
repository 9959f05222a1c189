"""What timing adds to an MPI call, in floors: two library calls that only read the clock."""
import shutil
from pathlib import Path

from tests.support import build
from tests.support.bench import Bench, show
from tests.support.mpi import FLAVOURS, OPEN_MPI_SETTINGS

PROGRAMS = Path(__file__).parent / "programs"
CALLS = ("MPI_Allreduce", "MPI_Barrier", "MPI_Irecv, MPI_Isend or MPI_Waitall")
REPEATS = 3


def least_times(bench, *command):
    runs = [bench.execute(*command, env=OPEN_MPI_SETTINGS).stdout.split()[:1 + len(CALLS)] for _ in range(REPEATS)]
    return [min(map(float, column)) for column in zip(*runs)]


with Bench("MPI calls from Fortran on one rank: floors that timing adds") as bench:
    floor = bench.compile(PROGRAMS / "floor.c", flags=["-shared", "-fPIC", f"-I{build.SOURCE / 'src'}"], link=False,
                          output="libfloor.so")
    for flavour in FLAVOURS:
        if not shutil.which(f"mpif90.{flavour}"):
            print(f"  {flavour} is not installed")
            continue
        bench.execute(f"mpif90.{flavour}", "-O2", PROGRAMS / "mpi_calls.F90", floor, "-o", "calls")
        launch = (f"mpirun.{flavour}", "-n", 1, "./calls")
        floor_ns, *plain = least_times(bench, *launch)
        _, *timed = least_times(bench, build.PHASE, "run", "--parallel", *launch)
        for name, before, after in zip(CALLS, plain, timed):
            show(f"{flavour}, {name}", (after - before) / floor_ns, 2.5,
                 remark=f"{before:5.1f} ns plain, {after:.1f} timed; the floor is {floor_ns:.1f}")
