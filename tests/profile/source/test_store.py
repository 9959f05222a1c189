"""A profile outlives its binary and its source."""
import os
import shutil

from tests.profile.source.places_case import PlacesCase
from tests.support import build
from tests.support.mpi import MpiCase

SOURCE = """PROGRAM HEAT
  REAL(8) :: X
  READ *, X
  X = EXP(X) ! {remark}

  X = LOG(X + 1)
  PRINT *, X
END
"""


class StoreCase(PlacesCase):
    def build(self, remark="first", before="", after=""):
        text = before + SOURCE.format(remark=remark) + after
        self.fortran(text.encode(), "heat.f90", flags=["-Wl,--build-id"], link=False)
        self.address_of = {name: address for address, name in self.calls("program").items()}

    def sample(self, *functions, **options):
        self.write_samples("program", [self.address_of[name] for name in functions], **options)

    def lines(self, *arguments, **options):
        done = self.phase("report", "--view", "lines", *arguments, **options)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def remove_build(self):
        (self.folder / "program").unlink()
        (self.folder / "heat.f90").unlink()

    @property
    def store(self):
        return self.folder / "phase.places"


class Keeping(StoreCase):
    def test_a_copied_folder_reports_the_same(self):
        self.build('"a\\x41" <b> \t \x1b[31m é')
        self.sample("exp", "log", folder="run")

        def outputs(folder):
            return [self.phase(*words, folder).stdout for words in
                    (["report", "--view", "lines"], ["annotate", "heat.f90"], ["export", "--format", "callgrind"])]
        before = outputs("run")
        self.assertIn('X = EXP(X) ! "a\\x41" <b>', before[0])
        shutil.move(self.folder / "run", self.folder / "copy")
        self.remove_build()
        self.assertEqual(outputs("copy"), before)
        self.assertNotIn("\x1b", "".join(before))
        self.assertEqual(sorted(os.listdir(self.folder / "copy")), ["phase.0.prof", "phase.places"])

    def test_before_an_edit_keeps_its_lines_and_text(self):
        self.build()
        self.sample("exp", folder="before")
        self.phase("report", "before")
        self.build("second", before="! one\n! two\n")
        self.sample("exp", folder="after")
        self.assertRegex(self.lines("before"), r"heat.f90:4 .*! first")
        self.assertRegex(self.lines("after"), r"heat.f90:6 .*! second")
        done = self.phase("annotate", "heat.f90", "before")
        self.assertRegex(done.stdout, r"100.0%.* 4 +X = EXP\(X\) ! first")
        self.assertIn("as it was then", done.stderr)

    def test_ranks_that_were_left_out_are_added_later(self):
        self.build()
        self.sample("exp", ranks=2)
        self.sample("log", rank=1, ranks=2, started=1500)
        self.lines("--rank", 1)
        self.assertEqual(list(self.stored_places()), [self.address_of["log"]])
        self.lines("--rank", 0)
        self.remove_build()
        self.assertRegex(self.lines(), r"heat.f90:4 .*EXP.*\n.*heat.f90:6 .*LOG")

    def test_a_large_file_is_stored_around_its_sampled_lines(self):
        self.build(before="! far away\n" + "! near\n" * 2, after=("!" + "x" * 99 + "\n") * 6000)
        self.sample("exp")
        self.lines()
        self.assertLess(self.store.stat().st_size, 2000)
        self.assertIn("far away", self.phase("annotate", "heat.f90").stdout)
        self.remove_build()
        done = self.phase("annotate", "heat.f90")
        self.assertEqual((done.stdout.count("! near"), "far away" in done.stdout, "! first" in done.stdout),
                         (2, False, True))
        self.assertIn("only its text around the sampled lines", done.stderr)

    def test_the_setting_stores_no_text_and_other_text_is_not_taken_for_it(self):
        self.build()
        self.sample("exp")
        off = {"env": {"PHASE_STORE_SOURCE": "off"}}
        self.assertIn("! first", self.lines(**off))
        self.assertNotIn("EXP", self.store.read_text())
        self.build("second", before="! one\n")
        self.assertRegex(self.lines(**off), r"(?s)heat.f90:4 +\w+\n.*text\s+was\s+not\s+stored")

    def test_a_report_that_learns_nothing_leaves_the_file_alone(self):
        self.build()
        self.sample("exp")
        self.lines()
        inode = self.store.stat().st_ino
        self.lines()
        self.assertEqual(self.store.stat().st_ino, inode)


class NewRuns(StoreCase):
    def test_the_same_code_from_other_text(self):
        self.build()
        self.sample("exp")
        self.lines()
        self.write("heat.f90", SOURCE.format(remark="other"))
        (self.folder / "program").touch()
        self.assertIn("! first", self.lines())
        self.sample("exp", started=9000)
        self.assertIn("! other", self.lines())
        self.assertNotIn("first", self.store.read_text())

    def test_without_its_binary_it_takes_lines_but_no_text(self):
        self.build()
        self.sample("exp")
        self.lines()
        self.sample("exp", started=9000)
        self.remove_build()
        self.assertRegex(self.lines(), r"heat.f90:4 +\w+\n")

    def test_one_without_places_has_no_file(self):
        self.build()
        self.sample("exp")
        self.lines()
        self.sample(started=9000)
        for _ in range(2):
            self.phase("report")
            self.assertFalse(self.store.exists())

    def test_an_old_file_that_is_named_does_not_replace_the_folders_store(self):
        self.build()
        self.sample("log")
        (self.folder / "phase.0.prof").rename(self.folder / "old.prof")
        self.sample("exp", started=9000)
        self.lines()
        self.assertIn("heat.f90:6", self.lines("old.prof"))
        self.assertEqual(list(self.stored_places()), [self.address_of["exp"]])


# ThreadSanitizer writes a file as it starts, which a limit of 0 bytes forbids.
class Trouble(StoreCase):  # ctest: no-tsan
    def test_a_damaged_file_is_made_again(self):
        self.build()
        self.sample("exp")
        report, whole = self.lines(), self.store.read_bytes()
        for damaged in b"", whole[:len(whole) // 2], whole.replace(b"first", b"wrong"), os.urandom(999):
            self.store.write_bytes(damaged)
            self.assertEqual((self.lines(), self.store.read_bytes()), (report, whole))

    def test_a_file_that_cannot_be_written(self):
        self.build()
        self.sample("exp", folder="run")
        limited = self.execute("sh", "-c", 'ulimit -f 0; exec "$0" report --view lines run', build.PHASE)
        self.assertEqual(os.listdir(self.folder / "run"), ["phase.0.prof"])
        (self.folder / "run" / "phase.places").mkdir()
        self.assertEqual((limited.stdout, limited.stderr), (self.lines("run"), ""))
        self.assertIn("! first", limited.stdout)


class UnderALauncher(MpiCase):  # ctest: plain
    def test_rank_0_stores_its_places(self):
        program = self.build_with("mpich", self.write("ring.f90", """
            USE MPI
            CALL MPI_INIT(IERR)
            CALL MPI_BARRIER(MPI_COMM_WORLD, IERR)
            CALL MPI_FINALIZE(IERR)
            END
            """))
        self.launch("mpich", 2, build.PHASE, "run", "--parallel", program, timed=False, env={"PHASE_ONE_FILE": 1})
        self.assertEqual(sorted(path.name for path in self.folder.glob("phase.*")), ["phase.0.prof", "phase.places"])
        (self.folder / program).unlink()
        self.assertIn("ring.f90:3", self.phase("report", "--view", "parallel", "--min-percent", 0).stdout)
