"""Profiles with chosen figures, and the tables that the views make of them."""
import re
import zlib
from dataclasses import dataclass, field

from tests.support.case import Case
from tests.support.native import PHASE

MS = 1_000_000
HAS_CPU_TIME = 1


@dataclass(frozen=True)
class Metric:
    """Units are 0 count, 1 nanoseconds and 2 bytes. Combinations are 0 sum, 1 mean and 2 most."""
    name: str
    title: str
    unit: int = 0
    over_threads: int = 0
    over_ranks: int = 1


@dataclass
class Region:
    name: str
    ms: float
    children: list = field(default_factory=list)
    calls: int = 1
    flags: int = PHASE
    cpu_ms: float = 0
    metrics: dict = field(default_factory=dict)  # by Metric
    extremes_ms: tuple = None
    events: dict = field(default_factory=dict)
    host: tuple = None  # for a worker's region, a path in the first thread
    kind: int = None  # of an MPI call or an OpenMP construct
    records: dict = field(default_factory=dict)  # by keyword: the fields that follow its node


def program(ms, *children, **details):
    """The root of a thread."""
    return Region("<program>", ms, list(children), **details)


def quoted(name):
    raw = name.encode(errors="surrogateescape")
    return b'"' + re.sub(rb'[\x00-\x1f"\\\x7f]', lambda match: b"\\x%02x" % match[0][0], raw) + b'"'


def event_fields(values):
    mean = sum(values) / len(values)
    return (len(values), min(values), max(values), sum(values), sum(value * value for value in values),
            sum((value - mean) ** 2 for value in values))


def records_of(threads):
    names, index_of_path, regions, kinds = {}, {}, [], {}
    records = {"node": [], "thread": [], "event": []}
    for number, root in enumerate(threads):
        first = len(records["node"])
        pending = [(root, "-", ())]
        while pending:
            region, parent, path = pending.pop()
            index = len(records["node"])
            index_of_path.setdefault(path, index)
            regions.append(region)
            extremes = region.extremes_ms or [region.ms / max(region.calls, 1)] * 2
            records["node"].append((parent, names.setdefault(region.name, len(names)), "-", region.flags, region.calls,
                                    *(round(ms * MS) for ms in (region.ms, *extremes, region.cpu_ms)),
                                    index_of_path[region.host] if region.host else "-"))
            if region.kind is not None:
                kinds[names[region.name]] = region.kind
            for keyword, fields in region.records.items():
                records.setdefault(keyword, []).append((index, *fields))
            for name, values in region.events.items():
                records["event"].append((index, names.setdefault(name, len(names)), 0, *event_fields(values)))
            pending += [(child, index, (*path, child.name)) for child in reversed(region.children)]
        records["thread"].append((number, first, len(records["node"]) - first, 0, 0))
    metrics = list(dict.fromkeys(metric for region in regions for metric in region.metrics))
    records["metric"] = [(*(names.setdefault(text, len(names)) for text in (metric.name, metric.title)), metric.unit,
                          metric.over_threads, metric.over_ranks) for metric in metrics]
    records["value"] = [(region.metrics.get(metric, 0),) for metric in metrics for region in regions]
    records["parallel-region"] = [(name, kind, "-", 0) for name, kind in kinds.items()]
    return names, records


def write_profile(path, names, records, rank=0, ranks=1, flags=0):
    records = {"process": [(rank, ranks, 0, 1, 7, 1, 2, 0, 0, 20000, flags)], "name": None} | records
    lines, sums = [b"libphase-profile 1"], []
    for keyword, rows in records.items():
        own = ([b"name " + quoted(name) for name in names] if keyword == "name" else
               [" ".join(map(str, (keyword, *row))).encode() for row in rows])
        lines += own
        if own:
            sums.append(f"{keyword}={zlib.adler32(b''.join(own)):08x}")
    path.write_bytes(b"\n".join([*lines, " ".join(["end", *sums]).encode(), b""]))


def write_run(folder, *ranks, flags=0):
    """Each rank is a root, or a list of its threads' roots."""
    folder.mkdir(exist_ok=True)
    for rank, threads in enumerate(ranks):
        write_profile(folder / f"phase.{rank}.prof", *records_of(threads if isinstance(threads, list) else [threads]),
                      rank, len(ranks), flags)


def tables_of(output):
    """Each table as its rows, each with its cells by heading and its indented "name"."""
    tables = []
    lines = output.splitlines()
    for at, line in enumerate(lines):
        if not re.search(r"\S +(Region|Event|Member)( +Place)?$", line):
            continue
        has_places = line.endswith("Place")
        line = line.removesuffix("Place")
        *headings, last = re.finditer(r"\S+( \S+)?", line)
        starts = [0, *(heading.end() for heading in headings)]
        titles = [f"{lines[at - 1][start:heading.end()].strip()} {heading[0]}".strip()
                  for start, heading in zip(starts, headings)]
        tables.append([])
        for row in lines[at + 1:]:
            if re.match(r"[A-Za-z]", row):
                break
            if row:
                cells = {title: re.sub("[█-▏]", "", row[start:heading.end()]).strip()
                         for title, start, heading in zip(titles, starts, headings)}
                name = row[last.start():]
                place = re.search(r"  +(\S+:\d+)$", name) if has_places else None
                tables[-1].append(cells | {"name": name[:place.start()] if place else name,
                                           "Place": place and place[1]})
    return tables


def columns(table, *titles):
    """[(name, cell, ...)], or just the names."""
    return [(row["name"], *(row[title] for title in titles)) if titles else row["name"] for row in table]


class ViewCase(Case):
    def run_of(self, *ranks, folder=".", **options):
        write_run(self.folder / folder, *ranks, **options)

    def wide(self, *arguments, **options):
        return self.phase(*arguments, env={"COLUMNS": 200}, **options).stdout

    def view(self, name, *options):
        return self.wide("report", "--view", name, *options)

    def table(self, name, *options):
        return tables_of(self.view(name, *options))[0]
