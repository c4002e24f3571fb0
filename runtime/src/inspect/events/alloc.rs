//! The `alloc` topic.

use crate::inspect::Traced;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_abi::isa::{Isa, NONPOINTER};
use bare_objc_abi::sizing::MAX_CACHED_INSTANCE_SIZE;

use super::{traced, traced_object};
use crate::class::class_object::Class;
use crate::class::id::Obj;
use crate::class::info::Info;
use crate::class::selector::Sel;
use crate::class::traits::Traits;
use crate::inspect::report::{Message, as_str, tell};
use crate::inspect::{Topic, ledger};
use crate::object::alloc::{Fallback, Request};
use crate::object::zone::Zone;

pub fn calling_alloc(class: Class, fallback: Fallback) {
    let Some(info) = traced(Topic::Alloc, class) else { return };
    let name = as_str(info.name);
    tell!("entry", "{=str}", name);
    let selector = if fallback == Fallback::Alloc { "alloc" } else { "allocWithZone:" };
    let overridden = match info.metaclass().traits().contains(Traits::OWN_ALLOC) {
        true => "+alloc",
        false => "+allocWithZone:",
    };
    if !class.has_custom_alloc() {
        tell!("call_alloc", "nothing overrides +alloc or +allocWithZone:, so go direct");
    } else if info.is_initialized() {
        tell!("call_alloc", "{=str} is overridden, so send `+{=str}`", overridden, selector);
    } else {
        tell!("call_alloc", "{=str} is not initialised yet, so send `+{=str}`", name, selector);
    }
}

pub fn creating(info: Info) {
    if Topic::Alloc.covers(info) {
        tell!("creating", "{=str}", as_str(info.name));
    }
}

pub fn sized(info: Info, request: &Request, size: usize) {
    if !Topic::Alloc.covers(info) {
        return;
    }
    let (ivars, instance) = (info.ivars_end.load(Relaxed), info.instance_size());
    let rule =
        if instance <= MAX_CACHED_INSTANCE_SIZE { "rounded to 16" } else { "too large to round" };
    let (instance, size) = (instance as u64, size as u64);
    match request.extra_bytes as u64 {
        0 => tell!(
            "size",
            "ivars {=u32} → instance {=u64} (rounded to 8) → block `{=u64}` ({=str})",
            ivars,
            instance,
            size,
            rule
        ),
        extra => tell!(
            "size",
            "ivars {=u32} → instance {=u64} (rounded to 8) + {=u64} extra → block `{=u64}` ({=str})",
            ivars,
            instance,
            extra,
            size,
            rule
        ),
    }
}

pub fn allocated(info: Info, request: &Request, block: NonNull<u8>, size: usize) {
    if Topic::Alloc.covers(info) {
        let source = if request.zone.is_some() { "its zone" } else { "the heap" };
        let (bytes, address) = (size as u64, block.as_ptr() as u64);
        tell!("memory", "{=u64} zeroed bytes from {=str}, at `{=u64:#x}`", bytes, source, address);
        // SAFETY: the block is aligned, has `size` bytes, and is not yet shared.
        let words = unsafe { core::slice::from_raw_parts(address as *const u64, 4.min(size / 8)) };
        let more = if size > size_of_val(words) { " …" } else { "" };
        tell!("words", "{=[?]:016x}{=str}", words, more);
    }
    if request.zone.is_none() {
        ledger::adopt(block, as_str(info.name), Some(info.instance_size() + request.extra_bytes));
    }
}

pub fn isa_written(info: Info, isa: Isa, zone: Option<&Zone>) {
    if !Topic::Alloc.covers(info) {
        return;
    }
    if isa.has(NONPOINTER) {
        tell!("isa", "`{=u64:#018x}` goes in the first word", isa.0);
        tell!("bits", "{=u64} {=str}", isa.0, as_str(info.name));
    } else {
        let cause = if zone.is_some() { "it is in a zone" } else { "its class asks for one" };
        tell!("isa", "`{=u64:#018x}`, a bare class pointer, since {=str}", isa.0, cause);
    }
}

pub fn constructing(object: Obj, info: Info) {
    if traced_object(Topic::Alloc, object).is_some() {
        tell!("construct", "{} builds its C++ ivars", Message(info, Sel::CXX_CONSTRUCT));
    }
}

pub fn allocation_failed(info: Info, cause: &str) {
    if Topic::Alloc.covers(info) {
        tell!("failed", "{=str}", cause);
    }
}
