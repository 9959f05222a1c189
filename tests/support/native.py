"""A reader of phase.<rank>.prof that shares no code with the product's."""
import collections
import re
from types import SimpleNamespace

FIELDS = {
    "process": "rank ranks context pid run_id started_ns written_ns ending signal pair_cost_ps flags",
    "node": "parent name group flags calls total_ns shortest_ns longest_ns cpu_ns host",
    "thread": "number root node_count tid overhead_ns",
    "event": "node name flags count min max sum sum_of_squares spread",
    "violation": "kind flags name other node count frames start_module start_address stop_module stop_address",
    "metadata": "name value",
    "note": "text count",
}
NAME_FIELDS = {"name", "group", "other", "value", "text"}
ENDINGS = ["exit", "signal", "running", "strict"]
VIOLATIONS = ["overlap", "stray stop", "never stopped", "zero handle", "garbage handle", "bad length"]
PHASE, AUTOMATIC, OPEN, FOLDED, UNTIMED, THROTTLED, POOLED, ESTIMATED = (1 << bit for bit in range(8))


def number(word):
    return None if word == b"-" else int(word) if word.isdigit() else float(word)


def unquote(quoted):
    raw = re.sub(rb"\\x([0-9a-fA-F]{2})", lambda match: bytes([int(match[1], 16)]), quoted[1:-1])
    return raw.decode(errors="surrogateescape")


class Profile:
    """`rows` holds the figures of every record by keyword; the types in FIELDS also come with named fields."""

    def __init__(self, path):
        lines = path.read_bytes().splitlines()
        assert lines[0] == b"libphase-profile 1" and lines[-1].startswith(b"end "), f"{path} is not whole"
        self.names = []
        self.rows = collections.defaultdict(list)
        for line in lines[1:-1]:
            keyword, rest = line.split(b" ", 1)
            if keyword == b"name":
                self.names.append(unquote(rest))
            else:
                self.rows[keyword.decode()].append([number(word) for word in rest.split()])
        self.process, = self.records("process")
        self.ending = ENDINGS[self.process.ending]
        self.nodes, self.threads, self.events = map(self.records, ("node", "thread", "event"))
        self.violations = self.records("violation")
        for violation in self.violations:
            violation.kind = VIOLATIONS[violation.kind]
        self.metadata = {item.name: item.value for item in self.records("metadata")}
        self.notes = {note.text: note.count for note in self.records("note")}
        for thread in self.threads:
            for node in self.nodes[thread.root:thread.root + thread.node_count]:
                node.thread = thread.number
                node.path = () if node.parent is None else (*self.nodes[node.parent].path, node.name)

    def records(self, keyword, fields=None, name_fields=NAME_FIELDS):
        def value(field, figure):
            return self.names[figure] if field in name_fields and figure is not None else figure
        fields = (fields or FIELDS[keyword]).split()
        return [SimpleNamespace(**{field: value(field, figure) for field, figure in zip(fields, row)})
                for row in self.rows[keyword]]

    def calls(self, thread=None):
        """{"Solve > Assemble": calls}, for one thread or summed over all."""
        calls = collections.Counter()
        for node in self.nodes:
            if node.path and thread in (None, node.thread):
                calls[" > ".join(node.path)] += node.calls
        return dict(calls)

    def flat_calls(self):
        calls = collections.Counter()
        for node in self.nodes:
            if node.path:
                calls[node.name] += node.calls
        return dict(calls)

    def node(self, *path, thread=0):
        found, = (node for node in self.nodes if node.path == path and node.thread == thread)
        return found
