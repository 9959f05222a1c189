"""Calls through the modules libphase and libphase_tau."""
import itertools
import re

from tests.runtime.core.test_fortran import INTEGER_SIZES, EveryCallCase
from tests.support import build

SOURCES = [build.SOURCE / "fortran_bindings" / name for name in ("libphase.F90", "libphase_tau.F90")]
PROGRAMS = "every_native_call.f90", "every_tau_call.F90"


class ModulesCase(EveryCallCase):
    def check_every_call(self, *flags):
        with self.subTest(flags):
            self.check_every_native_call(flags)
            self.check_every_tau_call(["-DCHECKED", *flags])

    def use_modules(self, *sources_and_flags):
        """Compilers look in the working directory first, so these take the place of the build's modules."""
        self.execute(build.FC, "-fsyntax-only", *sources_and_flags)

    def undefined_symbols(self, source, *flags):
        self.execute(build.FC, *build.INCLUDE_FLAGS, "-c", source, *flags, "-o", "calls.o")
        return set(self.execute("nm", "-u", "--format=just-symbols", "calls.o").stdout.split())

    def entries_called(self, program, *flags):
        symbols = self.undefined_symbols(self.fixture(program), "-cpp", "-DCHECKED", *flags)
        return {symbol for symbol in symbols if symbol.lower().startswith(("tau_", "phase_"))}


class BoundNames(ModulesCase):
    def test_every_call_works(self):
        for size in INTEGER_SIZES:
            self.check_every_call(*size)

    def test_every_public_procedure_reaches_a_binding_label(self):
        for source, program in zip(SOURCES, PROGRAMS):
            text = source.read_text()
            public = set(re.findall(r"\w+", " ".join(re.findall(r"public :: (.*)", text))))
            called = set(re.findall(r"call (\w+)", self.fixture(program).read_text()))
            self.assertEqual(public - {"phase_handle", "phase_totals"}, called)
            labels = set(re.findall(r"(?:name=|BOUND_TO\()'(\w+)'", text))
            reached = set().union(*(self.entries_called(program, *size) for size in INTEGER_SIZES))
            self.assertEqual({label.removesuffix("_at") for label in reached}, labels)

    def test_passing_a_string_calls_nothing_else(self):
        source = self.write("calls.f90", """
            subroutine calls(name, first, last)
              use libphase
              use libphase_tau
              character(len=*) :: name
              integer :: first, last
              call phase_start('literal'); call phase_start(name); call phase_start(name(first:last))
              call tau_stop('literal'); call tau_stop(name); call tau_stop(name(first:last))
            end
            """)
        self.assertEqual(self.undefined_symbols(source, "-O2"), {"phase_bind_start", "phase_bind_tau_stop"})

    def test_every_kind_of_string_arrives(self):
        for level in "-O0", "-O2":
            self.assertEqual(self.execute(self.compile(self.fixture("strings.f90"), flags=[level])).stderr, "")
            profile = self.profile()
            self.assertEqual(profile.calls(), {"first": 1, "other": 1, "padded": 2, "def": 1, "efe": 1,
                                               "padded deferred": 2})
            self.assertIn("label", profile.names)
            self.assertEqual([event.sum for event in profile.events if event.name.startswith("free size")], [36, 8])

    def test_a_wrong_call_is_refused(self):
        source = self.write("wrong.f90", "use libphase_tau\ncall tau_static_phase_stop('name', 1)\nend\n")
        done = self.execute(build.FC, *build.INCLUDE_FLAGS, "-c", source, status=1)
        self.assertIn("wrong.f90:2", done.stderr)

    def test_a_violation_names_the_users_lines(self):
        for module, start, stop in (("libphase", "phase_start", "phase_stop"),
                                    ("libphase_tau", "tau_static_phase_start", "tau_static_phase_stop")):
            self.execute(self.fortran(f"""
                use {module}
                call {start}('Solve')
                call {start}('Assemble')
                call {stop}('Solve')
                print *, 'done'
                end
                """, flags=["-O2"]))
            listing = self.phase("check", status=1).stdout
            self.assertRegex(listing, r"start: .*program\.f90:3\n +stop: .*program\.f90:4\n")

    def test_a_file_may_also_call_with_no_use(self):
        calls = "call tau_profile_init(); call tau_profile_timer(h, 'a'); call tau_profile_start(h); call tau_stop('a')"
        self.execute(self.fortran(f"""
            subroutine before()
              integer :: h(2) = 0
              {calls}
            end
            subroutine checked()
              use libphase_tau
              integer :: h(2) = 0
              {calls}
            end
            call before(); call checked()
            end
            """))
        self.assertEqual(self.profile().calls(), {"a": 2})

    def test_a_routine_can_be_an_actual_argument(self):
        self.execute(self.fortran("""
            use libphase_tau
            integer :: h(2) = 0
            call unchecked(tau_profile_init, tau_start, tau_profile_timer, tau_metadata)
            call checked(tau_stop)
            call tau_profile_start(h); call tau_profile_stop(h)
            contains
              subroutine unchecked(init, start, create, describe)
                external :: init, start, create, describe
                call init(); call start('passed'); call create(h, 'created'); call describe('mesh', 'fine')
              end subroutine
              subroutine checked(finish)
                procedure(tau_stop) :: finish
                call finish('passed')
              end subroutine
            end
            """))
        profile = self.profile()
        self.assertEqual((profile.calls(), profile.metadata["mesh"]), ({"passed": 1, "created": 1}, "fine"))

    def test_the_manuals_way_to_time_a_pure_procedure(self):
        self.execute(self.fortran("""
            real :: total = 0
            do i = 1, 100
              total = total + root(real(i))
            end do
            print *, total
            contains
              pure real function root(x)
                real, intent(in) :: x
                interface
                  pure subroutine tau_start(name); character(*), intent(in) :: name; end subroutine
                  pure subroutine tau_stop(name); character(*), intent(in) :: name; end subroutine
                end interface
                call tau_start('root'); root = sqrt(x); call tau_stop('root')
              end function
            end
            """, flags=["-O2"]))
        self.assertEqual(self.profile().calls(), {"root": 100})


