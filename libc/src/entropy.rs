//! Numbers that cannot be foretold. They are seeded by the host, or by a Raspberry Pi's generator.
//! With neither there is only timing, which is not fit for keys.

use core::ffi::c_int;
use core::hint::black_box;
use core::slice;

use bare_objc_kernel::arch::clock;
use bare_objc_kernel::sync::SpinLock;
use bare_objc_kernel::{board, files};
use chacha20::ChaCha20Rng;
use chacha20::rand_core::{Rng, SeedableRng};

use crate::errno::{EIO, or_minus_one};

/// The most that `getentropy` gives at once, and so the most made with interrupts masked.
const MAX_ENTROPY: usize = 256;

static GENERATOR: SpinLock<Option<ChaCha20Rng>> = SpinLock::new(None);

#[cold]
fn seeded() -> ChaCha20Rng {
    let mut seed = [0; 32];
    if files::host_entropy(&mut seed).is_err() && board::random(&mut seed).is_err() {
        let stir =
            |pool: u64, _| (pool ^ black_box(clock::now())).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        seed.fill_with(|| ((0..64).fold(0, stir) >> 56) as u8);
    }
    ChaCha20Rng::from_seed(seed)
}

pub fn fill(bytes: &mut [u8]) {
    for part in bytes.chunks_mut(MAX_ENTROPY) {
        GENERATOR.with(|generator| generator.get_or_insert_with(seeded).fill_bytes(part));
    }
}

pub extern "C" fn arc4random() -> u32 {
    GENERATOR.with(|generator| generator.get_or_insert_with(seeded).next_u32())
}

extern "C" fn arc4random_uniform(bound: u32) -> u32 {
    // Numbers below this would make the small remainders likelier.
    let Some(least) = bound.wrapping_neg().checked_rem(bound) else { return 0 };
    loop {
        let number = arc4random();
        if number >= least {
            return number % bound;
        }
    }
}

unsafe extern "C" fn arc4random_buf(buffer: *mut u8, size: usize) {
    if size != 0 {
        // SAFETY: the caller lends that many bytes, so the pointer is not null.
        fill(unsafe { slice::from_raw_parts_mut(buffer, size) });
    }
}

unsafe extern "C" fn getentropy(buffer: *mut u8, size: usize) -> c_int {
    if size > MAX_ENTROPY {
        return or_minus_one(Err(EIO));
    }
    // SAFETY: both functions are lent `size` bytes.
    unsafe { arc4random_buf(buffer, size) };
    0
}

export_weak!(arc4random, arc4random_uniform, arc4random_buf, getentropy);
