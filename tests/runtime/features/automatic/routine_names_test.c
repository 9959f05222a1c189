#include "tests/support/check.h"

#include "base/elf/names.h"

static void check_name(const char *symbol, const char *expected) {
    struct elf_names names = {0};
    const struct routine_name name = elf_name_of(&names, &(struct elf_symbol){.name = symbol});
    CHECK_TEXT(text_of(name.text), expected);
    elf_names_free(&names);
}

TEST(gfortran_spellings) {
    check_name("__solver_MOD_relax", "solver::relax");
    check_name("__solver.sweeps_MOD_sweep.cold", "solver::sweep");
    check_name("__solver_MOD_relax._omp_fn.12", "solver::relax");
    check_name("dgemm_.constprop.0.isra.0", "dgemm");
    check_name("master.0.plain_", "plain");
    check_name("inner.3", "inner");
    check_name("MAIN__._omp_fn.0", "MAIN");
}

TEST(flang_spellings) {
    check_name("_QMsolverPrelax..omp_par", "solver::relax");
    check_name("_QMsolverSsweepsPsweep", "solver::sweep");
    check_name("_QMsolverFrelaxPinner_2", "solver::relax::inner_2");
    check_name("_QFPinner", "MAIN::inner");
    check_name("_QQmain", "MAIN");
}

TEST(intel_spellings) {
    check_name("solver_mp_relax_", "solver::relax");
    check_name("heat_IP_inner_", "heat::inner");
}

TEST(other_names_stay) {
    static const char *const names[] = {"",
                                        "_",
                                        "f",
                                        "main",
                                        "__libc_start_main",
                                        "_gfortran_st_write",
                                        "_Zebra",
                                        "__MOD_x",
                                        ".omp_outlined"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        check_name(names[i], names[i]);
    check_name("exp@@GLIBC_2.29", "exp");
}
