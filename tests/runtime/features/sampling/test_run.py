"""'phase run --sample' on programs that know nothing of libphase, and on what starts them."""
import shutil

from tests.runtime.features.sampling.sampling_case import SamplingCase, line_of, section, share
from tests.support import build

BUSY = "int main(void) { SPIN(0.3); }"


class Unmodified(SamplingCase):  # ctest: plain
    def test_hot_routines_and_lines(self):
        kernels = self.fixture("kernels.f90")
        for flags in ["-O2"], ["-O0", "-no-pie"]:
            with self.subTest(flags):
                program = self.compile(kernels, self.fixture("unmodified.f90"), flags=flags, link=False)
                done = self.phase("run", "--sample", program)
                self.assertEqual(done.stderr, "")
                self.assertTrue(done.stdout.startswith("done T\n"))
                self.assertEqual(section(done.stdout, "Hot routines")[0].text, "divide")
                routines = section(self.phase("report", "--view", "flat").stdout, "Sampled time by routine")
                self.assertAlmostEqual(share(routines, "divide"), 75, delta=8)
                self.assertAlmostEqual(share(routines, "root"), 25, delta=8)
                self.assertIn(f"kernels.f90:{line_of(kernels, '1 / x')} ", self.hot_lines()[0].text)
                self.assertEqual(list(self.folder.glob(".phase*")), [])

    def test_the_status_is_the_programs_and_a_short_run_is_explained(self):
        done = self.phase("run", "--sample", self.spinner("int main(void) { return 3; }", link=False), status=3,
                          env={"TAU_EBS_PERIOD": 1000000})
        self.assertIn("No samples: the program used only", done.stdout)

    def test_a_missing_program(self):
        self.assertEqual(self.phase("run", "--sample", "./absent", status=127).stderr.count("\n"), 1)

    def test_a_folder_that_cannot_be_made_stops_it_before_the_run(self):
        self.write("file", "")
        done = self.phase("run", "--sample", "touch", "ran", env={"PROFILEDIR": "file/in"}, status=2)
        self.assertIn("cannot write a profile into file/in", done.stderr)
        self.assertFalse((self.folder / "ran").exists())

    def test_start_up_code_finds_no_signal_handlers(self):
        done = self.phase("run", "--sample", self.spinner(
            'int main(void) { printf("%d\\n", signal(SIGINT, SIG_DFL) == SIG_DFL); }', link=False))
        self.assertTrue(done.stdout.startswith("1\n"))

    def test_an_installation_with_a_blank_in_its_path(self):
        prefix = self.folder / "my tools"
        for part in build.PHASE.parent, build.LIBRARIES:
            shutil.copytree(part, prefix / part.relative_to(build.ROOT), symlinks=True)
        done = self.execute(prefix / "bin" / "phase", "run", "--sample", self.spinner(BUSY, link=False))
        self.assertEqual(done.stderr, "")
        self.assert_near(self.seconds_by_path()[""], 0.3)


class Static(SamplingCase):  # ctest: plain
    def test_a_static_program_gets_its_times_and_advice_that_works(self):
        done = self.phase("run", "--sample", self.spinner(BUSY, flags=["-static"], link=False))
        self.assertRegex(done.stderr, r"used 3\d\d ms of CPU time, but left no profile")
        self.assertIn("'-Wl,-u,phase_version -lphase'", done.stderr)
        self.phase("run", "--sample", self.spinner(BUSY, flags=["-static", "-Wl,-u,phase_version"]))
        self.assertIn("program.c:2 ", self.hot_lines()[0].text)

    def test_a_static_copy_of_the_library_takes_over_from_the_preloaded_one(self):
        program = self.spinner("""#include <phase.h>
            int main(void) { phase_start("A"); SPIN(0.3); usleep(100000); raise(SIGTERM); }""",
                               flags=[build.LIBRARIES / "libphase.a"], link=False)
        self.phase("run", "--sample", program, status=143)
        self.assert_near(self.seconds_by_path()["A"], 0.3)


class Launchers(SamplingCase):  # ctest: plain
    def assert_profiled(self, name, rank=0):
        self.assertEqual(self.profile(rank=rank).metadata["Executable"], str(self.folder / name))

    def test_a_script_and_its_utilities_do_not_replace_the_profile(self):
        self.spinner(BUSY, link=False)
        self.write("job.sh", "mkdir work && cd work && ../program | cat && ls && touch finished\n")
        self.assertEqual(self.phase("run", "--sample", "bash", "job.sh").stderr, "")
        self.assert_profiled("program")
        self.assertEqual([path.name for path in (self.folder / "work").iterdir()], ["finished"])

    def test_a_program_with_phases_outranks_a_busier_one_and_the_rest_is_told(self):
        self.spinner(BUSY, link=False, output="busy")
        self.spinner('#include <phase.h>\nint main(void) { phase_start("A"); system("./busy"); phase_stop("A"); }')
        done = self.phase("run", "--sample", "bash", "-c", "./program; ./busy; true")
        self.assert_profiled("program")
        self.assertIn("went to processes that are not in this profile", done.stderr)

    def test_the_reports_own_helpers_are_not_sampled(self):
        self.phase("run", "--sample", self.spinner(BUSY, link=False), env={"PMI_RANK": 0, "PMI_SIZE": 1})
        self.assert_profiled("program")

    def mpirun(self):
        self.spinner("int main(void) { SPIN(0.1); }", link=False)
        return self.need("mpirun.openmpi"), "--allow-run-as-root", "--oversubscribe", "-n", 2

    def test_around_mpirun(self):
        for launcher in self.mpirun(), (self.need("mpirun.mpich"), "-n", 2):
            with self.subTest(launcher[0]):
                self.assertIn("on 2 ranks", self.phase("run", "--sample", *launcher, "./program").stdout)
                for rank in 0, 1:
                    self.assert_profiled("program", rank)
                self.assert_near(self.hot_lines()[0].seconds, 0.2)

    def test_under_mpirun(self):
        done = self.execute(*self.mpirun(), build.PHASE, "run", "--sample", "./program")
        self.assertEqual((done.stdout, done.stderr), ("", "phase: when all 2 ranks have ended, run 'phase report .'\n"))
        self.assert_near(self.hot_lines()[0].seconds, 0.2)
