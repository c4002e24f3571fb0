// There is no `svc`: a system call is a call of one Rust function.
#pragma once

#define __SYSCALL_LL_E(x) (x)
#define __SYSCALL_LL_O(x) (x)

long __bare_system_call(long a, long b, long c, long d, long number);

// None of the calls that it serves has more than four arguments.
static inline long __syscall4(long n, long a, long b, long c, long d) {
    return __bare_system_call(a, b, c, d, n);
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
