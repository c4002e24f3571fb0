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
    pub fn of(allocated: &Object, fixed: &[Class], mutable: &[Class]) -> Self {
        match allocated.class() {
            class if fixed.contains(&class) => Self::Fixed,
            class if mutable.contains(&class) => Self::Mutable,
            _ => Self::Subclass,
        }
    }
}

/// A list of initialisers, each with the class method that allocates and then sends it.
macro_rules! constructors {
    ($visibility:vis const $list:ident for $class:ident {$(
        $factory:literal / $init:literal =>
        fn $name:ident($this:ident $(, $argument:ident: $type:ty)* $(,)?) -> Result<$result:ty>
        $body:block
    )*}) => {
        methods! { $visibility const $list for $class {$(
            $factory => fn $name(class $(, $argument: $type)*) -> Result<Option<Owned>> {
                // SAFETY: `alloc` returns an object, and the initialiser is the one below.
                unsafe {
                    let allocated: Option<Owned> = send!(class, "alloc")?;
                    send!(allocated.as_deref(), $init $(, $argument)*)
                }
            }
            $init => init $name(&self $(, $argument: $type)*) -> Result<$result> {
                let $this = self;
                $body
            }
        )*} }
    };
}
pub(crate) use constructors;
