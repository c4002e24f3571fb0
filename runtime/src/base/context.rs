//! The runtime's state for one thread, or for one core's interrupt handlers.

/// What the runtime keeps for each thread. The platform stores it and never looks inside.
#[derive(Default)]
#[repr(C)]
pub struct Context {
    _words: [usize; 8],
}

impl Context {
    /// A context that has not run anything yet.
    pub const fn new() -> Self {
        Self { _words: [0; 8] }
    }
}
