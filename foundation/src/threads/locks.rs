//! `NSLock`, `NSRecursiveLock`, `NSCondition` and `NSConditionLock`.

use core::fmt::{self, Display};
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicIsize, AtomicUsize};

use bare_objc_dispatch::OwnedLock;
use bare_objc_kernel::lock::Condition;
use bare_objc_runtime::protocol;

use crate::define::*;
use crate::sharing::time::deadline_of;
use crate::sharing::*;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;
use crate::text::string::NSString;
use crate::values::date::NSDate;

protocol! {
    static NS_LOCKING = "NSLocking" {
        required: [c"lock", c"v16@0:8"; c"unlock", c"v16@0:8";],
    }
}

/// What the four classes have in common, and what each adds.
pub struct Parts<More> {
    lock: OwnedLock,
    name: SpinLock<Option<SharedObject>>,
    more: More,
}

impl<More: Default> Default for Parts<More> {
    fn default() -> Self {
        Self { lock: OwnedLock::default(), name: SpinLock::new(None), more: More::default() }
    }
}

/// Defines a class that has a name, and prints with it.
macro_rules! lock_class {
    ($class:ident, $more:ty, $methods:ident, $naming:ident) => {
        class! {
            pub struct $class: NSObject where Self: Sync {
                ivars: Parts<$more> = Parts::default(),
                protocols: [NS_LOCKING],
                include: [$methods, $naming],
            }
        }

        methods! { const $naming for $class {
            "name" => fn name(&self) -> Option<Owned> { self.ivars().name.with(|name| unshare(name)) }

            "setName:" => fn set_name(&self, name: Option<&NSString>) -> Result<()> {
                let name = share_copy(name)?;
                drop(self.ivars().name.with(|old| core::mem::replace(old, name)));
                Ok(())
            }

            "description" => fn description(&self) -> Result<Owned> {
                string_of(alloc::format!("{self}"))
            }
        } }

        impl Display for $class {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                let name = self.ivars().name.with(|name| unshare(name));
                let name = describe(name.as_deref()).unwrap_or_default();
                write!(formatter, "{}{{name = {name}}}", Identity(self))
            }
        }
    };
}

lock_class!(NSLock, (), LOCK, LOCK_NAME);

methods! { const LOCK for NSLock {
    "lock" => fn lock(&self) { self.ivars().lock.lock_until(Deadline::NEVER, self); }
    "tryLock" => fn try_lock(&self) -> bool { self.ivars().lock.try_lock() }
    "unlock" => fn unlock(&self) { self.ivars().lock.unlock(self) }

    "lockBeforeDate:" => fn lock_before(&self, limit: Option<&NSDate>) -> Result<bool> {
        Ok(self.ivars().lock.lock_until(deadline_of(limit)?, self))
    }
} }

// It counts how many times its holder has taken it again.
lock_class!(NSRecursiveLock, AtomicUsize, RECURSIVE, RECURSIVE_NAME);

methods! { const RECURSIVE for NSRecursiveLock {
    "lock" => fn lock(&self) { self.take(Deadline::NEVER); }
    "tryLock" => fn try_lock(&self) -> bool { self.take(Deadline::PAST) }

    "lockBeforeDate:" => fn lock_before(&self, limit: Option<&NSDate>) -> Result<bool> {
        Ok(self.take(deadline_of(limit)?))
    }

    "unlock" => fn unlock(&self) {
        let Parts { lock, more: depth, .. } = self.ivars();
        match depth.load(Relaxed) {
            again @ 1.. if lock.is_mine() => depth.store(again - 1, Relaxed),
            _ => lock.unlock(self),
        }
    }
} }

impl NSRecursiveLock {
    #[inline]
    fn take(&self, deadline: Deadline) -> bool {
        let Parts { lock, more: depth, .. } = self.ivars();
        if !lock.is_mine() {
            return lock.lock_until(deadline, self);
        }
        depth.store(depth.load(Relaxed) + 1, Relaxed);
        true
    }
}

lock_class!(NSCondition, Condition, CONDITION, CONDITION_NAME);

methods! { const CONDITION for NSCondition {
    "lock" => fn lock(&self) { self.ivars().lock.lock_until(Deadline::NEVER, self); }
    "unlock" => fn unlock(&self) { self.ivars().lock.unlock(self) }
    "signal" => fn signal(&self) { self.ivars().more.signal() }
    "broadcast" => fn broadcast(&self) { self.ivars().more.broadcast() }
    "wait" => fn wait(&self) { self.ivars().lock.wait(&self.ivars().more, Deadline::NEVER, self); }

    "waitUntilDate:" => fn wait_until(&self, limit: Option<&NSDate>) -> Result<bool> {
        Ok(self.ivars().lock.wait(&self.ivars().more, deadline_of(limit)?, self))
    }
} }

/// The lock that the program sees is taken only with `guard` held, and so only if `value` is right.
#[derive(Default)]
pub struct Valued {
    value: AtomicIsize,
    guard: OwnedLock,
    opened: Condition,
}

lock_class!(NSConditionLock, Valued, CONDITION_LOCK, CONDITION_LOCK_NAME);

methods! { const CONDITION_LOCK for NSConditionLock {
    "initWithCondition:" => init with_value(&self, value: isize) {
        self.ivars().more.value.store(value, Relaxed)
    }

    "condition" => fn value(&self) -> isize { self.ivars().more.value.load(Relaxed) }
    "lock" => fn lock(&self) { self.take(None, Deadline::NEVER); }
    "lockWhenCondition:" => fn lock_when(&self, value: isize) { self.take(Some(value), Deadline::NEVER); }
    "tryLock" => fn try_lock(&self) -> bool { self.take(None, Deadline::PAST) }
    "unlock" => fn unlock(&self) { self.open(None) }
    "unlockWithCondition:" => fn unlock_with(&self, value: isize) { self.open(Some(value)) }

    "tryLockWhenCondition:" => fn try_lock_when(&self, value: isize) -> bool {
        self.take(Some(value), Deadline::PAST)
    }

    "lockBeforeDate:" => fn lock_before(&self, limit: Option<&NSDate>) -> Result<bool> {
        Ok(self.take(None, deadline_of(limit)?))
    }

    "lockWhenCondition:beforeDate:" =>
    fn lock_when_before(&self, value: isize, limit: Option<&NSDate>) -> Result<bool> {
        Ok(self.take(Some(value), deadline_of(limit)?))
    }
} }

impl NSConditionLock {
    fn take(&self, wanted: Option<isize>, deadline: Deadline) -> bool {
        let Parts { lock, more: Valued { value, guard, opened }, .. } = self.ivars();
        lock.refuse_deadlock(deadline, self);
        guard.lock_until(Deadline::NEVER, self);
        let try_lock = || wanted.is_none_or(|it| it == value.load(Relaxed)) && lock.try_lock();
        let mut is_taken = try_lock();
        while !is_taken && !deadline.has_passed() {
            guard.wait(opened, deadline, self);
            is_taken = try_lock();
        }
        guard.unlock(self);
        is_taken
    }

    fn open(&self, new_value: Option<isize>) {
        let Parts { lock, more: Valued { value, guard, opened }, .. } = self.ivars();
        guard.lock_until(Deadline::NEVER, self);
        lock.unlock(self);
        new_value.inspect(|&new_value| value.store(new_value, Relaxed));
        opened.broadcast();
        guard.unlock(self);
    }
}
