//! Format strings, with their arguments in a `va_list`.
#![allow(unsafe_code)]

use alloc::string::String;

use super::concrete::{chars, string};
use super::creating::holding;
use super::string::NSString;
use crate::algorithms::format::{self, Arguments, Kind};
use crate::algorithms::utf16;
use crate::define::*;

/// The arguments of a [`Format`], which the formatter reads only as its template says.
struct Described(ffi::VaList);

impl Arguments for Described {
    type Error = Exception;

    fn next(&mut self, kind: Kind) -> u64 {
        // SAFETY: the template says that the next argument is of this kind.
        unsafe {
            match kind {
                Kind::Word => self.0.word() as u64,
                Kind::Double => self.0.float(),
            }
        }
    }

    fn push_description(&mut self, out: &mut Vec<u16>, object: usize) -> Result<()> {
        // SAFETY: the format says that this argument is an object.
        push_description(out, unsafe { Object::from_ptr(object as Id) })
    }

    fn terminated<T: Copy + Default + PartialEq>(&self, address: usize, limit: usize) -> &[T] {
        let start = address as *const T;
        // SAFETY: the format says that the text ends in a zero, or has at least `limit` elements.
        unsafe {
            c_array(start, (0..limit).take_while(|&at| *start.add(at) != T::default()).count())
        }
    }
}

/// Appends what `%@` prints.
pub fn push_description(out: &mut Vec<u16>, object: Any) -> Result<()> {
    match object.map_or(Ok(None), Object::description)? {
        Some(text) => out.extend_from_slice(&chars(&text)?),
        None => utf16::push_str(out, "(null)"),
    }
    Ok(())
}

/// What `%@` prints.
pub fn describe(object: Any) -> Result<String> {
    let mut units = Vec::new();
    push_description(&mut units, object)?;
    Ok(utf16::to_string(&units))
}

pub fn formatted(format: Format) -> Result<Vec<u16>> {
    let (template, arguments) = format.into_parts();
    let template = chars(template)?;
    let mut out = Vec::with_capacity(template.len() + 16);
    format::format(&mut out, &template, &mut Described(arguments.0))?;
    Ok(out)
}

methods! { pub const FORMATTING for NSString {
    "stringWithFormat:" => variadic fn with_format(class, format: Format) -> Result<Option<Owned>> {
        let units = formatted(format)?;
        if class == NSString::class() {
            return string(units).map(Some);
        }
        class.as_object().alloc()?.map_or(Ok(None), |allocated| holding(&allocated, units))
    }

    "initWithFormat:" => variadic init with_format(&self, format: Format) -> Result<Option<Owned>> {
        holding(self, formatted(format)?)
    }

    "initWithFormat:arguments:" =>
    init with_arguments(&self, format: &NSString, list: VaList) -> Result<Option<Owned>> {
        // SAFETY: the header says that the list is what the format describes.
        holding(self, formatted(unsafe { Format::new(format, list) })?)
    }

    "stringByAppendingFormat:" => variadic fn appending(&self, format: Format) -> Result<Owned> {
        let suffix = formatted(format)?;
        string([&*chars(self)?, &suffix].concat())
    }
} }
