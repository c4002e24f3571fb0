//! Where a call's arguments and result travel, by the procedure call standard, AAPCS64.

use alloc::ffi::CString;
use alloc::vec::Vec;

use super::encoding::{self, Layout};

const REGISTERS: usize = 8;
/// Holds the address that a large result is written to.
const RESULT_ADDRESS: usize = 8;

/// The registers that carry arguments and results: q0 to q7, then x0 to x8.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Registers {
    pub vectors: [u128; REGISTERS],
    pub integers: [usize; REGISTERS + 1],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// In integer registers, from this one on.
    Integers(usize),
    /// One member in each vector register, from `first` on.
    Vectors { first: usize, member_size: usize },
    /// At this offset among the stack's arguments.
    Stack(usize),
}

impl Place {
    pub fn read(self, registers: &Registers, stack: &[u8], value: &mut [u8]) {
        match self {
            Self::Integers(first) => {
                for (piece, register) in value.chunks_mut(8).zip(&registers.integers[first..]) {
                    piece.copy_from_slice(&register.to_le_bytes()[..piece.len()]);
                }
            }
            Self::Vectors { first, member_size } => {
                for (piece, register) in
                    value.chunks_mut(member_size).zip(&registers.vectors[first..])
                {
                    piece.copy_from_slice(&register.to_le_bytes()[..piece.len()]);
                }
            }
            Self::Stack(offset) => value.copy_from_slice(&stack[offset..][..value.len()]),
        }
    }

    pub fn write(self, registers: &mut Registers, stack: &mut [u8], value: &[u8]) {
        match self {
            Self::Integers(first) => {
                for (piece, register) in value.chunks(8).zip(&mut registers.integers[first..]) {
                    *register = widen(piece) as usize;
                }
            }
            Self::Vectors { first, member_size } => {
                for (piece, register) in
                    value.chunks(member_size).zip(&mut registers.vectors[first..])
                {
                    *register = widen(piece);
                }
            }
            Self::Stack(offset) => stack[offset..][..value.len()].copy_from_slice(value),
        }
    }
}

/// The number whose low bytes these are.
pub fn widen(bytes: &[u8]) -> u128 {
    bytes.iter().rfold(0, |sum, &byte| sum << 8 | u128::from(byte))
}

/// An argument or a result.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub encoding: CString,
    pub size: usize,
    pub place: Place,
    /// The place holds the address of the value, and not the value.
    pub is_indirect: bool,
    /// Where an invocation keeps the value: a multiple of 16.
    pub offset: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    /// The result, then the arguments.
    pub slots: Vec<Slot>,
    /// The bytes of argument that go on the stack: a multiple of 16.
    pub stack_size: usize,
    /// The bytes that an invocation needs for all the values.
    pub storage_size: usize,
}

impl Signature {
    /// Reads a method's encoding, with or without its frame offsets.
    pub fn parse(mut rest: &[u8]) -> Option<Self> {
        let (mut signature, mut free) = (Self::default(), Free::default());
        while signature.slots.is_empty() || !rest.is_empty() {
            let start = rest;
            let mut layout = encoding::take_type(&mut rest)?;
            let text = &start[..start.len() - rest.len()];
            rest = &rest[rest.iter().take_while(|byte| b"+-0123456789".contains(byte)).count()..];
            if encoding::unqualified(text).starts_with(b"[") {
                layout = Layout::POINTER;
            }
            let (place, is_indirect) = match signature.slots.len() {
                0 => place_result(layout),
                _ => free.place(layout),
            };
            let (encoding, offset) = (CString::new(text).ok()?, signature.storage_size);
            signature.slots.push(Slot { encoding, size: layout.size, place, is_indirect, offset });
            signature.storage_size += layout.size.next_multiple_of(16);
        }
        signature.stack_size = free.stack.next_multiple_of(16);
        Some(signature)
    }
}

fn place_result(layout: Layout) -> (Place, bool) {
    match Free::default().place(layout) {
        (_, true) => (Place::Integers(RESULT_ADDRESS), true),
        direct => direct,
    }
}

/// The next register of each kind, and the next offset on the stack.
#[derive(Default)]
struct Free {
    integer: usize,
    vector: usize,
    stack: usize,
}

impl Free {
    /// Once a value fails to fit in its kind of register, no later value uses that kind.
    fn place(&mut self, layout: Layout) -> (Place, bool) {
        let in_registers = match layout.float_size {
            Some(member_size) if layout.size <= 4 * member_size => {
                let first = self.vector;
                self.vector += layout.size / member_size;
                (self.vector <= REGISTERS).then_some(Place::Vectors { first, member_size })
            }
            _ if layout.size > 16 => return (self.place(Layout::POINTER).0, true),
            _ => {
                let first = self.integer.next_multiple_of(layout.alignment.div_ceil(8));
                self.integer = first + layout.size.div_ceil(8);
                (self.integer <= REGISTERS).then_some(Place::Integers(first))
            }
        };
        let on_stack = || {
            let offset = self.stack.next_multiple_of(layout.alignment.max(8));
            self.stack = offset + layout.size;
            Place::Stack(offset)
        };
        (in_registers.unwrap_or_else(on_stack), false)
    }
}
