"""Runs a program with its heap tracked, and reads the records by the labels (@name) on its source lines."""
import collections
import re
import textwrap
from pathlib import Path

from tests.support import build
from tests.support.case import Case
from tests.support.native import Profile

SCANNED, THINNED, CUT_SHORT, HAS_LINES = 1, 2, 4, 8
PRELOADED = {"LD_PRELOAD": build.LIBRARIES / "libphase_heap.so"}
SITE = "module address inner_module inner_address"
ORIGIN = f"node {SITE} blocks bytes live_blocks live_bytes peak_blocks peak_bytes lost_blocks lost_bytes"
C_PRELUDE = """#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <phase.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
"""


class Heap:
    """The heap of one process. An origin's `label` is that of its line, or None."""

    def __init__(self, case, path):
        self.profile = Profile(path)
        self.overview, = self.profile.records("heap-overview", "flags end_ns peak_bytes peak_ns peak_node")
        self.origins = self.profile.records("heap-origin", ORIGIN)
        self.courses = self.profile.records("heap-course", f"{SITE} order most_bytes rises")
        self.modules = [module.name for module in self.profile.records("module", "name")]
        for index, module in enumerate(self.modules):
            sited = [record for record in self.origins + self.courses if record.module == index]
            for record, label in zip(sited, labels_at(case, module, [record.address for record in sited])):
                record.label = label
        for record in self.origins + self.courses:
            record.label = getattr(record, "label", None)
        for origin in self.origins:
            origin.path = self.path_of(origin.node)

    def path_of(self, node):
        found = self.profile.nodes[node]
        outermost = found
        while outermost.parent is not None and outermost.host is None:
            outermost = self.profile.nodes[outermost.parent]
        return (() if outermost.host is None else self.path_of(outermost.host)) + found.path

    def by_label(self, figure):
        """{label: sum of that figure}, without those that are 0."""
        sums = collections.Counter()
        for origin in self.origins:
            sums[origin.label] += getattr(origin, figure)
        return {label: total for label, total in sums.items() if label and total}


def labels_at(case, module, addresses):
    if not addresses:
        return []
    places = case.execute("addr2line", "-e", module, *map(hex, addresses)).stdout.splitlines()
    return [label_at(*re.match(r"(.*):(\d+|\?)", place).groups()) for place in places]


def label_at(file, line):
    if not Path(file).is_file() or line in "0?":
        return None
    found = re.search(r"@(\w+)", Path(file).read_text().splitlines()[int(line) - 1])
    return found and found[1]


class HeapCase(Case):
    def c_program(self, text, name="program.c", flags=(), link=False, **options):
        """Compilers may remove or join calls of the malloc family, unless told that it is not built in."""
        return self.c(C_PRELUDE + textwrap.dedent(text), name, flags=["-fno-builtin", "-pthread", *flags], link=link,
                      **options)

    def track(self, *command, **options):
        self.done = self.phase("run", "--heap", *command, **options)
        return Heap(self, self.folder / "phase.0.prof")
