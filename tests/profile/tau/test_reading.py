"""TAU's files work in the reports, and the right files of a folder are read."""
import csv
import re
import shutil

from tests.profile.tau.loading import LoadingCase, native_text
from tests.profile.tau.tau_files import CASES, ROOT, TauFile, one_region, tau_text

NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}
ONE_MS = ("1.00 ms", "1.00 ms", 1)


def microseconds(label):
    figure, unit = label.split()
    return float(figure) * NANOSECONDS[unit] / 1000


def label_of(name):
    return name.partition(" [{")[0].lower() if " [{" in name else name


class RealProfiles(LoadingCase):
    def test_flat_view_has_the_flat_rows(self):
        paths = sorted(CASES.glob("*/*/*.*.*.*"))
        self.assertGreater(len(paths), 30)
        for path in paths:
            with self.subTest(path):
                expected = {"<program>" if name == ROOT else label_of(name.strip()): row
                            for name, row in TauFile(path).timers.items() if " => " not in name}
                rows = self.flat(path).rows
                self.assertEqual({name: row[2] for name, row in rows.items()},
                                 {name: row.calls for name, row in expected.items()})
                for name, row in expected.items():
                    self.assertAlmostEqual(microseconds(rows[name][0]), row.exclusive, delta=row.exclusive / 199)
                    self.assertAlmostEqual(microseconds(rows[name][1]), row.inclusive, delta=row.inclusive / 199)

    def test_every_view_takes_every_case(self):
        views = re.findall(r"(?m)^  (\w+) ", self.phase("report", "--help").stdout.partition("Views:")[2])
        self.assertLessEqual({"tree", "flat", "graph", "ranks", "series", "events"}, set(views))
        for folder in CASES.glob("*/tau-*"):
            for view in views:
                with self.subTest(folder=folder, view=view):
                    self.assertEqual(self.phase("report", "--view", view, folder).stderr, "")

    def test_exports_keep_the_time_of_every_layout(self):
        formats = re.findall(r"(?m)^  (\w+) ", self.phase("export", "--help").stdout.partition("Formats:")[2])
        formats.remove("tau")  # it is made from native files only
        for folder in CASES.glob("0[1458]*/tau-*"):
            with self.subTest(folder):
                outputs = {name: self.phase("export", "--format", name, folder).stdout for name in formats}
                rows = [row for name, row in TauFile(folder / "profile.0.0.0").timers.items() if " => " not in name]
                nodes = [node for node in csv.DictReader(outputs["csv"].splitlines()) if node["thread"] == "0"]
                self.assertEqual(sum(int(node["self_ns"]) for node in nodes), sum(row.exclusive for row in rows) * 1000)
                self.assertEqual(sum(int(node["calls"]) for node in nodes), sum(row.calls for row in rows))

    def test_trees_of_both_layouts(self):
        whole, phases = (self.phase("report", CASES / "01-static-phases" / layout).stdout
                         for layout in ("tau-callpath", "tau-phase"))
        self.assertRegex(whole, r"2 {6}krylov\n.* 4 {8}axpy\n")
        self.assertNotIn("Notes", whole)
        self.assertRegex(phases, r"10\.1 ms +6\.03 ms .* 2 {6}krylov\n")
        self.assertRegex(phases, r"4 {6}axpy\n")
        self.assertIn("inclusive times overlap", " ".join(phases.split()))

    def test_events_count_once_and_keep_their_paths(self):
        for folder in CASES.glob("05-events/tau-*"):
            output = self.phase("report", "--view", "events", folder).stdout
            self.assertRegex(output, r"6 +8 +22284 +123456 .* bytes sent\n")
            self.assertRegex(output, r"1 +123456 .* Solve > coarse grid > exchange\n")

    def test_ranks_and_threads(self):
        nodes, threads = CASES / "09-node-dump" / "tau-phase", CASES / "08-openmp" / "tau-phase"
        self.assertEqual([self.flat(nodes, *choice).rows["step"][2] for choice in ([], ["--rank", 1])], [7, 4])
        self.assertEqual([self.flat(threads, *choice).rows["chunk"][2] for choice in ([], ["--thread", 2])], [6, 3])

    def test_a_tau_run_compares_with_a_native_one(self):
        self.execute(self.compile(CASES / "02-dynamic-phases" / "prog.f90"))
        self.assertEqual(*({name: row[2] for name, row in self.flat(folder).rows.items()}
                           for folder in (".", CASES / "02-dynamic-phases" / "tau-phase")))
        self.write("old/profile.0.0.0", one_region(1000, name="work  "))
        self.write("new/phase.0.prof", native_text(3000))
        self.assertRegex(self.phase("diff", "old", "new").stdout, r"1\.00 ms +3\.00 ms +\+2\.00 ms .* work\n")


