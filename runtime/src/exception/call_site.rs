//! What the unwind tables say about one return address. They are parsed once for each.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::Release;

use gimli::{
    AArch64, BaseAddresses, EhFrame, EhFrameHdr, FrameDescriptionEntry, LittleEndian, Register,
    UnwindSection,
};

use super::lsda::{self, LandingPad, Reader};
use crate::message::call::CATCH_MARK;
use crate::platform::atomic::load_dependent;
use crate::platform::lock::Lock;
use crate::platform::stop;
use crate::platform::table::Table;
use crate::refcount::autorelease::CLAIM_MARK;

/// The registers that a call preserves: x19 to x30, d8 to d15, then sp.
pub type Registers = [usize; 21];
pub const LINK_REGISTER: usize = 11;
pub const STACK_POINTER: usize = 20;

fn slot_of(register: Register) -> Option<usize> {
    match register {
        Register(number @ 19..=30) => Some(usize::from(number) - 19),
        Register(number @ 72..=79) => Some(usize::from(number) - 72 + 12),
        AArch64::SP => Some(STACK_POINTER),
        _ => None,
    }
}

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

/// How to find a frame's caller, at one instruction of its function.
#[derive(Clone, Copy, Default)]
struct Rules {
    base: (Option<usize>, isize),
    /// For each register, its offset from the caller's sp, or 0 if it has not been saved.
    offsets: [i32; STACK_POINTER],
}

/// Follows a function's call frame instructions up to `call`. gimli's own interpreter keeps every
/// kind of rule for every register, in three times the code; clang saves registers in just one way.
fn rules_at(
    call: u64,
    function: &FrameDescriptionEntry<Reader>,
    frames: &EhFrame<Reader>,
    bases: &BaseAddresses,
) -> gimli::Result<Option<Rules>> {
    use gimli::CallFrameInstruction::*;
    let (common, mut address) = (function.cie(), function.initial_address());
    let (mut rules, mut remembered) = (Rules::default(), Vec::new());
    for mut instructions in
        [common.instructions(frames, bases), function.instructions(frames, bases)]
    {
        while address <= call
            && let Some(instruction) = instructions.next()?
        {
            let mut save = |register, factored: i64| {
                if let Some(offset) = slot_of(register).and_then(|slot| rules.offsets.get_mut(slot))
                {
                    *offset = (factored * common.data_alignment_factor()) as i32;
                }
            };
            match instruction {
                AdvanceLoc { delta } => {
                    address += u64::from(delta) * common.code_alignment_factor()
                }
                DefCfa { register, offset } => rules.base = (slot_of(register), offset as isize),
                DefCfaRegister { register } => rules.base.0 = slot_of(register),
                DefCfaOffset { offset } => rules.base.1 = offset as isize,
                Offset { register, factored_offset } => save(register, factored_offset as i64),
                OffsetExtendedSf { register, factored_offset } => save(register, factored_offset),
                Restore { register } | SameValue { register } | Undefined { register } => {
                    save(register, 0)
                }
                RememberState => remembered.push(rules),
                RestoreState => rules = remembered.pop().unwrap_or_default(),
                Nop => {}
                _ => return Ok(None),
            }
        }
    }
    Ok(Some(rules))
}

/// A function's entry in the image's unwind tables, with what is needed to read it.
struct Tables {
    function: FrameDescriptionEntry<Reader>,
    frames: EhFrame<Reader>,
    bases: BaseAddresses,
}

fn tables_for(call: u64) -> gimli::Result<Option<Tables>> {
    unsafe extern "C" {
        static __eh_frame_hdr_start: u8;
        static __eh_frame_hdr_end: u8;
        static __eh_frame_start: u8;
        static __eh_frame_end: u8;
    }
    // SAFETY: the link script bounds each section with these symbols.
    let (header, frames) = unsafe {
        let between = |start: *const u8, end: *const u8| {
            core::slice::from_raw_parts(start, end as usize - start as usize)
        };
        (
            between(&raw const __eh_frame_hdr_start, &raw const __eh_frame_hdr_end),
            between(&raw const __eh_frame_start, &raw const __eh_frame_end),
        )
    };
    if header.is_empty() {
        return Ok(None);
    }
    let bases = BaseAddresses::default()
        .set_eh_frame_hdr(header.as_ptr() as u64)
        .set_eh_frame(frames.as_ptr() as u64);
    let frames: EhFrame<Reader> = EhFrame::new(frames, LittleEndian);
    let header = EhFrameHdr::new(header, LittleEndian).parse(&bases, 8)?;
    let Some(table) = header.table() else { return Ok(None) };
    match table.fde_for_address(&frames, &bases, call, EhFrame::cie_from_offset) {
        Err(gimli::Error::NoUnwindInfoForAddress) => Ok(None),
        function => Ok(Some(Tables { function: function?, frames, bases })),
    }
}

/// The call may be its function's last instruction, so the return address may be outside it.
fn call_before(return_address: usize) -> u64 {
    (return_address as u64).wrapping_sub(1)
}

pub fn function_start(return_address: usize) -> Option<usize> {
    Some(tables_for(call_before(return_address)).ok()??.function.initial_address() as usize)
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
    let call = call_before(return_address);
    let Some(Tables { function, frames, bases }) = tables_for(call)? else {
        return Ok(Kind::Opaque);
    };
    // A frame that did not save its return address is the first of its stack.
    let rules = rules_at(call, &function, &frames, &bases)?
        .filter(|rules| rules.offsets[LINK_REGISTER] != 0);
    let Some(Rules { base: (Some(register), distance), offsets }) = rules else {
        return Ok(Kind::Opaque);
    };
    let saved = offsets
        .into_iter()
        .map(|offset| offset as isize)
        .enumerate()
        .filter(|&(_, offset)| offset != 0);
    let (base, saved) = ((register, distance), saved.collect());
    let landing_pad = match function.lsda() {
        // SAFETY: it is this function's table.
        Some(lsda) => unsafe {
            lsda::landing_pad(
                lsda.direct()? as usize,
                function.initial_address() as usize,
                call as usize,
            )
        }?,
        None => None,
    };
    Ok(Kind::Frame(Frame { base, saved, landing_pad }))
}
