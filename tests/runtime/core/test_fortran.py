"""Calls from Fortran with no USE. test_modules.py has those through the modules."""
import re

from tests.support import build
from tests.support.case import Case

INTEGER_SIZES = [], ["-fdefault-integer-8"]


class EveryCallCase(Case):
    def check_every_tau_call(self, flags):
        done = self.execute(self.compile(self.fixture("every_tau_call.F90"), flags=flags))
        self.assertEqual(done.stderr, "")
        self.assertIn("size: count 1, sum 2.5", done.stdout)
        profile = self.profile(rank=3)
        names = "start, static timer, pure, static phase, timer, masked, phase, dynamic timer, dynamic phase"
        numbered = "timer step[7], phase step[7], counted[0], counted[1]"
        self.assertEqual({name: calls for name, calls in profile.flat_calls().items() if calls},
                         dict.fromkeys(f"{names}, {numbered}".split(", "), 1) | {"TAU_PROFILE_SNAPSHOT()": 2})
        self.assertEqual((profile.violations, profile.metadata["mesh"]), ([], "fine"))
        self.assertEqual({event.sum for event in profile.events if "prog.f90" in event.name}, {40})
        for pattern in "profile.3.1.0", "dump.3.1.0", "dump__*__.3.1.0", "half.3.1.0", "snapshot.3.1.0":
            written, = self.folder.glob(pattern)
            written.unlink()

    def check_every_native_call(self, flags):
        done = self.execute(self.compile(self.fixture("every_native_call.f90"), flags=flags))
        self.assertEqual((done.stdout.split(), done.stderr), (["2", "4"], ""))
        profile = self.profile(rank=5)
        self.assertEqual({name: calls for name, calls in profile.calls().items() if calls}, {
            "Solve": 2, "Solve > step[1]": 1, "Solve > step[5000000000]": 1, "Solve > kernel": 1,
            "Solve > step[2]": 1, "by handle": 1, "part[2]": 1,
        })
        sums = {event.name: event.sum for event in profile.events}
        self.assertEqual((sums["size"], sums["residual"]), (10.5, 1.75))
        self.assertEqual(profile.metadata["mesh"], "fine")
        self.assertEqual(sums["malloc size <file=words, line=1>"], 30)
        self.assertEqual(sums["malloc size <file=mixed, line=1>"], 60)
        self.assertIn("after solve", profile.names)


class Externals(EveryCallCase):
    def entry_names(self):
        return sorted(set(re.findall(r"call tau_(\w+)", self.fixture("every_tau_call.F90").read_text())))

    def test_every_entry_has_four_spellings(self):
        listing = self.execute("nm", "-D", "--defined-only", build.LIBRARIES / "libphase.so").stdout
        address = {line.split()[2]: line.split()[0] for line in listing.splitlines()}
        exported = {name[4:-2] for name in address if re.fullmatch("tau_.*[^_]__", name)}
        self.assertEqual(set(self.entry_names()), exported - {"alloc_i8"})
        for name in self.entry_names():
            spellings = f"tau_{name}", f"tau_{name}_", f"tau_{name}__", f"TAU_{name.upper()}"
            self.assertEqual({address.get(spelling) for spelling in spellings}, {address[f"tau_{name}_"]}, name)

    def test_every_call_works_with_no_use(self):
        for size in INTEGER_SIZES:
            with self.subTest(size):
                self.check_every_tau_call(size)

    def test_a_mask_and_a_group_name_switch_timers_off(self):
        self.execute(self.fortran("""
            integer :: low(2) = 0, high(2) = 0, named(2) = 0
            call tau_profile_timer_group(low, 'low', 1)
            call tau_profile_timer_group(high, 'high', 2)
            call tau_profile_timer(named, 'IO>named')
            call all_three()
            call tau_disable_group(1)
            call all_three()
            call tau_disable_group_name('IO')
            call all_three()
            call tau_disable_all_groups()
            call all_three()
            contains
              subroutine all_three()
                call tau_profile_start(low); call tau_profile_stop(low)
                call tau_profile_start(high); call tau_profile_stop(high)
                call tau_profile_start(named); call tau_profile_stop(named)
              end subroutine
            end
            """))
        self.assertEqual(self.profile().calls(), {"low": 1, "named": 2, "high": 3})


class OtherSpellings(Case):  # ctest: gfortran
    def test_other_underscoring_rules_link(self):
        for flag in "-fno-underscoring", "-fsecond-underscore":
            self.execute(self.fortran("call tau_start('a')\ncall tau_stop('a')\nend\n", flags=[flag]))
            self.assertEqual(self.profile().calls(), {"a": 1})


class Dependencies(Case):  # ctest: plain
    def test_the_library_and_the_command_need_libc_alone(self):
        for binary, allowed in (build.LIBRARIES / "libphase.so", set()), (build.PHASE, {"libm"}):
            needed = re.findall(r"NEEDED.*\[(lib\w+)", self.execute("readelf", "-d", binary).stdout)
            self.assertEqual(set(needed) - allowed - {"libpthread"}, {"libc"})
