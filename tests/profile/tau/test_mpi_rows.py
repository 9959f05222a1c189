"""TAU's timers of MPI calls in the parallel view, and its throttled rows."""
from tests.profile.tau.tau_files import ROOT, tau_text
from tests.report.export.test_tables import JsonCase

MS = 1000


def rows_of(paths, has_paths=True):
    """`paths` maps paths below the root to calls and self milliseconds. Adds the root and the flat rows."""
    rows = {ROOT: (1, 0, 0, sum(own for _, own in paths.values()) * MS)}
    for path, (calls, own) in paths.items():
        total = sum(other[1] for name, other in paths.items() if f"{name} => ".startswith(f"{path} => "))
        name = path.split(" => ")[-1]
        for key in (name, f"{ROOT} => {path}")[:1 + has_paths]:
            before = rows.get(key, (0, 0, 0, 0))
            group = "MPI" if name.startswith("MPI") and "mine" not in name else "TAU_USER"
            rows[key] = (before[0] + calls, 0, before[2] + own * MS, before[3] + total * MS, group)
    return rows


def sizes(count, each):
    return count, each, each, each, count * each * each


class MpiRows(JsonCase):
    def uneven(self, has_paths=True):
        """Rank 1 works 900 ms, and rank 0 300 ms before it waits."""
        for rank, work in enumerate((300, 900)):
            paths = {"MPI_Init()  ": (1, 500), "step": (10, 0), "step => work": (10, work),
                     "step => MPI_Allreduce()  ": (10, 1000 - work), "MPI_Finalize()  ": (1, 70)}
            self.write(f"profile.{rank}.0.0", tau_text(rows_of(paths, has_paths)))

    def losses(self):
        return {row["name"]: row for row in self.document()["losses"]}

    def view(self):
        return " ".join(self.phase("report", "--view", "parallel").stdout.split())

    def test_efficiency_waiting_and_the_late_rank(self):
        self.uneven()
        rows = {row["name"]: row for row in self.document()["efficiency"]}
        for name in ("<program>", "step"):
            self.assertEqual((rows[name]["elapsed_ns"], rows[name]["serialisation"], rows[name]["transfer"]),
                             (1e9, None, None))
            for key, value in (("parallel", 0.6), ("load_balance", 2 / 3), ("communication", 0.9)):
                self.assertAlmostEqual(rows[name][key], value)
        loss = self.losses()["MPI_Allreduce()"]
        self.assertEqual((loss["lost_ns"], loss["wait_ns"], loss["waits_for"]["rank"], loss["waits_for"]["region"]),
                         (4e8, 3e8, 1, "work"))
        self.assertIn("in MPI_Allreduce(), mostly for rank 1", " ".join(self.phase("report").stdout.split()))
        self.assertIn("TAU's files have no single calls", self.view())
        self.assertNotIn("Serial-", self.view())

    def test_a_region_with_unknown_callees_has_no_efficiency(self):
        self.uneven(has_paths=False)
        rows = {row["name"]: row["parallel"] for row in self.document()["efficiency"]}
        self.assertEqual(rows.keys(), {"<program>", "work"})
        self.assertAlmostEqual(rows["<program>"], 0.6)
        self.assertIn("Regions whose callees they do not tell have no efficiency", self.view())

    def test_calls_in_different_regions_are_not_compared(self):
        for rank in range(2):
            self.write(f"profile.{rank}.0.0", tau_text(rows_of(
                {"a": (1, 9), "a => MPI_Bcast()": (10, 1), "b": (1, 9), "b => MPI_Bcast()": (10, 500)})))
        self.assertEqual(self.losses()["MPI_Bcast()"]["wait_ns"], 0)
        self.assertIn("MPI's own work, or waiting in turn, takes 97%", self.view())

    def test_which_timers_are_calls(self):
        self.write("profile.0.0.0", tau_text(rows_of({
            "MPI_Comm_rank()": (1, 10), "MPI_mine()": (1, 60), "MPI_Reduce()": (1, 10),
            "MPI_Reduce() => MPI Collective Sync": (1, 20), "MPI_Finalize()": (1, 5),
            "MPI_Finalize() => MPI_File_open()": (1, 50)})))
        self.assertEqual({name: row["lost_ns"] for name, row in self.losses().items()},
                         {"MPI_Reduce()": 3e7, "MPI_Comm_rank()": 1e7, "MPI_Finalize()": 0})
        self.assertEqual(self.losses()["MPI_Reduce()"]["wait_ns"], 2e7)

    def test_bytes_are_shown_only_where_they_are_known(self):
        calls = {"MPI_Bcast()": (4, 1), "MPI_Allreduce()": (3, 1), "MPI_Reduce()": (1, 1), "MPI_Isend()": (5, 1)}
        events = {"Message size for broadcast": sizes(4, 100), "Message size for all-reduce": sizes(3, 8),
                  "Message size sent to all nodes": sizes(5, 1000)}
        matrix = {"Message size sent to node 1": sizes(5, 1000),
                  "Message size sent to node 1 : MPI_Isend()": sizes(3, 1000),
                  "Message size sent to node 1 : MPI_Send()": sizes(2, 1000)}
        for more_calls, more_events, sent in (({}, {}, {"MPI_Isend()": 5000}), ({"MPI_Send()": (2, 1)}, {}, {}),
                                              ({"MPI_Send()": (2, 1)}, matrix,
                                               {"MPI_Isend()": 3000, "MPI_Send()": 2000})):
            self.write("profile.0.0.0", tau_text(rows_of(calls | more_calls), events | more_events))
            self.assertEqual({name: row["bytes_sent"] for name, row in self.losses().items() if row["bytes_sent"]},
                             {"MPI_Bcast()": 400, "MPI_Allreduce()": 24} | sent)

    def test_small_messages_cannot_take_long_to_transfer(self):
        rows = rows_of({"MPI_Recv()": (10, 1000)})
        self.write("profile.0.0.0", tau_text(rows))
        self.assertEqual(self.losses()["MPI_Recv()"]["wait_ns"], 0)
        self.write("profile.0.0.0", tau_text(rows, {"Message size received from all nodes": sizes(10, 8)}))
        self.assertGreater(self.losses()["MPI_Recv()"]["wait_ns"], 0.99e9)

    def test_only_a_row_of_tau_has_a_frozen_count(self):
        rows = {ROOT: (1, 9, 5, 10), "MPI_Test() [THROTTLED]": (9, 0, 5, 5, "TAU_DISABLE")}
        for metadata, words in (({}, "TAU stopped measuring it, so its calls and times are only those until then"),
                                ({"libphase Run": 0}, "later calls were counted")):
            self.write("profile.0.0.0", tau_text(rows, metadata=metadata))
            for view in ("tree", "flat", "graph"):
                report = " ".join(self.phase("report", "--view", view).stdout.split())
                self.assertIn(f"throttled: {words}", report)
                self.assertEqual(report.count("throttled: "), 1)
            self.assertIn("Some MPI calls were throttled", self.view())
