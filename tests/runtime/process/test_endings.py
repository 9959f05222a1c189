"""However the run ends, the profile is written and the ending stays the application's own."""
import random
import signal
import subprocess
import time

from tests.support import native
from tests.support.case import Case, clean_environment

CALLS = {"outer": 1, "outer > done": 1, "outer > inner": 1}


class EndingCase(Case):
    def launch(self, *command, env=None):
        """Gives the process once it has printed its first line."""
        child = subprocess.Popen(command, cwd=self.folder, env=clean_environment(**(env or {})), text=True,
                                 stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(child.communicate)
        self.addCleanup(child.kill)
        self.assertEqual(child.stdout.readline().strip(), "ready")
        return child

    def wait_for_profile(self):
        deadline = time.monotonic() + 60
        while not (self.folder / "phase.0.prof").exists():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def check_ended_by(self, number, open_path=("outer", "inner")):
        profile = self.profile()
        self.assertEqual((profile.ending, profile.process.signal, profile.violations), ("signal", number, []))
        self.assertTrue(profile.node(*open_path).flags & native.OPEN)
        self.assertGreater(profile.node(*open_path).total_ns, 0)
        self.assertIn(f"Ended by {signal.Signals(number).name}", self.phase("report").stdout)
        (self.folder / "phase.0.prof").unlink()
        return profile


class Signals(EndingCase):
    def setUp(self):
        super().setUp()
        self.program = self.compile(self.fixture("endings.c"), flags=["-w"])

    def test_a_request_to_end(self):
        for number in signal.SIGTERM, signal.SIGINT, signal.SIGXCPU, signal.SIGHUP, signal.SIGQUIT, signal.SIGFPE:
            with self.subTest(number):
                self.execute("env", "--default-signal", self.program, "raise", int(number), status=-number)
                self.assertEqual(self.check_ended_by(number).calls(), CALLS)

    def test_a_crash(self):
        for how, number in ("abort", signal.SIGABRT), ("segv", signal.SIGSEGV), ("bus", signal.SIGBUS):
            with self.subTest(how):
                self.execute(self.program, how, status=-number)
                self.check_ended_by(number)

    def test_an_ignored_signal_stays_ignored(self):
        self.execute(self.program, "ignored", int(signal.SIGINT))
        self.assertEqual(self.profile().ending, "exit")

    def test_a_checkpoint_handler_runs_and_the_program_goes_on(self):
        self.assertEqual(self.execute(self.program, "handled", int(signal.SIGTERM)).stdout, "checkpoints 1\n")
        self.assertEqual((self.profile().ending, self.profile().violations), ("exit", []))

    def test_a_handler_that_exits_keeps_its_status(self):
        self.execute(self.program, "handled-exit", int(signal.SIGTERM), status=42)
        self.check_ended_by(signal.SIGTERM)

    def test_handlers_can_be_turned_off(self):
        self.execute(self.program, "raise", int(signal.SIGTERM), env={"PHASE_SIGNALS": 0}, status=-signal.SIGTERM)
        self.assertFalse((self.folder / "phase.0.prof").exists())

    def test_the_signals_of_batch_systems(self):
        for number in signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM:
            with self.subTest(number):
                self.execute(self.program, "raise", int(number), status=-number)
                self.assertEqual(self.check_ended_by(number).calls(), CALLS)

    def test_a_program_that_handles_one_of_those_keeps_it_to_itself(self):
        self.execute(self.program, "handled-exit", int(signal.SIGUSR2), status=42)
        self.assertFalse((self.folder / "phase.0.prof").exists())


class HostsHandlers(EndingCase):  # ctest: plain
    def host(self, definitions, main, **options):
        self.c(f"""
            #include <phase.h>
            #include <setjmp.h>
            #include <signal.h>
            #include <stdio.h>
            #include <stdlib.h>
            #include <sys/mman.h>
            #include <unistd.h>
            static void begin(void) {{ phase_start("outer"); phase_start("inner"); }}
            {definitions}
            int main(int argc, char **argv) {{ {main} }}
            """, **options)
        return "./program"

    def test_every_signal_that_ends_a_process_by_default(self):
        program = self.host("", "begin(); raise(atoi(argv[1]));")
        harmless = {signal.SIGKILL, signal.SIGSTOP, signal.SIGCHLD, signal.SIGCONT, signal.SIGTSTP, signal.SIGTTIN,
                    signal.SIGTTOU, signal.SIGURG, signal.SIGWINCH}
        for number in signal.valid_signals() - harmless:
            with self.subTest(number):
                self.execute("env", "--default-signal", program, int(number), status=-number)
                self.assertEqual((self.profile().ending, self.profile().process.signal), ("signal", number))

    FAULTS = """
        static char *page;
        static int faults, last;
        static void allow(int number) {
            if (++faults == last)
                signal(number, SIG_DFL);
            else
                mprotect(page, 4096, PROT_READ | PROT_WRITE);
        }
        static void fault_often(void) {
            page = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            sigaction(SIGSEGV, &(struct sigaction){.sa_handler = allow}, 0);
            begin();
            for (int i = 0; i < 5000; i++) {
                mprotect(page, 4096, PROT_NONE);
                *(volatile char *)page = 1;
            }
        }"""

    def test_faults_that_the_host_repairs_do_not_cost_a_profile_each(self):
        done = self.execute(self.host(self.FAULTS, "fault_often(); _exit(0);"), env={"TAU_VERBOSE": 1})
        self.assertLess(done.stderr.count("wrote"), 100)
        self.assertEqual(self.profile().ending, "running")

    def test_the_fault_that_such_a_host_gives_up_on_is_the_ending(self):
        self.execute(self.host(self.FAULTS, "last = 3000; fault_often();"), status=-signal.SIGSEGV)
        self.check_ended_by(signal.SIGSEGV)

    def test_a_signal_that_was_survived_by_a_jump_is_no_ending(self):
        child = self.launch(self.host(
            "static sigjmp_buf back; static void jump(int number) { siglongjmp(back, 1); }", """
            signal(SIGINT, jump);
            begin();
            if (!sigsetjmp(back, 1))
                raise(SIGINT);
            unlink("phase.0.prof");
            puts("ready"); fflush(stdout); getchar();"""), env={"PHASE_FLUSH_SECONDS": 0.05})
        for _ in range(2):  # the first may have been on its way
            self.wait_for_profile()
            ending = self.profile().ending
            (self.folder / "phase.0.prof").unlink()
        self.assertEqual((ending, child.poll()), ("running", None))

    def test_a_signal_stack_of_8_kib(self):
        program = self.host("", """
            char *stack = mmap(0, 65536 + 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            mprotect(stack, 65536, PROT_NONE);
            sigaltstack(&(stack_t){.ss_sp = stack + 65536, .ss_size = 8192}, 0);
            begin();
            raise(atoi(argv[1]));""")
        for number in signal.SIGTERM, signal.SIGSEGV:
            self.execute(program, int(number), status=-number)
            self.check_ended_by(number)

    def test_a_later_handler_that_passes_its_timer_signal_on_costs_no_profile(self):
        done = self.execute(self.host("""
            static struct sigaction old;
            static void tick(int number, siginfo_t *info, void *context) {
                if (old.sa_flags & SA_SIGINFO)
                    old.sa_sigaction(number, info, context);
            }""", """
            phase_start("a");
            sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = tick, .sa_flags = SA_SIGINFO}, &old);
            for (int i = 0; i < 10; i++) raise(SIGALRM);
            phase_stop("a");"""), env={"TAU_VERBOSE": 1})
        self.assertEqual((done.stderr.count("wrote"), self.profile().ending), (1, "exit"))


class WhileRunning(EndingCase):  # ctest: plain
    def setUp(self):
        super().setUp()
        self.program = self.compile(self.fixture("endings.c"), flags=["-w"])

    def test_a_stack_overflow(self):
        self.execute("prlimit", "--stack=1000000", self.program, "overflow", status=-signal.SIGSEGV)
        self.check_ended_by(signal.SIGSEGV)

    def test_sigusr1_saves_and_carries_on(self):
        child = self.launch(self.program, "wait", env={"PHASE_SIGUSR1": 1})
        child.send_signal(signal.SIGUSR1)
        self.wait_for_profile()
        self.assertEqual((self.profile().ending, self.profile().calls()), ("running", CALLS))
        print(file=child.stdin, flush=True)
        self.assertEqual((child.wait(60), self.profile().ending), (0, "exit"))

    def test_flushing_survives_sigkill_and_lets_a_running_job_be_reported(self):
        child = self.launch(self.program, "wait", env={"PHASE_FLUSH_SECONDS": 0.05})
        self.wait_for_profile()
        self.assertIn("Saved while running", self.phase("report").stdout)
        child.kill()
        child.wait(60)
        self.assertEqual((self.profile().calls(), self.profile().violations), (CALLS, []))

    def test_flushing_does_not_keep_a_process_alive(self):
        self.execute(self.c("""
            #include <phase.h>
            #include <pthread.h>
            int main(void) { phase_start("a"); phase_stop("a"); pthread_exit(NULL); }
            """, flags=["-pthread"]), env={"PHASE_FLUSH_SECONDS": 0.01}, timeout=60)
        self.assertEqual(self.profile().ending, "exit")


class RandomSignals(EndingCase):  # ctest: plain
    def test_a_signal_inside_the_library_or_malloc_never_hangs(self):
        program, choices = self.compile(self.fixture("busy.c"), flags=["-pthread"]), random.Random(1)
        for _ in range(150):
            number = choices.choice([signal.SIGTERM, signal.SIGSEGV, signal.SIGABRT])
            child = self.launch(program)
            time.sleep(choices.random() ** 2 * 0.03)
            child.send_signal(number)
            self.assertEqual((child.wait(30), child.communicate()[1]), (-number, ""))
            self.check_ended_by(number, ["outer"])
            self.assertEqual(list(self.folder.glob(".*")), [])


class FortranEndings(EndingCase):  # ctest: gfortran plain
    def crash(self, statements, number, flags=()):
        program = self.fortran(f"""
            integer, pointer :: nowhere => null()
            real, volatile :: zero = 0
            call tau_start('outer')
            call tau_start('inner')
            {statements}
            end
            """, flags=flags)
        done = self.execute(program, status=-number)
        self.check_ended_by(number)
        self.assertRegex(done.stderr, r"(?s)Backtrace.*program\.f90:5")

    def test_a_null_pointer_still_gets_gfortrans_backtrace(self):
        self.crash("nowhere = 1", signal.SIGSEGV)

    def test_a_floating_point_trap(self):
        self.crash("print *, 1/zero", signal.SIGFPE, ["-ffpe-trap=zero"])

    def test_call_abort(self):
        self.crash("call abort()", signal.SIGABRT)

    def test_a_runtime_error(self):
        program = self.fortran("call tau_start('a')\nopen (9, file='missing', status='old')\nend\n")
        self.execute(program, status=2)
        self.assertEqual(self.profile().calls(), {"a": 1})
