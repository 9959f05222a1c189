"""The stacks and the threads of samples, as the native file has them."""
import collections
import re

from tests.runtime.features.sampling.sampling_case import SAMPLED, SamplingCase, line_of, share

WHOLE, STOPPED, TOO_LONG = 1, 2, 3
FIELDS = "node module address count cpu_ns stack reach thread start_module start_address"
NESTED = """#include <phase.h>
    __attribute__((noinline)) void inner(void) { SPIN(0.2); }
    __attribute__((noinline)) void outer(void) { inner(); /* first call */
        puts(""); }
    int main(void) {
        phase_start("A");
        outer(); /* second call */
        phase_stop("A");
    }"""


class StackCase(SamplingCase):
    def samples(self):
        """Each has its `calls`, as (module, address) from the innermost on."""
        profile = self.profile()
        tree, samples = profile.records("stack", "caller module address"), profile.records("sample", FIELDS)
        for sample in samples:
            sample.calls, at = [], sample.stack
            while at is not None:
                sample.calls.append((tree[at].module, tree[at].address))
                at = tree[at].caller
        return samples

    def fraction(self, condition):
        samples = self.samples()
        return sum(sample.count for sample in samples if condition(sample)) / sum(sample.count for sample in samples)

    def line_at(self, address):
        return int(re.search(r":(\d+)", self.execute("addr2line", "-e", "program", hex(address)).stdout)[1])

    def seconds_by_thread(self):
        seconds = collections.Counter()
        for sample in self.samples():
            seconds[sample.thread] += sample.cpu_ns / 1e9
        return seconds


class Stacks(StackCase):  # ctest: plain
    def check_nested(self, *flags):
        self.execute(self.spinner(NESTED, flags=flags), env=SAMPLED)
        hottest, source = max(self.samples(), key=lambda sample: sample.count), self.folder / "program.c"
        self.assertEqual([self.line_at(address) for _, address in hottest.calls[:2]],
                         [line_of(source, "first call"), line_of(source, "second call")])
        self.assertEqual(self.line_at(hottest.start_address), line_of(source, "phase_start"))
        self.assertEqual((hottest.reach, hottest.thread), (WHOLE, 0))

    def test_a_sample_has_the_lines_of_its_calls_and_of_its_phase(self):
        self.check_nested()

    def test_a_static_program_needs_no_index_of_its_tables(self):
        self.check_nested("-static", "-Wl,--no-eh-frame-hdr")

    def test_code_without_tables_is_owned_up_to(self):
        self.execute(self.spinner(NESTED, flags=["-fno-asynchronous-unwind-tables", "-fno-unwind-tables"]), env=SAMPLED)
        self.assertGreater(self.fraction(lambda sample: sample.reach == STOPPED), 0.9)
        self.assertIn("no unwind tables", self.lines())

    def test_a_full_table_gives_up_stacks(self):
        self.execute(self.spinner(NESTED), env=SAMPLED | {"PHASE_MAX_SAMPLE_PLACES": 3})
        self.assertGreater(self.fraction(lambda sample: sample.reach == TOO_LONG), 0.9)
        self.assertIn("too deep or the table", self.lines())

    def test_a_constructor_of_a_library_has_a_whole_stack(self):
        library = self.spinner("""#include <phase.h>
            __attribute__((constructor)) static void load(void) { phase_start("A"); SPIN(0.1); phase_stop("A"); }
            """, "early.c", flags=["-shared", "-fPIC"], output="early.so")
        self.execute(self.spinner("int main(void) {}", flags=["-Wl,--no-as-needed", library]), env=SAMPLED)
        self.assertGreater(self.fraction(lambda sample: sample.reach == WHOLE), 0.9)

    def test_a_library_in_the_place_of_another_has_its_own_rules(self):
        for name, size in ("a", 100), ("b", 5000):
            self.spinner(f"void work(void) {{ volatile char pad[{size}]; pad[0] = 0; SPIN(0.01); }}", f"{name}.c",
                         flags=["-shared", "-fPIC"], link=False, output=f"{name}.so")
        self.execute(self.spinner("""#include <dlfcn.h>
            #include <phase.h>
            int main(void) {
                for (int i = 0; i < 40; i++) {
                    void *library = dlopen(i % 2 ? "./b.so" : "./a.so", RTLD_NOW);
                    phase_start(i % 2 ? "B" : "A");
                    ((void (*)(void))dlsym(library, "work"))();
                    phase_stop(i % 2 ? "B" : "A");
                    dlclose(library);
                }
            }""", flags=["-Wl,--no-as-needed", "-ldl"]), env=SAMPLED)
        profile = self.profile()
        paths = [profile.names[module.file] for module in profile.records("module", "file")]
        found = {(*profile.nodes[sample.node].path, paths[sample.module][-4:], sample.reach)
                 for sample in self.samples()
                 if profile.nodes[sample.node].path and paths[sample.module].endswith(("/a.so", "/b.so"))}
        self.assertEqual(found, {("A", "a.so", WHOLE), ("B", "b.so", WHOLE)})


