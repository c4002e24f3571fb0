//! `NSInvocation`.
#![allow(unsafe_code)]

use alloc::sync::Arc;
use core::cell::Cell;

use bare_objc_abi::encoding::unqualified;
use bare_objc_abi::signature::{Signature, Slot};

use super::call::{Call, objc_msgSend};
use super::signature::{NSMethodSignature, argument};
use crate::define::*;
use crate::values::data::data;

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
        invocation(signature, Call::new(signature.ivars().clone()))
    }

    "methodSignature" => fn method_signature(&self) -> Option<&NSMethodSignature> {
        self.ivars().signature.as_deref()
    }

    "target" => fn target(&self) -> Result<Id> { Ok(self.word_at(0)? as Id) }

    "setTarget:" => fn set_target(&self, target: Id) -> Result<()> {
        self.set_word(0, target as usize)
    }

    "selector" => fn selector(&self) -> Result<Option<Sel>> {
        // SAFETY: a message's second argument is a selector, or null.
        self.word_at(1).map(|word| unsafe { core::mem::transmute::<usize, Option<Sel>>(word) })
    }

    "setSelector:" => fn set_selector(&self, selector: Option<Sel>) -> Result<()> {
        self.set_word(1, selector.map_or(0, |selector| selector.name().as_ptr() as usize))
    }

    "getArgument:atIndex:" =>
    fn get_argument(&self, buffer: *mut c_void, index: isize) -> Result<()> {
        // SAFETY: the sender's buffer is of the argument's type.
        unsafe { self.get(Some(index), buffer) }
    }

    "setArgument:atIndex:" =>
    fn set_argument(&self, buffer: *mut c_void, index: isize) -> Result<()> {
        // SAFETY: the sender's buffer is of the argument's type.
        unsafe { self.set(Some(index), buffer) }
    }

    "getReturnValue:" => fn get_result(&self, buffer: *mut c_void) -> Result<()> {
        // SAFETY: the sender's buffer is of the result's type.
        unsafe { self.get(None, buffer) }
    }

    "setReturnValue:" => fn set_result(&self, buffer: *mut c_void) -> Result<()> {
        // SAFETY: the sender's buffer is of the result's type.
        unsafe { self.set(None, buffer) }
    }

    "argumentsRetained" => fn retains(&self) -> bool { self.ivars().retains.get() }

    "retainArguments" => fn retain_arguments(&self) -> Result<()> {
        let count = self.layout()?.slots.len();
        if self.ivars().retains.replace(true) {
            return Ok(());
        }
        self.ivars().kept.replace((0..count).map(|_| None).collect());
        // A result that is there already may have died, so only a later one is kept.
        (1..count).try_for_each(|number| self.keep_alive(number))
    }

    "invoke" => fn invoke(&self) -> Result<()> { self.send() }

    "invokeWithTarget:" => fn invoke_with(&self, target: Id) -> Result<()> {
        self.set_word(0, target as usize)?;
        self.send()
    }
} }

impl NSInvocation {
    fn layout(&self) -> Result<&Arc<Signature>> {
        let signature = self.ivars().signature.as_ref().map(|signature| signature.ivars());
        signature.ok_or_else(|| invalid("use invocationWithMethodSignature:"))
    }

    /// An argument's slot, or with no index the result's, if the buffer will do for it.
    fn slot(&self, index: Option<isize>, buffer: *mut c_void) -> Result<&Slot> {
        let layout = self.layout()?;
        let slot = index.map_or(Ok(&layout.slots[0]), |index| argument(layout, index))?;
        if buffer.is_null() && slot.size > 0 {
            Err(invalid("NULL address argument"))
        } else {
            Ok(slot)
        }
    }

    /// # Safety
    /// The buffer is null, or has the slot's size.
    unsafe fn get(&self, index: Option<isize>, buffer: *mut c_void) -> Result<()> {
        let slot = self.slot(index, buffer)?;
        // SAFETY: `slot` has refused a null buffer, so it has the value's size.
        self.ivars().call.read(|call| unsafe { copy_out(call.value(slot), buffer.cast()) });
        Ok(())
    }

