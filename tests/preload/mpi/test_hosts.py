"""Programs that use MPI's names for something else, that have no MPI, or that MPI ends."""
from tests.preload.mpi.test_calls import OF_SMALL, small
from tests.support import build
from tests.support.mpi import FLAVOURS, MpiCase

SHARED = ["-shared", "-fPIC"]
OWN_DECLARATIONS = """
    #include <complex.h>
    #include <mpi.h>
    struct large { long parts[20]; };
    void mpi_bcast(double *x, int n);
    double mpi_reduce(double a, double b, double c, double d, double e, double f, double g, double h, double i);
    double complex mpi_gather_(double complex z, int n);
    struct large MPI_SCAN(struct large x, int n);
    double mpi_wait__(int count, ...);
    """


class OwnFunctions(MpiCase):  # ctest: plain
    def test_they_keep_their_arguments_and_results_and_their_mpi_calls_are_timed(self):
        library = self.write("own.c", OWN_DECLARATIONS + """
            #include <stdarg.h>
            void mpi_bcast(double *x, int n) { MPI_Bcast(x, n, MPI_DOUBLE, 0, MPI_COMM_WORLD); }
            double mpi_reduce(double a, double b, double c, double d, double e, double f, double g, double h,
                              double i) { return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i; }
            double complex mpi_gather_(double complex z, int n) { return z * n; }
            struct large MPI_SCAN(struct large x, int n) { x.parts[19] += n; return x; }
            double mpi_wait__(int count, ...) {
                va_list more;
                va_start(more, count);
                return count * va_arg(more, double);
            }
            """)
        source = self.write("a.c", OWN_DECLARATIONS + """
            #include <stdio.h>
            int main(void) {
                MPI_Init(NULL, NULL);
                for (int turn = 0; turn < 2; turn++) {
                    double x = 1.5;
                    mpi_bcast(&x, 1);
                    const double complex z = mpi_gather_(1 + 2 * I, 3);
                    printf("%g %g %g %g %ld %g\\n", x, mpi_reduce(1, 2, 3, 4, 5, 6, 7, 8, 9), creal(z), cimag(z),
                           MPI_SCAN((struct large){.parts[19] = 40}, 2).parts[19], mpi_wait__(2, 0.25));
                }
                return MPI_Finalize();
            }
            """)
        for flavour, bindings in zip(FLAVOURS, ("-lmpi_mpifh", "-lmpichfort")):
            with self.subTest(flavour):
                own = self.folder / self.build_with(flavour, library, flags=SHARED, output="libown.so")
                program = self.build_with(flavour, source, flags=[own, "-Wl,--no-as-needed", bindings])
                self.assertEqual(self.launch(flavour, 1, program).stdout.splitlines()[:2], ["1.5 285 3 6 42 0.5"] * 2)
                self.assertEqual(self.mpi_calls(), {"MPI_Init": (1, 0), "MPI_Bcast": (2, 16), "MPI_Finalize": (1, 0)})

    def test_each_plug_in_reaches_its_own(self):
        for number in 1, 2:
            self.c(f"double mpi_init(void) {{ return {number}; }}\nint run(void) {{ return (int)mpi_init(); }}\n",
                   flags=[*SHARED, "-O0"], link=False, output=f"{number}.so")
        host = self.c("""
            #include <dlfcn.h>
            static int run(const char *path) { return ((int (*)(void))dlsym(dlopen(path, RTLD_NOW), "run"))(); }
            int main(void) { return 10 * run("./1.so") + run("./2.so"); }
            """, flags=["-ldl"], link=False)
        self.phase("run", "--parallel", host, status=12)

    def test_a_tools_fortran_binding_is_mpis(self):
        tool = self.build_with("openmpi", self.write("tool.c", """
            #include <mpi.h>
            void mpi_barrier_(MPI_Fint *comm, MPI_Fint *error) { *error = PMPI_Barrier(MPI_Comm_f2c(*comm)); }
            """), flags=SHARED, output="tool.so")
        source = self.write("a.c", small(after="""
            void mpi_barrier_(MPI_Fint *, MPI_Fint *);
            mpi_barrier_(&(MPI_Fint){MPI_Comm_c2f(MPI_COMM_WORLD)}, &one)"""))
        self.launch("openmpi", 2, self.build_with("openmpi", source, flags=[self.folder / tool]))
        self.assertEqual(self.mpi_calls(), OF_SMALL | {"MPI_Barrier": (2, 0)})


