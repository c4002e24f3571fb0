//! The atomics of a build for loom, which let it run the runtime's code unchanged.
//!
//! loom's own cannot be in a `static`, and are not the word that they stand for, as an isa must be.
//! Each of these is a plain word until a model [watches](watch) its address, and then loom's.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{self, Ordering};

type Modelled = loom::sync::atomic::AtomicU64;

thread_local! {
    /// loom runs all of a model's threads on one of the host's.
    static WATCHED: RefCell<HashMap<usize, Rc<Modelled>>> = RefCell::default();
}

/// Hands loom the word at `address`, which holds `value`, until [`forget_all`].
pub fn watch(address: usize, value: u64) {
    WATCHED.with_borrow_mut(|watched| watched.insert(address, Rc::new(Modelled::new(value))));
}

pub fn forget_all() {
    WATCHED.with_borrow_mut(HashMap::clear);
}

macro_rules! on_either {
    ($word:expr, $($operation:tt)*) => {{
        let address = core::ptr::from_ref($word) as usize;
        match WATCHED.with_borrow(|watched| watched.get(&address).cloned()) {
            Some(modelled) => modelled.$($operation)*,
            None => $word.0.$($operation)*,
        }
    }};
}

macro_rules! atomics {
    ($($name:ident($type:ty);)*) => {$(
        #[derive(Default)]
        #[repr(transparent)]
        pub struct $name(atomic::AtomicU64);

        #[allow(clippy::unnecessary_cast)]
        impl $name {
            pub const fn new(value: $type) -> Self {
                Self(atomic::AtomicU64::new(value as u64))
            }

            pub fn load(&self, order: Ordering) -> $type {
                on_either!(self, load(order)) as $type
            }

            pub fn store(&self, value: $type, order: Ordering) {
                on_either!(self, store(value as u64, order))
            }

            pub fn fetch_or(&self, bits: $type, order: Ordering) -> $type {
                on_either!(self, fetch_or(bits as u64, order)) as $type
            }

            pub fn compare_exchange(
                &self,
                old: $type,
                new: $type,
                success: Ordering,
                failure: Ordering,
            ) -> Result<$type, $type> {
                let outcome = on_either!(self, compare_exchange(old as u64, new as u64, success, failure));
                outcome.map(|seen| seen as $type).map_err(|seen| seen as $type)
            }

            pub fn compare_exchange_weak(
                &self,
                old: $type,
                new: $type,
                success: Ordering,
                failure: Ordering,
            ) -> Result<$type, $type> {
                self.compare_exchange(old, new, success, failure)
            }

            pub fn fetch_update(
                &self,
                success: Ordering,
                failure: Ordering,
                mut change: impl FnMut($type) -> Option<$type>,
            ) -> Result<$type, $type> {
                let change = |seen| change(seen as $type).map(|new| new as u64);
                let outcome = on_either!(self, fetch_update(success, failure, change));
                outcome.map(|seen| seen as $type).map_err(|seen| seen as $type)
            }
        }
    )*};
}

atomics! {
    AtomicU64(u64);
    AtomicUsize(usize);
}
