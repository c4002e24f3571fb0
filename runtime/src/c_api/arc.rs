//! Counts, pools and weak references: what ARC code calls. `objc_release` is in `root::memory`.

use core::cell::Cell;

use super::{aliases, export, export_throwing};
use crate::class::id::Id;
use crate::class::selector::Sel;
use crate::message::entry::{pass_on, throwing, with_return_address};
use crate::refcount::autorelease::{self, ReturnAddress, Token};
use crate::refcount::fast::{try_autorelease, try_give_to_caller, try_retain, try_store_strong};
use crate::refcount::fast_weak::{try_destroy_weak, try_init_weak, try_load_weak, try_store_weak};
use crate::refcount::retain::{retain, store_strong};
use crate::refcount::weak::{self, IfRefused};
use crate::refcount::weak_slot::WeakSlot;
use crate::root::memory::objc_release;
use crate::root::ns_object::itself;

export_throwing!(
    fn objc_retain(id: Id) -> Id {
        // SAFETY: it is the last act. `retain` takes no arguments, and reaches the side table too.
        fast!(Some(if try_retain(id) { id } else { unsafe { pass_on(id, Sel::RETAIN) } }));
        retain(id)
    }

    fn objc_storeStrong(variable: &Cell<Id>, id: Id) {
        // SAFETY: the count was the strong variable's.
        fast!(try_store_strong(variable, id).map(|old| unsafe { objc_release(old) }));
        // SAFETY: it is a strong variable.
        unsafe { store_strong(variable, id) }
    }

    fn objc_retainAutorelease(id: Id) -> Id {
        // SAFETY: the pool gets the count just taken.
        fast!(try_retain(id).then(|| unsafe { autorelease(id) }));
        autorelease::retain_autorelease(id)
    }

    fn objc_retainAutoreleasedReturnValue(id: Id) -> Id {
        fast!((autorelease::claim(id) || try_retain(id)).then_some(id).or_else(|| {
            // SAFETY: it is the last act.
            Some(unsafe { objc_retain(id) })
        }));
        if autorelease::claim(id) { Ok(id) } else { retain(id) }
    }

    fn objc_autoreleasePoolPop(token: Token) {
        // SAFETY: the program is done with what the pool keeps alive.
        unsafe { autorelease::pop(token) }
    }

    fn objc_initWeak(slot: &WeakSlot, id: Id) -> Id {
        // SAFETY: a weak variable stays where it is until the program destroys it.
        fast!(unsafe { try_init_weak(slot, id) });
        // SAFETY: as above.
        unsafe { weak::initialize(slot, id, IfRefused::Stop) }
    }

    fn objc_storeWeak(slot: &WeakSlot, id: Id) -> Id {
        // SAFETY: a weak variable stays where it is until the program destroys it.
        fast!(unsafe { try_store_weak(slot, id) });
        // SAFETY: as above.
        unsafe { weak::store(slot, id, IfRefused::Stop) }
    }

    fn objc_initWeakOrNil(slot: &WeakSlot, id: Id) -> Id {
        // SAFETY: a weak variable stays where it is until the program destroys it.
        unsafe { weak::initialize(slot, id, IfRefused::StoreNil) }
    }

    fn objc_storeWeakOrNil(slot: &WeakSlot, id: Id) -> Id {
        // SAFETY: a weak variable stays where it is until the program destroys it.
        unsafe { weak::store(slot, id, IfRefused::StoreNil) }
    }

    fn objc_loadWeakRetained(slot: &WeakSlot) -> Id {
        fast!(try_load_weak(slot));
        weak::load(slot)
    }
);

throwing!(
    pub fn autorelease(id: Id) -> Id {
        // SAFETY: the program gives the pool a count, and only one of the two takes it.
        fast!(unsafe { try_autorelease(id) }.then_some(id));
        // SAFETY: as above.
        unsafe { autorelease::autorelease(id) }
    }

    /// A method compiled without ARC may end in a jump to here, and so return straight to ARC code.
    fn autorelease_from(id: Id, caller: ReturnAddress) -> Id {
        // SAFETY: the program gives up a count, and only one of the two takes it.
        fast!(unsafe { !caller.will_claim() && try_autorelease(id) }.then_some(id));
        // SAFETY: the program gives up a count.
        unsafe { autorelease::autorelease_for(id, caller) }
    }

    fn load_weak(slot: &WeakSlot, caller: ReturnAddress) -> Id {
        // SAFETY: the count is the one that the load took.
        unsafe { autorelease::autorelease_for(weak::load(slot)?, caller) }
    }

    fn autorelease_return_value(id: Id, caller: ReturnAddress) -> Id {
        // SAFETY: the program gives up a count, and only one of the two takes it.
        fast!(unsafe { try_give_to_caller(id, caller) }.then_some(id));
        // SAFETY: as above.
        unsafe { autorelease::give_to_caller(id, caller) }
    }
);

/// A caller that will retain the object needs no count taken for it here.
///
/// # Safety
/// Only the program may call it.
unsafe extern "C" fn retain_autorelease_return_value(id: Id, caller: ReturnAddress) -> Id {
    // SAFETY: it is this entry point's last act.
    if caller.will_claim() { id } else { unsafe { objc_retainAutorelease(id) } }
}

with_return_address! {
    #[unsafe(no_mangle)]
    fn objc_autorelease => autorelease_from, "x1"
}

with_return_address! {
    #[unsafe(no_mangle)]
    fn objc_loadWeak => load_weak, "x1"
}

with_return_address! {
    #[unsafe(no_mangle)]
    fn objc_autoreleaseReturnValue => autorelease_return_value, "x1"
}

with_return_address! {
    #[unsafe(no_mangle)]
    fn objc_retainAutoreleaseReturnValue => retain_autorelease_return_value, "x1"
}

throwing!(
    fn release_and_return(id: Id) -> Id {
        // SAFETY: its one caller has just claimed a count.
        unsafe { crate::refcount::retain::release(id) }.map(|()| id)
    }
);

export!(
    fn objc_unsafeClaimAutoreleasedReturnValue(id: Id) -> Id {
        // SAFETY: it is the last act, and the count was left for this caller, which wants none.
        if !id.is_nil() && autorelease::claim(id) { unsafe { release_and_return(id) } } else { id }
    }

    fn objc_autoreleasePoolPush() -> Token {
        autorelease::push()
    }

    fn _objc_autoreleasePoolPrint() {
        autorelease::print();
    }

    fn objc_destroyWeak(slot: &WeakSlot) {
        // SAFETY: the variable's life is over.
        unsafe { fast!(try_destroy_weak(slot)).unwrap_or_else(|| slot.destroy()) }
    }

    fn objc_copyWeak(slot: &WeakSlot, source: &WeakSlot) {
        // SAFETY: a weak variable stays where it is until the program destroys it.
        unsafe { slot.initialize_from(source) }
    }

    fn objc_moveWeak(slot: &WeakSlot, source: &WeakSlot) {
        // SAFETY: weak variables stay where they are until the program destroys them.
        unsafe {
            slot.initialize_from(source);
            _ = source.store(Id::NIL);
        }
    }
);

aliases! {
    objc_claimAutoreleasedReturnValue = objc_retainAutoreleasedReturnValue,
    _objc_autoreleasePoolPush = objc_autoreleasePoolPush,
    _objc_autoreleasePoolPop = objc_autoreleasePoolPop,
    objc_retainedObject = itself,
    objc_unretainedObject = itself,
    objc_unretainedPointer = itself,
}
