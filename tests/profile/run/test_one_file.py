"""Reading a file that holds the profiles of many ranks."""
import json
import re

from tests.report.views.profiles import Region, ViewCase, program, records_of, write_profile
from tests.support.case import Case

GATHERED = 256


class PartsCase(ViewCase):
    def part(self, rank, ranks=4, calls=None, flags=GATHERED, written_ns=2, run=7):
        """The bytes of a profile in which rank R calls 'Solve' 10 ** R times."""
        names, records = records_of([program(9, Region("Solve", 5, calls=calls or 10 ** rank),
                                             Region("libphase-profile 1", 1))])
        path = self.folder / "part"
        write_profile(path, names, records | {"process": [(rank, ranks, 0, 1, run, 1, written_ns, 0, 0, 0, flags)]})
        return path.read_bytes()

    def read(self, *arguments, status=0):
        """The calls of 'Solve', the ranks, and stderr."""
        done = self.phase("export", "--format", "json", *arguments, status=status)
        data = json.loads(done.stdout)
        solve, = (region for region in data["regions"] if region["name"] == "Solve")
        return solve["calls"], [rank["rank"] for rank in data["ranks"]], done.stderr


class Reading(PartsCase):
    def test_by_folder_by_name_and_by_rank(self):
        path = self.write("phase.0.prof", b"".join(map(self.part, range(4))))
        for source in ".", path:
            self.assertEqual(self.read(source), (1111, [0, 1, 2, 3], ""))
            self.assertEqual(self.read("--rank", "1,3", source), (1010, [1, 3], ""))

    def test_files_joined_by_cat_in_any_order_and_with_windows_line_ends(self):
        joined = b"\n".join(self.part(rank, flags=0) for rank in (2, 0, 3, 1))
        for text in joined, joined.replace(b"\n", b"\r\n"):
            self.assertEqual(self.read(self.write("all.prof", text)), (1111, [0, 1, 2, 3], ""))

    def test_the_latest_profile_of_a_rank_counts(self):
        later = {"flags": 0, "written_ns": 3}
        self.write("phase.0.prof", b"".join(map(self.part, range(4))) + self.part(0, calls=2, **later))
        self.write("phase.1.prof", self.part(1, calls=20, **later))
        self.write("phase.2.prof", self.part(2, calls=200, flags=0, written_ns=1))
        self.assertEqual(self.read(), (1122, [0, 1, 2, 3], ""))

    def test_files_of_another_run_beside_it_are_left_out(self):
        self.write("phase.0.prof", b"".join(map(self.part, range(4))))
        self.write("phase.1.prof", self.part(1, calls=20, flags=0, written_ns=0, run=6))
        calls, _, errors = self.read()
        self.assertEqual((calls, errors), (1111, "phase: note: 1 stale files from an earlier run, left out: rank 1\n"))


