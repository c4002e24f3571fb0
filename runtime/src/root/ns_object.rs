//! `NSObject`, the root class, and the protocol of the same name.

use core::sync::atomic::AtomicU32;

use super::identity::{try_visible_class, visible_class};
use super::memory::*;
use crate::class::class_object::Class;
use crate::class::id::Id;
use crate::class::lookup;
use crate::class::metadata::*;
use crate::class::protocol::Protocol;
use crate::class::selector::Sel;
use crate::message::call::{as_bool, send};
use crate::message::entry::{pass_on_with, throwing};
use crate::message::forward::{self, FORWARD};
use crate::message::known::{send_description, send_mutable_copy_with_zone};
use crate::message::resolve;
use crate::message::thrown::Thrown;
use crate::platform::stop;

#[unsafe(export_name = "OBJC_IVAR_$_NSObject.isa")]
static ISA_OFFSET: AtomicU32 = AtomicU32::new(0);

static PROPERTIES: List<Property, 4> = List::new([
    Property::new(Text::new(c"hash"), Text::new(c"TQ,R")),
    Property::new(Text::new(c"superclass"), Text::new(c"T#,R")),
    Property::new(Text::new(c"description"), Text::new(c"T@\"NSString\",R,C")),
    Property::new(Text::new(c"debugDescription"), Text::new(c"T@\"NSString\",R,C")),
]);

/// A list of methods that are C functions, each `selector, encoding => function`.
macro_rules! raw_methods {
    ($kind:ident: $($selector:expr, $types:expr => $function:expr;)*) => {
        // SAFETY: each function is written for the selector and the encoding beside it.
        &[$(unsafe { $crate::Method::$kind($selector, $types, $function as *const ()) }),*]
    };
}
pub(super) use raw_methods;

/// Lists the protocol's methods once, for both the protocol and the class.
macro_rules! root_class_and_protocol {
    (
        required: [$($required:expr, $required_types:expr => $required_function:expr;)*],
        optional: [$($optional:expr, $optional_types:expr => $optional_function:expr;)*],
        others: [$($others:tt)*],
        class_methods: [$($class_methods:tt)*],
    ) => {
        crate::protocol! {
            /// The protocol that `NSObject` adopts, and that most others include.
            pub static NS_OBJECT = "NSObject" {
                required: [$($required, $required_types;)*],
                optional: [$($optional, $optional_types;)*],
                properties: PROPERTIES.erased(),
            }
        }

        crate::class! {
            /// The root class.
            pub unsafe struct NSObject: crate::Object {
                flags: ClassFlags::DEFINES_DEFAULTS,
                protocols: [NS_OBJECT],
                include: [
                    raw_methods!(raw: $($required, $required_types => $required_function;)*),
                    raw_methods!(raw: $($optional, $optional_types => $optional_function;)*),
                    raw_methods!(raw: $($others)*),
                    raw_methods!(raw_class: $($class_methods)*),
                ],
                properties: PROPERTIES.erased(),
            }
        }
    };
}

