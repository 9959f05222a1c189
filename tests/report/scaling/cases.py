"""Generated runs of several sizes."""
import csv
import io

from tests.report.views.profiles import Region, ViewCase, program, records_of, write_profile

COLLECTIVE, PARALLEL, BARRIER = 4, 16, 18


def solver(cores):
    """'Solve' scales. 'Input' does not, and hides inside 'Set up'. 'Halo' exists only in parallel."""
    regions = [Region("Solve", 1600 / cores), Region("Set up", 400 + 80 / cores, [Region("Input", 400)]),
               *([Region("Halo", 20 * cores)] if cores > 1 else [])]
    return program(sum(region.ms for region in regions), *regions)


class ScaleCase(ViewCase):
    def solver_on(self, *sizes):
        """Gives the folders, which are named like n4."""
        for ranks in sizes:
            self.run_of(*[solver(ranks)] * ranks, folder=f"n{ranks}")
        return [f"n{ranks}" for ranks in sizes]

    def rank_of(self, folder, root, metadata=None, ending=(0, 0), cpu_ns=0, kinds=None, rank=0, ranks=1):
        """Writes one rank. `root` may be a list of threads. `kinds` has those of calls and constructs, by name."""
        names, records = records_of(root if isinstance(root, list) else [root])
        kinds = {names[name]: kind for name, kind in (kinds or {}).items() if name in names}
        records["process"] = [(rank, ranks, 0, 1, 7, 1, 2, *ending, 20000, 0, 0, 0, 0, 0, cpu_ns)]
        records["metadata"] = [[names.setdefault(text, len(names)) for text in pair]
                               for pair in (metadata or {}).items()]
        records["parallel-region"] = [(name, kind, "-", 0) for name, kind in kinds.items()]
        records["mpi-call"] = [(index, "-", 0, 0, calls, ns, ns, 0)
                               for index, (_, name, _, _, calls, ns, *_) in enumerate(records["node"])
                               if kinds.get(name) == COLLECTIVE]
        (self.folder / folder).mkdir(exist_ok=True)
        write_profile(self.folder / folder / f"phase.{rank}.prof", names, records)

    def said(self, *arguments, **options):
        """The output, with its lines joined."""
        return " ".join(self.wide("scale", *arguments, **options).split())

    def csv_rows(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.phase("scale", "--format", "csv", *arguments).stdout)))

    def sizes(self, *arguments):
        return [(int(row["ranks"]), int(row["threads"]))
                for row in self.csv_rows(*arguments) if row["name"] == "<program>"]
