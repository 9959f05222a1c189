"""How a program is spelt changes nothing that `phase fc` measures, and no code parts a directive from its statement."""
import collections
import random
import re
import shutil

from tests.instrument.base import EVERYTHING, InstrumentCase
from tests.instrument.respell import CASES, respell
from tests.support import build

# These need arguments, signals, MPI or other files, or are no programs.
UNSUITABLE = {"kernels.f90", "names.f90", "unmodified.f90", "09-node-dump/prog.f90", "modules-0.1/*",
              "bindings.F90", "ranks.f", "libraries.f90", "named.f90", "merged.f90"}
FIXTURES = [path for path in sorted(build.TESTS.glob("**/fixtures/**/*.[fF]*")) if not any(map(path.match, UNSUITABLE))]
GOVERNING = re.compile(r"[c*!](\$omp.(parallel )?(do|simd|atomic)|\$acc.(parallel )?loop|gcc\$ unroll|dir\$ ivdep)",
                       re.I)


def with_counting_clock(text):
    """A loop that waits for the clock then runs equally often each time."""
    text = text.replace("call system_clock(t0, rate)", "t0 = 0; t = 0; rate = 1000")
    return text.replace("call system_clock(t)", "t = t + 1")


class SpellingCase(InstrumentCase):
    def measure(self, fixture, text, origins):
        """All that a build of the text with everything on shows, by the fixture's own line numbers."""
        for old in self.folder.glob("*.prof"):
            old.unlink()
        self.write(fixture.name, text)
        self.fc("-fopenmp", fixture.name, "-o", "program", select=self.select(*EVERYTHING))
        done = self.execute("./program", status=None, env={"OMP_NUM_THREADS": 2})
        profile = self.profile(rank=int(next(self.folder.glob("phase.*.prof")).name.split(".")[1]))
        calls = collections.Counter()
        for node in profile.nodes:
            if node.path:
                name = node.path[-1]
                if fixture.name in name and (loop := re.match(r"(Loop: \S+) \[\{.*?\} \{(\d+),", name)):
                    name = f"{loop[1]} {origins[int(loop[2])]}"
                calls[re.sub(r" \[\{.*", "", name)] += node.calls
        counts = {}
        for row in sorted(profile.records("line", "path line count", {"path"}), key=lambda row: row.line):
            if row.path.endswith(fixture.name):
                counts.setdefault(origins[row.line], row.count)
        blocks = collections.Counter()
        for row in profile.records("allocation", "node site line blocks bytes live_blocks live_bytes", {"site"}):
            blocks[row.site, "all"] += row.bytes
            blocks[row.site, "live"] += row.live_bytes
        output = re.sub(r"(Memory|Heap|load|Switches).*", "", done.stdout)  # these vary from run to run
        return {"status": done.returncode, "output": output, "calls": dict(calls), "blocks": dict(blocks)}, counts

    def compare_spellings(self, fixtures):
        self.assertTrue(fixtures)
        for fixture in fixtures:
            for included in fixture.parent.glob("*.inc"):
                shutil.copy(included, self.folder)
            text = with_counting_clock(fixture.read_text())
            expected, counts = self.measure(fixture, text.encode(), range(text.count("\n") + 2))
            self.assertTrue(counts and expected["calls"], fixture)
            for case in CASES:
                with self.subTest(f"{fixture.relative_to(build.TESTS)} in {case} case"):
                    seed = random.Random(f"{fixture.parent.name} {fixture.name} {case}")
                    found, found_counts = self.measure(fixture, *respell(text, fixture.suffix == ".f", case, seed))
                    self.assertEqual(found, expected)
                    # A cut may give a line of its own to a statement that shared one.
                    self.assertEqual({line: found_counts.get(line) for line in counts}, counts)


class SpellingOfConstructs(SpellingCase):  # ctest: no-tsan
    def test_fixtures_of_the_rewriter(self):
        self.compare_spellings([path for path in FIXTURES if "instrument" in path.relative_to(build.TESTS).parts])


class SpellingOfOtherPrograms(SpellingCase):  # ctest: no-tsan gfortran
    def test_all_other_fixtures(self):
        self.compare_spellings([path for path in FIXTURES if "instrument" not in path.relative_to(build.TESTS).parts])


class GovernedStatements(InstrumentCase):
    """The texts are read here as a person would, without the scanner's help."""

    def governed_lines(self, text, is_fixed):
        """What follows each directive that applies to the next statement, less labels, blanks and comments."""
        found, is_awaited = [], False
        for line in text.replace("\r", "").split("\n"):
            line = line if is_fixed else line.lstrip()
            if GOVERNING.match(line):
                is_awaited = True
            elif is_awaited and line.strip() and line[0] not in ("Cc*!#" if is_fixed else "!#"):
                found.append(re.sub(r"!.*|[\s\d]", "", line))
                is_awaited = False
        return found

    def test_each_directive_keeps_its_statement(self):
        checked = 0
        for name in "directives.f", "threads.F90":
            text, is_fixed = self.fixture(name).read_text(), name.endswith(".f")
            text = text.replace("*$OMP ATOMIC", "*$OMP0ATOMIC")  # which flang cannot compile
            last = text.count("\n")
            # Code before every line, and a range from every line, leave no gap untried.
            select = self.select(*EVERYTHING, *(f'file="*" line={line} code="continue"' for line in range(1, last)),
                                 *(f'timer name="T" file="*" line={line} to line={line}' for line in range(1, last)))
            for seed in range(12):
                source = respell(text, is_fixed, list(CASES)[seed % len(CASES)], random.Random(seed))[0]
                output = self.phase("instrument", "--select", select, self.write(name, source)).stdout
                self.assertIn("phase_auto_start", output)
                expected = self.governed_lines(source.decode(), is_fixed)
                self.assertEqual(self.governed_lines(output, is_fixed), expected, seed)
                checked += len(expected)
        self.assertGreater(checked, 100)

    def test_directives_that_this_compiler_lacks(self):
        for directive, statements in (
                ("!$OMP ATOMIC", ["BUMP(N)"]),
                ("!$OMP ATOMIC COMPARE CAPTURE", ["M = N", "IF (N == 1) THEN", "N = 2", "END IF", "!$OMP END ATOMIC"]),
                ("!$OMP ALLOCATE(A)", ["ALLOCATE (A(N), B(N), STAT=M)"]),
                ("!$OMP REVERSE", ["DO I = 1, 2", "END DO"]),
                ("!DEC$ FORCEINLINE", ["CALL S"])):
            lines = ["REAL, ALLOCATABLE :: A(:), B(:)", "N = 1", directive, *statements, "N = 3", "END"]
            select = self.select(*EVERYTHING, 'file="*" line=4 code="continue"')
            output = self.phase("instrument", "--select", select, self.write("a.F90", "\n".join(lines))).stdout
            self.assertIn("phase_auto_start", output)
            self.assertIn("\n".join([directive, *statements]), re.sub(r"^#.*\n", "", output, flags=re.M))

    def test_directive_that_changes_the_source_form(self):
        source = self.write("a.f", b"      SUBROUTINE S\n!DIR$ FREEFORM\ncontinue\n      END\n")
        done = self.phase("instrument", source)
        self.assertEqual(done.stdout, source.read_text())
        self.assertIn("a.f:2: left alone: the whole file, since a directive changes the source form", done.stderr)
