//! The records that name a type to the unwinder, as the Itanium C++ ABI lays them out.

use core::arch::global_asm;
use core::ptr;

use crate::class::class_object::Class;
use crate::class::text::Text;

/// What follows a type's name.
#[derive(Clone, Copy, PartialEq)]
#[repr(usize)]
pub enum Shape {
    /// An `Option<Class>`, which is `None` for `id`.
    Object,
    /// Nothing that matters here.
    Plain,
    /// A [`Pointer`].
    Pointer,
    /// The type of its one base, which is public and lies at its start.
    OneBase,
    /// A word of flags, a count, and that many [`Base`]s.
    Bases,
}

/// A type's record points two words into a vtable. Nothing calls through one, so ours hold a shape.
macro_rules! vtables {
    ($($name:ident = $shape:ident: $symbol:literal,)*) => {$(
        #[unsafe(export_name = $symbol)]
        pub static $name: [Shape; 3] = [Shape::$shape; 3];
    )*};
}

vtables! {
    OBJECT = Object: "objc_ehtype_vtable",
    FUNDAMENTAL = Plain: "_ZTVN10__cxxabiv123__fundamental_type_infoE",
    ENUM = Plain: "_ZTVN10__cxxabiv116__enum_type_infoE",
    FUNCTION = Plain: "_ZTVN10__cxxabiv120__function_type_infoE",
    CLASS = Plain: "_ZTVN10__cxxabiv117__class_type_infoE",
    POINTER = Pointer: "_ZTVN10__cxxabiv119__pointer_type_infoE",
    ONE_BASE = OneBase: "_ZTVN10__cxxabiv120__si_class_type_infoE",
    BASES = Bases: "_ZTVN10__cxxabiv121__vmi_class_type_infoE",
}

// The compiler leaves each built-in type T to the library, with `T *` and `const T *`.
global_asm!(
    ".irp code, v, b, c, a, h, s, t, i, j, l, m, x, y, n, o, f, d, e, w, Du, Ds, Di, Dn",
    ".pushsection .rodata._ZTI\\code, \"a\"",
    ".globl _ZTI\\code, _ZTIP\\code, _ZTIPK\\code",
    ".balign 8",
    "_ZTI\\code: .quad {fundamental} + 16, 2f + 2",
    "_ZTIP\\code: .quad {pointer} + 16, 3f, 0, _ZTI\\code",
    "_ZTIPK\\code: .quad {pointer} + 16, 2f, 1, _ZTI\\code",
    "2: .asciz \"PK\\code\"",
    "3: .asciz \"P\\code\"",
    ".popsection",
    ".endr",
    fundamental = sym FUNDAMENTAL,
    pointer = sym POINTER,
);

/// The linker keeps one copy of each, so a type's address is its identity.
#[repr(C)]
pub struct TypeInfo<Rest = ()> {
    pub shape: &'static Shape,
    pub name: Text<'static>,
    pub rest: Rest,
}

#[repr(C)]
struct Pointer {
    /// `const`, `volatile` and the like, of what it points at.
    qualifiers: u32,
    target: &'static TypeInfo,
}

#[repr(C)]
struct Base {
    type_info: &'static TypeInfo,
    /// Flags below an offset: the base's, or for a virtual one, that offset's in the vtable.
    place: isize,
}

const BASE_IS_VIRTUAL: isize = 1;
const BASE_IS_PUBLIC: isize = 2;

impl TypeInfo {
    /// What follows the name, if the type has this shape.
    ///
    /// # Safety
    /// `Rest` is what that shape starts with.
    unsafe fn rest<Rest>(&self, shape: Shape) -> Option<&'static Rest> {
        // SAFETY: a type of this shape has a `Rest` there, and types lie in the image.
        (*self.shape == shape)
            .then(|| unsafe { &(*ptr::from_ref(self).cast::<TypeInfo<Rest>>()).rest })
    }

    /// `None` for a C++ type, and `Some(None)` for `id`.
    pub fn class(&self) -> Option<Option<Class>> {
        // SAFETY: as `Shape` says.
        unsafe { self.rest(Shape::Object) }.copied()
    }

    /// What a `catch` of `wanted` gets for the value at `address`, if it takes it: that value's
    /// address, or for a pointer, the pointer.
    ///
    /// # Safety
    /// A value of this type is at `address`.
    pub unsafe fn convert(&self, address: usize, wanted: &Self) -> Option<usize> {
        // SAFETY: each `Rest` is the one that `Shape` gives, and a value of this type is at `address`.
        unsafe {
            let Some(to) = wanted.rest::<Pointer>(Shape::Pointer) else {
                return self.find_base(address, wanted);
            };
            if self.name.bytes() == b"Dn" {
                return Some(0); // `nullptr`
            }
            let from = self.rest::<Pointer>(Shape::Pointer)?;
            let pointer = Some(*(address as *const usize))
                .filter(|_| from.qualifiers & !to.qualifiers == 0)?;
            if to.target.name.bytes() == b"v" {
                Some(pointer)
            } else {
                from.target.find_base(pointer, to.target)
            }
        }
    }

    /// # Safety
    /// `address` is null, or a value of this type is there.
    unsafe fn find_base(&self, address: usize, wanted: &Self) -> Option<usize> {
        if ptr::eq(self, wanted) {
            return Some(address);
        }
        // SAFETY: as `Shape` says. A value with a virtual base starts with its vtable's address.
        unsafe {
            if let Some(base) = self.rest::<&Self>(Shape::OneBase) {
                return base.find_base(address, wanted);
            }
            let header @ &[_flags, count] = self.rest::<[u32; 2]>(Shape::Bases)?;
            let bases = core::slice::from_raw_parts(
                ptr::from_ref(header).add(1).cast::<Base>(),
                count as usize,
            );
            let mut found =
                bases.iter().filter(|base| base.place & BASE_IS_PUBLIC != 0).filter_map(|base| {
                    let offset = match base.place >> 8 {
                        _ if address == 0 => 0,
                        offset if base.place & BASE_IS_VIRTUAL == 0 => offset,
                        slot => *(*(address as *const *const isize)).byte_offset(slot),
                    };
                    base.type_info.find_base(address.wrapping_add_signed(offset), wanted)
                });
            // A base that the value has twice is ambiguous, and does not match.
            found.next().filter(|&first| found.all(|other| other == first))
        }
    }
}
