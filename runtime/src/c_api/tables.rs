//! Associated objects and `@synchronized`.

use core::ffi::c_int;

use super::{export_quick, export_throwing};
use crate::class::id::Id;
use crate::object::association;
use crate::object::monitor::{self, IfHeld};
use crate::platform::pace::Full;

const SYNC_SUCCESS: c_int = 0;
const SYNC_NOT_OWNING_THREAD: c_int = -1;

export_quick!(
    fn objc_getAssociatedObject<P>(owner: Id, key: usize) -> Id {
        association::get::<P>(owner, key)
    }

    fn objc_setAssociatedObject<P>(owner: Id, key: usize, value: Id, policy: usize) {
        association::set::<P>(owner, key, value, policy)
    }

    fn objc_sync_enter<P>(id: Id) -> c_int {
        monitor::enter::<P>(id, IfHeld::Wait).map(|_| SYNC_SUCCESS)
    }

    fn objc_sync_exit<P>(id: Id) -> c_int {
        Ok(if monitor::exit::<P>(id)? { SYNC_SUCCESS } else { SYNC_NOT_OWNING_THREAD })
    }
);

export_throwing!(
    fn objc_removeAssociatedObjects(owner: Id) {
        association::remove_all(owner)
    }

    fn objc_sync_try_enter(id: Id) -> bool {
        monitor::enter::<Full>(id, IfHeld::Fail)
    }
);
