//! What the optimiser must be told of the code that the program is linked with.

use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub struct Library {
    pub classes: Vec<LibraryClass>,
    /// The name in the program through which the library may start a thread or a handler.
    pub concurrency_through: Option<String>,
    /// Whether the library may hand the program tagged pointers.
    pub makes_tagged_pointers: bool,
    /// The symbols that the program's files in other languages use.
    pub foreign_imports: BTreeSet<String>,
    /// Whether those files define classes or categories.
    pub has_foreign_classes: bool,
}

#[derive(Debug, Default)]
pub struct LibraryClass {
    pub name: String,
    pub superclass: Option<String>,
    /// Where its ivars end.
    pub size: u32,
    /// The selectors of its instance methods, and then of its class methods.
    pub methods: [Vec<String>; 2],
    /// The same for its categories.
    pub category_methods: [Vec<String>; 2],
    /// Whether the program can come by the class or an instance.
    pub is_reachable: bool,
    /// Whether its `-release` does something, and not what `NSObject`'s does.
    pub counts_its_own_way: bool,
}

/// The names that a program asks the library for.
#[derive(Debug, Default)]
pub struct Needs {
    pub symbols: BTreeSet<String>,
    /// The words in its assembly, and in what it may give `dlsym`. Some may be symbols too.
    pub possible_symbols: BTreeSet<String>,
    pub selectors: BTreeSet<String>,
    /// Whether it can get selectors that it does not spell out.
    pub makes_selectors: bool,
    /// Whether it can get classes that it does not spell out.
    pub looks_up_classes: bool,
}
