//! `<dispatch/source.h>`

use alloc::sync::Arc;
use core::ffi::c_long;
use core::time::Duration;

use bare_objc_runtime::HeapBlock;
use bare_objc_runtime::ffi::{Id, fatal};

use super::convert::{BlockArgument, FunctionArgument, deadline, given, required};
use crate::queues::pool::Qos;
use crate::queues::queue::Queue;
use crate::queues::source::{Handler, Source, SourceKind};
use crate::queues::work::must_not_throw;

/// A `dispatch_source_type_t` points at nothing: it is a place in this list, from 1.
const KINDS: [SourceKind; 4] =
    [SourceKind::Add, SourceKind::Or, SourceKind::Replace, SourceKind::Timer];
const TIMER_STRICT: usize = 1;

#[unsafe(no_mangle)]
extern "C" fn dispatch_source_create(
    kind: usize,
    handle: usize,
    mask: usize,
    queue: Option<&Queue>,
) -> Id {
    let is_valid = |&&kind: &&SourceKind| {
        handle == 0 && (mask == 0 || (kind, mask) == (SourceKind::Timer, TIMER_STRICT))
    };
    let Some(&kind) = KINDS.get(kind.wrapping_sub(1)).filter(is_valid) else {
        return core::ptr::null();
    };
    given(Source::on_queue(kind, queue.unwrap_or_else(|| Queue::global(Qos::Default))))
}

struct KeptBlock(HeapBlock<()>);

// SAFETY: whoever gives dispatch a block allows any thread to run and release it.
unsafe impl Send for KeptBlock {}
// SAFETY: as for `Send`.
unsafe impl Sync for KeptBlock {}

impl KeptBlock {
    fn call(&self) {
        must_not_throw(self.0.call(()));
    }
}

fn block_handler(block: BlockArgument) -> Option<Handler> {
    let block = KeptBlock(block.optional()?.copy());
    Some(Arc::new(move |_| block.call()))
}

fn function_handler(function: FunctionArgument) -> Option<Handler> {
    let function = function.optional()?;
    // SAFETY: a source's handler is meant for whatever context the source has at the time.
    Some(Arc::new(move |source| unsafe { function.call(source.ivars().context.get() as usize) }))
}

macro_rules! handler_setters {
    ($($which:ident: $block_form:ident / $function_form:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $block_form(source: Option<&Source>, block: BlockArgument) {
            required(source, "source").set_handler(|all| &mut all.$which, block_handler(block));
        }

        #[unsafe(no_mangle)]
        extern "C" fn $function_form(source: Option<&Source>, function: FunctionArgument) {
            required(source, "source").set_handler(|all| &mut all.$which, function_handler(function));
        }
    )*};
}

handler_setters! {
    registration: dispatch_source_set_registration_handler / dispatch_source_set_registration_handler_f;
    event: dispatch_source_set_event_handler / dispatch_source_set_event_handler_f;
    cancel: dispatch_source_set_cancel_handler / dispatch_source_set_cancel_handler_f;
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_source_cancel(source: Option<&Source>) {
    required(source, "source").cancel();
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_source_testcancel(source: Option<&Source>) -> c_long {
    required(source, "source").is_cancelled().into()
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_source_get_data(source: Option<&Source>) -> usize {
    required(source, "source").data()
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_source_merge_data(source: Option<&Source>, value: usize) {
    match required(source, "source") {
        source if source.kind() != SourceKind::Timer => source.merge(value),
        _ => fatal(format_args!("dispatch_source_merge_data was given a timer")),
    }
}

/// A timer is never later than it must be, whatever its leeway.
#[unsafe(no_mangle)]
extern "C" fn dispatch_source_set_timer(
    source: Option<&Source>,
    start: u64,
    interval: u64,
    _leeway: u64,
) {
    let source = required(source, "source");
    if source.kind() != SourceKind::Timer {
        fatal(format_args!("dispatch_source_set_timer was given a source that is not a timer"));
    }
    source.set_timer(deadline(start), Some(Duration::from_nanos(interval)));
}
