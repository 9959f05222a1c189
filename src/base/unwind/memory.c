/* The system calls are made directly, since glibc's open and pread would let a thread be cancelled. */
#include "base/unwind/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static bool copy_from_proc(uint64_t address, void *bytes, size_t size) {
    const long file = syscall(SYS_openat, AT_FDCWD, "/proc/self/mem", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const long copied = syscall(SYS_pread64, file, bytes, size, address);
    syscall(SYS_close, file);
    return copied == (long)size;
}

/* Some containers and emulators lack process_vm_readv. It is given the thread's id, since the process's is
 * of no use once the initial thread has ended. */
bool memory_copy(uint64_t address, void *bytes, size_t size) {
    const struct iovec to = {bytes, size};
    const struct iovec from = {(void *)(uintptr_t)address, size}; /* NOLINT(performance-no-int-to-ptr) */
    const long copied = syscall(SYS_process_vm_readv, syscall(SYS_gettid), &to, 1UL, &from, 1UL, 0UL);
    return copied < 0 && errno != EFAULT ? copy_from_proc(address, bytes, size) : copied == (long)size;
}

bool memory_read_through_window(struct memory *memory, uint64_t address, void *bytes, size_t size) {
    if (!range_holds(memory->copied, address, size)) {
        const uint64_t start = address - address % WINDOW_SIZE;
        const struct address_range wanted = {start, start + WINDOW_SIZE};
        if (!range_holds(wanted, address, size))
            return memory_copy(address, bytes, size);
        memory->copied = (struct address_range){0};
        if (!memory_copy(start, memory->window, WINDOW_SIZE))
            return false;
        memory->copied = wanted;
    }
    memcpy(bytes, memory->window + (address - memory->copied.start), size);
    return true;
}
