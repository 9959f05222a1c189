"""Threads that come and go, their numbers, nested teams, and an OpenMP runtime that is loaded late."""
import collections
import shutil

from tests.runtime.process.test_parallel import tree_of
from tests.support import build
from tests.support.case import Case
from tests.support.native import OPEN

PASSIVE = {"OMP_WAIT_POLICY": "passive"}
TIMED = """
subroutine timed(name)
  character(*) :: name
  call tau_start(name)
  call tau_stop(name)
end
"""


class TeamCase(Case):
    def run_teams(self, body, **settings):
        # The teams share no variable, as ThreadSanitizer cannot see the OpenMP runtime's barriers.
        program = self.fortran(f"use omp_lib\nuse libphase\n{body}\nend\n{TIMED}", flags=["-fopenmp"])
        self.assertEqual(self.execute(program, env=PASSIVE | settings).stderr, "")
        return self.profile()

    def tree(self, *options):
        return tree_of(self.phase("report", "--min-percent", 0, *options).stdout)


class Numbers(TeamCase):  # ctest: plain
    CHANGING_TEAMS = """
        do i = 1, 600
          !$omp parallel num_threads(2 + 2 * mod(i, 2))
          call phase_start('Work', omp_get_thread_num())
          call phase_event('Number', omp_get_thread_num())
          call phase_stop('Work', omp_get_thread_num())
          !$omp end parallel
        end do
        """

    def check_changing_teams(self, **settings):
        profile = self.run_teams(self.CHANGING_TEAMS, **settings)
        self.assertEqual([profile.calls(thread.number) for thread in profile.threads],
                         [{"Work[0]": 600}, {"Work[1]": 600}, {"Work[2]": 300}, {"Work[3]": 300}])
        self.assertEqual(len(profile.nodes), 8)
        self.assertEqual(sorted(path.name for path in self.folder.glob("profile.*")),
                         [f"profile.0.0.{number}" for number in range(4)])
        self.assertIn('"Work[3]" 300 0 ', (self.folder / "profile.0.0.3").read_text())
        self.assertEqual({(profile.nodes[event.node].thread, event.min, event.max) for event in profile.events},
                         {(number, number, number) for number in range(4)})
        self.assertEqual(sum(event.count for event in profile.events), 1800)

    def test_threads_that_the_runtime_ends_and_makes_again_keep_their_numbers(self):
        self.check_changing_teams()

    def test_bound_threads_that_trade_their_numbers(self):
        self.check_changing_teams(OMP_PROC_BIND="spread", OMP_PLACES="{0},{0},{0},{0}")

    def test_with_a_metric(self):
        profile = self.run_teams(self.CHANGING_TEAMS, TAU_METRICS="TIME:CPU_TIME")
        self.assertEqual(profile.calls(3), {"Work[3]": 300})
        self.assertTrue(all(0 < node.cpu_ns <= node.total_ns for node in profile.nodes if node.path))

    def test_a_thread_that_makes_no_call_keeps_its_number_and_its_file(self):
        profile = self.run_teams("""
            !$omp parallel num_threads(4)
            if (omp_get_thread_num() == 2) call timed('Alone')
            !$omp end parallel
            """)
        self.assertEqual([profile.calls(thread.number) for thread in profile.threads], [{}, {}, {"Alone": 1}])
        self.assertEqual(len(list(self.folder.glob("profile.0.0.*"))), 3)
        self.assertGreaterEqual(profile.node().total_ns, profile.node("Alone", thread=2).total_ns)
        self.assertEqual(self.tree("--thread", 2), {"Alone": 1})

    def test_a_dump_and_a_snapshot_go_into_the_files_of_their_thread(self):
        self.run_teams("""
            call timed('First')
            !$omp parallel num_threads(4)
            if (omp_get_thread_num() == 3) then
              call timed('Last')
              call tau_db_dump()
              call tau_profile_snapshot('now')
            end if
            !$omp end parallel
            """)
        for name in "dump.0.0.3", "snapshot.0.0.3":
            self.assertIn("Last", (self.folder / name).read_text())


