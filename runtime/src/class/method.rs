//! Methods, and the table of those that one class defines itself.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem::offset_of;
use core::ptr::{NonNull, null_mut};
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::AcqRel;

use super::class_object::Class;
use super::metadata::{EmittedMethod, Imp};
use super::selector::Sel;
use super::selector_table;
use super::text::Text;
use crate::platform::atomic::load_dependent;
use crate::platform::table::Table;

/// C's `struct objc_method_description`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MethodDescription {
    pub name: Option<Sel>,
    pub types: Option<Text<'static>>,
}

/// What C's `Method` points at. It starts like a [`MethodDescription`].
#[repr(C)]
pub struct Method {
    pub name: Sel,
    pub types: Option<Text<'static>>,
    imp: AtomicPtr<()>,
    /// So that changing the method need flush only the caches below this class.
    pub owner: Class,
}

pub const NAME_OFFSET: usize = offset_of!(Method, name);
pub const IMP_OFFSET: usize = offset_of!(Method, imp);

impl Method {
    pub(crate) fn new(
        owner: Class,
        name: Sel,
        types: Option<Text<'static>>,
        imp: Option<Imp>,
    ) -> Self {
        Self { name, types, imp: AtomicPtr::new(imp.map_or(null_mut(), Imp::as_ptr)), owner }
    }

    #[inline(never)]
    pub(crate) fn from_emitted(owner: Class, list: &[EmittedMethod]) -> Box<[Self]> {
        let convert = |method: &EmittedMethod| {
            Self::new(owner, selector_table::register(method.name), method.types, method.imp)
        };
        list.iter().map(convert).collect()
    }

    /// A method that has none still hides its superclass's, so its message is forwarded.
    #[inline(always)]
    pub(crate) fn imp(&self) -> Option<Imp> {
        NonNull::new(load_dependent!(self.imp)).map(|imp| Imp::new(imp.as_ptr()))
    }

    /// The caller tells the caches.
    pub(crate) fn swap_imp(&self, imp: Option<Imp>) -> Option<Imp> {
        let old = self.imp.swap(imp.map_or(null_mut(), Imp::as_ptr), AcqRel);
        NonNull::new(old).map(|old| Imp::new(old.as_ptr()))
    }
}

/// Its methods are `'static` as all of a class's metadata is: until that class is disposed of.
#[derive(Default)]
pub struct MethodTable {
    /// Those of the class's own `@implementation`.
    base: &'static [Method],
    /// Those from categories and from the program, oldest first.
    added: Vec<&'static [Method]>,
    /// For each selector, the method that a send finds. Empty while `base` is short and is all.
    index: Table<&'static Method>,
}

/// Up to this many methods, a scan is quicker than a hash table, and needs no building.
const SCANNED: usize = 8;

impl MethodTable {
    pub fn new(base: Box<[Method]>) -> Self {
        let mut table = Self { base: Box::leak(base), added: Vec::new(), index: Table::new() };
        if table.base.len() > SCANNED {
            table.enter(table.base);
        }
        table
    }

    pub fn base(&self) -> &'static [Method] {
        self.base
    }

    /// Adds methods that hide any of the same name.
    pub fn add(&mut self, methods: Box<[Method]>) -> &'static [Method] {
        let methods = &*Box::leak(methods);
        if self.index.is_empty() {
            self.enter(self.base);
        }
        self.enter(methods);
        self.added.push(methods);
        methods
    }

    #[inline(never)]
    fn enter(&mut self, methods: &'static [Method]) {
        self.index.reserve(methods.len());
        // Backwards, so that the first of two with one name wins.
        for method in methods.iter().rev() {
            *self.index.entry(method.name.address(), method) = method;
        }
    }

    pub fn find(&self, selector: Sel) -> Option<&'static Method> {
        if self.index.is_empty() {
            return self.base.iter().find(|method| method.name == selector);
        }
        self.index.get(selector.address())
    }

    /// Every method, hidden ones too, in the order that a search would meet them.
    pub fn iter(&self) -> impl Iterator<Item = &'static Method> + Clone {
        self.added.iter().rev().copied().flatten().chain(self.base)
    }

    /// # Safety
    /// None of the methods is used again.
    pub unsafe fn free(&mut self) {
        let Self { base, added, .. } = core::mem::take(self);
        for methods in added.into_iter().chain([base]) {
            // SAFETY: the box was leaked above. An empty slice, such as the default, owns no memory.
            drop(unsafe { Box::from_raw(core::ptr::from_ref(methods).cast_mut()) });
        }
    }
}
