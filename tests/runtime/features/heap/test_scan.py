"""The scan at the end tells lost blocks from held ones."""
import signal

from tests.runtime.features.heap.heap_case import CUT_SHORT, SCANNED, Heap, HeapCase
from tests.support import build
from tests.support.mpi import FLAVOURS, OPEN_MPI_SETTINGS, MpiCase


class Reachability(HeapCase):  # ctest: plain
    def lost(self, text, *arguments, **options):
        heap = self.track(self.c_program(text), *arguments, **options)
        return heap.by_label("lost_bytes")

    def test_chains_cycles_and_inner_pointers(self):
        self.assertEqual(self.lost("""
            void **chain;
            char *section, *past_the_end;
            static void build(void) {
                chain = malloc(16);                     /* @head */
                chain[1] = malloc(16);                  /* @tail */
                section = (char *)malloc(1000) + 501;   /* @section */
                past_the_end = (char *)malloc(40) + 40; /* @past_the_end */
                void **ring = malloc(24);               /* @ring */
                *ring = malloc(32);                     /* @other_half */
                **(void ***)ring = ring;
                void **freed = malloc(400);
                freed[20] = malloc(56);                 /* @orphan */
                free(freed);
            }
            int main(void) { build(); }"""), {"past_the_end": 40, "ring": 24, "other_half": 32, "orphan": 56})

    def test_every_kind_of_root(self):
        self.assertEqual(self.lost("""
            static __thread void *of_thread;
            pthread_barrier_t barrier;
            static void *work(void *unused) {
                void *volatile on_stack = malloc(10); /* @waiting_stack */
                of_thread = malloc(20);               /* @waiting_variable */
                pthread_barrier_wait(&barrier);
                pause();
                return on_stack;
            }
            int main(void) {
                pthread_t thread;
                pthread_key_t key;
                pthread_barrier_init(&barrier, NULL, 2);
                pthread_create(&thread, NULL, work, NULL);
                pthread_barrier_wait(&barrier);
                of_thread = malloc(30);               /* @initial_variable */
                pthread_key_create(&key, NULL);
                pthread_setspecific(key, malloc(40)); /* @specific */
                void **mapped = mmap(NULL, 1 << 28, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                mapped[1 << 20] = malloc(50);         /* @mapped */
                void *volatile on_stack = malloc(60); /* @exiting_stack */
                void *volatile dropped = malloc(70);  /* @dropped */
                dropped = NULL;
                exit(0);
            }"""), {"dropped": 70})

    def test_the_stack_of_a_thread_that_has_ended_holds_nothing(self):
        self.assertEqual(self.lost("""
            static void *work(void *unused) {
                void *volatile on_stack = malloc(10); /* @ended */
                return NULL;
            }
            int main(void) {
                pthread_t thread;
                pthread_create(&thread, NULL, work, NULL);
                pthread_join(thread, NULL);
            }"""), {"ended": 10})

    def test_threads_that_allocate_through_the_scan_neither_end_the_tracking_nor_raise_the_peak(self):
        program = self.c_program("""
            enum { THREADS = 8, KEPT = 1000 };
            pthread_barrier_t filled;
            static void *work(void *unused) {
                void *volatile kept[KEPT] = {0};
                for (unsigned i = 0;; i++) {
                    free(kept[i % KEPT]);
                    kept[i % KEPT] = malloc(100); /* @replaced */
                    if (i == KEPT)
                        pthread_barrier_wait(&filled);
                }
            }
            int main(void) {
                pthread_t thread;
                pthread_barrier_init(&filled, NULL, THREADS + 1);
                for (int i = 0; i < THREADS; i++)
                    pthread_create(&thread, NULL, work, NULL);
                pthread_barrier_wait(&filled);
            }""")
        for _ in range(20):
            heap = self.track(program)
            self.assertEqual(heap.overview.flags & (SCANNED | CUT_SHORT), SCANNED)
            self.assertLessEqual(heap.by_label("peak_blocks")["replaced"], 8 * 1001)

    def test_large_blocks_that_the_kernel_maps_side_by_side(self):
        self.assertEqual(self.lost("""
            void **held;
            static void build(void) {
                held = malloc(1 << 20);           /* @held */
                void **dropped = malloc(1 << 20); /* @dropped */
                held[99999] = malloc(1 << 20);    /* @of_held */
                dropped[99999] = malloc(1 << 21); /* @of_dropped */
            }
            int main(void) { build(); }"""), {"dropped": 1 << 20, "of_dropped": 1 << 21})

    def test_memory_that_cannot_be_read_is_passed_over(self):
        self.assertEqual(self.lost("""
            void **guarded;
            int main(void) {
                const size_t page = getpagesize();
                guarded = valloc(3 * page);
                guarded[2 * page / 8] = malloc(10); /* @behind_the_guard */
                mprotect((char *)guarded + page, page, PROT_NONE);
                FILE *empty = tmpfile();
                assert(mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE, fileno(empty), 0) != MAP_FAILED);
                return !malloc(20);                 /* @dropped */
            }"""), {"dropped": 20})

    def test_a_long_list_and_a_leak_among_it(self):
        self.assertEqual(self.lost("""
            void **newest;
            int main(void) {
                for (int i = 0; i < 1000000; i++) {
                    void **block = malloc(8 + i % 5 * 8); /* @listed */
                    *block = newest, newest = block;
                    if (i % 1000 == 0)
                        malloc(16);                       /* @dropped */
                }
            }"""), {"dropped": 16000})

    def test_static_arrays_are_named(self):
        heap = self.track(self.c_program("""
            char touched[8 << 20], untouched[8 << 20];
            int main(void) { memset(touched, 1, 4 << 20); free(malloc(1)); }"""))
        named = {part.name: part for part in heap.profile.records("resident-part", "kind name module bytes declared")
                 if part.name}
        self.assertEqual(named["touched"].declared, 8 << 20)
        self.assertAlmostEqual(named["touched"].bytes, 4 << 20, delta=2 << 20)
        self.assertNotIn("untouched", named)


