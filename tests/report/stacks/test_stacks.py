"""What the views and exports make of stacks. The profiles are generated, and point into a real program."""
import json
import re

from tests.report.views.profiles import MS, Region, ViewCase, columns, program, records_of, tables_of, write_profile

NOT_TAKEN, WHOLE, STOPPED = 0, 1, 2
ROUTINES = ("driver", "flux", "eos", "kernel", "descend", "split")


class StackCase(ViewCase):
    def setUp(self):
        super().setUp()
        self.build()

    def build(self, heading=""):
        text = "".join(f"      SUBROUTINE {name.upper()}(X)\n      X = X + {at}\n      END\n"
                       for at, name in enumerate(ROUTINES))
        self.program = self.fortran(f"{heading}{text}      END\n".encode(), "code.f", link=False)
        symbols = self.execute("nm", self.program).stdout
        self.address = {name: int(re.search(rf"(\w+) T {name}_\n", symbols)[1], 16) for name in ROUTINES}
        self.build_id = re.search(r"Build ID: (\w+)", self.execute("readelf", "-n", self.program).stdout)[1]

    def sampled(self, root, *samples, folder=".", rank=0, ranks=1):
        """A sample is ("driver flux", milliseconds), and may have a dictionary of node, start, thread and reach."""
        names, records = records_of([root])
        records["module"] = [tuple(names.setdefault(text, len(names)) for text in (str(self.program), self.build_id))]
        calls, rows = {}, []
        for path, ms, *details in samples:
            details = {"node": 0, "thread": 0, "reach": WHOLE} | (details[0] if details else {})
            *callers, last = path.split()
            call = "-"
            for name in callers:
                call = calls.setdefault((call, 0, self.address[name]), len(calls))
            start = (0, self.address[details["start"]]) if "start" in details else ("-", 0)
            rows.append((details["node"], 0, self.address[last], ms, ms * MS, call, details["reach"],
                         details["thread"], *start))
        threads = len({row[7] for row in rows})
        records |= {"stack": list(calls), "sample": rows, "sampling": [(0, threads, MS, 0)]}
        (self.folder / folder).mkdir(exist_ok=True)
        write_profile(self.folder / folder / f"phase.{rank}.prof", names, records, rank, ranks)

    def two_callers(self):
        self.sampled(program(500), ("driver flux kernel", 300), ("driver eos kernel", 100), ("driver eos", 80),
                     ("driver", 20))

    def stacks(self, *titles):
        table, _ = re.split(r"\n[\d,]+ samples from", self.view("stacks"))
        return columns(tables_of(table)[0], *titles)

    def exported(self, kind):
        return self.phase("export", "--format", kind).stdout


