// There is no `svc`: a system call is a call of a Rust function.
#pragma once

#define __SYSCALL_LL_E(x) (x)
#define __SYSCALL_LL_O(x) (x)

long __bare_system_call(long a, long b, long c, long d, long number);
// It serves only the calls on what is open already, and so needs no file system.
long __bare_stream_call(long a, long b, long c, long d, long number);

// None of the calls that it serves has more than four arguments.
// It is inlined so that the linker sees only the function that the number picks.
__attribute__((always_inline)) static inline long __syscall4(long n, long a, long b, long c,
                                                             long d) {
    int is_on_stream =
        n == SYS_close || (n >= SYS_lseek && n <= SYS_writev) || n == SYS_ioctl || n == SYS_futex;
    return is_on_stream ? __bare_stream_call(a, b, c, d, n) : __bare_system_call(a, b, c, d, n);
}
static inline long __syscall0(long n) { return __syscall4(n, 0, 0, 0, 0); }
static inline long __syscall1(long n, long a) { return __syscall4(n, a, 0, 0, 0); }
static inline long __syscall2(long n, long a, long b) { return __syscall4(n, a, b, 0, 0); }
static inline long __syscall3(long n, long a, long b, long c) { return __syscall4(n, a, b, c, 0); }
static inline long __syscall5(long n, long a, long b, long c, long d, long e) {
    return __syscall4(n, a, b, c, d);
}
static inline long __syscall6(long n, long a, long b, long c, long d, long e, long f) {
    return __syscall4(n, a, b, c, d);
}

// Threads cannot be cancelled, so a cancellation point is a call like any other.
static inline long __syscall_cp(long n, long a, long b, long c, long d, long e, long f) {
    return __syscall4(n, a, b, c, d);
}
