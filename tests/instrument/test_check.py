"""`phase check --source`. In the samples, "!! text" marks a line that must get a finding with that text."""
import re

from support.case import Case


class CheckSource(Case):
    def check(self, **files):
        expected = []
        for stem, text in files.items():
            name = stem.replace("_", ".")
            for number, line in enumerate(self.write(f"src/{name}", text).read_text().splitlines(), 1):
                expected += [(f"src/{name}:{number}", words.strip()) for words in line.split("!!")[1:]]
        done = self.phase("check", "--source", "src", status=1 if expected else 0)
        found = [line.split(": ", 1) for line in done.stdout.splitlines()]
        self.assertEqual([place for place, _ in found], [place for place, _ in expected], done.stdout)
        for (_, message), (_, words) in zip(found, expected):
            self.assertRegex(message, re.escape(words))

    def test_names_across_files(self):
        self.check(a_F90="""
            subroutine create_start()
            #ifdef PROFILE
              CALL TAU_STATIC_PHASE_START('Create')
              call tau_static_phase_start("Mesh")   !! 'Mesh' is started but never stopped
            #endif
              ! call tau_start('comment')
              print *, "call tau_start('string')"
              return
            end
            """, b_f=b"""
      SUBROUTINE FINISH(*)
      CALL TAU_STATIC_PHASE_STOP(
     &   'Create  ')
      CALL TAU_STOP('mesh')  !! only in case from 'Mesh' at src/a.F90:4 !! never started
      CALL TAU_STOP('Create', I, *9) !! takes 1 argument, but is given 3
      CALL TAU_DYNAMIC_PHASE_START(I, 'It')
      CALL TAU_DYNAMIC_PHASE_STOP('It') !! takes 2 arguments
    9 END
""")

    def test_names_in_pieces(self):
        self.check(a_f90="""
            call tau_start('it''s ' // &
                           "whole")
            call tau_stop("it's whole")
            call tau_start(trim(adjustl(' padded ')))
            call tau_stop('padded')
            call tau_start('step ' // name)
            call tau_start('a' // '' // 'b')   !! 'ab' is started but never stopped
            end
            """)

    def test_order_within_a_routine(self):
        self.check(a_f90="""
            subroutine crossed()
              use libphase
              call phase_start('A'); call phase_start('B')
              call phase_stop('A')      !! overlap: 'A' is stopped while 'B', started at line 3
              call phase_stop('B')
            end
            subroutine twice(h)
              call tau_phase_create_dynamic(h, name)
              call tau_phase_start(h)
              call work()
              call tau_phase_start(h)   !! double start
              if (on) call tau_start('C')
              if (on) call tau_start('C') !! double start: 'C'
              if (on) call tau_stop('C')
            end
            subroutine early()
              call tau_profile_timer(h, 'IO>D')
              call tau_profile_start(h)
              do i = 1, 3
                if (i == 2) return      !! RETURN leaves 'D' open
              end do
              if (bad) then
                call tau_stop('D')
                return
              end if
              call tau_profile_stop(h)
              return
            end
            subroutine forgetful()
              call tau_profile_timer(h, 'E')
              call tau_profile_start(h) !! 'E' is started but never stopped
            end
            """)

    def test_right_programs_get_no_finding(self):
        self.check(a_F90="""
            subroutine branches()
              if (fast) then
                call tau_start('Fast')
              else
                call tau_start('Slow')
              end if
              if (fast) call tau_stop('Fast')
              if (.not. fast) call tau_stop('Slow')
            #ifdef ONE
              call tau_start('Either')
            #else
              call tau_start('Either')
            #endif
              call tau_stop('Either')
              select case (action)
              case (1)
                call tau_start('Long')
                return
              case default
                call tau_stop('Long')
              end select
            end
            subroutine helped()
              call tau_start('Outer')
              call tau_start('Inner')
              call stop_inner()
              call tau_start('Inner')
              call stop_inner()
              call tau_stop('Outer')
              name = 'x'; call tau_start(name)
              name = 'y'; call tau_start(name)
              call phase_start('a routine of my own')
              call tau_profile_timer(shared, 'Shared')
              call tau_profile_start(shared)
            end
            subroutine stop_inner()
              call tau_stop('Inner')
              call tau_profile_stop(shared)
            end
            """)

    def test_bad_usage(self):
        self.assertIn("No such file", self.phase("check", "--source", "none.f90", status=2).stderr)
        self.assertIn("no Fortran file", self.phase("check", "--source", ".", status=2).stderr)
        self.assertIn("needs files", self.phase("check", "--source", status=2).stderr)
