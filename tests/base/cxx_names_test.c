/* Names of C++ functions. The encodings are GCC's. */
#include "tests/support/check.h"

#include "base/elf/cxx_names.h"

static const struct {
    const char *encoded, *name;
} samples[] = {
    {"_Z5solvei", "solve"},
    {"_ZL6helperv", "helper"},
    {"_ZNK4mesh4Grid5sweepEi", "mesh::Grid::sweep"},
    {"_ZN4mesh4GridIdLi3EEC2Ev", "mesh::Grid::Grid"},
    {"_ZN4GridD1Ev", "Grid::~Grid"},
    {"_ZN4GridixEm", "Grid::operator[]"},
    {"_ZN4GridnaEm", "Grid::operator new[]"},
    {"_ZNK4GridIiEcvbEv", "Grid::operator cast"},
    {"_ZN12_GLOBAL__N_14stepEv", "step"},
    {"_ZN4Grid4nameB5cxx11Ev", "Grid::name"},
    {"_ZN4GridISt6vectorIdSaIdEEE4fillEv", "Grid::fill"},
    {"_ZZ4mainENKUliE_clEi", "main::lambda::operator()"},
};

static const char *decoded(struct text encoded) {
    static char buffer[1024];
    struct output output = output_to_string(buffer, sizeof buffer);
    const bool is_decoded = put_cxx_name(&output, encoded);
    CHECK_EQUAL(output.length > 0, is_decoded);
    return output_string(&output);
}

TEST(names_read_as_in_the_source) {
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        CHECK_TEXT(text_of(decoded(text_of(samples[i].encoded))), samples[i].name);
}

TEST(other_names_are_refused) {
    const char *const others[] = {"", "main", "__grid_MOD_sweep", "_Z", "_Z9short", "_ZN4Grid", "_ZTV4Grid"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        CHECK_TEXT(text_of(decoded(text_of(others[i]))), "");
}

TEST(a_damaged_name_is_decoded_or_refused_whole) {
    uint64_t random = 1;
    for (size_t round = 0; round < 20000; round++) {
        char damaged[64];
        const struct text sample = text_of(samples[round % COUNT_OF(samples)].encoded);
        const size_t length = 1 + random_below(&random, sample.length);
        memcpy(damaged, sample.start, length);
        damaged[random_below(&random, length)] = "0139_CDEILNSTUZlt"[random_below(&random, 17)];
        decoded((struct text){damaged, length});
    }
}
