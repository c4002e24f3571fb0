//! The `NSKVONotifying_` subclass that an observed object has, and calling past it.
#![allow(unsafe_code)]

use alloc::ffi::CString;

use bare_objc_kernel::lock::Mutex;
use bare_objc_runtime::Arguments;

use crate::define::*;

const PREFIX: &[u8] = b"NSKVONotifying_";

unsafe extern "C" {
    fn objc_allocateClassPair();
    fn objc_registerClassPair();
    fn class_addMethod();
    fn class_getMethodImplementation();
    fn object_setClass();
}

/// The notifying subclass, if `class` is one or is below one.
fn notifying(class: Class) -> Option<Class> {
    let mut lineage = core::iter::successors(Some(class), |class| class.superclass());
    lineage.find(|class| class.name().to_bytes().starts_with(PREFIX))
}

/// The class whose methods the notifying subclass overrides. Without one, it is the object's own.
pub fn original_class(object: &Object) -> Class {
    unobserved(object.class())
}

/// Another thread may change an object's isa at any time, so each caller reads that only once.
fn unobserved(class: Class) -> Class {
    notifying(class).and_then(Class::superclass).unwrap_or(class)
}

fn implementation(class: Class, selector: Sel) -> Result<usize> {
    // SAFETY: it takes a class and a selector, and gives a function's address.
    unsafe { ffi::catching(class_getMethodImplementation as *const (), (class, selector)) }
}

/// Whether `class` answers the selector with another method than its ancestor does.
pub fn is_overridden(class: Class, ancestor: Class, selector: Sel) -> Result<bool> {
    Ok(implementation(class, selector)? != implementation(ancestor, selector)?)
}

/// Calls `class`'s method, as `super` would from its subclass.
///
/// # Safety
/// The arguments are one of its instances, that selector, and what the method takes.
#[inline(always)]
pub unsafe fn call_original<A: Arguments>(class: Class, selector: Sel, arguments: A) -> Result<()> {
    // SAFETY: the function is the method, or forwards to it. A result, if it has one, is ignored.
    unsafe { ffi::catching(implementation(class, selector)? as *const (), arguments) }
}

/// The subclass of `original`, which is made the first time and then kept.
pub fn subclass_of(original: Class) -> Result<Class> {
    static MAKING: Mutex<()> = Mutex::new(());
    let name = CString::new([PREFIX, original.name().to_bytes()].concat()).unwrap_or_default();
    let making = MAKING.lock();
    if let Some(known) = Class::named(&name) {
        return Ok(known);
    }
    // SAFETY: the calls have the types that `<objc/runtime.h>` gives, and each method its encoding.
    let subclass = unsafe {
        let made: Option<Class> =
            ffi::catching(objc_allocateClassPair as *const (), (original, name.as_ptr(), 0usize))?;
        let subclass =
            made.ok_or_else(|| invalid(format_args!("cannot make the class {name:?}")))?;
        add_method(subclass, sel!("class"), _NSKVOClass as *const (), c"#16@0:8")?;
        add_method(subclass, sel!("dealloc"), _NSKVODeallocate as *const (), c"v16@0:8")?;
        add_method(subclass, sel!("_isKVOA"), constant::yes as *const (), c"B16@0:8")?;
        ffi::catching::<_, ()>(objc_registerClassPair as *const (), (subclass,))?;
        subclass
    };
    drop(making);
    trace!(Observe, Some(original), "subclass", "`{subclass}` is made, below {original}");
    // Its `+initialize` is the program's, and so runs now, while no lock is held.
    subclass.as_object().reported_class().map(|_| subclass)
}

/// Does nothing if the subclass has that method already.
///
/// # Safety
/// `function` may stand for a method of these types.
pub unsafe fn add_method(
    subclass: Class,
    selector: Sel,
    function: *const (),
    types: &CStr,
) -> Result<()> {
    let arguments = (subclass, selector, function as usize, types.as_ptr());
    // SAFETY: these are its types, and it copies the encoding.
    unsafe { ffi::catching::<_, bool>(class_addMethod as *const (), arguments) }.map(drop)
}

/// Moves an object from a class to its notifying subclass, or back. If something else has changed
/// its class, that change stands.
pub fn exchange_class(object: &Object, from: Class, to: Class) -> Result<()> {
    if object.class() != from {
        return Ok(());
    }
    assert!(from.instance_size() == to.instance_size());
    trace!(Observe, Some(original_class(object)), "isa", "{} becomes a `{to}`", Identity(object));
    // SAFETY: the two classes have the same ivars, and the subclass keeps every method's contract.
    unsafe { ffi::catching::<_, Option<Class>>(object_setClass as *const (), (object, to)) }
        .map(drop)
}

functions! { unsafe extern "C" {
    /// Hides the subclass. As on a Mac, it asks the class, and not its `-class`.
    fn _NSKVOClass(object: &Object) -> Result<Option<Class>> {
        original_class(object).as_object().reported_class()
    }

    /// Programs list the subclass's methods, and expect this among them. What a Mac does in it, we
    /// do as the object's record is released.
    fn _NSKVODeallocate(object: Id, selector: Sel) -> Result<()> {
        // SAFETY: the object is allocated until its class's `-dealloc`, which takes nothing more.
        unsafe { call_original(original_class(&*object), selector, (object, selector)) }
    }
} }
