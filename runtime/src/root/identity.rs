//! What an object says it is. As in objc4, that goes by `-class`, which a class may override.

use core::ptr::NonNull;

use crate::class::class_object::{Class, Shortcuts};
use crate::class::id::{Id, Obj};
use crate::message::known::send_class;
use crate::message::thrown::Thrown;

/// `[receiver class]`, if that is what its isa says.
///
/// # Safety
/// It is not nil, which the receiver of a method never is.
#[inline(always)]
pub unsafe fn try_visible_class(receiver: Id) -> Option<Class> {
    let address = Some(receiver.bits()).filter(|&bits| bits as isize >= 0)?;
    // SAFETY: it is neither tagged nor nil.
    let object = unsafe { Obj::from_block(NonNull::new_unchecked(address as *mut u8)) };
    Some(object.class()).filter(|class| class.allows(Shortcuts::IDENTITY))
}

/// The object's class, if it answers questions about itself as `NSObject` does.
#[inline]
pub fn plain_class(id: Id) -> Option<Class> {
    id.class().filter(|class| class.allows(Shortcuts::IDENTITY))
}

/// `[receiver class]`.
pub fn visible_class(receiver: Id) -> Result<Option<Class>, Thrown> {
    match plain_class(receiver) {
        Some(class) => Ok(Some(class)),
        // SAFETY: `class` returns a class, or nil.
        None => Ok(unsafe { Class::from_address(send_class(receiver)?.bits()) }),
    }
}
