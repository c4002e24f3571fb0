//! What an object says it is. As in objc4, that goes by `-class`, which a class may override.

use crate::data::object::Id;
use crate::data::pace::Pace;
use crate::data::selector::Sel;
use crate::dispatch::call::send;
use crate::model::class::{Class, Shortcuts};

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
