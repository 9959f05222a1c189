"""TAU's rows for samples, read as samples; and ours, written as such rows."""
import json
import re
from collections import Counter

from tests.profile.tau.tau_files import ROOT, TauFile, tau_text
from tests.runtime.features.sampling.sampling_case import SAMPLED, SamplingCase, line_of, section

MS = 1000
OUTSIDE = f"{ROOT} => [CONTEXT] {ROOT}"


def at(routine, line, file="k.f90"):
    return f"{routine} [{{{file}}} {{{line}}}]"


def with_samples(timers, samples):
    """`samples` maps whole paths to counts of 10 ms. Adds every row that TAU would derive from them."""
    rows = dict(timers)
    for path, count in samples.items():
        names = path.split(" => ")
        first = next(i for i, name in enumerate(names) if name.startswith(("[CONTEXT]", "[INTERMEDIATE]")))
        for end in range(first, len(names)):
            for name in (names[end], " => ".join(names[:end + 1])):
                total = count + rows.get(name, (0,))[0]
                is_leaf = names[end].startswith(("[SAMPLE]", "[SUMMARY]"))
                rows[name] = (total, 0, total * 10 * MS * is_leaf, total * 10 * MS, "TAU_SAMPLE")
    return rows


def program(milliseconds, self_milliseconds=None):
    return {ROOT: (1, 0, (milliseconds if self_milliseconds is None else self_milliseconds) * MS, milliseconds * MS)}


def timer(milliseconds, self_milliseconds=None):
    return program(milliseconds, self_milliseconds)[ROOT]


class SampleCase(SamplingCase):
    def folded(self, *arguments):
        """{stack less its root: milliseconds}"""
        lines = self.phase("export", "--format", "folded", *arguments).stdout.splitlines()
        return {stack.partition(";")[2]: int(ns) / 1e6 for stack, ns in (line.rsplit(" ", 1) for line in lines)}

    def counts(self, *arguments):
        """{position and routine: samples}"""
        return {tuple(re.split(r"  +", row.text)[:2]): row.samples for row in self.hot_lines(*arguments)}


