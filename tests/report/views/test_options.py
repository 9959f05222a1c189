"""The common options mean the same in every view and export, and an empty answer gives its true reason."""
from tests.report.views.profiles import Region, ViewCase, columns, program
from tests.runtime.features.memory.records import MemoryCase


class Match(ViewCase):
    def setUp(self):
        super().setUp()
        steps = [Region(f"Step[{number}]", 10, [Region(f"Pass {number:2}", 5)]) for number in range(1, 13)]
        self.run_of(*[program(200, Region("Loop", 150, steps))] * 2)

    def test_brackets_in_a_pattern_are_text(self):
        self.assertEqual(columns(self.table("flat", "--match", "step[1?]", "--sort", "name")),
                         ["Step[10]", "Step[11]", "Step[12]"])

    def test_the_name_of_a_series_picks_its_members_everywhere(self):
        for name in "Step[#]", "pass #":
            with self.subTest(name):
                self.assertEqual(len(self.table("ranks", "--match", name, "--min-percent", "0")), 12)
                done = self.phase("export", "--format", "csv", "--rank", "0", "--match", name)
                self.assertEqual((len(done.stdout.splitlines()), done.stderr), (1 + 12, ""))

    def test_a_series_below_the_depth_is_not_denied(self):
        self.assertIn("No series within --depth.", self.view("series", "--depth", "1"))


class Memory(MemoryCase):  # ctest: plain
    def setUp(self):
        super().setUp()
        self.execute(self.c_program("""
            static void *work(void *unused) { phase_start("Work"); phase_stop("Work"); return unused; }
            static void leak(size_t bytes, const char *site) { phase_alloc(kept = malloc(bytes), bytes, site, 1); }
            static void touch(size_t bytes) {
                memset(kept = mmap(NULL, bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, bytes);
            }
            int main(void) {
                pthread_t worker;
                pthread_create(&worker, NULL, work, NULL);
                pthread_join(worker, NULL);
                leak(900000, "a.c, variable=zeta");
                leak(100, "a.c, variable=alpha");
                for (int i = 1; i <= 60; i++) {
                    char name[20];
                    sprintf(name, "Step %d", i);
                    phase_start(name);
                    leak(1000 + i, "a.c, variable=mesh");
                    phase_stop(name);
                }
                touch(400 * MIB);
                phase_memory_here("filled");
                touch(8192);
                phase_memory_here("later");
            }
            """), env={"TAU_TRACK_HEAP": 1, "PHASE_MEMORY_PERCENT": 100})

    def test_leaks(self):
        self.assertRegex(self.view("leaks", "--sort", "name"), r"Call path\n.* alpha .*\n.* mesh .*\n.* zeta ")
        self.assertRegex(self.view("leaks", "--match", "Step 17"), r"Call path\n.* 1,017 +1  mesh .* Step 17\n\n")
        self.assertIn("The chosen threads tracked no allocations.", self.view("leaks", "--thread", "1"))

    def test_entries_and_exits_do_not_bury_the_rest(self):
        self.assertRegex(self.view("memory"), r"These are [56]\d of 124 kept samples")
        self.assertNotRegex(self.view("tree"), r"iB  Step # \((entry|exit)\)")
        self.assertRegex(self.view("tree"), "iB  later\n")
        self.assertNotRegex(self.view("tree", "--match", "filled"), "iB  later\n")

    def test_a_page_more_does_not_move_the_peak(self):
        self.assertRegex(self.view("memory"), r"Peak resident: .*'filled'\n")
