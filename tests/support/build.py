"""The build under test: $PHASE_BUILD_DIR, or build/default."""
import configparser
import os
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TESTS = SOURCE / "tests"
ROOT = Path(os.environ.get("PHASE_BUILD_DIR", SOURCE / "build" / "default")).resolve()
PHASE = ROOT / "bin" / "phase"

_file = configparser.ConfigParser(interpolation=None)
_file.read_string((ROOT / "tests" / "build.ini").read_text())


def setting(name):
    """A value from build.ini.in; None if CMake found none."""
    value = _file["build"][name]
    return None if not value or value.endswith("NOTFOUND") else value


LIBRARIES = Path(setting("libraries"))
CC = setting("c_compiler")
FC = setting("fortran_compiler")
IS_GFORTRAN = setting("fortran_compiler_id") == "GNU"
SANITIZE = (setting("sanitize_flags") or "").split()
INCLUDE_FLAGS = [f"-I{SOURCE / 'include'}", f"-I{setting('modules')}"]
LINK_FLAGS = [f"-L{LIBRARIES}", f"-Wl,-rpath,{LIBRARIES}", "-lphase"]
