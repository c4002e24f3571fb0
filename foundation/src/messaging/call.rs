//! A call of any shape: taken from registers, changed, and made again.
//!
//! It is held as the registers themselves, and the signature only says where to find a value. So
//! what a signature leaves out, or makes too narrow, passes through untouched, as on a Mac.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::vec;
use core::arch::naked_asm;
use core::cell::Cell;
use core::mem::offset_of;
use core::num::NonZeroUsize;

use bare_objc_abi::placement::{Place, REGISTERS, RESULT_ADDRESS, Registers};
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

/// The first few registers of each kind.
#[repr(C)]
struct Bank<const VECTORS: usize, const INTEGERS: usize> {
    vectors: Cell<[u128; VECTORS]>,
    integers: [Cell<usize>; INTEGERS],
}

type ArgumentBank = Bank<REGISTERS, { REGISTERS + 1 }>;
type ResultBank = Bank<4, 2>;

impl<const VECTORS: usize, const INTEGERS: usize> Bank<VECTORS, INTEGERS> {
    #[inline(always)]
    const fn zeroed() -> Self {
        Self { vectors: Cell::new([0; _]), integers: [const { Cell::new(0) }; _] }
    }

    #[inline(always)]
    fn load(&self, vectors: &[u128; REGISTERS], integers: &[usize; REGISTERS + 1]) {
        self.vectors.set(core::array::from_fn(|index| vectors[index]));
        self.integers.iter().zip(integers).for_each(|(own, &word)| own.set(word));
    }

    #[inline(always)]
    fn store(&self, vectors: &mut [u128; REGISTERS], integers: &mut [usize; REGISTERS + 1]) {
        vectors[..VECTORS].copy_from_slice(&self.vectors.get());
        self.integers.iter().zip(integers).for_each(|(own, word)| *word = own.get());
    }

    fn among_all(&self) -> Registers {
        let mut all = Registers::default();
        self.store(&mut all.vectors, &mut all.integers);
        all
    }

    fn write(&self, place: Place, stack: &mut [u8], value: &[u8]) {
        let mut all = self.among_all();
        place.write(&mut all, stack, value);
        self.load(&all.vectors, &all.integers);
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
    #[cold]
    fn zeroed(signature: &Signature) -> Box<Storage<Self>> {
        let large = vec![0; signature.storage_size / size_of::<u128>()];
        Box::new(Storage::new(Self { stack: vec![0; signature.stack_size], large }))
    }

    fn large(&self, slot: &Slot) -> &[u8] {
        &bytemuck::cast_slice(&self.large)[slot.offset..][..slot.size]
    }

    fn large_mut(&mut self, slot: &Slot) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.large)[slot.offset..][..slot.size]
    }
}

/// It is changed through a shared reference, as the function that it calls may come back to it.
pub struct Call {
    pub signature: Shared<Signature>,
    arguments: ArgumentBank,
    result: ResultBank,
    memory: Option<Box<Storage<Memory>>>,
}

impl Call {
    /// All its values are zero.
    #[inline(always)]
    pub fn new(signature: Shared<Signature>) -> Self {
        let memory = signature.uses_memory.then(|| Memory::zeroed(&signature));
        Self { signature, arguments: Bank::zeroed(), result: Bank::zeroed(), memory }
    }

    /// Takes the arguments of a call that has been stopped.
    ///
    /// # Safety
    /// That call has this one's signature.
    #[inline(always)]
    pub unsafe fn capture(&self, frame: &CallFrame) {
        self.arguments.load(&frame.vectors, &frame.integers);
        let Some(memory) = &self.memory else { return };
        // SAFETY: a call of this signature has that many bytes of arguments on the stack.
        let stack = unsafe { c_array(frame.stack_arguments(), self.signature.stack_size) };
        memory.write(|memory| memory.stack.copy_from_slice(stack));
        for slot in self.signature.slots[TARGET..].iter().filter(|slot| slot.is_indirect) {
            let mut address = [0; WORD];
            slot.place.read(&self.arguments.among_all(), stack, &mut address);
            // SAFETY: the signature says that this argument is the address of such a value.
            let value = unsafe { c_array(usize::from_le_bytes(address) as _, slot.size) };
            memory.write(|memory| memory.large_mut(slot).copy_from_slice(value));
        }
    }

    /// The register that is all there is to a value, as with most.
    #[inline(always)]
    fn sole_register(&self, number: usize) -> Option<&Cell<usize>> {
        match self.signature.slots[number] {
            Slot { place: Place::Integers(_), size: WORD, .. } if number == RESULT => {
                self.result.integers.first()
            }
            Slot { place: Place::Integers(at), size: WORD, .. } => self.arguments.integers.get(at),
            _ => None,
        }
    }

    /// Copies a value into bytes of its size.
    #[inline(always)]
    pub fn read(&self, number: usize, value: &mut [u8]) {
        match (self.sole_register(number), value.first_chunk_mut()) {
            (Some(register), Some(word)) => *word = register.get().to_le_bytes(),
            _ => self.read_any(number, value),
        }
    }