class Spellings(LoadingCase):
    def test_files_as_editors_save_them(self):
        self.execute(self.compile(CASES / "05-events" / "prog.f90"))
        for name in ("phase.0.prof", "profile.0.0.0"):
            clean = (self.folder / name).read_bytes()
            expected = self.phase("report", name).stdout
            for variant in (clean.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + clean, clean.rstrip(b"\n"),
                            b"\n" + clean.replace(b"\n", b"\n\n"), clean.replace(b"\n", b" \t\n  ")):
                self.write(name, variant)
                self.assertEqual(self.phase("report", name).stdout, expected)

    def test_old_versions(self):
        for head in ("2 templated_functions\n", "2 templated_functions\n# Name Calls Subrs Excl Incl ProfileCalls\n"):
            for tail in ("", "\n", "0 userevents\n", "0 userevents\n# eventname numevents max min mean sumsqr\n"):
                self.write("profile.0.0.0", f'{head}"MAIN  " 1 2 1E+03 3e3 0\n"F " 2\t0  2000.0 2000 0\n'
                                            f'0 aggregates\n{tail}')
                done = self.flat()
                self.assertEqual(done.rows, {"<program>": ("0 ns", "3.00 ms", 1), "MAIN": ("1.00 ms", "3.00 ms", 1),
                                             "F": ("2.00 ms", "2.00 ms", 2)})
                self.assertIn("without call paths", done.notes)

    def test_negative_time_is_raised_and_noted(self):
        self.write("profile.0.0.0", tau_text({"f": (1, 0, -4, 1000)}))
        done = self.flat()
        self.assertEqual(done.rows["f"], ("0 ns", "1.00 ms", 1))
        self.assertIn("1 TAU rows with a negative time", done.notes)


class Folders(LoadingCase):
    def test_unrelated_files_are_passed_over(self):
        self.write("profile.0.0.0", one_region(1000))
        for name in ("profile.0.0.0.json", "profile.1.0.0.tmp", "profile.0.0", "profile.00.0.0", "profile.a.0.0",
                     "myprofile.1.0.0", "phase.01.prof", "phase.0.prof~", "dump.0.0.0", "MULTI__TIME/profile.0.0.0"):
            self.write(name, "{}")
        done = self.flat()
        self.assertEqual((done.rows["work"], done.notes, done.stderr), (ONE_MS, "", ""))

    def test_the_wall_clock_is_chosen_among_metrics(self):
        for metric, figure in (("CPU_TIME", 2000), ("GET_TIME_OF_DAY", 1000), ("PAPI_FP_OPS", 3000)):
            self.write(f"MULTI__{metric}/profile.0.0.0", one_region(figure, kind=f"_MULTI_{metric}"))
        self.assertEqual(self.flat().rows["work"], ONE_MS)
        self.assertIn("MULTI__GET_TIME_OF_DAY", self.flat().notes)
        self.assertEqual(self.flat("MULTI__CPU_TIME").rows["work"][0], "2.00 ms")
        self.assertIn("profile.0.0.0:1: the metric is PAPI_FP_OPS", self.flat("MULTI__PAPI_FP_OPS", status=2).stderr)

    def test_dumps(self):
        shutil.copytree(CASES / "09-node-dump" / "tau-phase", self.folder / "run")
        self.assertEqual([self.flat(path).rows["step"][2] for path in ("run", "run/half", "run/dump")], [7, 4, 2])
        for path in self.folder.glob("run/profile.*"):
            path.unlink()
        self.assertIn("2 dump files", self.flat("run").notes)
        for path in self.folder.glob("run/dump.*"):
            path.unlink()
        self.assertIn("name them as 'run/half'", self.flat("run", status=2).stderr)

    def test_node_that_was_never_set(self):
        self.write("profile.-1.0.0", one_region(5000))
        self.assertEqual((self.flat().rows["work"][0], self.flat().notes), ("5.00 ms", ""))
        self.write("profile.0.0.0", one_region(1000))
        self.assertEqual(self.flat().rows["work"], ONE_MS)
        self.assertIn("1 files of node -1", self.flat().notes)

    def test_contexts_are_threads_of_their_node(self):
        for name in ("0.0.0", "0.0.1", "0.1.0"):
            self.write(f"profile.{name}", one_region(1000))
        self.assertIn("1 rank, 3 threads", self.flat().stdout)
        self.assertEqual(self.flat("--thread", 2).rows["work"], ONE_MS)

    def test_native_files_win_unless_tau_ran_later(self):
        self.write("phase.0.prof", native_text(1000, name="native"))
        for started, winner in ((None, "native"), (900, "native"), (1000, "native"), (2000, "tau")):
            self.write("profile.0.0.0", one_region(1000, name="tau",
                                                   metadata=started and {"Starting Timestamp": started * 10 ** 6}))
            self.assertIn(winner, self.flat().rows)
            self.assertEqual("stale libphase files" in self.flat().notes, winner == "tau")
            self.assertIn("tau", self.flat("profile").rows)
            self.assertIn("native", self.flat("phase.0.prof").rows)
