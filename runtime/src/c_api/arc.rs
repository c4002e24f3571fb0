//! Counts, pools and weak references: what ARC code calls.

use core::cell::Cell;

use super::{export, export_quick, export_throwing};
use crate::class::id::Id;
use crate::message::entry::{quick, with_return_address};
use crate::platform::pace::Full;
use crate::refcount::arc;
use crate::refcount::autorelease::{self, ReturnAddress, Token};
use crate::refcount::weak;
use crate::refcount::weak::IfRefused;
use crate::refcount::weak_slot::WeakSlot;

export_quick!(
    fn objc_retain<P>(id: Id) -> Id {
        arc::retain::<P>(id)
    }

    fn objc_release<P>(id: Id) {
        // SAFETY: the program gives up a count.
        unsafe { arc::release::<P>(id) }
    }

    fn objc_autorelease<P>(id: Id) -> Id {
        // SAFETY: the program gives the pool a count.
        unsafe { autorelease::autorelease::<P>(id) }
    }

    fn objc_retainAutorelease<P>(id: Id) -> Id {
        autorelease::retain_autorelease::<P>(id)
    }

    fn objc_storeStrong<P>(variable: &Cell<Id>, id: Id) {
        // SAFETY: it is a strong variable.
        unsafe { arc::store_strong::<P>(variable, id) }
    }

    fn objc_retainAutoreleasedReturnValue<P>(id: Id) -> Id {
        if autorelease::claim(id) { Ok(id) } else { arc::retain::<P>(id) }
    }

    fn objc_unsafeClaimAutoreleasedReturnValue<P>(id: Id) -> Id {
        autorelease::decline::<P>(id).map(|()| id)
    }

    fn objc_autoreleasePoolPush<P>() -> Token {
        autorelease::push::<P>()
    }

    fn objc_initWeak<P>(slot: &WeakSlot, id: Id) -> Id {
        weak::initialize::<P>(slot, id, IfRefused::Stop)
    }

    fn objc_storeWeak<P>(slot: &WeakSlot, id: Id) -> Id {
        weak::store::<P>(slot, id, IfRefused::Stop)
    }

    fn objc_loadWeakRetained<P>(slot: &WeakSlot) -> Id {
        weak::load::<P>(slot)
    }

    fn objc_destroyWeak<P>(slot: &WeakSlot) {
        slot.destroy::<P>()
    }
);

quick!(
    fn autorelease_return_value<P>(id: Id, caller: ReturnAddress) -> Id {
        // SAFETY: the program gives up a count.
        unsafe { autorelease::give_to_caller::<P>(id, caller) }
    }

    // A caller that will retain the object needs no count taken for it here.
    fn retain_autorelease_return_value<P>(id: Id, caller: ReturnAddress) -> Id {
        if caller.will_claim() { Ok(id) } else { autorelease::retain_autorelease::<P>(id) }
    }
);

with_return_address! {
    #[unsafe(no_mangle)]
    fn objc_autoreleaseReturnValue => autorelease_return_value, "x1"
}

with_return_address! {
    #[unsafe(no_mangle)]
    fn objc_retainAutoreleaseReturnValue => retain_autorelease_return_value, "x1"
}

export_throwing!(
    fn objc_autoreleasePoolPop(token: Token) {
        // SAFETY: the program is done with what the pool keeps alive.
        unsafe { autorelease::pop(token) }
    }

    fn objc_initWeakOrNil(slot: &WeakSlot, id: Id) -> Id {
        weak::initialize::<Full>(slot, id, IfRefused::StoreNil)
    }

    fn objc_storeWeakOrNil(slot: &WeakSlot, id: Id) -> Id {
        weak::store::<Full>(slot, id, IfRefused::StoreNil)
    }

    fn objc_loadWeak(slot: &WeakSlot) -> Id {
        // SAFETY: the pool gets the count that the load took.
        unsafe { autorelease::autorelease::<Full>(weak::load::<Full>(slot)?) }
    }

    fn objc_copyWeak(slot: &WeakSlot, source: &WeakSlot) {
        slot.initialize_from(source)
    }

    fn objc_moveWeak(slot: &WeakSlot, source: &WeakSlot) {
        slot.initialize_from(source)?;
        source.store::<Full>(Id::NIL).map(drop)
    }
);

export!(
    fn _objc_autoreleasePoolPrint() {
        autorelease::print();
    }
);

super::aliases! {
    objc_claimAutoreleasedReturnValue = objc_retainAutoreleasedReturnValue,
    _objc_autoreleasePoolPush = objc_autoreleasePoolPush,
    _objc_autoreleasePoolPop = objc_autoreleasePoolPop,
    objc_retainedObject = crate::root::ns_object::itself,
    objc_unretainedObject = crate::root::ns_object::itself,
    objc_unretainedPointer = crate::root::ns_object::itself,
}
