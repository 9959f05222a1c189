"""C and C++ programs: TAU.h, phase.h, and the library loaded at run time."""
from tests.support import build
from tests.support.case import Case

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]


class TauMacros(Case):
    def sources(self):
        self.need("c++")
        source = self.fixture("macros.c")
        return (source, "-std=c99"), (self.write("macros.cpp", source.read_bytes()), "-std=c++11")

    def test_active_macros_give_taus_names_groups_and_counts(self):
        for source, standard in self.sources():
            with self.subTest(standard):
                done = self.execute(self.compile(source, flags=[standard, *STRICT, "-DPROFILING_ON"]))
                profile = self.profile(rank=2)
                self.assertEqual((done.stderr, profile.calls()), ("", {
                    "phase": 2, "phase > solve void (int)": 2, "first phase": 1, "first phase > first": 1,
                    "second phase": 1, "stage[1]": 1, "stage[1] > step[1]": 1, "stage[2]": 1, "stage[2] > step[2]": 1,
                    "renamed": 2, "global phase": 2, "global phase > global": 2, "read typed": 1,
                    **{f"read typed > {name}": 1
                       for name in ("start", "static timer", "static phase", "counted[0]", "counted[1]")},
                }))
                self.assertEqual((profile.node("phase").group, profile.node("renamed").group), ("TAU_USER1", "SOLVER"))
                self.assertEqual(profile.metadata["size : read"], "large")
                sums = {event.name: event.sum for event in profile.events}
                self.assertEqual((sums["size"], sums["depth"]), (13, 14))
                calls, child_calls, inclusive_us, exclusive_us = map(float, done.stdout.splitlines()[1].split())
                self.assertEqual((calls, child_calls), (1, 5))
                self.assertLess(exclusive_us, inclusive_us)
                self.assertAlmostEqual(inclusive_us * 1000 / profile.node("read typed").total_ns, 1, delta=0.2)

    def test_without_profiling_on_they_vanish(self):
        for source, standard in self.sources():
            done = self.execute(self.compile(source, flags=[standard, "-Wall", "-Werror"], link=False))
            self.assertEqual(done.stdout, "1 terminated\n0 0 0.000000 0.000000\n")

    def test_init_takes_the_groups_to_time_from_the_arguments(self):
        program = self.compile(self.fixture("macros.c"), flags=["-DTRACING_ON"])
        self.assertIn("2 terminated", self.execute(program, "--profile", "TAU_USER1+TAU_DEFAULT", "input").stdout)
        self.assertEqual(self.profile(rank=2).calls(), {"phase": 2, "phase > solve void (int)": 2})
        self.assertEqual(self.profile(rank=2).metadata["last argument"], "input")

    def test_c_cxx_and_fortran_share_one_tree_and_guards_close_on_a_throw(self):
        self.need("c++")
        self.write("middle.cpp", """
            #include <TAU.h>
            extern "C" void inner_();
            static void fail() {
                TAU_DYNAMIC_PROFILE(std::string("try"), "", TAU_USER);
                inner_();
                throw 1;
            }
            extern "C" void middle_() {
                TAU_PHASE("C++", "void ()", TAU_USER);
                for (int i = 0; i < 2; i++)
                    try { fail(); } catch (int) {}
            }
            """)
        self.write("inner.c", '#include <phase.h>\nvoid inner_(void) { phase_start("C"); phase_stop("C"); }\n')
        self.execute("c++", "-c", "-DPROFILING_ON", *STRICT, *build.INCLUDE_FLAGS, "middle.cpp")
        self.execute(build.CC, "-c", *build.INCLUDE_FLAGS, "inner.c")
        self.execute(self.fortran("call tau_start('Fortran')\ncall middle()\ncall tau_stop('Fortran')\nend\n",
                                  flags=["middle.o", "inner.o", "-lstdc++"]))
        self.assertEqual(self.profile().violations, [])
        self.assertEqual(self.profile().node("Fortran", "C++ void ()", "try [2]", "C").calls, 1)


class NativeHeader(Case):
    PROGRAM = """
        #include <phase.h>
        #include <stdio.h>
        int main(void) {
            phase_start("a");
            phase_stop("a");
            printf("%d %s\\n", (int)phase_read("a").calls, phase_version());
            return 0;
        }
        """

    def test_it_is_clean_as_c99_and_cxx_and_can_be_compiled_out(self):
        self.need("c++")
        version = self.phase("--version").stdout.split()[1]
        for name, standard in ("a.c", "-std=c99"), ("a.cpp", "-std=c++11"), ("a.cpp", "-std=c++20"):
            source = self.write(name, self.PROGRAM)
            self.assertEqual(self.execute(self.compile(source, flags=[standard, *STRICT])).stdout, f"1 {version}\n")
            without = self.compile(source, flags=[standard, *STRICT, "-DPHASE_DISABLED"], link=False)
            self.assertEqual(self.execute(without).stdout, f"0 {version}\n")

    def test_the_library_can_be_opened_and_closed_at_run_time(self):
        program = self.c("""
            #include <dlfcn.h>
            #include <pthread.h>
            #include <stdio.h>
            static void *use(void *path) {
                void *library = dlopen(path, RTLD_NOW);
                if (!library) return dlerror();
                ((void (*)(const char *))dlsym(library, "phase_start"))("plug-in");
                ((void (*)(const char *))dlsym(library, "phase_stop"))("plug-in");
                dlclose(library);
                return NULL;
            }
            int main(int argc, char **argv) {
                pthread_t thread;
                void *error;
                pthread_create(&thread, NULL, use, argv[1]);
                pthread_join(thread, &error);
                if (error || (error = use(argv[1]))) return puts(error);
            }
            """, flags=["-pthread", "-ldl"], link=False)
        self.execute(program, build.LIBRARIES / "libphase.so")
        self.assertEqual(self.profile().calls(), {"plug-in": 2})

    def test_a_literal_of_an_unloaded_library_is_not_known_by_its_address(self):
        plug_ins = [self.c(f"""
            #include <phase.h>
            void work(void) {{ phase_start("Plug-in {letter}"); phase_stop("Plug-in {letter}"); }}
            """, flags=["-shared", "-fPIC"], output=f"{letter}.so") for letter in "AB"]
        self.execute(self.c("""
            #include <dlfcn.h>
            #include <phase.h>
            int main(int argc, char **argv) {
                phase_start("Host");
                for (int i = 1; i < argc; i++) {
                    void *library = dlopen(argv[i], RTLD_NOW);
                    for (int call = 0; call < 3; call++)
                        ((void (*)(void))dlsym(library, "work"))();
                    dlclose(library);
                }
                phase_stop("Host");
            }
            """, flags=["-ldl"]), *plug_ins)
        self.assertEqual(self.profile().calls(), {"Host": 1, "Host > Plug-in A": 3, "Host > Plug-in B": 3})
