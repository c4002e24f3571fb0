//! A call of any shape, held as bytes: taken from registers, changed, and made again.
#![allow(unsafe_code)]

use alloc::sync::Arc;
use alloc::vec;
use core::arch::naked_asm;
use core::mem::offset_of;
use core::num::NonZeroUsize;

use bare_objc_abi::placement::{Place, Registers};
use bare_objc_abi::signature::{Signature, Slot};
use bare_objc_runtime::ffi::CallFrame;

use crate::define::*;

unsafe extern "C" {
    pub fn objc_msgSend();
}

#[derive(Clone, Default)]
pub struct Call {
    pub signature: Arc<Signature>,
    /// Each slot's value, at its offset. The heap aligns it for any type.
    values: Vec<u128>,
}

impl Call {
    pub fn new(signature: Arc<Signature>) -> Self {
        Self { values: vec![0; signature.storage_size / size_of::<u128>()], signature }
    }

    pub fn value(&self, slot: &Slot) -> &[u8] {
        &bytemuck::cast_slice(&self.values)[slot.offset..][..slot.size]
    }

    pub fn value_mut(&mut self, slot: &Slot) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.values)[slot.offset..][..slot.size]
    }

    /// The pointer in a slot. Zero if the slot is of another size.
    pub fn word(&self, slot: &Slot) -> usize {
        if slot.size == size_of::<usize>() { self.words(slot)[0] } else { 0 }
    }

    /// The slot is of a pointer's size.
    pub fn set_word(&mut self, slot: &Slot, word: usize) {
        self.words_mut(slot)[0] = word;
    }

    /// The value and its padding. Bytes have no known alignment, and so are slow to move.
    fn words(&self, slot: &Slot) -> &[usize] {
        &bytemuck::cast_slice(&self.values)[slot.offset / 8..][..slot.size.div_ceil(8)]
    }

    fn words_mut(&mut self, slot: &Slot) -> &mut [usize] {
        &mut bytemuck::cast_slice_mut(&mut self.values)[slot.offset / 8..][..slot.size.div_ceil(8)]
    }

    /// Takes the slot's value from its place.
    #[inline]
    fn fetch(&mut self, slot: &Slot, registers: &Registers, stack: &[u8]) {
        match (slot.place, self.words_mut(slot)) {
            (Place::Integers(register), [word]) => *word = registers.integers[register],
            (place, _) => place.read(registers, stack, self.value_mut(slot)),
        }
    }

    /// Puts the slot's value in its place.
    #[inline]
    fn deliver(&self, slot: &Slot, registers: &mut Registers, stack: &mut [u8]) {
        match (slot.place, self.words(slot)) {
            (Place::Integers(register), &[word]) => registers.integers[register] = word,
            (place, _) => place.write(registers, stack, self.value(slot)),
        }
    }

    /// Takes the arguments of a call that has been stopped.
    ///
    /// # Safety
    /// The call has this signature.
    pub unsafe fn capture(signature: Arc<Signature>, frame: &CallFrame) -> Self {
        let mut call = Self::new(signature.clone());
        let registers = Registers { vectors: frame.vectors, integers: frame.integers };
        // SAFETY: a call of this signature has that many bytes of arguments on the stack.
        let stack = unsafe { c_array(frame.stack_arguments().cast_const(), signature.stack_size) };
        for slot in &signature.slots[1..] {
            if slot.is_indirect {
                let mut address = [0; 8];
                slot.place.read(&registers, stack, &mut address);
                // SAFETY: the signature says that this argument is the address of such a value.
                call.value_mut(slot).copy_from_slice(unsafe {
                    c_array(usize::from_le_bytes(address) as _, slot.size)
                });
            } else {
                call.fetch(slot, &registers, stack);
            }
        }
        call
    }

    /// Leaves the result where the stopped call's maker will look for it.
    ///
    /// # Safety
    /// As for [`capture`](Self::capture).
    pub unsafe fn answer(&self, frame: &mut CallFrame) {
        let slot = &self.signature.slots[0];
        if slot.is_indirect {
            // SAFETY: the call has this signature, so x8 is the address for the result.
            return unsafe { copy_out(self.value(slot), frame.integers[8] as *mut u8) };
        }
        let mut registers = Registers::default();
        self.deliver(slot, &mut registers, &mut []);
        (frame.vectors, frame.integers) = (registers.vectors, registers.integers);
    }

    /// Calls the function, and keeps its result. It may change an argument passed by address.
    ///
    /// # Safety
    /// The function has this signature, and may be called with these arguments.
    pub unsafe fn make(&mut self, function: *const ()) -> Result<()> {
        let signature = self.signature.clone();
        let (mut registers, mut stack) = (Registers::default(), vec![0; signature.stack_size]);
        let values: *mut u8 = self.values.as_mut_ptr().cast();
        for (index, slot) in signature.slots.iter().enumerate() {
            if slot.is_indirect {
                slot.place.write(
                    &mut registers,
                    &mut stack,
                    &(values as usize + slot.offset).to_le_bytes(),
                );
            } else if index > 0 {
                self.deliver(slot, &mut registers, &mut stack);
            }
        }
        // SAFETY: the arguments are where the signature puts them, and the frame catches all.
        let thrown = unsafe { call_with(&mut registers, stack.as_ptr(), stack.len(), function) };
        if let Some(thrown) = thrown {
            // SAFETY: it is what the unwinder left after the mark.
            return Err(unsafe { Exception::from_register(thrown) });
        }
        let result = &signature.slots[0];
        if !result.is_indirect {
            self.fetch(result, &registers, &[]);
        }
        Ok(())
    }
}

/// Calls with these registers and stack bytes, of which there are a multiple of 16. Leaves the
/// result in the registers, and returns any exception.
#[unsafe(naked)]
unsafe extern "C" fn call_with(
    registers: &mut Registers,
    stack: *const u8,
    stack_size: usize,
    function: *const (),
) -> Option<NonZeroUsize> {
    naked_asm!(
        ".cfi_startproc",
        "stp x29, x30, [sp, #-32]!",
        "mov x29, sp",
        ".cfi_def_cfa x29, 32",
        ".cfi_offset x29, -32",
        ".cfi_offset x30, -24",
        "str x0, [x29, #16]",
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
        "stp x0, x1, [x10, #{integers}]",
        "stp q0, q1, [x10]",
        "stp q2, q3, [x10, #32]",
        "mov x0, x9",
        "mov sp, x29",
        "ldp x29, x30, [sp], #32",
        "ret",
        ".cfi_endproc",
        integers = const offset_of!(Registers, integers),
        mark = const ffi::CATCH_MARK,
    )
}
