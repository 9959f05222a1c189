#include "preload/mpi/setup.h"

#include "preload/mpi/channel.h"

#include <errno.h>

static const struct rank_channel *channel;

void setup_after_init(const void *site) {
    const int saved_errno = errno;
    library_identify(site);
    const struct mpi_library *library = ACQUIRE(mpi_library);
    int32_t rank = 0, size = 0;
    if (library) {
        library->comm_rank(library->world, &rank);
        library->comm_size(library->world, &size);
    }
    channel = library ? channel_over(library) : NULL;
    probes()->enrol(channel);
    probes()->mpi_began((uint32_t)rank, (uint32_t)size);
    if (!library)
        probes()->note(
            "ranks ran on an MPI that libphase does not know: calls were timed, but bytes were not "
            "counted, and the rank is the launcher's");
    errno = saved_errno;
}

void setup_before_finalize(void) {
    probes()->mpi_ends();
    STORE(mpi_library, NULL);
}

void setup_inside_finalize(void) {
    if (channel)
        probes()->gather(channel);
}
