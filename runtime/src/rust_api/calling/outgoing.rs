//! Calls out of Rust: messages, blocks and C functions. Each catches every exception.

use core::arch::asm;
use core::mem::{MaybeUninit, transmute_copy};
use core::num::NonZeroUsize;
use core::ptr;

use bare_objc_abi::placement::Passing;

use super::registers::{Integer, Registers, assert_fit};
use super::value::{Arguments, Value};
use crate::message::call::CATCH_MARK;
use crate::message::send::{PAST_NIL_TEST, objc_msgSend, objc_msgSendSuper};
use crate::refcount::autorelease;
use crate::rust_api::class::{Class, Sel};
use crate::rust_api::exception::{Exception, Result};
use crate::rust_api::object::{ClassType, Id, internal};
use crate::rust_api::strong::{self, Strong};

/// What a selector's first word says about ownership, by ARC's rules.
#[derive(Clone, Copy)]
pub enum Family {
    /// The caller gets no count of the result.
    Plain,
    /// `alloc`, `copy`, `mutableCopy` and `new`: it gets one.
    Owning,
    /// `init`: it gets one, and gives up one of the receiver.
    Init,
}

impl Family {
    /// A family's word may follow underscores, and ends at anything but a lowercase letter.
    pub const fn of(selector: &str) -> Self {
        const fn starts_with(mut name: &[u8], mut word: &[u8]) -> bool {
            while let [b'_', rest @ ..] = name {
                name = rest;
            }
            while let ([found, rest @ ..], [wanted, more @ ..]) = (name, word)
                && *found == *wanted
            {
                (name, word) = (rest, more);
            }
            word.is_empty() && !matches!(name, [b'a'..=b'z', ..])
        }
        let name = selector.as_bytes();
        let copies = starts_with(name, b"copy") || starts_with(name, b"mutableCopy");
        if starts_with(name, b"init") {
            Self::Init
        } else if copies || starts_with(name, b"alloc") || starts_with(name, b"new") {
            Self::Owning
        } else {
            Self::Plain
        }
    }

    /// Whether the sender owns an object that the method returns.
    pub const fn returns_count(self) -> bool {
        !matches!(self, Self::Plain)
    }
}

/// What a message can be sent to: an object, a class, or nil.
pub trait Receiver {
    /// Its address.
    fn receiver(self) -> Id;
}

macro_rules! receivers {
    ($([$($generics:tt)*] $type:ty,)*) => {$(
        impl<$($generics)*> Receiver for $type {
            #[inline(always)]
            fn receiver(self) -> Id {
                self.lend()
            }
        }
    )*};
}

receivers! {
    [T: ClassType] &T,
    [T: ClassType] Option<&T>,
    [T: ClassType] &Strong<T>,
    [] Class,
    [] Id,
}

const SEND: u8 = 0;
const SEND_TO_OBJECT: u8 = 1;
const SEND_SUPER: u8 = 2;
const FUNCTION: u8 = 3;

/// Makes the call, leaves its results in `registers`, and returns the exception or 0.
#[inline(always)]
unsafe fn jump<const ROUTE: u8, const CLAIMS: bool>(
    registers: &mut Registers,
    function: Integer,
    large_result: Integer,
) -> usize {
    let Registers { integers: x, floats: d, .. } = *registers;
    let thrown;
    // SAFETY: the registers hold what the callee takes, and all that C may change is clobbered.
    // The mark makes the unwinder resume here, with the registers
    // that a call preserves restored and the exception in x9.
    unsafe {
        asm!(
            ".if {route} == 0; bl {send}",
            ".elseif {route} == 1; bl {send} + {past_nil_test}",
            ".elseif {route} == 2; bl {send_super}",
            ".else; blr x16; .endif",
            ".if {claims}; mov x29, x29; .endif",
            ".inst {mark} | 9",
            route = const ROUTE,
            claims = const CLAIMS as u8,
            send = sym objc_msgSend,
            past_nil_test = const PAST_NIL_TEST,
            send_super = sym objc_msgSendSuper,
            mark = const CATCH_MARK,
            inlateout("x0") x[0] => registers.integers[0],
            inlateout("x1") x[1] => registers.integers[1],
            in("x2") x[2], in("x3") x[3], in("x4") x[4], in("x5") x[5], in("x6") x[6], in("x7") x[7],
            in("x8") large_result,
            in("x16") function,
            inlateout("d0") d[0] => registers.floats[0],
            inlateout("d1") d[1] => registers.floats[1],
            inlateout("d2") d[2] => registers.floats[2],
            inlateout("d3") d[3] => registers.floats[3],
            in("d4") d[4], in("d5") d[5], in("d6") d[6], in("d7") d[7],
            lateout("x9") thrown,
            clobber_abi("C"),
        );
    }
    thrown
}

