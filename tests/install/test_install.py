"""Every way to adopt libphase, each ending in the main job run by an outside project."""
import re
import shlex
import shutil
import tarfile

from tests.support import build
from tests.support.case import Case

CMAKE = build.setting("cmake")
SOLVER = """
    program solver
      use libphase
      call tau_static_phase_start('Solve')
      call phase_start('Assemble')
      call phase_stop('Assemble')
      call tau_static_phase_stop('Solve')
    end program
    """


class AdoptionCase(Case):
    def setUp(self):
        super().setUp()
        if not build.FC:
            self.skipTest("no Fortran compiler")
        self.write("solver.f90", SOLVER)

    def install(self, name="prefix"):
        """Installs in one place and then moves the prefix to another."""
        self.execute(CMAKE, "--install", build.ROOT, "--prefix", "first")
        return (self.folder / "first").rename(self.folder / name)

    def library_folder(self, prefix):
        return prefix / build.LIBRARIES.relative_to(build.ROOT)

    def check_main_job(self, command, program, env=None):
        report = self.execute(command, "run", self.folder / program, env=env).stdout
        self.assertRegex(report, r"1 +Solve\n.* 1 +Assemble\n")

    def check_plain_link(self, prefix):
        libraries = self.library_folder(prefix)
        self.execute(build.FC, f"-I{prefix}/include", "solver.f90", "-lphase", env={"LIBRARY_PATH": libraries})
        self.check_main_job(prefix / "bin" / "phase", "a.out", env={"LD_LIBRARY_PATH": libraries})

    def build_project(self, lists, *options, compiler=build.FC):
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(solver Fortran)\n" + lists)
        self.execute(CMAKE, "-B", "build", f"-DCMAKE_Fortran_COMPILER={compiler}", *options)
        self.execute(CMAKE, "--build", "build", "-j2")


class Prefix(AdoptionCase):  # ctest: plain
    def test_plain_lphase(self):
        prefix = self.install()
        self.check_plain_link(prefix)
        self.assertIn("[libphase.so.0]", self.execute("readelf", "-d", "a.out").stdout)

    def test_pkg_config_shared_and_fully_static(self):
        prefix = self.install()
        for query, link in ([], []), (["--static"], ["-static"]):
            flags = self.execute(self.need("pkg-config"), "--cflags", "--libs", *query, "phase",
                                 env={"PKG_CONFIG_PATH": self.library_folder(prefix) / "pkgconfig"}).stdout
            self.assertEqual(self.execute(build.FC, *link, "solver.f90", *shlex.split(flags)).stderr, "")
            self.check_main_job(prefix / "bin" / "phase", "a.out")
        self.assertIn("no dynamic section", self.execute("readelf", "-d", "a.out").stdout)

    def test_find_package_from_a_path_with_a_blank(self):
        prefix = self.install("moved prefix")
        self.build_project("""
            find_package(phase 0.1 REQUIRED)
            foreach(library phase phase_static)
              add_executable(with_${library} solver.f90)
              target_link_libraries(with_${library} phase::${library})
            endforeach()
            """, f"-DCMAKE_PREFIX_PATH={prefix}")
        for program in "build/with_phase", "build/with_phase_static":
            self.check_main_job(prefix / "bin" / "phase", program)

    def test_run_and_fc_find_the_library_relative_to_themselves(self):
        command = self.install("moved prefix") / "bin" / "phase"
        (self.folder / "link").symlink_to(command)
        self.execute("./link", "fc", build.FC, "solver.f90")
        self.assertIn("moved prefix", self.execute("ldd", "a.out").stdout)
        self.assertIn("Assemble", self.execute("./link", "run", "./a.out").stdout)
        plain = self.c("#include <stdio.h>\nint main(void) { puts(\"plain\"); }\n", link=False)
        self.execute("./link", "run", "--sample", plain, env={"PROFILEDIR": "sampled"})
        self.assertEqual(self.profile("sampled").metadata["Executable"], str(plain))

    def test_the_man_page_has_every_command_and_option(self):
        page = self.execute(self.need("man"), "--warnings", "-M", self.install() / "share" / "man", "phase",
                            env={"MANWIDTH": 200, "LC_ALL": "C"})
        self.assertEqual(page.stderr, "")
        for command in re.findall(r"^  (\w+)  ", self.phase("--help").stdout, re.M):
            for words in f"phase {command}", *re.findall(r"--[a-z][a-z-]+", self.phase(command, "--help").stdout):
                self.assertIn(words, page.stdout)

    def test_bash_completes_commands_options_views_and_formats(self):
        script = self.install() / "share" / "bash-completion" / "completions" / "phase"
        for *words, expected in (("rep", "report"), ("report", "--vi", "--view"), ("report", "--view", "le", "leaks"),
                                 ("export", "--format", "h", "html"), ("scale", "--format", "c", "csv"),
                                 ("scale", "--we", "--weak"), ("ta", "tau"), ("tau", "cx", "cxx"),
                                 ("run", "--no", "--no-report"), ("report", "--view", "he", "heap"),
                                 ("diff", "--only", "h", "heap")):
            done = self.execute(self.need("bash"), "-c", """
                source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _phase "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"
                """, script, build.PHASE, *words)
            self.assertEqual(done.stdout, expected + "\n")