class ExternalNames(ModulesCase):
    """The form of the modules for gfortran before 12, and the first release's modules."""

    def check_modules(self, *sources_and_flags):
        self.use_modules(*sources_and_flags)
        self.assertIn("phase_f_start_", self.entries_called(PROGRAMS[0]))
        self.assertIn("tau_start_", self.entries_called(PROGRAMS[1]))
        for size in INTEGER_SIZES:
            self.check_every_call(*size)

    def test_by_macro(self):
        self.check_modules("-DPHASE_EXTERNAL_NAMES", *SOURCES)

    def test_from_the_sources_that_need_no_preprocessor(self):
        self.check_modules("-nocpp", *(f"{build.setting('modules')}/{source.stem}.f90" for source in SOURCES))

    def test_objects_compiled_against_the_first_release_still_link(self):
        self.check_modules(*(build.TESTS / "install/fixtures/modules-0.1").glob("*.f90"))


class CompilerOptions(ModulesCase):  # ctest: plain gfortran
    def check_every_spelling(self):
        for flag, size in itertools.product(("-ff2c", "-fsecond-underscore", "-fno-underscoring"), INTEGER_SIZES):
            self.check_every_call(flag, *size)

    def test_options_that_change_external_names(self):
        self.check_every_spelling()

    def test_the_same_with_the_modules_for_gfortran_11(self):
        self.use_modules("-U__GNUC__", "-D__GNUC__=11", *SOURCES)
        self.assertIn("phase_f_start_", self.entries_called(PROGRAMS[0]))
        self.assertIn("tau_start_", self.entries_called(PROGRAMS[1]))
        self.check_every_spelling()

    def test_other_options(self):
        self.check_every_call("-O2", "-flto", "-Werror=lto-type-mismatch")
        self.check_every_call("-std=f2008", "-pedantic-errors", "-fcheck=all")
        self.check_every_call("-fdefault-real-8", "-fdefault-double-8")
