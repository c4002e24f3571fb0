//! What an object says it is. As in objc4, that goes by `-class`, which a class may override.

use crate::data::object::Id;
use crate::data::pace::Pace;
use crate::data::selector::Sel;
use crate::dispatch::call::send;
use crate::model::class::{Class, Shortcuts};
use crate::model::class_lock;
use crate::model::protocol::Protocol;
use crate::tables::lookup;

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

/// Whether the class or a superclass adopts the protocol.
#[inline]
pub fn conforms(class: Option<Class>, protocol: Option<Protocol>) -> bool {
    let (Some(info), Some(protocol)) = (class.map(Class::info), protocol) else { return false };
    let locked = &mut *class_lock::lock();
    info.lineage().any(|ancestor| lookup::adopts(ancestor, protocol, locked))
}
