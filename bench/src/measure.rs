//! Runs a row and reports it, as `ops.m` does.

use core::arch::asm;
use core::fmt;

/// Every second entry to this function starts a row.
#[inline(never)]
#[unsafe(no_mangle)]
extern "C" fn bench_counter() -> u64 {
    let ticks;
    // SAFETY: it only reads the counter.
    unsafe { asm!("isb", "mrs {}, cntvct_el0", out(reg) ticks, options(nostack)) };
    ticks
}

/// Makes the optimiser believe that a pointer is used, and that memory has changed.
#[inline(always)]
pub fn keep<T>(pointer: *const T) {
    // SAFETY: it does nothing.
    unsafe { asm!("/* {} */", in(reg) pointer as usize, options(nostack, preserves_flags)) };
}

/// `row` does `count` operations, and returns how many gave the right answer.
pub fn measure(name: &str, count: u64, row: impl Fn(u64) -> u64) -> impl fmt::Display {
    let row = core::hint::black_box(&row as &dyn Fn(u64) -> u64);
    let hertz: u64;
    // SAFETY: it only reads the counter's frequency.
    unsafe { asm!("mrs {}, cntfrq_el0", out(reg) hertz, options(nomem, nostack)) };
    row(count);
    let start = bench_counter();
    let right = row(count);
    let tenths = (bench_counter() - start) * 10_000_000_000 / hertz / count;
    let verdict = if right == count { "" } else { " WRONG" };
    fmt::from_fn(move |to| {
        write!(to, "row {name} {count} {}.{}{verdict}", tenths / 10, tenths % 10)
    })
}
