//! A call of any shape: taken from registers, changed, and made again.
//!
//! It is held as the registers themselves, and the signature only says where to find a value. So
//! what a signature leaves out, or makes too narrow, passes through untouched, as on a Mac.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::vec;
use core::arch::naked_asm;
use core::mem::offset_of;
use core::num::NonZeroUsize;

use bare_objc_abi::placement::{Place, RESULT_ADDRESS, Registers};
use bare_objc_abi::signature::{Signature, Slot};
use bare_objc_runtime::ffi::CallFrame;

use crate::algorithms::memo::Shared;
use crate::define::*;

unsafe extern "C" {
    pub fn objc_msgSend();
}

/// A value's number is its place among the signature's slots.
pub const RESULT: usize = 0;
pub const TARGET: usize = 1;
pub const SELECTOR: usize = 2;

const WORD: usize = size_of::<usize>();

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct ResultRegisters {
    vectors: [u128; 4],
    integers: [usize; 2],
}

impl ResultRegisters {
    fn among_all(&self) -> Registers {
        let mut all = Registers::default();
        all.vectors[..4].copy_from_slice(&self.vectors);
        all.integers[..2].copy_from_slice(&self.integers);
        all
    }

    fn out_of(Registers { vectors: [a, b, c, d, ..], integers: [x, y, ..] }: Registers) -> Self {
        Self { vectors: [a, b, c, d], integers: [x, y] }
    }
}

/// What does not travel in registers. Few calls have any.
#[derive(Clone, Default)]
struct Memory {
    stack: Vec<u8>,
    /// Each value that is passed by address, at its slot's offset, aligned for any type.
    large: Vec<u128>,
}

impl Memory {
    #[inline]
    fn for_signature(signature: &Signature) -> Option<Box<Self>> {
        let is_needed = signature.stack_size > 0 || signature.slots.iter().any(|it| it.is_indirect);
        is_needed.then(|| Self::zeroed(signature))
    }

    #[cold]
    fn zeroed(signature: &Signature) -> Box<Self> {
        let large = vec![0; signature.storage_size / size_of::<u128>()];
        Box::new(Self { stack: vec![0; signature.stack_size], large })
    }

    fn large(&self, slot: &Slot) -> &[u8] {
        &bytemuck::cast_slice(&self.large)[slot.offset..][..slot.size]
    }

    fn large_mut(&mut self, slot: &Slot) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.large)[slot.offset..][..slot.size]
    }
}

#[derive(Clone)]
pub struct Call {
    pub signature: Shared<Signature>,
    arguments: Registers,
    result: ResultRegisters,
    memory: Option<Box<Memory>>,
}

impl Default for Call {
    /// It has not even a result.
    fn default() -> Self {
        static NOTHING: Signature = Signature { slots: Vec::new(), stack_size: 0, storage_size: 0 };
        let (arguments, result) = Default::default();
        Self { signature: Shared::Kept(&NOTHING), arguments, result, memory: None }
    }
}

impl Call {
    #[inline]
    pub fn new(signature: Shared<Signature>) -> Self {
        Self { memory: Memory::for_signature(&signature), signature, ..Self::default() }
    }

    /// Takes the arguments of a call that has been stopped.
    ///
    /// # Safety
    /// The call has this signature.
    #[inline(always)]
    pub unsafe fn capture(signature: Shared<Signature>, frame: &CallFrame) -> Self {
        let mut memory = Memory::for_signature(&signature);
        let arguments = || Registers { vectors: frame.vectors, integers: frame.integers };
        if let Some(memory) = &mut memory {
            // SAFETY: a call of this signature has that many bytes of arguments on the stack.
            let stack = unsafe { c_array(frame.stack_arguments(), signature.stack_size) };
            memory.stack.copy_from_slice(stack);
            for slot in signature.slots[TARGET..].iter().filter(|slot| slot.is_indirect) {
                let mut address = [0; WORD];
                slot.place.read(&arguments(), stack, &mut address);
                // SAFETY: the signature says that this argument is the address of such a value.
                let value = unsafe { c_array(usize::from_le_bytes(address) as _, slot.size) };
                memory.large_mut(slot).copy_from_slice(value);
            }
        }
        Self { signature, arguments: arguments(), result: ResultRegisters::default(), memory }
    }

    /// Copies a value into bytes of its size.
    #[inline]
    pub fn read(&self, number: usize, value: &mut [u8]) {
        match (self.signature.slots[number].place, <&mut [u8; WORD]>::try_from(&mut *value)) {
            (Place::Integers(_), Ok(word)) if number == RESULT => {
                *word = self.result.integers[0].to_le_bytes();
            }
            (Place::Integers(at), Ok(word)) => *word = self.arguments.integers[at].to_le_bytes(),
            _ => self.read_any(number, value),
        }
    }

    #[inline(never)]
    fn read_any(&self, number: usize, value: &mut [u8]) {
        let slot = &self.signature.slots[number];
        match &self.memory {
            Some(memory) if slot.is_indirect => value.copy_from_slice(memory.large(slot)),
            _ if number == RESULT => slot.place.read(&self.result.among_all(), &[], value),
            Some(memory) => slot.place.read(&self.arguments, &memory.stack, value),
            None => slot.place.read(&self.arguments, &[], value),
        }
    }

    /// Replaces a value with bytes of its size.
    #[inline]
    pub fn write(&mut self, number: usize, value: &[u8]) {
        match (self.signature.slots[number].place, value.try_into().map(usize::from_le_bytes)) {
            (Place::Integers(_), Ok(word)) if number == RESULT => self.result.integers[0] = word,
            (Place::Integers(at), Ok(word)) => self.arguments.integers[at] = word,
            _ => self.write_any(number, value),
        }
    }

