//! Building `@encode` strings at compile time.

use bare_objc_abi::layout::Layout;
use bare_objc_abi::placement::Passing;

/// A type's `@encode` string and its size. It exists only at compile time.
#[derive(Clone, Copy)]
pub struct Encoding {
    bytes: [u8; 256],
    length: usize,
    pub(super) size: usize,
    /// Whether the type is, or takes, a pointer that nothing vouches for.
    pub(crate) is_unchecked: bool,
}

impl Encoding {
    /// The encoding of a type that is laid out as `T`.
    pub const fn new<T>(text: &str) -> Self {
        assert!(align_of::<T>() <= 8, "a value aligned to more than 8 bytes cannot cross a call");
        Self { bytes: [0; _], length: 0, size: size_of::<T>(), is_unchecked: false }.then(text)
    }

    /// The string.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    /// The string, with zeros after it.
    #[doc(hidden)]
    pub const fn terminated<const SIZE: usize>(&self) -> [u8; SIZE] {
        *self.bytes.first_chunk().expect("a method's encoding is at most 255 bytes")
    }

    pub(crate) const fn then(mut self, text: &str) -> Self {
        assert!(self.length + text.len() < self.bytes.len(), "an encoding is at most 255 bytes");
        let (_, free) = self.bytes.split_at_mut(self.length);
        free.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        self.length += text.len();
        self
    }

    const fn then_type(mut self, other: &Self) -> Self {
        self.is_unchecked |= other.is_unchecked;
        self.then(other.as_str())
    }

    const fn then_number(self, number: usize) -> Self {
        let tens = if number >= 10 { self.then_number(number / 10) } else { self };
        tens.then("0123456789".split_at(number % 10).1.split_at(1).0)
    }

    pub(crate) const fn unchecked(self) -> Self {
        Self { is_unchecked: true, ..self }
    }

    pub(super) const fn pointer_to(pointee: &Self) -> Self {
        match pointee.as_str().as_bytes() {
            b"c" | b"C" => Self::new::<usize>("*"),
            _ => Self::new::<usize>("^").then_type(pointee),
        }
        .unchecked()
    }

    /// The same pointer, to a constant. As in C, `id` has no such form.
    pub(super) const fn to_constant(self) -> Self {
        match self.as_str().as_bytes() {
            b"@" => self,
            _ => Self::new::<usize>("r").then_type(&self),
        }
    }

    /// A block with its signature, so that an override cannot change that unnoticed.
    pub(crate) const fn block(result: &Self, mut arguments: &[Self]) -> Self {
        let mut block = Self::new::<usize>("@?<").then_type(result).then("@?");
        while let [argument, rest @ ..] = arguments {
            (block, arguments) = (block.then_type(argument), rest);
        }
        block.then(">")
    }

    /// A method's encoding, with the offsets that clang writes: `v20@0:8i16`.
    pub(crate) const fn method(result: &Self, mut arguments: &[Self]) -> Self {
        let (mut list, mut offset) = (Self::new::<()>("@0:8"), 16);
        while let [argument, rest @ ..] = arguments {
            (list, arguments) = (list.then_type(argument).then_number(offset), rest);
            offset += if argument.size < 4 { 4 } else { argument.size };
        }
        result.then_number(offset).then_type(&list)
    }

    /// The type's shape. Nothing that crosses a call is aligned to more than a word.
    pub(super) const fn layout(&self) -> Layout {
        let float_size = match Layout::of(self.as_str().as_bytes()) {
            Some(encoded) => encoded.float_size,
            None => None,
        };
        Layout { size: self.size, alignment: 8, float_size }
    }

    pub(super) const fn passing(&self) -> Passing {
        Passing::of(self.layout())
    }
}
