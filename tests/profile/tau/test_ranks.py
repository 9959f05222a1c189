"""Missing, stale and selected ranks, in both kinds of file, and the progress line."""
import os
import pty
import resource
import subprocess
import time

from tests.profile.tau.loading import LoadingCase, native_text
from tests.profile.tau.tau_files import one_region
from tests.support import build


def tau_times(started, written, **more):
    return {"Starting Timestamp": started * 10 ** 6, "Ending Timestamp": written * 10 ** 6, **more}


class Roster(LoadingCase):
    def test_gaps_and_missing_last_ranks(self):
        for rank in (1, 4):
            self.write(f"native/phase.{rank}.prof", native_text(1000, ranks=6))
            self.write(f"tau/profile.{rank}.0.0", one_region(1000))
        self.assertEqual(self.flat("native").notes, "4 ranks missing, as they wrote no profile: rank 0, 2, 3, 5")
        self.assertEqual(self.flat("tau").notes, "3 ranks missing, as they wrote no profile: rank 0, 2, 3")
        self.assertRegex(self.flat("native", "--rank", "3-").notes, r"^2 .*: rank 3, 5$")

    def test_a_huge_gap_is_counted_at_once(self):
        self.write("phase.2147483647.prof", native_text(1000))
        self.assertRegex(self.flat().notes, r"^2,147,483,647 ranks missing.* 6, 7, \.\.\.$")

    def test_files_of_an_earlier_larger_run_are_left_out(self):
        program = self.fortran("call tau_start('work'); call tau_stop('work'); end")
        for ranks in (4, 2):
            for rank in range(ranks):
                self.execute(program, env={"PMI_RANK": rank, "PMI_SIZE": ranks})
        for path in (".", "profile"):
            done = self.flat(path)
            self.assertEqual(done.rows["work"][2], 2)
            self.assertIn("2 stale files from an earlier run, left out: rank 2, 3", done.notes)
            self.assertIn("none of the selected ranks", self.flat(path, "--rank", 3, status=2).stderr)
        done = self.phase("pprof")
        self.assertEqual(done.stdout.count("\nNODE"), 2)
        self.assertIn("stale files from an earlier run, left out: rank 2, 3", done.stderr)
        self.assertIn("NODE 3", self.phase("pprof", 3).stdout)

    def test_a_rank_that_wrote_only_in_an_earlier_run_is_missing(self):
        for rank, run in enumerate((7, 8)):
            self.write(f"phase.{rank}.prof", native_text(1000, ranks=2, run=run, started=run, written=run))
        self.assertRegex(self.flat().notes, r"^1 ranks missing.*: rank 0 1 stale.*: rank 0$")

    def test_without_a_launcher_early_files_are_doubted(self):
        for rank, started in enumerate((2000, 2001, 1000)):
            self.write(f"native/phase.{rank}.prof", native_text(1000, started=started, written=started))
            self.write(f"tau/profile.{rank}.0.0", one_region(1000, metadata=tau_times(started, started)))
        for folder in ("native", "tau"):
            done = self.flat(folder)
            self.assertEqual(done.rows["work"][2], 3)
            self.assertRegex(done.notes, r"^1 files included that may be stale.*: rank 2$")

    def test_threads_of_an_earlier_process_are_left_out(self):
        for ending in b"Ending Timestamp", b"Not given":
            for thread, (started, pid) in enumerate(((2000, 8), (2000, 8), (1000, 7))):
                text = one_region(1000, metadata=tau_times(started, started + 1, pid=pid))
                self.write(f"profile.0.0.{thread}", text.replace(b"Ending Timestamp", ending))
            done = self.flat()
            self.assertEqual(done.rows["work"][2], 2)
            self.assertEqual(done.notes, "1 stale files of threads from an earlier run, left out: thread 2 of rank 0")

    def test_unselected_ranks_are_not_read(self):
        for rank in range(6):
            self.write(f"phase.{rank}.prof", native_text(1000) if rank in (1, 3, 4) else b"damaged")
        done = self.flat("--rank", "1,3-4")
        self.assertEqual((done.rows["work"][2], done.notes, done.stderr), (3, "", ""))
        self.assertIn("none of the selected ranks", self.flat("--rank", 9, status=2).stderr)

    def test_many_ranks_need_few_descriptors(self):
        for rank in range(200):
            self.write(f"phase.{rank}.prof", native_text(1000))
            self.write(f"profile.{rank}.0.0", one_region(1000))
        for command in (["report"], ["report", "profile"], ["pprof", "-s"]):
            done = self.phase(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)))
            self.assertRegex(done.stdout, r" 200 .* work\n")


class Progress(LoadingCase):
    def messages_of_a_slow_run(self, reading_end, writing_end):
        """The messages about bad files fill the channel, which holds the command up until this reads them."""
        with subprocess.Popen([build.PHASE, "report"], cwd=self.folder, stderr=writing_end) as command:
            os.close(writing_end)
            with open(reading_end, "rb", buffering=0) as channel:
                messages = channel.read(1)
                time.sleep(1.5)
                try:
                    while piece := channel.read(65536):
                        messages += piece
                except OSError:  # how a terminal says that its other end has closed
                    pass
        self.assertEqual((command.returncode, messages.count(b"is empty")), (2, 4000))
        return messages

    def test_shown_on_a_terminal_only_and_erased(self):
        for rank in range(4000):
            self.write(f"phase.{rank}.prof", b"")
        messages = self.messages_of_a_slow_run(*pty.openpty())
        self.assertRegex(messages, rb"phase: checking file \d+ of 4000 \(\d+ s\)\x1b\[K\r")
        self.assertIn(b"\x1b[K\r", messages.rpartition(b" s)\x1b[K\r")[2])
        self.assertNotIn(b"checking", self.messages_of_a_slow_run(*os.pipe()))