class NestedTeams(TeamCase):  # ctest: plain
    def test_workers_stand_under_what_their_own_leader_has_open(self):
        profile = self.run_teams("""
            call omp_set_max_active_levels(2)
            call tau_start('Top')
            do i = 1, 50
              !$omp parallel num_threads(2) private(me)
              me = omp_get_thread_num()
              call tau_start(trim(merge('Left ', 'Right', me == 0)))
              !$omp parallel num_threads(3 + me)
              call tau_start('Walker'); call timed('Step'); call tau_stop('Walker')
              !$omp end parallel
              call tau_stop(trim(merge('Left ', 'Right', me == 0)))
              !$omp parallel num_threads(2)
              call timed('Bare')
              !$omp end parallel
              !$omp end parallel
            end do
            call tau_stop('Top')
            """)
        self.assertEqual(self.tree(), {
            "Top": 1, "Top > Bare": 200, "Top > Left": 50, "Top > Right": 50,
            "Top > Left > Walker": 150, "Top > Left > Walker > Step": 150,
            "Top > Right > Walker": 200, "Top > Right > Walker > Step": 200})
        self.assertEqual([profile.calls(thread.number).get("Bare", 0) for thread in profile.threads],
                         [0, 50, 50, 0, 50, 0, 0])
        self.assertRegex(self.phase("report", "--min-percent", 0, "--thread", 6).stdout,
                         r"(?s) Top\n[^\n]*  Right\n[^\n]* 50 +Walker\n[^\n]* 50 +Step\n")

    def test_three_levels_of_which_one_has_a_single_thread(self):
        self.run_teams("""
            call tau_start('A')
            !$omp parallel num_threads(2)
            call tau_start('B')
            !$omp parallel num_threads(1)
            call tau_start('C')
            !$omp parallel num_threads(2)
            call tau_start('D')
            !$omp parallel num_threads(2)
            call timed('E')
            !$omp end parallel
            call tau_stop('D')
            !$omp end parallel
            call tau_stop('C')
            !$omp end parallel
            call tau_stop('B')
            !$omp end parallel
            call tau_stop('A')
            """, OMP_MAX_ACTIVE_LEVELS=3)
        self.assertEqual(self.tree(), {"A": 1, "A > B": 2, "A > B > C": 2, "A > B > C > D": 4, "A > B > C > D > E": 8})


class OwnThreadCase(Case):
    def threads(self, work, main, flags=(), **settings):
        self.c(f"""
            #include <phase.h>
            #include <pthread.h>
            #include <stdio.h>
            #include <sys/resource.h>
            #include <unistd.h>
            static pthread_barrier_t together;
            static void *work(void *unused) {{ {work} return NULL; }}
            static void run(int count) {{
                pthread_t threads[8];
                pthread_barrier_init(&together, NULL, count);
                for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, work, NULL);
                for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
            }}
            static long peak_kib(void) {{ struct rusage use; getrusage(RUSAGE_SELF, &use); return use.ru_maxrss; }}
            int main(void) {{ {main} }}
            """, flags=["-pthread", *flags])
        return self.execute("./program", env=settings)


class Seats(OwnThreadCase):
    def test_threads_follow_the_most_that_were_alive_at_once(self):
        self.threads('phase_start("Brief"); pthread_barrier_wait(&together); phase_stop("Brief");',
                     'phase_start("All"); for (int i = 0; i < 100; i++) run(3); phase_stop("All");')
        profile = self.profile()
        self.assertEqual([profile.calls(thread.number) for thread in profile.threads],
                         [{"All": 1}] + [{"Brief": 100}] * 3)

    def test_the_run_lasts_as_long_as_its_longest_thread_if_the_initial_one_makes_no_call(self):
        self.threads('''static int arrived; phase_start("Job"); const int turn = __sync_fetch_and_add(&arrived, 1);
                        pthread_barrier_wait(&together); usleep(turn * 50000); phase_stop("Job");''', "run(2);")
        profile = self.profile()
        self.assertEqual(profile.node().total_ns, max(node.total_ns for node in profile.nodes))

    def test_what_a_thread_left_open_is_not_open_for_the_next(self):
        done = self.threads('phase_start("Outer"); phase_start("Inner");', "for (int i = 0; i < 5; i++) run(1);")
        profile = self.profile()
        self.assertEqual(profile.calls(), {"Outer": 5, "Outer > Inner": 5})
        self.assertEqual([(item.kind, item.name, item.count) for item in profile.violations],
                         [("never stopped", "Outer", 5), ("never stopped", "Inner", 5)])
        self.assertTrue(profile.node("Outer").flags & OPEN)
        self.assertIsNone(profile.node("Outer").shortest_ns)
        self.assertEqual(done.stderr.count("never stopped"), 2)


class ManyThreads(OwnThreadCase):  # ctest: plain
    def test_memory_does_not_grow_with_the_threads_that_have_ended(self):
        done = self.threads("""
            char block;
            phase_start("Brief"); phase_event("v", 1);
            phase_alloc(&block, 1, "a.c", 1); phase_dealloc(&block, "a.c", 2);
            phase_stop("Brief");""", """
            for (int i = 0; i < 6000; i++) { run(4); if (i == 1000) printf("%ld ", peak_kib()); }
            printf("%ld", peak_kib());""", TAU_METRICS="TIME:CPU_TIME")
        early, late = map(int, done.stdout.split())
        self.assertLess(late - early, 1024)
        self.assertEqual(self.profile().calls(), {"Brief": 24000})
        self.assertLessEqual(len(self.profile().threads), 4)


