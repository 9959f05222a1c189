"""What the views show of a routine's name, and what they may cut."""
from tests.report.views.profiles import Region, ViewCase, columns, program, tables_of
from tests.support.native import AUTOMATIC, ESTIMATED

VIEWS = "tree", "flat", "graph", "ranks"


def routine(name, file="ocean.f90", line=10, ms=10, flags=0):
    return Region(f"{name} [{{{file}}} {{{line},3}}-{{{line + 9},22}}]", ms, flags=AUTOMATIC | flags)


class Names(ViewCase):
    def show(self, *regions, **options):
        self.run_of(*[program(1000, *regions)] * 2, **options)

    def narrow(self, view):
        return self.phase("report", "--view", view, env={"COLUMNS": 80}).stdout

    def test_a_label_says_only_as_much_as_tells_routines_apart(self):
        self.show(routine("OCEAN::MIX"), routine("OCEAN::INIT", line=30), routine("ICE::INIT", "ice.f90"),
                  routine("HELPER", "a.f90"), routine("HELPER", "b.f90"), routine("Loop: OCEAN::MIX", line=12),
                  routine("int Solve(double) C", "c.c"), Region("grid::relax", 1, flags=AUTOMATIC), Region("A::B", 1))
        for view in VIEWS:
            with self.subTest(view):
                self.assertLessEqual({
                    ("mix", "ocean.f90:10"), ("ocean::init", "ocean.f90:30"), ("ice::init", "ice.f90:10"),
                    ("helper (a.f90)", "a.f90:10"), ("helper (b.f90)", "b.f90:10"), ("loop in mix:12", "ocean.f90:12"),
                    ("int Solve(double) C", "c.c:10"), ("relax", None), ("A::B", None),
                }, {(name.strip(), place) for name, place in columns(self.table(view), "Place")})

    def test_match_takes_either_spelling_and_the_place(self):
        self.show(routine("OCEAN::MIX"), routine("OCEAN::INIT", line=30))
        for text in "mix", "OCEAN::MIX", "m?x", "ocean.f90:10", "MIX [{ocean.f90} {10,3}":
            self.assertEqual(columns(self.table("flat", "--match", text)), ["mix"], text)

    def test_a_routines_name_and_its_marks_are_never_cut(self):
        names = [f"apply_{word}_to_the_momentum_of_the_upper_ocean_layers" for word in ("wind_stress", "bottom_drag")]
        self.show(*(routine(f"OCEAN::{name.upper()}", flags=ESTIMATED) for name in names))
        for view in VIEWS:
            with self.subTest(view):
                output = self.narrow(view)
                self.assertLessEqual(max(map(len, output.splitlines())), 80)
                for name in names:
                    self.assertIn(f"{name} (estimated)", output)

    def test_a_users_name_is_cut_only_where_it_stays_unlike_the_others(self):
        alike = [f"Gauss points of the elements of the {word} mesh, in all three of its directions"
                 for word in ("coarse", "fine")]
        self.show(*(Region(name, 10) for name in (*alike, "Something else altogether, " * 3)))
        for view in VIEWS:
            with self.subTest(view):
                table = self.narrow(view).partition("Region")[2]
                self.assertRegex(table, "(?s)coarse mesh.*fine mesh")
                self.assertRegex(table, r"Something.*\.\.\.")

    def test_diff_knows_a_routine_whose_lines_have_moved(self):
        self.show(routine("OCEAN::MIX", ms=30), folder="before")
        self.show(routine("OCEAN::MIX", line=14, ms=10))
        self.assertEqual(columns(tables_of(self.wide("diff", "before", "."))[0], "Before", "After")[0],
                         ("mix", "30.0 ms", "10.0 ms"))

    def test_five_hundred_routines_fit_sixty_lines(self):
        def family(number):
            members = [routine(f"M::R{number}_{inner}", line=inner + 1, ms=(number + inner) / 10) for inner in range(9)]
            parent = routine(f"M::R{number}", line=100 + number, ms=1 + sum(member.ms for member in members))
            parent.children = members
            return parent
        families = [family(number) for number in range(50)]
        events = {f"malloc size <file=a.f90, line={line}>": [8] for line in range(300)} | {"Residual": [1]}
        self.run_of(program(sum(region.ms for region in families), *families, events=events))
        output = self.phase("report").stdout
        self.assertLessEqual(len(output.splitlines()), 62)
        self.assertIn("Residual", output)
        self.assertNotIn("malloc", output)
