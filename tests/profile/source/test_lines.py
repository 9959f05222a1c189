"""Lines, inlined routines and callees, as they are read from a program."""
import os

from tests.profile.source.places_case import PlacesCase
from tests.support import build

BODY = """
      SUBROUTINE HOT(X)
      DOUBLE PRECISION X
      X = EXP(X)
      END
"""
MAIN = """
      INCLUDE 'body.inc'
      PROGRAM HEAT
      DOUBLE PRECISION X
      READ *, X
      CALL STEP
      PRINT *, X
      CONTAINS
      SUBROUTINE STEP
      CALL HOT(X)
      END SUBROUTINE
      END
"""
TEAM = """
    module grid
    contains
      subroutine sweep(x)
        real(8) :: x(100)
        !$omp parallel do
        do i = 1, 100
          x(i) = exp(x(i))
        end do
      end subroutine
    end module
    use grid
    real(8) :: x(100)
    read *, x
    call sweep(x)
    print *, x
    end
    """
INLINED = [("hot", "body.inc", 3), ("heat::step", "heat.f", 9), ("heat", "heat.f", 5)]


class HeatCase(PlacesCase):
    def build(self, *flags, compiler="gfortran"):
        self.write("body.inc", BODY[1:].encode())
        self.write("heat.f", MAIN[1:].encode())
        self.execute(self.need(compiler), "-g", *flags, "-Wl,--build-id", "heat.f", "-o", "program")

    def places_of_exp(self, program="program", objdump="objdump"):
        addresses = [address for address, name in self.calls(program, objdump).items() if name == "exp"]
        return list(self.look_up(program, addresses).values())

    def chains(self, **options):
        """Less the C main, into which the main program may be inlined."""
        return [place.chain[:-1] if place.is_glue else place.chain for place in self.places_of_exp(**options)]


class Lines(HeatCase):
    def test_included_code_in_every_version_of_dwarf(self):
        for flags in (["-gdwarf-2"], ["-gdwarf-3"], ["-gdwarf-4"], ["-gdwarf-5"], ["-gdwarf-5", "-gdwarf64"],
                      ["-gz"], ["-flto"], ["-flto", "-gdwarf-4"], ["-ffunction-sections", "-Wl,--gc-sections"]):
            with self.subTest(flags):
                self.build("-O2", *flags)
                self.assertIn(INLINED, self.chains())
        self.build("-O0")
        self.assertEqual(self.chains(), [INLINED[:1]])

    def test_aarch64(self):
        self.build("-O2", compiler="aarch64-linux-gnu-gfortran")
        self.assertIn(INLINED, self.chains(objdump="aarch64-linux-gnu-objdump"))

    def test_clangs_tables_of_strings_addresses_and_ranges(self):
        self.write("a.c", """
            double exp(double);
            static double twice(double x) { return x > 9 ? x : 2 * exp(x); }
            double other(double x) { return x + 1; }
            int main(int count, char **words) {
                return twice(count) > 3;
            }""")
        self.execute(self.need("clang"), "-gdwarf-5", "-O2", "-ffunction-sections", "-Wl,--build-id", "a.c", "-lm",
                     "-o", "program")
        self.assertEqual(self.chains(), [[("twice", "a.c", 2), ("main", "a.c", 5)]])

    def test_every_instruction_has_the_lines_that_addr2line_gives_for_dwarf_4(self):
        self.write("team.f90", TEAM)
        self.execute(self.need("gfortran"), "-gdwarf-4", "-O3", "-fopenmp", "-Wl,--build-id", "team.f90",
                     "-o", "program")
        places = self.look_up("program", [address for _, _, address, _ in self.instructions("program")])
        ours = {address: [line for _, _, line in place.chain] for address, place in places.items() if place.chain[0][2]}
        answers = self.execute("addr2line", "-a", "-i", "-e", "program", *map(hex, ours)).stdout.split("0x")[1:]
        theirs = {int(address, 16): [int(line.split(":")[1].split()[0]) for line in lines]
                  for address, *lines in map(str.splitlines, answers)}
        self.assertGreater(len(ours), 50)
        self.assertEqual(ours, theirs)

    def test_glue_and_the_bodies_of_constructs(self):
        flags = ["-O1", "-fopenmp", "-Wl,--build-id", *([] if build.IS_GFORTRAN else ["-L/usr/lib/llvm-19/lib"])]
        self.fortran(TEAM, flags=flags, link=False)
        body = self.places_of_exp()[0]
        self.assertEqual((body.chain, body.is_outlined, body.is_glue),
                         ([("grid::sweep", "program.f90", 7)], True, False))
        in_main = [address for _, symbol, address, _ in self.instructions("program") if symbol == "main"]
        first = self.look_up("program", in_main[:1])[in_main[0]]
        self.assertEqual((first.is_outlined, first.is_glue), (False, True))

    def test_the_main_of_a_c_program_is_no_glue(self):
        self.c("double exp(double);\nint main(int n, char **words) { return exp(n); }", flags=["-lm", "-Wl,--build-id"])
        self.assertEqual([(place.chain, place.is_glue) for place in self.places_of_exp()],
                         [([("main", "program.c", 2)], False)])


