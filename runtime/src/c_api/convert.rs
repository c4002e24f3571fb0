//! C's ways of handing back lists and strings.

use core::ptr;

use crate::class::class_lock;
use crate::class::class_object::Class;
use crate::class::info::Members;
use crate::class::text::Text;
use crate::platform::memory::allocate_or_stop;

/// What a name getter answers for nil.
pub const NIL_NAME: Text = Text::new(c"nil");

/// A zero-terminated array for the caller to `free`, or null if there are no items.
pub fn copy_list<T>(
    items: impl IntoIterator<Item = T, IntoIter: Clone>,
    count: Option<&mut u32>,
) -> *mut T {
    let items = items.into_iter();
    let length = items.clone().count();
    if let Some(count) = count {
        *count = length as u32;
    }
    if length == 0 {
        return ptr::null_mut();
    }
    let list = allocate_or_stop::<T>((length + 1) * size_of::<T>()).as_ptr();
    // SAFETY: the block is new, and has room for `length` items and the zeros after them.
    items.zip(0..length).for_each(|(item, index)| unsafe { list.add(index).write(item) });
    list
}

/// Reads a class's members under the class lock. No class has the default, which is empty.
pub fn read_members<R>(class: Option<Class>, read: impl FnOnce(&Members) -> R) -> R {
    match class.map(Class::info) {
        Some(info) => read(info.members(&class_lock::lock())),
        None => read(&Members::default()),
    }
}

/// Changes a class's members under the class lock.
pub fn change_members(class: Option<Class>, change: impl FnOnce(&mut Members)) {
    if let Some(info) = class.map(Class::info) {
        change(info.members_mut(&mut class_lock::lock()));
    }
}
