"""MPI calls as regions: every binding of both MPIs, with exact calls and bytes."""
from tests.support import build
from tests.support.mpi import FLAVOURS, MpiCase

OF_BINDINGS = {
    "MPI_Init": (2, 0), "MPI_Finalize": (2, 0), "MPI_Irecv": (6, 0), "MPI_Isend": (6, 288), "MPI_Waitall": (6, 0),
    "MPI_Sendrecv": (2, 16), "MPI_Bcast": (2, 10), "MPI_Allreduce": (2, 96), "MPI_Allgather": (2, 48),
    "MPI_Gatherv": (2, 24), "MPI_Scatter": (2, 24), "MPI_Alltoallw": (2, 96), "MPI_Iallreduce": (2, 64),
    "MPI_Wait": (2, 0), "MPI_Comm_dup": (2, 0), "MPI_Send": (4, 0), "MPI_Win_create": (2, 0), "MPI_Win_fence": (4, 0),
    "MPI_Put": (2, 32), "MPI_Win_free": (2, 0), "MPI_File_open": (2, 0), "MPI_File_set_view": (2, 0),
    "MPI_File_write_all": (2, 48), "MPI_File_close": (2, 0), "MPI_Type_commit": (2, 0)}
OF_CORNERS = {
    "MPI_Init_thread": (3, 0), "MPI_Finalize": (3, 0), "MPI_Gather": (3, 24), "MPI_Scatterv": (3, 24),
    "MPI_Allgatherv": (3, 24), "MPI_Alltoallv": (3, 72), "MPI_Reduce_scatter": (3, 72), "MPI_Send": (3, 0),
    "MPI_Comm_split": (3, 0), "MPI_Intercomm_create": (3, 0), "MPI_Bcast": (3, 16), "MPI_Scatter": (3, 4),
    "MPI_Bsend": (60, 240), "MPI_Recv": (60, 0), "MPI_Buffer_attach": (3, 0)}
SMALL = """
    #include <mpi.h>
    #include <phase.h>
    #include <stdlib.h>
    int main(void) {
        int sum, one = 1;
        MPI_Init(NULL, NULL);
        BEFORE;
        MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        AFTER;
        MPI_Finalize();
        return sum != 2;
    }
    """
OF_SMALL = {"MPI_Init": (2, 0), "MPI_Allreduce": (2, 8), "MPI_Finalize": (2, 0)}


def small(before="", after=""):
    return SMALL.replace("BEFORE", before).replace("AFTER", after)


class Fortran(MpiCase):  # ctest: plain gfortran
    def test_each_binding_of_each_mpi(self):
        source = self.fixture("bindings.F90")
        line = next(at for at, text in enumerate(source.read_text().splitlines(), 1) if "the line of" in text)
        for flavour in FLAVOURS:
            for binding in "INCLUDE", "MODULE", "F08":
                with self.subTest(flavour=flavour, binding=binding):
                    self.launch(flavour, 2, self.build_with(flavour, source, flags=[
                        f"-DBY_{binding}", "-w", "-fallow-argument-mismatch", "-ffree-line-length-none"]))
                    self.assertEqual(self.mpi_calls(), OF_BINDINGS)
                    self.assertIn(("MPI_Isend", f"bindings.F90:{line}"),
                                  [(loss["name"], loss["place"]) for loss in self.exported()["losses"]])
                    written = self.folder / "a name with blanks.dat"
                    self.assertEqual(written.stat().st_size, 48)
                    written.unlink()

    def test_other_spellings_of_external_names_in_fixed_form(self):
        source = self.write("old.f", "\n".join(" " * 6 + line for line in (
            "INCLUDE 'mpif.h'", "CALL MPI_INIT(IERR)", "CALL MPI_BARRIER(MPI_COMM_WORLD, IERR)",
            "CALL MPI_FINALIZE(IERR)", "END\n")).encode())
        for flag in "-fsecond-underscore", "-fno-underscoring":
            self.launch("mpich", 2, self.build_with("mpich", source, flags=[flag, "-w"]))
            self.assertEqual(self.mpi_calls(), {"MPI_Init": (2, 0), "MPI_Barrier": (2, 0), "MPI_Finalize": (2, 0)})


class C(MpiCase):  # ctest: plain
    def test_ignored_arguments_intercommunicators_and_threads(self):
        for flavour in FLAVOURS:
            with self.subTest(flavour):
                self.launch(flavour, 3, self.build_with(flavour, self.fixture("corners.c"), flags=["-pthread"]))
                self.assertEqual(self.mpi_calls(), OF_CORNERS)

    def test_large_counts(self):
        self.launch("mpich", 2, self.build_with("mpich", self.write("a.c", small().replace("reduce(", "reduce_c("))))
        self.assertEqual(self.mpi_calls(), OF_SMALL)


