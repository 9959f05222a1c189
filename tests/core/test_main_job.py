"""A Fortran program with TAU calls links with -lphase and gets a report."""
from support.case import Case


class MainJob(Case):
    def test_calls_without_use_or_init_give_a_tree(self):
        program = self.fortran("""
            program solver
              call tau_static_phase_start('Solve')
              call tau_static_phase_start('Assemble')
              call tau_static_phase_stop('Assemble')
              call tau_static_phase_stop('Solve')
            end program
            """)
        done = self.execute(program)
        self.assertEqual((done.stdout, done.stderr), ("", ""))
        self.assertEqual(self.profile().calls(), {"Solve": 1, "Solve > Assemble": 1})
        self.assertRegex(self.phase("report").stdout, r"1 +Solve\n.* 1 +Assemble\n")
