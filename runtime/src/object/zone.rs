//! Zones: allocators that the program supplies for its objects.

use core::ptr::{self, NonNull};

use crate::class::id::Obj;
use crate::class::metadata::{Imp, Text};
use crate::message::call::call;
use crate::message::thrown::Thrown;
use crate::platform::{self, stop};
use crate::refcount::side_table::{self, Record};

/// C's `malloc_zone_t`. Each function takes the zone, then its usual arguments.
#[repr(C)]
pub struct Zone {
    pub reserved: [usize; 2],
    pub size: Option<Imp>,
    pub malloc: Option<Imp>,
    pub calloc: Option<Imp>,
    pub valloc: Option<Imp>,
    pub free: Option<Imp>,
    pub realloc: Option<Imp>,
    pub destroy: Option<Imp>,
    pub name: Option<Text<'static>>,
}

impl Zone {
    fn address(&self) -> usize {
        ptr::from_ref(self) as usize
    }

    /// Disposal must find an object's zone, and the object has no header to keep it in.
    pub(super) fn adopt(&'static self, object: Obj) {
        let mut stripe = side_table::stripe(object.id()).lock();
        stripe.find_or_add(object.id()).zone = Some(NonNull::from(self).cast());
    }

    pub(super) fn of(record: &Record) -> Option<&'static Self> {
        // SAFETY: only `adopt` sets it, from a `&'static Zone`.
        record.zone.map(|zone| unsafe { zone.cast().as_ref() })
    }

    pub(crate) fn allocate(
        &self,
        count: usize,
        size: usize,
    ) -> Result<Option<NonNull<u8>>, Thrown> {
        let Some(calloc) = self.calloc else { stop!("zone {self:p} has no calloc function") };
        // SAFETY: these are the arguments that the header declares.
        unsafe { call(calloc, [self.address(), count, size]) }
            .map(|block| NonNull::new(block as *mut u8))
    }

    /// A zone cannot be asked for an alignment, so one that gives too little stops the program.
    pub(super) fn allocate_aligned(
        &self,
        size: usize,
        alignment: usize,
    ) -> Result<Option<NonNull<u8>>, Thrown> {
        let block = self.allocate(1, size)?;
        if block.is_some_and(|block| !block.addr().get().is_multiple_of(alignment)) {
            stop!(
                "zone {self:p} gave a block that is not aligned to {alignment}, as the ivars need"
            );
        }
        Ok(block)
    }

    /// # Safety
    /// The block is this zone's, and is not used again.
    pub(crate) unsafe fn free(&self, block: NonNull<u8>) -> Result<(), Thrown> {
        let Some(free) = self.free else { stop!("zone {self:p} has no free function") };
        // SAFETY: these are the arguments that the header declares.
        unsafe { call(free, [self.address(), block.as_ptr() as usize]) }.map(drop)
    }
}

/// The zone of the C heap. It has no `valloc`, `realloc` or `destroy`.
#[cfg_attr(target_os = "none", unsafe(no_mangle))]
pub extern "C" fn malloc_default_zone() -> &'static Zone {
    extern "C" fn size(_: &Zone, block: Option<NonNull<u8>>) -> usize {
        block.map_or(0, platform::block_size)
    }
    extern "C" fn calloc(_: &Zone, count: usize, size: usize) -> Option<NonNull<u8>> {
        platform::allocate(count.checked_mul(size)?)
    }
    extern "C" fn malloc(zone: &Zone, size: usize) -> Option<NonNull<u8>> {
        calloc(zone, 1, size)
    }
    unsafe extern "C" fn free(_: &Zone, block: Option<NonNull<u8>>) {
        // SAFETY: the program is done with a block of this zone.
        block.inspect(|&block| unsafe { platform::free(block) });
    }

    static ZONE: Zone = Zone {
        reserved: [0; _],
        size: Some(Imp::new(size as *const ())),
        malloc: Some(Imp::new(malloc as *const ())),
        calloc: Some(Imp::new(calloc as *const ())),
        valloc: None,
        free: Some(Imp::new(free as *const ())),
        realloc: None,
        destroy: None,
        name: Some(Text::new(c"DefaultMallocZone")),
    };
    &ZONE
}
