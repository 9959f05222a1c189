"""Every block is counted once, at the user's line and in the open phase."""
import signal

from tests.runtime.features.heap.heap_case import HAS_LINES, SCANNED, Heap, HeapCase
from tests.support import build
from tests.support.native import ESTIMATED


class MallocFamily(HeapCase):  # ctest: plain
    def test_each_function(self):
        heap = self.track(self.c_program("""
            void *kept[9];
            int main(void) {
                kept[0] = malloc(11);                      /* @malloc */
                kept[1] = calloc(3, 7);                    /* @calloc */
                kept[2] = memalign(256, 31);               /* @memalign */
                kept[3] = aligned_alloc(64, 128);          /* @aligned_alloc */
                assert(!posix_memalign(kept + 4, 4096, 51)); /* @posix_memalign */
                kept[5] = valloc(61);                      /* @valloc */
                kept[6] = strdup("seventy");               /* @strdup */
                kept[7] = reallocarray(NULL, 9, 9);        /* @reallocarray */
                kept[8] = malloc(0);                       /* @empty */
                assert((uintptr_t)kept[2] % 256 == 0 && (uintptr_t)kept[4] % 4096 == 0);
                free(malloc(5));                           /* @freed */
                free(NULL);
            }"""))
        self.assertEqual(heap.by_label("live_bytes"), {
            "malloc": 11, "calloc": 21, "memalign": 31, "aligned_alloc": 128, "posix_memalign": 51, "valloc": 61,
            "strdup": 8, "reallocarray": 81})
        self.assertEqual((heap.by_label("live_blocks")["empty"], heap.by_label("bytes")["freed"]), (1, 5))
        self.assertEqual(heap.by_label("lost_blocks"), {})
        self.assertEqual(heap.overview.flags, SCANNED | HAS_LINES)

    def test_realloc_moves_a_block_to_its_own_line(self):
        heap = self.track(self.c_program("""
            void *grown, *refused;
            int main(void) {
                volatile size_t too_much = SIZE_MAX / 2;
                grown = malloc(10);                    /* @first */
                for (size_t size = 100; size <= 10000000; size *= 10)
                    grown = realloc(grown, size);      /* @grown */
                refused = malloc(77);                  /* @refused */
                errno = 0;
                assert(!realloc(refused, too_much) && errno == ENOMEM);
                assert(!calloc(too_much, 4) && !malloc(too_much));
                void *emptied = malloc(5);             /* @emptied */
                free(realloc(emptied, 0));
            }"""))
        self.assertEqual(heap.by_label("live_bytes"), {"grown": 10000000, "refused": 77})
        self.assertEqual(heap.by_label("blocks"), {"first": 1, "grown": 6, "refused": 1, "emptied": 1})
        self.assertEqual(heap.overview.flags, SCANNED | HAS_LINES)

    def test_errno_is_left_alone(self):
        self.track(self.c_program("""
            int main(void) {
                for (int i = 0; i < 5000; i++) {
                    errno = EDOM;
                    char *block = i % 2 ? malloc(100) : strdup("x");
                    if (i % 3 == 0)
                        free(block);
                    assert(errno == EDOM);
                }
            }"""))

    def test_random_calls_agree_with_the_programs_own_count(self):
        heap = self.track(self.c_program("""
            enum { SLOTS = 3000 };
            void *blocks[SLOTS];
            size_t sizes[SLOTS], live, peak;
            int main(void) {
                srand(7);
                for (int i = 0; i < 300000; i++) {
                    const int at = rand() % (i % 50000 < 25000 ? SLOTS : 8), size = 1 + rand() % 3000;
                    live -= sizes[at];
                    sizes[at] = rand() % 3 ? size : 0;
                    if (sizes[at])
                        blocks[at] = realloc(blocks[at], size); /* @any */
                    else
                        free(blocks[at]), blocks[at] = NULL;
                    live += sizes[at];
                    peak = live > peak ? live : peak;
                }
                dprintf(1, "%zu %zu", live, peak);
            }"""))
        self.assertEqual([heap.by_label(figure)["any"] for figure in ("live_bytes", "peak_bytes")],
                         [int(word) for word in self.done.stdout.split()[:2]])

    def test_before_main_and_after_it(self):
        library = self.c_program("""
            void *early, *passing;
            __attribute__((constructor)) static void begin(void) {
                early = malloc(123);  /* @early */
                passing = malloc(45); /* @passing */
                assert(!dlsym(RTLD_DEFAULT, "no_such_function") && dlerror());
            }""", "early.c", flags=["-shared", "-fPIC"], output="libearly.so")
        heap = self.track(self.c_program("""
            extern void *passing;
            void *late;
            static void end(void) { free(late); }
            int main(void) {
                late = malloc(67); /* @late */
                free(passing);
                atexit(end);
            }""", flags=[library]))
        self.assertEqual(heap.by_label("bytes"), {"early": 123, "passing": 45, "late": 67})
        self.assertEqual(heap.by_label("live_bytes"), {"early": 123})

    def test_libraries_that_take_each_others_addresses(self):
        for name, size in (("first", 100), ("other", 200)):
            self.c_program(f"void *make(void) {{ return malloc({size}); /* @{name} */ }}", f"{name}.c",
                           flags=["-shared", "-fPIC"], output=f"{name}.so")
        heap = self.track(self.c_program("""
            int main(void) {
                for (int i = 0; i < 6; i++) {
                    void *library = dlopen(i % 2 ? "./other.so" : "./first.so", RTLD_NOW);
                    free(((void *(*)(void))dlsym(library, "make"))());
                    dlclose(library);
                }
            }"""))
        self.assertEqual(heap.by_label("bytes"), {"first": 300, "other": 600})

    def test_a_library_without_lines_counts_for_its_caller(self):
        library = self.c_program("void *make(int n) { return n ? make(n - 1) : strdup(\"four\"); }", "blas.c",
                                 flags=["-shared", "-fPIC", "-g0"], output="libsolver.so")
        heap = self.track(self.c_program("""
            void *make(int), *kept[2];
            int main(void) {
                kept[0] = make(0);  /* @near */
                kept[1] = make(50); /* @far */
            }""", flags=[library]))
        self.assertEqual(heap.by_label("live_bytes"), {"near": 5, "far": 5})
        self.assertEqual({heap.modules[origin.inner_module] for origin in heap.origins if origin.label}, {str(library)})


