"""Several processes with one PROFILEDIR, and what 'phase run' and 'phase report' make of them."""
import os
import random
import signal
import subprocess

from tests.runtime.process.test_endings import EndingCase
from tests.support import build
from tests.support.native import Profile

# Times a phase that is named by its first argument, and meanwhile does what each later one says.
ACTOR = """
#include <phase.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
    if (strcmp(argv[1], "first") == 0 && system(argv[2]) != 0)
        return 1;
    phase_start(argv[1]);
    for (int i = strcmp(argv[1], "first") == 0 ? 3 : 2; i < argc; i++) {
        if (strcmp(argv[i], "wait") == 0) { puts("ready"); fflush(stdout); getchar(); }
        else if (strcmp(argv[i], "save") == 0) phase_save();
        else if (strcmp(argv[i], "die") == 0) raise(SIGKILL);
        else if (strncmp(argv[i], "rank", 4) == 0) phase_set_rank(atoi(argv[i] + 4));
        else if (system(argv[i]) != 0) return 1;
    }
    phase_stop(argv[1]);
}
"""


class FolderCase(EndingCase):
    def setUp(self):
        super().setUp()
        self.c(ACTOR, output="driver")
        os.link(self.folder / "driver", self.folder / "helper")

    def phases(self):
        """{"helper-*/0": "Assist"} for each profile, less the numbers in the names of subfolders."""
        found = []
        for path in self.folder.rglob("phase.*.prof"):
            folder = str(path.parent.relative_to(self.folder)).rstrip("0123456789.")
            found.append((f"{folder}/{path.name.split('.')[1]}".lstrip("/"), *Profile(path).flat_calls()))
        self.assertEqual(list(self.folder.rglob(".*")), [])
        return sorted(found)

    def finish(self, *children):
        for child in children:
            print(file=child.stdin, flush=True)
            self.assertEqual((child.wait(60), child.stderr.read()), (0, ""))

    def start(self, *arguments, **env):
        return self.launch(*arguments, "wait", env=env)


class Overlaps(FolderCase):
    def test_a_driver_keeps_the_folder_and_the_report_names_its_helpers(self):
        self.execute("./driver", "Drive", "./helper One", "./helper Two", env={"TAU_METRICS": "TIME:CPU_TIME"})
        self.assertEqual(self.phases(), [("0", "Drive"), ("helper-/0", "One"), ("helper-/0", "Two")])
        for folder in self.folder.glob("helper-*"):
            profile = self.profile(folder)
            self.assertEqual(folder.name, f"helper-{profile.process.pid}")
            self.assertIn(folder.name, self.phase("report").stdout)
            for metric in "TIME", "CPU_TIME":
                self.assertIn(*profile.calls(), (folder / f"MULTI__{metric}" / "profile.0.0.0").read_text())

    def test_a_helper_that_ran_before_the_drivers_first_call(self):
        self.execute("./driver", "first", "./helper Early")
        self.assertEqual(self.phases(), [("0", "first"), ("helper-/0", "Early")])

    def test_a_later_run_replaces_them_all_and_names_no_old_subfolder(self):
        self.execute("./driver", "Drive", "./helper One")
        self.execute("./helper", "Next")
        self.assertEqual(self.phases(), [("0", "Next"), ("helper-/0", "One")])
        self.assertNotIn("subfolders", self.phase("report").stdout)

    def test_whichever_ends_first(self):
        for order in 1, -1:
            with self.subTest(order):
                children = [self.start(program, "Run", PROFILEDIR=order) for program in ("./driver", "./helper")]
                self.finish(*children[::order])
                self.assertEqual(self.profile(str(order)).process.pid, children[0].pid)
                self.assertEqual(self.profile(f"{order}/helper-{children[1].pid}").calls(), {"Run": 1})

    def test_an_ensemble_that_ends_at_one_moment(self):
        children = [self.start("./helper", f"Member {number}") for number in range(24)]
        for child in children:
            print(file=child.stdin, flush=True)
        self.assertEqual([child.wait(60) for child in children], [0] * 24)
        self.assertEqual(self.phases(), [("0", "Member 0")] + sorted(
            ("helper-/0", f"Member {number}") for number in range(1, 24)))
        for path in self.folder.rglob("phase.0.prof"):
            self.assertIn(f'"{next(iter(Profile(path).calls()))}"', path.with_name("profile.0.0.0").read_text())
        self.assertRegex(" ".join(self.phase("report").stdout.split()), r"23 subfolders .*(helper-\d+, ){5}\.\.\.")

    def test_what_was_saved_on_the_way_counts_only_while_its_process_lives(self):
        child = self.start("./driver", "Long", "save")
        self.execute("./helper", "Beside")
        child.kill()
        child.wait(60)
        self.assertEqual(self.phases(), [("0", "Long"), ("helper-/0", "Beside")])
        self.execute("./helper", "After")
        self.assertEqual(self.phases(), [("0", "After"), ("helper-/0", "Beside")])

    def test_a_process_that_takes_a_rank_later_leaves_no_earlier_files(self):
        self.execute("./driver", "Late", "save", "rank3")
        self.assertEqual(self.phases(), [("3", "Late")])
        self.assertEqual([path.name for path in self.folder.glob("profile.*")], ["profile.3.0.0"])

    def test_the_ranks_of_a_larger_run_stay_together(self):
        for order in 1, -1:
            with self.subTest(order):
                children = [self.start(program, program[2:], PROFILEDIR=order, PMI_RANK=rank, PMI_SIZE=size,
                                       PMI_JOBID=program)
                            for program, size in (("./driver", 2), ("./helper", 4)) for rank in range(size)]
                self.finish(*children[::order])
                subfolder, = (self.folder / str(order)).glob("helper-*")
                for folder, ranks in (subfolder.parent, 2), (subfolder, 4):
                    report = self.phase("report", folder).stdout
                    self.assertIn(f"on {ranks} ranks", report)
                    self.assertNotRegex(report, "missing|left out")

    def test_runs_whose_ranks_begin_and_end_in_any_order(self):
        choices = random.Random(1)
        for attempt in range(12):
            ranks = [(program, rank) for program in ("./driver", "./helper") for rank in range(3)]
            choices.shuffle(ranks)
            children = [self.start(program, program[2:], PROFILEDIR=attempt, PMI_RANK=rank, PMI_SIZE=3,
                                   PMI_JOBID=program)
                        for program, rank in ranks]
            choices.shuffle(children)
            self.finish(*children)
            folder = self.folder / str(attempt)
            first, second = [program[2:] for program, rank in ranks if rank == 0]
            subfolder, = folder.glob("*-*")
            self.assertEqual([[list(self.profile(place, rank).calls()) for rank in range(3)]
                              for place in (folder, subfolder)],
                             [[[first]] * 3, [[second]] * 3], ranks)


