//! Reading the image's unwind tables: which function an address is in, and where its caller is.

use alloc::vec::Vec;

use gimli::{
    AArch64, BaseAddresses, EhFrame, EhFrameHdr, FrameDescriptionEntry, LittleEndian, Register,
    UnwindSection,
};

use super::lsda::Reader;

/// The registers that a call preserves: x19 to x30, d8 to d15, then sp.
pub type Registers = [usize; 21];
pub const FRAME_POINTER: usize = 10;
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

/// How to find a frame's caller, at one instruction of its function.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// The caller's sp is this register plus this offset.
    pub base: (usize, isize),
    /// For each register, its offset from the caller's sp, or 0 if it has not been saved.
    pub offsets: [i32; STACK_POINTER],
}

/// A function's entry in the tables, at one of its calls.
pub struct Function {
    entry: FrameDescriptionEntry<Reader>,
    frames: EhFrame<Reader>,
    bases: BaseAddresses,
    call: u64,
}

impl Function {
    pub fn around(return_address: usize) -> gimli::Result<Option<Self>> {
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
        // The call may be its function's last instruction, so the return address may be outside it.
        let call = (return_address as u64).wrapping_sub(1);
        match table.fde_for_address(&frames, &bases, call, EhFrame::cie_from_offset) {
            Err(gimli::Error::NoUnwindInfoForAddress) => Ok(None),
            entry => Ok(Some(Self { entry: entry?, frames, bases, call })),
        }
    }

    pub fn start(&self) -> usize {
        self.entry.initial_address() as usize
    }

    pub fn call(&self) -> usize {
        self.call as usize
    }

    /// The address of its table of landing pads.
    pub fn lsda(&self) -> gimli::Result<Option<usize>> {
        self.entry.lsda().map(|lsda| Ok(lsda.direct()? as usize)).transpose()
    }

    /// Follows the call frame instructions up to the call. gimli's own interpreter keeps every kind
    /// of rule for every register, in three times the code; clang saves registers in just one way.
    pub fn rules(&self) -> gimli::Result<Option<Rules>> {
        use gimli::CallFrameInstruction::*;
        const UNKNOWN: usize = usize::MAX;
        let Self { entry, frames, bases, call } = self;
        let (common, mut address) = (entry.cie(), entry.initial_address());
        let (mut rules, mut remembered) = (Rules::default(), Vec::new());
        for mut instructions in
            [common.instructions(frames, bases), entry.instructions(frames, bases)]
        {
            while address <= *call
                && let Some(instruction) = instructions.next()?
            {
                let mut save = |register, factored: i64| {
                    if let Some(offset) =
                        slot_of(register).and_then(|slot| rules.offsets.get_mut(slot))
                    {
                        *offset = (factored * common.data_alignment_factor()) as i32;
                    }
                };
                match instruction {
                    AdvanceLoc { delta } => {
                        address += u64::from(delta) * common.code_alignment_factor()
                    }
                    DefCfa { register, offset } => {
                        rules.base = (slot_of(register).unwrap_or(UNKNOWN), offset as isize)
                    }
                    DefCfaRegister { register } => {
                        rules.base.0 = slot_of(register).unwrap_or(UNKNOWN)
                    }
                    DefCfaOffset { offset } => rules.base.1 = offset as isize,
                    Offset { register, factored_offset } => save(register, factored_offset as i64),
                    OffsetExtendedSf { register, factored_offset } => {
                        save(register, factored_offset)
                    }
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
        // A frame that did not save its return address is the first of its stack.
        Ok((rules.base.0 != UNKNOWN && rules.offsets[LINK_REGISTER] != 0).then_some(rules))
    }
}

/// Where the function starts that has this return address in it.
pub fn function_start(return_address: usize) -> Option<usize> {
    Some(Function::around(return_address).ok()??.start())
}