root_class_and_protocol! {
    required: [
        c"isEqual:", c"B24@0:8@16" => is_same;
        c"hash", c"Q16@0:8" => itself;
        c"superclass", c"#16@0:8" => superclass_of_instance;
        c"class", c"#16@0:8" => class_of_instance;
        c"self", c"@16@0:8" => itself;
        c"performSelector:", c"@24@0:8:16" => perform;
        c"performSelector:withObject:", c"@32@0:8:16@24" => perform;
        c"performSelector:withObject:withObject:", c"@40@0:8:16@24@32" => perform_with_two;
        c"isProxy", c"B16@0:8" => zero;
        c"isKindOfClass:", c"B24@0:8#16" => instance_is_kind_of;
        c"isMemberOfClass:", c"B24@0:8#16" => instance_is_member_of;
        c"conformsToProtocol:", c"B24@0:8@16" => instance_conforms;
        c"respondsToSelector:", c"B24@0:8:16" => instance_responds;
        c"retain", c"@16@0:8" => _objc_rootRetain;
        c"release", c"Vv16@0:8" => _objc_rootRelease;
        c"autorelease", c"@16@0:8" => _objc_rootAutorelease;
        c"retainCount", c"Q16@0:8" => _objc_rootRetainCount;
        c"zone", c"^{_NSZone=}16@0:8" => crate::object::zone::malloc_default_zone;
        c"description", c"@16@0:8" => zero;
    ],
    optional: [
        c"debugDescription", c"@16@0:8" => debug_description;
    ],
    others: [
        c"init", c"@16@0:8" => _objc_rootInit;
        c"dealloc", c"v16@0:8" => _objc_rootDealloc;
        c"finalize", c"v16@0:8" => zero;
        c"copy", c"@16@0:8" => copy;
        c"mutableCopy", c"@16@0:8" => mutable_copy;
        c"_tryRetain", c"B16@0:8" => _objc_rootTryRetain;
        c"_isDeallocating", c"B16@0:8" => _objc_rootIsDeallocating;
        c"allowsWeakReference", c"B16@0:8" => allows_weak_reference;
        c"retainWeakReference", c"B16@0:8" => retain_weak_reference;
        c"isFault", c"B16@0:8" => zero;
        c"methodForSelector:", c"^?24@0:8:16" => method_for_selector;
        c"methodSignatureForSelector:", c"@24@0:8:16" => needs_foundation;
        c"forwardInvocation:", c"v24@0:8@16" => forward_invocation;
        c"forwardingTargetForSelector:", c"@24@0:8:16" => zero;
        c"doesNotRecognizeSelector:", c"v24@0:8:16" => does_not_recognize;
    ],
    // A class also answers to every instance method above that is not replaced here.
    class_methods: [
        c"load", c"v16@0:8" => zero;
        c"initialize", c"v16@0:8" => zero;
        c"alloc", c"@16@0:8" => _objc_rootAlloc;
        c"allocWithZone:", c"@24@0:8^{_NSZone=}16" => _objc_rootAllocWithZone;
        c"new", c"@16@0:8" => objc_alloc_init;
        c"init", c"@16@0:8" => not_for_classes;
        c"dealloc", c"v16@0:8" => not_for_classes;
        c"self", c"@16@0:8" => itself;
        c"class", c"#16@0:8" => itself;
        c"superclass", c"#16@0:8" => superclass_of_class;
        c"hash", c"Q16@0:8" => itself;
        c"isEqual:", c"B24@0:8@16" => is_same;
        c"isKindOfClass:", c"B24@0:8#16" => class_is_kind_of;
        c"isMemberOfClass:", c"B24@0:8#16" => class_is_member_of;
        c"isSubclassOfClass:", c"B24@0:8#16" => is_subclass_of;
        c"isAncestorOfObject:", c"B24@0:8@16" => is_ancestor_of;
        c"conformsToProtocol:", c"B24@0:8@16" => class_conforms;
        c"respondsToSelector:", c"B24@0:8:16" => class_responds;
        c"instancesRespondToSelector:", c"B24@0:8:16" => instances_respond;
        c"methodForSelector:", c"^?24@0:8:16" => method_for_selector;
        c"instanceMethodForSelector:", c"^?24@0:8:16" => instance_method_for_selector;
        c"methodSignatureForSelector:", c"@24@0:8:16" => needs_foundation;
        c"instanceMethodSignatureForSelector:", c"@24@0:8:16" => needs_foundation;
        c"resolveInstanceMethod:", c"B24@0:8:16" => zero;
        c"resolveClassMethod:", c"B24@0:8:16" => zero;
        c"forwardingTargetForSelector:", c"@24@0:8:16" => zero;
        c"forwardInvocation:", c"v24@0:8@16" => forward_invocation;
        c"doesNotRecognizeSelector:", c"v24@0:8:16" => does_not_recognize;
        c"description", c"@16@0:8" => zero;
        c"debugDescription", c"@16@0:8" => debug_description;
        c"retain", c"@16@0:8" => itself;
        c"release", c"Vv16@0:8" => zero;
        c"autorelease", c"@16@0:8" => itself;
        c"retainCount", c"Q16@0:8" => countless;
        c"_tryRetain", c"B16@0:8" => yes;
        c"_isDeallocating", c"B16@0:8" => zero;
        c"allowsWeakReference", c"B16@0:8" => yes;
        c"retainWeakReference", c"B16@0:8" => yes;
        c"copy", c"@16@0:8" => itself;
        c"copyWithZone:", c"@24@0:8^{_NSZone=}16" => itself;
        c"mutableCopy", c"@16@0:8" => itself;
        c"mutableCopyWithZone:", c"@24@0:8^{_NSZone=}16" => itself;
    ],
}

