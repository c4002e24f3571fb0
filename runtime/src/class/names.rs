//! Finding classes and protocols by name.

use alloc::vec::Vec;

use crate::class::class_object::Class;
use crate::class::protocol::Protocol;
use crate::class::text::Text;
use crate::platform;
use crate::platform::literal_memo::LiteralMemo;
use crate::platform::lock::Lock;
use crate::platform::name::Name;
use crate::platform::table::Table;

static CLASSES: Lock<Names<Class>> = Lock::new(Names(Table::new()));
static PROTOCOLS: Lock<Names<Protocol>> = Lock::new(Names(Table::new()));
static CLASS_LITERALS: LiteralMemo = LiteralMemo::new();

/// Each name is its value's own, and lives as long as that does.
struct Names<T>(Table<(Text, T)>);

impl<T: Copy> Names<T> {
    fn find(&self, name: Text) -> Option<T> {
        let name = Name::new(name);
        // SAFETY: the table shows only names with this key.
        self.0.find(name.key(), |(own, _)| unsafe { name.is(own) }).map(|(_, value)| value)
    }

    /// Returns whichever has the name afterwards: the first to ask for it.
    fn claim(&mut self, name: Text, value: T) -> T {
        self.find(name).unwrap_or_else(|| self.0.add(Name::new(name).key(), (name, value)).1)
    }

    #[inline(never)]
    fn all(&self) -> Vec<T> {
        let mut all = Vec::new();
        self.0.iter().for_each(|(_, (_, value))| all.push(value));
        all
    }
}

pub fn reserve_classes(count: usize) {
    CLASSES.lock().0.reserve(count);
}

/// If the name is taken, says so and leaves it to the class that has it.
#[inline(never)]
pub fn add_class(name: Text, class: Class) {
    let holder = CLASSES.lock().claim(name, class);
    if holder != class {
        platform::report(format_args!(
            "objc: duplicate class {name}: looking the name up finds the first"
        ));
    }
}

pub fn remove_class(name: Text, class: Class) {
    CLASSES.lock().0.remove(Name::new(name).key(), |(_, holder)| holder == class);
}

/// The class that this very literal named before.
#[inline(always)]
pub fn remembered_class(name: Text) -> Option<Class> {
    // SAFETY: only classes in the image are remembered there.
    unsafe { Class::from_address(CLASS_LITERALS.get(name)?.as_ptr() as usize) }
}

#[inline(never)]
pub fn find_class(name: Text) -> Option<Class> {
    let classes = CLASSES.lock();
    let class = classes.find(name)?;
    if class.info_if_realized().is_none_or(|info| !info.is_made_at_run_time()) {
        CLASS_LITERALS.remember(name, class.address());
    }
    Some(class)
}

pub fn all_classes() -> Vec<Class> {
    CLASSES.lock().all()
}

#[inline(never)]
pub fn add_protocol(protocol: Protocol) {
    PROTOCOLS.lock().claim(protocol.name(), protocol);
}

#[inline(never)]
pub fn find_protocol(name: Text) -> Option<Protocol> {
    PROTOCOLS.lock().find(name)
}

pub fn all_protocols() -> Vec<Protocol> {
    PROTOCOLS.lock().all()
}
