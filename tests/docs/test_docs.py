"""The manual quotes real programs, and leaves nothing out."""
import json
import re
import textwrap

from tests.support import build
from tests.support.case import Case

PAGES = [build.SOURCE / "README.md", *sorted((build.SOURCE / "docs").glob("*.md"))]
EXAMPLES = sorted(path for path in (build.SOURCE / "examples").rglob("*") if path.suffix in (".f90", ".F90", ".c"))


def page(name):
    return (build.SOURCE / "docs" / name).read_text()


def without_indentation(text):
    return re.sub(r"^ +", "", textwrap.dedent(text), flags=re.M)


class Examples(Case):
    def test_each_example_builds_and_runs(self):
        for source in EXAMPLES:
            with self.subTest(source.name):
                errors = self.execute("sh", "-c", 'ulimit -s 65536; exec "$0"', self.compile(source)).stderr
                self.assertEqual("overlap:" in errors, source.stem == "overlap", errors)

    def test_the_message_in_the_manual_is_the_real_one(self):
        self.assertIn(self.execute(self.compile(build.SOURCE / "examples" / "overlap.f90")).stderr, page("nesting.md"))


class Manual(Case):  # ctest: no-tsan gfortran
    def test_code_in_the_manual_comes_from_the_examples(self):
        sources = [without_indentation(path.read_text()) for path in EXAMPLES]
        for path in PAGES:
            for block in re.findall(r"^```(?:fortran|c)\n(.*?)^```", path.read_text(), re.M | re.S):
                self.assertTrue(any(without_indentation(block) in source for source in sources), f"{path}:\n{block}")

    def test_links_lead_somewhere_and_the_readme_lists_every_page(self):
        for path in PAGES:
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text()):
                self.assertTrue((path.parent / target).exists(), f"{path}: {target}")
        for path in PAGES[1:]:
            self.assertIn(f"(docs/{path.name})", PAGES[0].read_text())

    def test_links_to_sections_lead_to_a_heading(self):
        for path in PAGES:
            for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", path.read_text()):
                headings = re.findall(r"^#+ (.*)", (path.parent / (target or path.name)).read_text(), re.M)
                anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                self.assertIn(anchor, anchors, f"{path}: {target}")

    def test_every_kind_of_finding_is_documented(self):
        kinds = json.loads(page("export.schema.json"))["$defs"]["finding"]["properties"]["kind"]["enum"]
        self.assertEqual(set(kinds) - set(re.findall(r"^\| `(\w+)`", page("reports.md"), re.M)), set())

    def test_every_setting_is_documented(self):
        code = "".join(path.read_text() for path in (build.SOURCE / "src").rglob("*.c"))
        settings = set(re.findall(r'setting_\w+\("(\w+)"', code))
        self.assertIn("PHASE_STRICT", settings)
        self.assertEqual(settings - set(re.findall(r"`(\w+)`", page("settings.md"))), set())

    def test_every_record_type_is_documented(self):
        code = "".join(path.read_text() for path in (build.SOURCE / "src" / "profile").rglob("*.c"))
        keywords = set(re.findall(r'RECORD_TYPE\("([\w-]+)"', code))
        self.assertIn("node", keywords)
        self.assertEqual(keywords - set(re.findall(r"^\| `([\w-]+)`", page("file-formats.md"), re.M)), set())
