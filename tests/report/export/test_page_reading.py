"""Finding one's way in the page of a real code: findings, names, the search, the chosen region and a reload."""
import re

from tests.report.export.browser import PHONE
from tests.report.export.cases import solver
from tests.report.export.page_case import PageCase
from tests.report.views.profiles import Region, program

# The pieces of text in an element that lie on more than one line.
BROKEN_WORDS = r"""{
    const broken = [], texts = document.createTreeWalker(it, NodeFilter.SHOW_TEXT), range = document.createRange();
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/[\w.:]+/g)) {
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
        }
    }
    return broken; }"""


def routine(name, line, ms, *children):
    return Region(f"{name} [{{src/clover.f90}} {{{line},3}}-{{{line + 9},20}}]", ms, list(children), flags=0)


def crowd(word, count, ms):
    return [Region(f"{word} {chr(97 + n // 26)}{chr(97 + n % 26)}", ms) for n in range(count)]


def clover():
    exchange = routine("CLOVER_MODULE::CLOVER_EXCHANGE", 348, 600)
    twins = routine("MESH::INIT", 10, 200), routine("EOS::INIT", 40, 100)
    return program(1000, routine("HYDRO", 23, 990, exchange, *twins))


class Reading(PageCase):
    def test_findings_are_the_terminals_and_lead_to_their_rows(self):
        self.run_of(program(1000, Region("Solve", 400), Region("<b>Write</b>", 590)),
                    program(1000, Region("Solve", 400)))
        self.show()
        printed = re.findall(r"^- (.*) \((.*)\)\.$", self.wide("report"), re.M)
        self.assertGreater(len(printed), 1)
        self.assertEqual(self.page.texts("#findings .sentence"), [f"{text}." for text, _ in printed])
        self.assertEqual(self.page.texts("#findings code"), [f"phase report {pointer}" for _, pointer in printed])
        self.assertTrue(self.page.is_on_screen("#findings"))
        self.page.click("#ranks .link", "Solve")
        self.page.click("#findings a", "Ranks")
        self.assertEqual(self.page.texts("#ranks .chosen .name"), ["<b>Write</b>"])
        self.assertTrue(self.page.is_on_screen("#ranks .chosen"))
        self.page.click("#findings a", "Regions")
        self.assertEqual(self.page.texts("#flat .chosen .name"), ["Solve"])
        self.assertTrue(self.page.is_on_screen("#flat .chosen"))
        self.show("--match", "Solve")
        self.assertEqual(self.page.all("#findings"), [])

    def test_names_are_plain_and_found_by_any_spelling(self):
        self.run_of(clover())
        self.show()
        self.assertEqual(self.page.texts("#tree .name"),
                         ["<program>", "hydro", "clover_exchange", "mesh::init", "eos::init"])
        self.assertEqual(self.page.texts("#tree .place"), [f"clover.f90:{line}" for line in (23, 348, 10, 40)])
        self.assertIn("clover_exchange", self.blocks())
        for wanted in "clover_exch", "CLOVER_MODULE::CLOVER_EX", "clover.f90:348", "{348,3}", "c*_e?change":
            self.search(wanted)
            self.assertEqual(self.page.texts("#tree .name"), ["<program>", "hydro", "clover_exchange"], wanted)

    def test_cut_labels_keep_what_tells_blocks_apart(self):
        points = [Region(f"Gauss point {n}", 65) for n in range(1, 9)]
        kernels = [Region(f"advec_{part}_kernel_of_the_first_sweep", 120) for part in ("cell", "mom")]
        wrappers = [Region(f"clover_leaf_{part}_of_all_the_tiles", 60) for part in ("exchange", "reduction")]
        self.run_of(program(1000, *points, *kernels, *wrappers))
        self.show()
        labels = self.page.texts(".icicle .name")[1:]
        self.assertEqual([re.fullmatch(r"G\w+.*…(\d)", label)[1] for label in labels[:8]], list("12345678"))
        self.assertEqual([label[:9] for label in labels[8:10]], ["advec_cel", "advec_mom"])
        self.assertRegex(" ".join(labels[10:]), "^…exch.* …redu")
        self.assertEqual(set(self.page.each(".icicle button", "it.scrollWidth - it.clientWidth")), {0})

    def test_names_and_places_do_not_break_in_mid_word(self):
        name = "update_halo_kernel_of_the_boundary_conditions"
        region = routine(name.upper(), 1234, 900)
        for depth in range(8):
            region = routine(f"ACCELERATION_DRIVER_{'ABCDEFGH'[depth]}", 10 + depth, 900, region)
        self.run_of(program(1000, region), program(1000, region))
        self.show(size=PHONE)
        self.assertIn(name, self.page.texts("#tree .name"))
        self.assertEqual(self.page.each("main", f"(() => {BROKEN_WORDS})()"), [[]])
        self.assertEqual(self.page.each("html", "it.scrollWidth"), [PHONE[0]])

    def test_the_tree_opens_along_the_heaviest_path(self):
        loop = Region("Main loop", 830, [Region("Solve", 700, [Region("Kernel", 650)]), *crowd("Part", 30, 4)])
        self.run_of(program(1000, Region("Start-up", 160, crowd("Read", 19, 8)), loop))
        self.show()
        names = self.names("#tree")
        self.assertEqual((names[:4], names[-1]), (["<program>", "Main loop", "Solve", "Kernel"], "Start-up"))

    def test_the_panel_opens_with_its_headings_in_view_and_the_row_marked(self):
        last = Region("Last", 30, crowd("Callee of a rather long name that wraps", 20, 1))
        self.run_of(*[program(3000, *crowd("Part", 60, 40), last)] * 2)
        self.show()
        self.page.click("#tree .link", "Last")
        self.assertEqual(self.page.texts("#tree .chosen .name"), ["Last"])
        for part in "#region h3", "#callers th", "#callees th", "#tree .chosen":
            self.assertTrue(self.page.is_on_screen(part), part)
        self.page.click("#callees .link")
        self.assertEqual(self.page.texts("#tree .chosen .name"), self.page.texts("#region h3 .name"))
        self.assertTrue(self.page.is_on_screen("#region h3"))

    def test_a_reload_keeps_the_view_unless_the_run_is_another(self):
        def view():
            return (self.blocks(), self.names("#flat"), self.page.text("#region h3"),
                    self.page.each("html", "it.className"), self.page.each("input", "it.value"),
                    self.page.texts("#ranks .chosen .name"))
        self.run_of(solver(), solver(2))
        self.show()
        first = view()
        self.page.click("#theme")
        self.page.click(".icicle button", "Assemble")
        self.search("o")
        self.page.click("#tree [aria-label='Inside Assemble']")
        tree = self.names("#tree")
        self.page.click(".switch button", "Flat")
        self.page.click("#flat th button", "Region")
        self.page.click("#flat .link", "Output")
        self.page.click("#ranks .link", "Output")
        self.page.click("nav a", "Regions")
        chosen = view()
        self.assertTrue(all(now != then for now, then in zip(chosen, first)))
        self.page.reload()
        self.assertEqual(view(), chosen)
        self.assertTrue(self.page.is_on_screen("#regions h2"))
        self.page.click(".switch button", "Tree")
        self.assertEqual(self.names("#tree"), tree)
        self.run_of(program(10, Region("Other", 9)), folder="other")
        self.export_to_file("html", "other")
        self.page.reload()
        self.assertEqual(self.names("#tree"), ["<program>", "Other"])