class Tree(StackCase):
    def test_a_routine_stands_under_each_of_its_callers(self):
        self.two_callers()
        self.assertEqual(self.stacks("Total", "Self")[1:], [
            ("  driver", "500 ms", "20.0 ms"), ("    flux", "300 ms", "0 ns"), ("      kernel", "300 ms", "300 ms"),
            ("    eos", "180 ms", "80.0 ms"), ("      kernel", "100 ms", "100 ms")])

    def test_a_run_without_phases_shows_its_stacks_at_once(self):
        self.two_callers()
        self.assertRegex(self.wide("report"), r"Call tree of the samples(.*\n)+.*300 ms .* {6}kernel")

    def test_a_phase_has_only_the_calls_that_were_made_inside_it(self):
        inside = {"node": 1, "start": "flux"}
        self.sampled(program(400, Region("Solve", 300)), ("driver flux kernel", 250, inside),
                     ("driver flux", 50, inside), ("driver eos", 100))
        self.assertEqual(self.stacks("Total")[1:], [
            ("  Solve", "300 ms"), ("    kernel", "250 ms"), ("    flux", "50.0 ms"), ("  driver", "100 ms"),
            ("    eos", "100 ms")])

    def test_a_phase_that_a_wrapper_started_leaves_out_the_calls_that_go_on_outside_it(self):
        steps = [Region(f"Step {number}", 100, [Region("Wrapped", 100)]) for number in (1, 2)]
        self.sampled(program(250, *steps), ("driver descend eos", 50),
                     *(("driver descend flux kernel", 100, {"node": node, "start": "split"}) for node in (2, 4)))
        self.assertIn("Step 2 ;Wrapped;flux;kernel 100000000\n", self.exported("folded"))

    def test_recursion_is_folded(self):
        self.sampled(program(300), ("driver descend descend descend kernel", 100), ("driver descend kernel", 100),
                     ("driver descend split descend split descend split", 100))
        self.assertEqual(self.stacks("Total")[1:], [
            ("  driver", "300 ms"), ("    descend", "300 ms"), ("      kernel", "200 ms"), ("      split", "100 ms")])
        totals = {line["routine"]: line["total_ns"] for line in json.loads(self.exported("json"))["lines"]}
        self.assertEqual(totals, {"driver": 300 * MS, "descend": 300 * MS, "kernel": 200 * MS, "split": 100 * MS})

    def test_a_stack_that_stops_short_is_not_taken_for_a_whole_one(self):
        self.sampled(program(300), ("driver kernel", 200), ("flux kernel", 100, {"reach": STOPPED}))
        self.assertEqual(self.stacks()[3:], ["  (unknown callers)", "    flux", "      kernel"])

    def test_a_profile_without_stacks_says_so(self):
        self.sampled(program(100), ("kernel", 100, {"reach": NOT_TAKEN}))
        self.assertIn("This run has no stacks", self.view("stacks"))
        self.assertEqual(self.stacks(), ["<program>", "  kernel"])

    def test_a_run_without_samples_says_how_to_get_them(self):
        self.run_of(program(100))
        self.assertIn("phase run --sample", self.view("stacks"))


class Exports(StackCase):
    def test_folded_stacks_add_up_to_the_run(self):
        self.two_callers()
        self.assertEqual(set(self.exported("folded").replace("<program>;", "").splitlines()), {
            f"driver {20 * MS}", f"driver;flux;kernel {300 * MS}", f"driver;eos {80 * MS}",
            f"driver;eos;kernel {100 * MS}"})

    def test_dot_has_an_edge_from_each_caller(self):
        self.two_callers()
        dot = self.exported("dot")
        names = dict(re.findall(r'(r\d+) \[label="(\w+)\\n', dot))
        edges = {(names.get(caller), names[callee]): time
                 for caller, callee, time in re.findall(r'(r\d+) -> (r\d+) \[label=" ([^\\]+)\\n sampled', dot)}
        self.assertEqual((edges["flux", "kernel"], edges["eos", "kernel"]), ("300 ms", "100 ms"))

    def test_the_graph_view_names_both_callers(self):
        self.two_callers()
        graph = self.view("graph", "--match", "kernel")
        self.assertRegex(graph, r"300 ms .*flux")
        self.assertRegex(graph, r"100 ms .*eos")

    def test_callgrind_gives_inclusive_times(self):
        self.two_callers()
        self.write("out.callgrind", self.exported("callgrind").encode())
        listing = self.execute(self.need("callgrind_annotate"), "--inclusive=yes", "--show=Sampled", "--auto=no",
                               "--threshold=100", "--sort=Sampled", "out.callgrind").stdout
        times = {name: int(ns.replace(",", "")) // MS
                 for ns, name in re.findall(r"^ *([\d,]+) .*:(\w+) \(sampled\)", listing, re.MULTILINE)}
        self.assertEqual(times, {"driver": 500, "kernel": 400, "flux": 300, "eos": 180})


class Workers(StackCase):
    def busiest(self, heading):
        view = self.view("ranks")
        return re.findall(r"^ *(\S+ .s) +\S+ .s +(\S+ .s) +\S+ +(\S+) +\S+ +(.*)$", view[view.index(heading):],
                          re.MULTILINE)

    def test_ranks_are_compared_by_routine(self):
        for rank, flux_ms in enumerate((100, 900, 100)):
            self.sampled(program(1200), ("flux", flux_ms), ("eos", 200 + rank), rank=rank, ranks=3)
        rows = self.busiest("itself, by rank")
        self.assertIn(("100 ms", "900 ms", "1", "flux"), rows)
        self.assertIn(("200 ms", "202 ms", "2", "eos (noise)"), rows)

    def test_threads_are_kept_apart(self):
        self.sampled(program(700), ("kernel", 100), ("kernel", 700, {"thread": 1}), ("kernel", 100, {"thread": 2}))
        self.assertIn(("100 ms", "700 ms", "1", "kernel"), self.busiest("itself, by thread"))


