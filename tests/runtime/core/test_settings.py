"""Settings from the environment and from tau.conf."""
from tests.support.case import Case

NESTED = """
    #include <phase.h>
    int main(void) {
        phase_start("a"); phase_timer_start("b"); phase_timer_start("c");
        phase_stop("c"); phase_stop("b"); phase_stop("a");
    }
    """


class Settings(Case):
    def test_a_bad_value_gets_one_message_that_names_it(self):
        program = self.c(NESTED)
        names = "ENABLE STRICT SIGNALS SIGUSR1 FLUSH_SECONDS CYCLE_COUNTER TAU_FILES MAX_DEPTH MAX_NODES MAX_NAMES"
        for name in (f"PHASE_{name}" for name in names.split()):
            for value in "maybe", "-1":
                with self.subTest(name=name, value=value):
                    message, = self.execute(program, env={name: value}).stderr.splitlines()
                    self.assertIn(f"{name}={value}", message)
                    self.assertEqual(self.profile().calls()["a > b > c"], 1)
                    (self.folder / "phase.0.prof").unlink()

    def test_tau_conf_overrides_the_environment_however_it_was_saved(self):
        self.write("tau.conf", b"\xef\xbb\xbfPROFILEDIR = from file \r\n\r\n# note\r\ntau_metadata=mesh=fine:dt=2\r\n")
        self.execute(self.c(NESTED), env={"PROFILEDIR": "from environment"})
        metadata = self.profile("from file").metadata
        self.assertEqual((metadata["mesh"], metadata["dt"]), ("fine", "2"))

    def test_which_files_are_written(self):
        program = self.c(NESTED)
        for folder, (settings, expected) in enumerate([
            ({}, ["phase.0.prof", "profile.0.0.0"]),
            ({"PHASE_TAU_FILES": "OFF"}, ["phase.0.prof"]),
            ({"TAU_PROFILE": "0"}, []),
            ({"TAU_PROFILE_FORMAT": "none"}, []),
        ]):
            self.execute(program, env={"PROFILEDIR": folder, **settings})
            self.assertEqual(sorted(path.name for path in self.folder.glob(f"{folder}/*")), expected)

    def test_tau_settings_that_are_not_supported_say_so(self):
        done = self.execute(self.c(NESTED), env={"TAU_TRACE": 1, "TAU_PROFILE_FORMAT": "snapshot"})
        self.assertRegex(done.stderr, "TAU_PROFILE_FORMAT=snapshot is not supported.*\n.*TAU_TRACE is not supported")
        self.assertEqual(self.profile().calls()["a"], 1)
