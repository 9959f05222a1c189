#include "analysis/memory/bands.h"

#include "analysis/choice.h"

/* Owners are the variables, and after them the libraries. */
static uint32_t owner_of(const struct heap *heap, const struct run_share *share) {
    const uint32_t variable = heap->variable_of.items[share->site];
    return is_librarys(&heap->variables.items[variable]) ? (uint32_t)heap->variables.count : variable;
}

struct owner {
    double most_bytes;
    double bytes_times_ns;
    double bytes; /* at `moment` */
    uint32_t moment;
};

static double duration_of(const struct run_heap *records, uint32_t moment) {
    const struct heap_moment *own = &records->moments.items[moment];
    return moment + 1 < records->moments.count ? (double)own[1].time_ns - (double)own->time_ns : 0;
}

/* Gives each owner's band plus 1, or 0. */
static void choose_owners(struct bands *bands, const struct heap *heap, index_vec *band_of) {
    static const double least_part_of_peak = 0.005;
    const struct run_heap *records = &heap->run->heap;
    SCOPED_VEC VEC(struct owner) owners = {0};
    SCOPED_VEC candidate_vec list = {0};
    VEC_RESIZE(owners, heap->variables.count + 1);
    VEC_RESIZE(*band_of, owners.count);
    for (size_t i = 0; i < records->shares.count; i++) {
        const struct run_share *share = &records->shares.items[i];
        struct owner *owner = &owners.items[owner_of(heap, share)];
        owner->bytes = (owner->moment == share->moment ? owner->bytes : 0) + (double)share->bytes;
        owner->moment = share->moment;
        owner->most_bytes = fmax(owner->most_bytes, owner->bytes);
        owner->bytes_times_ns += (double)share->bytes * duration_of(records, share->moment);
    }
    for (uint32_t i = 0; i < owners.count; i++)
        if (owners.items[i].most_bytes > least_part_of_peak * (double)heap_peak_bytes(heap))
            VEC_PUSH(list, {i, i, .weight = owners.items[i].most_bytes});
    bands->count = choose_rows(&list, &USUAL_VIEW_OPTIONS, MOST_HEAP_BANDS);
    for (size_t i = 0; i < bands->count; i++)
        list.items[i].weight = owners.items[list.items[i].item].bytes_times_ns / list.items[i].weight;
    order_rows(list.items, bands->count, SORT_USUAL);
    for (uint32_t i = 0; i < bands->count; i++) {
        const uint32_t owner = list.items[i].item;
        band_of->items[owner] = i + 1;
        bands->variables[i] = owner < heap->variables.count ? &heap->variables.items[owner] : NULL;
    }
}

static void fit_into_whole(struct band_moment *moment) {
    uint64_t left = moment->whole.bytes;
    for (size_t band = 0; band < MOST_HEAP_BANDS; band++) {
        moment->bytes[band] = MIN(moment->bytes[band], left);
        left -= moment->bytes[band];
    }
}

static void thin_out(struct bands *bands, size_t stretches) {
    struct band_moment *moments = bands->moments.items;
    const size_t count = bands->moments.count;
    size_t kept = 0;
    for (size_t stretch = 0; stretch < stretches; stretch++) {
        const size_t last = (stretch + 1) * count / stretches - 1;
        size_t highest = stretch * count / stretches;
        for (size_t i = highest; i <= last; i++)
            highest = moments[i].whole.bytes > moments[highest].whole.bytes ? i : highest;
        moments[kept++] = moments[highest];
        if (highest != last)
            moments[kept++] = moments[last];
    }
    bands->moments.count = kept;
}

void bands_build(struct bands *bands, const struct heap *heap, size_t most_moments) {
    const struct run_heap *records = &heap->run->heap;
    SCOPED_VEC index_vec band_of = {0};
    choose_owners(bands, heap, &band_of);
    for (size_t i = 0; i < records->moments.count; i++)
        VEC_PUSH(bands->moments, {records->moments.items[i]});
    for (size_t i = 0; i < records->shares.count; i++) {
        const struct run_share *share = &records->shares.items[i];
        const uint32_t band = band_of.items[owner_of(heap, share)];
        if (band > 0)
            bands->moments.items[share->moment].bytes[band - 1] += share->bytes;
    }
    for (size_t i = 0; i < bands->moments.count; i++)
        fit_into_whole(&bands->moments.items[i]);
    if (bands->moments.count > most_moments)
        thin_out(bands, most_moments / 2);
}
