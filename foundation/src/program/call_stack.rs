//! A call stack as an exception or a thread gives it.

use alloc::format;

use crate::collections::array::array;
use crate::define::*;
use crate::text::concrete::string_of;
use crate::values::number::number;

pub fn return_addresses(call_stack: &[usize]) -> Result<Owned> {
    array(call_stack.iter().map(|&address| number(address)).collect::<Result<_>>()?)
}

/// Libraries read these lines by a Mac's columns. Only methods have names in an image.
pub fn call_stack_symbols(call_stack: &[usize]) -> Result<Owned> {
    let line = |(depth, &address)| {
        let place = match ffi::Symbol::at(address) {
            Some(ffi::Symbol { class, selector, offset }) => {
                let kind = if class.is_metaclass() { '+' } else { '-' };
                format!("{kind}[{class} {selector}] + {offset}")
            }
            None => format!("0x0 + {address}"),
        };
        string_of(format!("{depth:<3} {:<35} {address:#018x} {place}", "???"))
    };
    array(call_stack.iter().enumerate().map(line).collect::<Result<_>>()?)
}
