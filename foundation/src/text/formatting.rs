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

pub fn format_with(template: &Object, mut arguments: VaList) -> Result<Vec<u16>> {
    let template = chars(template)?;
    let mut out = Vec::with_capacity(template.len() + 16);
    format::format(&mut out, &template, &mut arguments)?;
    Ok(out)
}

/// Formats a list that starts with the format itself.
pub fn format_list(site: raise::Site, mut list: VaList) -> Result<Vec<u16>> {
    format_with(site.require(list.object(), "the format")?, list)
}

pub const VARIADIC: &[Method<NSString>] = &[
    variadic!(raw_class c"stringWithFormat:", c"@24@0:8@16" => "stringWithFormatList:"),
    variadic!(raw c"initWithFormat:", c"@24@0:8@16" => "initWithFormatList:"),
    variadic!(raw c"stringByAppendingFormat:", c"@24@0:8@16" => "stringByAppendingFormatList:"),
];

methods! { pub const FORMATTING for NSString {
    "stringWithFormatList:" => fn with_list(class, list: VaList) -> Result<Option<Owned>> {
        let units = format_list(site(class.as_object(), "stringWithFormat:"), list)?;
        if class == NSString::class() {
            return string(units).map(Some);
        }
        send::alloc(class.as_object())?.map_or(Ok(None), |allocated| holding(&allocated, units))
    }

    "initWithFormatList:" => init init_with_list(&self, list: VaList) -> Result<Option<Owned>> {
        holding(self, format_list(site(self, "initWithFormat:"), list)?)
    }

    "initWithFormat:arguments:" =>
    init with_arguments(&self, template: Any, list: VaList) -> Result<Option<Owned>> {
        let template = site(self, "initWithFormat:arguments:").require(template, "the format")?;
        holding(self, format_with(template, list)?)
    }

    "stringByAppendingFormatList:" => fn appending_list(&self, list: VaList) -> Result<Owned> {
        let suffix = format_list(site(self, "stringByAppendingFormat:"), list)?;
        string([&*chars(self)?, &suffix].concat())
    }
} }