class Phases(HeapCase):  # ctest: plain
    PROGRAM = """
        void *mesh, *work;
        static void *make(size_t size) { return malloc(size); /* @made */ }
        int main(void) {
            phase_start("Setup");
            mesh = make(1000000);
            phase_stop("Setup");
            phase_start("Solve");
            for (int i = 0; i < 3; i++) {
                phase_start("Step");
                work = make(2000000 * (3 - i));
                phase_stop("Step");
                free(work);
            }
            phase_stop("Solve");
            phase_start("Quiet");
            phase_stop("Quiet");
            free(malloc(3000000)); /* @later */
        }"""

    def check(self, heap):
        self.assertEqual({origin.path: (origin.bytes, origin.peak_bytes, origin.live_bytes)
                          for origin in heap.origins if origin.label == "made"},
                         {("Setup",): (1000000, 1000000, 1000000), ("Solve", "Step"): (12000000, 6000000, 0)})
        self.assertEqual((heap.overview.peak_bytes, heap.path_of(heap.overview.peak_node)),
                         (7000000, ("Solve", "Step")))
        levels = {heap.path_of(node): size for node, size in heap.profile.rows["heap-level"]}
        self.assertEqual(levels, {(): 4000000, ("Setup",): 1000000, ("Solve",): 1000000, ("Solve", "Step"): 7000000,
                                  ("Quiet",): 1000000})
        self.assertEqual(max(size for _, size in heap.profile.rows["heap-moment"]), 7000000)

    def test_the_shared_library(self):
        self.check(self.track(self.c_program(self.PROGRAM, link=True)))

    def test_the_archive(self):
        self.check(self.track(self.c_program(self.PROGRAM, flags=[build.LIBRARIES / "libphase.a"])))

    def test_linking_with_libphase_replaces_no_malloc(self):
        self.execute(self.c_program(self.PROGRAM, link=True))
        self.assertNotIn("heap-overview", self.profile().rows)

    def test_linking_with_the_heap_library_does(self):
        self.execute(self.c_program(self.PROGRAM, flags=["-Wl,--no-as-needed", "-lphase_heap"], link=True))
        self.check(Heap(self, self.folder / "phase.0.prof"))

    def test_a_routine_that_allocates_nothing_has_the_peak_of_its_later_call(self):
        heap = self.track(self.c_program("""
            void *kept[2];
            __attribute__((noinline)) void rest(void) { usleep(1000); }
            __attribute__((noinline)) void tiny(void) { __asm__ volatile(""); }
            int main(void) {
                for (int i = 0; i < 2; i++) {
                    kept[i] = malloc(1000000);
                    rest();
                }
                for (int i = 0; i < 1000000; i++)
                    tiny();
            }""", flags=["-finstrument-functions"], link=True))
        levels = {heap.profile.nodes[node].name.split()[0]: size for node, size in heap.profile.rows["heap-level"]}
        self.assertEqual(levels["rest"], 2000000)
        tiny, = (node for node in heap.profile.nodes if node.path and node.name.startswith("tiny"))
        self.assertEqual((tiny.calls, tiny.flags & ESTIMATED), (1000000, ESTIMATED))

    def test_rises_tell_growth_from_reuse(self):
        heap = self.track(self.c_program("""
            void *kept[40];
            int main(void) {
                for (int i = 0; i < 40; i++) {
                    kept[i] = malloc(100); /* @growing */
                    free(malloc(100));     /* @reused */
                    free(malloc(10000 + i)); /* @wavering */
                    free(malloc(10000 + 25 * i * i)); /* @swelling */
                }
            }"""))
        self.assertEqual({course.label: (course.rises, course.most_bytes) for course in heap.courses if course.label},
                         {"growing": (40, 4000), "reused": (1, 100), "wavering": (1, 10039),
                          "swelling": (39, 48025)})


