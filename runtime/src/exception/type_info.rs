//! The records that name a type to `catch` and `dynamic_cast`, as the Itanium C++ ABI lays them out.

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
    /// Nothing, as for `Plain`.
    Function,
    /// A [`Pointer`].
    Pointer,
    /// A [`Pointer`], and then the type of the class.
    Member,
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
    ARRAY = Plain: "_ZTVN10__cxxabiv117__array_type_infoE",
    FUNCTION = Function: "_ZTVN10__cxxabiv120__function_type_infoE",
    CLASS = Plain: "_ZTVN10__cxxabiv117__class_type_infoE",
    POINTER = Pointer: "_ZTVN10__cxxabiv119__pointer_type_infoE",
    MEMBER = Member: "_ZTVN10__cxxabiv129__pointer_to_member_type_infoE",
    ONE_BASE = OneBase: "_ZTVN10__cxxabiv120__si_class_type_infoE",
    BASES = Bases: "_ZTVN10__cxxabiv121__vmi_class_type_infoE",
}

// The compiler leaves each built-in type T to the library, with `T *` and `const T *`.
global_asm!(
    ".irp code, v, b, c, a, h, s, t, i, j, l, m, x, y, n, o, f, d, e, w, Du, Ds, Di, Dn, Dh",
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

const CONST: u32 = 1;
/// `const`, `volatile` and `restrict`, which a conversion may add.
const ADDABLE: u32 = 7;
/// `noexcept`, which one may drop.
const DROPPABLE: u32 = 0x40;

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
        /// The null pointers to a member function, and to a data member.
        static NULL_MEMBERS: ([usize; 2], isize) = ([0; 2], -1);
        let Some((to, _)) = wanted.pointer() else {
            // SAFETY: a value of this type is at `address`.
            return unsafe { self.find_base(address, |base| base.is(wanted)) };
        };
        match (*wanted.shape, self.name.bytes(), *to.target.shape) {
            (Shape::Pointer, b"Dn", _) => return Some(0), // `nullptr`
            (_, b"Dn", Shape::Function) => return Some((&raw const NULL_MEMBERS.0).addr()),
            (_, b"Dn", _) => return Some((&raw const NULL_MEMBERS.1).addr()),
            (Shape::Member, ..) => return self.qualifies_as(wanted).then_some(address),
            _ => {}
        }
        let (from, None) = self.pointer().filter(|(from, _)| from.may_become(to))? else {
            return None;
        };
        // SAFETY: the value is a pointer, and so null or the address of a `from.target`.
        unsafe {
            let pointer = *(address as *const usize);
            let is_void = to.target.name.bytes() == b"v" && *from.target.shape != Shape::Function;
            if is_void || self.qualifies_as(wanted) {
                return Some(pointer);
            }
            from.target.find_base(pointer, |base| base.is(to.target))
        }
    }

    fn is(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }

    /// What a pointer's type says, with the class if it points to a member.
    fn pointer(&self) -> Option<(&'static Pointer, Option<*const Self>)> {
        #[repr(C)]
        struct Member(Pointer, *const TypeInfo);
        // SAFETY: each `Rest` is the one that `Shape` gives.
        unsafe {
            let member = self.rest::<Member>(Shape::Member).map(|it| (&it.0, Some(it.1)));
            member.or_else(|| Some((self.rest(Shape::Pointer)?, None)))
        }
    }

    /// Whether both are pointers that differ only in qualifiers that C++ adds unasked. It adds one
    /// only below levels that are all `const`.
    fn qualifies_as(&self, wanted: &Self) -> bool {
        let (Some((from, class)), Some((to, wanted_class))) = (self.pointer(), wanted.pointer())
        else {
            return false;
        };
        let below = || to.qualifiers & CONST != 0 && from.target.qualifies_as(to.target);
        class == wanted_class && from.may_become(to) && (from.target.is(to.target) || below())
    }

    /// The address of the base that passes `test`, if the value has just one, and it is public.
    ///
    /// # Safety
    /// `address` is null, or a value of this type is there.
    pub unsafe fn find_base(&self, address: usize, test: impl Fn(&Self) -> bool) -> Option<usize> {
        let mut found = Unique::default();
        let mut note = |part: &Self, at, is_public| found.add(test(part), at, is_public);
        // SAFETY: `address` is as this function requires.
        unsafe { self.visit(address, true, &mut note) };
        found.address()
    }

    /// Calls `each` with the type and address of the value and of all its bases, and whether the
    /// way to it is public. A virtual base is met once for each way.
    ///
    /// # Safety
    /// `address` is null, or a value of this type is there.
    unsafe fn visit(
        &self,
        address: usize,
        is_public: bool,
        each: &mut dyn FnMut(&Self, usize, bool),
    ) {
        each(self, address, is_public);
        // SAFETY: each `Rest` is the one that `Shape` gives, and a base is a value of its type. One
        // with a virtual base starts with its vtable's address.
        unsafe {
            if let Some(base) = self.rest::<&Self>(Shape::OneBase) {
                return base.visit(address, is_public, each);
            }
            let Some(header @ &[_flags, count]) = self.rest::<[u32; 2]>(Shape::Bases) else {
                return;
            };
            let first = ptr::from_ref(header).add(1).cast::<Base>();
            for base in core::slice::from_raw_parts(first, count as usize) {
                let offset = match base.place >> 8 {
                    _ if address == 0 => 0,
                    offset if base.place & BASE_IS_VIRTUAL == 0 => offset,
                    slot => *(*(address as *const *const isize)).byte_offset(slot),
                };
                let is_public = is_public && base.place & BASE_IS_PUBLIC != 0;
                base.type_info.visit(address.wrapping_add_signed(offset), is_public, each);
            }
        }
    }

    /// `dynamic_cast`, from this type to `wanted`. Where `offset` is not negative, this type is a
    /// public base of that one, just once, and lies there.
    ///
    /// # Safety
    /// A value of this type, which has virtual functions, is at `address`.
    pub unsafe fn cast(&self, address: usize, wanted: &Self, offset: isize) -> Option<usize> {
        // SAFETY: such a value starts with its vtable's address. Before a vtable lie the way to the
        // whole value, and that value's type. Each part that is visited is a value of its type.
        unsafe {
            let prefix = &*(*(address as *const *const VtablePrefix)).sub(1);
            let whole = address.wrapping_add_signed(prefix.to_whole);
            if prefix.whole_type.is(wanted) && offset >= 0 && offset == -prefix.to_whole {
                return Some(whole);
            }
            // Whether a value has the source as a base, and if so, whether a public one.
            let way_from = |outer: &Self, at| {
                let mut way = None;
                outer.visit(at, true, &mut |part, at, is_public| {
                    way = way.max((part.is(self) && at == address).then_some(is_public));
                });
                way
            };
            let (mut down, mut across) = (Unique::default(), Unique::default());
            prefix.whole_type.visit(whole, true, &mut |part, at, is_public| {
                if part.is(wanted) {
                    let way = way_from(part, at);
                    down.add(way.is_some(), at, way == Some(true));
                    across.add(true, at, is_public);
                }
            });
            let is_reachable = |_: &usize| way_from(prefix.whole_type, whole) == Some(true);
            down.address().or_else(|| across.address().filter(is_reachable))
        }
    }
}

impl Pointer {
    fn may_become(&self, other: &Self) -> bool {
        self.qualifiers & !other.qualifiers & ADDABLE == 0
            && other.qualifiers & !self.qualifiers & DROPPABLE == 0
    }
}

#[repr(C)]
struct VtablePrefix {
    to_whole: isize,
    whole_type: &'static TypeInfo,
}

/// A search for a base, which succeeds only if there is one, and some way to it is public.
#[derive(Default)]
struct Unique {
    found: Option<usize>,
    is_ambiguous: bool,
    is_public: bool,
}

impl Unique {
    fn add(&mut self, is_match: bool, address: usize, is_public: bool) {
        if is_match {
            self.is_ambiguous |= *self.found.get_or_insert(address) != address;
            self.is_public |= is_public;
        }
    }

    fn address(&self) -> Option<usize> {
        self.found.filter(|_| self.is_public && !self.is_ambiguous)
    }
}
