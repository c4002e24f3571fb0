//! Finding a member of a class or of its superclasses.

use core::sync::atomic::Ordering::Relaxed;

use bare_objc_abi::ivars;

use super::cache::Answer;
use super::class_lock::{self, Locked};
use super::class_object::Class;
use super::info::{Info, Members};
use super::metadata::{ClassFlags, Imp, Ivar, Property};
use super::method::Method;
use super::protocol::Protocol;
use super::selector::Sel;
use super::text::Text;

#[inline(always)]
fn search<T>(info: Info, ask: impl Fn(&Members) -> Option<T>) -> Option<T> {
    let locked = class_lock::lock();
    info.lineage().find_map(|ancestor| ask(ancestor.members(&locked)))
}

#[doc(alias = "getMethod_nolock")]
#[inline(never)]
pub fn method(info: Info, selector: Sel) -> Option<&'static Method> {
    search(info, |members| members.methods.find(selector))
}

pub fn ivar(info: Info, name: Text) -> Option<&'static Ivar> {
    search(info, |members| members.ivars.iter().copied().find(|ivar| ivar.name == Some(name)))
}

pub fn property(info: Info, name: Text) -> Option<&'static Property> {
    search(info, |members| {
        members.properties.iter().copied().find(|property| property.name == name)
    })
}

/// When the lack of a method may be cached.
#[derive(Clone, Copy, PartialEq)]
pub enum Resolver {
    NotYetAsked,
    Asked,
}

/// Finds a method's implementation, and caches the answer.
///
/// The search and the fill are under one lock, so a method that is swapped meanwhile cannot be
/// cached stale. Nothing is cached until `+initialize` ends: a cached send would not wait for it.
#[doc(alias = "log_and_fill_cache")]
#[inline(never)]
pub fn implementation(info: Info, selector: Sel, resolver: Resolver) -> Option<Imp> {
    let locked = &mut *class_lock::lock();
    let imp = info.lineage().find_map(|ancestor| {
        let own = ancestor.members(locked).methods.find(selector).map(Method::imp);
        // A superclass's cache saves walking the rest of a deep hierarchy.
        own.or_else(|| ancestor.class.superclass()?.cache().get(selector).map(Answer::imp))
    });
    let imp = imp.flatten();
    if (imp.is_some() || resolver == Resolver::Asked) && info.is_initialized() {
        info.class.cache().fill(selector, imp.map_or(Answer::Absent, Answer::Method), locked);
        inspect!(cache_filled(info, selector, imp.is_some()));
    }
    imp
}

/// Whether this class itself, and not a superclass, adopts the protocol or one that includes it.
pub fn adopts(info: Info, protocol: Protocol, locked: &mut Locked) -> bool {
    let count = info.members(locked).protocols.len();
    (0..count).any(|index| info.members(locked).protocols[index].conforms_to(protocol, locked))
}

/// Whether the class or a superclass adopts the protocol. The method cache keeps the answer.
#[inline(never)]
pub fn conforms(class: Option<Class>, protocol: Option<Protocol>) -> bool {
    let (Some(class), Some(protocol)) = (class, protocol) else { return false };
    let (info, key) = (class.info(), protocol.cache_key());
    let answer = class.cache().get(key).unwrap_or_else(|| {
        let locked = &mut *class_lock::lock();
        // Nothing sends the key, so any address will do for its method.
        let answer = match info.lineage().any(|ancestor| adopts(ancestor, protocol, locked)) {
            true => Answer::Method(Imp::new(conforms as *const ())),
            false => Answer::Absent,
        };
        class.cache().fill(key, answer, locked);
        answer
    });
    answer != Answer::Absent
}

/// The ivars that ARC manages in one class, as offsets in an instance.
pub struct ManagedIvars {
    start: usize,
    strong_layout: Option<Text<'static>>,
    weak_layout: Option<Text<'static>>,
}

impl ManagedIvars {
    /// `None` unless the compiler described the class's layout.
    pub fn of(info: Info) -> Option<Self> {
        info.flags.intersects(ClassFlags::COMPILED_WITH_ARC | ClassFlags::WEAK_WITHOUT_ARC).then(
            || {
                let locked = class_lock::lock();
                let Members { strong_layout, weak_layout, .. } = *info.members(&locked);
                Self {
                    start: (info.instance_start as usize).next_multiple_of(8),
                    strong_layout,
                    weak_layout,
                }
            },
        )
    }

    pub fn strong(&self) -> impl Iterator<Item = usize> {
        self.offsets(self.strong_layout)
    }

    pub fn weak(&self) -> impl Iterator<Item = usize> {
        self.offsets(self.weak_layout)
    }

    fn offsets(&self, layout: Option<Text>) -> impl Iterator<Item = usize> {
        ivars::layout_words(layout.map_or(&[], Text::bytes)).map(|word| self.start + 8 * word)
    }
}

impl Ivar {
    pub(crate) fn offset(&self) -> usize {
        self.offset.map_or(0, |offset| offset.load(Relaxed) as usize)
    }
}
