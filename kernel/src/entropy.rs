//! Numbers that cannot be foretold. They are seeded by the host, or by a Raspberry Pi's generator.
//! With neither there is only timing, which is not fit for keys.

use core::hint::black_box;

use chacha20::ChaCha20Rng;
use chacha20::rand_core::{Rng, SeedableRng};

use crate::arch::clock;
use crate::sync::SpinLock;
use crate::{board, files};

/// The most bytes that are made with interrupts masked.
const BATCH: usize = 256;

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

/// Makes every byte random.
pub fn fill(bytes: &mut [u8]) {
    for part in bytes.chunks_mut(BATCH) {
        GENERATOR.with(|generator| generator.get_or_insert_with(seeded).fill_bytes(part));
    }
}

/// A random number.
pub fn number() -> u32 {
    GENERATOR.with(|generator| generator.get_or_insert_with(seeded).next_u32())
}
