//! Classes, selectors and protocols, and what can be asked of them.

use core::ffi::CStr;
use core::sync::atomic::AtomicPtr;
use core::{fmt, mem};

use super::calling::encoding::Encoding;
use super::calling::value::Value;
use super::exception::{Exception, Result};
use super::object::{Id, Object};
use crate::class::class_lock;
use crate::class::class_object;
use crate::class::lookup;
use crate::class::metadata::{self, EmittedProtocol, Text};
use crate::class::names;
use crate::class::protocol;
use crate::class::selector;
use crate::class::selector_table;
use crate::message::resolve;
use crate::platform::stop;

/// A class or a metaclass.
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// let class = Class::named(c"NSObject").expect("it is always there");
/// assert_eq!((class, class.superclass(), class.instance_size()), (NSObject::class(), None, 8));
/// # Ok(()) }
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Class(pub(crate) class_object::Class);

impl Class {
    /// The class with this name, in the image or registered since.
    #[doc(alias("objc_getClass", "objc_lookUpClass"))]
    // The command links every class if it finds this symbol in use.
    #[unsafe(export_name = "bare_objc_class_named")]
    #[inline(never)]
    pub fn named(name: &CStr) -> Option<Self> {
        names::find_class(Text::new(name)).map(Self)
    }

    /// Its name, which a metaclass shares with its class.
    #[doc(alias = "class_getName")]
    pub fn name(self) -> &'static CStr {
        self.0.info().name.as_c_str()
    }

    /// Its superclass, unless it is a root class.
    #[doc(alias = "class_getSuperclass")]
    #[inline]
    pub fn superclass(self) -> Option<Self> {
        self.0.info().class.superclass().map(Self)
    }

    /// The class's own class, which holds its class methods.
    #[inline]
    pub fn metaclass(self) -> Self {
        Self(self.0.info().class.metaclass())
    }

    /// Whether its instances are classes.
    #[doc(alias = "class_isMetaClass")]
    pub fn is_metaclass(self) -> bool {
        self.0.info().is_metaclass()
    }

    /// Whether it is `other`, or inherits from it.
    #[doc(alias = "isSubclassOfClass")]
    pub fn is_subclass_of(self, other: Self) -> bool {
        self.0.info().class.is_subclass_of(Some(other.0))
    }

    /// The size of an instance's ivars, isa included, rounded up to 8.
    #[doc(alias = "class_getInstanceSize")]
    pub fn instance_size(self) -> usize {
        self.0.info().instance_size()
    }

    /// The class as the object that it also is.
    pub fn as_object(self) -> &'static Object {
        // SAFETY: a class is an object. Realising it gives its metaclass a superclass to search.
        unsafe { &*Self(self.0.info().class).lend() }
    }

    /// Whether it or a superclass adopts the protocol.
    #[doc(alias("class_conformsToProtocol", "conformsToProtocol"))]
    pub fn conforms_to(self, protocol: Protocol) -> bool {
        let info = self.0.info();
        let locked = &mut *class_lock::lock();
        info.lineage().any(|ancestor| lookup::adopts(ancestor, protocol.0, locked))
    }

    /// Whether its instances have a method for `selector`. Its resolver is asked, and may throw.
    #[doc(alias = "class_respondsToSelector")]
    #[inline]
    pub fn responds_to(self, selector: Sel) -> Result<bool> {
        resolve::responds(self.0, Some(selector.0)).map_err(Exception::own)
    }

    /// The encoding of its instances' method for `selector`.
    #[doc(alias("class_getInstanceMethod", "method_getTypeEncoding"))]
    pub fn method_encoding(self, selector: Sel) -> Result<Option<&'static CStr>> {
        self.responds_to(selector)?;
        let method = lookup::method(self.0.info(), selector.0);
        Ok(method.map(|method| method.types.map_or(c"", Text::as_c_str)))
    }

    /// The encoding that one of its protocols, or a superclass's, declares for a method.
    #[doc(alias = "protocol_getMethodDescription")]
    pub fn declared_encoding(self, selector: Sel) -> Option<&'static CStr> {
        let (info, locked) = (self.0.info(), &mut *class_lock::lock());
        let groups =
            [true, false].map(|required| protocol::method_group(required, !info.is_metaclass()));
        let ask = |_, contents: &protocol::Contents| {
            let mut declared = groups.iter().flat_map(|&group| &contents.methods[group]);
            declared.find(|method| method.description.name == Some(selector.0))?.description.types
        };
        let found = info.lineage().find_map(|ancestor| {
            let count = ancestor.members(locked).protocols.len();
            (0..count)
                .find_map(|index| ancestor.members(locked).protocols[index].search(locked, &ask))
        });
        found.map(Text::as_c_str)
    }

    /// Its ivar with this name, or a superclass's.
    #[doc(alias = "class_getInstanceVariable")]
    pub fn ivar(self, name: &CStr) -> Option<Ivar> {
        lookup::ivar(self.0.info(), Text::new(name)).map(Ivar)
    }

    /// A copy of the attributes of its property with this name, or of a superclass's.
    #[doc(alias("class_getProperty", "property_getAttributes"))]
    pub fn property_attributes(self, name: &CStr) -> Option<alloc::ffi::CString> {
        let property = lookup::property(self.0.info(), Text::new(name))?;
        // Replacing a property frees its attributes, under this lock.
        let _locked = class_lock::lock();
        property.attributes().map(|attributes| attributes.as_c_str().into())
    }
}