class Hosts(MpiCase):  # ctest: plain
    def in_phase(self, name="Solve"):
        return self.write("a.c", small(f'phase_start("{name}")', f'phase_stop("{name}")'))

    def test_calls_stand_under_phases_and_have_taus_names(self):
        self.launch("mpich", 2, self.build_with("mpich", self.in_phase(), link=True))
        self.assertEqual(self.profile(rank=1).calls(),
                         {"MPI_Init": 1, "Solve": 1, "Solve > MPI_Allreduce": 1, "MPI_Finalize": 1})
        tau_file = (self.folder / "profile.1.0.0").read_text()
        self.assertRegex(tau_file, r'\n"MPI_Allreduce\(\)" 1 0 .* GROUP="MPI"')
        self.assertIn('"Solve => MPI_Allreduce()"', tau_file)

    def test_a_program_linked_with_the_archive_has_one_tree(self):
        self.launch("mpich", 2, self.build_with("mpich", self.in_phase(), flags=[build.LIBRARIES / "libphase.a"]))
        self.assertEqual(self.profile().calls()["Solve > MPI_Allreduce"], 1)
        self.assertEqual(self.exported()["notes"], [])
        self.assertEqual([path for path in self.folder.iterdir() if path.is_dir()], [])

    def test_linking_in_place_of_preloading(self):
        program = self.build_with("mpich", self.in_phase(), flags=[*build.LINK_FLAGS, "-Wl,--no-as-needed",
                                                                   "-lphase_mpi"])
        self.launch("mpich", 2, program, timed=False)
        self.assertEqual(self.mpi_calls(), OF_SMALL)

    def test_a_users_timer_with_the_name_of_the_call(self):
        self.launch("mpich", 2, self.build_with("mpich", self.in_phase("MPI_Allreduce"), link=True))
        self.assertEqual(self.mpi_calls()["MPI_Allreduce()"], (2, 8))
        self.assertEqual(self.profile().flat_calls()["MPI_Allreduce"], 1)

    def test_neither_a_select_file_nor_throttling_nor_counters_change_the_calls(self):
        self.write("select.tau", "BEGIN_INCLUDE_LIST\nSolve\nEND_INCLUDE_LIST\n")
        program = self.build_with("mpich", self.write("a.c", small("for (int i = 0; i < 3000; i++)").replace(
            "3000; i++);", "3000; i++)").replace("_WORLD", "_SELF").replace("!= 2", "!= 1")))
        for settings in ({"TAU_SELECT_FILE": "select.tau"}, {"TAU_THROTTLE": 1, "TAU_THROTTLE_NUMCALLS": 10},
                         {"TAU_METRICS": "TIME:CPU_TIME"}, {"PHASE_CYCLE_COUNTER": 0}):
            self.launch("mpich", 1, program, env=settings)
            self.assertEqual(self.mpi_calls()["MPI_Allreduce"], (3000, 12000), settings)
            self.assertEqual(self.exported()["notes"], [], settings)

    def test_the_rank_comes_from_mpi(self):
        program = self.build_with("mpich", self.write("a.c", small()))
        self.launch("mpich", 2, "env", "OMPI_COMM_WORLD_RANK=7", "OMPI_COMM_WORLD_SIZE=9", program)
        self.assertEqual([(rank["rank"], rank["ranks"]) for rank in self.exported()["ranks"]], [(0, 2), (1, 2)])

    def test_under_the_launcher_and_with_sampling(self):
        program = self.build_with("openmpi", self.write("a.c", small()))
        done = self.launch("openmpi", 2, build.PHASE, "run", "--parallel", "--sample", program, timed=False)
        self.assertIn("when all 2 ranks have ended", done.stderr)
        self.assertEqual(self.mpi_calls(), OF_SMALL)

    def test_abort_leaves_a_profile(self):
        source = self.write("a.c", small(after="MPI_Abort(MPI_COMM_WORLD, 5)"))
        self.launch("mpich", 1, self.build_with("mpich", source), status=5)
        self.assertEqual(self.profile().calls()["MPI_Abort"], 1)

    def test_mpi_in_a_plug_in(self):
        for flavour in FLAVOURS:
            self.build_with(flavour, self.write("a.c", small().replace("main", "solve")), flags=["-shared", "-fPIC"],
                            output="solver.so")
            host = self.c("""
                #include <dlfcn.h>
                int main(void) { return ((int (*)(void))dlsym(dlopen("./solver.so", RTLD_NOW), "solve"))(); }
                """, flags=["-ldl"], link=False)
            self.launch(flavour, 2, host)
            self.assertEqual(self.mpi_calls(), OF_SMALL)

    def other_tool(self):
        return self.write("tool.c", """
            #include <mpi.h>
            #include <stdio.h>
            static int seen;
            int MPI_Init(int *argc, char ***argv) { return PMPI_Init(argc, argv); }
            int MPI_Type_size_x(MPI_Datatype type, MPI_Count *size) { return seen += 100; }
            int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
                seen++;
                return PMPI_Allreduce(from, to, count, type, op, comm);
            }
            int MPI_Finalize(void) { printf("the tool saw %d\\n", seen); return PMPI_Finalize(); }
            """)

    def test_another_tool_sees_the_same_calls(self):
        tool = self.build_with("mpich", self.other_tool(), flags=["-shared", "-fPIC"], output="tool.so")
        done = self.launch("mpich", 2, "env", f"LD_PRELOAD={self.folder / tool}", build.PHASE, "run", "--parallel",
                           self.build_with("mpich", self.write("a.c", small())), timed=False)
        self.assertEqual((done.stdout, self.mpi_calls()), ("the tool saw 1\n" * 2, OF_SMALL))

    def test_calls_that_cannot_be_seen_are_named(self):
        done = self.launch("mpich", 2, self.build_with("mpich", self.in_phase(), self.other_tool(), link=True))
        self.assertRegex(done.stdout, r"2 +ranks have no MPI calls.*\s+.*linked\s+statically")
        done = self.launch("mpich", 2, self.build_with("mpich", self.write("a.c", small()), self.other_tool()))
        self.assertRegex(done.stderr, "no MPI call or OpenMP construct was seen.*statically")

    def test_a_static_program_says_what_it_lacks(self):
        program = self.c('#include <phase.h>\nint main(void) { phase_start("a"); phase_stop("a"); }\n',
                         flags=["-static", build.LIBRARIES / "libphase.a", "-pthread"], link=False)
        self.assertRegex(self.phase("run", "--parallel", program).stdout, r"a\s+static\s+program\s+cannot")


