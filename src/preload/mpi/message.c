#include "preload/mpi/message.h"

struct reading {
    const struct mpi_library *library;
    const word *words;
    uint32_t binding;
};

ALWAYS_INLINE int32_t integer_at(struct reading call, size_t at) {
    return call.binding & BINDING_FORTRAN ? *(const int32_t *)call.words[at] : (int32_t)call.words[at];
}

ALWAYS_INLINE int64_t count_at(struct reading call, size_t at) {
    if (LIKELY(!(call.binding & BINDING_LARGE)))
        return integer_at(call, at);
    return call.binding & BINDING_FORTRAN ? *(const int64_t *)call.words[at] : (int64_t)call.words[at];
}

static int64_t count_in_array(struct reading call, size_t at, int32_t index) {
    return call.binding & BINDING_LARGE ? ((const int64_t *)call.words[at])[index]
                                        : ((const int32_t *)call.words[at])[index];
}

ALWAYS_INLINE word from_fortran(word (*convert)(int32_t), int32_t handle) {
    return convert ? convert(handle) : (word)handle;
}

ALWAYS_INLINE word type_at(struct reading call, size_t at) {
    return call.binding & BINDING_FORTRAN ? from_fortran(call.library->type_f2c, integer_at(call, at))
                                          : call.words[at];
}

static word type_in_array(struct reading call, size_t at, int32_t index) {
    if (!(call.binding & BINDING_FORTRAN) && call.library->handle_size == sizeof(word))
        return ((const word *)call.words[at])[index];
    return from_fortran(call.library->type_f2c, ((const int32_t *)call.words[at])[index]);
}

static word comm_at(struct reading call, size_t at) {
    return call.binding & BINDING_FORTRAN ? from_fortran(call.library->comm_f2c, integer_at(call, at))
                                          : call.words[at];
}

static int32_t ask(int (*question)(word, int32_t *), word comm) {
    int32_t answer = 0;
    question(comm, &answer);
    return answer;
}

/* The ranks that a collective sends to. */
static int32_t peers_of(struct reading call, word comm) {
    const struct mpi_library *library = call.library;
    return ask(ask(library->comm_test_inter, comm) ? library->comm_remote_size : library->comm_size, comm);
}

ALWAYS_INLINE uint64_t bytes_of(struct reading call, int64_t count, word type) {
    int64_t size = 0;
    call.library->type_size(type, &size);
    return size > 0 ? (uint64_t)count * (uint64_t)size : 0;
}

/* With no elements, the type may be null. */
ALWAYS_INLINE uint64_t bytes_with_type_at(struct reading call, int64_t count, size_t at) {
    return count > 0 ? bytes_of(call, count, type_at(call, at)) : 0;
}

/* For a count that its type follows. */
ALWAYS_INLINE uint64_t bytes_at(struct reading call, size_t at) {
    return bytes_with_type_at(call, count_at(call, at), at + 1);
}

static int64_t sum_of_counts(struct reading call, size_t at, int32_t length) {
    int64_t sum = 0;
    for (int32_t i = 0; i < length; i++)
        sum += count_in_array(call, at, i);
    return sum;
}

ALWAYS_INLINE struct probe_message sent(uint64_t bytes) {
    return (struct probe_message){bytes, bytes};
}

ALWAYS_INLINE struct probe_message not_sent(uint64_t bytes) {
    return (struct probe_message){bytes, 0};
}

enum buffer_use { OWN_BUFFER, IN_PLACE, UNKNOWN_BUFFER };

/* In place, the count and the type of the send buffer may be anything. */
static enum buffer_use use_of_send_buffer(struct reading call) {
    const struct mpi_library *library = call.library;
    word buffer = call.words[0], marker = library->in_place;
    if (call.binding & BINDING_DESCRIPTORS) { /* its first member is the address */
        buffer = *(const word *)buffer;
        marker = (word)library->described_in_place;
    } else if (call.binding & BINDING_FORTRAN) {
        marker = library->fortran_in_place ? (word)*library->fortran_in_place : 0;
    }
    return marker == 0 ? UNKNOWN_BUFFER : buffer == marker ? IN_PLACE : OWN_BUFFER;
}

/* In the root's group of an intercommunicator the root is negative, and nothing of the send buffer counts. */
static struct probe_message gathered(struct reading call, enum effect effect) {
    enum { SEND_COUNT = 1, RECEIVE_COUNT = 4, V_RECEIVE_TYPE = 6 };
    const bool is_v = effect == EFFECT_GATHERS_V || effect == EFFECT_SHARES_V;
    const bool has_root = effect == EFFECT_GATHERS || effect == EFFECT_GATHERS_V;
    const size_t after_type = is_v ? 7 : 6;
    const enum buffer_use use = use_of_send_buffer(call);
    if (use == UNKNOWN_BUFFER || (has_root && integer_at(call, after_type) < 0))
        return not_sent(UNKNOWN_SIZE);
    if (use == OWN_BUFFER || !is_v)
        return sent(bytes_at(call, use == OWN_BUFFER ? SEND_COUNT : RECEIVE_COUNT));
    const int32_t rank = ask(call.library->comm_rank, comm_at(call, after_type + has_root));
    return sent(bytes_with_type_at(call, count_in_array(call, RECEIVE_COUNT, rank), V_RECEIVE_TYPE));
}

