//! Making queues, and asking about them.

use core::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong};

use bare_objc_runtime::ffi::{Id, fatal};

use super::convert::{FunctionArgument, given, required};
use crate::queues::main_thread;
use crate::queues::pool::{Lane, Qos};
use crate::queues::queue::{Attributes, Kind, Queue, Specific};

/// A `dispatch_queue_attr_t` points at nothing: these are its bits. Null is a serial queue.
const CONCURRENT: usize = 1;
const INACTIVE: usize = 2;
const QOS_SHIFT: u32 = 8;
const PRIORITY_SHIFT: u32 = 16;

#[unsafe(no_mangle)]
extern "C" fn dispatch_queue_attr_make_initially_inactive(attributes: usize) -> usize {
    attributes | INACTIVE
}

/// Each piece of work has its own pool whatever is asked for.
#[unsafe(no_mangle)]
extern "C" fn dispatch_queue_attr_make_with_autorelease_frequency(
    attributes: usize,
    _frequency: c_ulong,
) -> usize {
    attributes
}

/// A class or a priority that is not valid changes nothing.
#[unsafe(no_mangle)]
extern "C" fn dispatch_queue_attr_make_with_qos_class(
    attributes: usize,
    qos: c_uint,
    relative_priority: c_int,
) -> usize {
    if Qos::numbered(qos).is_none() || !(-15..=0).contains(&relative_priority) {
        return attributes;
    }
    let priority = usize::from(relative_priority as u8);
    attributes & (CONCURRENT | INACTIVE) | (qos as usize) << QOS_SHIFT | priority << PRIORITY_SHIFT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dispatch_queue_create_with_target(
    label: *const c_char,
    bits: usize,
    target: Option<&Queue>,
) -> Id {
    // SAFETY: a label is null or a C string, and it is copied.
    let label = if label.is_null() { c"" } else { unsafe { CStr::from_ptr(label) } };
    let qos = Qos::numbered(((bits >> QOS_SHIFT) as u8).into());
    let attributes = Attributes {
        is_inactive: bits & INACTIVE != 0,
        qos: qos.map(|qos| (qos, (bits >> PRIORITY_SHIFT) as i8)),
    };
    let kind = if bits & CONCURRENT != 0 { Kind::Concurrent } else { Kind::Serial };
    let queue = Queue::create(label, kind, attributes);
    if target.is_some() {
        queue.set_target(target);
    }
    given(queue)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dispatch_queue_create(label: *const c_char, bits: usize) -> Id {
    // SAFETY: the label is null or a C string.
    unsafe { dispatch_queue_create_with_target(label, bits, None) }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_get_main_queue() -> &'static Queue {
    Queue::main()
}

/// `identifier` is a quality of service, or one of the older priorities.
#[unsafe(no_mangle)]
extern "C" fn dispatch_get_global_queue(
    identifier: c_long,
    flags: c_ulong,
) -> Option<&'static Queue> {
    const OVERCOMMIT: c_ulong = 2;
    let qos = match identifier {
        _ if flags & !OVERCOMMIT != 0 => return None,
        2 => Qos::UserInitiated,
        0 => Qos::Default,
        -2 => Qos::Utility,
        -0x8000 => Qos::Background,
        number => Qos::numbered(number.try_into().ok()?)?,
    };
    Some(Queue::global(qos))
}

/// The queue outlives the count that is dropped here, as it is running the caller.
#[unsafe(no_mangle)]
extern "C" fn dispatch_get_current_queue() -> Id {
    Queue::current().as_ptr()
}

/// Null is `DISPATCH_CURRENT_QUEUE_LABEL`.
#[unsafe(no_mangle)]
extern "C" fn dispatch_queue_get_label(queue: Option<&Queue>) -> *const c_char {
    queue.map_or_else(|| Queue::current().label().as_ptr(), |queue| queue.label().as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_queue_get_qos_class(
    queue: Option<&Queue>,
    relative_priority: Option<&mut core::mem::MaybeUninit<c_int>>,
) -> c_uint {
    let (qos, priority) = match required(queue, "queue").ivars() {
        state if state.kind == Kind::Main => (qos_class_main(), 0),
        state => state.attributes.qos.map_or((0, 0), |(qos, priority)| (qos.number(), priority)),
    };
    relative_priority.map(|place| place.write(priority.into()));
    qos
}

#[unsafe(no_mangle)]
extern "C" fn qos_class_main() -> c_uint {
    Qos::UserInteractive.number()
}

#[unsafe(no_mangle)]
extern "C" fn qos_class_self() -> c_uint {
    match Lane::current() {
        None if main_thread::is_current() => qos_class_main(),
        lane => lane.map_or(Qos::Default, |lane| lane.qos).number(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dispatch_queue_set_specific(
    queue: Option<&Queue>,
    key: usize,
    value: usize,
    destructor: FunctionArgument,
) {
    // SAFETY: the destructor is meant for that value.
    let destructor = destructor.optional().map(|destructor| unsafe { destructor.keep(value) });
    if key != 0 {
        required(queue, "queue").set_specific(Specific { key, value, destructor });
    }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_queue_get_specific(queue: Option<&Queue>, key: usize) -> usize {
    required(queue, "queue").specific(key).unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_get_specific(key: usize) -> usize {
    Queue::current().lineage().find_map(|queue| queue.specific(key)).unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_assert_queue(queue: Option<&Queue>) {
    let queue = required(queue, "queue");
    if queue.is_running_caller().is_none() {
        fatal(format_args!("dispatch_assert_queue: this code was expected to run on {queue}"));
    }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_assert_queue_barrier(queue: Option<&Queue>) {
    let queue = required(queue, "queue");
    if queue.is_running_caller() != Some(true) {
        fatal(format_args!(
            "dispatch_assert_queue_barrier: this code was expected to run alone on {queue}"
        ));
    }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_assert_queue_not(queue: Option<&Queue>) {
    let queue = required(queue, "queue");
    if queue.is_running_caller().is_some() {
        fatal(format_args!("dispatch_assert_queue_not: this code was not to run on {queue}"));
    }
}