class OtherMpis(MpiCase):  # ctest: plain
    def run_on(self, library):
        self.c("""
            #include <stdint.h>
            int MPI_Init(void *argc, void *argv) { return 0; }
            int MPI_Send(void *data, int count, void *type, int to, int tag, void *comm) { return 0; }
            int MPI_Finalize(void) { return 42; }
            int PMPI_Initialized(int *flag) { *flag = 1; return 0; }
            """ + library, name="mpi.c", flags=["-shared", "-fPIC"], link=False, output="libmpi.so")
        program = self.c("""
            int MPI_Init(void *, void *), MPI_Send(void *, int, void *, int, int, void *), MPI_Finalize(void);
            int main(void) {
                MPI_Init(0, 0);
                MPI_Send("", 3, (void *)0x209, 0, 0, (void *)0x101);
                return MPI_Finalize();
            }
            """, flags=[self.folder / "libmpi.so"], link=False)
        return self.phase("run", "--parallel", program, status=42)

    def test_an_unknown_one_is_timed_and_says_what_is_missing(self):
        self.assertIn("bytes were not counted", self.run_on("").stderr)
        self.assertEqual(self.mpi_calls(), {"MPI_Init": (1, 0), "MPI_Send": (1, 0), "MPI_Finalize": (1, 0)})

    def test_the_standard_abi(self):
        self.run_on("""
            int PMPI_Abi_get_version(int *major, int *minor) { *major = 1; *minor = 0; return 0; }
            intptr_t PMPI_Type_fromint(int handle) { return handle; }
            intptr_t PMPI_Comm_fromint(int handle) { return handle; }
            int PMPI_Type_size_c(intptr_t type, int64_t *size) { *size = type == 0x209 ? 4 : 0; return 0; }
            int PMPI_Comm_rank(intptr_t comm, int *rank) { *rank = comm == 0x101 ? 2 : -1; return 0; }
            int PMPI_Comm_size(intptr_t comm, int *size) { *size = 3; return 0; }
            int PMPI_Comm_remote_size(intptr_t comm, int *size) { return 1; }
            int PMPI_Comm_test_inter(intptr_t comm, int *flag) { *flag = 0; return 0; }
            """)
        self.assertEqual((self.profile(rank=2).process.ranks, self.mpi_calls()["MPI_Send"]), (3, (1, 12)))