pub extern "C" fn itself(receiver: Id) -> Id {
    receiver
}

/// Nil, `NO`, or nothing at all.
pub extern "C" fn zero() -> usize {
    0
}

pub extern "C" fn yes() -> bool {
    true
}

/// The retain count of an object that never dies.
pub extern "C" fn countless() -> usize {
    usize::MAX
}

pub extern "C" fn is_same(receiver: Id, _: Sel, other: Id) -> bool {
    receiver == other
}

extern "C" fn class_of_instance(receiver: Id) -> Option<Class> {
    receiver.class()
}

extern "C" fn superclass_of_class(class: Class) -> Option<Class> {
    class.superclass()
}

extern "C" fn class_is_kind_of(class: Class, _: Sel, other: Option<Class>) -> bool {
    class.metaclass().is_subclass_of(other)
}

extern "C" fn class_is_member_of(class: Class, _: Sel, other: Option<Class>) -> bool {
    Some(class.metaclass()) == other
}

extern "C" fn is_subclass_of(class: Class, _: Sel, other: Option<Class>) -> bool {
    class.is_subclass_of(other)
}

extern "C" fn does_not_recognize(receiver: Id, _: Sel, selector: Option<Sel>) -> ! {
    forward::unrecognized(receiver, selector)
}

extern "C" fn not_for_classes(class: Class, selector: Sel) -> ! {
    stop!("{selector} was sent to the class {}, and is only for instances", class.info().name)
}

extern "C" fn needs_foundation(_: Id, selector: Sel) -> ! {
    stop!("{selector} needs Foundation: import <Foundation/Foundation.h>")
}

/// # Safety
/// Only a send may call it.
unsafe extern "C" fn copy(receiver: Id) -> Id {
    // SAFETY: it is the last act. The method takes a zone, which may be null, and gives an object.
    unsafe { pass_on_with(receiver, Sel::COPY_WITH_ZONE, 0) }
}

/// An argument that the sender did not pass is rubbish, which the method then ignores.
///
/// # Safety
/// Only a send may call it, with an argument that the method which it names may be given.
unsafe extern "C" fn perform(receiver: Id, _: Sel, asked: Option<Sel>, argument: usize) -> Id {
    let (selector, argument) = asked.map_or((Sel::DOES_NOT_RECOGNIZE, 0), |it| (it, argument));
    // SAFETY: it is the last act. The sender vouches for the argument, or it is a null selector.
    unsafe { pass_on_with(receiver, selector, argument) }
}

/// The first probe has a function of its own, so that it pays nothing for the others.
///
/// # Safety
/// Only a send may call it.
unsafe extern "C" fn instance_responds(receiver: Id, _: Sel, asked: Option<Sel>) -> bool {
    // SAFETY: it is a method's receiver, and the other entry point is this one's last act.
    unsafe {
        let class = try_visible_class(receiver);
        let first = class.and_then(|it| it.cache().responds_at_once(asked));
        first.unwrap_or_else(|| responds_further_on(receiver, class, asked))
    }
}

