"""Threads and ranks."""
import os
import re

from tests.support import build
from tests.support.case import Case


def tree_of(report):
    """{"Solve > kernel": calls} from the tree view."""
    calls, path = {}, []
    table = report.partition("Region\n")[2].split("\n\n")[0]
    for count, indent, name in re.findall(r" ([\d,]+)    ( *)(\w+)(?: \(.*)?$", table, re.M):
        path[len(indent) // 2:] = [name]
        calls[" > ".join(path)] = int(count.replace(",", ""))
    return calls


class Threads(Case):
    def threaded(self, worker, main):
        return self.c(f"""
            #include <phase.h>
            #include <pthread.h>
            #include <stdlib.h>
            void tau_profile_timer_(int *, const char *, long), tau_profile_start_(int *), tau_profile_stop_(int *);
            static pthread_barrier_t together;
            static pthread_t threads[16];
            static int handles[200][2];
            static void *work(void *unused) {{ {worker} return NULL; }}
            static void launch(int count) {{
                for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, work, NULL);
            }}
            static void join(int count) {{ for (int i = 0; i < count; i++) pthread_join(threads[i], NULL); }}
            int main(void) {{ {main} }}
            """, flags=["-pthread"])

    def test_one_saved_handle_created_by_several_threads_at_once(self):
        done = self.execute(self.threaded("""
            for (int i = 0; i < 200; i++) {
                pthread_barrier_wait(&together);
                tau_profile_timer_(handles[i], (char[]){'a' + i / 20, 'a' + i % 20}, 2);
                tau_profile_start_(handles[i]);
                tau_profile_stop_(handles[i]);
            }""", "pthread_barrier_init(&together, NULL, 8); launch(8); join(8);"))
        self.assertEqual((done.stderr, list(self.profile().calls().values())), ("", [8] * 200))

    def test_exit_while_workers_still_run(self):
        program = self.threaded("""
            phase_start("first"); phase_stop("first");
            pthread_barrier_wait(&together);
            for (long i = 0;; i++) {
                phase_start_numbered("step", i % 3000);
                phase_event("v", 1);
                phase_memory_here(NULL);
                phase_stop_numbered("step", i % 3000);
            }""", "pthread_barrier_init(&together, NULL, 5); launch(4); pthread_barrier_wait(&together); exit(7);")
        for _ in range(5):
            self.execute(program, status=7)
            self.assertEqual(self.profile().calls()["first"], 4)
            self.phase("report")

    def test_a_phase_left_open_by_a_thread_is_a_violation(self):
        self.assertIn("never stopped: 'open'",
                      self.execute(self.threaded('phase_start("open");', "launch(1); join(1);")).stderr)


class OpenMP(Case):
    def run_parallel(self, body, **settings):
        # The teams share no variable, as ThreadSanitizer cannot see the OpenMP runtime's barriers.
        program = self.fortran(f"use libphase\n{body}\nend\nsubroutine work()\ncall tau_start('kernel')\n"
                               "call tau_stop('kernel')\nend\n", flags=["-fopenmp"])
        self.assertEqual(self.execute(program, env=settings).stderr, "")
        return tree_of(self.phase("report", "--min-percent", 0).stdout)

    def test_300_workers_appear_under_the_phases_opened_outside_the_region(self):
        tree = self.run_parallel("""
            do i = 1, 3
              call phase_start(merge('Solve', 'Setup', i > 1))
              !$omp parallel num_threads(300)
              call phase_start('Team'); call work(); call phase_stop('Team')
              !$omp end parallel
              call phase_stop(merge('Solve', 'Setup', i > 1))
            end do
            !$omp parallel num_threads(300)
            call work()
            !$omp end parallel
            """)
        self.assertEqual(tree, {"Setup": 1, "Setup > Team": 300, "Setup > Team > kernel": 300, "kernel": 300,
                                "Solve": 2, "Solve > Team": 600, "Solve > Team > kernel": 600})
        in_tau = (self.folder / "profile.0.0.299").read_text()
        self.assertIn('".TAU application => Team" 3 3 ', in_tau)
        self.assertNotIn("Solve", in_tau)

    def test_nested_teams(self):
        tree = self.run_parallel("""
            call phase_start('Solve')
            !$omp parallel num_threads(3)
            !$omp parallel num_threads(4)
            call work()
            !$omp end parallel
            !$omp end parallel
            call phase_stop('Solve')
            """, OMP_MAX_ACTIVE_LEVELS=2)
        self.assertEqual(tree, {"Solve": 1, "Solve > kernel": 12})


class Ranks(Case):
    def setUp(self):
        super().setUp()
        self.program = self.c('#include <phase.h>\nint main(void) { phase_start("a"); phase_stop("a"); }\n')

    def ranks_written(self):
        return sorted(int(path.name.split(".")[1]) for path in self.folder.glob("phase.*.prof"))

    def test_slurms_variable_counts_only_without_a_launchers(self):
        self.execute(self.program, env={"SLURM_PROCID": 4})
        self.execute(self.program, env={"SLURM_PROCID": 5, "OMPI_COMM_WORLD_RANK": 1})
        self.execute(self.program, env={"SLURM_PROCID": 6, "PMI_RANK": 2})
        self.assertEqual(self.ranks_written(), [1, 2, 4])

    SRUN = {"SLURM_PROCID": 3, "SLURM_STEP_NUM_TASKS": 4, "SLURM_JOB_ID": 7, "SLURM_STEP_ID": 0}
    LAUNCHERS = [  # the variables of rank 3, its size, and the one that differs in the next run
        (SRUN, 4, "SLURM_STEP_ID"),
        (SRUN | {"PMIX_RANK": 3, "PMIX_NAMESPACE": "slurm.pmix.7.0"}, 4, "PMIX_NAMESPACE"),
        (SRUN | {"PMI_RANK": 3, "PMI_SIZE": 4, "PMI_JOBID": 7, "PALS_APID": "7.0"}, 4, "PALS_APID"),
        (SRUN | {"SLURM_PROCID": 0, "PMIX_RANK": 3, "PMIX_NAMESPACE": "prterun-a-5@1"}, 0, "PMIX_NAMESPACE"),
        ({"PMI_ID": 3, "PMI_PORT": "a:1", "PMI_RANK": 0, "PMI_SIZE": 9, "I_MPI_HYDRA_UUID": "a"}, 0,
         "I_MPI_HYDRA_UUID"),
        ({"PALS_RANKID": 3, "PALS_APID": "a"}, 0, "PALS_APID"),
        ({"MV2_COMM_WORLD_RANK": 3, "MV2_COMM_WORLD_SIZE": 4, "MPIRUN_ID": 5}, 4, "MPIRUN_ID"),
        ({"MVP_COMM_WORLD_RANK": 3, "MVP_COMM_WORLD_SIZE": 4, "MPIRUN_ID": 5}, 4, "MPIRUN_ID"),
        ({"FLUX_TASK_RANK": 3, "FLUX_JOB_SIZE": 4, "FLUX_JOB_ID": "f1", "PMIX_RANK": 0}, 4, "FLUX_JOB_ID"),
        ({"PMI_RANK": 3, "PMI_SIZE": 4, "FLUX_JOB_ID": "f1"}, 4, "FLUX_JOB_ID"),
        ({"JSM_NAMESPACE_RANK": 3, "JSM_NAMESPACE_SIZE": 4, "PMIX_NAMESPACE": 1}, 4, "PMIX_NAMESPACE"),
        (SRUN | {"SLURM_PROCID": 0, "GFORTRAN_IMAGE_NUM": 3, "GFORTRAN_NUM_IMAGES": 8, "GFORTRAN_SHMEM_PPID": 5}, 8,
         "GFORTRAN_SHMEM_PPID"),
    ]

    def test_rank_size_and_job_under_each_launcher(self):
        for variables, size, job in self.LAUNCHERS:
            with self.subTest(variables):
                self.execute(self.program, env=variables)
                first = self.profile(rank=3).process
                self.execute(self.program, env=variables | {job: f"{variables[job]}1"})
                self.assertEqual((first.ranks, self.ranks_written()), (size, [3]))
                self.assertNotIn(self.profile(rank=3).process.run_id, (0, first.run_id))
                (self.folder / "phase.3.prof").unlink()

    def test_the_shell_of_srun_pty_is_no_rank_but_the_tasks_that_it_starts_are(self):
        shell = self.SRUN | {"SLURM_PROCID": 0, "SLURM_PTY_PORT": 4000}
        for plugin in {}, {"PMIX_RANK": 0, "PMIX_NAMESPACE": "slurm.pmix.7.0"}, {"PMI_RANK": 0, "PMI_SIZE": 4}:
            done = self.phase("run", self.program, env=shell | plugin)
            self.assertEqual(done.stderr, "")
            self.assertIn("on 1 rank", done.stdout)
            self.assertNotIn("missing", done.stdout)
        for rank in 0, 1:
            self.execute(self.program, env=shell | {"SLURM_PROCID": rank, "SLURM_STEP_ID": 1})
        self.assertRegex(self.phase("report").stdout, "(?s)on 2 ranks.*ranks missing.*rank 2, 3")

    def test_a_missing_rank_is_noticed(self):
        for rank in 0, 2:
            self.execute(self.program, env={"PMI_RANK": rank, "PMI_SIZE": 4})
        self.assertRegex(self.phase("report").stdout, "ranks missing.*rank 1, 3")


class MpiCase(Case):
    def check_launcher(self, flavour, *options):
        compiler, launcher = self.need(f"mpicc.{flavour}"), self.need(f"mpirun.{flavour}")
        self.execute(compiler, *build.INCLUDE_FLAGS, self.write("ranks.c", """
            #include <mpi.h>
            #include <phase.h>
            int main(int argc, char **argv) {
                int rank;
                phase_start("all");
                MPI_Init(&argc, &argv);
                MPI_Comm_rank(MPI_COMM_WORLD, &rank);
                phase_start_numbered("rank", rank);
                phase_stop_numbered("rank", rank);
                MPI_Finalize();
                phase_stop("all");
            }
            """), "-o", "ranks", *build.LINK_FLAGS)
        for size in 3, 2:
            self.execute(launcher, *options, "-n", size, "./ranks")
            for rank in range(size):
                self.assertEqual(self.profile(rank=rank).calls(), {"all": 1, f"all > rank[{rank}]": 1})
                self.assertTrue((self.folder / f"profile.{rank}.0.0").exists())
        report = self.phase("report").stdout
        self.assertRegex(report, "(?s)on 2 ranks.*stale.*rank 2")
        self.assertNotIn("rank[2]", report)


class OpenMpi(MpiCase):  # ctest: plain
    def test_each_rank_writes_its_own_files_and_stale_ones_are_left_out(self):
        self.check_launcher("openmpi", "--oversubscribe", "--mca", "btl", "self,vader",
                            *(["--allow-run-as-root"] if os.geteuid() == 0 else []))


class Mpich(MpiCase):  # ctest: plain
    def test_each_rank_writes_its_own_files_and_stale_ones_are_left_out(self):
        self.check_launcher("mpich")

    def test_two_launches_on_one_host_have_ids_of_their_own(self):
        program = self.c('#include <phase.h>\nint main(void) { phase_start("a"); phase_stop("a"); }\n')
        ids = []
        for _ in range(2):
            self.execute(self.need("mpirun.mpich"), "-n", 2, "sh", "-c", f"{program}; true")
            ids += {self.profile(rank=rank).process.run_id for rank in (0, 1)}
        self.assertEqual(len(set(ids) - {0}), 2, ids)

    def test_with_a_port_in_place_of_a_descriptor(self):
        program = self.c('#include <phase.h>\nint main(void) { phase_start("a"); phase_stop("a"); }\n')
        self.execute(self.need("mpirun.mpich"), "-pmi-port", "-n", 3, program)
        self.assertIn("on 3 ranks", self.phase("report").stdout)
