"""From addresses to routines and lines, and the best answer when something is missing."""
import os
import shutil

from tests.runtime.features.sampling.sampling_case import SamplingCase, line_of, rows, section, share
from tests.support import build

FOR_ADDR2LINE = ["-Wl,--compress-debug-sections=zlib-gnu"]  # the command does not unpack this itself
BUSY = "int main(void) {\nSPIN(0.2);\n}"


class Libraries(SamplingCase):  # ctest: plain
    def library(self, name):
        return self.spinner(f"void work(void) {{ SPIN(0.2); }} /* of {name} */", f"{name}.c",
                            flags=["-shared", "-fPIC"], link=False, output=f"lib{name}.so")

    def test_linked_and_unloaded_libraries_keep_their_own_lines(self):
        linked, _, _ = (self.library(name) for name in ("linked", "first", "later"))
        self.phase("run", "--sample", self.spinner("""#include <dlfcn.h>
            void work(void);
            static void use(const char *path) {
                void *library = dlopen(path, RTLD_NOW);
                ((void (*)(void))dlsym(library, "work"))();
                dlclose(library);
            }
            int main(void) { work(); use("./libfirst.so"); use("./liblater.so"); }""", flags=[linked], link=False))
        lines = self.hot_lines()
        routines = section(self.phase("report", "--view", "flat").stdout, "Sampled time by routine")
        for name in "linked", "first", "later":
            self.assertAlmostEqual(share(lines, f"/* of {name} */"), 33, delta=8)
            self.assertAlmostEqual(share(routines, f"work in lib{name}.so"), 33, delta=8)
        self.assertRegex(self.phase("export", "--format", "callgrind").stdout,
                         r"fl=\(1\) (\?\?\?|.*/program\.c)\nfn=\(1\) <program>")

    def test_the_linkers_stubs_bring_no_advice_to_compile_with_g(self):
        nothing = self.c("void nothing(void) {}", "nothing.c", flags=["-O1", "-shared", "-fPIC"], link=False,
                         output="libnothing.so")
        self.phase("run", "--sample", self.spinner("""void nothing(void);
            int main(void) {
                while (cpu_seconds() < 0.5) for (int i = 0; i < 1000000; i++) nothing();
            }""", flags=[nothing], link=False))
        self.assertNotIn("compile with -g", self.lines())

    def test_time_in_system_libraries_is_shown_under_them(self):
        self.phase("run", "--sample", self.spinner("""#include <math.h>
            int main(void) {
                volatile double x = 1;
                while (cpu_seconds() < 0.3) for (int i = 0; i < 200000; i++) x = tgamma(1.5 + x / 9);
            }""", flags=["-lm"], link=False))
        self.assertGreater(share(section(self.phase("report", "--view", "flat").stdout, "Sampled time by library"),
                                 "libm.so"), 70)
        self.assertGreater(share(self.hot_lines(), "program.c:5 in tgamma"), 70)

    def test_inlined_code_has_its_own_routine_and_line(self):
        source = self.write("program.f90", """
            module steps
              private
              public :: march
            contains
              subroutine march(x)
                real(8) :: x
                do
                  call halve(x)
                  call cpu_time(t)
                  if (t > 0.3) exit
                end do
              end subroutine
              subroutine halve(x)
                real(8) :: x
                do i = 1, 1500000; x = 1.5d0 + 1 / x; end do
              end subroutine
            end module
            program main
              use steps
              real(8) :: x = 1
              call march(x)
              print *, x
            end program
            """)
        self.phase("run", "--sample", self.compile(source, flags=["-O2"], link=False))
        self.assertGreater(share(self.hot_lines(), "halve"), 90)
        self.assertIn(f"program.f90:{line_of(source, '1 / x')} ", self.hot_lines()[0].text)


