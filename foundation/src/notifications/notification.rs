//! `NSNotification`: a name, a sender, and a dictionary of details.

use alloc::format;

use crate::collections::equality::{equal_or_nil, hash};
use crate::define::*;
use crate::sharing::Held;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;
use crate::text::string::NSString;

class! {
    pub abstract struct NSNotification: NSObject {
        protocols: [NS_COPYING],
        include: [METHODS],
    }
}

#[derive(Default)]
pub struct Parts {
    name: Option<Held>,
    sender: Option<Owned>,
    user_info: Option<Owned>,
}

class! {
    pub struct NSConcreteNotification: NSNotification {
        ivars: Parts = Parts::default(),
        include: [PRIMITIVES],
    }
}

methods! { const PRIMITIVES for NSConcreteNotification {
    "name" => fn name(&self) -> Any<'_> { self.ivars().name.as_deref() }
    "object" => fn sender(&self) -> Any<'_> { self.ivars().sender.as_deref() }
    "userInfo" => fn user_info(&self) -> Any<'_> { self.ivars().user_info.as_deref() }
} }

methods! { const METHODS for NSNotification {
    "notificationWithName:object:" => fn named(_class, name: &NSString, sender: Any) -> Result<Owned> {
        notification(name.copy()?.as_deref(), sender, None)
    }

    "initWithName:object:userInfo:" / "notificationWithName:object:userInfo:" =>
    init with_details(&self, name: &NSString, sender: Any, user_info: Any) -> Result<Owned> {
        notification(name.copy()?.as_deref(), sender, user_info)
    }

    "name" => pub fn name(&self) -> Result<Owned> { Err(is_abstract()) }
    "object" => pub fn sender(&self) -> Result<Owned> { Err(is_abstract()) }
    "userInfo" => pub fn user_info(&self) -> Result<Owned> { Err(is_abstract()) }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }
    "hash" => fn hash(&self) -> Result<usize> { self.name()?.map_or(Ok(0), |name| hash(&name)) }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<Self>) else { return Ok(false) };
        Ok(self.sender()? == other.sender()?
            && equal_or_nil(self.name()?.as_deref(), other.name()?.as_deref())?
            && equal_or_nil(self.user_info()?.as_deref(), other.user_info()?.as_deref())?)
    }

    "description" => fn description(&self) -> Result<Owned> {
        let name = describe(self.name()?.as_deref())?;
        let mut text = format!("{} {:p} {{name = {name}", self.class(), self.as_ptr());
        for (label, part) in [("object", self.sender()?), ("userInfo", self.user_info()?)] {
            if let Some(part) = part {
                text += &format!("; {label} = {}", describe(Some(&*part))?);
            }
        }
        string_of(text + "}")
    }
} }

#[inline(always)]
pub fn notification(name: Any, sender: Any, user_info: Any) -> Result<Owned> {
    let (sender, user_info) = (sender.map(Object::retain), user_info.map(Object::retain));
    let name = name.map(Held::new);
    NSConcreteNotification::with_ivars(Parts { name, sender, user_info }).map(Strong::into_object)
}
