//! The size and shape of the C type that an `@encode` string describes.

use crate::encoding::{self, Fields, Type};

/// No real type nests deeper, and measuring one recurses.
const MAX_DEPTH: usize = 64;
const MAX_SIZE: usize = u32::MAX as usize;

/// All that a call needs to know about a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// As `sizeof` gives it.
    pub size: usize,
    /// As `_Alignof` gives it.
    pub alignment: usize,
    /// If the type is made of one floating-point type and nothing else, that type's size.
    pub float_size: Option<usize>,
}

impl Layout {
    /// That of any pointer.
    pub const POINTER: Self = Self { size: 8, alignment: 8, float_size: None };
    const EMPTY: Self = Self { size: 0, alignment: 1, float_size: None };

    /// That of the first type in `encoding`. `None` if it is not well formed, or takes 4 GiB.
    #[doc(alias = "NSGetSizeAndAlignment")]
    pub const fn of(encoding: &[u8]) -> Option<Self> {
        Self::nested(encoding::split_type(encoding).0, 0)
    }

    const fn nested(encoding: &[u8], depth: usize) -> Option<Self> {
        let (Some(kind), ..MAX_DEPTH) = (Type::of(encoding), depth) else { return None };
        match kind {
            Type::Unknown | Type::Simple(encoding::Simple { size: 0, .. }) => Some(Self::EMPTY),
            Type::Simple(encoding::Simple { size, is_float, .. }) => {
                let float_size = if is_float { Some(size) } else { None };
                Some(Self { size, alignment: size, float_size })
            }
            Type::Object(_) | Type::Block(_) => Some(Self::POINTER),
            Type::Pointer(pointee) => match Self::nested(pointee, depth + 1) {
                Some(_) => Some(Self::POINTER),
                None => None,
            },
            Type::Complex(half) => Self::repeated(half, 2, depth + 1),
            Type::Array(count, element) => Self::repeated(element, count, depth + 1),
            Type::Struct(_, fields) => Self::record(fields, false, depth + 1),
            Type::Union(_, fields) => Self::record(fields, true, depth + 1),
            Type::BitField(_) => None,
        }
    }

    const fn repeated(element: &[u8], count: usize, depth: usize) -> Option<Self> {
        let Some(element) = Self::nested(element, depth) else { return None };
        element.resized(element.size.saturating_mul(count))
    }

    const fn record(mut fields: Fields, is_union: bool, depth: usize) -> Option<Self> {
        let (mut whole, mut used_bits) = (Self::EMPTY, 0usize);
        while let Some(field) = fields.next_type() {
            if is_union {
                used_bits = 0;
            }
            if let Some(Type::BitField(width @ ..=64)) = Type::of(field) {
                // An encoding leaves out a bit-field's type, so take the usual one.
                let unit = if width > 32 { 64 } else { 32 };
                if width == 0 || used_bits % unit + width > unit {
                    used_bits = used_bits.next_multiple_of(unit);
                }
                used_bits += width;
                let size = used_bits.div_ceil(8);
                whole = whole.with_member(Self { size, alignment: unit / 8, float_size: None }, 0);
            } else {
                let Some(member) = Self::nested(field, depth) else { return None };
                let offset = used_bits.div_ceil(8).next_multiple_of(member.alignment);
                used_bits = (offset + member.size) * 8;
                whole = whole.with_member(member, offset);
            }
        }
        whole.resized(whole.size.next_multiple_of(whole.alignment))
    }

    const fn resized(self, size: usize) -> Option<Self> {
        if size <= MAX_SIZE { Some(Self { size, ..self }) } else { None }
    }

    const fn with_member(self, member: Self, offset: usize) -> Self {
        let float_size = match (self.float_size, member.float_size) {
            _ if self.size == 0 => member.float_size,
            _ if member.size == 0 => self.float_size,
            (Some(so_far), Some(next)) if so_far == next => Some(next),
            _ => None,
        };
        let size = larger(self.size, offset + member.size);
        Self { size, alignment: larger(self.alignment, member.alignment), float_size }
    }
}

/// `Ord::max` is not `const`.
pub(crate) const fn larger(one: usize, other: usize) -> usize {
    if one > other { one } else { other }
}