    #[inline(never)]
    fn read_any(&self, number: usize, value: &mut [u8]) {
        let slot = &self.signature.slots[number];
        match (&self.memory, slot.place) {
            (Some(memory), _) if slot.is_indirect => {
                memory.read(|memory| value.copy_from_slice(memory.large(slot)));
            }
            (Some(memory), Place::Stack(at)) => {
                memory.read(|memory| value.copy_from_slice(&memory.stack[at..][..slot.size]));
            }
            (_, place) if number == RESULT => place.read(&self.result.among_all(), &[], value),
            (_, place) => place.read(&self.arguments.among_all(), &[], value),
        }
    }

    /// Replaces a value with bytes of its size.
    #[inline(always)]
    pub fn write(&self, number: usize, value: &[u8]) {
        match (self.sole_register(number), value.first_chunk()) {
            (Some(register), Some(&word)) => register.set(usize::from_le_bytes(word)),
            _ => self.write_any(number, value),
        }
    }

    #[inline(never)]
    fn write_any(&self, number: usize, value: &[u8]) {
        let slot = &self.signature.slots[number];
        match (&self.memory, slot.place) {
            (Some(memory), _) if slot.is_indirect => {
                memory.write(|memory| memory.large_mut(slot).copy_from_slice(value));
            }
            (Some(memory), Place::Stack(at)) => {
                memory.write(|memory| memory.stack[at..][..slot.size].copy_from_slice(value));
            }
            (_, place) if number == RESULT => self.result.write(place, &mut [], value),
            (_, place) => self.arguments.write(place, &mut [], value),
        }
    }

    /// The value, which is of a pointer's size.
    pub fn word(&self, number: usize) -> usize {
        let mut word = [0; WORD];
        self.read(number, &mut word);
        usize::from_le_bytes(word)
    }

    /// A message's first register, whatever the signature calls it.
    #[inline(always)]
    pub fn target(&self) -> &Cell<usize> {
        &self.arguments.integers[0]
    }

    /// A message's second.
    #[inline(always)]
    pub fn selector(&self) -> &Cell<usize> {
        &self.arguments.integers[1]
    }

    pub fn clear_result(&self) {
        self.result.load(&[0; _], &[0; _]);
        self.write(RESULT, &vec![0; self.signature.slots[RESULT].size]);
    }

    /// Leaves the result where the stopped call's maker will look for it.
    ///
    /// # Safety
    /// As for [`capture`](Self::capture).
    #[inline(always)]
    pub unsafe fn answer(&self, frame: &mut CallFrame) {
        if let Some(memory) = &self.memory
            && let slot @ Slot { is_indirect: true, .. } = &self.signature.slots[RESULT]
        {
            let address = frame.integers[RESULT_ADDRESS] as *mut u8;
            // SAFETY: the call has this signature, so x8 is the address for the result.
            memory.read(|memory| unsafe { copy_out(memory.large(slot), address) });
        }
        self.result.store(&mut frame.vectors, &mut frame.integers);
    }

    /// Calls the function, and keeps its result.
    ///
    /// # Safety
    /// The function has this signature, and may be called with these arguments.
    #[inline(always)]
    pub unsafe fn make(&self, function: *const ()) -> Result<()> {
        // SAFETY: the stack is empty only if the signature puts nothing there.
        unsafe {
            match &self.memory {
                None => self.make_with(&[], function),
                Some(memory) => self.make_from(memory, function),
            }
        }
    }

    /// The function may change what is passed by address, so it is given a copy.
    ///
    /// # Safety
    /// As for [`make`](Self::make).
    #[cold]
    unsafe fn make_from(&self, memory: &Storage<Memory>, function: *const ()) -> Result<()> {
        let (mut copy, slots) = (memory.read(Memory::clone), &self.signature.slots);
        let large = copy.large.as_mut_ptr() as usize;
        for slot in slots.iter().filter(|slot| slot.is_indirect) {
            self.arguments.write(slot.place, &mut copy.stack, &(large + slot.offset).to_le_bytes());
        }
        // SAFETY: the copy has the signature's stack, and outlasts the call.
        unsafe { self.make_with(&copy.stack, function) }?;
        let result = &slots[RESULT];
        memory.write(|memory| memory.large_mut(result).copy_from_slice(copy.large(result)));
        Ok(())
    }

    /// # Safety
    /// The function may be called with these registers and this stack.
    #[inline(always)]
    unsafe fn make_with(&self, stack: &[u8], function: *const ()) -> Result<()> {
        // SAFETY: a signature's stack is a multiple of 16, and the frame catches what is thrown.
        let thrown = unsafe {
            call_with(&self.arguments, stack.as_ptr(), stack.len(), function, &self.result)
        };
        // SAFETY: it is what the unwinder left after the mark.
        thrown.map_or(Ok(()), |thrown| Err(unsafe { Exception::from_register(thrown) }))
    }
}

/// Calls with these registers and stack bytes, of which there are a multiple of 16. Returns any
/// exception.
#[unsafe(naked)]
unsafe extern "C" fn call_with(
    registers: &ArgumentBank,
    stack: *const u8,
    stack_size: usize,
    function: *const (),
    result: &ResultBank,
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
        integers = const offset_of!(ArgumentBank, integers),
        result_integers = const offset_of!(ResultBank, integers),
        mark = const ffi::CATCH_MARK,
    )
}
