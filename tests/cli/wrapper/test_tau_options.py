"""TAU's wrapper options under `phase fc`."""
from tests.instrument.base import InstrumentCase, short
from tests.support import build

SOURCE = """
    PROGRAM OCEAN
      REAL, POINTER :: SALT(:)
      ALLOCATE (SALT(9))
      CALL MIX
    END
    SUBROUTINE MIX
    END
    """
EVERY_ROUTINE = {"OCEAN": 1, "OCEAN > MIX": 1}


class Options(InstrumentCase):
    def setUp(self):
        super().setUp()
        self.write("ocean.f90", SOURCE)
        for name in "OCEAN", "MIX":
            self.write(f"no {name}.tau", f"BEGIN_EXCLUDE_LIST\n{name}\nEND_EXCLUDE_LIST\n")

    def build(self, *arguments, before=(), defaults="", **options):
        return self.phase("fc", *before, build.FC, "ocean.f90", "-o", "program", *build.SANITIZE, *arguments,
                          env={"TAU_OPTIONS": defaults}, **options).stderr

    def built_tree(self, *arguments, **options):
        self.assertEqual(self.build(*arguments, **options), "")
        self.run_program()
        return self.tree()

    def test_the_line_overrules_the_list_which_replaces_the_environment(self):
        defaults = "-optVerbose\n\t-optTauSelectFile='no MIX.tau'"
        self.assertEqual(self.built_tree(defaults=defaults), {"OCEAN": 1})
        self.assertEqual(self.built_tree("-tau_options=-optQuiet", defaults=defaults), EVERY_ROUTINE)
        self.assertEqual(self.built_tree("-optTauSelectFile=no OCEAN.tau", defaults=defaults), {"MIX": 1})
        self.assertEqual(self.built_tree(before=["--select", "no OCEAN.tau"], defaults=defaults), {"MIX": 1})

    def test_the_instrumentors_own_option_names_a_select_file(self):
        self.assertEqual(self.built_tree("-optTau=-f 'no MIX.tau'"), {"OCEAN": 1})

    def test_keep_files_keeps_the_copy_and_names_no_object(self):
        before = set(self.folder.iterdir())
        self.phase("fc", build.FC, "-optKeepFiles", "-c", "ocean.f90")
        self.assertEqual({path.name for path in set(self.folder.iterdir()) - before}, {"ocean.o", "ocean.inst.f90"})
        self.assertIn("MIX [{", (self.folder / "ocean.inst.f90").read_text())

    def test_all_that_is_ignored_is_in_one_message(self):
        self.assertEqual(self.build("-optTrackIO", "-optPdtDir=/opt/pdt", defaults="-optTrackIO -optCompInst"),
                         "phase: ignoring -optTrackIO, -optPdtDir\n")
        self.run_program()
        self.assertEqual(self.tree(), EVERY_ROUTINE)
        self.assertEqual(self.build("-optTrackIO", "-optQuiet"), "")

    def test_the_older_spellings_never_reach_the_compiler(self):
        self.assertEqual(self.built_tree("-tau:options", "-optTauSelectFile='no MIX.tau'", "-tau:keepfiles",
                                         "-tau:verbose", "-tau:compinst", "-tau:pdtinst"), {"OCEAN": 1})
        self.assertTrue((self.folder / "ocean.inst.f90").exists())
        self.assertEqual(self.build("-tau:headerinst", "-tau:mpi,pdt"),
                         "phase: ignoring -tau:headerinst, -tau:mpi,pdt\n")
        self.assertIn("the contents of other-stub,", self.build("-tau:makefile", "other-stub"))

    def test_an_output_whose_name_begins_with_pt_is_no_option(self):
        self.phase("fc", build.FC, "-c", "ocean.f90", "-options.o")
        self.assertTrue((self.folder / "ptions.o").exists())

    def test_memory_options_track_every_allocation(self):
        for option in "-optMemDbg", "-optDetectMemoryLeaks":
            self.assertEqual((self.built_tree(defaults=option), self.leaks()), (EVERY_ROUTINE, {"SALT": 36}))

    def test_link_only_adds_the_library_alone_and_disable_nothing(self):
        self.write("ocean.f90", "CALL TAU_START('BY HAND')\nCALL TAU_STOP('BY HAND')\nEND\n")
        self.assertEqual(self.built_tree("-optLinkOnly"), {"BY HAND": 1})
        self.assertIn("tau_start_", self.build("-optDisable", status=1))

    def test_words_for_compiling_and_for_linking_go_only_there(self):
        self.write("sizes.F90", "SUBROUTINE SIZES\nPRINT '(I0)', CELLS\nEND\n")
        self.write("ocean.f90", "PROGRAM OCEAN\nCALL SIZES\nEND\n")
        defaults = "-optCompile='-DCELLS=12 -g' -optLinking=sizes.o"
        self.assertEqual(self.phase("fc", build.FC, "-c", "sizes.F90", env={"TAU_OPTIONS": defaults}).stderr, "")
        self.build(defaults=defaults)
        self.assertEqual(self.run_program(), "12\n")
        self.assertEqual(set(map(short, self.profile().flat_calls())), {"OCEAN", "SIZES"})

    def test_no_revert_fails_a_build_that_would_go_on_uninstrumented(self):
        self.write("ocean.f90", SOURCE.encode() + b"! " + b"x" * (64 << 20) + b"\n")
        self.assertIn("-optNoRevert is set", self.build("-optNoRevert", status=None))
        self.assertFalse((self.folder / "program").exists())

    def test_a_stub_of_a_real_tau_is_named_as_ignored(self):
        self.write("Makefile.tau-pdt", "TAU_F90 = ifort\n")
        self.assertEqual(self.build("-tau_makefile=Makefile.tau-pdt"),
                         "phase: ignoring the contents of Makefile.tau-pdt, which is not libphase's stub Makefile\n")
