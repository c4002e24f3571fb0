//! Associated objects and `@synchronized`.

use core::ffi::c_int;

use super::{export, export_throwing};
use crate::class::id::Id;
use crate::object::association;
use crate::object::fast_attached::{try_get_associated, try_set_associated};
use crate::object::fast_monitor::{try_enter, try_exit};
use crate::object::monitor::{self, IfHeld};
use crate::root::memory::objc_release;

const SYNC_SUCCESS: c_int = 0;
const SYNC_NOT_OWNING_THREAD: c_int = -1;

export_throwing!(
    fn objc_getAssociatedObject(owner: Id, key: usize) -> Id {
        fast!(try_get_associated(owner, key));
        association::get(owner, key)
    }

    fn objc_setAssociatedObject(owner: Id, key: usize, value: Id, policy: usize) {
        fast!(
            // SAFETY: the count was the old association's.
            try_set_associated(owner, key, value, policy).map(|old| unsafe { objc_release(old) })
        );
        association::set(owner, key, value, policy)
    }

    fn objc_removeAssociatedObjects(owner: Id) {
        association::give_up_all(owner, false)
    }
);

#[inline(never)]
fn enter_slowly(id: Id) -> c_int {
    monitor::enter(id, IfHeld::Wait);
    // Hides that the result is always the same, which would cost the caller its tail call.
    core::hint::black_box(SYNC_SUCCESS)
}

#[inline(never)]
fn exit_slowly(id: Id) -> c_int {
    if monitor::exit(id) { SYNC_SUCCESS } else { SYNC_NOT_OWNING_THREAD }
}

export!(
    fn objc_sync_enter(id: Id) -> c_int {
        if try_enter(id) { SYNC_SUCCESS } else { enter_slowly(id) }
    }

    fn objc_sync_try_enter(id: Id) -> bool {
        try_enter(id) || monitor::enter(id, IfHeld::Fail)
    }

    fn objc_sync_exit(id: Id) -> c_int {
        if try_exit(id) { SYNC_SUCCESS } else { exit_slowly(id) }
    }
);
