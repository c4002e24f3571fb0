//! Format strings, with their arguments in a `va_list`.
#![allow(unsafe_code)]

use alloc::string::String;

use super::concrete::{chars, fixed_text, joined};
use super::creating::holding;
use super::heap::__NSCFString;
use super::literal::__NSCFConstantString;
use super::string::{BASICS, NSString};
use super::tagged::{NSTaggedPointerString, Short};
use crate::algorithms::format::{self, Arguments, Kind};
use crate::algorithms::text::Buffer;
use crate::define::*;

/// The arguments of a [`Format`], which the formatter reads only as its template says.
struct Described(ffi::VaList);

impl Arguments for Described {
    type Error = Exception;

    #[inline(always)]
    fn next(&mut self, kind: Kind) -> u64 {
        // SAFETY: the template says that the next argument is of this kind.
        unsafe {
            match kind {
                Kind::Word => self.0.word() as u64,
                Kind::Double => self.0.float(),
            }
        }
    }

    fn push_description(&mut self, out: &mut Buffer, object: usize) -> Result<()> {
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
pub fn push_description(out: &mut Buffer, object: Any) -> Result<()> {
    if let Some(object) = object
        && let Some(text) = fixed_text(object, &mut Short::default())
        && unchanged!(BASICS["description"] in NSTaggedPointerString, __NSCFString, __NSCFConstantString)
    {
        out.push(text);
        return Ok(());
    }
    match object.map_or(Ok(None), Object::description)? {
        Some(description) => out.push(chars(&description)?.text()),
        None => out.push_str("(null)"),
    }
    Ok(())
}

/// What `%@` prints.
pub fn describe(object: Any) -> Result<String> {
    let mut out = Buffer::default();
    push_description(&mut out, object)?;
    Ok(out.text().to_utf8().into_owned())
}

pub fn formatted(format: Format) -> Result<Buffer> {
    let (template, arguments) = format.into_parts();
    let template = chars(template)?;
    let mut out = Buffer::with_capacity(template.text().len() + 96);
    format::format(&mut out, template.text(), &mut Described(arguments.0))?;
    Ok(out)
}

methods! { pub const FORMATTING for NSString {
    "stringWithFormat:" => variadic fn with_format(class, format: Format) -> Result<Option<Owned>> {
        holding(class, formatted(format)?.text())
    }

    "localizedStringWithFormat:" =>
    variadic fn localized(class, format: Format) -> Result<Option<Owned>> {
        holding(class, formatted(format)?.text())
    }

    "initWithFormat:" => variadic init with_format(&self, format: Format) -> Result<Option<Owned>> {
        holding(self, formatted(format)?.text())
    }

    "initWithFormat:arguments:" =>
    init with_arguments(&self, format: &NSString, list: VaList) -> Result<Option<Owned>> {
        // SAFETY: the header says that the list is what the format describes.
        holding(self, formatted(unsafe { Format::new(format, list) })?.text())
    }

    "stringByAppendingFormat:" => variadic fn appending(&self, format: Format) -> Result<Owned> {
        let suffix = formatted(format)?;
        joined([chars(self)?.text(), suffix.text()])
    }
} }