class Diff(StackCase):
    def test_changes_are_told_from_noise(self):
        self.sampled(program(1400), ("flux", 200), ("eos", 800), ("kernel", 400), folder="before")
        self.sampled(program(1920), ("flux", 900), ("eos", 600), ("kernel", 420), folder="after")
        diff = self.wide("diff", "before", "after")
        self.assertIn("The largest part is +700 ms of CPU time in flux", diff)
        self.assertRegex(diff, r"\+700 ms +\+350(\.0)?% .* flux\n")
        self.assertRegex(diff, r"-200 ms +-25(\.0)?% .* eos\n")
        self.assertRegex(diff, r"\+20.0 ms .* kernel \(noise\)\n")

    def test_a_line_that_has_moved_is_still_the_same_line(self):
        self.sampled(program(200), ("flux", 200), folder="before")
        self.phase("report", "before")
        self.build("C     A new comment\n" * 7)
        self.sampled(program(900), ("flux", 900), folder="after")
        self.assertRegex(self.wide("diff", "before", "after"), r"200 ms +900 ms .* code.f:11 +SUBROUTINE FLUX")

    def test_a_gain_off_cpu_is_not_put_down_to_the_code(self):
        self.sampled(program(900), ("flux", 400), folder="before")
        self.sampled(program(410), ("flux", 410), folder="after")
        self.assertIn("The largest part is -500 ms off CPU", self.wide("diff", "before", "after"))

    def test_one_side_without_stacks_is_said(self):
        self.sampled(program(400), ("flux", 400, {"reach": NOT_TAKEN}), folder="before")
        self.sampled(program(400), ("driver flux", 400), folder="after")
        self.assertIn("Some of these runs have no stacks", self.wide("diff", "before", "after"))

    def test_one_side_without_samples_is_said(self):
        self.run_of(program(100), folder="before")
        self.sampled(program(200), ("flux", 200), folder="after")
        self.assertIn("Only one side was sampled", self.wide("diff", "before", "after"))


class StoredText(StackCase):
    def test_a_later_report_keeps_to_the_choice_of_no_text(self):
        self.two_callers()
        self.phase("report", env={"PHASE_STORE_SOURCE": 0})
        self.phase("report", "--view", "lines")
        self.assertNotIn(b"SUBROUTINE", (self.folder / "phase.places").read_bytes())
        self.phase("report", "--view", "lines", env={"PHASE_STORE_SOURCE": 1})
        self.assertIn(b"SUBROUTINE", (self.folder / "phase.places").read_bytes())


class OffCpu(StackCase):
    def kinds(self):
        return [finding["kind"] for finding in json.loads(self.exported("json"))["findings"]]

    def test_sleep_is_not_given_to_the_routine_that_ran(self):
        self.sampled(program(5000, Region("Read", 4900)), ("kernel", 50, {"node": 1}), ("driver", 100))
        report = self.wide("report")
        self.assertRegex(" ".join(report.split()), r"4.85 s, 97% of the run, is spent off CPU.*most of all in 'Read'")
        self.assertRegex(columns(tables_of(report)[0])[1], r"Read: off CPU 99%")
        self.assertEqual(self.kinds()[0], "off_cpu")

    def test_busy_workers_do_not_hide_the_sleep_of_their_leader(self):
        self.sampled(program(1000), ("kernel", 400), ("kernel", 1000, {"thread": 1}))
        self.assertIn("<program>: off CPU 60%, kernel 40%", self.wide("report"))

    def test_the_error_of_sampling_is_no_sleep(self):
        self.sampled(program(100), ("kernel", 92))
        self.assertNotIn("off CPU", self.wide("report"))