class OtherDebugInformation(HeatCase):
    def report(self, **options):
        self.write_samples("program", [address for address, name in self.calls("program").items() if name == "exp"])
        return " ".join(self.phase("report", "--view", "lines", **options).stdout.split())

    def test_a_separate_file(self):
        self.build("-O1")
        self.execute("objcopy", "--only-keep-debug", "program", "other.debug")
        self.build()
        self.execute("objcopy", "--only-keep-debug", "--compress-debug-sections", "program", "program.debug")
        self.execute("objcopy", "--strip-all", "--add-gnu-debuglink=program.debug", "program")
        (self.folder / "program.debug").rename(self.folder / "away")
        self.assertIn("in a file that is not there", self.report())
        (self.folder / "other.debug").rename(self.folder / "program.debug")
        self.assertIn("in a file that is not there", self.report())
        (self.folder / "away").rename(self.folder / "program.debug")
        self.assertRegex(self.report(env={"PATH": self.folder}), r"body.inc:3 .*hot X = EXP")

    def test_addr2line_gives_inlined_routines_too(self):
        self.build("-O2", "-gdwarf-4", "-Wl,--compress-debug-sections=zlib-gnu")
        self.assertIn([link[1:] for link in INLINED], [[link[1:] for link in chain] for chain in self.chains()])

    def test_an_addr2line_that_cannot_read_it_is_named_as_the_cause(self):
        self.build("-Wl,--compress-debug-sections=zlib-gnu")
        self.write("old/addr2line", "#!/bin/sh\necho \"Dwarf Error: found dwarf version '5'\" >&2\n").chmod(0o755)
        report = self.report(env={"PATH": f"{self.folder}/old:{os.environ['PATH']}"})
        self.assertIn("this addr2line cannot read", report)
        self.assertNotIn("compile with -g", report)

    def test_dwarf_of_a_later_version_is_named_as_the_cause(self):
        self.build()
        self.execute("objcopy", "--dump-section", ".debug_line=lines", "program")
        table = (self.folder / "lines").read_bytes()
        self.write("lines", table[:4] + b"\x06" + table[5:])
        self.execute("objcopy", "--update-section", ".debug_line=lines", "program")
        self.assertIn("newer than DWARF 5", self.report())


class Callees(HeatCase):
    def assert_as_objdump(self, objdump="objdump"):
        code = self.instructions("program", objdump)
        places = self.look_up("program", [address for _, _, address, _ in code])
        calls = self.calls("program", objdump)
        own = [address for _, symbol, address, _ in code if symbol in ("MAIN__", "main", "hot_") or "step" in symbol]
        self.assertEqual({address: places[address].callee for address in own},
                         {address: calls.get(address) for address in own})
        self.assertLessEqual({"exp", "hot_", "_gfortran_st_write"}, {calls.get(address) for address in own})
        return {places[address].callee for _, symbol, address, text in code if symbol == "exp@plt" and text != "nop"}

    def test_each_way_to_call_a_library(self):
        for flags in [], ["-no-pie"], ["-Wl,-z,now"], ["-fcf-protection", "-Wl,-z,ibtplt"], ["-fuse-ld=lld"]:
            with self.subTest(flags):
                self.build(*flags)
                self.assertEqual(self.assert_as_objdump(), {"exp"})
        self.build("-fno-plt")
        self.assert_as_objdump()

    def test_aarch64(self):
        for flags in [], ["-no-pie", "-mbranch-protection=standard", "-Wl,-z,force-bti"]:
            with self.subTest(flags):
                self.build(*flags, compiler="aarch64-linux-gnu-gfortran")
                self.assertEqual(self.assert_as_objdump("aarch64-linux-gnu-objdump"), {"exp"})

    def test_a_stripped_program(self):
        self.build()
        address, = (address for address, name in self.calls("program").items() if name == "exp")
        self.execute("strip", "program")
        self.assertEqual(self.look_up("program", [address])[address].callee, "exp")
