"""Tracked allocations, the mistakes made with them, and the leaks view."""
import re

from tests.runtime.features.memory.records import GIB, MemoryCase
from tests.support import build

TAU_CASES = build.TESTS / "profile" / "tau" / "fixtures" / "cases"
MANUAL_LEAKS = (r"Still allocated at the end: 116 B in 3 blocks, of 5 tracked.\s+Size.*\n"
                r" +116 B +116 +3  X +foo.f90:7\n"
                r" +100 B +100 +2 +in MAIN > FOO > G > BAR\n +16 B +16 +1 +in MAIN > FOO > BAR\n")


class Leaks(MemoryCase):
    def test_the_example_of_taus_manual(self):
        program = self.compile(TAU_CASES / "10-alloc-leaks" / "prog.f90")
        self.assertEqual(self.execute(program).stderr, "")
        rows = [line for line in self.phase("pprof").stdout.splitlines() if " size <" in line]
        self.assertEqual(rows, self.fixture("expected-events.txt").read_text().splitlines())
        self.assertEqual(len(self.tau_events()), 11)
        view = self.view("leaks")
        self.assertRegex(view, MANUAL_LEAKS)
        self.assertRegex(view, r"196 B, at .* in MAIN > FOO > BAR. Live then:\s+Size.*\n"
                               r" +180 B .* foo.f90:13 .*\n +16 B .* foo.f90:7 .*\n$")
        self.assertIn("Still allocated at the end: 116 B", self.phase("report").stdout)
        self.execute(program, env={"TAU_TRACK_MEMORY_LEAKS": 0})
        self.assertEqual(len(self.tau_events()), 9)

    def test_the_module_takes_any_type_rank_and_size(self):
        done = self.execute(self.fortran("""
            program kinds
              use libphase
              type point
                real :: x, y
              end type
              type(point), allocatable :: grid(:, :)
              integer, pointer :: counter
              character(len=300), allocatable :: names(:)
              class(point), allocatable :: shapes(:), shape
              allocate (grid(10, 10), counter, names(2), shapes(4), shape)
              call phase_alloc('kinds.f90, variable=shapes', 9, shapes, 32)
              call phase_alloc('kinds.f90, variable=shape', 9, shape, 8)
              call phase_dealloc('kinds.f90, variable=shapes', 13, shapes(1)%x)
              call phase_alloc('kinds.f90, variable=grid', 9, grid, 800)
              call phase_alloc('kinds.f90, variable=counter', 9, counter, 6_8 * 2_8**30)
              call phase_alloc('kinds.f90, variable=names', 9, names, 600)
              call phase_dealloc('kinds.f90, variable=grid', 13, grid)
            end program
            """))
        self.assertEqual(done.stderr, "")
        self.assertEqual({record.site.partition("=")[2]: record.live_bytes for record in self.records("allocation")},
                         {"grid": 0, "counter": 6 * GIB, "names": 600, "shapes": 0, "shape": 8})

    def test_other_threads_free_while_the_profile_is_saved(self):
        done = self.execute(self.c_program("""
            enum { THREADS = 3, BLOCKS = 20000 };
            static char pool[THREADS][BLOCKS];
            static pthread_barrier_t barrier;
            static void *work(void *number) {
                const long own = (long)number;
                for (int i = 0; i < BLOCKS; i++)
                    phase_alloc(&pool[own][i], 10, "a.c, variable=pool", 1);
                pthread_barrier_wait(&barrier);
                for (int i = 1; i < BLOCKS; i++)
                    phase_dealloc(&pool[(own + 1) % THREADS][i], "a.c, variable=pool", 2);
                return NULL;
            }
            int main(void) {
                pthread_t threads[THREADS];
                pthread_barrier_init(&barrier, NULL, THREADS);
                for (long i = 0; i < THREADS; i++)
                    pthread_create(&threads[i], NULL, work, (void *)i);
                for (int i = 0; i < 20; i++)
                    phase_save();
                for (long i = 0; i < THREADS; i++)
                    pthread_join(threads[i], NULL);
            }
            """))
        self.assertEqual(done.stderr, "")
        self.assertEqual([(record.live_bytes, record.peak_bytes) for record in self.records("allocation")],
                         [(10, 200000)] * 3)

    def test_threads_may_still_be_allocating_at_exit(self):
        self.execute(self.c_program("""
            static void *work(void *unused) {
                for (long i = 1;; i++) {
                    phase_alloc((void *)(16 * i), 10, "a.c", 1);
                    if (i > 1000)
                        phase_dealloc((void *)(16 * (i - 1000)), "a.c", 2);
                }
            }
            int main(void) {
                pthread_t thread;
                phase_alloc(&thread, 77, "a.c", 3);
                pthread_create(&thread, NULL, work, NULL);
                usleep(50000);
            }
            """))
        self.assertEqual(self.tau_events()["MEMORY LEAK! malloc size <file=a.c, line=3> : .TAU application"][1], 77)

    def test_a_child_may_free_its_parents_blocks_but_does_not_leak_them(self):
        done = self.execute(self.c_program("""
            int main(void) {
                static char pool[3];
                phase_alloc(&pool[0], 100, "a.c", 1);
                phase_alloc(&pool[1], 200, "a.c", 2);
                if (fork() == 0) {
                    phase_dealloc(&pool[0], "a.c", 3);
                    phase_alloc(&pool[2], 5, "a.c", 4);
                }
                wait(NULL);
            }
            """))
        self.assertEqual(done.stderr, "")
        self.assertEqual([record.live_bytes for record in self.records("allocation")], [100, 200])
        self.assertEqual([(record.live_bytes, record.peak_bytes)
                          for record in self.records("allocation", self.child_profile())], [(5, 5)])

    def test_a_run_that_is_killed_has_live_blocks_but_no_leaks(self):
        self.execute(self.c_program("""
            int main(void) {
                phase_alloc(&errno, 100, "a.c", 1);
                raise(SIGTERM);
            }
            """), status=-15)
        self.assertIn("Still allocated when the run was cut short: 100 B", self.view("leaks"))
        self.assertNotIn("LEAK", "".join(self.tau_events()))

    def test_the_library_defines_no_allocator(self):
        symbols = self.execute(self.need("nm"), "-D", "--defined-only", build.LIBRARIES / "libphase.so").stdout.split()
        self.assertIn("phase_alloc", symbols)
        self.assertFalse({"malloc", "calloc", "realloc", "free", "posix_memalign"} & set(symbols))


