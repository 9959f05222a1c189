"""What the tests of loading share."""
import re

from tests.support.case import Case

NS_PER_SECOND = 10 ** 9


def native_text(microseconds, ranks=0, run=0, started=1000, written=1001, name="work"):
    """A native file whose only region fills the run. The two times are in seconds since 1970."""
    total = microseconds * 1000
    return (f"libphase-profile 1\n"
            f"process 0 {ranks} 0 1 {run} {started * NS_PER_SECOND} {written * NS_PER_SECOND} 0 0 0 0\n"
            f'name "<program>"\nname "{name}"\n'
            f"node - 0 - 0 1 {total} - 0 0 -\nnode 0 1 - 0 1 {total} - 0 0 -\n"
            f"thread 0 0 2 1 0\nend\n").encode()


class LoadingCase(Case):
    def flat(self, *arguments, status=0):
        """Gives `rows` as {region: (self time, total time, calls)}, and `notes` on one line."""
        done = self.phase("report", "--view", "flat", "--min-percent", 0, *arguments, status=status)
        time = r"([\d.]+ \w+)"
        rows = re.findall(rf"(?m)^ *[\d.]+% +{time} +{time} +{time} +([\d,]+)(?: +(?:{time}|-))+"
                          r" +(.*?)(?:  +\S+:\d+)?$",
                          done.stdout)
        done.rows = {row[-1].removesuffix(" (recursive)"): (row[1], row[2], int(row[3].replace(",", "")))
                     for row in rows}
        done.notes = " ".join(done.stdout.partition("\nNotes\n")[2].split())
        return done