class Missing(SamplingCase):  # ctest: plain
    def sample(self, *flags):
        """As in a batch job: no command has seen the program, so nothing is stored."""
        self.phase("run", "--sample", self.spinner(BUSY, flags=flags, link=False))
        (self.folder / "phase.places").unlink()

    def assert_best(self, row, hint, **options):
        report = self.lines(**options)
        hottest = section(report, "Hot lines")[0]
        self.assertRegex(hottest.text, row)
        self.assertGreater(hottest.share, 80)
        self.assertIn(hint, report)

    def test_no_debug_information(self):
        self.sample("-g0")
        self.assert_best(r"^program +main$", "compile with -g")
        self.assertIn("compile with -g", self.phase("annotate", "program.c", status=2).stderr)

    def test_stripped(self):
        self.sample("-s")
        self.assert_best(r"^program +\?$", "program is stripped")

    def test_no_addr2line(self):
        for flags, row, hint in ([], "program.c:3 ", ""), (FOR_ADDR2LINE, r"^program +main$", "install binutils"):
            self.sample(*flags)
            self.assert_best(row, hint, env={"PATH": self.folder})
        self.assertIn("program.c:3 ", self.hot_lines()[0].text)

    def test_rebuilt_or_removed(self):
        for flags in ["-Wl,--build-id"], ["-Wl,--build-id=none"]:
            with self.subTest(flags):
                self.sample(*flags)
                self.spinner("int main(void) { SPIN(0.1); SPIN(0.1); }", flags=flags, link=False)
                self.assert_best(r"^program +\?$", "was rebuilt since the run")
        (self.folder / "program").unlink()
        self.assert_best(r"^program +\?$", "cannot be read; put it back")

    def test_moved_source(self):
        self.sample()
        (self.folder / "moved").mkdir()
        shutil.move(self.folder / "program.c", self.folder / "moved")
        self.assert_best(r"^program.c:3 +main$", "program.c is not where it was built")
        self.assertRegex(self.lines("..", cwd=self.folder / "moved"), r"program.c:3 +main +SPIN")
        self.assertRegex(self.phase("annotate", "moved/program.c").stdout, r"% +\d+ ms +3  SPIN")
        done = self.phase("annotate", "program.c")
        self.assertRegex(done.stdout, r"% +\d+ ms +3\n")
        self.assertIn("give its present path", done.stderr)

    def test_edited_source(self):
        self.sample()
        later = (self.folder / "program").stat().st_mtime + 5
        os.utime(self.folder / "program.c", (later, later))
        self.assert_best("program.c:3 ", "has changed since program was built")
        self.assertIn("has changed since the build", self.phase("annotate", "program.c").stderr)


class ViolationLines(SamplingCase):
    def check(self, *flags, **options):
        self.execute(self.fortran("""
            module work
            contains
              subroutine step
                call tau_static_phase_start('Solve')
                call tau_static_phase_stop('Solved')
                print *, 'done'
              end subroutine
            end module
            use work
            call step
            end
            """, flags=flags))
        return self.phase("check", status=1, **options).stdout

    def test_lines_of_both_calls(self):
        report = self.check("-O2")
        self.assertIn(f"{self.folder}/program.f90:5: stray stop", report)
        self.assertIn(f"{self.folder}/program.f90:4: never stopped", report)

    def test_routine_and_offset_without_lines(self):
        for flags, env, hint in (["-g0"], {}, "-g"), (FOR_ADDR2LINE, {"PATH": build.PHASE.parent}, "binutils"):
            with self.subTest(hint):
                report = self.check(*flags, env=env)
                self.assertRegex(report, r"work::step\+0x[0-9a-f]+ in program: stray stop")
                self.assertIn(hint, report.split())

    def test_a_rebuilt_program_keeps_what_was_stored_and_is_else_refused(self):
        before = self.check()
        self.fortran("print *, 1\nend\n")
        self.assertEqual(self.phase("check", status=1).stdout, before)
        (self.folder / "phase.places").unlink()
        report = self.phase("check", status=1).stdout
        self.assertRegex(report, r"program\+0x[0-9a-f]+: stray stop")
        self.assertIn("rebuilt", report)


class PartOfARun(SamplingCase):  # ctest: plain
    def test_a_listing_says_that_it_is_of_part_of_a_run(self):
        program = self.spinner("#include <signal.h>\nint main(void) {\nSPIN(0.1);\nraise(SIGTERM);\n}", link=False)
        self.phase("run", "--sample", program, status=None)
        self.assertRegex(self.phase("annotate", "--rank", "0", "program.c").stdout, r"Ended by SIGTERM.*\nOnly rank 0")

    def test_match(self):
        self.phase("run", "--sample", self.spinner("int main(void) {\nSPIN(0.1);\nSPIN(0.2);\n}", link=False))
        place = f"program.c:{line_of(self.folder / 'program.c', 'SPIN(0.1)')}"
        self.assertEqual([row.text.split()[0] for row in rows(self.lines("--match", place))], [place])
        self.assertIn("Nothing in this view matches 'absent'.", self.lines("--match", "absent"))
        self.assertEqual(rows(self.phase("report", "--match", "absent").stdout), [])
