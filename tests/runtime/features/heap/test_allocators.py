"""Other allocators, and programs that have too many blocks or too little memory."""
from tests.runtime.features.heap.heap_case import CUT_SHORT, PRELOADED, THINNED, Heap, HeapCase
from tests.support import build

POOL = """
    static char *pool;
    static size_t used;
    size_t pool_calls;
    void *malloc(size_t size) {
        if (!pool)
            pool = mmap(NULL, 1 << 26, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        char *block = pool + used + 16;
        ((size_t *)block)[-1] = size;
        used += 16 + (size + 15) / 16 * 16;
        pool_calls++;
        return block;
    }
    void *calloc(size_t count, size_t size) { return malloc(count * size); }
    void *realloc(void *block, size_t size) {
        const size_t old = block ? ((size_t *)block)[-1] : 0;
        return memcpy(malloc(size), block, old < size ? old : size);
    }
    void free(void *block) {}
    """
LEAKING = """
    void *held;
    int main(void) {
        held = calloc(10, 10);         /* @held */
        void **freed = malloc(8);      /* @freed */
        *freed = realloc(NULL, 300);   /* @lost */
        free(freed);
        return 0;
    }"""


class OtherAllocators(HeapCase):  # ctest: plain
    def check(self, heap):
        self.assertEqual(heap.by_label("blocks"), {"held": 1, "freed": 1, "lost": 1})
        self.assertEqual(heap.by_label("live_bytes"), {"held": 100, "lost": 300})
        self.assertEqual(heap.by_label("lost_bytes"), {"lost": 300})

    def test_one_that_the_program_is_linked_with_does_the_work(self):
        pool = self.c_program(POOL, "pool.c", flags=["-shared", "-fPIC"], output="libpool.so")
        checked = "extern size_t pool_calls;" + LEAKING.replace("return 0", "return pool_calls < 3")
        self.check(self.track(self.c_program(checked, flags=[pool])))

    def test_one_that_the_user_has_preloaded(self):
        pool = self.c_program(POOL, "pool.c", flags=["-shared", "-fPIC"], output="libpool.so")
        self.check(self.track(self.c_program(LEAKING), env={"LD_PRELOAD": pool}))

    def test_jemalloc_and_tcmalloc(self):
        program = self.c_program(LEAKING)
        for name in ("libjemalloc.so.2", "libtcmalloc_minimal.so.4"):
            path = self.execute(build.CC, f"-print-file-name={name}").stdout.strip()
            if path == name:
                self.skipTest(f"{name} is not installed")
            with self.subTest(name):
                self.check(self.track(program, env={"LD_PRELOAD": path}))

    def test_one_inside_the_program_is_reported(self):
        self.phase("run", "--heap", self.c_program(POOL + LEAKING))
        self.assertIn("a malloc of its own", " ".join(self.profile().notes))
        self.assertNotIn("heap-overview", self.profile().rows)

    def test_a_static_program_is_reported(self):
        program = self.c_program('int main(void) { phase_start("A"); phase_stop("A"); }',
                                 flags=["-static", build.LIBRARIES / "libphase.a"])
        self.phase("run", "--heap", program)
        self.assertIn("a static program cannot", " ".join(self.profile().notes))


class Limits(HeapCase):  # ctest: plain
    def test_past_the_limit_small_blocks_are_thinned(self):
        heap = self.track(self.c_program("""
            void *small[400000], *large;
            int main(void) {
                for (int i = 0; i < 400000; i += 2) {
                    small[i] = malloc(20);     /* @even */
                    small[i + 1] = malloc(60); /* @odd */
                }
                large = malloc(1000000);       /* @large */
                for (int i = 1; i < 400000; i += 2)
                    free(small[i]);
            }"""), env={"PHASE_MAX_HEAP_BLOCKS": 1000})
        self.assertTrue(heap.overview.flags & THINNED)
        self.assertEqual(heap.by_label("blocks"), {"even": 200000, "odd": 200000, "large": 1})
        live, at_peak = heap.by_label("live_bytes"), heap.by_label("peak_bytes")
        self.assertEqual((live["large"], live.get("odd"), heap.by_label("lost_bytes")), (1000000, None, {}))
        self.assertAlmostEqual(live["even"] / 4e6, 1, delta=0.15)
        self.assertAlmostEqual(at_peak["odd"] / 12e6, 1, delta=0.15)
        untracked, = (count for text, count in heap.profile.notes.items() if "PHASE_MAX_HEAP_BLOCKS" in text)
        self.assertAlmostEqual(untracked, 399000 * 63 / 64, delta=2000)

    def test_the_program_gets_the_memory_that_tracking_took(self):
        program = self.c_program("""
            void **newest;
            int main(void) {
                unsigned long pages;
                assert(fscanf(fopen("/proc/self/statm", "r"), "%lu", &pages) == 1);
                const rlim_t limit = pages * getpagesize() + (200 << 20);
                setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
                long count = 0;
                for (void **block; (block = malloc(24)); count++) /* @small */
                    *block = newest, newest = block;
                while (newest) {
                    void **next = *newest;
                    free(newest);
                    newest = next;
                }
                printf("%ld", count);
            }""")
        plain = int(self.execute(program).stdout)
        tracked = int(self.execute(program, env=PRELOADED).stdout)
        self.assertGreater(tracked, 0.99 * plain)
        heap = Heap(self, self.folder / "phase.0.prof")
        self.assertTrue(heap.overview.flags & CUT_SHORT)
        self.assertIn("ran out of memory", " ".join(heap.profile.notes))
        self.assertGreater(heap.by_label("peak_bytes")["small"], 24 * plain / 3)
