//! What an object says it is. As in objc4, that goes by `-class`, which a class may override.

use crate::class::class_object::{Class, Shortcuts};
use crate::class::id::Id;
use crate::class::selector::Sel;
use crate::message::call::send;
use crate::platform::pace::Pace;

/// `[receiver class]`.
#[inline(always)]
pub fn visible_class<P: Pace>(receiver: Id) -> Result<Option<Class>, P::Stop> {
    if let Some(class) =
        receiver.receiver_class::<P>()?.filter(|class| class.allows(Shortcuts::IDENTITY))
    {
        return Ok(Some(class));
    }
    P::detour()?;
    // SAFETY: `class` takes no arguments, and returns a class.
    Ok(unsafe { Class::from_address(send(receiver, Sel::CLASS, [])?) })
}
