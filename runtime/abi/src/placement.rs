//! Where a call's arguments and result travel, by the procedure call standard, AAPCS64.

use crate::layout::{Layout, larger};

/// How many registers of each kind carry arguments.
pub const REGISTERS: usize = 8;
/// The register that holds the address that a large result is written to.
pub const RESULT_ADDRESS: usize = 8;

/// Which kind of register a value takes, and how many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// Eight bytes in each.
    Integers(usize),
    /// One floating-point member in each.
    Vectors {
        /// From one to four.
        count: usize,
        /// In bytes.
        member_size: usize,
    },
    /// The address of a copy goes in its stead.
    Indirect,
}

impl Passing {
    /// How a value of this shape is passed, or returned.
    #[inline(always)]
    pub const fn of(layout: Layout) -> Self {
        match layout.float_size {
            Some(member_size) if layout.size <= 4 * member_size => {
                Self::Vectors { count: layout.size / member_size, member_size }
            }
            _ if layout.size <= 16 => Self::Integers(layout.size.div_ceil(8)),
            _ => Self::Indirect,
        }
    }
}

/// Where one value lies, or its address if it is [`Passing::Indirect`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In integer registers, from this one on.
    Integers(usize),
    /// One member in each vector register.
    Vectors {
        /// The first register.
        first: usize,
        /// In bytes.
        member_size: usize,
    },
    /// At this offset among the stack's arguments.
    Stack(usize),
}

/// Hands out places to a call's arguments, from first to last.
#[derive(Clone, Copy, Debug)]
pub struct Placer {
    /// The next integer register: the standard's NGRN.
    pub integer: usize,
    /// The next vector register: NSRN.
    pub vector: usize,
    /// The next offset on the stack: NSAA.
    pub stack: usize,
}

impl Placer {
    /// Before the first argument.
    pub const START: Self = Self { integer: 0, vector: 0, stack: 0 };

    /// Once a value fails to fit in its kind of register, no later value uses that kind.
    #[inline(always)]
    pub const fn argument(&mut self, layout: Layout) -> Place {
        let passing = Passing::of(layout);
        let layout = if matches!(passing, Passing::Indirect) { Layout::POINTER } else { layout };
        if let Passing::Vectors { count, member_size } = passing {
            let first = self.vector;
            self.vector += count;
            if self.vector <= REGISTERS {
                return Place::Vectors { first, member_size };
            }
        } else {
            let first = self.integer.next_multiple_of(layout.alignment.div_ceil(8));
            self.integer = first + layout.size.div_ceil(8);
            if self.integer <= REGISTERS {
                return Place::Integers(first);
            }
        }
        let offset = self.stack.next_multiple_of(larger(layout.alignment, 8));
        self.stack = offset + layout.size;
        Place::Stack(offset)
    }

    /// A result goes where a first argument would, unless it is large.
    pub const fn result(layout: Layout) -> Place {
        match Passing::of(layout) {
            Passing::Indirect => Place::Integers(RESULT_ADDRESS),
            _ => { Self::START }.argument(layout),
        }
    }
}

/// The registers that carry arguments and results.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Registers {
    /// q0 to q7.
    pub vectors: [u128; REGISTERS],
    /// x0 to x8.
    pub integers: [usize; REGISTERS + 1],
}

impl Place {
    /// Copies a value out of this place.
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

    /// Copies a value into this place.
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
