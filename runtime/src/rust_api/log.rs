//! Objects, classes and selectors in defmt's logs. Each reads as it does with `Debug`.

use defmt::{Debug2Format, Format, Formatter};

use super::class::{Class, Protocol, Sel};
use super::object::{ClassType, Object};
use super::strong::Strong;
use super::weak::Weak;

macro_rules! as_debug {
    ($($type:ty $(where $parameter:ident)?),*) => {$(
        impl$(<$parameter: ClassType>)? Format for $type {
            fn format(&self, formatter: Formatter<'_>) {
                Debug2Format(self).format(formatter);
            }
        }
    )*};
}

as_debug!(Object, Class, Sel, Protocol, Strong<T> where T, Weak<T> where T);
