"""The base of every end-to-end test: build a program, run it in a folder of its own, and read what it wrote."""
import inspect
import os
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

from tests.support import build
from tests.support.native import Profile

SETTING_PREFIXES = ("PHASE_", "TAU_", "PROFILEDIR", "SLURM_", "PMI", "OMPI_COMM_", "OMP_", "COLUMNS", "NO_COLOR")
FREEING_COMMANDS = ("report", "export", "diff", "scale", "annotate", "pprof")


def clean_environment(**settings):
    """This process's environment without anything that steers libphase, plus `settings`."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(SETTING_PREFIXES)}
    # Programs under test leak and crash on purpose, and the crash must reach libphase's own handler.
    handlers = ":".join(f"handle_{name}=0" for name in ("segv", "sigbus", "sigfpe", "abort"))
    environment["ASAN_OPTIONS"] = f"detect_leaks=0:allocator_may_return_null=1:{handlers}"
    environment["TSAN_OPTIONS"] = f"halt_on_error=1:die_after_fork=0:allocator_may_return_null=1:{handlers}"
    environment["XDG_CACHE_HOME"] = str(build.ROOT / "tests" / "cache")
    environment["LC_ALL"] = "C.UTF-8"
    return environment | {name: str(value) for name, value in settings.items()}


def compile_command(sources, output, flags=(), link=True):
    """The compiler follows the first source's suffix."""
    suffix = Path(sources[0]).suffix
    compiler = {".c": build.CC, ".cpp": "c++"}.get(suffix, build.FC)
    if not compiler:
        raise unittest.SkipTest("no Fortran compiler")
    return [compiler, "-g", *build.SANITIZE, *build.INCLUDE_FLAGS, *sources, *flags, "-o", output,
            *(build.LINK_FLAGS if link else [])]


class Case(unittest.TestCase):
    """Each test has an empty `self.folder`, which is the working directory of all that it runs."""

    maxDiff = None

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="phase-test-")).resolve()
        self.addCleanup(shutil.rmtree, self.folder, ignore_errors=True)

    def need(self, *names):
        """The path of the first of these programs that is installed; skips the test if none is."""
        for name in names:
            if path := shutil.which(name):
                return path
        self.skipTest(f"{names[0]} is not installed")

    def fixture(self, name):
        """A file or folder in fixtures/ beside the test's own file."""
        return Path(inspect.getfile(type(self))).parent / "fixtures" / name

    def write(self, name, text):
        """Writes bytes as they are, and a string less its common indentation and first newline."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).removeprefix("\n").encode())
        return path

    def execute(self, *command, status=0, env=None, timeout=300, **options):
        """Runs a command to its end and checks its status, unless that is None. Signal N gives -N."""
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        done = subprocess.run([str(word) for word in command], env=clean_environment(**(env or {})),
                              encoding="utf-8", errors="surrogateescape", timeout=timeout, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{done.args}\n{done.stdout}\n{done.stderr}")
        return done

    def compile(self, *sources, flags=(), link=True, output="program"):
        """Builds C, C++ or Fortran sources with -g, and links libphase unless told not to."""
        self.execute(*compile_command(sources, output, flags, link))
        return self.folder / output

    def fortran(self, text, name="program.f90", **options):
        return self.compile(self.write(name, text), **options)

    def c(self, text, name="program.c", **options):
        return self.compile(self.write(name, text), **options)

    def phase(self, *arguments, **options):
        if arguments and arguments[0] in FREEING_COMMANDS:
            options["env"] = {"LSAN_OPTIONS": "detect_leaks=1"} | (options.get("env") or {})
        return self.execute(build.PHASE, *arguments, **options)

    def profile(self, folder=".", rank=0):
        return Profile(self.folder / folder / f"phase.{rank}.prof")
