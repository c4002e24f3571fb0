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
    #[inline]
    pub fn of(class: Class, fixed: &[Class], mutable: &[Class]) -> Self {
        match class {
            class if fixed.contains(&class) => Self::Fixed,
            class if mutable.contains(&class) => Self::Mutable,
            _ => Self::Subclass,
        }
    }
}
