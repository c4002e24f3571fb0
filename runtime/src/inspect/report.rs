//! How an event reaches the host: as a defmt frame, with the calls that led to it.
//!
//! The host picks out what a text has between backticks, and finds the program's line in the calls.

use core::arch::asm;

use defmt::{Format, Formatter};

use crate::class::id::Id;
use crate::class::info::Info;
use crate::class::metadata::Imp;
use crate::class::selector::Sel;
use crate::class::text::Text;
use crate::platform::context::Context;

const DEPTH: usize = 24;
/// A frame record further off than this is taken for rubbish in x29.
const LARGEST_FRAME: usize = 1 << 20;

/// The innermost return addresses on a stack, each as its distance from [`Calls::origin`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Calls([i32; DEPTH]);

impl Calls {
    #[inline(never)]
    pub fn here() -> Self {
        let (mut calls, mut record) = (Self::default(), 0usize);
        // SAFETY: it only reads a register.
        unsafe { asm!("mov {}, x29", inout(reg) record, options(nomem, preserves_flags)) };
        let mut floor = &raw const calls as usize;
        for call in &mut calls.0 {
            if !record.is_multiple_of(8) || record.abs_diff(floor) > LARGEST_FRAME {
                break;
            }
            // SAFETY: this build keeps frame records, and the chain has only led up this stack.
            let [next, address] = unsafe { *(record as *const [usize; 2]) };
            *call = address.wrapping_sub(Self::origin()).cast_signed().try_into().unwrap_or(0);
            (floor, record) = (record, if next > record { next } else { 0 });
        }
        calls
    }

    /// For an event that is about a function, and that no line of the program causes.
    pub fn inside(function: Option<Imp>) -> Self {
        let mut calls = Self::default();
        // As if a call at its first instruction were to return to its second.
        let address = function.map_or(Self::origin(), |function| function.as_ptr().addr() + 4);
        calls.0[0] = address.wrapping_sub(Self::origin()).cast_signed().try_into().unwrap_or(0);
        calls
    }

    fn origin() -> usize {
        Self::here as *const () as usize
    }
}

impl Format for Calls {
    fn format(&self, formatter: Formatter) {
        // defmt would cut a `usize` to 32 bits.
        let addresses = self.0.map(|call| Self::origin().wrapping_add_signed(call as isize) as u64);
        let depth = self.0.iter().take_while(|&&call| call != 0).count();
        defmt::write!(formatter, "{=[?]}", addresses[..depth]);
    }
}

/// Sends an event. The text's arguments are evaluated with the console locked, so they take no lock.
macro_rules! tell {
    (from $calls:expr, $label:literal, $($text:tt)*) => {
        $crate::inspect::report::send($label, &$calls, &|formatter| defmt::write!(formatter, $($text)*))
    };
    ($label:literal, $($text:tt)*) => {
        tell!(from $crate::inspect::report::Calls::here(), $label, $($text)*)
    };
}
pub(super) use tell;

pub fn send(label: &str, calls: &Calls, text: &dyn Fn(Formatter)) {
    struct Prose<'a>(&'a dyn Fn(Formatter));
    impl Format for Prose<'_> {
        fn format(&self, formatter: Formatter) {
            self.0(formatter)
        }
    }
    let thread = Context::current().address() as u64;
    defmt::println!("objc\t{=str}\t{=u64}\t{}\t{}", label, thread, calls, Prose(text));
}

pub fn as_str(text: Text<'_>) -> &str {
    str::from_utf8(text.bytes()).unwrap_or("?")
}

/// An object, as `<Person: 0xfbffe0010>`.
#[derive(Clone, Copy)]
pub struct Named(pub Info, pub Id);

impl Format for Named {
    fn format(&self, formatter: Formatter) {
        let Self(info, id) = *self;
        defmt::write!(formatter, "<`{=str}`: {=u64:#x}>", as_str(info.name), id.bits() as u64);
    }
}

/// A method of a class or of a metaclass, as `-[Person name]`.
#[derive(Clone, Copy)]
pub struct Message(pub Info, pub Sel);

impl Format for Message {
    fn format(&self, formatter: Formatter) {
        let sign = if self.0.is_metaclass() { '+' } else { '-' };
        let (class, selector) = (as_str(self.0.name), as_str(self.1.text()));
        defmt::write!(formatter, "`{=char}[{=str} {=str}]`", sign, class, selector);
    }
}
