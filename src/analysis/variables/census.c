#include "analysis/variables/census.h"

#include "profile/source/store.h"

static uint64_t key_of(uint64_t hash_of_path, uint32_t line) {
    return hash_pair(hash_of_path, line);
}

void census_take(struct census *census, const struct run *run) {
    for (size_t i = 0; run->store && i < run->store->locations.count; i++) {
        const struct stored_location *stored = &run->store->locations.items[i];
        const struct source_link *link = &stored->location.innermost;
        const enum request request = request_of(stored->location.callee);
        if (request == REQUEST_OTHER || !link->file || !run->store->builds.items[stored->build].is_in_run)
            continue;
        const uint32_t at =
            map_number(&census->index, key_of(hash_bytes(link->file, strlen(link->file)), link->line),
                       census->lines.count);
        VEC_RESIZE(census->lines, MAX(census->lines.count, (size_t)at + 1));
        census->lines.items[at].of[request]++;
    }
}

struct call_counts census_of(const struct census *census, const struct fortran_file *file, const char *path,
                             struct passage passage) {
    struct call_counts sum = {{0}};
    if (passage.first == passage.end)
        return sum;
    const uint64_t hash_of_path = hash_bytes(path, strlen(path));
    const struct text last = statement_at(&file->program, passage.end - 1)->text;
    for (uint32_t line = line_number_of(file, statement_at(&file->program, passage.first)->text.start);
         line <= line_number_of(file, last.start + last.length - 1); line++) {
        const uint64_t found = map_get(&census->index, key_of(hash_of_path, line));
        for (size_t request = 0; found && request < REQUESTS; request++)
            sum.of[request] += census->lines.items[found - 1].of[request];
    }
    return sum;
}

void census_free(struct census *census) {
    VEC_FREE(census->lines);
    map_free(&census->index);
}
