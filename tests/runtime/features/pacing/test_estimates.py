"""Estimates in real programs, and their mark wherever a time is shown. estimates_test.c checks the figures."""
import csv
import io
import json

from tests.report.export.cases import ExportCase
from tests.report.views.profiles import Region, columns, program, tables_of
from tests.support import build
from tests.support.case import Case
from tests.support.native import AUTOMATIC, ESTIMATED

CALLS = 300000
MODEL = f"""\
      PROGRAM MODEL
!$OMP PARALLEL NUM_THREADS(2)
      CALL SWEEP
!$OMP END PARALLEL
      END
      SUBROUTINE SWEEP
      DO 10 I = 1, {CALLS}
         CALL FLUX
         IF (MOD(I, 3) .EQ. 0) CALL LIMITER
         CALL TAU_START('Mine')
         CALL TAU_STOP('Mine')
   10 CONTINUE
      END
      SUBROUTINE FLUX
      END
      SUBROUTINE LIMITER
      END
"""


class RealProgram(Case):  # ctest: plain gfortran
    def nodes(self, **env):
        self.assertEqual(self.execute("./program", env=env).stderr, "")
        return sorted((node.name.split()[0].upper(), node.calls, bool(node.flags & ESTIMATED))
                      for node in self.profile().nodes if node.calls > 1)

    def check(self, threads):
        expected = [("FLUX", CALLS, True), ("LIMITER", CALLS // 3, True), ("MINE", CALLS, False)]
        self.assertEqual(self.nodes(PHASE_ESTIMATE=0), sorted([(*node[:2], False) for node in expected] * threads))
        self.assertEqual(self.phase("pprof").stderr, "")
        self.assertEqual(self.nodes(), sorted(expected * threads))

    def test_phase_fc_on_two_threads(self):
        (self.folder / "model.f").write_text(MODEL)
        self.phase("fc", build.FC, "-fopenmp", "model.f", "-o", "program")
        self.check(threads=2)

    def test_compiler_hooks_and_the_mark_in_taus_files(self):
        (self.folder / "model.f").write_text(MODEL)
        self.compile(self.folder / "model.f", flags=["-finstrument-functions"])
        self.check(threads=1)
        self.assertRegex(self.phase("pprof").stderr, r"are estimates.*\(2 in all\)")
        self.assertRegex(self.phase("export", "-f", "callgrind").stdout, r"\ndesc: Note: .* estimated time.* \(2\)\n")
        flat = tables_of(self.phase("report", "--view", "flat", "--min-percent", "0", "profile").stdout)[0]
        self.assertEqual(sorted(name for name in columns(flat) if "estimated" in name),
                         ["flux (estimated)", "limiter (estimated)"])


def with_flux(ms):
    return program(1000, Region("Sweep", 900, [Region("flux", ms, calls=10**7, flags=AUTOMATIC | ESTIMATED)]))


class Marks(ExportCase):
    def setUp(self):
        super().setUp()
        self.run_of(with_flux(300), with_flux(500))

    def test_terminal_views(self):
        self.run_of(with_flux(100), with_flux(100), folder="before")
        outputs = {view: self.view(view) for view in ("tree", "flat", "graph", "ranks")}
        for view, output in (outputs | {"diff": self.wide("diff", "before", ".")}).items():
            with self.subTest(view):
                self.assertRegex(output, r"flux \(.*estimated")
                self.assertNotRegex(output, r"(?<!<- )Sweep \(.*estimated")
                self.assertIn("estimated: calls are exact", output)

    def test_the_calls_between_regions_in_the_graph(self):
        self.assertRegex(self.view("graph"), r"-> flux \(estimated\)(?s:.*)<- Sweep \(estimated\)")

    def test_exports(self):
        rows = csv.DictReader(io.StringIO(self.export("csv")))
        self.assertEqual({row["name"] for row in rows if row["estimated"] == "true"}, {"flux"})
        document = json.loads(self.export("json"))
        for marked in document["regions"], document["ranks"][0]["nodes"]:
            self.assertEqual([item["name"] for item in marked if "estimated" in item["flags"]], ["flux"])
        self.assertEqual(["flux" in line for line in self.export("dot").splitlines() if "(estimated)" in line], [True])
