#include "runtime/process/perf_event.h"

#include "base/message.h"
#include "runtime/process/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *refusal(int error) {
    if (error == EACCES || error == EPERM)
        return "perf_event_open is not permitted; kernel.perf_event_paranoid must be 2 or less, and a "
               "container "
               "must allow the call";
    if (error == ENOENT || error == EOPNOTSUPP || error == ENODEV)
        return "this machine has no such counter; virtual machines often have none";
    return error == ENOSYS ? "this system has no perf_event_open" : error_text(error);
}

const char *perf_event_open_for(struct perf_event *event, struct perf_event_attr attributes, uint32_t tid) {
    attributes.size = sizeof attributes;
    attributes.exclude_kernel = 1;
    attributes.exclude_hv = 1;
    struct perf_event low = {
        (int)syscall(SYS_perf_event_open, &attributes, tid, -1, -1, PERF_FLAG_FD_CLOEXEC)};
    if (low.descriptor < 0)
        return refusal(errno);
    if (ioctl(low.descriptor, PERF_EVENT_IOC_ID, &low.identity) != 0) {
        const int error = errno;
        if (error != EBADF)
            syscall(SYS_close, low.descriptor);
        return refusal(error);
    }
    *event =
        (struct perf_event){fcntl(low.descriptor, F_DUPFD_CLOEXEC, LOWEST_KEPT_DESCRIPTOR), low.identity};
    perf_event_close(&low);
    struct rlimit limit = {RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (event->descriptor >= 0 && (rlim_t)event->descriptor < limit.rlim_cur / 2)
        return NULL;
    perf_event_close(event);
    return "half of the file descriptors are left to the program; raise 'ulimit -n'";
}

/* No two events have the same id, and other files refuse the request. */
bool perf_event_is_still_ours(const struct perf_event *event) {
    uint64_t identity = 0;
    return ioctl(event->descriptor, PERF_EVENT_IOC_ID, &identity) == 0 && identity == event->identity;
}

void perf_event_close(const struct perf_event *event) {
    if (perf_event_is_still_ours(event))
        syscall(SYS_close, event->descriptor);
}
