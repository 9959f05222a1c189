"""Builds and starts programs with Debian's two MPIs."""
import json

from tests.support import build
from tests.support.case import Case

FLAVOURS = ("openmpi", "mpich")
OPEN_MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": 1, "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1, "OMPI_MCA_rmaps_base_oversubscribe": 1,
    "OMPI_MCA_hwloc_base_binding_policy": "none", "OMPI_MCA_mpi_yield_when_idle": 1, "OMPI_MCA_btl": "self,vader"}


class MpiCase(Case):
    def build_with(self, flavour, *sources, flags=(), link=False, output="program"):
        compiler = self.need(f"{'mpicc' if str(sources[0]).endswith('.c') else 'mpif90'}.{flavour}")
        self.execute(compiler, "-g", f"-I{build.SOURCE / 'include'}", *sources, *flags, "-o", output,
                     *(build.LINK_FLAGS if link else []))
        return f"./{output}"

    def launch(self, flavour, ranks, *command, timed=True, env=None, **options):
        return self.execute(*([build.PHASE, "run", "--parallel"] if timed else []), self.need(f"mpirun.{flavour}"),
                            "-n", ranks, *command, env=OPEN_MPI_SETTINGS | (env or {}), **options)

    def exported(self):
        return json.loads(self.phase("export", "--format", "json").stdout)

    def mpi_calls(self):
        """{"MPI_Send": (calls, bytes)}, summed over ranks."""
        return {region["name"]: (region["calls"], region["bytes_sent"])
                for region in self.exported()["regions"] if "mpi" in region["flags"]}
