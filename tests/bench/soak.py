"""Samples a restless program at the highest rate, again and again, and counts hangs, crashes and bad profiles.

Usage: python3 -m tests.bench.soak [MINUTES]
"""
import argparse
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from tests.support import build
from tests.support.bench import Bench, show
from tests.support.case import Profile, clean_environment

PROGRAMS = Path(__file__).parent / "programs"
RUN_SECONDS, HANG_SECONDS = 2, 60


class Failure(Exception):
    pass


def run_phase(folder, *arguments):
    """In a process group of its own, so that a hang can be ended with all its children."""
    with subprocess.Popen([build.PHASE, *map(str, arguments)], cwd=folder, env=clean_environment(TAU_EBS_PERIOD=100),
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace",
                          start_new_session=True) as process:
        try:
            errors = process.communicate(timeout=HANG_SECONDS)[1]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise Failure(f"phase {arguments[0]} hung") from None
    if process.returncode != 0:
        raise Failure(f"phase {arguments[0]} gave {process.returncode}:\n{errors[-2000:]}")


def sample_once(folder, program, library):
    """Gives the number of samples."""
    run_phase(folder, "run", "--sample", program, RUN_SECONDS, library)
    run_phase(folder, "report", "--view", "lines")
    records = Profile(folder / "phase.0.prof").records("sample", "node module address count")
    if not records:
        raise Failure("the profile has no samples")
    return sum(record.count for record in records)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("minutes", type=float, nargs="?", default=1)
    seconds = 60 * parser.parse_args().minutes
    runs = samples = failures = 0
    with Bench("Soak") as bench:
        program = bench.compile(PROGRAMS / "soak.c", flags=["-pthread", "-ldl"])
        library = bench.compile(PROGRAMS / "soak_library.c", flags=["-shared", "-fPIC"], link=False, output="soak.so")
        folder, end = bench.folder / "run", time.monotonic() + seconds
        while time.monotonic() < end:
            folder.mkdir()
            runs += 1
            try:
                samples += sample_once(folder, program, library)
            except Failure as failure:
                failures += 1
                print(f"  run {runs}: {failure}", flush=True)
            shutil.rmtree(folder)
    show("runs", runs)
    show("samples", samples)
    show("failures", failures, 0)
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