class Spawned(FolderCase):  # ctest: plain
    def test_mpi_comm_spawn(self):
        self.execute(self.need("mpicc.openmpi"), *build.INCLUDE_FLAGS, self.write("spawn.c", """
            #include <mpi.h>
            #include <phase.h>
            int main(int argc, char **argv) {
                MPI_Comm others;
                MPI_Init(&argc, &argv);
                MPI_Comm_get_parent(&others);
                const char *name = others == MPI_COMM_NULL ? "Parent" : "Child";
                phase_start(name);
                if (others == MPI_COMM_NULL)
                    MPI_Comm_spawn("./spawn", MPI_ARGV_NULL, 3, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &others, NULL);
                MPI_Barrier(others);
                phase_stop(name);
                MPI_Finalize();
            }
            """), "-o", "spawn", *build.LINK_FLAGS)
        self.execute(self.need("mpirun.openmpi"), "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,tcp",
                     "--mca", "btl_tcp_if_include", "lo", "-n", 2, "./spawn")
        self.assertEqual(self.phases(),
                         [("0", "Parent"), ("1", "Parent"), *((f"spawn-/{n}", "Child") for n in range(3))])
        self.assertEqual(len(list(self.folder.glob("spawn-*"))), 1)


class PlugIns(FolderCase):  # ctest: plain
    """Each has a libphase.a of its own."""

    def host(self, main, names, **options):
        for name in names:
            self.c(f'#include <phase.h>\nvoid go(void) {{ phase_start("{name}"); phase_stop("{name}"); }}\n', "plug.c",
                   flags=["-shared", "-fPIC", build.LIBRARIES / "libphase.a"], link=False, output=f"{name}.so")
        self.c(f"""
            #include <dlfcn.h>
            #include <pthread.h>
            #include <signal.h>
            #include <unistd.h>
            static void *go(void *path) {{
                void *plug_in = dlopen(path, RTLD_NOW);
                ((void (*)(void))dlsym(plug_in, "go"))();
                dlclose(plug_in);
                return NULL;
            }}
            int main(void) {{ {main} }}
            """, flags=["-ldl", "-pthread"], link=False, output="host")
        return self.execute("./host", **options)

    def test_threads_and_handlers_outlast_a_dlclose(self):
        self.host("""pthread_t thread;
                     pthread_create(&thread, NULL, go, "./A.so");
                     pthread_join(thread, NULL);
                     usleep(50000);
                     raise(SIGTERM);""", "A", status=-signal.SIGTERM, env={"PHASE_MEMORY_SECONDS": 0.005})
        self.assertEqual(self.phases(), [("0", "A")])

    def test_a_constructor_whose_thread_makes_the_first_call(self):
        self.c("""
            #include <phase.h>
            #include <pthread.h>
            static void *work(void *unused) { phase_start("Table"); phase_stop("Table"); return unused; }
            __attribute__((constructor)) static void prepare(void) {
                pthread_t thread;
                pthread_create(&thread, NULL, work, NULL);
                pthread_join(thread, NULL);
            }
            void go(void) {}
            """, "plug.c", flags=["-shared", "-fPIC", build.LIBRARIES / "libphase.a"], link=False, output="T.so")
        self.host('go("./T.so");', "", timeout=30)
        self.assertEqual(self.phases(), [("0", "Table")])

    def test_three_copies_keep_a_profile_each_however_the_process_ends(self):
        for ending in 0, signal.SIGTERM, signal.SIGUSR2:
            with self.subTest(ending):
                self.host(f'go("./A.so"); go("./B.so"); go("./C.so"); raise({int(ending)});', "ABC", status=-ending,
                          env={"PROFILEDIR": f"by{ending:d}x"})
                self.assertEqual([(path.partition("/")[2], name) for path, name in self.phases()
                                  if path.startswith(f"by{ending:d}x")],
                                 [("0", "A"), ("host-/0", "B"), ("host-/0", "C")])


