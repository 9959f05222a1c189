"""The memory and leaks views on several ranks, on real TAU's files, and on awkward names."""
from tests.runtime.features.memory.records import MemoryCase
from tests.runtime.features.allocations.test_leaks import MANUAL_LEAKS, TAU_CASES


class Ranks(MemoryCase):  # ctest: plain
    def test_min_mean_max_and_the_largest_rank(self):
        program = self.c_program("""
            int main(int argc, char **argv) {
                const size_t bytes = atoi(argv[1]) * MIB;
                phase_memory_here("start");
                phase_start("Mesh");
                phase_alloc(kept = malloc(bytes), bytes, "mesh.c, variable=cells", 4);
                phase_memory_here("mesh read");
                phase_stop("Mesh");
            }
            """)
        for rank, mib in enumerate((100, 400, 250)):
            self.execute(program, mib, env={"PMI_RANK": rank, "PMI_SIZE": 3})
        view = self.view("memory")
        self.assertRegex(view, r"Peak live heap: 400 MiB on rank 1, at sample 2 .*'mesh read' in Mesh")
        self.assertRegex(view, r"100 MiB +250 MiB +400 MiB +1 +3  Peak live heap")
        self.assertRegex(view, r"3 +100 MiB +250 MiB +400 MiB +1 .* mesh read in Mesh")
        self.assertIn("Peak live heap: 250 MiB, at", self.view("memory", "--rank", "2"))
        leaks = self.view("leaks")
        self.assertRegex(leaks, r"750 MiB +786,432,000 +3  cells +mesh.c:4 +Mesh")
        self.assertRegex(leaks, r"100 MiB +250 MiB +400 MiB +1 +3  Still allocated")


class TauFiles(MemoryCase):
    def test_leaks_come_from_the_events(self):
        for layout in ("tau-phase", "tau-callpath"):
            self.assertRegex(self.view("leaks", TAU_CASES / "10-alloc-leaks" / layout), MANUAL_LEAKS)

    def test_samples_show_with_a_word_on_what_they_are(self):
        view = self.view("memory", TAU_CASES / "06-memory-here" / "tau-phase")
        self.assertRegex(view, r"3 +5\.13 MiB +26\.5 MiB +37\.1 MiB  Heap Memory Used")
        self.assertRegex(view, r"37\.3 MiB  Resident in Holding")
        self.assertSays(view, "What TAU calls heap is the peak resident size")

    def test_nothing_is_not_the_same_as_no_leaks(self):
        folder = TAU_CASES / "01-static-phases" / "tau-phase"
        self.assertIn("hold no memory samples", self.view("memory", folder))
        self.assertIn("say nothing about leaks", self.view("leaks", folder))


class Layout(MemoryCase):
    def test_a_run_without_memory_calls_says_how_to_get_some(self):
        self.execute(self.c_program('int main(void) { phase_event("e", 1); }'))
        self.assertSays(self.view("memory"), "No memory samples were taken. Call phase_memory_here")
        self.assertSays(self.view("leaks"), "nothing is known about leaks")
        self.assertNotIn("--view memory", self.phase("report").stdout)

    def test_long_and_hostile_names_fit_and_stay_text(self):
        done = self.execute(self.c_program(r"""
            int main(void) {
                static char name[60000];
                for (size_t i = 0; i + 16 < sizeof name; i += 15)
                    strcpy(name + i, "\033[2J%s\n, var=\xc3\xa9");
                for (int i = 0; i < 20; i++) {
                    phase_start(name);
                    phase_memory_here(i % 2 ? name : NULL);
                    phase_alloc(name + i / 2, 1000000 * i, name, i);
                }
                phase_finish();
            }
            """), env={"TAU_TRACK_HEAP": 1})
        self.assertNotIn("\033", done.stderr)
        for name in ("memory", "leaks", "tree"):
            view = self.view(name, env={"COLUMNS": 80})
            self.assertNotIn("\033", view)
            self.assertLessEqual(max(map(len, view.splitlines())), 80, view)

    def test_long_lists_are_cut_and_the_options_choose(self):
        self.execute(self.c_program("""
            int main(void) {
                static char pool[300];
                for (int i = 0; i < 300; i++) {
                    phase_alloc(pool + i, 1 + i, i == 7 ? "a.c, var=needle" : "a.c, var=hay", i + 1);
                    phase_memory_here(i == 150 ? "needle" : "hay");
                }
            }
            """))
        self.assertRegex(self.view("leaks"), r"33,930 +260  \(260 more")
        self.assertEqual(self.view("leaks", "--min-percent", "0").count("a.c:"), 600)
        self.assertEqual(self.view("leaks", "--match", "NEEDLE").count("a.c:"), 2)
        view = self.view("memory")
        self.assertRegex(view, r"(?s)\n151 [^\n]* needle\n.*These are 50 of 300 kept samples")
        self.assertEqual(self.view("memory", "--min-percent", "0").count("  hay\n"), 300)
        self.assertNotIn("  hay\n", self.view("memory", "--match", "needle"))
