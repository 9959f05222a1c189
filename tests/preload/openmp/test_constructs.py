"""Each construct is counted once and in the right place, for each pair of compiler and runtime."""
from tests.preload.openmp.support import OpenMPCase, calls_by_kind, calls_by_path, kind_of, teams
from tests.support import build

MILLISECOND = 1000000


class ConstructsCase(OpenMPCase):
    executable = None  # built once for each class

    def scenario(self, name, **settings):
        if not self.executable:
            libraries = build.LINK_FLAGS + (self.libomp() if self.uses_libomp else [])
            built = self.build_with(self.compiler, self.fixture("constructs.c"), libraries)
            type(self).executable = built.read_bytes()
        self.write("program", self.executable).chmod(0o755)
        return self.measure("./program", name, env=settings)

    def busiest_thread_ns(self, profile, threads):
        team, = teams(profile)
        self.assertAlmostEqual(team.thread_ns, threads * team.elapsed_ns, delta=threads)
        return team.elapsed_ns - team.scheduling_ns // threads

    def time_in(self, profile, kind, thread):
        """Up to the thread's arrival at the end."""
        idle_ns = {team.node: team.leader_idle_ns for team in teams(profile)}
        return sum(node.total_ns - idle_ns.get(index, 0) for index, node in enumerate(profile.nodes)
                   if node.path and node.thread == thread and kind_of(node.name) == kind)

    def test_every_schedule_and_sections(self):
        profile = self.scenario("schedules")
        self.assertEqual(calls_by_path(profile), {"parallel": 27})
        self.assertEqual([round(team.thread_ns / team.elapsed_ns) for team in teams(profile)], [3] * 9)

    def test_barriers(self):
        self.assertEqual(calls_by_path(self.scenario("barriers")), {"parallel": 3, "parallel > barrier": 12})

    def test_copyprivate(self):
        # In code from GCC, the thread that runs the block makes one more call.
        self.assertEqual(calls_by_path(self.scenario("copyprivate")),
                         {"parallel": 3, "parallel > barrier": 7 if self.compiler == "gcc" else 6})

    def test_critical_ordered_and_locks(self):
        self.assertEqual(calls_by_path(self.scenario("exclusion")),
                         {"parallel": 6, "parallel > ordered": 7, "parallel > barrier": 3, "parallel > critical": 6,
                          "parallel > lock": 3})

    def test_the_inside_of_a_critical_section_is_work(self):
        self.assertEqual(calls_by_path(self.scenario("long_critical")),
                         {"parallel": 2, "parallel > critical": 2, "parallel > inside": 2})

    def test_recursive_and_undeferred_tasks(self):
        self.assertEqual(calls_by_kind(self.scenario("recursion")), {"parallel": 3, "task": 464, "taskwait": 232})

    def test_an_untied_task_counts_once(self):
        self.assertEqual(calls_by_kind(self.scenario("untied")), {"parallel": 6, "task": 50})

    def test_taskloops(self):
        profile = self.scenario("taskloops")
        self.assertEqual(calls_by_kind(profile), {"parallel": 3, "task": 9, "taskwait": 1})
        self.assertEqual(sorted(calls for name, calls in profile.flat_calls().items() if kind_of(name) == "task"),
                         [4, 5])

    def test_task_reduction(self):
        self.assertEqual(calls_by_kind(self.scenario("task_reduction"))["task"], 3)

    def test_dependences(self):
        self.assertEqual(calls_by_kind(self.scenario("dependences")), {"parallel": 3, "task": 6, "taskwait": 1})

    def test_a_task_at_the_end_of_a_region_is_work_in_it(self):
        profile = self.scenario("late_task")
        self.assertEqual(calls_by_path(profile), {"parallel": 2, "parallel > task": 1})
        self.assertGreater(self.time_in(profile, "task", thread=1), 99 * MILLISECOND)
        self.assertGreater(self.busiest_thread_ns(profile, 2), 99 * MILLISECOND)

    def test_a_task_in_a_barrier_is_work(self):
        profile = self.scenario("task_in_barrier")
        self.assertEqual(calls_by_path(profile),
                         {"parallel": 2, "parallel > barrier": 2, "parallel > barrier > task": 1})
        self.assertGreater(self.busiest_thread_ns(profile, 2), 99 * MILLISECOND)

    def test_waiting_is_no_work(self):
        profile = self.scenario("turns")
        work = [self.time_in(profile, "parallel", thread) - self.time_in(profile, "barrier", thread)
                for thread in (0, 1)]
        self.assertGreater(min(work), 99 * MILLISECOND)
        self.assertEqual(profile.nodes[teams(profile)[0].node].total_ns, teams(profile)[0].elapsed_ns)
        self.assertAlmostEqual(self.busiest_thread_ns(profile, 2), max(work), delta=100)

    def test_the_busiest_thread_is_found_anew_for_each_run_of_a_region(self):
        profile = self.scenario("slow_worker")
        busiest = self.busiest_thread_ns(profile, 2)
        frames = [self.time_in(profile, "parallel", thread) for thread in (0, 1)]
        self.assertGreater(busiest, 99 * MILLISECOND)
        self.assertLess(busiest, sum(frames) + 100)
        # A worker's frame must not run on through the serial code.
        self.assertLess(frames[1], teams(profile)[0].elapsed_ns + MILLISECOND)

    def test_teams_of_one(self):
        profile = self.scenario("sizes")
        self.assertEqual(calls_by_path(profile), {"parallel": 2})
        self.assertEqual({team.thread_ns / team.elapsed_ns for team in teams(profile)}, {1})

    def test_workers_stand_under_the_leaders_phase(self):
        self.assertEqual(calls_by_path(self.scenario("phases")),
                         {"first": 2, "first > parallel": 4, "second": 1, "second > parallel": 2})

    def test_nested_teams(self):
        for levels, threads in (2, 2), (1, 1):
            with self.subTest(levels=levels):
                profile = self.scenario("nested", OMP_MAX_ACTIVE_LEVELS=levels)
                self.assertEqual(calls_by_path(profile), {
                    "outer": 1, "outer > parallel": 2, "outer > parallel > barrier": 2,
                    "outer > parallel > left": 1, "outer > parallel > left > parallel": threads,
                    "outer > parallel > right": 1, "outer > parallel > right > parallel": threads})
                self.assertEqual(sorted(round(team.thread_ns / team.elapsed_ns) for team in teams(profile)),
                                 [threads, threads, 2])

    def test_cancellation(self):
        calls = calls_by_kind(self.scenario("cancellation"))
        self.assertEqual(calls["parallel"], 6)
        self.assertGreaterEqual(calls["barrier"], 3)

    def test_threads_that_lead_their_own_teams(self):
        self.assertEqual(calls_by_kind(self.scenario("leaders")), {"parallel": 300})

    def test_fork_between_regions(self):
        self.assertEqual(calls_by_path(self.scenario("forks")), {"parallel": 4})

    def test_nothing_is_timed_outside_teams(self):
        self.assertEqual(calls_by_path(self.scenario("serial")), {"parallel": 2})


class GccWithLibgomp(ConstructsCase):  # ctest: plain
    compiler, uses_libomp = "gcc", False

    def test_a_child_keeps_no_team_of_its_parent(self):
        self.scenario("fork_in_region")
        child, = (self.profile(path.parent, 1) for path in self.folder.rglob("phase.1.prof"))
        team, = teams(child)
        self.assertEqual(child.nodes[team.node].name, self.profile().nodes[1].name)


class GccWithLibomp(ConstructsCase):  # ctest: plain
    compiler, uses_libomp = "gcc", True


class ClangWithLibomp(ConstructsCase):  # ctest: plain
    compiler, uses_libomp = "clang", True