    #[inline(never)]
    fn write_any(&mut self, number: usize, value: &[u8]) {
        let slot = &self.signature.slots[number];
        match &mut self.memory {
            Some(memory) if slot.is_indirect => memory.large_mut(slot).copy_from_slice(value),
            _ if number == RESULT => {
                let mut all = self.result.among_all();
                slot.place.write(&mut all, &mut [], value);
                self.result = ResultRegisters::out_of(all);
            }
            Some(memory) => slot.place.write(&mut self.arguments, &mut memory.stack, value),
            None => slot.place.write(&mut self.arguments, &mut [], value),
        }
    }

    /// The value, which is of a pointer's size.
    #[inline]
    pub fn word(&self, number: usize) -> usize {
        let mut word = [0; WORD];
        self.read(number, &mut word);
        usize::from_le_bytes(word)
    }

    /// A message's first two registers, whatever the signature calls them.
    #[inline]
    pub fn addressee(&self) -> (Id, usize) {
        (self.arguments.integers[0] as Id, self.arguments.integers[1])
    }

    #[inline]
    pub fn address_to(&mut self, target: &Object, selector: Sel) {
        self.arguments.integers[0] = target.as_ptr() as usize;
        self.arguments.integers[1] = selector.name().as_ptr() as usize;
    }

    /// Takes the result of a call with the same signature.
    #[inline]
    pub fn adopt_result(&mut self, other: &Self) {
        self.result = other.result;
        if let (Some(own), Some(others)) = (&mut self.memory, &other.memory) {
            let slot = &self.signature.slots[RESULT];
            own.large_mut(slot).copy_from_slice(others.large(slot));
        }
    }

    /// Leaves the result where the stopped call's maker will look for it.
    ///
    /// # Safety
    /// As for [`capture`](Self::capture).
    #[inline]
    pub unsafe fn answer(&self, frame: &mut CallFrame) {
        if let Some(memory) = &self.memory
            && let slot @ Slot { is_indirect: true, .. } = &self.signature.slots[RESULT]
        {
            // SAFETY: the call has this signature, so x8 is the address for the result.
            unsafe { copy_out(memory.large(slot), frame.integers[RESULT_ADDRESS] as *mut u8) };
        }
        frame.vectors[..4].copy_from_slice(&self.result.vectors);
        frame.integers[..2].copy_from_slice(&self.result.integers);
    }

    /// Calls the function, and keeps its result. It may change an argument passed by address.
    ///
    /// # Safety
    /// The function has this signature, and may be called with these arguments.
    #[inline]
    pub unsafe fn make(&mut self, function: *const ()) -> Result<()> {
        let mut stack: &[u8] = &[];
        if let Some(memory) = &mut self.memory {
            let large = memory.large.as_mut_ptr() as usize;
            for slot in self.signature.slots.iter().filter(|slot| slot.is_indirect) {
                let address = (large + slot.offset).to_le_bytes();
                slot.place.write(&mut self.arguments, &mut memory.stack, &address);
            }
            stack = &memory.stack;
        }
        // SAFETY: the arguments are where the signature puts them, and the frame catches all.
        let thrown = unsafe {
            call_with(&self.arguments, stack.as_ptr(), stack.len(), function, &mut self.result)
        };
        // SAFETY: it is what the unwinder left after the mark.
        thrown.map_or(Ok(()), |thrown| Err(unsafe { Exception::from_register(thrown) }))
    }
}

/// Calls with these registers and stack bytes, of which there are a multiple of 16. Returns any
/// exception.
#[unsafe(naked)]
unsafe extern "C" fn call_with(
    registers: &Registers,
    stack: *const u8,
    stack_size: usize,
    function: *const (),
    result: &mut ResultRegisters,
) -> Option<NonZeroUsize> {
    naked_asm!(
        ".cfi_startproc",
        "stp x29, x30, [sp, #-32]!",
        "mov x29, sp",
        ".cfi_def_cfa x29, 32",
        ".cfi_offset x29, -32",
        ".cfi_offset x30, -24",
        "str x4, [x29, #16]",
        "mov x16, x3",
        "2: cbz x2, 3f",
        "sub x2, x2, #16",
        "ldr q0, [x1, x2]",
        "str q0, [sp, #-16]!",
        "b 2b",
        "3: ldp q0, q1, [x0]",
        "ldp q2, q3, [x0, #32]",
        "ldp q4, q5, [x0, #64]",
        "ldp q6, q7, [x0, #96]",
        "ldr x8, [x0, #{integers} + 64]",
        "ldp x6, x7, [x0, #{integers} + 48]",
        "ldp x4, x5, [x0, #{integers} + 32]",
        "ldp x2, x3, [x0, #{integers} + 16]",
        "ldp x0, x1, [x0, #{integers}]",
        "blr x16",
        ".inst {mark} | 9",
        "ldr x10, [x29, #16]",
        "stp x0, x1, [x10, #{result_integers}]",
        "stp q0, q1, [x10]",
        "stp q2, q3, [x10, #32]",
        "mov x0, x9",
        "mov sp, x29",
        "ldp x29, x30, [sp], #32",
        "ret",
        ".cfi_endproc",
        integers = const offset_of!(Registers, integers),
        result_integers = const offset_of!(ResultRegisters, integers),
        mark = const ffi::CATCH_MARK,
    )
}
