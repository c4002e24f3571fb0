//! Format strings, with their arguments in a `va_list`.

use alloc::string::String;

use super::creating::holding;
use super::string::NSString;
use crate::plain::format::{self, Arguments, Kind};
use crate::plain::utf16;
use crate::support::*;

impl Arguments for VaList {
    type Error = Exception;

    fn next(&mut self, kind: Kind) -> u128 {
        match kind {
            Kind::Word => self.word() as u128,
            Kind::Double => self.float::<u64>().into(),
            Kind::Quad => self.float(),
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
    match object.map_or(Ok(None), send::description)? {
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

pub fn format_with(template: &Object, arguments: &mut VaList) -> Result<Vec<u16>> {
    let template = chars(template)?;
    let mut out = Vec::with_capacity(template.len() + 16);
    format::format(&mut out, &template, arguments)?;
    Ok(out)
}

/// Formats a list that starts with the format itself.
///
/// # Safety
/// `list` is such a `va_list`.
pub unsafe fn format_list(site: raise::Site, list: *mut c_void) -> Result<Vec<u16>> {
    // SAFETY: the caller's promise.
    let list = unsafe { VaList::from_argument(list) };
    format_with(site.require(list.object(), "the format")?, list)
}

pub const VARIADIC: &[Method<NSString>] = &[
    variadic!(raw_class c"stringWithFormat:", c"@24@0:8@16" => "stringWithFormatList:"),
    variadic!(raw c"initWithFormat:", c"@24@0:8@16" => "initWithFormatList:"),
    variadic!(raw c"stringByAppendingFormat:", c"@24@0:8@16" => "stringByAppendingFormatList:"),
];

methods! { pub const FORMATTING for NSString {
    "stringWithFormatList:" => fn with_list(class, list: *mut c_void) -> Result<Option<Owned>> {
        // SAFETY: only the variadic method sends this, and `alloc` returns an object.
        unsafe {
            let units = format_list(site(class.as_object(), "stringWithFormat:"), list)?;
            if class == NSString::class() {
                return string(units).map(Some);
            }
            let allocated: Owned = send!(class, "alloc")?;
            holding(&allocated, units)
        }
    }

    "initWithFormatList:" =>
    init init_with_list(&self, list: *mut c_void) -> Result<Option<Owned>> {
        // SAFETY: only the variadic method sends this.
        holding(self, unsafe { format_list(site(self, "initWithFormat:"), list) }?)
    }

    "initWithFormat:arguments:" =>
    init with_arguments(&self, template: Any, list: *mut c_void) -> Result<Option<Owned>> {
        let template = site(self, "initWithFormat:arguments:").require(template, "the format")?;
        // SAFETY: the header says that it is the format's `va_list`.
        holding(self, format_with(template, unsafe { VaList::from_argument(list) })?)
    }

    "stringByAppendingFormatList:" => fn appending_list(&self, list: *mut c_void) -> Result<Owned> {
        // SAFETY: only the variadic method sends this.
        let suffix = unsafe { format_list(site(self, "stringByAppendingFormat:"), list) }?;
        string([&*chars(self)?, &suffix].concat())
    }
} }