class Threads(HeapCase):  # ctest: plain
    def test_blocks_that_other_threads_free(self):
        heap = self.track(self.c_program("""
            void *passed[64];
            static void *work(void *seed) {
                unsigned state = (unsigned)(uintptr_t)seed;
                for (int i = 0; i < 100000; i++) {
                    void *block = malloc(48); /* @passed */
                    free(__atomic_exchange_n(&passed[rand_r(&state) % 64], block, __ATOMIC_ACQ_REL));
                    free(malloc(24));         /* @own */
                }
                return NULL;
            }
            int main(void) {
                pthread_t threads[4];
                for (uintptr_t i = 0; i < 4; i++)
                    pthread_create(threads + i, NULL, work, (void *)i);
                for (int i = 0; i < 4; i++)
                    pthread_join(threads[i], NULL);
            }"""))
        self.assertEqual(heap.by_label("blocks"), {"passed": 400000, "own": 400000})
        self.assertEqual(heap.by_label("live_bytes"), {"passed": 64 * 48})
        self.assertEqual(heap.by_label("lost_bytes"), {})

    def test_threads_that_come_and_go_share_their_accounts(self):
        program = self.c_program("""
            static void *work(void *previous) {
                free(previous);
                return malloc(10); /* @relayed */
            }
            void *block;
            int main(int count, char **words) {
                for (int i = 0; i < atoi(words[1]); i++) {
                    pthread_t thread;
                    pthread_create(&thread, NULL, work, block);
                    pthread_join(thread, &block);
                }
            }""")

        def own_bytes(threads):
            heap = self.track(program, threads)
            self.assertEqual((heap.by_label("blocks"), heap.by_label("live_blocks")),
                             ({"relayed": threads}, {"relayed": 1}))
            return sum(size for kind, _, _, size, _ in heap.profile.rows["resident-part"] if kind == 4)
        self.assertLess(own_bytes(2000) - own_bytes(20), 4 << 20)

    def test_the_peak_is_of_all_threads_together(self):
        heap = self.track(self.c_program("""
            pthread_barrier_t barrier;
            static void *work(void *unused) {
                void *block = malloc(1000000); /* @private */
                pthread_barrier_wait(&barrier);
                free(block);
                return NULL;
            }
            int main(void) {
                pthread_t threads[5];
                pthread_barrier_init(&barrier, NULL, 5);
                for (int i = 0; i < 5; i++)
                    pthread_create(threads + i, NULL, work, NULL);
                for (int i = 0; i < 5; i++)
                    pthread_join(threads[i], NULL);
            }"""))
        self.assertEqual(heap.by_label("peak_bytes"), {"private": 5000000})

    def test_exit_while_threads_allocate(self):
        program = self.c_program("""
            int started;
            static void *work(void *unused) {
                void *volatile held = malloc(999); /* @held */
                __atomic_fetch_add(&started, 1, __ATOMIC_RELEASE);
                for (size_t i = 0;; i++)
                    free(malloc(i % 2 ? 100 : 40000000)); /* @passing */
                return held;
            }
            int main(void) {
                pthread_t thread;
                for (int i = 0; i < 3; i++)
                    pthread_create(&thread, NULL, work, NULL);
                while (__atomic_load_n(&started, __ATOMIC_ACQUIRE) < 3)
                    usleep(1000);
            }""")
        for _ in range(10):
            heap = self.track(program)
            self.assertEqual(heap.by_label("live_bytes")["held"], 3 * 999)
            self.assertEqual(heap.by_label("lost_bytes"), {})


