//! Class clusters: a public, abstract class whose `init` returns an instance of a private one.

use super::*;

/// Which kind of object an `init` should give.
pub enum Kind {
    Fixed,
    Mutable,
    /// The program's own subclass, which keeps its contents itself.
    Subclass,
}

impl Kind {
    #[inline(always)]
    pub fn of(class: Class, fixed: &[Class], mutable: &[Class]) -> Self {
        match class {
            class if fixed.contains(&class) => Self::Fixed,
            class if mutable.contains(&class) => Self::Mutable,
            _ => Self::Subclass,
        }
    }
}

/// What is asked for a new object. One of our own classes needs no `alloc` first.
#[derive(Clone, Copy)]
pub enum Maker<'a> {
    Class(Class),
    Allocated(&'a Object),
}

impl From<Class> for Maker<'_> {
    fn from(class: Class) -> Self {
        Self::Class(class)
    }
}

impl<'a, T: Declared> From<&'a T> for Maker<'a> {
    fn from(allocated: &'a T) -> Self {
        Self::Allocated(allocated.as_id())
    }
}

impl Maker<'_> {
    #[inline(always)]
    pub fn class(self) -> Class {
        match self {
            Self::Class(class) => class,
            Self::Allocated(object) => object.class(),
        }
    }

    /// Has `init` send an initialiser to the new object.
    #[cold]
    pub fn init<T: Declared>(
        self,
        init: impl FnOnce(&T) -> Result<Option<Owned>>,
    ) -> Result<Option<Owned>> {
        match self {
            Self::Class(class) => {
                class.as_object().alloc()?.map_or(Ok(None), |it| init(it.treat_as()))
            }
            Self::Allocated(object) => init(object.treat_as()),
        }
    }
}
