// Nothing outside the program sends signals. It may raise its own, and they run at once.
#include <features.h>

#include "lock.h"
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#define BIT(number) (1UL << ((number) - 1))
#define IGNORED_BY_DEFAULT (BIT(SIGCHLD) | BIT(SIGCONT) | BIT(SIGURG) | BIT(SIGWINCH))
#define UNSTOPPABLE (BIT(SIGKILL) | BIT(SIGSTOP))

_Noreturn void __bare_die_of_signal(int number);

static volatile int lock[1];
static struct sigaction actions[_NSIG];
static _Thread_local unsigned long blocked, pending;

static int fail(int error) { return errno = error, -1; }

int __sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    if (number < 1 || number >= _NSIG || (action && BIT(number) & UNSTOPPABLE)) return fail(EINVAL);
    LOCK(lock);
    struct sigaction previous = actions[number];
    if (action) actions[number] = *action;
    UNLOCK(lock);
    if (old) *old = previous;
    return 0;
}
weak_alias(__sigaction, sigaction);

static void set_blocked(unsigned long mask) {
    blocked = mask & ~UNSTOPPABLE;
    while (pending & ~blocked) raise(__builtin_ctzl(pending & ~blocked) + 1);
}

int raise(int number) {
    struct sigaction action;
    if (number == 0) return 0;
    if (__sigaction(number, 0, &action)) return -1;
    pending |= BIT(number);
    if (blocked & BIT(number)) return 0;
    pending &= ~BIT(number);
    if (action.sa_handler == SIG_IGN) return 0;
    if (action.sa_handler == SIG_DFL) {
        if (BIT(number) & IGNORED_BY_DEFAULT) return 0;
        __bare_die_of_signal(number);
    }
    if (action.sa_flags & SA_RESETHAND) __sigaction(number, &(struct sigaction){0}, 0);
    unsigned long before = blocked;
    blocked |= action.sa_mask.__bits[0] | (action.sa_flags & SA_NODEFER ? 0 : BIT(number));
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, &(siginfo_t){.si_signo = number, .si_code = SI_USER}, 0);
    else
        action.sa_handler(number);
    set_blocked(before);
    return 0;
}

int kill(pid_t process, int number) {
    return process == 0 || process == getpid() ? raise(number) : fail(ESRCH);
}

int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
    if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return EINVAL;
    unsigned long before = blocked, mask = set ? set->__bits[0] : 0;
    if (old) *old = (sigset_t){{before}};
    if (set)
        set_blocked(how == SIG_BLOCK ? before | mask : how == SIG_UNBLOCK ? before & ~mask : mask);
    return 0;
}

int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
    return pthread_sigmask(how, set, old) ? fail(EINVAL) : 0;
}

hidden int __sigsetjmp_tail(sigjmp_buf place, int has_jumped) {
    if (has_jumped)
        set_blocked(place->__ss[0]);
    else
        place->__ss[0] = blocked;
    return has_jumped;
}