/// The description of an instance variable.
#[derive(Clone, Copy)]
pub struct Ivar(&'static metadata::Ivar);

impl Ivar {
    /// Its name.
    #[doc(alias = "ivar_getName")]
    pub fn name(self) -> &'static CStr {
        self.0.name.map_or(c"", Text::as_c_str)
    }

    /// Its `@encode` string.
    #[doc(alias = "ivar_getTypeEncoding")]
    pub fn encoding(self) -> &'static CStr {
        self.0.types.map_or(c"", Text::as_c_str)
    }

    /// How far it lies from the start of an instance.
    #[doc(alias = "ivar_getOffset")]
    pub fn offset(self) -> usize {
        self.0.offset()
    }

    /// C's `Ivar`.
    pub fn as_ptr(self) -> *const core::ffi::c_void {
        core::ptr::from_ref(self.0).cast()
    }
}

/// A selector. [`sel!`](crate::sel) gives one with no lookup.
#[doc(alias = "SEL")]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Sel(pub(super) selector::Sel);

impl Sel {
    /// The selector with this name, which is made if it is new.
    #[doc(alias = "sel_registerName")]
    // The command links every method if it finds this symbol in use.
    #[unsafe(export_name = "bare_objc_selector_named")]
    #[inline(never)]
    pub fn register(name: &CStr) -> Self {
        Self(selector_table::register(Text::new(name)))
    }

    /// Its name.
    #[doc(alias = "sel_getName")]
    pub fn name(self) -> &'static CStr {
        self.0.text().as_c_str()
    }
}

/// An entry of `objc_selrefs`: a name, which the loader replaces with its selector.
#[repr(transparent)]
pub struct SelectorReference(AtomicPtr<u8>);

impl SelectorReference {
    /// Only for a static in that section.
    pub const fn new(name: &'static CStr) -> Self {
        Self(AtomicPtr::new(name.as_ptr().cast_mut().cast()))
    }

    /// The selector.
    #[inline(always)]
    pub fn get(&'static self) -> Sel {
        // SAFETY: the loader has been here, and nothing writes it afterwards. The read is volatile
        // because the compiler cannot see that write.
        unsafe { self.0.as_ptr().cast::<Sel>().read_volatile() }
    }
}

/// A protocol.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Protocol(protocol::Protocol);

impl Protocol {
    /// The protocol with this name.
    #[doc(alias = "objc_getProtocol")]
    pub fn named(name: &CStr) -> Option<Self> {
        names::find_protocol(Text::new(name)).map(Self)
    }

    /// Its name.
    #[doc(alias = "protocol_getName")]
    pub fn name(self) -> &'static CStr {
        self.0.name().as_c_str()
    }

    #[doc(hidden)]
    pub const fn from_emitted(emitted: &'static EmittedProtocol) -> Self {
        // SAFETY: both wrappers are transparent over this reference.
        unsafe { mem::transmute(emitted) }
    }

    #[doc(hidden)]
    pub const fn emitted(self) -> &'static EmittedProtocol {
        // SAFETY: as in `from_emitted`.
        unsafe { mem::transmute(self) }
    }
}

/// Makes values of the names that are one pointer, which is never nil and never counted.
macro_rules! named_values {
    ($($type:ident = $encoding:expr;)*) => {$(
        // SAFETY: the raw form is the pointer, and nil is refused.
        unsafe impl Value for $type {
            type Raw = Id;
            type Lent<'a> = Self;
            type Owned = Self;
            const ENCODING: Encoding = $encoding;

            #[inline(always)]
            fn lend(&self) -> Id {
                // SAFETY: it is transparent over a pointer.
                unsafe { mem::transmute(*self) }
            }

            #[inline(always)]
            unsafe fn borrow(raw: &Id) -> Self {
                // SAFETY: the value holds no count, so taking it is borrowing it.
                unsafe { Self::take(*raw) }
            }

            #[inline(always)]
            unsafe fn take(raw: Id) -> Self {
                // SAFETY: `raw` is null, which is `None`, or points at one of these.
                unsafe { mem::transmute::<Id, Option<Self>>(raw) }.unwrap_or_else(|| null(stringify!($type)))
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(&self.name().to_string_lossy())
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, formatter)
            }
        }
    )*};
}

named_values! {
    Class = Encoding::new::<Id>("#");
    Sel = Encoding::new::<Id>(":");
    // Its encoding is any object's, so an override could be sent any object.
    Protocol = Encoding::new::<Id>("@").unchecked();
}

#[cold]
#[inline(never)]
pub fn null(expected: &str) -> ! {
    stop!("Rust code expected a {expected}, and got a null pointer")
}