class RivalTeams(OwnThreadCase):  # ctest: plain gfortran
    def test_the_workers_of_teams_that_run_side_by_side_stay_apart(self):
        self.threads("""
            _Pragma("omp parallel num_threads(2)") {
                phase_start("Row");
                _Pragma("omp barrier") _Pragma("omp master") pthread_barrier_wait(&together);
                _Pragma("omp barrier") phase_stop("Row");
            }""", "run(3);", flags=["-fopenmp"], **PASSIVE)
        profile = self.profile()
        self.assertEqual([profile.calls(thread.number) for thread in profile.threads], [{"Row": 1}] * 6)


class LoadedLater(TeamCase):  # ctest: plain gfortran
    """As under Python: libphase comes first, and OpenMP with a plug-in."""

    def plug_in(self, name, body, *flags):
        source = f"subroutine go() bind(c)\nuse omp_lib\n{body}\nend\n{TIMED}"
        return self.fortran(source, f"{name}.f90", flags=["-shared", "-fPIC", *flags], output=f"{name}.so")

    def host(self, main):
        self.c(f"""
            #include <dlfcn.h>
            #include <phase.h>
            #include <pthread.h>
            #include <sys/wait.h>
            #include <unistd.h>
            static void *go(const char *path) {{
                void *plug_in = dlopen(path, RTLD_NOW);
                ((void (*)(void))dlsym(plug_in, "go"))();
                return plug_in;
            }}
            static void *own(void *unused) {{ phase_start("Own"); phase_stop("Own"); return unused; }}
            static void in_thread(void) {{ pthread_t it; pthread_create(&it, 0, own, 0); pthread_join(it, 0); }}
            int main(void) {{ {main} }}
            """, flags=["-ldl", "-pthread"])
        self.assertEqual(self.execute("./program", env=PASSIVE).stderr, "")

    TEAM = "do i = 1, 20\n!$omp parallel num_threads(3)\ncall timed('Row')\n!$omp end parallel\nend do"

    def test_under_a_phase_of_the_plug_in(self):
        self.plug_in("team", f"call tau_start('Outer')\n{self.TEAM}\ncall tau_stop('Outer')", "-fopenmp")
        self.host('phase_start("First"); phase_stop("First"); go("./team.so");')
        self.assertEqual(self.tree(), {"First": 1, "Outer": 1, "Outer > Row": 60})

    def test_under_phases_of_the_host_that_are_older_than_the_runtime(self):
        self.plug_in("team", self.TEAM, "-fopenmp")
        self.host("""phase_start("B"); phase_stop("B");
                     phase_start("A"); go("./team.so"); phase_stop("A");
                     phase_start("B"); go("./team.so"); phase_stop("B");""")
        self.assertEqual(self.tree(), {"A": 1, "A > Row": 60, "B": 2, "B > Row": 60})

    def test_in_the_child_of_a_fork(self):
        self.plug_in("team", self.TEAM, "-fopenmp")
        self.host('own(0); if (fork() == 0) { phase_start("A"); go("./team.so"); phase_stop("A"); } wait(0);')
        self.assertEqual(self.tree(*self.folder.glob("fork-*")), {"A": 1, "A > Row": 60})

    def test_a_runtime_outlasts_the_plug_in_that_brought_it(self):
        self.plug_in("idle", "call timed('Plug'); if (omp_get_level() > 0) stop", "-fopenmp")
        self.host('phase_start("A"); dlclose(go("./idle.so")); in_thread(); own(0); phase_stop("A"); own(0);')
        self.assertEqual(self.profile().flat_calls(), {"A": 1, "Plug": 1, "Own": 3})

    def test_a_second_runtime_under_another_name(self):
        original = self.execute(build.FC, "-print-file-name=libgomp.so.1").stdout.strip()
        copy = self.folder / "libgomq.so.1"
        shutil.copy(original, copy)
        copy.write_bytes(copy.read_bytes().replace(b"libgomp.so.1", b"libgomq.so.1"))
        self.plug_in("first", self.TEAM, "-fopenmp")
        second = self.plug_in("second", self.TEAM, "-fopenmp", f"-Wl,-rpath,{self.folder}")
        second.write_bytes(second.read_bytes().replace(b"libgomp.so.1", b"libgomq.so.1"))
        self.host("""phase_start("A"); go("./first.so"); phase_stop("A");
                     phase_start("B"); go("./second.so"); phase_stop("B");""")
        profile = self.profile()
        self.assertEqual(collections.Counter(node.thread for node in profile.nodes if node.name == "Row"),
                         {0: 2, 1: 2, 2: 2})
        self.assertEqual(self.tree(), {"A": 1, "A > Row": 60, "B": 1, "B > Row": 60})