class Damage(PartsCase):
    def test_one_damaged_rank_costs_no_other(self):
        damages = {
            "figure": lambda text: text.replace(b" 5000000 ", b" 5000001 ", 1),
            "first line": lambda text: text.replace(b"libphase", b"lib\0\0\0\0\0", 1),
            "process": lambda text: text.replace(b"process", b"prxcess", 1),
            "end marker": lambda text: text.replace(b"\nend", b"\nxnd"),
            "cut in a line": lambda text: text[:len(text) // 2],
            "rank too large": lambda text: re.sub(rb"process \d", b"process 4000000000", text, count=1),
        }
        for what, damage in damages.items():
            for bad in 0, 2, 3:
                with self.subTest(what, rank=bad):
                    self.write("phase.0.prof", b"".join(damage(self.part(rank)) if rank == bad else self.part(rank)
                                                        for rank in range(4)))
                    calls, ranks, errors = self.read(status=2)
                    self.assertEqual((calls, ranks), (1111 - 10 ** bad, [rank for rank in range(4) if rank != bad]))
                    self.assertRegex(errors, f"note: 1 .*: rank {bad}\n")
                    line = int(re.match(r"phase: \./phase.0.prof:(\d+): ", errors)[1])
                    self.assertEqual((line - 1) // self.part(0).count(b"\n"), bad)

    def test_a_file_cut_between_ranks_names_those_that_it_lacks(self):
        self.write("phase.0.prof", self.part(0))
        self.assertRegex(self.read("phase.0.prof")[2], "3 ranks missing.*: rank 1, 2, 3")

    def test_a_later_profile_that_is_cut_short_leaves_the_gathered_one(self):
        self.write("phase.0.prof", b"".join(map(self.part, range(4))) + self.part(0, calls=2, written_ns=3)[:-80])
        self.assertEqual(self.read(status=2)[:2], (1111, [0, 1, 2, 3]))

    def test_no_rank_can_be_read(self):
        self.write("phase.0.prof", b"libphase-profile 1\n" * 2)
        for command in "report", "pprof":
            self.assertEqual(self.phase(command, status=2).stderr.count("it has no process record"), 2)


class AsTauFiles(Case):
    def run_ranks(self, folder, **settings):
        program = self.folder / "program" if (self.folder / "program").exists() else self.c("""
            #include <phase.h>
            #include <pthread.h>
            static void *work(void *unused) { phase_start("worker"); phase_stop("worker"); return NULL; }
            int main(void) {
                pthread_t thread;
                phase_start("outer"); phase_start("a => b");
                phase_event("size", 2.5);
                pthread_create(&thread, NULL, work, NULL); pthread_join(thread, NULL);
                phase_stop("a => b"); phase_stop("outer");
            }
            """, flags=["-pthread"])
        for rank in range(3):
            self.execute(program, env={"PROFILEDIR": folder, "PMI_RANK": rank, "PMI_SIZE": 3} | settings)

    def contents(self, folder):
        top = self.folder / folder
        return {path.relative_to(top): path.read_bytes() for path in top.rglob("profile.*")}

    def pprof(self, folder, *options):
        return self.phase("pprof", *options, cwd=self.folder / folder).stdout

    def test_the_export_has_the_very_bytes_that_the_program_wrote(self):
        for number, settings in enumerate([{}, {"TAU_CALLPATH": 0}, {"TAU_CALLPATH_DEPTH": 3},
                                           {"TAU_METRICS": "TIME:CPU_TIME:PAGE_FAULTS"}]):
            self.run_ranks(f"run{number}", **settings)
            self.assertEqual(self.phase("export", "-f", "tau", "-o", f"new/{number}", f"run{number}").stderr, "")
            self.assertGreaterEqual(len(self.contents(f"run{number}")), 6)
            self.assertEqual(self.contents(f"new/{number}"), self.contents(f"run{number}"))

    def test_the_export_of_a_part_tells_of_other_files_in_its_folder(self):
        self.run_ranks("run")
        self.phase("export", "-f", "tau", "-o", "new", "--rank", 2, "--thread", 1, "run")
        self.assertEqual([str(path) for path in self.contents("new")], ["profile.2.0.1"])
        self.assertIn("not of this export", self.phase("export", "-f", "tau", "-o", "new", "--rank", 0, "run").stderr)

    def test_what_the_export_refuses(self):
        self.run_ranks("run")
        for arguments, words in [(["run"], "name their folder with -o"),
                                 (["-o", "new", "--depth", 1, "run"], "only --rank and --thread"),
                                 (["-o", "new", "run/profile"], "in TAU's files already"),
                                 (["-o", "program", "run"], "cannot write program: Not a directory")]:
            done = self.phase("export", "-f", "tau", *arguments, status=None)
            self.assertEqual((done.returncode != 0, words in done.stderr), (True, True), done.stderr)
        self.assertFalse((self.folder / "new").exists())

    def test_pprof_prints_the_same_from_one_file_whatever_stale_files_lie_beside_it(self):
        self.run_ranks("one")
        self.run_ranks("run")
        for path in (self.folder / "one").glob("phase.*"):
            path.unlink()
        joined = b"".join((self.folder / "run" / f"phase.{rank}.prof").read_bytes() for rank in range(3))
        # Without its checksums, which cover the flags.
        joined = re.sub(rb"(?m)^end .*", b"end", re.sub(rb"(?m)^(process(?: \d+){10}) \d+", rb"\1 256", joined))
        self.write("one/phase.0.prof", joined)
        for options in [], ["-s", "-x"], ["-n", 1], ["-d"], ["-l"], ["-m", 2, 0], [1]:
            self.assertEqual(self.pprof("one", *options), self.pprof("run", *options))

    def test_pprof_on_a_run_that_wrote_no_tau_files(self):
        self.run_ranks("run", PHASE_TAU_FILES=0)
        self.assertEqual(len(re.findall("^NODE", self.pprof("run"), re.M)), 6)
        self.assertEqual(re.findall("^NODE.*", self.pprof("run", "-f", "phase.2.prof"), re.M),
                         ["NODE 2;CONTEXT 0;THREAD 0:", "NODE 2;CONTEXT 0;THREAD 1:"])
