"""What linkers like to leave out: sections under --gc-sections, and a library with no calls under --as-needed."""
import itertools
import shlex

from tests.install.test_install import AdoptionCase
from tests.support import build
from tests.support.case import Case

LINKERS = "bfd", "gold", "lld"
LEAN = ["-Wl,--as-needed", "-Wl,--gc-sections"]
HOOKED = ["-flto", "-finstrument-functions"]
NO_CALLS = """
    program idle
      call rest()
    end program
    subroutine rest()
      print '(a)', 'rested'
    end subroutine
    """


class Archive(Case):  # ctest: plain
    def test_lists_outlast_gc_sections(self):
        """The metric is found in one list. The purge goes through the other to reach the event."""
        source = self.write("program.c", """
            #include <phase.h>
            int main(void) {
                phase_event("purged", 1);
                phase_purge();
                phase_event("kept", 1);
            }
            """)
        for linker in LINKERS:
            with self.subTest(linker):
                self.need(f"ld.{linker}")
                program = self.compile(source, link=False, flags=[
                    f"-fuse-ld={linker}", "-Wl,--gc-sections", build.LIBRARIES / "libphase.a", "-lpthread", "-lm"])
                done = self.execute(program, env={"TAU_METRICS": "TIME:PAGE_FAULTS", "PROFILEDIR": linker})
                profile = self.profile(linker)
                self.assertEqual(done.stderr, "")
                self.assertEqual([event.name for event in profile.events if event.count], ["kept"])
                self.assertIn("PAGE_FAULTS", [profile.names[row[0]] for row in profile.rows["metric"]])

    def test_no_list_is_left_to_the_programs_link(self):
        undefined = self.execute("nm", "--undefined-only", build.LIBRARIES / "libphase.a").stdout
        self.assertNotIn("__start_", undefined, "add the list to src/archive.ld")


class KeepingCase(AdoptionCase):
    def setUp(self):
        super().setUp()
        self.write("idle.f90", NO_CALLS)
        self.c("int unused;\n", flags=["-shared", "-fPIC"], link=False, output="libunused.so")
        self.unused = f"-L{self.folder}", "-lunused"

    def check_kept(self, program, is_hooked):
        """A program with hooks has its routines timed, and one with no calls at all can be sampled."""
        self.assertEqual(self.execute(program, env={} if is_hooked else {"PHASE_SAMPLE": 1}).stdout, "rested\n")
        if is_hooked:
            self.assertIn("rest", self.phase("report", "--min-percent", 0).stdout)
        else:
            self.assertEqual(len(self.profile().rows["sampling"]), 1)
        (self.folder / "phase.0.prof").unlink()
        self.assertNotIn("libunused", self.execute("readelf", "-d", program).stdout)

    def check_each_linker(self, *line):
        """lld cannot read what GCC's -flto writes."""
        for linker, flags in [*itertools.product(LINKERS, [[]]), ("bfd", HOOKED), ("gold", HOOKED)]:
            with self.subTest(linker=linker, flags=flags):
                self.need(f"ld.{linker}")
                self.execute(*line, "-g", f"-fuse-ld={linker}", *flags)
                self.check_kept("./a.out", is_hooked=bool(flags))

    def check_project(self, adoption, *options, libraries=("phase::phase", "phase::phase_static")):
        names = {library: library.rpartition(":")[2] for library in libraries}
        self.build_project(adoption + "".join(f"""
            add_executable(idle_{name} idle.f90)
            add_executable(hooked_{name} idle.f90)
            target_compile_options(hooked_{name} PRIVATE -g {" ".join(HOOKED)})
            target_link_options(hooked_{name} PRIVATE -flto -fuse-ld=bfd)
            foreach(program idle_{name} hooked_{name})
              target_link_options(${{program}} PRIVATE {" ".join(LEAN)})
              target_link_libraries(${{program}} {library} {" ".join(self.unused)})
            endforeach()
            """ for library, name in names.items()), *options)
        for name, kind in itertools.product(names.values(), ("idle", "hooked")):
            with self.subTest(f"{kind}_{name}"):
                self.check_kept(f"build/{kind}_{name}", is_hooked=kind == "hooked")


class Keeping(KeepingCase):  # ctest: plain gfortran
    def test_plain_link_as_in_the_manual(self):
        words = "-l:libphase_keep.o -lphase"
        self.assertIn(words, (build.SOURCE / "docs" / "install.md").read_text())
        folder = f"-L{build.LIBRARIES}", f"-Wl,-rpath,{build.LIBRARIES}"
        self.check_each_linker(build.FC, *LEAN, "idle.f90", *folder, *words.split(), *self.unused)
        self.execute(build.FC, *LEAN, "idle.f90", *folder, "-lphase")
        self.assertNotIn("libphase", self.execute("readelf", "-d", "a.out").stdout)

    def test_pkg_config_shared_and_fully_static(self):
        path = self.library_folder(self.install("moved prefix")) / "pkgconfig"
        for query, rest in ([], self.unused), (["--static"], ["-static"]):
            flags = self.execute(self.need("pkg-config"), "--libs", *query, "phase", env={"PKG_CONFIG_PATH": path})
            self.check_each_linker(build.FC, *LEAN, "idle.f90", *shlex.split(flags.stdout), *rest)

    def test_pkg_config_through_cmake_which_sorts_the_words(self):
        self.need("pkg-config")
        self.check_project("""
            find_package(PkgConfig REQUIRED)
            pkg_check_modules(sorted REQUIRED IMPORTED_TARGET phase)
            """, f"-DCMAKE_PREFIX_PATH={self.install()}", libraries=["PkgConfig::sorted"])

    def test_find_package(self):
        self.check_project("find_package(phase REQUIRED)", f"-DCMAKE_PREFIX_PATH={self.install('moved prefix')}")

    def test_fc_with_objects_that_it_did_not_compile(self):
        command = self.install("moved prefix") / "bin" / "phase"
        for flags, rest in itertools.product(([], HOOKED), (self.unused, ["-static"], ["-v"])):
            with self.subTest(flags=flags, rest=rest):
                self.execute(build.FC, "-g", "-c", *flags, "idle.f90")
                self.execute(command, "fc", build.FC, *LEAN, *flags, "idle.o", *rest)
                self.check_kept("./a.out", is_hooked=bool(flags))


class KeepingInSubproject(KeepingCase):  # ctest: plain gfortran
    def test_under_flags_for_the_whole_project(self):
        self.need("ld.lld")
        self.check_project(f"""
            add_link_options(-fuse-ld=lld {" ".join(LEAN)})
            add_compile_options("$<$<COMPILE_LANGUAGE:C>:{";".join(HOOKED)}>")
            add_subdirectory("{build.SOURCE}" "phase with a blank")
            """, "-GUnix Makefiles")  # CMake 3.25's rules for Ninja break on a blank in a Fortran object's path
        self.assertIn("tree", self.execute("build/phase with a blank/bin/phase", "report", "--help").stdout)