class Mistakes(MemoryCase):
    def test_each_is_repaired_told_once_and_counted(self):
        done = self.execute(self.fortran("""
            program careless
              integer, save :: pool(10)
              do i = 1, 3
                call tau_alloc(pool(1), 1, 100 * i, 'c.f90, var=A')
                call tau_alloc(pool(2), 2, 8, 'c.f90, var=B')
                call tau_dealloc(pool(2), 3, 'c.f90, var=B')
                call tau_dealloc(pool(2), 4, 'c.f90, var=B')
                call tau_dealloc(pool(3), 5, 'c.f90, var=C')
                call tau_alloc(pool(4), 6, 0, 'c.f90, var=D')
                call tau_dealloc(pool(4), 7, 'c.f90, var=D')
              end do
              call tau_alloc(pool(5), 8, -1073741824, 'c.f90, var=E')
            end program
            """))
        told = [(3, "double free: 'B' at c.f90:4 was already freed as 'B' at c.f90:3"),
                (3, "unknown address: 'C' at c.f90:5"),
                (2, "reused address: 'A' at c.f90:1 got the address of 'A' at c.f90:1"),
                (1, "size overflow: 'E' at c.f90:8 has a negative size")]
        view = self.view("leaks")
        for line, (count, words) in zip(done.stderr.splitlines(), told, strict=True):
            self.assertIn(words, line)
            self.assertSays(view, f"{count}x {words}")
        self.assertEqual({record.line: record.live_bytes for record in self.records("allocation")},
                         {1: 300, 2: 0, 6: 0, 8: 3 * GIB})
        self.assertEqual(self.tau_events()["Memory Error! Allocation of zero bytes <file=c.f90, var=D, line=6>"][0], 3)

    def test_native_sizes_null_addresses_and_the_limit_on_messages(self):
        done = self.execute(self.c_program("""
            int main(void) {
                static char pool[100];
                phase_alloc(pool, 50, "a.c", 1);
                phase_alloc(pool, 0, "a.c", 2);
                phase_dealloc(NULL, NULL, 3);
                phase_alloc(NULL, 10, "a.c", 4);
                phase_alloc(pool + 1, -1, NULL, 5);
                for (int line = 10; line < 100; line++)
                    phase_dealloc(pool + line, "a.c", line);
            }
            """))
        self.assertEqual(re.findall("phase: ([a-z ]*)", done.stderr),
                         ["null address", "impossible size", *["unknown address"] * 8, "run "])
        self.assertEqual(len(self.records("allocation-mistake")), 92)
        self.assertEqual(sum(record.live_bytes for record in self.records("allocation")), 50)


class Overflow(MemoryCase):  # ctest: plain
    def test_the_size_of_a_huge_array_is_recovered_from_malloc(self):
        done = self.execute(self.fortran("""
            program huge_arrays
              real(8), pointer :: a(:)
              integer :: gib
              do gib = 1, 5
                allocate (a(int(gib, 8) * 2**27 + 1))
                call tau_alloc(a, gib, transfer(8 * size(a, kind=8), 0), 'h.f90, var=A')
              end do
            end program
            """))
        self.assertEqual([record.live_bytes for record in self.records("allocation")],
                         [gib * GIB + 8 for gib in range(1, 6)])
        self.assertEqual(re.findall(r"h.f90:(\d) has a size that overflowed", done.stderr), list("2345"))
