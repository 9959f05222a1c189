"""Programs whose blocks are known to the byte, and ways to read what the reports say of them."""
import re

from tests.report.export.test_tables import JsonCase
from tests.report.views.profiles import write_profile

MIB = 1 << 20
RUN_NS = 3_200_000_000

# Its arguments are the MiB of `work`, the number of blocks that it loses, and the MiB of `mesh`.
SOLVER = """
    module grid
      use libphase, only: phase_start, phase_stop
      implicit none
      real(8), allocatable :: mesh(:)
      real(8), pointer :: scratch(:)
      real(8) :: table(262144)
    contains
      subroutine solve(n)
        integer, intent(in) :: n
        real(8), allocatable :: work(:)
        call phase_start('Solve')
        allocate (work(n), source=mesh(1))
        table(1) = work(n)
        deallocate (work)
        call phase_stop('Solve')
      end subroutine
      subroutine leak(phase)
        character(*), intent(in) :: phase
        call phase_start(phase)
        allocate (scratch(1024))
        nullify (scratch)
        call phase_stop(phase)
      end subroutine
      subroutine smooth()
        real(8), allocatable :: row(:)
        allocate (row(2048), source=mesh(1))
        table(2) = row(7)
      end subroutine
      integer function argument(number)
        integer, intent(in) :: number
        character(9) :: word
        call get_command_argument(number, word)
        read (word, *) argument
      end function
    end module
    use grid
    integer :: i
    call phase_start('Setup')
    allocate (mesh(131072*argument(3)), source=1d0)
    table = 1
    call phase_stop('Setup')
    do i = 1, argument(2)
      call leak(merge('Even', 'Odds', mod(i, 2) == 0))
    end do
    call solve(131072*argument(1))
    do i = 1, 20000
      call smooth()
    end do
    end
    """
WORK_LINE, SCRATCH_LINE, ROW_LINE, MESH_LINE = 12, 20, 26, 39


def section(output, heading):
    """The part of the heap view that answers one question."""
    return re.split(r"^What ", output.split(f"{heading}\n")[1], flags=re.M)[0]


def cells(text):
    """The rows of all tables of variables, each as its cells."""
    rows = [re.split(r"  +", line.strip()) for line in text.splitlines()]
    return [row for row in rows if len(row) > 3 and row[0][0].isdigit()]


def variables(text):
    """The names in those tables, less the folded rows."""
    return [row[3] for row in cells(text) if len(row) > 4]


class HeapCase(JsonCase):
    def track(self, program, *arguments, folder="."):
        self.phase("run", "--heap", program, *arguments, env={"PROFILEDIR": folder})

    def solver(self, work=8, lost=6, mesh=2, **options):
        if not (self.folder / "program").exists():
            self.fortran(SOLVER, name="solver.f90")
        self.track("./program", work, lost, mesh, **options)

    def solver_ranks(self, *ranks):
        """Each rank is the arguments of the solver."""
        self.fortran(SOLVER, name="solver.f90")
        self.track("sh", "-ec", ";".join(f"PMI_RANK={rank} PMI_SIZE={len(ranks)} ./program {work} {lost} {mesh}"
                                         for rank, (work, lost, mesh) in enumerate(ranks)))

    def heap(self, *options):
        """The program's own variables in the JSON export, by name."""
        return {row["variable"]: row for row in self.document(*options)["heap"] if row["kind"] != "library"}

    def findings(self):
        return {finding["kind"]: finding for finding in self.document()["findings"]}

    def edit(self, change):
        """Stores the profile again, after `change` has had its records by keyword."""
        profile = self.profile()
        change(profile.rows)
        records = {keyword: [["-" if field is None else field for field in row] for row in rows]
                   for keyword, rows in profile.rows.items()}
        write_profile(self.folder / "phase.0.prof", profile.names, records)

    def set_course(self, most_bytes, rises, first_ms, last_ms):
        """Makes the run last RUN_NS, and has the site of that size rise evenly in it. The others rise at once."""
        times = [round(1e6 * (first_ms + (last_ms - first_ms) * i / max(rises - 1, 1))) for i in range(rises)]
        parts = sum({1 << min(32 * time // RUN_NS, 31) for time in times})

        def change(rows):
            rows["heap-overview"][0][1] = RUN_NS
            self.assertEqual([course[5] for course in rows["heap-course"]].count(most_bytes), 1)
            for course in rows["heap-course"]:
                course[6:10] = (rises, times[0], times[-1], parts) if course[5] == most_bytes else (1, 0, 0, 1)
        self.edit(change)
