"""Follows docs/tutorial.md: its commands and its edits, each as it stands there. No speed is asserted."""
import json
import os
import re
import shutil

from tests.support import build
from tests.support.case import Case

PAGE = (build.SOURCE / "docs" / "tutorial.md").read_text()


def blocks(step, language):
    section = re.search(rf"^## {step}\. .*?(?=^## |\Z)", PAGE, re.M | re.S)[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.M | re.S)


class Tutorial(Case):  # ctest: plain gfortran
    def follow(self, step):
        path = os.pathsep.join([str(build.PHASE.parent), os.environ["PATH"]])
        done = self.execute("bash", "-ec", "".join(blocks(step, "sh")), env={"PATH": path})
        self.assertEqual(done.stderr, "")
        return done.stdout

    def edit(self, source, step):
        for block in blocks(step, "diff"):
            old, new = (line[1:] for line in block.splitlines())
            self.assertEqual(source.read_text().count(old), 1, old)
            source.write_text(source.read_text().replace(old, new))

    def calls(self, folder):
        regions = json.loads(self.phase("export", "--format", "json", folder).stdout)["regions"]
        return {region["routine"].lower(): region["calls"] for region in regions if region.get("routine")}

    def assert_shows(self, step, output, pattern):
        """The page and the real output both have it."""
        self.assertRegex("".join(blocks(step, "text")), pattern)
        self.assertRegex(output, pattern)

    def test_each_step(self):
        self.need("gfortran")
        source = self.folder / "heat.f90"
        shutil.copy(build.SOURCE / "examples" / "heat.f90", source)

        before = self.follow(1)
        self.assert_shows(1, before, r"\n- \w+ \(heat\.f90:\d+\) takes ")
        self.assert_shows(1, before, r"Total +Self +Share +Calls +Region +Place\n")
        self.assert_shows(1, before, r" 1,000 +record.* heat\.f90:39\n")

        steps = self.follow(2)
        self.assert_shows(2, steps, r"\nheat > advance\[#\] \(1\.\.1000\)\n")
        self.assert_shows(2, steps, r"\n  Trend ")

        self.assert_shows(3, self.follow(3), r"Share +CPU time +Samples +Line +Routine +Source\n")
        self.assertIn("history = [", source.read_text().splitlines()[42 - 1])

        self.edit(source, 4)
        after = self.follow(4)
        self.assertRegex(before, r"^Mean temperature")
        self.assertEqual(after.splitlines()[0], before.splitlines()[0])
        self.assertEqual(self.calls("after"), self.calls("before"))
        self.assertEqual(self.calls("after")["record"], 1000)

        compared = self.follow(5)
        self.assert_shows(5, compared, r"Before +After +Change +% +change +Region\n")
        self.assert_shows(5, compared, r"\d.*  record\b")
