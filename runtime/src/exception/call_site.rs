//! What the unwind tables say about one return address. They are parsed once for each.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::Release;

use super::eh_frame::{Function, Registers, Rules, STACK_POINTER};
use super::lsda::{self, LandingPad};
use crate::message::call::CATCH_MARK;
use crate::platform::atomic::load_dependent;
use crate::platform::lock::Lock;
use crate::platform::stop;
use crate::platform::table::Table;
use crate::refcount::autorelease::CLAIM_MARK;

pub struct CallSite {
    return_address: usize,
    pub kind: Kind,
}

#[repr(u8)] // a plain tag is quicker to read than a niche
pub enum Kind {
    /// Rust made the call, and takes any exception at this address.
    CatchMark(usize),
    /// The frame cannot be unwound: it is the kernel's, or was compiled with no tables.
    Opaque,
    Frame(Frame),
}

pub struct Frame {
    /// The caller's sp is this register plus this offset.
    base: (usize, isize),
    /// Where the caller's registers were saved, from its sp.
    saved: Vec<(usize, isize)>,
    pub landing_pad: Option<LandingPad>,
}

impl Frame {
    /// Turns this frame's registers into its caller's.
    ///
    /// # Safety
    /// `registers` are this frame's, and it is still on the stack.
    #[inline(always)]
    pub unsafe fn step_out(&self, registers: &mut Registers) {
        let caller_sp = registers[self.base.0].wrapping_add_signed(self.base.1);
        for &(slot, offset) in &self.saved {
            // SAFETY: `slot_of` gave the slot, and the tables say that the frame saved it there.
            unsafe {
                *registers.get_unchecked_mut(slot) =
                    *(caller_sp.wrapping_add_signed(offset) as *const usize)
            };
        }
        registers[STACK_POINTER] = caller_sp;
    }
}

/// Every site that has been parsed. There are no more of them than the image has calls.
static PARSED: Lock<Table<&'static CallSite>> = Lock::new(Table::new());
/// The last one used for each few bits of address, to be read with no lock.
static RECENT: [AtomicPtr<CallSite>; 256] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

/// # Safety
/// `return_address` follows a call in the image.
#[inline(always)]
pub unsafe fn at(return_address: usize) -> &'static CallSite {
    #[cold]
    #[inline(never)]
    unsafe fn find(return_address: usize, recent: &AtomicPtr<CallSite>) -> &'static CallSite {
        let mut parsed = PARSED.lock();
        let site = parsed.get(return_address).unwrap_or_else(|| {
            // SAFETY: the promise made to `at`.
            let kind = unsafe { parse(return_address) };
            let kind = kind.unwrap_or_else(|_| {
                stop!("the unwind tables for {return_address:#x} cannot be read")
            });
            *parsed.add(return_address, Box::leak(Box::new(CallSite { return_address, kind })))
        });
        recent.store(ptr::from_ref(site).cast_mut(), Release);
        site
    }

    let recent = &RECENT[return_address / 4 % RECENT.len()];
    // SAFETY: an entry is null or a leaked site, and `find` needs what this function is promised.
    unsafe {
        load_dependent!(recent)
            .as_ref()
            .filter(|site| site.return_address == return_address)
            .unwrap_or_else(|| find(return_address, recent))
    }
}

unsafe fn parse(return_address: usize) -> gimli::Result<Kind> {
    // A stack's first function is entered with nowhere to return to.
    if return_address == 0 {
        return Ok(Kind::Opaque);
    }
    // SAFETY: it is in the image's code, which is readable.
    let [next, after_next] = unsafe { *(return_address as *const [u32; 2]) };
    // A caller that claims its result says so first.
    let (mark, length) = if next == CLAIM_MARK { (after_next, 8) } else { (next, 4) };
    if mark & !0x1f == CATCH_MARK {
        return Ok(Kind::CatchMark(return_address + length));
    }
    let Some(function) = Function::around(return_address)? else { return Ok(Kind::Opaque) };
    let Some(Rules { base, offsets }) = function.rules()? else { return Ok(Kind::Opaque) };
    let saved = offsets
        .into_iter()
        .map(|offset| offset as isize)
        .enumerate()
        .filter(|&(_, offset)| offset != 0);
    let landing_pad = match function.lsda()? {
        // SAFETY: it is this function's table.
        Some(lsda) => unsafe { lsda::landing_pad(lsda, function.start(), function.call()) }?,
        None => None,
    };
    Ok(Kind::Frame(Frame { base, saved: saved.collect(), landing_pad }))
}
