/* Each file is a rank. The seeds have no checksums, which would stop nearly every change at the end marker.
 */
#include "every_view.h"

#include "profile/native.h"

/* The views would open whatever file the input names. */
static void hide_paths(struct profile *profile) {
    const uint32_t nowhere = profile_add_name(profile, text_of(""));
    for (size_t i = 0; i < profile->modules.count; i++)
        profile->modules.items[i].path = nowhere;
    for (size_t i = 0; i < profile->code.sources.count; i++)
        profile->code.sources.items[i].path = nowhere;
    for (size_t i = 0; i < profile->code.lines.count; i++)
        profile->code.lines.items[i].path = nowhere;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct profile ranks[MOST_FILES];
    const struct input input = split_input(data, size);
    size_t count = 0;
    for (size_t i = 0; i < input.count; i++) {
        struct read_error error;
        profile_clear(&ranks[count]);
        if (!native_read(input.files[i], &ranks[count], &error))
            continue;
        hide_paths(&ranks[count]);
        ranks[count++].process.rank = (uint32_t)i;
    }
    print_in_some_view(ranks, count, size);
    free_input(&input);
    return 0;
}
