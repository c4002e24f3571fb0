//! Protocols. The linker keeps one copy of each, so a protocol's address is its identity.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::Relaxed;

use super::class_lock::{Guarded, Locked};
use super::class_object::Class;
use super::metadata::{EmittedProtocol, ListRef, Property, ProtocolListRef};
use super::method::MethodDescription;
use super::selector::{SELECTOR_ALIGNMENT, Sel};
use super::selector_table;
use super::storage::Storage;
use super::text::Text;

/// C's `Protocol *`. Protocols are never freed.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Protocol(&'static EmittedProtocol);

impl PartialEq for Protocol {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

#[derive(Clone, Copy)]
pub struct Requirement {
    pub description: MethodDescription,
    /// The encoding with class names and block signatures, if the compiler gave one.
    pub extended_types: Option<Text<'static>>,
}

#[derive(Default)]
pub struct Contents {
    pub adopted: Vec<Protocol>,
    /// Indexed by [`method_group`].
    pub methods: [Vec<Requirement>; 4],
    /// Class properties, then instance properties.
    pub properties: [Vec<&'static Property>; 2],
    pub under_construction: bool,
    pub storage: Storage,
}

pub fn method_group(is_required: bool, is_instance: bool) -> usize {
    2 * usize::from(!is_required) + usize::from(!is_instance)
}

impl Protocol {
    pub(crate) fn list(list: &ProtocolListRef) -> impl Iterator<Item = Self> + use<> {
        list.entries().iter().copied().map(Self)
    }

    /// An empty protocol that can be added to.
    pub(crate) fn allocate(name: Text, locked: &mut Locked) -> Self {
        let name = Text::copy_of(name.bytes());
        let empty =
            EmittedProtocol::new(name, ProtocolListRef::EMPTY, [ListRef::EMPTY; 4], ListRef::EMPTY);
        let protocol = Self(Box::leak(Box::new(empty)));
        protocol.contents(locked).under_construction = true;
        protocol
    }

    pub(crate) fn name(self) -> Text<'static> {
        self.0.name
    }

    /// Stands for the protocol in a method cache: an aligned address inside it, which no selector has.
    #[inline(always)]
    pub(crate) fn cache_key(self) -> Sel {
        let start = NonNull::from(self.0).cast::<u8>();
        // SAFETY: a protocol is larger than the alignment, and a cache never reads a key's name.
        unsafe { Sel::from_unique(start.add(start.addr().get() % SELECTOR_ALIGNMENT)) }
    }

    /// Makes the protocol an instance of `class`.
    pub(crate) fn set_class(self, class: Class) {
        self.0.isa.store(class.address() as *mut (), Relaxed);
    }

    pub(crate) fn contents(self, locked: &mut Locked) -> &mut Contents {
        if self.0.contents.load(Relaxed).is_null() {
            self.read_contents();
        }
        // SAFETY: `read_contents` leaked a box there, under the lock that is held now.
        unsafe { &*self.0.contents.load(Relaxed).cast::<Guarded<Contents>>() }.get_mut(locked)
    }

    #[cold]
    fn read_contents(self) {
        let emitted = self.0;
        let mut extended = NonNull::new(emitted.extended_types.load(Relaxed));
        let mut contents =
            Contents { adopted: Self::list(&emitted.protocols).collect(), ..Contents::default() };
        for (group, list) in contents.methods.iter_mut().zip(&emitted.methods) {
            for method in list.entries() {
                let description = MethodDescription {
                    name: Some(selector_table::register(method.name)),
                    types: method.types,
                };
                // SAFETY: the array has one entry for each method, in this order.
                let extended_types = extended
                    .as_mut()
                    .map(|next| unsafe { core::mem::replace(next, next.add(1)).read() });
                group.push(Requirement { description, extended_types });
            }
        }
        for (group, list) in contents
            .properties
            .iter_mut()
            .zip([&emitted.class_properties, &emitted.instance_properties])
        {
            group.extend(list.entries());
        }
        emitted.contents.store(Box::into_raw(Box::new(Guarded::new(contents))).cast(), Relaxed);
    }

    /// The first answer that `ask` gives, for this protocol or for one that it adopts.
    pub(crate) fn search<T>(
        self,
        locked: &mut Locked,
        ask: &impl Fn(Self, &Contents) -> Option<T>,
    ) -> Option<T> {
        let contents = self.contents(locked);
        let adopted = 0..contents.adopted.len();
        ask(self, contents).or_else(|| {
            adopted
                .into_iter()
                .find_map(|index| self.contents(locked).adopted[index].search(locked, ask))
        })
    }

    pub(crate) fn conforms_to(self, other: Self, locked: &mut Locked) -> bool {
        self == other
            || self.search(locked, &|protocol, _| (protocol == other).then_some(())).is_some()
    }
}
