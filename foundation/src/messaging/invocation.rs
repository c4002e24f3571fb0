//! `NSInvocation`.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::string::String;
use alloc::{format, vec};
use core::cell::{Cell, OnceCell};

use bare_objc_abi::encoding::unqualified;
use bare_objc_abi::signature::Slot;

use super::call::{Call, RESULT, SELECTOR, TARGET, objc_msgSend};
use super::signature::NSMethodSignature;
use crate::define::*;
use crate::text::concrete::string_of;
use crate::values::data::{data, describe_bytes};
use crate::values::value::as_scalar;

pub struct State {
    signature: Strong<NSMethodSignature>,
    pub call: Call,
    /// Once it retains its arguments: for each slot, what keeps its value alive.
    kept: OnceCell<Box<[Cell<Option<Owned>>]>>,
}

class! {
    pub struct NSInvocation: NSObject {
        ivars: Option<State> = None,
        include: [METHODS],
    }
}

methods! { const METHODS for NSInvocation {
    "invocationWithMethodSignature:" =>
    fn with_signature(_class, signature: &NSMethodSignature) -> Result<Strong<NSInvocation>> {
        invocation(signature.retain())
    }

    "methodSignature" => fn method_signature(&self) -> Option<&NSMethodSignature> {
        self.ivars().as_ref().map(|state| &*state.signature)
    }

    "target" => fn target(&self) -> Id {
        self.ivars().as_ref().map_or(0, |state| state.call.target().get()) as Id
    }

    "setTarget:" => fn set_target(&self, target: Id) -> Result<()> { self.state()?.aim_at(target) }

    "selector" => fn selector(&self) -> Option<Sel> {
        let word = self.ivars().as_ref().map_or(0, |state| state.call.selector().get());
        // SAFETY: a message's second argument is a selector, or null. It is only passed on.
        unsafe { core::mem::transmute::<usize, Option<Sel>>(word) }
    }

    "setSelector:" => fn set_selector(&self, selector: Option<Sel>) -> Result<()> {
        let state = self.state()?;
        state.require_word(SELECTOR)?;
        state.call.selector().set(selector.map_or(0, |selector| selector.name().as_ptr() as usize));
        state.keep_alive(SELECTOR)
    }

    "getArgument:atIndex:" =>
    fn get_argument(&self, buffer: *mut c_void, index: isize) -> Result<()> {
        // SAFETY: the sender's buffer is of the argument's type.
        unsafe { self.state()?.get(index.wrapping_add(1) as usize, buffer) }
    }

    "setArgument:atIndex:" =>
    fn set_argument(&self, buffer: *mut c_void, index: isize) -> Result<()> {
        // SAFETY: the sender's buffer is of the argument's type.
        unsafe { self.state()?.set(index.wrapping_add(1) as usize, buffer) }
    }

    "getReturnValue:" => fn get_result(&self, buffer: *mut c_void) -> Result<()> {
        // SAFETY: the sender's buffer is of the result's type.
        unsafe { self.state()?.get(RESULT, buffer) }
    }

    "setReturnValue:" => fn set_result(&self, buffer: *mut c_void) -> Result<()> {
        // SAFETY: the sender's buffer is of the result's type.
        unsafe { self.state()?.set(RESULT, buffer) }
    }

    "argumentsRetained" => fn retains(&self) -> bool {
        self.ivars().as_ref().is_some_and(|state| state.kept.get().is_some())
    }

    "retainArguments" => pub fn retain_arguments(&self) -> Result<()> {
        let state = self.state()?;
        let mut numbers = 0..state.call.signature.slots.len();
        match state.kept.set(numbers.clone().map(|_| Cell::default()).collect()) {
            Ok(()) => numbers.try_for_each(|number| state.keep_alive(number)),
            Err(_) => Ok(()),
        }
    }

    // The method that is invoked may release the invocation, so each of these holds it.
    "invoke" => pub fn invoke(&self) -> Result<()> { self.retain().state()?.send() }

    "invokeWithTarget:" => fn invoke_with(&self, target: Id) -> Result<()> {
        self.state()?.aim_at(target)?;
        self.retain().state()?.send()
    }

    "invokeUsingIMP:" => fn invoke_using(&self, function: Function) -> Result<()> {
        let function = require(Some(function.0).filter(|it| !it.is_null()), "the function")?;
        // SAFETY: the program vouches for the function, the signature and the arguments.
        unsafe { self.retain().state()?.make(function) }
    }

    "debugDescription" => fn debug_description(&self) -> Result<Owned> {
        let call = &self.state()?.call;
        let line = |(number, slot): (usize, &Slot)| {
            let mut bytes = vec![0; slot.size];
            call.read(number, &mut bytes);
            let role = match number {
                RESULT => "return value".into(),
                TARGET => "target".into(),
                _ => format!("argument {}", number - 1),
            };
            let value = as_scalar(slot.encoding.as_bytes(), &bytes).map_or_else(
                || describe_bytes(&bytes),
                |scalar| scalar.describe(|text| text.to_utf8().into()),
            );
            format!("\n{role}: {{{}}} {value}", slot.encoding.to_string_lossy())
        };
        let lines: String = call.signature.slots.iter().enumerate().map(line).collect();
        string_of(format!("{}{lines}", Identity(self)))
    }
} }