/// # Safety
/// The callee takes what `registers` hold, and returns an `R` as `family` says.
#[inline(always)]
unsafe fn call<const ROUTE: u8, R: Value>(
    mut registers: Registers,
    function: Integer,
    family: Family,
) -> Result<R::Owned> {
    let is_large = const { matches!(R::ENCODING.passing(), Passing::Indirect) };
    // Zeroed, as a message to nil writes nothing there.
    let mut large = MaybeUninit::<R::Raw>::zeroed();
    let x8 = if is_large { Integer::new(large.as_mut_ptr().cast()) } else { Integer::uninit() };
    let claims = R::IS_COUNTED && !family.returns_count();
    // SAFETY: the callee leaves an `R` in the registers or at x8, unless it throws. The raw form of
    // a counted value is an `Id`, which has its count once it is claimed or retained.
    unsafe {
        let thrown = if claims {
            jump::<ROUTE, true>(&mut registers, function, x8)
        } else {
            jump::<ROUTE, false>(&mut registers, function, x8)
        };
        if let Some(thrown) = NonZeroUsize::new(thrown) {
            core::hint::cold_path();
            return Err(Exception::from_register(thrown));
        }
        let mut results = Registers::new(registers.integers, registers.floats);
        let raw = if is_large { large.assume_init() } else { results.next::<R>() };
        if claims && !autorelease::claim(internal(transmute_copy(&raw))) {
            strong::retain(transmute_copy(&raw));
        }
        Ok(R::take(raw))
    }
}

#[inline(always)]
unsafe fn message<const ROUTE: u8, A: Arguments, R: Value>(
    mut first: Id,
    selector: Sel,
    family: Family,
    arguments: A,
) -> Result<R::Owned> {
    const { assert_fit::<A>(6) };
    let mut registers = Registers::unset();
    registers.put::<Id>(&mut first);
    registers.put::<Sel>(&mut selector.lend());
    arguments.pack(
        registers,
        #[inline(always)]
        // SAFETY: the registers now hold the receiver, the selector and the method's arguments.
        |registers| unsafe { call::<ROUTE, R>(registers, Integer::uninit(), family) },
    )
}

/// Sends a message to a receiver that the sender keeps its count of, even if it is `init`.
///
/// # Safety
/// The receiver's method takes these arguments and returns an `R`, and may be called now.
#[inline(always)]
pub unsafe fn send<A: Arguments, R: Value>(
    receiver: Id,
    selector: Sel,
    family: Family,
    arguments: A,
) -> Result<R::Owned> {
    // SAFETY: the method has these types, and `init` is given a count to take over.
    unsafe {
        if matches!(family, Family::Init) {
            strong::retain(receiver);
        }
        message::<SEND, A, R>(receiver, selector, family, arguments)
    }
}

/// Sends a message that is not `init` to a `T`, or to its class.
///
/// # Safety
/// As for `send`.
#[inline(always)]
pub unsafe fn send_declared<T: ClassType, A: Arguments, R: Value>(
    receiver: Id,
    selector: Sel,
    family: Family,
    arguments: A,
) -> Result<R::Owned> {
    // SAFETY: the method has these types. The receiver is not nil, and a tag is tested for unless
    // the class can have none.
    unsafe {
        if T::IS_NEVER_TAGGED {
            message::<SEND_TO_OBJECT, A, R>(receiver, selector, family, arguments)
        } else {
            message::<SEND, A, R>(receiver, selector, family, arguments)
        }
    }
}

/// Sends `alloc` to a class, and an `init` message to what that returns.
///
/// # Safety
/// As for `send`.
#[inline(always)]
pub unsafe fn send_to_new<A: Arguments, R: Value>(
    class: Class,
    selector: Sel,
    arguments: A,
) -> Result<R::Owned> {
    let allocated = crate::rust_api::allocation::allocate(class)?;
    // SAFETY: the method has these types, and `init` takes over the new object's count.
    unsafe { message::<SEND, A, R>(allocated, selector, Family::Init, arguments) }
}

/// Sends a message as `super` does in a method of `T`, whose receiver may be a class.
///
/// # Safety
/// As for `send`.
#[inline(always)]
pub unsafe fn send_super<T: ClassType, A: Arguments, R: Value>(
    receiver: Id,
    is_class: bool,
    selector: Sel,
    family: Family,
    arguments: A,
) -> Result<R::Owned> {
    let own = if is_class { T::class().0.info().own_metaclass().class } else { T::class().0 };
    let target = [receiver, own.superclass().map(Class).lend()];
    // SAFETY: the method has these types, and `target` is C's `struct objc_super`.
    unsafe {
        if matches!(family, Family::Init) {
            strong::retain(receiver);
        }
        message::<SEND_SUPER, A, R>(ptr::from_ref(&target).cast(), selector, family, arguments)
    }
}

/// Calls a function with `first`, if there is one, and then `arguments`.
///
/// # Safety
/// The function takes those and returns an `R`, with no count. The arguments fit in registers.
#[inline(always)]
pub unsafe fn function<A: Arguments, R: Value>(
    function: *const (),
    first: Option<Id>,
    arguments: A,
) -> Result<R::Owned> {
    let (mut registers, function) = (Registers::unset(), Integer::new(function as *mut u8));
    if let Some(mut first) = first {
        registers.put::<Id>(&mut first);
    }
    arguments.pack(
        registers,
        #[inline(always)]
        // SAFETY: the registers now hold all that the function takes.
        |registers| unsafe { call::<FUNCTION, R>(registers, function, Family::Plain) },
    )
}
