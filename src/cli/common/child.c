#include "cli/common/child.h"

#include "base/message.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static int wait_and_forward(pid_t child, const sigset_t *awaited) {
    for (;;) {
        siginfo_t info;
        const int signal = sigwaitinfo(awaited, &info);
        int status;
        if (signal == SIGCHLD && waitpid(child, &status, WNOHANG) == child)
            return WIFSIGNALED(status) ? STATUS_BY_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
        /* What comes from the terminal has reached the child already. */
        if (signal > 0 && signal != SIGCHLD && (info.si_code != SI_KERNEL || signal == SIGALRM))
            kill(child, signal);
    }
}

int run_child(char *const *arguments, bool *started) {
    static const int signals[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM, SIGHUP,
                                  SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
    sigset_t awaited, before;
    sigemptyset(&awaited);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&awaited, signals[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    const int error = posix_spawnp(&child, arguments[0], NULL, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    if (started)
        *started = error == 0;
    if (error != 0)
        message("cannot run %s: %s", arguments[0], error_text(error));
    const int status = error == 0        ? wait_and_forward(child, &awaited)
                       : error == ENOENT ? STATUS_NOT_FOUND
                                         : STATUS_NOT_EXECUTABLE;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}
