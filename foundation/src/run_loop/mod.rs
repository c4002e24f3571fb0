//! Run loops, and what they run. `NSRunLoop` is `CFRunLoop`, and `NSTimer` is `CFRunLoopTimer`.
//!
//! Locks are taken in this order: an item's own, its membership's, then a schedule's.

mod mode;

mod schedule;

mod membership;

mod observer;
mod source;
mod timer;

mod request;

mod turn;

mod ns_run_loop;

mod core_foundation;
mod notification_queue;
mod performing;