class StartUp(FolderCase):  # ctest: plain
    def test_nothing_in_profiledir_is_touched_before_the_end(self):
        self.execute(self.need("strace"), "-f", "-o", "trace", "./driver", "Solve", "die", status=None,
                     env={"PROFILEDIR": "results", "PMI_RANK": 0, "PMI_SIZE": 2})
        trace = (self.folder / "trace").read_text()
        self.assertIn("SIGKILL", trace)
        self.assertNotIn("results", trace)


class Run(FolderCase):  # ctest: plain
    def test_a_job_that_changes_folder(self):
        done = self.phase("run", "sh", "-c", "mkdir a b; (cd a; ../driver Mesh); cd b; ../helper Solve")
        self.assertIn("Solve", done.stdout)
        self.assertEqual(done.stderr, f"phase: this profile is in {self.folder}/b\n"
                                      f"phase: driver has a profile in {self.folder}/a\n")
        self.assertEqual(self.phases(), [("a/0", "Mesh"), ("b/0", "Solve")])

    def test_the_helper_of_a_killed_program_is_not_its_run(self):
        for options in [], ["--sample"]:
            for command in "./helper Assist", "ls":
                with self.subTest(options=options, command=command):
                    done = self.phase("run", *options, "./driver", "Drive", f"{command} >/dev/null", "die", status=137)
                    self.assertEqual(done.stdout, "")
                    self.assertRegex(done.stderr,
                                     r"(?s)^phase: driver \(pid \d+\) has left no profile.*PHASE_FLUSH_SECONDS")
                    self.assertEqual("its helper helper has a profile" in done.stderr, command != "ls")

    def test_nor_is_a_utility_of_a_script_whose_sampled_program_was_killed(self):
        self.c("#include <signal.h>\n#include <time.h>\n"
               "int main(int argc, char **argv) { while (argc > 1 && clock() < 200000); raise(SIGKILL); }\n",
               link=False, output="plain")
        for script in "ls >/dev/null; ./plain; exit $?", "./plain busy; ls >/dev/null; true":
            with self.subTest(script):
                done = self.phase("run", "--sample", "bash", "-c", script, status=None)
                self.assertEqual(done.stdout, "")
                self.assertIn("left no profile", done.stderr)

    def test_another_job_in_the_folder_is_not_this_one(self):
        other = self.start("./driver", "Other", "save")
        done = self.phase("run", "./helper", "Mine")
        self.assertRegex(done.stdout, r"(?s)^\n./helper Mine: ")
        self.assertRegex(done.stderr, r"this profile is in .*/helper-\d+\n")
        ending_other = f"kill {other.pid}; while grep -q 'State:.[RSD]' /proc/{other.pid}/status; do sleep 0.01; done"
        self.assertEqual(self.phase("run", "./helper", "Mine", ending_other, "die", status=137).stdout, "")

    def test_an_alarm_reaches_the_program(self):
        self.c("#include <unistd.h>\nint main(int argc, char **argv) { alarm(1); execv(argv[1], argv + 1); }\n",
               link=False, output="alarm")
        self.execute("./alarm", build.PHASE, "run", "sleep", 30, status=128 + signal.SIGALRM)

    def test_a_program_after_a_killed_one_is_shown(self):
        done = self.phase("run", "sh", "-c", "./driver Mesh die; ./helper Solve")
        self.assertIn("Solve", done.stdout)
        self.assertIn("driver (pid", done.stderr)

    def test_a_library_that_the_linker_dropped_is_explained(self):
        program = self.c("int main(void) {}\n", flags=["-Wl,--as-needed"])
        self.assertIn("'-l:libphase_keep.o -lphase'", self.phase("run", program, env={"PHASE_SAMPLE": 1}).stderr)
        program = self.c("int main(void) {}\n", flags=["-Wl,--as-needed", "-l:libphase_keep.o"])
        self.assertEqual(self.phase("run", program, env={"PHASE_SAMPLE": 1}).stderr, "")

    def test_the_journal_is_removed(self):
        (self.folder / "scratch").mkdir()
        done = self.phase("run", "./driver", "Drive", "ls scratch", env={"TMPDIR": self.folder / "scratch"},
                          stdin=subprocess.DEVNULL)
        self.assertRegex(done.stdout, "^phase-run-")
        self.assertEqual(list((self.folder / "scratch").iterdir()), [])
