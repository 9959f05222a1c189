"""Has the command look up chosen addresses of a program, and reads its answers from phase.places."""
import re
import zlib
from types import SimpleNamespace

from tests.support.case import Case
from tests.support.native import unquote


class PlacesCase(Case):
    def write_samples(self, program, addresses, rank=0, ranks=1, started=1000, folder="."):
        """Writes a profile with one sample at each address."""
        build_id = re.search(r"Build ID: (\w+)", self.execute("readelf", "-n", program).stdout)[1]
        records = {
            "process": [f"{rank} {ranks} 0 1 7 {started} {started + 1000} 0 0 0 0"],
            "name": ['"<program>"', f'"{self.folder / program}"', f'"{build_id}"'],
            "module": ["1 2"],
            "node": ["- 0 - 0 1 1000 - 0 0 -"],
            "thread": ["0 0 1 1 0"],
            "sample": [f"0 0 {address} 1000 1000000000" for address in addresses],
            "sampling": ["0 1 1000000 0"] * bool(addresses),
        }
        lines = {key: [f"{key} {fields}" for fields in rows] for key, rows in records.items() if rows}
        sums = " ".join(f"{key}={zlib.adler32(''.join(rows).encode()):08x}" for key, rows in lines.items())
        text = ["libphase-profile 1", *(line for rows in lines.values() for line in rows), f"end {sums}", ""]
        self.write(f"{folder}/phase.{rank}.prof", "\n".join(text))

    def stored_places(self):
        """{address: place}. A chain is a list of (routine, file, line), innermost first."""
        names, places = {b"-": None}, {}
        for line in (self.folder / "phase.places").read_bytes().splitlines():
            keyword, *fields = line.split()
            if keyword == b"name":
                names[b"%d" % (len(names) - 1)] = unquote(line[len("name "):])
            elif keyword == b"place":
                place = places[int(fields[0])] = SimpleNamespace(
                    is_glue=bool(int(fields[2]) & 1), is_outlined=bool(int(fields[2]) & 2),
                    callee=names[fields[4]], chain=[])
            elif keyword == b"in":
                file = names[fields[1]]
                place.chain.append((names[fields[0]], file and file.removeprefix(f"{self.folder}/"), int(fields[2])))
        return places

    def look_up(self, program, addresses):
        self.write_samples(program, addresses)
        self.phase("report")
        stored = self.stored_places()
        return {address: stored[address] for address in addresses}

    def instructions(self, program, objdump="objdump"):
        """[(section, symbol, the address of its last byte, text)]"""
        found, section, symbol = [], None, None
        for line in self.execute(objdump, "-d", "--insn-width=16", program).stdout.splitlines():
            if match := re.match(r"Disassembly of section (.*):", line):
                section = match[1]
            elif match := re.match(r"\w+ <(.*)>:", line):
                symbol = match[1]
            elif match := re.match(r" +(\w+):\t([\w ]+)\t(.*)", line):
                found.append((section, symbol, int(match[1], 16) + len(match[2].replace(" ", "")) // 2 - 1, match[3]))
        return found

    def calls(self, program, objdump="objdump"):
        """{the address of a call's last byte: the function that objdump names}"""
        pattern = r"(?:addr32 )?(?:call|bl)\s+(?:\w+|\*\w+\(%rip\) +# \w+) <([^+@>]+)[@>]"
        return {address: match[1] for _, _, address, text in self.instructions(program, objdump)
                if (match := re.match(pattern, text))}
