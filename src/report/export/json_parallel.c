#include "report/export/json_parallel.h"

#include "analysis/parallel/efficiency.h"
#include "analysis/parallel/losses.h"

static void put_name(struct json *json, const char *key, const struct outline *outline, uint32_t node) {
    if (node == NONE)
        json_null(json, key);
    else
        json_text(json, key, run_text(&outline->run, outline->run.nodes.items[node].name));
}

static void put_efficiency(struct json *json, const struct outline *outline,
                           const struct efficiency_row *row) {
    json_object(json, NULL);
    put_name(json, "name", outline, row->node);
    json_unsigned(json, "elapsed_ns", (uint128)row->elapsed_ns);
    json_efficiency(json, &row->efficiency);
    json_object(json, "shares");
    json_real(json, "computing", row->shares.computing);
    json_real(json, "mpi_waiting", row->shares.mpi_waiting);
    json_real(json, "mpi_transfer", row->shares.mpi_transfer);
    json_real(json, "idle_threads", row->shares.idle_threads);
    json_end_object(json);
    json_end_object(json);
}

static void put_loss(struct json *json, const struct outline *outline, const struct loss_row *row) {
    static const char *const kinds[] = {[LOSS_MPI] = "mpi",
                                        [LOSS_WAITING] = "waiting",
                                        [LOSS_AT_END] = "end",
                                        [LOSS_FORK_JOIN] = "fork_join",
                                        [LOSS_SERIAL] = "serial"};
    json_object(json, NULL);
    json_string(json, "kind", kinds[row->kind]);
    put_name(json, "name", outline, row->node);
    json_string(json, "place", row->place.text[0] ? row->place.text : NULL);
    json_unsigned(json, "calls", (uint128)row->calls);
    json_unsigned(json, "lost_ns", (uint128)row->lost_ns);
    json_unsigned(json, "wait_ns", (uint128)row->waiting_ns);
    json_unsigned(json, "bytes_sent", (uint128)row->bytes_sent);
    json_object(json, "waits_for");
    json_index(json, "rank", row->culprit.rank);
    json_index(json, "thread", row->culprit.thread);
    put_name(json, "region", outline, row->culprit.node);
    json_unsigned(json, "extra_ns", (uint128)row->culprit.extra_ns);
    json_end_object(json);
    json_end_object(json);
}

void json_parallel(struct json *json, const struct run *run, const struct view_options *options) {
    struct outline outline = {0};
    SCOPED_VEC efficiency_rows rows = {0};
    struct losses losses = {0};
    if (run->parallel.ranks > 0) {
        efficiency_outline(&outline, run, options);
        efficiency_list(&rows, run, &outline);
        efficiency_choose(&rows, &outline, options, SIZE_MAX);
        losses_build(&losses, run, &outline);
    }
    json_array(json, "efficiency");
    for (size_t i = 0; i < rows.count; i++)
        put_efficiency(json, &outline, &rows.items[i]);
    json_end_array(json);
    json_array(json, "losses");
    for (size_t i = 0; i < losses.rows.count; i++)
        put_loss(json, &outline, &losses.rows.items[i]);
    json_end_array(json);
    losses_free(&losses);
    outline_free(&outline);
}
