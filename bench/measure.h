// Times a workload's rows, and prints them as ops.m does: "row <name> <ops> <ns per op>".
// Under `qemu-system-aarch64 -icount shift=0` one nanosecond is one instruction.
#pragma once

#include <stdint.h>
#include <stdio.h>

#define NOINLINE __attribute__((noinline))

/// Makes the optimiser believe that the value is used.
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

/// A row does `n` operations, and returns how many of them gave the right answer.
#define ROW(name) static NOINLINE long name(long n)

/// Runs a row once to warm it, and again to time it.
#define RUN(name, n) RUN_AS(#name, name, n)
#define RUN_AS(label, name, n) (name(n), measure(label, name, n))

/// Times a row's first run.
#define RUN_COLD(name, n) measure(#name, name, n)

static int wrong_rows;

/// A trace takes every second entry to this function as the start of a row.
NOINLINE uint64_t bench_counter(void) {
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
    return ticks;
}

static void report(const char *name, long n, uint64_t ticks, long right) {
    double nanoseconds = ticks * 1e9 / __builtin_arm_rsr64("cntfrq_el0");
    printf("row %s %ld %.1f%s\n", name, n, nanoseconds / n, right == n ? "" : " WRONG");
    wrong_rows += right != n;
}

static NOINLINE void measure(const char *name, long (*row)(long), long n) {
    uint64_t start = bench_counter();
    long right = row(n);
    report(name, n, bench_counter() - start, right);
}