    /// # Safety
    /// The buffer is null, or holds a value of the slot's type.
    unsafe fn set(&self, index: Option<isize>, buffer: *mut c_void) -> Result<()> {
        // SAFETY: `slot` refuses a null buffer, so it holds that many bytes.
        let bytes = unsafe { c_array(buffer.cast_const().cast(), self.slot(index, buffer)?.size) };
        self.store(index.map_or(0, |index| index as usize + 1), bytes)
    }

    #[inline]
    fn word_at(&self, index: isize) -> Result<usize> {
        let slot = argument(self.layout()?, index)?;
        Ok(self.ivars().call.read(|call| call.word(slot)))
    }

    fn set_word(&self, index: isize, word: usize) -> Result<()> {
        let slot = argument(self.layout()?, index)?;
        if slot.size != size_of::<usize>() {
            return Err(invalid("the signature does not start with a target and a selector"));
        }
        self.ivars().call.write(|call| call.set_word(slot, word));
        self.keep_alive(index as usize + 1)
    }

    /// Slot 0 is the result.
    fn store(&self, number: usize, bytes: &[u8]) -> Result<()> {
        let slot = &self.layout()?.slots[number];
        self.ivars().call.write(|call| call.value_mut(slot).copy_from_slice(bytes));
        self.keep_alive(number)
    }

    /// If arguments are retained: retains the slot's object, or copies its block or C string.
    #[inline]
    fn keep_alive(&self, number: usize) -> Result<()> {
        if self.ivars().retains.get() { self.take_ownership(number) } else { Ok(()) }
    }

    fn take_ownership(&self, number: usize) -> Result<()> {
        let (state, slot) = (self.ivars(), &self.layout()?.slots[number]);
        let word = state.call.read(|call| call.word(slot));
        // SAFETY: the slot holds what its encoding says, and whoever put it there keeps it alive.
        let (word, keeper) = unsafe {
            match unqualified(slot.encoding.as_bytes()) {
                [b'@', b'?', ..] => {
                    let copy = copy_of(Object::from_ptr(word as Id))?;
                    (id_of(copy.as_deref()) as usize, copy)
                }
                [b'@', ..] => (word, keep(word as Id)),
                [b'*'] if word != 0 => {
                    let bytes = CStr::from_ptr(word as _).to_bytes_with_nul().to_vec();
                    (bytes.as_ptr() as usize, Some(data(bytes)?))
                }
                _ => return Ok(()),
            }
        };
        state.call.write(|call| call.set_word(slot, word));
        drop(state.kept.write(|kept| core::mem::replace(&mut kept[number], keeper)));
        Ok(())
    }

    /// The call is made from a copy, as the method may change or release the invocation.
    fn send(&self) -> Result<()> {
        let (this, layout, target) = (self.retain(), self.layout()?, self.word_at(0)?);
        if target == 0 {
            return Ok(());
        }
        let function = if layout.slots[1].encoding.as_bytes().starts_with(b"@?") {
            // SAFETY: the target is a block, whose third word is its function.
            unsafe { (target as *const *const ()).add(2).read() }
        } else if self.word_at(1)? == 0 {
            return Err(invalid("the selector has not been set"));
        } else {
            objc_msgSend as *const ()
        };
        let mut call = self.ivars().call.read(Call::clone);
        // SAFETY: the program vouches for the signature and the arguments.
        unsafe { call.make(function) }?;
        this.store(0, call.value(&layout.slots[0]))
    }
}

pub fn as_signature<'a>(object: Any<'a>) -> Result<&'a NSMethodSignature> {
    object.and_then(Object::downcast).ok_or_else(|| invalid("a method signature is needed"))
}

pub fn invocation(signature: &NSMethodSignature, call: Call) -> Result<Strong<NSInvocation>> {
    NSInvocation::with_ivars(State {
        signature: Some(signature.retain()),
        call: Storage::new(call),
        ..State::default()
    })
}
