//! `%Lf` for picolibc's `printf`, which reads a `double` there. Each is narrowed to one first.

use alloc::vec::Vec;
use core::arch::asm;
use core::ffi::{CStr, c_char, c_int, c_void};

use bare_objc_runtime::ffi::VaList;

const CONVERSIONS: &[u8] = b"%diouxXbcspnaAeEfFgG";
const FLOATS: &[u8] = b"aAeEfFgG";

/// Calls `print` with `list`, or with a narrowed copy if the format has a `long double`.
///
/// # Safety
/// They are a format and its `va_list`.
#[inline]
pub unsafe fn narrowed(
    format: *const c_char,
    list: *mut c_void,
    print: impl FnOnce(*mut c_void) -> c_int,
) -> c_int {
    // SAFETY: the caller's promise, and the words are what the format takes.
    unsafe {
        let format = CStr::from_ptr(format).to_bytes();
        if !format.contains(&b'L') || !specifications(format).any(|it| it.contains(&b'L')) {
            return print(list);
        }
        let words = narrowed_words(format, &mut *list.cast());
        print(core::ptr::from_mut(&mut VaList::of_words(&words)).cast())
    }
}

/// Each specification, from after its `%` to its conversion.
fn specifications(mut format: &[u8]) -> impl Iterator<Item = &[u8]> {
    core::iter::from_fn(move || {
        let rest = &format[format.iter().position(|&byte| byte == b'%')? + 1..];
        let end = rest.iter().position(|byte| CONVERSIONS.contains(byte))?;
        format = &rest[end + 1..];
        Some(&rest[..=end])
    })
}

/// # Safety
/// As for [`narrowed`].
unsafe fn narrowed_words(format: &[u8], list: &mut VaList) -> Vec<u64> {
    let mut words = Vec::new();
    for specification in specifications(format) {
        for byte in specification.iter().filter(|&&byte| byte != b'%') {
            // SAFETY: the format says what comes next.
            unsafe {
                if FLOATS.contains(byte) {
                    let is_long = specification.contains(&b'L');
                    words.push(if is_long { narrow(list.float()) } else { list.float() });
                } else if *byte == b'*' || CONVERSIONS.contains(byte) {
                    words.push(list.word() as u64);
                }
            }
        }
    }
    words
}

/// Stable Rust has no `f128`, so it cannot call the compiler's own conversion but in assembly.
fn narrow(quad: u128) -> u64 {
    let double;
    // SAFETY: `__trunctfdf2` takes q0 and returns d0.
    unsafe {
        asm!(
            "fmov d0, {}", "mov v0.d[1], {}", "bl __trunctfdf2", "fmov x0, d0",
            in(reg) quad as u64, in(reg) (quad >> 64) as u64, lateout("x0") double,
            clobber_abi("C"),
        );
    }
    double
}
