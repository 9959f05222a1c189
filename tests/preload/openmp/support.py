"""Builds OpenMP programs for either runtime, and runs them with libphase_openmp.so preloaded."""
import collections
import re
from pathlib import Path

from tests.support import build
from tests.support.case import Case
from tests.support.native import OPEN

LIBRARY = build.LIBRARIES / "libphase_openmp.so"
# Threads that spin would starve one another on a loaded machine.
SETTINGS = {"OMP_WAIT_POLICY": "passive", "OMP_CANCELLATION": "true"}


def libomp_flags(flang):
    """The library comes with flang, and serves the C compilers too."""
    folder = Path(flang).resolve().parents[1] / "lib"
    return [f"-L{folder}", f"-Wl,-rpath,{folder}", "-lomp"]


def kind_of(name):
    """'barrier' for a construct; other names stay as they are."""
    return re.sub(r"^omp (\w+).*", r"\1", name)


def full_path(profile, node):
    """A worker's frames continue the path of their enclosing node."""
    if node.parent is None:
        return ()
    above = profile.nodes[node.parent if node.host is None else node.host]
    return (*full_path(profile, above), kind_of(node.name))


def calls_by_path(profile):
    """{"solve > parallel > barrier": calls} over all threads."""
    calls = collections.Counter()
    for node in profile.nodes:
        if node.path:
            calls[" > ".join(full_path(profile, node))] += node.calls
    return dict(calls)


def calls_by_kind(profile):
    calls = collections.Counter()
    for name, count in profile.flat_calls().items():
        calls[kind_of(name)] += count
    return dict(calls)


def teams(profile):
    return profile.records("team", "node elapsed_ns thread_ns scheduling_ns leader_idle_ns")


class OpenMPCase(Case):
    def libomp(self):
        return libomp_flags(self.need("flang-new-19"))

    def build_with(self, compiler, source, libraries=(), flags=("-O2",), output="program"):
        """With no `libraries`, the program gets the compiler's own runtime."""
        compiler = self.need(compiler)
        self.execute(compiler, "-gdwarf-4" if "clang" in compiler else "-g", "-fopenmp", *flags,
                     *build.INCLUDE_FLAGS[:1], "-c", source, "-o", "main.o")
        has_runtime = any("omp" in Path(word).name for word in map(str, libraries))
        self.execute(compiler, "main.o", "-pthread", *libraries, *([] if has_runtime else ["-fopenmp"]), "-o", output)
        return self.folder / output

    def measure(self, *command, env=None, notes=0):
        """Gives the profile, once it is seen that the program prints the same as without the library."""
        env = SETTINGS | (env or {})
        plain = self.execute(*command, env=env | {"PHASE_ENABLE": 0, "LD_PRELOAD": env.get("LD_PRELOAD", "")})
        measured = self.execute(*command, env=env | {"LD_PRELOAD": f"{LIBRARY} {env.get('LD_PRELOAD', '')}"})
        self.assertEqual(measured.stdout, plain.stdout)
        self.assertNotEqual(plain.stdout, "")
        profile = self.profile()
        self.assertEqual(profile.violations, [])
        self.assertEqual(len(profile.notes), notes, profile.notes)
        self.assertEqual([node.path for node in profile.nodes if node.path and node.flags & OPEN], [])
        return profile