class Packages(AdoptionCase):  # ctest: plain gfortran
    def pack(self, generator, pattern):
        self.execute(self.need("cpack"), "--config", build.ROOT / "CPackConfig.cmake", "-G", generator, "-B", ".")
        package, = self.folder.glob(pattern)
        return package

    def test_the_unpacked_archive(self):
        archive = self.pack("TGZ", "*.tar.gz")
        with tarfile.open(archive) as contents:
            contents.extractall(self.folder)
        self.check_plain_link(self.folder / archive.name.removesuffix(".tar.gz"))

    def test_the_unpacked_deb(self):
        self.need("dpkg-shlibdeps")
        package = self.pack("DEB", "*.deb")
        self.assertRegex(self.execute("dpkg-deb", "-f", package, "Depends").stdout, r"^libc6 \([^,]*$")
        self.execute("dpkg-deb", "-x", package, "root")
        self.check_plain_link(self.folder / "root" / "usr")


class FromSource(AdoptionCase):  # ctest: plain gfortran
    def test_fetch_content_builds_no_tests_and_changes_no_flags(self):
        git, origin = self.need("git"), self.folder / "origin"
        for name in "include", "src", "fortran_bindings", "tests", "examples", "docs":
            shutil.copytree(build.SOURCE / name, origin / name)
        shutil.copy(build.SOURCE / "CMakeLists.txt", origin)
        for arguments in ["init", "-b", "main"], ["add", "."], ["commit", "-m", "Copy"]:
            self.execute(git, "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments, cwd=origin)
        self.build_project(f"""
            enable_testing()
            include(FetchContent)
            FetchContent_Declare(phase GIT_REPOSITORY file://{origin} GIT_TAG main)
            FetchContent_MakeAvailable(phase)
            add_executable(solver solver.f90)
            target_link_libraries(solver phase::phase)
            """, "-G", "Unix Makefiles")
        self.check_main_job(self.folder / "build/_deps/phase-build/bin/phase", "build/solver")
        self.assertIn("Total Tests: 0", self.execute("ctest", "--test-dir", "build", "-N").stdout)
        self.assertRegex((self.folder / "build/CMakeFiles/solver.dir/flags.make").read_text(),
                         r"Fortran_DEFINES = *\n[^$]*Fortran_FLAGS = *\n")

    def test_without_a_fortran_compiler_all_but_the_modules_builds(self):
        self.execute(CMAKE, "-S", build.SOURCE, "-B", "build", "-DCMAKE_Fortran_COMPILER=NOTFOUND",
                     "-DPHASE_BUILD_TESTS=OFF", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_INSTALL_LIBDIR=lib64")
        self.execute(CMAKE, "--build", "build", "-j2")
        self.execute(CMAKE, "--install", "build", "--prefix", "prefix")
        self.assertEqual(list(self.folder.glob("prefix/**/*.mod")), [])
        self.execute(build.FC, "-fsyntax-only", "-Jprefix", "prefix/include/libphase.f90")
        self.execute("prefix/bin/phase", "fc", build.FC, "solver.f90")
        self.assertIn("Solve", self.execute("prefix/bin/phase", "run", "./a.out").stdout)


class OldPython(Case):  # ctest: plain gfortran
    def test_end_to_end_tests_give_way_to_one_that_says_so(self):
        old = self.write("python3", "#!/bin/sh\nexit 1\n")
        old.chmod(0o755)
        self.execute(CMAKE, "-S", build.SOURCE, "-B", "build", f"-DPHASE_PYTHON={old}", "-DPHASE_BUILD_MODULES=OFF")
        tests = self.execute(self.need("ctest"), "-N", cwd=self.folder / "build").stdout
        self.assertIn("end-to-end-tests-need-python3", tests)
        self.assertNotIn("install.OldPython", tests)
