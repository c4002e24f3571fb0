//! The last two steps for a message that nothing takes: `forwardInvocation:`, then an exception.
#![allow(unsafe_code)]

use bare_objc_runtime::ffi::CallFrame;

use super::invocation::{NSInvocation, invocation};
use super::proxy::NSProxy;
use super::root::Signatures;
use super::signature::{NSMethodSignature, parse};
use crate::define::*;
use crate::program::log::log;

/// The runtime calls this with a message that has no method and no forwarding target.
pub fn offer_invocation(frame: &mut CallFrame) -> Result<bool> {
    // SAFETY: a message starts with its receiver and its selector, and the runtime has seen both.
    let (receiver, selector) = unsafe {
        (&*(frame.integers[0] as Id), core::mem::transmute::<usize, Sel>(frame.integers[1]))
    };
    if !receiver.responds_to(sel!("methodSignatureForSelector:"))?
        || !receiver.responds_to(sel!("forwardInvocation:"))?
    {
        return Ok(false);
    }
    let Some(signature) = receiver.method_signature_for(Some(selector))? else { return Ok(false) };
    let mut signature: Strong<NSMethodSignature> =
        signature.downcast().map_err(|_| invalid("a method signature is needed"))?;
    // Slips such as "V@:" leave out the target or the selector, which every message has.
    if signature.ivars().slots.len() < 3 {
        signature = NSMethodSignature::with_ivars(parse(c"v@:")?)?;
    }
    // SAFETY: the pool keeps it, as it may be all that keeps the result alive. That pool was open
    // before the message was sent, so it outlasts the message.
    let invocation = unsafe { &*ffi::autorelease(invocation(signature)?).cast::<NSInvocation>() };
    let call = &invocation.state()?.call;
    // SAFETY: the receiver vouches for the signature.
    unsafe { call.capture(frame) };
    receiver.treat_as::<NSProxy>().forward(Some(invocation))?;
    // SAFETY: the call was captured from this frame.
    unsafe { call.answer(frame) };
    Ok(true)
}

/// Logs the failure, as a Mac does, and returns the exception.
#[cold]
pub fn unrecognized(receiver: &Object, selector: Option<Sel>) -> Exception {
    let name = selector.map_or(c"<null selector>", Sel::name).to_string_lossy();
    let kind = if receiver.class().is_metaclass() { "class" } else { "instance" };
    let reason = format_args!(
        "{}: unrecognized selector sent to {kind} {:p}",
        MethodName(receiver, &name),
        receiver.as_ptr()
    );
    log(reason);
    raise!(NSInvalidArgumentException, "{reason}")
}
