"""PHASE_ONE_FILE under real MPIs."""
import json
import re

from tests.support import build
from tests.support.case import Case
from tests.support.mpi import OPEN_MPI_SETTINGS

PRELOAD = f"LD_PRELOAD={build.LIBRARIES / 'libphase_mpi.so'}"
GATHERED = 256
FALLBACK = "phase: PHASE_ONE_FILE is set, but each rank writes its own files: "


def usual_files(*ranks):
    return sorted(name for rank in ranks for name in (f"phase.{rank}.prof", f"profile.{rank}.0.0"))


class GatheringCase(Case):
    flavour = "openmpi"

    def build(self, source=None):
        compiler = self.need(f"{'mpicc' if source else 'mpif90'}.{self.flavour}")
        self.execute(compiler, source or self.fixture("ranks.f"), *build.INCLUDE_FLAGS[:1], *build.LINK_FLAGS,
                     "-o", "program")

    def build_c(self, before="", after=""):
        self.build(self.write("program.c", f"""
            #include <mpi.h>
            #include <phase.h>
            #include <signal.h>
            #include <stdio.h>
            #include <stdlib.h>
            #include <sys/resource.h>
            #include <unistd.h>
            static int copies;
            static int copy(MPI_Comm c, int key, void *extra, void *in, void *out, int *flag) {{
                copies++;
                return *flag = 0;
            }}
            int main(int argc, char **argv) {{
                int me;
                MPI_Init(&argc, &argv);
                MPI_Comm_rank(MPI_COMM_WORLD, &me);
                for (int i = 0; i <= me; i++) {{ phase_start("SOLVE"); phase_stop("SOLVE"); }}
                {before}
                MPI_Finalize();
                {after}
            }}
            """))

    def launch(self, *groups, status=0, arguments=(), **settings):
        """Each group is a number of ranks, or that and its own settings. Gives libphase's messages."""
        command = [self.need(f"mpirun.{self.flavour}")]
        for group in groups:
            count, *own = group if isinstance(group, tuple) else (group,)
            command += ["-n", count, "env", PRELOAD, *own, "./program", *arguments, ":"]
        done = self.execute(*command[:-1], status=status,
                            env=OPEN_MPI_SETTINGS | {"PROFILEDIR": "run", "PHASE_ONE_FILE": 1} | settings)
        self.stdout = done.stdout
        return re.findall(r"^phase: .*", done.stderr, re.M)

    def files(self, folder="run"):
        """Hidden ones too."""
        """Those that the run left, and not the one that a report adds."""
        return sorted(path.name for path in (self.folder / folder).iterdir() if path.name != "phase.places")

    def export(self, folder="run"):
        return json.loads(self.phase("export", "--format", "json", folder).stdout)

    def calls(self, name, folder="run"):
        return sum(region["calls"] for region in self.export(folder)["regions"] if region["name"] == name)

    def stored(self):
        """(rank, whether it was gathered) for each profile in the one file."""
        lines = re.findall(r"^process (.*)", (self.folder / "run" / "phase.0.prof").read_text(), re.M)
        return [(int(words[0]), bool(int(words[10]) & GATHERED)) for words in map(str.split, lines)]

    def check_one_file(self, ranks):
        self.assertEqual(self.files(), ["phase.0.prof"])
        self.assertEqual(self.stored(), [(rank, True) for rank in range(ranks)])
        self.assertEqual(self.calls("SOLVE"), ranks * (ranks + 1) // 2)

    def check_usual_files(self, messages, cause, ranks):
        self.assertEqual(len(messages), 1, messages)
        self.assertRegex(messages[0], FALLBACK + cause)
        self.assertEqual(self.files(), usual_files(*range(ranks)))
        self.assertEqual(self.calls("SOLVE"), ranks * (ranks + 1) // 2)


class EitherMpiCase(GatheringCase):
    def test_five_ranks_leave_one_file_with_no_open_region(self):
        self.build()
        self.assertEqual(self.launch(5), [])
        self.check_one_file(5)
        self.assertEqual((self.calls("MAIN"), self.calls("MPI_Finalize")), (5, 5))
        self.assertNotRegex(self.phase("report", "--min-percent", 0, "run").stdout, "open|stopped|[Nn]ote")
        self.phase("check", "run")
        exported = self.export()
        self.assertEqual(["gathered" in rank["flags"] for rank in exported["ranks"]], [True] * 5)
        self.assertEqual([loss["calls"] for loss in exported["losses"] if loss["name"] == "MPI_Finalize"], [5])

    def test_profiles_of_several_chunks_pass_through_a_middle_rank(self):
        self.build()
        self.assertEqual(self.launch(4, arguments=["large"]), [])
        self.check_one_file(4)
        self.assertGreater((self.folder / "run" / "phase.0.prof").stat().st_size, 4 * 2 * (256 << 10))
        self.assertEqual(self.calls("STEP 15000"), 4)

    def test_a_rank_without_the_setting_hangs_nobody(self):
        self.build()
        self.check_usual_files(self.launch(2, (1, "PHASE_ONE_FILE=0")), "(rank 2 does not|not all ranks) take part", 3)

    def test_the_programs_wildcard_receive_and_attributes_see_nothing(self):
        self.build_c("""
            int key, got;
            MPI_Request request;
            MPI_Comm_create_keyval(copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
            MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
            if (me == 0) {
                MPI_Irecv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
                usleep(300000); /* the others are in MPI_Finalize by now */
                MPI_Test(&request, &got, MPI_STATUS_IGNORE);
                printf("got %d, ", got);
                MPI_Cancel(&request);
                MPI_Wait(&request, MPI_STATUS_IGNORE);
            }""", 'if (me == 0) printf("copied %d", copies);')
        self.assertEqual((self.launch(3), self.stdout), ([], "got 0, copied 0"))
        self.check_one_file(3)


class OpenMpi(EitherMpiCase):  # ctest: plain
    flavour = "openmpi"


class Mpich(EitherMpiCase):  # ctest: plain
    flavour = "mpich"


class Settings(GatheringCase):  # ctest: plain
    def test_taus_setting_and_one_rank(self):
        self.build()
        self.assertEqual(self.launch(1, PHASE_ONE_FILE="", TAU_PROFILE_FORMAT="merged"), [])
        self.check_one_file(1)

    def test_phase_run_reports_the_file_also_while_it_samples_the_launcher(self):
        self.build()
        done = self.phase("run", "--sample", "--parallel", self.need("mpirun.openmpi"), "-n", 3,
                          "sh", "-c", "./program; true",
                          env=OPEN_MPI_SETTINGS | {"PROFILEDIR": "run", "PHASE_ONE_FILE": 1})
        self.assertIn("3 ranks", done.stdout)
        self.assertNotIn("PHASE_ONE_FILE", done.stderr)
        self.check_one_file(3)

    def test_without_the_library_one_message_says_what_it_takes(self):
        self.build()
        self.check_usual_files(self.launch((2, "LD_PRELOAD=")), "no MPI_Init was seen.*phase run --parallel", 2)

    def test_an_unknown_mpi(self):
        stub = self.write("stub.c", "int MPI_Init(void) { return 0; } int MPI_Finalize(void) { return 0; }")
        library = self.compile(stub, flags=["-shared", "-fPIC"], link=False, output="libstub.so")
        program = self.c("int MPI_Init(int *, char ***), MPI_Finalize(void);"
                         "int main(void) { MPI_Init(0, 0); return MPI_Finalize(); }", flags=[library], link=False)
        done = self.execute("env", PRELOAD, program, env={"PROFILEDIR": "run", "PHASE_ONE_FILE": 1})
        self.assertEqual(done.stderr.count(FALLBACK + "gathering takes Open MPI"), 1, done.stderr)
        self.assertEqual(self.files(), usual_files(0))

    def test_pprof_and_the_export_keep_the_runs_call_paths(self):
        self.build()
        self.launch(2, TAU_CALLPATH_DEPTH=3)
        self.assertIn(".TAU application => MAIN => SOLVE\n", self.phase("pprof", "-l", "-f", "run").stdout)
        self.phase("export", "--format", "tau", "-o", "tau", "run")
        self.assertIn('".TAU application => MAIN => SOLVE" 2 ', (self.folder / "tau" / "profile.1.0.0").read_text())


class FallingBack(GatheringCase):  # ctest: plain
    def test_rank_zero_without_the_library(self):
        self.build()
        messages = self.launch((1, "LD_PRELOAD=", "PHASE_ONE_FILE=0"), 2)
        self.check_usual_files(messages, "rank 0 does not take part", 3)

    def test_two_runs_with_no_id_that_share_a_folder_both_end(self):
        """The second begins and ends while rank 0 of the first waits in MPI_Finalize for rank 1."""
        self.flavour, no_id = "mpich", "MPI_LOCALNRANKS=2 "
        inner = f"env -i PATH=$PATH {self.need('mpirun.mpich')} -n 2 env {PRELOAD} '{no_id}' ./program inner"
        self.write("tau.conf", "PHASE_ONE_FILE=1\nPROFILEDIR=run\n")
        self.build_c(f'if (me == 1 && argc == 1 && system("until ls run/.*.verdict 2>&1; do sleep 0.1; done; {inner}"))'
                     "return 1;")
        self.launch((2, no_id))
        self.assertEqual((self.stored(), self.calls("SOLVE")), ([(0, True), (1, True)], 3))

    def test_ranks_with_folders_of_their_own(self):
        self.build()
        self.assertEqual(len(self.launch(1, (1, "PROFILEDIR=other"))), 2)
        self.assertEqual((self.files(), self.files("other")), (usual_files(0), usual_files(1)))

    def test_a_rank_that_finished_early(self):
        for rank in 0, 2:
            self.build_c(f"if (me == {rank}) phase_finish();")
            self.check_usual_files(self.launch(3), f"rank {rank} ended its profile before MPI_Finalize", 3)

    def test_a_rank_with_another_node_number(self):
        self.build()
        message, = self.launch(3, arguments=["renumber", 1])
        self.assertIn("rank 1 has set a node number", message)
        self.assertEqual(self.files(), usual_files(0, 2, 7))

    def test_a_file_that_cannot_be_written(self):
        self.build_c("struct rlimit usual; getrlimit(RLIMIT_FSIZE, &usual);"
                     "if (me == 0) setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});",
                     "setrlimit(RLIMIT_FSIZE, &usual);")
        self.check_usual_files(self.launch(3), "cannot write the one file into .*: File too large", 3)

    def test_a_run_that_dies_first(self):
        self.build_c("MPI_Barrier(MPI_COMM_WORLD); raise(SIGTERM);")
        # The shell hides a rank's end from mpirun, which would kill the others as they write.
        self.launch((3, "sh", "-c", "./program; true"), status=None, OMPI_MCA_orte_allowed_exit_without_sync=1)
        self.assertEqual([name for name in self.files() if name[0] != "."], usual_files(0, 1, 2))
        self.assertEqual(self.calls("SOLVE"), 6)

    def test_what_a_killed_run_with_the_same_id_left_misleads_nobody(self):
        self.flavour, no_id = "mpich", ["MPI_LOCALNRANKS=2 "]  # as on several hosts, Hydra's id is then unknown
        self.build_c('MPI_Barrier(MPI_COMM_WORLD); if (me == 0) system("mkdir -p kept; cp run/.*.roll kept");'
                     "MPI_Barrier(MPI_COMM_WORLD);")
        self.launch((2, *no_id))
        roll, = (self.folder / "kept").iterdir()
        signatures = roll.read_bytes()
        period = int.from_bytes(signatures[:8], "little") // (30 * 10**9)
        self.write(f"run/{roll.name}", signatures)
        verdict = self.write(f"run/{roll.stem}.{period}.verdict", signatures)
        message, = self.launch((1, *no_id), (1, "PHASE_ONE_FILE=0", *no_id))
        self.assertRegex(message, FALLBACK + "(another run of 2 ranks|rank 1 does not)")
        verdict.unlink()
        self.write(f"run/{roll.name}", (1).to_bytes(8, "little") * 2)
        self.assertEqual(self.launch((2, *no_id)), [])
        self.check_one_file(2)


class OtherFiles(GatheringCase):  # ctest: plain
    def test_files_saved_on_the_way_go_and_do_not_come_back(self):
        self.build_c("phase_save();", "phase_save();")
        self.assertEqual(self.launch(3, PHASE_FLUSH_SECONDS=0.01), [])
        self.check_one_file(3)

    def test_runs_of_either_kind_replace_each_other(self):
        self.build()
        self.launch(3, PHASE_ONE_FILE=0)
        self.launch(3)
        self.check_one_file(3)
        self.launch(2, PHASE_ONE_FILE=0)
        self.assertEqual((self.files(), self.calls("SOLVE")), (usual_files(0, 1), 3))

    def test_a_program_that_holds_the_folder_moves_the_whole_file_aside(self):
        self.build()
        launch = f"{self.need('mpirun.openmpi')} -n 3 env {PRELOAD} PHASE_ONE_FILE=1 ./program"
        driver = self.c(f'#include <phase.h>\n#include <stdlib.h>\nint main(void) {{ phase_start("drive");'
                        f'int status = system("{launch}"); phase_stop("drive"); return status != 0; }}',
                        name="driver.c", output="driver")
        self.execute(driver, env=OPEN_MPI_SETTINGS | {"PROFILEDIR": "run"})
        subfolder, = (self.folder / "run").glob("program-*")
        self.assertEqual((self.files(subfolder), self.calls("SOLVE", subfolder)), (["phase.0.prof"], 6))
        self.assertEqual(self.calls("drive"), 1)


class AfterFinalize(GatheringCase):  # ctest: plain
    def test_long_work_is_added_by_rank_zero_and_written_apart_by_another(self):
        self.build()
        self.assertEqual(self.launch(2, arguments=["long"], PHASE_FLUSH_SECONDS=0.1), [])
        self.assertEqual(self.files(), ["phase.0.prof", "phase.1.prof"])
        self.assertEqual(self.stored(), [(0, True), (1, True), (0, False)])
        self.assertEqual((self.calls("OUTPUT"), self.calls("SOLVE"), self.export()["notes"]), (2, 3, []))

    def test_short_regions_are_told_of(self):
        self.build()
        message, = self.launch(2, arguments=["short"])
        self.assertIn("lacks the short regions after it (calls on rank 0: 1)", message)
        self.check_one_file(2)

    def test_a_region_that_is_never_stopped(self):
        self.build()
        self.assertIn("never stopped: 'MAIN'", self.launch(3, arguments=["open", 2])[0])
        self.assertEqual([len(rank["violations"]) for rank in self.export()["ranks"]], [0, 0, 1])

    def test_a_block_that_is_freed_later_is_no_leak_and_one_that_is_not_is(self):
        self.build()
        for what, files, leaks in ("free", ["phase.0.prof", "phase.1.prof"], False), ("leak", ["phase.0.prof"], True):
            self.launch(2, arguments=[what, 1])
            self.assertEqual((self.files(), "MEMORY LEAK!" in self.phase("pprof", "-f", "run").stdout), (files, leaks))

    def test_a_fatal_signal(self):
        self.build_c(after="if (me == 1) raise(SIGSEGV);")
        self.launch(2, status=None)
        self.assertRegex(self.phase("report", "run").stdout, "SIGSEGV|SIGTERM")
        self.assertEqual((self.profile("run", 1).ending, self.calls("SOLVE")), ("signal", 3))

    def test_a_new_node_number_is_refused(self):
        self.build()
        self.assertIn("cannot become 7", self.launch(2, arguments=["late-node", 0])[0])
        self.check_one_file(2)
