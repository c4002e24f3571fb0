//! `rand` and `random` with a Mac's sequences, so that a program prints the numbers it did there.

use core::ffi::{c_int, c_long, c_uint};

use bare_objc_kernel::sync::SpinLock;

use crate::entropy::arc4random;

/// `random` adds the numbers that it made this many steps ago.
const LONG_LAG: usize = 31;
const SHORT_LAG: usize = 3;

static LAST_RAND: SpinLock<u32> = SpinLock::new(1);
static RANDOM: SpinLock<Option<Lagged>> = SpinLock::new(None);

/// Park and Miller's generator. It would never leave zero, so that stands for another seed.
fn park_miller(last: u32) -> u32 {
    let last = if last == 0 { 123_459_876 } else { last };
    (u64::from(last) * 16_807 % 0x7fff_ffff) as u32
}

struct Lagged {
    recent: [u32; LONG_LAG],
    /// Where the number of `SHORT_LAG` steps ago is.
    place: usize,
}

impl Lagged {
    fn new(seed: u32) -> Self {
        let mut recent = [seed; LONG_LAG];
        (1..LONG_LAG).for_each(|index| recent[index] = park_miller(recent[index - 1]));
        let mut generator = Self { recent, place: 0 };
        (0..10 * LONG_LAG).for_each(|_| _ = generator.step());
        generator
    }

    fn step(&mut self) -> u32 {
        let oldest = (self.place + SHORT_LAG) % LONG_LAG;
        self.recent[oldest] = self.recent[oldest].wrapping_add(self.recent[self.place]);
        self.place = (self.place + 1) % LONG_LAG;
        self.recent[oldest] >> 1
    }
}

extern "C" fn rand() -> c_int {
    LAST_RAND.with(|last| {
        *last = park_miller(*last);
        *last as c_int
    })
}

extern "C" fn srand(seed: c_uint) {
    LAST_RAND.with(|last| *last = seed);
}

extern "C" fn random() -> c_long {
    RANDOM.with(|generator| generator.get_or_insert_with(|| Lagged::new(1)).step().into())
}

extern "C" fn srandom(seed: c_uint) {
    let seeded = Lagged::new(seed);
    RANDOM.with(|generator| *generator = Some(seeded));
}

extern "C" fn sranddev() {
    srand(arc4random());
}

extern "C" fn srandomdev() {
    srandom(arc4random());
}

export_weak!(rand, srand, sranddev, random, srandom, srandomdev);
