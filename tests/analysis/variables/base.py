"""What the tests of the heap's names share."""
import collections
import json

from tests.support import build
from tests.support.case import Case

Row = collections.namedtuple("Row", "variable kind file line bytes live")


class NamesCase(Case):
    """Programs pass their arrays to `touch`, so that no optimiser can do without them."""

    def setUp(self):
        super().setUp()
        self.execute(build.CC, "-c", self.write("touch.c", "void touch_(void) {}\n"))

    def build(self, *arguments, through=()):
        self.execute(*through, build.FC, *arguments, "touch.o", "-o", "program")

    def track(self, **options):
        return self.phase("run", "--heap", "./program", **options)

    def rows(self):
        """Those of the user's code."""
        heap = json.loads(self.phase("export", "--format", "json").stdout)["heap"]
        return [Row(row["variable"], row["kind"], (row["file"] or "").rpartition("/")[2], row["line"],
                    row["allocated_bytes"], row["held_bytes"] + row["lost_bytes"])
                for row in heap if row["kind"] != "library"]

    def view(self):
        return self.phase("report", "--view", "heap", "--min-percent", "0", env={"COLUMNS": 500}).stdout

    def rows_of(self, text, *flags, name="main.f90"):
        self.build("-g", *flags, self.write(name, text).name)
        self.track()
        return self.rows()

    def thousands(self, rows):
        """{variable: thousands of bytes}, which hides the word that flang adds to a pointer's block."""
        sizes = collections.Counter()
        for row in rows:
            sizes[row.variable] += row.bytes
        return {variable: size // 1000 for variable, size in sizes.items()}