class Fortran(HeapCase):  # ctest: plain
    PROGRAM = """
        MODULE FIELDS
          IMPLICIT NONE
          TYPE CHUNK_TYPE
            REAL(8), ALLOCATABLE :: DENSITY(:, :)
          END TYPE
          TYPE(CHUNK_TYPE), ALLOCATABLE :: CHUNKS(:)
          REAL(8), POINTER :: HALO(:)
        CONTAINS
          SUBROUTINE STEP(N)
            INTEGER, INTENT(IN) :: N
            REAL(8), POINTER :: SCRATCH(:)
            REAL(8), ALLOCATABLE :: COPY(:, :)
            ALLOCATE (SCRATCH(N))                       ! @scratch
            CALL RANDOM_NUMBER(SCRATCH)
            COPY = CHUNKS(1)%DENSITY                    ! @assigned
            CALL RANDOM_NUMBER(COPY)
          END SUBROUTINE
        END MODULE
        PROGRAM HYDRO
          USE FIELDS
          IMPLICIT NONE
          REAL(8), ALLOCATABLE :: OWN(:)
          REAL(8), POINTER :: WHOLE(:)
          INTEGER :: I
          ALLOCATE (OWN(70))                            ! @own
          CALL RANDOM_NUMBER(OWN)
          ALLOCATE (CHUNKS(2))
          ALLOCATE (CHUNKS(1)%DENSITY(10, 10))          ! @density
          CALL RANDOM_NUMBER(CHUNKS(1)%DENSITY)
          ALLOCATE (WHOLE(500))                         ! @whole
          HALO => WHOLE(400:)
          NULLIFY (WHOLE)
          DO I = 1, 20
            CALL STEP(1000)
          END DO
          PRINT *, SUM(OWN)
          ENDING
        END PROGRAM"""

    def check(self, ending, *flags):
        heap = self.track(self.fortran(self.PROGRAM.replace("ENDING", ending), flags=flags, link=False))
        footer = 0 if build.IS_GFORTRAN else 8  # flang marks the target of a pointer
        self.assertEqual(heap.by_label("bytes"), {"scratch": 20 * (8000 + footer), "assigned": 16000, "own": 560,
                                                  "density": 800, "whole": 4000 + footer})
        lost = heap.by_label("lost_blocks")
        self.assertIn(lost.pop("scratch"), (19, 20) if flags or footer else (20,))
        self.assertEqual(lost, {})
        self.assertEqual([origin for origin in heap.origins if origin.lost_bytes and not origin.label], [])

    def test_the_main_programs_variables_are_held(self):
        for ending in ("", "STOP", "CALL EXIT(0)"):
            with self.subTest(ending):
                self.check(ending)

    def test_optimised(self):
        for flags in (["-O2"], ["-O3", "-fopenmp"]):
            with self.subTest(flags):
                self.check("", *flags)

    def test_a_program_that_aborts_keeps_its_heap(self):
        heap = self.track(self.fortran("""
            real, allocatable :: field(:)
            allocate (field(1000))            ! @field
            call abort()
            end""", link=False), status=None)
        self.assertEqual(heap.by_label("live_bytes")["field"], 4000)

    def test_a_crash_with_a_slow_handler_gets_its_report(self):
        self.track(self.c_program("""
            void *kept;
            static void print_backtrace(int number) {
                while (clock() < CLOCKS_PER_SEC / 5) {}
                signal(number, SIG_DFL);
                raise(number);
            }
            int main(void) {
                signal(SIGSEGV, print_backtrace);
                usleep(60000);
                kept = malloc(4000);
                raise(SIGSEGV);
            }"""), status=128 + signal.SIGSEGV)
        self.assertNotIn("left no profile", self.done.stderr)
        self.assertIn("Peak of the heap", self.done.stdout)

    def test_a_static_runtime_is_not_the_users_code(self):
        heap = self.track(self.fortran("""
            real(8), allocatable :: a(:), b(:)
            allocate (a(1000), source=1d0)
            b = pack(a, a > 0)                ! @packed
            open (10, file='out')             ! @opened
            write (10, *) sum(b)
            end""", flags=["-static-libgfortran"] * build.IS_GFORTRAN, link=False))
        self.assertGreaterEqual(heap.by_label("bytes")["packed"], 8000)
        self.assertIn("opened", heap.by_label("bytes"))

    def test_workers_allocate_in_their_leaders_phase(self):
        heap = self.track(self.fortran("""
            real(8), allocatable :: work(:)
            call tau_static_phase_start('Solve')
            !$omp parallel private(work) num_threads(3)
            allocate (work(1000))             ! @work
            call random_number(work)
            !$omp barrier
            deallocate (work)
            !$omp end parallel
            call tau_static_phase_stop('Solve')
            end""", flags=["-fopenmp"]))
        self.assertEqual({origin.path for origin in heap.origins if origin.label == "work"}, {("Solve",)})
        self.assertEqual((heap.by_label("peak_bytes")["work"], heap.by_label("live_bytes")), (24000, {}))


