#include "report/pprof/made_files.h"

#include "profile/files/native_ranks.h"
#include "profile/tau/write.h"

void made_files_begin(struct made_files *made, struct file_set *set, size_t first) {
    const size_t count = file_set_end_of_node(set, first) - first;
    if (!native_rank_read(set, &set->files.items[first], count, &made->profile))
        return;
    tau_rows_prepare(&made->rows, &made->profile, tau_layout_of(&made->profile.process), WALL_TIME);
    made->threads_left = (uint32_t)made->profile.threads.count;
}

bool made_files_next(struct made_files *made, struct listed_file *numbers, struct text *text) {
    if (made->threads_left == 0)
        return false;
    const struct profile *profile = &made->profile;
    const uint32_t thread = (uint32_t)profile->threads.count - made->threads_left--;
    numbers->node = (int32_t)profile->process.rank;
    numbers->context = profile->process.context;
    numbers->thread = profile->threads.items[thread].number;
    whole_file_write(&made->text, tau_write_file, &(struct tau_file){&made->rows, thread});
    *text = whole_file_text(&made->text);
    return true;
}

void made_files_free(struct made_files *made) {
    tau_rows_free(&made->rows);
    profile_free(&made->profile);
    whole_file_free(&made->text);
}
