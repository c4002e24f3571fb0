//! `NSInvocation`.
#![allow(unsafe_code)]

use alloc::string::String;
use alloc::{format, vec};
use core::cell::Cell;

use bare_objc_abi::encoding::unqualified;
use bare_objc_abi::signature::Slot;

use super::call::{Call, RESULT, SELECTOR, TARGET, objc_msgSend};
use super::signature::NSMethodSignature;
use crate::define::*;
use crate::text::concrete::string_of;
use crate::values::data::{data, describe_bytes};
use crate::values::value::as_scalar;

#[derive(Default)]
pub struct State {
    signature: Option<Strong<NSMethodSignature>>,
    pub call: Storage<Call>,
    retains: Cell<bool>,
    /// Once it retains its arguments: for each slot, what keeps its value alive.
    kept: Storage<Vec<Option<Owned>>>,
}

class! {
    pub struct NSInvocation: NSObject {
        ivars: State = State::default(),
        include: [METHODS],
    }
}

methods! { const METHODS for NSInvocation {
    "invocationWithMethodSignature:" =>
    fn with_signature(_class, signature: &NSMethodSignature) -> Result<Strong<NSInvocation>> {
        invocation(signature.retain(), Call::new(signature.ivars().clone()))
    }

    "methodSignature" => fn method_signature(&self) -> Option<&NSMethodSignature> {
        self.ivars().signature.as_deref()
    }

    "target" => fn target(&self) -> Id { self.ivars().call.read(Call::addressee).0 }

    "setTarget:" => fn set_target(&self, target: Id) -> Result<()> {
        self.set_word(TARGET, target as usize)
    }

    "selector" => fn selector(&self) -> Option<Sel> {
        let word = self.ivars().call.read(Call::addressee).1;
        // SAFETY: a message's second argument is a selector, or null. It is only passed on.
        unsafe { core::mem::transmute::<usize, Option<Sel>>(word) }
    }

    "setSelector:" => fn set_selector(&self, selector: Option<Sel>) -> Result<()> {
        self.set_word(SELECTOR, selector.map_or(0, |selector| selector.name().as_ptr() as usize))
    }

    "getArgument:atIndex:" =>
    fn get_argument(&self, buffer: *mut c_void, index: isize) -> Result<()> {
        // SAFETY: the sender's buffer is of the argument's type.
        unsafe { self.get(index.wrapping_add(1) as usize, buffer) }
    }

    "setArgument:atIndex:" =>
    fn set_argument(&self, buffer: *mut c_void, index: isize) -> Result<()> {
        // SAFETY: the sender's buffer is of the argument's type.
        unsafe { self.set(index.wrapping_add(1) as usize, buffer) }
    }

    "getReturnValue:" => fn get_result(&self, buffer: *mut c_void) -> Result<()> {
        // SAFETY: the sender's buffer is of the result's type.
        unsafe { self.get(RESULT, buffer) }
    }

    "setReturnValue:" => fn set_result(&self, buffer: *mut c_void) -> Result<()> {
        // SAFETY: the sender's buffer is of the result's type.
        unsafe { self.set(RESULT, buffer) }
    }

    "argumentsRetained" => fn retains(&self) -> bool { self.ivars().retains.get() }

    "retainArguments" => fn retain_arguments(&self) -> Result<()> {
        let count = self.slots()?.len();
        if self.ivars().retains.replace(true) {
            return Ok(());
        }
        self.ivars().kept.replace(vec![None; count]);
        (0..count).try_for_each(|number| self.take_ownership(number))
    }

    "invoke" => fn invoke(&self) -> Result<()> { self.send() }

    "invokeWithTarget:" => fn invoke_with(&self, target: Id) -> Result<()> {
        self.set_word(TARGET, target as usize)?;
        self.send()
    }

    "invokeUsingIMP:" => fn invoke_using(&self, function: Function) -> Result<()> {
        self.slots()?;
        let function = require(Some(function.0).filter(|it| !it.is_null()), "the function")?;
        // SAFETY: the program vouches for the function, the signature and the arguments.
        unsafe { self.call(function) }
    }

    "debugDescription" => fn debug_description(&self) -> Result<Owned> {
        let line = |(number, slot): (usize, &Slot)| {
            let mut bytes = vec![0; slot.size];
            self.ivars().call.read(|call| call.read(number, &mut bytes));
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
        let lines: String = self.slots()?.iter().enumerate().map(line).collect();
        string_of(format!("{}{lines}", Identity(self)))
    }
} }

impl NSInvocation {
    #[inline(always)]
    fn slots(&self) -> Result<&[Slot]> {
        let slots = self.ivars().signature.as_ref().map(|it| it.ivars().slots.as_slice());
        slots.ok_or_else(|| invalid("use invocationWithMethodSignature:"))
    }

    #[inline(always)]
    fn slot(&self, number: usize) -> Result<&Slot> {
        #[cold]
        fn beyond(number: usize, count: usize) -> Exception {
            let (index, last) = ((number as isize).wrapping_sub(1), count as isize - 2);
            invalid(format_args!("index ({index}) out of bounds [-1, {last}]"))
        }
        let slots = self.slots()?;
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
        self.ivars().call.read(|call| call.read(number, bytes));
        Ok(())
    }

    /// # Safety
    /// The buffer is null, or holds a value of the slot's type.
    #[inline(always)]
    unsafe fn set(&self, number: usize, buffer: *mut c_void) -> Result<()> {
        let Some(size) = self.size_for(number, buffer)? else { return Ok(()) };
        // SAFETY: it is not null, so it holds that many bytes.
        self.store(number, unsafe { c_array(buffer.cast_const().cast(), size) })
    }

    #[inline(always)]
    fn set_word(&self, number: usize, word: usize) -> Result<()> {
        if self.slot(number)?.size != size_of::<usize>() {
            return Err(invalid("the signature does not start with a target and a selector"));
        }
        self.store(number, &word.to_le_bytes())
    }

    #[inline(always)]
    fn store(&self, number: usize, bytes: &[u8]) -> Result<()> {
        self.ivars().call.write(|call| call.write(number, bytes));
        self.keep_alive(number)
    }

    #[inline(always)]
    fn keep_alive(&self, number: usize) -> Result<()> {
        if self.ivars().retains.get() { self.take_ownership(number) } else { Ok(()) }
    }

    /// Retains the slot's object, or copies its block or C string.
    #[inline(never)]
    fn take_ownership(&self, number: usize) -> Result<()> {
        let state = self.ivars();
        let kind = unqualified(self.slot(number)?.encoding.as_bytes());
        let [b'@' | b'*', ..] = kind else { return Ok(()) };
        let word = state.call.read(|call| call.word(number));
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
        state.call.write(|call| call.write(number, &word.to_le_bytes()));
        drop(state.kept.write(|kept| core::mem::replace(&mut kept[number], keeper)));
        Ok(())
    }

    #[inline(always)]
    fn send(&self) -> Result<()> {
        let (target, selector) = self.ivars().call.read(Call::addressee);
        let function =
            if self.slot(TARGET)?.encoding.as_bytes().starts_with(b"@?") && !target.is_null() {
                // SAFETY: the target is a block, whose third word is its function.
                unsafe { target.cast::<*const ()>().add(2).read() }
            } else if target.is_null() {
                return self.answer_for_nil();
            } else if selector == 0 {
                return Err(invalid("the selector has not been set"));
            } else {
                objc_msgSend as *const ()
            };
        // SAFETY: the program vouches for the signature and the arguments.
        unsafe { self.call(function) }
    }

    /// As for any message to nil, the result is zero.
    #[cold]
    fn answer_for_nil(&self) -> Result<()> {
        self.ivars().call.write(|call| call.adopt_result(&Call::new(call.signature.clone())));
        self.keep_alive(RESULT)
    }

    /// The call is made from a copy, as the method may change or release the invocation.
    ///
    /// # Safety
    /// The function has this signature, and may be called with these arguments.
    #[inline(never)]
    unsafe fn call(&self, function: *const ()) -> Result<()> {
        let this = self.retain();
        let mut copy = this.ivars().call.read(Call::clone);
        // SAFETY: the copy has the same signature and arguments.
        unsafe { copy.make(function) }?;
        this.ivars().call.write(|call| call.adopt_result(&copy));
        this.keep_alive(RESULT)
    }
}

/// The call has that signature.
#[inline(always)]
pub fn invocation(
    signature: Strong<NSMethodSignature>,
    call: Call,
) -> Result<Strong<NSInvocation>> {
    let (retains, kept) = Default::default();
    NSInvocation::with_ivars(State {
        signature: Some(signature),
        call: Storage::new(call),
        retains,
        kept,
    })
}