class AllTogether(MpiCase):  # ctest: plain gfortran
    PROGRAM = """
        program ranks
          use mpi
          real(8), allocatable :: field(:)
          real(8), pointer :: halo(:)
          real(8) :: total
          integer :: rank_number, step
          call mpi_init(ierr)
          call mpi_comm_rank(mpi_comm_world, rank_number, ierr)
          allocate (field(1000000*(rank_number + 1)))   ! @field
          do step = 1, 30
            call tau_static_phase_start('Step')
            allocate (halo(100))                        ! @halo
            nullify (halo)
            !$omp parallel num_threads(2)
            !$omp single
            call random_number(field)                   ! @random
            !$omp end single
            !$omp end parallel
            call tau_static_phase_stop('Step')          ! @stop
            call mpi_allreduce(field(1), total, 1, mpi_double_precision, mpi_sum, mpi_comm_world, ierr)
          end do
          call mpi_finalize(ierr)
        end"""

    def run_all(self, flavour, **settings):
        program = self.build_with(flavour, self.write("ranks.f90", self.PROGRAM), flags=["-fopenmp"], link=True)
        self.execute(build.PHASE, "run", "--all", self.need(f"mpirun.{flavour}"), "-n", 2, program,
                     env=OPEN_MPI_SETTINGS | settings)

    def test_the_three_do_not_count_each_others_work(self):
        for flavour in FLAVOURS:
            self.run_all(flavour)
            for rank in (0, 1):
                heap = Heap(self, self.folder / f"phase.{rank}.prof")
                self.assertEqual(heap.by_label("live_bytes").get("field"), 8000000 * (rank + 1))
                self.assertIn(heap.by_label("lost_blocks")["halo"], range(24, 31))  # MPI keeps stale pointers
                self.assertNotIn("stop", heap.by_label("blocks"))
                libraries = {heap.modules[module] for origin in heap.origins
                             for module in (origin.module, origin.inner_module) if module is not None}
                self.assertEqual([path for path in libraries if "libphase" in path], [])
                self.assertEqual(heap.profile.flat_calls()["MPI_Allreduce"], 30)
                self.assertTrue(heap.profile.rows["sample"])

    def test_samples_in_the_tracking_are_not_the_users(self):
        program = self.fortran("""
            character(:), allocatable :: line
            character(20) :: word = 'density'
            do while (used < 0.5)
              do i = 1, 100000
                line = trim(word)//'!'
                deallocate (line)
              end do
              call cpu_time(used)
            end do
            end""", flags=["-finit-real=zero"], link=False)
        self.assertNotRegex(self.phase("run", "--all", program).stdout, r"(?m)^- .*being measured")
        lines = self.phase("report", "--view", "lines", "--min-percent", 0, env={"COLUMNS": 200}).stdout
        self.assertIn("program.f90:5 being measured by libphase", lines)
        self.assertNotRegex(lines, r"tracker\.c|callers\.c|wrappers\.c|run_main")

    def test_a_run_that_is_gathered_in_one_file_is_scanned(self):
        self.run_all("mpich", PHASE_ONE_FILE=1)
        lost = {row["variable"]: row["lost_bytes"] for row in self.exported()["heap"]}
        self.assertGreaterEqual(lost["halo"], 2 * 25 * 800)  # MPI may keep a stale address or two of the 30
        self.assertEqual(lost["field"], 0)