class Reading(SampleCase):
    def sampled(self, timers, samples, name="profile.0.0.0", **options):
        self.write(name, tau_text(with_samples(timers, samples), **options))

    def test_every_view_has_them(self):
        self.write("k.f90", "program k\n  a = b / c\nend\n")
        self.sampled(program(1000), {f"{OUTSIDE} => [SAMPLE] {at('relax_', 2)}": 90,
                                     f"{OUTSIDE} => [SAMPLE] {at('copy_', 30)}": 10},
                     metadata={"TAU_EBS_PERIOD": 10000})
        first = " ".join(self.phase("report").stdout.split())
        self.assertIn("relax uses 900 ms of wall time, 90% of all that was sampled; its hottest line is k.f90:2", first)
        self.assertIn("100 samples from 1 thread stand for 1.00 s of wall time: 100 Hz delivered, 100 Hz asked", first)
        self.assertNotRegex(first, r"SAMPLE|CONTEXT|CPU|Notes")
        self.assertRegex(self.lines(), r"90\.0% +900 ms +90 +k\.f90:2 +relax +a = b / c")
        self.assertRegex(self.phase("report", "--view", "stacks").stdout, r"90\.0% .* relax")
        self.assertRegex(self.phase("annotate", "k.f90").stdout, r"90\.0% +900 ms +2 +a = b / c")
        self.assertEqual(self.folded(), {"relax": 900, "copy": 100})
        lines = json.loads(self.phase("export", "--format", "json").stdout)["lines"]
        self.assertEqual([(line["line"], line["self_ns"]) for line in lines], [(2, 9e8), (30, 1e8)])
        self.assertIn("a = b / c", self.phase("export", "--format", "html").stdout)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["k.f90", "profile.0.0.0"])

    def test_each_spelling_of_a_place(self):
        spellings = {
            at("__grid_MOD_sweep._omp_fn.0", 8): ("k.f90:8", "sweep"),
            at("grid_mp_halo_", 9) + " C": ("k.f90:9", "halo"),
            at("std::vector<int>::at(int) [clone .cold]", 3, "/a b/v.h"):
                ("v.h:3", "std::vector<int>::at(int) [clone .cold]"),
            at("lineless_", 0): ("solver", "lineless"),
            at("poll", 0, "(unknown)"): ("solver", "poll"),
            at("__ieee754_exp_fma", 0, "/lib64/libm-2.17.so"): ("libm-2.17.so", "exp"),
            "[{/src/whole.f90} {0}]": ("solver", "whole.f90"),
            "UNRESOLVED /opt/libblas.so.3 ADDR 0x7f00": ("libblas.so.3", "?"),
            "UNRESOLVED /opt/libmpi.so.12 [THROTTLED]": ("libmpi.so.12", "?"),
            at("tiny_", 4) + " [THROTTLED]": ("k.f90:4", "tiny"),
            "UNRESOLVED UNKNOWN": ("unknown", "?"),
        }
        samples = {f"{OUTSIDE} => [SAMPLE] {name}": count for count, name in enumerate(spellings, 1)}
        self.sampled(program(1000), samples, metadata={"Executable": "/bin/solver"})
        self.assertEqual(self.counts(), {row: count for count, row in enumerate(spellings.values(), 1)})

    def test_they_stand_under_their_region_in_every_layout(self):
        flat = program(300, 0) | {"a": timer(100, 0), "b": timer(200, 0), "dot": timer(300)}
        whole = flat | {f"{ROOT} => a": timer(100, 0), f"{ROOT} => b": timer(200, 0),
                        f"{ROOT} => a => dot": timer(100), f"{ROOT} => b => dot": timer(200)}
        cut = {name.removeprefix(f"{ROOT} => ") if name.count("=>") == 2 else name: row for name, row in whole.items()}
        for timers, before, context, expected in (
                (whole, f"{ROOT} => a => dot  ", "[CONTEXT] dot", {"a;dot;f": 100, "b;dot": 200}),
                (cut, "a => dot", "[INTERMEDIATE] dot", {"a;dot;f": 100, "b;dot": 200}),
                (flat, "dot", "[CONTEXT] dot", {"dot;f": 100, "dot": 200}),
                (flat, "[CALLSITE] dot [@] [{k.f90} {3}]", "[CONTEXT] dot", {"dot;f": 100, "dot": 200}),
                (whole, "dot", "[CONTEXT] dot", {"a;dot": 100, "b;dot;f": 100, "b;dot": 100})):
            with self.subTest(before):
                self.sampled(timers, {f"{before} => {context} => [SAMPLE] {at('f', 1)}": 10})
                self.assertEqual(self.folded(), expected)
        self.assertRegex(self.lines(), r"10  samples of a region with several callers")

    def test_stacks(self):
        start = f"[UNWIND] [x] [@] UNRESOLVED /lib/libc.so.6 => [UNWIND] k.f90.4 [@] {at('main', 9)}"
        calls = f"[UNWIND] k.f90.7 [@] {at('MAIN__', 4)} => [UNWIND] UNRESOLVED [@] {at('eos_', 7)}"
        wrapper = "[UNWIND] UNRESOLVED /opt/libTAU.so => [UNWIND] UNRESOLVED UNKNOWN"
        inside = "EOS [{k.f90} {5,1}-{8,3}]"
        self.sampled(program(1000, 900) | {inside: timer(100), f"{ROOT} => {inside}": timer(100)}, {
            f"{OUTSIDE} => {start} => {calls} => {wrapper} => [SAMPLE] UNRESOLVED /lib/libm.so.6": 60,
            f"{OUTSIDE} => {' => '.join(f'[UNWIND] {at(name, 2)}' for name in 'abcd')} => [SAMPLE] {at('e', 3)}": 30,
            f"{ROOT} => {inside} => [CONTEXT] {inside} => {calls} => [SAMPLE] {at('f', 1)}": 10,
        }, metadata={"TAU_EBS_UNWIND_DEPTH": 5})
        self.assertEqual(self.folded(), {"MAIN;eos;libm.so.6": 600, "(unknown callers);a;b;c;d;e": 300,
                                         f"{inside};f": 100})
        self.assertEqual(self.counts()["k.f90:7 in libm.so.6", "eos"], 60)

    def test_lines_of_the_system_and_of_tau_give_way_to_the_users(self):
        inside = at("cbrt", 69, "/usr/src/debug//glibc-2.17/math/s_cbrt.c")
        wrapper = at("wrap", 802, "/opt/tau2/src/Profile/TauMpi.c")
        self.sampled(program(1000),
                     {f"{OUTSIDE} => [UNWIND] {at('eos_', 7)} => [UNWIND] {wrapper} => [SAMPLE] {inside}": 60})
        self.assertEqual(self.counts(), {("k.f90:7 in cbrt", "eos"): 60})

    def test_they_lead_the_findings_if_timed_routines_miss_most_of_the_run(self):
        routine = "SETUP [{k.f90} {5,1}-{8,3}]"
        for timed, finding in ((100, "relax uses 900 ms"), (900, "takes 900 ms, 90% of the run")):
            self.sampled(program(1000, 1000 - timed) | {routine: timer(timed), f"{ROOT} => {routine}": timer(timed)},
                         {f"{OUTSIDE} => [SAMPLE] {at('relax_', 2)}": (1000 - timed) // 10})
            self.assertIn(finding, self.phase("report").stdout)

    def test_summaries_and_flat_rows_count_once(self):
        summary, sample = "[SUMMARY] f [{k.f90}]", f"[SAMPLE] {at('f', 1)}"
        plain = with_samples(program(1000), {f"{OUTSIDE} => {sample}": 10})
        summed = with_samples(program(1000), {f"{OUTSIDE} => {summary} => {sample}": 10})
        only_summary = with_samples(program(1000), {f"{OUTSIDE} => {summary}": 10})
        for rows in (summed, plain | summed, only_summary, program(1000) | {sample: plain[sample]}):
            self.write("profile.0.0.0", tau_text(rows))
            self.assertEqual(self.folded(), {"": 900, "f": 100})

    def test_ranks_threads_and_metrics(self):
        for rank, thread in ((0, 0), (0, 1), (1, 0), (1, 1)):
            samples = {f"{OUTSIDE} => [SAMPLE] {at(f'own{rank}{thread}', 2 + 2 * rank + thread)}": 1,
                       f"{OUTSIDE} => [SAMPLE] {at('f', 1)}": 10 + 20 * rank + thread}
            self.sampled(program(1000), samples, f"MULTI__TIME/profile.{rank}.0.{thread}")
            self.sampled(program(7), {}, f"MULTI__PAPI_FP_OPS/profile.{rank}.0.{thread}", kind="_MULTI_PAPI_FP_OPS")
        self.assertEqual(self.counts()["k.f90:1", "f"], 82)
        self.assertIn("86 samples from 4 threads", self.lines())
        self.assertEqual(self.counts("--rank", 1, "--thread", 1), {("k.f90:1", "f"): 31, ("k.f90:5", "own11"): 1})

    def test_only_the_first_rank_names_the_program(self):
        for rank, metadata in enumerate(({"Executable": "/bin/solver"}, {})):
            self.sampled(program(1000), {f"{OUTSIDE} => [SAMPLE] {at('f', 1)}": 10}, f"profile.{rank}.0.0",
                         metadata=metadata)
        self.assertEqual(self.counts(), {("k.f90:1", "f"): 20})

    def test_a_run_without_any(self):
        self.sampled(program(5), {})
        self.assertIn("not sampled. Under TAU, use 'tau_exec -ebs'", self.lines())
        self.sampled(program(5), {}, metadata={"TAU_SAMPLING": "on"})
        self.assertIn("TAU's sampling was on, but these files have none", self.lines())


class Writing(SampleCase):  # ctest: plain
    SOURCE = """
        module grid
        contains
          subroutine relax(a)
            real(8) :: a(:)
            !$omp parallel do
            do i = 1, size(a)
              a(i) = abs(a(i))**0.37d0 + 1 / (1 + a(i))
            end do
          end subroutine
        end module
        program heat
          use grid
          real(8) :: a(100000) = 2
          real :: seconds = 0
          call tau_static_phase_start('solve => all')
          do while (seconds < 0.4)
            call relax(a)
            call cpu_time(seconds)
          end do
          call tau_static_phase_stop('solve => all')
          if (a(1) < 0) print *, a(1)
        end program
        """

    def run_heat(self, flags=(), **settings):
        self.execute(self.fortran(self.SOURCE, flags=["-O1", *flags]), env=SAMPLED | settings)

    def by_line(self, *arguments):
        """Samples by line or library. A library's function may be spelled in another way when it is read back."""
        sums = Counter()
        for row in self.hot_lines(*arguments):
            sums[row.text.split()[0]] += row.samples
        return sums

    def sample_rows(self, path):
        return {name: row for name, row in TauFile(self.folder / path).timers.items() if "TAU_SAMPLE" in row.groups}

    def test_the_rows_add_up_and_read_back(self):
        for settings in ({}, {"TAU_CALLPATH": 0}, {"TAU_CALLPATH_DEPTH": 9}):
            with self.subTest(settings):
                self.run_heat(**settings)
                rows = self.sample_rows("profile.0.0.0")
                count = sum(sample.count for sample in self.profile().records("sample", "node module address count"))
                for group in ("TAU_SAMPLE", "TAU_SAMPLE|TAU_CALLPATH", "TAU_SAMPLE_CONTEXT"):
                    self.assertEqual(sum(row.calls for row in rows.values() if row.groups == group), count)
                line = line_of(self.folder / "program.f90", "0.37d0")
                self.assertIn(f"[SAMPLE] grid::relax [{{{self.folder}/program.f90}} {{{line}}}]", rows)
                self.assertEqual(self.by_line("profile"), self.by_line())
                self.assertIn((f"program.f90:{line} in pow", "relax"), self.counts("profile"))
                self.assertIn("of CPU time", self.lines("profile"))
                self.assertIn("solve =\\> all;grid::relax;pow", self.folded("profile"))

    def test_threads_without_regions_get_files(self):
        self.run_heat(["-fopenmp"], OMP_NUM_THREADS=3, OMP_WAIT_POLICY="passive")
        self.assertEqual(sorted(path.name for path in self.folder.glob("profile.*")),
                         [f"profile.0.0.{thread}" for thread in range(3)])
        for thread in range(3):
            self.assertEqual(self.by_line("profile", "--thread", thread), self.by_line("--thread", thread))
        self.assertEqual(*(sum(row.samples for row in section(self.lines("--min-percent", 0, path), "In solve"))
                           for path in (".", "profile")))
        self.execute(self.folder / "program", env={"OMP_NUM_THREADS": 3})
        self.assertEqual([path.name for path in self.folder.glob("profile.*")], ["profile.0.0.0"])
        self.assertNotRegex((self.folder / "profile.0.0.0").read_text(), r"SAMPLE|libphase Sample")

    def test_pprof_shows_them_only_from_such_files(self):
        self.run_heat()
        self.assertIn("[SAMPLE] grid::relax", self.phase("pprof").stdout)
        (self.folder / "profile.0.0.0").unlink()
        table = self.phase("pprof").stdout
        self.assertIn("solve", table)
        self.assertNotIn("[SAMPLE]", table)

    def test_the_export_has_them_without_the_program(self):
        self.run_heat(PHASE_TAU_FILES=0)
        expected = self.by_line()
        (self.folder / "program").unlink()
        self.phase("export", "--format", "tau", "-o", "tau")
        self.assertEqual(self.by_line("tau"), expected)

    def test_deep_stacks_are_cut_and_lose_no_sample(self):
        calls = "".join(f"KEPT void f{i + 1}(void) {{ f{i}(); sink++; }}\n" for i in range(100))
        self.execute(self.spinner("#define KEPT __attribute__((noinline))\nvolatile int sink;\n"
                                  f"KEPT void f0(void) {{ SPIN(0.1); }}\n{calls}int main(void) {{ f100(); }}\n",
                                  flags=["-Wl,--no-as-needed"]), env=SAMPLED)
        self.assertEqual(max(name.count("[UNWIND]") for name in self.sample_rows("profile.0.0.0")), 64)
        self.assertEqual(self.by_line("profile"), self.by_line())
        self.assertIn("(unknown callers)", self.phase("report", "--view", "stacks", "profile").stdout)
