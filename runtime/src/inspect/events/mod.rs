//! What each `inspect!` in the runtime calls, and the words of the trace: a file for each topic.

#[allow(unsafe_code)]
mod alloc;
mod block;
#[allow(unsafe_code)]
mod cache;
#[allow(unsafe_code)]
mod count;
mod dealloc;
mod load;
#[allow(unsafe_code)]
mod pool;
#[allow(unsafe_code)]
mod send;
#[allow(unsafe_code)]
mod weak;

pub use self::alloc::*;
pub use self::block::*;
pub use self::cache::*;
pub use self::count::*;
pub use self::dealloc::*;
pub use self::load::*;
pub use self::pool::*;
pub use self::send::*;
pub use self::weak::*;
use super::report::Named;
use super::{Topic, Traced};
use crate::class::class_object::Class;
use crate::class::id::Obj;
use crate::class::info::Info;

/// The class, if the topic covers it. It is realised only then, as that takes the class lock.
fn traced(topic: Topic, class: Class) -> Option<Info> {
    topic.is_on().then(|| class.info()).filter(|&info| topic.covers(info))
}

/// The same for an object, under any lock.
fn traced_object(topic: Topic, object: Obj) -> Option<Named> {
    let info = topic.is_on().then(|| object.class().info_if_realized())??;
    topic.covers(info).then_some(Named(info, object.id()))
}
