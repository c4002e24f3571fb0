//! What the whole-program optimiser writes into an image for the runtime to read.
//!
//! It gives each class a sixth word of four `u16`s: its number, its unedited number, the number
//! assigned to it, and flags. The first two are what bound sends switch on, and are 0 or the third.
//!
//! It also defines `bare_objc_survey`: a `u64` of flags, then the address and the length of a table
//! of selectors. An entry is the address of a selector reference and a `u64` [`Reliance`].

/// Flags of a class.
pub mod class {
    /// Its numbers are live before its `+initialize` has run.
    pub const EARLY: u16 = 1 << 0;
    /// Its unedited number is 0 for good.
    pub const EDITED: u16 = 1 << 1;
    /// Its instances may be given a class with another number.
    pub const RECLASSED: u16 = 1 << 2;
    /// Realising it will move its ivars, or a superclass's.
    pub const SLIDES: u16 = 1 << 3;
}

/// Flags of the survey.
pub mod survey {
    /// Every class has the sixth word.
    pub const NUMBERED: u64 = 1 << 0;
    /// Counts are not atomic, so no thread or interrupt handler may start.
    pub const SOLO: u64 = 1 << 1;
    /// Only the instances of some classes may be given a class with another number.
    pub const LIMITS_RECLASSING: u64 = 1 << 2;
    /// A class may be given a method that it lacked.
    pub const FORWARDS: u64 = 1 << 3;
}

/// How bound code relies on a selector's methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Reliance {
    /// None may change.
    Fixed,
    /// Only a class that was made at run time may override them.
    Overridable,
    /// Any may change, and that zeroes the unedited numbers of the classes that it reaches.
    Guarded,
}
