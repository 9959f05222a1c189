"""What the benchmarks share. They print figures and never fail on one: run them on an idle machine."""
import os
import subprocess
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from support.case import clean_environment, compile_command


class Bench:
    """A scratch folder, for a `with` statement."""

    def __init__(self, title):
        print(f"\n{title}", flush=True)

    def __enter__(self):
        self._scratch = tempfile.TemporaryDirectory(prefix="phase-bench-")
        self.folder = Path(self._scratch.name)
        return self

    def __exit__(self, *error):
        self._scratch.cleanup()

    def compile(self, *sources, flags=(), link=True, output="program"):
        self.execute(*compile_command(sources, output, ["-O2", *flags], link))
        return self.folder / output

    def execute(self, *command, env=None, statuses=(0,), **options):
        """Gives `stdout`, and the whole process's `seconds` and peak resident `mib`."""
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            began = time.perf_counter()
            child = subprocess.Popen([str(word) for word in command], env=clean_environment(**(env or {})),
                                     **({"cwd": self.folder, "stdout": output, "stderr": errors} | options))
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - began
            child.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if child.returncode not in statuses:
                raise RuntimeError(f"{child.args} gave {child.returncode}:\n{errors.read().decode()}")
            return SimpleNamespace(stdout=output.read().decode(), seconds=seconds, mib=usage.ru_maxrss / 1024)


def show(what, figure, target=None, unit="", remark=""):
    """One line. `target` is the most that the figure should be."""
    verdict = "" if target is None else f"{'within' if figure <= target else 'OVER'} {target:g}"
    print(f"  {what:<58}{figure:10.2f} {unit:<6}{verdict:<13}{remark}".rstrip(), flush=True)