throwing!(
    fn instance_is_kind_of(receiver: Id, _selector: Sel, other: Option<Class>) -> bool {
        // SAFETY: it is a method's receiver.
        fast!(unsafe { try_visible_class(receiver) }.map(|class| class.is_subclass_of(other)));
        Ok(visible_class(receiver)?.is_some_and(|class| class.is_subclass_of(other)))
    }

    fn instance_is_member_of(receiver: Id, _selector: Sel, other: Option<Class>) -> bool {
        // SAFETY: it is a method's receiver.
        fast!(unsafe { try_visible_class(receiver) }.map(|class| Some(class) == other));
        Ok(visible_class(receiver)? == other)
    }

    fn responds_further_on(receiver: Id, plain: Option<Class>, asked: Option<Sel>) -> bool {
        fast!(plain.and_then(|class| class.cache().responds_further_on(asked)));
        let class = plain.map_or_else(|| visible_class(receiver), |class| Ok(Some(class)))?;
        class.map_or(Ok(false), |class| resolve::responds(class, asked))
    }

    fn instance_conforms(receiver: Id, _selector: Sel, protocol: Option<Protocol>) -> bool {
        fast!(
            // SAFETY: it is a method's receiver.
            unsafe { try_visible_class(receiver) }
                .and_then(|class| class.cache().responds(Some(protocol?.cache_key())))
        );
        Ok(lookup::conforms(visible_class(receiver)?, protocol))
    }

    fn instances_respond(class: Class, _selector: Sel, asked: Option<Sel>) -> bool {
        fast!(class.cache().responds(asked));
        resolve::responds(class, asked)
    }

    fn mutable_copy(receiver: Id) -> Id {
        send_mutable_copy_with_zone(receiver)
    }

    fn debug_description(receiver: Id) -> Id {
        send_description(receiver)
    }

    fn allows_weak_reference(receiver: Id) -> bool {
        // SAFETY: it takes no arguments, and returns a `BOOL`.
        unsafe { send(receiver, Sel::IS_DEALLOCATING, []) }.map(|answer| !as_bool(answer))
    }

    fn retain_weak_reference(receiver: Id) -> bool {
        // SAFETY: it takes no arguments, and returns a `BOOL`.
        unsafe { send(receiver, Sel::TRY_RETAIN, []) }.map(as_bool)
    }

    fn superclass_of_instance(receiver: Id) -> Option<Class> {
        Ok(visible_class(receiver)?.and_then(Class::superclass))
    }

    fn is_ancestor_of(class: Class, _selector: Sel, object: Id) -> bool {
        Ok(!object.is_nil()
            && visible_class(object)?.is_some_and(|own| own.is_subclass_of(Some(class))))
    }

    fn class_conforms(class: Class, _selector: Sel, protocol: Option<Protocol>) -> bool {
        Ok(lookup::conforms(Some(class), protocol))
    }

    fn class_responds(class: Class, _selector: Sel, asked: Option<Sel>) -> bool {
        resolve::responds(class.metaclass(), asked)
    }

    fn method_for_selector(receiver: Id, _selector: Sel, asked: Option<Sel>) -> Imp {
        implementation_or_forward(receiver, receiver.class(), asked)
    }

    fn instance_method_for_selector(class: Class, _selector: Sel, asked: Option<Sel>) -> Imp {
        implementation_or_forward(class.id(), Some(class), asked)
    }

    fn perform_with_two(
        receiver: Id,
        _selector: Sel,
        asked: Option<Sel>,
        first: usize,
        second: usize,
    ) -> usize {
        let Some(asked) = asked else { return refuse(receiver, 0) };
        // SAFETY: the sender vouches for the method's arguments.
        unsafe { send(receiver, asked, [first, second]) }
    }

    fn forward_invocation(receiver: Id, _selector: Sel, invocation: Id) -> usize {
        // SAFETY: an invocation's `selector` takes no arguments.
        refuse(receiver, unsafe { send(invocation, Sel::SELECTOR, []) }?)
    }
);

fn implementation_or_forward(
    receiver: Id,
    class: Option<Class>,
    selector: Option<Sel>,
) -> Result<Imp, Thrown> {
    match class.zip(selector) {
        Some((class, selector)) => Ok(resolve::for_send(class, selector)?.unwrap_or(FORWARD)),
        None => refuse(receiver, 0).map(|_| FORWARD),
    }
}

fn refuse(receiver: Id, selector: usize) -> Result<usize, Thrown> {
    // SAFETY: it takes a selector, which may be null.
    unsafe { send(receiver, Sel::DOES_NOT_RECOGNIZE, [selector]) }.map(|_| 0)
}
