"""The heaps of several ranks and threads as one report."""
from tests.report.heap.cases import MIB, SCRATCH_LINE, HeapCase, variables
from tests.support.mpi import FLAVOURS, OPEN_MPI_SETTINGS, MpiCase


class Ranks(HeapCase):  # ctest: plain gfortran
    def test_the_peak_is_the_highest_ranks_and_what_is_left_is_summed(self):
        self.solver_ranks((4, 0, 3), (16, 0, 1), (1, 10, 5))
        heap = self.heap()
        self.assertEqual({name: (row["peak_bytes"], row["held_bytes"], row["lost_bytes"], row["allocations"])
                          for name, row in heap.items()},
                         {"work": (16 * MIB, 0, 0, 3), "mesh": (MIB, 9 * MIB, 0, 3), "scratch": (0, 0, 81920, 10),
                          "row": (0, 0, 0, 60000)})
        summary = self.document()["heap_summary"]
        self.assertEqual(summary["peak_rank"], 1)
        self.assertEqual({phase["name"]: (phase["rank"], phase["peak_bytes"] // MIB) for phase in summary["phases"]},
                         {"Setup": (2, 5), "Solve": (1, 17), "Odds": (2, 5), "Even": (2, 5)})
        view = self.view("heap")
        self.assertIn("Peak of the heap: 17.0 MiB on rank 1,", view)
        self.assertRegex(view, r"6.\d\d MiB +10.0 MiB +17.0 MiB +1 +3  Peak of the heap")
        self.assertEqual(self.findings()["leak"]["text"],
                         f"80.0 KiB of 'scratch' (solver.f90:{SCRATCH_LINE}) is lost, in 10 blocks on rank 2 "
                         "(--view heap).")

    def test_a_chosen_rank_has_its_own_peak(self):
        self.solver_ranks((4, 0, 3), (16, 0, 1))
        self.assertEqual([self.heap("--rank", "0")[name]["peak_bytes"] for name in ("work", "mesh")],
                         [4 * MIB, 3 * MIB])

    def test_threads_share_a_row(self):
        self.track(self.fortran("""
            real(8), pointer :: part(:)
            !$omp parallel private(part) num_threads(3)
            do i = 1, 5
              allocate (part(100))
              deallocate (part)
            end do
            !$omp end parallel
            end
            """, link=False, flags=["-fopenmp"]))
        self.assertEqual([row["allocations"] for row in self.document()["heap"] if row["variable"] == "part"], [15])


class MpiHeapCase(HeapCase, MpiCase):
    pass


class Mpi(MpiHeapCase):  # ctest: plain gfortran
    SOURCE = """
        module fields
          real(8), allocatable :: u(:)
          real(8), pointer :: halo(:)
        end module
        use fields
        use mpi
        integer :: error, me, i
        call MPI_Init(error)
        call MPI_Comm_rank(MPI_COMM_WORLD, me, error)
        allocate (u(8388608*(me + 1)))
        do i = 1, 4
          allocate (halo(512), source=1d0)
          call MPI_Allreduce(MPI_IN_PLACE, halo, 512, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
          nullify (halo)
        end do
        call MPI_Finalize(error)
        end
        """

    def test_mpis_own_blocks_are_one_row_and_no_alarm(self):
        for flavour in FLAVOURS:
            with self.subTest(flavour):
                program = self.build_with(flavour, self.write("ranks.f90", self.SOURCE))
                self.phase("run", "--heap", "--parallel", self.need(f"mpirun.{flavour}"), "-n", 2, program,
                           env=OPEN_MPI_SETTINGS)
                view = self.view("heap")
                self.assertEqual(set(variables(view.split("Largest")[0] + view.split("What leaks?")[1])), {"u", "halo"})
                self.assertRegex(view, r"on rank 1, (.*\n)+.*\(libraries' own: MPI")
                self.assertIn("Lost: 32.0 KiB in 8 blocks on all ranks", view)
                self.assertNotIn("<program>", view)
                self.assertIn("None of it grows", view)

    def test_handles_that_are_never_freed_have_a_row_of_their_own(self):
        program = self.build_with("openmpi", self.write("types.f90", """
            use mpi
            integer :: error, handle, i
            call MPI_Init(error)
            do i = 1, 300
              call MPI_Type_contiguous(4, MPI_INTEGER, handle, error)
            end do
            call MPI_Finalize(error)
            end
            """))
        self.phase("run", "--heap", self.need("mpirun.openmpi"), "-n", 1, program, env=OPEN_MPI_SETTINGS)
        view = self.view("leaks")
        self.assertEqual(variables(view), ["MPI_Type_contiguous (MPI)"])
        self.assertRegex(view, r"Held: .* All of it is libraries' own \(.*MPI")
