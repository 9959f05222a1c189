#include "preload/mpi/channel.h"

/* Larger than the MPI_Status of any known MPI. */
struct status {
    uint64_t words[8];
};

static struct {
    int (*split)(word comm, int32_t colour, int32_t key, void *part);
    int (*send)(const void *bytes, int32_t count, word type, int32_t to, int32_t tag, word comm);
    int (*receive)(void *bytes, int32_t count, word type, int32_t from, int32_t tag, word comm,
                   struct status *status);
    int (*free)(void *comm);
} calls;

static const struct mpi_library *mpi;
static union {
    word wide;
    uint32_t narrow;
} own;

static word own_communicator(void) {
    return mpi->handle_size == sizeof own.narrow ? own.narrow : own.wide;
}

/* MPI_Comm_dup would run the program's attribute callbacks. Equal keys keep the order of the ranks. */
static bool open_channel(void) {
    return calls.split(mpi->world, 0, 0, &own) == 0;
}

static bool send_to(uint32_t rank, const void *bytes, size_t length) {
    return calls.send(bytes, (int32_t)length, mpi->byte, (int32_t)rank, 0, own_communicator()) == 0;
}

static bool receive_from(uint32_t rank, void *bytes, size_t capacity) {
    return calls.receive(bytes, (int32_t)capacity, mpi->byte, (int32_t)rank, 0, own_communicator(),
                         &(struct status){0}) == 0;
}

static void close_channel(void) {
    calls.free(&own);
}

const struct rank_channel *channel_over(const struct mpi_library *library) {
    static struct rank_channel channel = {0, 0, open_channel, send_to, receive_from, close_channel};
    int32_t rank = 0, size = 0;
    mpi = library;
    library->comm_rank(library->world, &rank);
    library->comm_size(library->world, &size);
    channel.rank = (uint32_t)rank;
    channel.size = (uint32_t)size;
    return LOOK_UP(calls.split, "PMPI_Comm_split") && LOOK_UP(calls.send, "PMPI_Ssend") &&
                   LOOK_UP(calls.receive, "PMPI_Recv") && LOOK_UP(calls.free, "PMPI_Comm_free")
               ? &channel
               : NULL;
}