class WithoutMpi(MpiCase):  # ctest: plain
    PROBE = """
        extern int MPI_Init(void *, void *) __attribute__((weak)), MPI_Finalize(void) __attribute__((weak));
        int (*stored)(void) = MPI_Finalize;
        int has_mpi(void) { return MPI_Init ? MPI_Init(0, 0) + stored() + 1 : stored != 0; }
        """
    MAIN = "int has_mpi(void);\nint main(void) { return 40 + has_mpi(); }\n"

    def test_weak_references_stay_null(self):
        library = self.folder / self.c(self.PROBE, flags=SHARED, link=False, output="libprobe.so")
        for text, flags in ((self.PROBE + self.MAIN, ["-fPIE", "-pie", "-Wl,-z,now"]),
                            (self.PROBE + self.MAIN, ["-fPIE", "-pie", "-Wl,-z,norelro"]), (self.MAIN, [library])):
            self.phase("run", "--parallel", self.c(text, flags=flags, link=False), status=40)

    def test_weak_references_reach_an_mpi_that_is_there(self):
        source = self.write("a.c", self.PROBE + self.MAIN)
        self.launch("mpich", 1, self.build_with("mpich", source, flags=["-Wl,--no-as-needed"]), status=41)
        self.assertEqual(self.mpi_calls(), {"MPI_Init": (1, 0), "MPI_Finalize": (1, 0)})

    def test_a_call_through_dlsym_fails_with_one_message(self):
        program = self.c("""
            #include <dlfcn.h>
            static int fails(const char *name) { return ((int (*)(void *, void *))dlsym(0, name))(0, 0) != 0; }
            int main(void) { return 40 + fails("MPI_Init") + fails("MPI_Finalize"); }
            """, flags=["-ldl"], link=False)
        errors = self.phase("run", "--parallel", program, status=42).stderr
        self.assertEqual(errors.count("has no MPI, but found MPI_"), 1)
        self.assertNotIn("as-needed", errors)

    def test_a_link_that_dropped_mpi_ends_with_advice(self):
        program = self.c("int MPI_Finalize(void);\nint main(void) { MPI_Finalize(); }\n", link=False,
                         flags=[*build.LINK_FLAGS, "-lphase_mpi"])
        self.assertIn("--no-as-needed", self.execute(program, status=127).stderr)


class Endings(MpiCase):  # ctest: plain
    SEND_TO_NOBODY = "MPI_Send(&one, 1, MPI_INT, 9, 0, MPI_COMM_WORLD)"

    def end_by(self, flavour, statements, top=""):
        """Runs one rank, which must fail. Gives the line of the statements."""
        text = small(after=statements).replace("int main", top + "int main")
        program = self.build_with(flavour, self.write("a.c", text))
        self.assertNotEqual(self.launch(flavour, 1, program, status=None).returncode, 0)
        return next(at for at, line in enumerate((self.folder / "a.c").read_text().splitlines(), 1)
                    if statements in line)

    def open_call(self, name):
        exported = self.exported()
        (loss,) = (loss for loss in exported["losses"] if loss["name"] == name)
        self.assertEqual([call["calls"] for call in exported["ranks"][0]["mpi_calls"] if call["shortest_ns"] is None],
                         [1])
        return loss

    def test_a_fatal_error_leaves_a_profile_with_the_line_of_the_call(self):
        for flavour in FLAVOURS:
            with self.subTest(flavour):
                line = self.end_by(flavour, self.SEND_TO_NOBODY)
                self.assertEqual(self.mpi_calls(), {"MPI_Init": (1, 0), "MPI_Allreduce": (1, 4), "MPI_Send": (1, 0)})
                self.assertEqual(self.open_call("MPI_Send")["place"], f"a.c:{line}")
                (self.folder / "phase.0.prof").unlink()

    def test_so_does_an_abort_from_an_error_handler(self):
        for flavour in FLAVOURS:
            with self.subTest(flavour):
                self.end_by(flavour, "MPI_Errhandler own; MPI_Comm_create_errhandler(give_up, &own); "
                            "MPI_Comm_set_errhandler(MPI_COMM_WORLD, own); " + self.SEND_TO_NOBODY,
                            top='static void give_up(MPI_Comm *comm, int *code, ...) { MPI_Abort(*comm, 5); }\n')
                self.assertEqual(self.mpi_calls()["MPI_Send"], (1, 0))
                (self.folder / "phase.0.prof").unlink()

    def test_errors_that_are_returned_stay_so(self):
        source = self.write("a.c", small(after=f"""
            MPI_Errhandler handler;
            MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
            if (handler != MPI_ERRORS_ARE_FATAL) return 3;
            MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
            for (int i = 0, class; i < 500; i++)
                if (MPI_Error_class({self.SEND_TO_NOBODY}, &class) != 0 || class != MPI_ERR_RANK) return 4"""))
        for flavour in FLAVOURS:
            self.launch(flavour, 2, self.build_with(flavour, source))
            self.assertEqual(self.mpi_calls(), OF_SMALL | {"MPI_Send": (1000, 0)})
            self.assertEqual([rank["ending"] for rank in self.exported()["ranks"]], ["exit"] * 2)

    def test_a_call_that_a_signal_ends_is_counted_once_and_is_waiting(self):
        line = self.end_by(
            "mpich", "for (int i = 0; i < 3; i++) { MPI_Request r; if (i < 2) "
            "MPI_Isend(&one, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &r); else alarm(1); "
            "MPI_Recv(&sum, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE); }", top="#include <unistd.h>\n")
        loss = self.open_call("MPI_Recv")
        self.assertEqual((loss["place"], loss["calls"]), (f"a.c:{line}", 3))
        self.assertGreater(loss["wait_ns"], loss["lost_ns"] / 2)
