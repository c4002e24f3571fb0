//! The program: its arguments, its `main` and its end.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ffi::{c_char, c_int};
use core::fmt::Debug;
use core::ptr::null_mut;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicPtr};

use crate::arch::layout::{functions, linker_symbol};
use crate::io::{self, Stream};
use crate::sync::SpinLock;
use crate::{board, command_line, crash};

/// C's `environ`.
#[unsafe(export_name = "environ")]
static ENVIRONMENT: AtomicPtr<*mut c_char> = AtomicPtr::new(null_mut());

static AT_EXIT: SpinLock<Vec<Box<dyn FnOnce() + Send>>> = SpinLock::new(Vec::new());

unsafe extern "C" {
    fn main(count: c_int, arguments: *mut *mut c_char, variables: *mut *mut c_char) -> c_int;
}

/// Names the program's main function, which returns `()`, a status, or a `Result` of those.
#[macro_export]
macro_rules! entry {
    ($main:path) => {
        const _: () = {
            #[unsafe(export_name = "main")]
            extern "C" fn bare_objc_main() -> i32 {
                $crate::process::Termination::status($main())
            }
        };
    };
}

/// What a main function may return.
pub trait Termination {
    /// The program's exit status.
    fn status(self) -> i32;
}

impl Termination for () {
    fn status(self) -> i32 {
        0
    }
}

impl Termination for i32 {
    fn status(self) -> i32 {
        self
    }
}

impl<T: Termination, E: Debug> Termination for Result<T, E> {
    fn status(self) -> i32 {
        self.map(T::status).unwrap_or_else(|error| {
            io::write_line(Stream::Error, format_args!("Error: {error:?}"));
            1
        })
    }
}

/// The program's arguments, its own name first.
pub fn arguments() -> impl Iterator<Item = Vec<u8>> {
    command_line::arguments().map(|word| command_line::decode(word).collect())
}

/// Has `action` run at [`exit`], before those given earlier.
pub fn at_exit(action: impl FnOnce() + Send + 'static) {
    let action = Box::new(action);
    AT_EXIT.with(|actions| actions.push(action));
}

/// Runs what [`at_exit`] was given and C's destructors, then stops every thread.
pub fn exit(status: i32) -> ! {
    static DESTRUCTORS_HAVE_RUN: AtomicBool = AtomicBool::new(false);
    while let Some(action) = AT_EXIT.with(Vec::pop) {
        action();
    }
    if !DESTRUCTORS_HAVE_RUN.swap(true, Relaxed) {
        // SAFETY: the linker bounds the list with these symbols.
        let list = unsafe {
            functions(linker_symbol!(__fini_array_start)..linker_symbol!(__fini_array_end))
        };
        list.iter().rev().for_each(|destructor| destructor());
    }
    board::settle();
    #[cfg(feature = "inspect")]
    crate::inspect::finish();
    crash::stop(status as u8)
}

/// The main thread's body.
///
/// # Safety
/// It runs once, as the first thread.
pub(crate) unsafe extern "C" fn run() -> ! {
    #[cfg(feature = "inspect")]
    crate::inspect::start();
    let name = command_line::arguments().next().is_none().then_some(&b"program"[..]);
    let arguments = c_strings(name.into_iter().chain(command_line::arguments()));
    ENVIRONMENT.store(c_strings(command_line::variables()).as_mut_ptr(), Relaxed);
    // SAFETY: the platform is working, and this is the only thread. The linker bounds the list of
    // constructors, and `main` gets what C promises it.
    let status = unsafe {
        bare_objc_runtime::start();
        let list = functions(linker_symbol!(__init_array_start)..linker_symbol!(__init_array_end));
        list.iter().for_each(|constructor| constructor());
        main(arguments.len() as c_int - 1, arguments.as_mut_ptr(), ENVIRONMENT.load(Relaxed))
    };
    #[cfg(feature = "inspect")]
    crate::inspect::main_returned();
    exit(status)
}

/// The words as C strings, and a null after them.
fn c_strings(words: impl Iterator<Item = &'static [u8]>) -> &'static mut [*mut c_char] {
    let string = |word| {
        command_line::decode(word).chain([0]).collect::<Vec<u8>>().leak().as_mut_ptr().cast()
    };
    words.map(string).chain([null_mut()]).collect::<Vec<_>>().leak()
}