impl NSInvocation {
    #[inline(always)]
    pub fn state(&self) -> Result<&State> {
        self.ivars().as_ref().ok_or_else(|| invalid("use invocationWithMethodSignature:"))
    }
}

impl State {
    #[inline(always)]
    fn slot(&self, number: usize) -> Result<&Slot> {
        #[cold]
        fn beyond(number: usize, count: usize) -> Exception {
            let (index, last) = ((number as isize).wrapping_sub(1), count as isize - 2);
            invalid(format_args!("index ({index}) out of bounds [-1, {last}]"))
        }
        let slots = &self.call.signature.slots;
        slots.get(number).ok_or_else(|| beyond(number, slots.len()))
    }

    /// The size of the value, unless that is nothing. The buffer is then not null.
    #[inline(always)]
    fn size_for(&self, number: usize, buffer: *mut c_void) -> Result<Option<usize>> {
        match self.slot(number)?.size {
            0 => Ok(None),
            _ if buffer.is_null() => Err(invalid("NULL address argument")),
            size => Ok(Some(size)),
        }
    }

    /// # Safety
    /// The buffer is null, or has the slot's size.
    #[inline(always)]
    unsafe fn get(&self, number: usize, buffer: *mut c_void) -> Result<()> {
        let Some(size) = self.size_for(number, buffer)? else { return Ok(()) };
        // SAFETY: it is not null, so it has that many bytes, which are only written.
        let bytes = unsafe { core::slice::from_raw_parts_mut(buffer.cast(), size) };
        self.call.read(number, bytes);
        Ok(())
    }

    /// # Safety
    /// The buffer is null, or holds a value of the slot's type.
    #[inline(always)]
    unsafe fn set(&self, number: usize, buffer: *mut c_void) -> Result<()> {
        let Some(size) = self.size_for(number, buffer)? else { return Ok(()) };
        // SAFETY: it is not null, so it holds that many bytes.
        self.call.write(number, unsafe { c_array(buffer.cast_const().cast(), size) });
        self.keep_alive(number)
    }

    #[inline(always)]
    fn require_word(&self, number: usize) -> Result<()> {
        match self.slot(number)?.size {
            8 => Ok(()),
            _ => Err(invalid("the signature does not start with a target and a selector")),
        }
    }

    #[inline(always)]
    fn aim_at(&self, target: Id) -> Result<()> {
        self.require_word(TARGET)?;
        self.call.target().set(target as usize);
        self.keep_alive(TARGET)
    }

    #[inline(always)]
    fn keep_alive(&self, number: usize) -> Result<()> {
        self.kept.get().map_or(Ok(()), |kept| self.take_ownership(number, &kept[number]))
    }

    /// Retains the slot's object, or copies its block or C string.
    #[inline(never)]
    fn take_ownership(&self, number: usize, kept: &Cell<Option<Owned>>) -> Result<()> {
        let kind = unqualified(self.slot(number)?.encoding.as_bytes());
        let [b'@' | b'*', ..] = kind else { return Ok(()) };
        let word = self.call.word(number);
        // SAFETY: the slot holds what its encoding says, and whoever put it there keeps it alive.
        let (word, keeper) = unsafe {
            match kind {
                [b'@', b'?', ..] => {
                    let copy = copy_of(Object::from_ptr(word as Id))?;
                    (id_of(copy.as_deref()) as usize, copy)
                }
                [b'*'] if word != 0 => {
                    let bytes = CStr::from_ptr(word as _).to_bytes_with_nul().to_vec();
                    (bytes.as_ptr() as usize, Some(data(bytes)?))
                }
                _ => (word, keep(word as Id)),
            }
        };
        self.call.write(number, &word.to_le_bytes());
        kept.set(keeper);
        Ok(())
    }

    #[inline(always)]
    fn send(&self) -> Result<()> {
        let (target, encoding) = (self.call.target().get(), &self.slot(TARGET)?.encoding);
        let function = if target == 0 {
            // As for any message to nil, the result is zero.
            self.call.clear_result();
            return self.keep_alive(RESULT);
        } else if encoding.as_bytes().starts_with(b"@?") {
            // SAFETY: the target is a block, whose third word is its function.
            unsafe { (target as *const *const ()).add(2).read() }
        } else if self.call.selector().get() == 0 {
            return Err(invalid("the selector has not been set"));
        } else {
            objc_msgSend as *const ()
        };
        // SAFETY: the program vouches for the signature and the arguments.
        unsafe { self.make(function) }
    }

    /// # Safety
    /// The function has this signature, and may be called with these arguments.
    #[inline(always)]
    unsafe fn make(&self, function: *const ()) -> Result<()> {
        // SAFETY: the signature and the arguments are the call's own.
        unsafe { self.call.make(function) }?;
        self.keep_alive(RESULT)
    }
}

#[inline(always)]
pub fn invocation(signature: Strong<NSMethodSignature>) -> Result<Strong<NSInvocation>> {
    let call = Call::new(signature.ivars().clone());
    NSInvocation::with_ivars(Some(State { signature, call, kept: OnceCell::new() }))
}