class ThreadNumbers(StackCase):  # ctest: plain
    def test_openmp_workers_that_never_call_have_their_numbers(self):
        self.execute(self.compile(self.fixture("kernels.f90"), self.write("main.f90", """
            PROGRAM MAIN
              USE KERNELS
              INTEGER, EXTERNAL :: OMP_GET_THREAD_NUM
              REAL(8) :: X
              CALL TAU_STATIC_PHASE_START('Parallel')
              !$OMP PARALLEL NUM_THREADS(4) PRIVATE(X)
              X = 1
              IF (OMP_GET_THREAD_NUM() == 2) CALL DIVIDE(0.3, X)
              !$OMP END PARALLEL
              CALL TAU_STATIC_PHASE_STOP('Parallel')
            END PROGRAM
            """), flags=["-O1", "-fopenmp"]), env=SAMPLED | {"OMP_WAIT_POLICY": "passive"})
        self.assertEqual(self.seconds_by_thread().most_common(1)[0][0], 2)
        self.assertGreater(share(self.hot_lines("--thread", 2), "divide"), 90)

    def test_other_threads_are_numbered_by_creation_and_can_be_picked(self):
        self.execute(self.spinner("""#include <phase.h>
            static pthread_barrier_t second_is_done;
            static void *first(void *unused) { pthread_barrier_wait(&second_is_done); SPIN(0.2); return unused; }
            static void *second(void *unused) {
                SPIN(0.2); pthread_barrier_wait(&second_is_done); for (;;) pause();
            }
            int main(void) {
                pthread_t threads[2];
                pthread_barrier_init(&second_is_done, NULL, 2);
                phase_start("Wait");
                for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, i ? second : first, NULL);
                pthread_join(threads[0], NULL);
                SPIN(0.2);
                phase_stop("Wait");
            }"""), env=SAMPLED)
        for thread, routine in enumerate(["main", "first", "second"]):
            self.assertGreater(share(self.hot_lines("--thread", thread), f" {routine} "), 90)
        self.assert_near(share(self.hot_lines("--thread", "0,2"), " second "), 50)
        self.assertIn("Wait", self.lines("--thread", 2))

    def test_a_thread_takes_the_number_of_one_that_has_ended(self):
        self.execute(self.spinner("""#include <phase.h>
            static void *work(void *unused) { SPIN(0.03); return unused; }
            int main(void) {
                phase_start("A");
                for (int i = 0; i < 12; i++) {
                    pthread_t t; pthread_create(&t, NULL, work, NULL); pthread_join(t, NULL);
                }
                phase_stop("A");
            }"""), env=SAMPLED)
        self.assertIn(1, self.seconds_by_thread())
        self.assertLessEqual(max(self.seconds_by_thread()), 2)