static struct probe_message scattered(struct reading call, bool is_v) {
    enum { SEND_COUNT = 1, V_SEND_TYPE = 3 };
    const size_t receive_count = is_v ? 5 : 4, root_at = receive_count + 2;
    const int32_t root = integer_at(call, root_at);
    const word comm = comm_at(call, root_at + 1);
    const bool is_root =
        root == call.library->root_of_intercommunicator ||
        (!ask(call.library->comm_test_inter, comm) && root == ask(call.library->comm_rank, comm));
    if (!is_root)
        return not_sent(root < 0 ? 0 : bytes_at(call, receive_count));
    return sent(
        is_v ? bytes_with_type_at(call, sum_of_counts(call, SEND_COUNT, peers_of(call, comm)), V_SEND_TYPE)
             : bytes_at(call, SEND_COUNT));
}

static struct probe_message dealt(struct reading call, bool has_type_for_each) {
    enum { SEND_COUNTS = 1, RECEIVE_COUNTS = 5, COMM = 8, TYPE_AFTER_COUNTS = 2 };
    const enum buffer_use use = use_of_send_buffer(call);
    if (use == UNKNOWN_BUFFER)
        return not_sent(UNKNOWN_SIZE);
    const size_t counts = use == IN_PLACE ? RECEIVE_COUNTS : SEND_COUNTS, types = counts + TYPE_AFTER_COUNTS;
    const int32_t peers = peers_of(call, comm_at(call, COMM));
    if (!has_type_for_each)
        return sent(bytes_with_type_at(call, sum_of_counts(call, counts, peers), types));
    uint64_t bytes = 0;
    for (int32_t i = 0; i < peers; i++)
        if (count_in_array(call, counts, i) > 0)
            bytes += bytes_of(call, count_in_array(call, counts, i), type_in_array(call, types, i));
    return sent(bytes);
}

static struct probe_message rooted(struct reading call, size_t count, size_t root_at, bool root_sends) {
    const int32_t root = integer_at(call, root_at);
    const bool takes_part = root >= 0 || (root_sends && root == call.library->root_of_intercommunicator);
    return takes_part ? sent(bytes_at(call, count)) : not_sent(UNKNOWN_SIZE);
}

static NEVER_INLINE struct probe_message less_usual_message(struct reading call, enum effect effect,
                                                            size_t at) {
    enum { EXCHANGE_RECEIVE_COUNT = 6, BROADCAST_ROOT = 3, REDUCE_ROOT = 5, REDUCE_SCATTER_COMM = 5 };
    switch (effect) {
    case EFFECT_SENDS_ONE:
        return sent(bytes_with_type_at(call, 1, at));
    case EFFECT_EXCHANGES: {
        const uint64_t bytes = bytes_at(call, at), received = bytes_at(call, EXCHANGE_RECEIVE_COUNT);
        return (struct probe_message){MAX(bytes, received), bytes};
    }
    case EFFECT_BROADCASTS:
        return rooted(call, at, BROADCAST_ROOT, true);
    case EFFECT_REDUCES:
        return rooted(call, at, REDUCE_ROOT, false);
    case EFFECT_REDUCES_V: {
        const int32_t ranks = ask(call.library->comm_size, comm_at(call, REDUCE_SCATTER_COMM));
        return sent(bytes_with_type_at(call, sum_of_counts(call, at, ranks), at + 1));
    }
    case EFFECT_SCATTERS:
    case EFFECT_SCATTERS_V:
        return scattered(call, effect == EFFECT_SCATTERS_V);
    case EFFECT_DEALS_V:
    case EFFECT_DEALS_W:
        return dealt(call, effect == EFFECT_DEALS_W);
    default:
        return gathered(call, effect);
    }
}

struct probe_message message_of(const struct mpi_library *library, const struct call *call) {
    const struct reading reading = {library, call->words, call->binding};
    const struct function *function = call->function;
    if (UNLIKELY(function->effect != EFFECT_SENDS && function->effect != EFFECT_RECEIVES))
        return less_usual_message(reading, function->effect, function->count_at);
    const uint64_t bytes = bytes_at(reading, function->count_at);
    return function->effect == EFFECT_SENDS ? sent(bytes) : not_sent(bytes);
}
