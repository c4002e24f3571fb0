//! The `cache` topic. The class lock is held for each event.

use crate::inspect::Traced;
use core::ptr::{self};

use crate::class::cache::Cache;
use crate::class::class_object::CACHE_OFFSET;
use crate::class::class_object::Class;
use crate::class::info::Info;
use crate::class::selector::Sel;
use crate::inspect::Topic;
use crate::inspect::report::{Message, as_str, tell};

fn kind(info: Info) -> &'static str {
    if info.is_metaclass() { "class" } else { "instance" }
}

pub fn cache_filled(info: Info, selector: Sel, is_present: bool) {
    if !Topic::Cache.covers(info) {
        return;
    }
    let Some((index, is_first_probe)) = info.class.cache().place_of(selector) else { return };
    let (index, capacity) = (index as u64, info.class.cache().capacity() as u64);
    let what = if is_present { "" } else { ", as absent," };
    let probe = if is_first_probe { "" } else { ": its first was taken" };
    tell!(
        "cache",
        "{}{=str} fills bucket {=u64} of {=u64}{=str}",
        Message(info, selector),
        what,
        index,
        capacity,
        probe
    );
}

pub fn cache_growing(cache: &Cache, from: usize, to: usize) {
    // SAFETY: a cache is only ever part of a class.
    let class = unsafe { Class::from_address(ptr::from_ref(cache).addr() - CACHE_OFFSET) };
    let Some(info) = class.and_then(Class::info_if_realized).filter(|&it| Topic::Cache.covers(it))
    else {
        return;
    };
    let (name, kind) = (as_str(info.name), kind(info));
    match from as u64 {
        1 => tell!(
            "cache",
            "`{=str}`'s {=str} cache starts with {=u64} buckets",
            name,
            kind,
            to as u64
        ),
        from => tell!(
            "cache",
            "`{=str}`'s {=str} cache grows from {=u64} buckets to {=u64}, and keeps its entries",
            name,
            kind,
            from,
            to as u64
        ),
    }
}

pub fn cache_forgetting(info: Info, selector: Sel) {
    if info.class.cache().get(selector).is_some() && Topic::Cache.covers(info) {
        tell!("cache", "{} is forgotten, as the method has changed", Message(info, selector));
    }
}

pub fn cache_flushing(info: Info) {
    if info.class.cache().capacity() > 1 && Topic::Cache.covers(info) {
        tell!("cache", "`{=str}`'s {=str} cache is flushed", as_str(info.name), kind(info));
    }
}
