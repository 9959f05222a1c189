"""A prefix serves a Fortran compiler other than the one that libphase was built with."""
import re
import shlex
import subprocess

from tests.install.test_install import CMAKE, AdoptionCase
from tests.support import build
from tests.support.case import clean_environment


class SecondCompiler(AdoptionCase):  # ctest: plain
    def setUp(self):
        super().setUp()
        self.other = self.need("flang-new-19" if build.IS_GFORTRAN else "gfortran")
        self.prefix = self.install("moved prefix")
        self.command = self.prefix / "bin" / "phase"
        self.cache = {"XDG_CACHE_HOME": self.folder / "cache"}
        libraries = self.library_folder(self.prefix)
        self.link_flags = f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lphase"
        self.write("solver.f90", (self.folder / "solver.f90").read_text().replace("use ", "use libphase_tau\nuse "))

    def name_of(self, compiler):
        vendor = "flang" if "flang" in compiler else "gfortran"
        return vendor + "-" + re.match(r"\d+", self.execute(compiler, "-dumpversion").stdout)[0]

    def test_by_hand(self):
        for suffix in "F90", "f90":
            self.execute(self.other, "-c", *self.prefix.glob(f"include/libphase*.{suffix}"))
            self.execute(self.other, f"-I{self.prefix}/include", "solver.f90", *self.link_flags)
            self.check_main_job(self.command, "a.out")

    def test_find_package(self):
        self.build_project("""
            find_package(phase REQUIRED)
            add_executable(solver solver.f90)
            target_link_libraries(solver phase::phase)
            """, f"-DCMAKE_PREFIX_PATH={self.prefix}", compiler=self.other)
        self.check_main_job(self.command, "build/solver")
        module, = self.folder.glob("build/**/libphase.mod")
        module.write_text("kept")
        self.execute(CMAKE, "build")
        self.assertEqual(module.read_text(), "kept")

    def test_phase_fc_in_parallel_jobs(self):
        jobs = [subprocess.Popen([self.command, "fc", self.other, "solver.f90", "-o", f"job{number}"], cwd=self.folder,
                                 env=clean_environment(**self.cache)) for number in range(3)]
        self.assertEqual([job.wait() for job in jobs], [0, 0, 0])
        self.assertRegex(self.execute(self.command, "run", "./job2").stdout, r"solver(.*\n)+.*Assemble")
        self.assertEqual([path.name for path in self.folder.glob("cache/libphase/*/*")], [self.name_of(self.other)])

    def test_phase_fc_needs_the_cache_only_for_a_second_compilers_modules(self):
        self.execute(self.command, "fc", build.FC, "solver.f90", env=self.cache)
        self.assertFalse((self.folder / "cache").exists())
        self.write("cache", "not a folder")
        self.write("plain.f90", "end\n")
        self.execute(self.command, "fc", self.other, "plain.f90", env=self.cache)

    def test_a_second_installation_leaves_the_first_ones_modules(self):
        self.execute(CMAKE, "-S", build.SOURCE, "-B", "second", f"-DCMAKE_Fortran_COMPILER={self.other}",
                     "-DPHASE_BUILD_TESTS=OFF", "-DCMAKE_BUILD_TYPE=None")
        self.execute(CMAKE, "--build", "second", "-j2")
        self.execute(CMAKE, "--install", "second", "--prefix", self.prefix)
        self.check_plain_link(self.prefix)
        for compiler in build.FC, self.other:
            flags = self.execute(self.need("pkg-config"), "--cflags", "--libs", f"phase-{self.name_of(compiler)}",
                                 env={"PKG_CONFIG_PATH": self.library_folder(self.prefix) / "pkgconfig"}).stdout
            self.execute(compiler, "solver.f90", *shlex.split(flags))
            self.check_main_job(self.command, "a.out")
            self.execute(self.command, "fc", compiler, "solver.f90", env=self.cache)
        self.assertFalse((self.folder / "cache").exists())

    def test_a_plain_mod_file_is_replaced_only_if_it_is_the_same_vendors(self):
        module = self.prefix / "include" / "libphase.mod"
        for compiler, is_replaced in (self.other, False), (build.FC, True):
            self.execute(compiler, "-fsyntax-only", build.TESTS / "install/fixtures/modules-0.1/libphase.f90")
            (self.folder / "libphase.mod").rename(module)
            self.execute(CMAKE, "--install", build.ROOT, "--prefix", self.prefix)
            self.assertEqual(module.is_symlink(), is_replaced)
