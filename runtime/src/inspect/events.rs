//! What each `inspect!` in the runtime calls, and the words of the trace.

use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_abi::isa::{DEALLOCATING, EXTRA_RC, HAS_SIDETABLE_RC, Isa, NONPOINTER};
use bare_objc_abi::sizing::MAX_CACHED_INSTANCE_SIZE;

use super::report::{Message, Named, as_str, tell};
use super::{Topic, ledger};
use crate::class::cache::Answer;
use crate::class::class_object::Class;
use crate::class::id::{AtomicIsa, Id, Obj};
use crate::class::info::Info;
use crate::class::lookup;
use crate::class::metadata::ClassFlags;
use crate::class::selector::Sel;
use crate::class::traits::Traits;
use crate::object::alloc::{Fallback, Request};
use crate::object::zone::Zone;
use crate::platform::PAGE_SIZE;
use crate::refcount::count;
use crate::refcount::side_table::{Record, Stripe};

/// The class, if the topic covers it. It is realised only then, as that takes the class lock.
fn traced(topic: Topic, class: Class) -> Option<Info> {
    topic.is_on().then(|| class.info()).filter(|&info| topic.covers(info))
}

/// The same for an object, under any lock.
fn traced_object(topic: Topic, object: Obj) -> Option<Named> {
    let info = topic.is_on().then(|| object.class().info_if_realized())??;
    topic.covers(info).then_some(Named(info, object.id()))
}

// Allocating.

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