class Processes(HeapCase):  # ctest: plain
    def test_a_forked_child_counts_only_its_own_blocks(self):
        self.phase("run", "--heap", self.c_program("""
            void **inherited, *freed_by_child;
            int main(void) {
                phase_start("Parent");
                inherited = malloc(80);       /* @inherited */
                freed_by_child = malloc(500); /* @freed_by_child */
                phase_stop("Parent");
                if (fork() == 0) {
                    phase_start("Child");
                    free(freed_by_child);
                    *inherited = malloc(33);  /* @childs */
                    phase_stop("Child");
                    exit(0);
                }
                wait(NULL);
            }""", link=True))
        heaps = [Heap(self, path) for path in self.folder.glob("**/phase.*.prof")]
        self.assertCountEqual([(heap.by_label("live_bytes"), heap.by_label("lost_bytes")) for heap in heaps],
                              [({"inherited": 80, "freed_by_child": 500}, {}), ({"childs": 33}, {})])

    def test_forks_while_threads_allocate(self):
        self.track(self.c_program("""
            static void churn(int rounds) {
                void *blocks[200];
                for (int round = 0; round < rounds; round++) {
                    for (int i = 0; i < 200; i++)
                        blocks[i] = malloc(64);
                    for (int i = 0; i < 200; i++)
                        free(blocks[i]);
                }
            }
            static void *work(void *unused) { churn(1 << 30); return NULL; }
            int main(void) {
                pthread_t thread;
                pthread_create(&thread, NULL, work, NULL);
                pthread_create(&thread, NULL, work, NULL);
                for (int i = 0, status; i < 50; i++) {
                    if (fork() == 0)
                        churn(3), _exit(0);
                    assert(wait(&status) > 0 && status == 0);
                }
            }"""))

    def test_a_killed_run_keeps_its_heap_and_calls_nothing_lost(self):
        heap = self.track(self.c_program("""
            void *kept;
            int main(void) {
                phase_start("Solve");
                kept = malloc(4000); /* @kept */
                raise(SIGTERM);
            }""", link=True), status=None)
        self.assertIn(self.done.returncode, (-signal.SIGTERM, 128 + signal.SIGTERM))
        self.assertEqual((heap.by_label("live_bytes"), heap.overview.flags & SCANNED), ({"kept": 4000}, 0))

    def test_switched_off(self):
        self.phase("run", "--heap", self.c_program("int main(void) { free(realloc(malloc(5), 500)); }"),
                   env={"PHASE_ENABLE": 0})
        self.assertEqual(list(self.folder.glob("*.prof")), [])
