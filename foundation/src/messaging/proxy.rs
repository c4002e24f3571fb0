//! `NSProxy`: a second root class, which counts references and forwards nearly all else.
#![allow(unsafe_code)]

use super::forwarding::unrecognized;
use super::root::{describe_instance, name_of};
use super::signature::for_selector;
use crate::define::constant::{countless, itself};
use crate::define::*;

class! {
    pub abstract struct NSProxy: Object {
        protocols: [bare_objc_runtime::NS_OBJECT],
        include: [BORROWED, METHODS],
    }
}

unsafe extern "C" {
    fn _objc_rootAlloc();
    fn _objc_rootAllocWithZone();
    fn _objc_rootRetain();
    fn _objc_rootRelease();
    fn _objc_rootAutorelease();
    fn _objc_rootRetainCount();
    fn _objc_rootDealloc();
    fn _objc_rootTryRetain();
    fn _objc_rootIsDeallocating();
}

// SAFETY: the runtime lends these to any root class.
const BORROWED: &[Method<NSProxy>] = unsafe {
    &[
        Method::raw_class(c"alloc", c"@16@0:8", _objc_rootAlloc as _),
        Method::raw_class(c"allocWithZone:", c"@24@0:8^{_NSZone=}16", _objc_rootAllocWithZone as _),
        Method::raw_class(c"class", c"#16@0:8", itself as _),
        Method::raw_class(c"retain", c"@16@0:8", itself as _),
        Method::raw_class(c"release", c"Vv16@0:8", itself as _),
        Method::raw_class(c"autorelease", c"@16@0:8", itself as _),
        Method::raw_class(c"retainCount", c"Q16@0:8", countless as _),
        Method::raw_class(c"initialize", c"v16@0:8", itself as _),
        Method::raw(c"self", c"@16@0:8", itself as _),
        Method::raw(c"hash", c"Q16@0:8", itself as _),
        Method::raw(c"retain", c"@16@0:8", _objc_rootRetain as _),
        Method::raw(c"release", c"Vv16@0:8", _objc_rootRelease as _),
        Method::raw(c"autorelease", c"@16@0:8", _objc_rootAutorelease as _),
        Method::raw(c"retainCount", c"Q16@0:8", _objc_rootRetainCount as _),
        Method::raw(c"dealloc", c"v16@0:8", _objc_rootDealloc as _),
        Method::raw(c"_tryRetain", c"B16@0:8", _objc_rootTryRetain as _),
        Method::raw(c"retainWeakReference", c"B16@0:8", _objc_rootTryRetain as _),
        Method::raw(c"_isDeallocating", c"B16@0:8", _objc_rootIsDeallocating as _),
    ]
};

methods! { const METHODS for NSProxy {
    "class" => fn own_class(&self) -> Class { self.class() }
    "superclass" => fn superclass(&self) -> Option<Class> { self.class().superclass() }
    "superclass" => fn class_superclass(class) -> Option<Class> { class.superclass() }
    "zone" => fn zone(&self) -> Zone { Zone::default() }
    "isProxy" => fn is_proxy(&self) -> bool { true }
    "isEqual:" => fn is_equal(&self, other: Id) -> bool { self.as_ptr() == other }
    "description" => fn description(&self) -> Result<Owned> { describe_instance(self) }
    "description" => fn class_description(class) -> Result<Owned> { name_of(class) }

    "debugDescription" => fn debug_description(&self) -> Result<Option<Owned>> {
        self.description()
    }

    "allowsWeakReference" => fn allows_weak(&self) -> Result<bool> {
        // SAFETY: it is one of the methods above.
        unsafe { send!(self, "_isDeallocating") }.map(|is_dying: bool| !is_dying)
    }

    "performSelector:" => fn perform(&self, selector: Sel) -> Result<Id> {
        perform(self, selector, NIL, NIL)
    }

    "performSelector:withObject:" =>
    fn perform_with(&self, selector: Sel, first: Id) -> Result<Id> {
        perform(self, selector, first, NIL)
    }

    "performSelector:withObject:withObject:" =>
    fn perform_with_two(&self, selector: Sel, first: Id, second: Id) -> Result<Id> {
        perform(self, selector, first, second)
    }

    // An instance has none of these four, so it forwards them.
    "respondsToSelector:" => fn responds(class, selector: Option<Sel>) -> Result<bool> {
        selector.map_or(Ok(false), |selector| class.metaclass().responds_to(selector))
    }

    "isKindOfClass:" => fn is_kind(class, other: Option<Class>) -> bool {
        other.is_some_and(|other| class.metaclass().is_subclass_of(other))
    }

    "isMemberOfClass:" => fn is_member(class, other: Option<Class>) -> bool {
        other == Some(class.metaclass())
    }

    "conformsToProtocol:" =>
    fn conforms(class, protocol: Option<bare_objc_runtime::Protocol>) -> bool {
        protocol.is_some_and(|protocol| class.conforms_to(protocol))
    }

    "isSubclassOfClass:" => fn is_subclass(class, other: Option<Class>) -> bool {
        other.is_some_and(|other| class.is_subclass_of(other))
    }

    "methodSignatureForSelector:" =>
    fn class_signature(class, selector: Option<Sel>) -> Result<Option<Owned>> {
        for_selector(class.metaclass(), selector)
    }

    "instanceMethodSignatureForSelector:" =>
    fn instance_signature(class, selector: Option<Sel>) -> Result<Option<Owned>> {
        for_selector(class, selector)
    }

    "instancesRespondToSelector:" =>
    fn instances_respond(class, selector: Option<Sel>) -> Result<bool> {
        selector.map_or(Ok(false), |selector| class.responds_to(selector))
    }

    // So that the class can be a dictionary's key.
    "copyWithZone:" => fn class_copy(class, _zone: Zone) -> Owned { class.as_object().owned() }

    "isProxy" => fn class_is_proxy(_class) -> bool { false }
    "finalize" => fn finalize(&self) {}

    "methodSignatureForSelector:" => fn signature(&self, selector: Option<Sel>) -> Result<Owned> {
        let asked = selector.map_or(c"<null selector>", Sel::name).to_string_lossy();
        Err(raise!(
            NSInvalidArgumentException,
            "*** -[NSProxy methodSignatureForSelector:] called for {asked}!"
        ))
    }

    "forwardInvocation:" => pub fn forward(&self, _invocation: Any) -> Result<()> {
        Err(raise!(NSInvalidArgumentException, "*** -[NSProxy forwardInvocation:] called!"))
    }

    "doesNotRecognizeSelector:" => fn refuse(&self, selector: Option<Sel>) -> Result<()> {
        Err(unrecognized(self, selector))
    }
} }

fn perform(proxy: &Object, selector: Sel, first: Id, second: Id) -> Result<Id> {
    // SAFETY: the sender vouches for the method's arguments.
    unsafe { ffi::send(proxy, selector, (first, second)) }
}