pub fn initializing(info: Info) {
    // `NSObject`'s comes before `main`, whatever the program does.
    let is_root = info.flags.contains(ClassFlags::DEFINES_DEFAULTS);
    if !is_root && (Topic::Alloc.covers(info) || Topic::Send.covers(info)) {
        tell!("initialize", "{} runs first", Message(info.metaclass(), Sel::INITIALIZE));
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

pub fn block_made(block: NonNull<u8>) {
    ledger::adopt(block, ledger::BLOCK_CLASS, None);
}

/// The runtime copies whole words, and so may write into the padding.
pub fn filling_padding(block: NonNull<u8>) {
    ledger::usable_size(block.addr().get());
}

pub fn trampolines_mapped(data: NonNull<u8>) {
    ledger::add_root(data.addr().get()..data.addr().get() + PAGE_SIZE);
}

// Sending.

pub fn looking_up(receiver: Id, class: Class, selector: Sel) {
    ledger::refuse_if_freed(receiver, class, format_args!("-{selector} was sent to"));
    if !Topic::Send.is_on() {
        return;
    }
    let (info, own) = (class.info(), receiver.class().unwrap_or(class));
    if !Topic::Send.covers(own.info()) {
        return;
    }
    let (message, to) = (Message(info, selector), if own == class { "" } else { " (super)" });
    match (class.cache().get(selector), lookup::method(info, selector)) {
        (Some(Answer::Method(_)), _) => tell!("send", "{}{=str} hit", message, to),
        (Some(Answer::Absent), _) => {
            tell!("send", "{}{=str} hit: the cache knows that there is no such method", message, to)
        }
        (None, Some(method)) => {
            let owner = as_str(method.owner.info().name);
            tell!("send", "{}{=str} miss: the method is {=str}'s", message, to, owner)
        }
        (None, None) => tell!("send", "{}{=str} miss: there is no such method", message, to),
    }
}

pub fn resolved(info: Info, selector: Sel) {
    if Topic::Send.covers(info) {
        let outcome =
            if lookup::method(info, selector).is_some() { "added" } else { "did not add" };
        tell!("resolve", "the class's resolver {=str} {}", outcome, Message(info, selector));
    }
}

pub fn forwarding(receiver: Id, selector: Sel, target: usize) {
    let Some(info) = receiver.class().and_then(|class| traced(Topic::Send, class)) else { return };
    let message = Message(info, selector);
    // SAFETY: it is what `forwardingTargetForSelector:` returned.
    let target = unsafe { Id::from_bits(target) };
    match target.class().filter(|_| target != receiver).map(Class::info) {
        Some(info) => tell!("forward", "{} goes on to {}", message, Named(info, target)),
        None => tell!("forward", "{} has no target: next is forwardInvocation:", message),
    }
}

// Counting. These come just before the change, while the caller's count keeps the object alive.

fn counted(isa: &AtomicIsa) -> Option<(Named, Isa)> {
    // SAFETY: an isa is the start of its object.
    let object = unsafe { Obj::from_block(NonNull::from(isa).cast()) };
    let named = traced_object(Topic::Retain, object)?;
    Some((named, isa.load(Relaxed))).filter(|(_, isa)| isa.has(NONPOINTER))
}

/// What the isa can say of the count, and its name.
fn inline_count(isa: Isa) -> (&'static str, u64) {
    match isa.has(HAS_SIDETABLE_RC) || isa.has(DEALLOCATING) {
        true => ("extra_rc", isa.get(EXTRA_RC)),
        false => ("count", isa.get(EXTRA_RC) + 1),
    }
}

pub fn retaining(isa: &AtomicIsa) {
    if let Some((object, isa)) = counted(isa).filter(|(_, isa)| isa.retained().1 == 0) {
        let (what, count) = inline_count(isa);
        tell!("retain", "{} {=str} {=u64} → {=u64}", object, what, count, count + 1);
    }
}

pub fn retaining_if_alive(isa: &AtomicIsa) {
    if !isa.load(Relaxed).has(DEALLOCATING) {
        retaining(isa);
    }
}

/// This one comes after the change, with the stripe still locked.
pub fn retained_in_table(object: Obj, stripe: &mut Stripe) {
    if let Some(named) = traced_object(Topic::Retain, object) {
        let kept = stripe.find(object.id()).map_or(0, |record| record.retains);
        let before = kept + object.isa().load(Relaxed).get(EXTRA_RC);
        let after = before + 1;
        tell!(
            "retain",
            "{} count {=u64} → {=u64}: {=u64} in the side table",
            named,
            before,
            after,
            kept
        );
    }
}

pub fn releasing(isa: &AtomicIsa) {
    if let Some((object, isa)) = counted(isa).filter(|(_, isa)| isa.has(EXTRA_RC)) {
        let (what, count) = inline_count(isa);
        tell!("release", "{} {=str} {=u64} → {=u64}", object, what, count, count - 1);
    }
}

pub fn releasing_from_table(object: Obj) {
    if let Some(named) = traced_object(Topic::Retain, object)
        && let count @ 2.. = count::count(object)
    {
        tell!("release", "{} count {=u64} → {=u64}, from the side table", named, count, count - 1);
    }
}

pub fn autoreleased(entry: usize) {
    // SAFETY: a pool's entry is an object, or a token that looks tagged.
    let object = unsafe { Id::from_bits(entry) }.as_object();
    if let Some(named) = object.and_then(|object| traced_object(Topic::Retain, object)) {
        tell!("autorelease", "{} joins the pool", named);
    }
}

pub fn referring_weakly(object: Obj) {
    let what = format_args!("a weak reference was made to");
    ledger::refuse_if_freed(object.id(), object.class(), what);
}

// Dying.

pub fn released_last(object: Obj) {
    if let Some(named) = traced_object(Topic::Retain, object) {
        tell!("release", "{} count 1 → 0", named);
    }
    let Some(named) = traced_object(Topic::Dealloc, object) else { return };
    let method = lookup::method(named.0, Sel::DEALLOC).map(|method| method.owner.info());
    match method.filter(|_| object.class().has_custom_dealloc()) {
        Some(owner) => {
            tell!("dealloc", "{} has no owner left: {} runs", named, Message(owner, Sel::DEALLOC))
        }
        None => tell!("dealloc", "{} has no owner left", named),
    }
}

pub fn destructing(object: Obj, info: Info) {
    if traced_object(Topic::Dealloc, object).is_some() {
        tell!("destruct", "{} lets go of its ivars", Message(info, Sel::CXX_DESTRUCT));
    }
}

pub fn clearing(object: Obj, record: &Record) {
    let Some(named) = traced_object(Topic::Dealloc, object) else { return };
    if !record.associations.is_empty() {
        tell!("associated", "{} lets go of its associated objects", named);
    }
}

pub fn zeroing_weak(object: Obj, slot: usize) {
    if let Some(named) = traced_object(Topic::Dealloc, object) {
        tell!("weak", "the reference at {=u64:#x} to {} becomes nil", slot as u64, named);
    }
}

pub fn freeing(object: Obj, zone: Option<&Zone>) {
    if let Some(named) = traced_object(Topic::Dealloc, object) {
        match zone.map(|zone| ptr::from_ref(zone) as u64) {
            Some(zone) => tell!("free", "{} goes back to the zone at {=u64:#x}", named, zone),
            None => tell!("free", "{} goes back to the heap", named),
        }
    }
}

pub fn image_loaded() {
    ledger::make_zombie_class();
}
