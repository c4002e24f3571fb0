//! Variadic functions, which Rust cannot define. A few instructions gather the arguments into a
//! `va_list`, and pass that to an ordinary function or method.
#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::parameter::{Parameter, as_passed};
use super::*;

/// C's `va_list`. Only its sender knows what it holds, so it is `unsafe` to read.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct VaList(pub ffi::VaList);

bare_objc_runtime::plain_data! { unsafe VaList = "{__va_list=^v^v^vii}" }
as_passed!(true: [] VaList);

/// A format string, and the arguments that it describes.
pub struct Format<'a> {
    template: &'a Object,
    arguments: VaList,
}

impl<'a> Format<'a> {
    /// # Safety
    /// The arguments are those that the template describes, and last for `'a`.
    pub unsafe fn new(template: &'a Object, arguments: VaList) -> Self {
        Self { template, arguments }
    }

    pub fn into_parts(self) -> (&'a Object, VaList) {
        (self.template, self.arguments)
    }
}

/// The objects before the first nil.
pub struct Objects<'a>(Option<VaList>, PhantomData<&'a Object>);

impl<'a> Iterator for Objects<'a> {
    type Item = &'a Object;

    fn next(&mut self) -> Any<'a> {
        // SAFETY: the header demands a nil at the end, and the list is dropped on reaching it.
        let next = unsafe { Object::from_ptr(self.0.as_mut()?.0.word() as Id) };
        self.0 = next.and(self.0);
        next
    }
}

/// An argument of a variadic method, which takes one word of the list, or all that is left.
pub trait Listed {
    /// What the header says of it.
    type Declared;
    type Lent<'a>;

    /// # Safety
    /// The list holds what the header declares, which lasts while `call` is borrowed.
    unsafe fn take<'a>(list: &mut VaList, call: &'a (), name: &str) -> Result<Self::Lent<'a>>;
}

impl<P: Parameter<Passed: 'static>> Listed for P {
    type Declared = P::Passed;
    type Lent<'a> = P::Lent<'a>;

    #[inline(always)]
    unsafe fn take<'a>(list: &mut VaList, _: &'a (), name: &str) -> Result<P::Lent<'a>> {
        const { assert!(matches!(size_of::<P::Passed>(), 8 | 16)) };
        // SAFETY: the next words are this argument. `accept` borrows it only to limit the life of its
        // result, which `'a` does here.
        unsafe {
            let words =
                if size_of::<P::Passed>() == 16 { list.0.pair() } else { [list.0.word(), 0] };
            P::accept(&*(&raw const words).cast(), name)
        }
    }
}

impl Listed for Format<'_> {
    type Declared = Id;
    type Lent<'a> = Format<'a>;

    #[inline(always)]
    unsafe fn take<'a>(list: &mut VaList, call: &'a (), name: &str) -> Result<Format<'a>> {
        // SAFETY: the header declares a format, so the rest of the list is what that describes.
        unsafe { Ok(Format::new(<&Object>::take(list, call, name)?, *list)) }
    }
}

impl Listed for Option<Format<'_>> {
    type Declared = Id;
    type Lent<'a> = Option<Format<'a>>;

    unsafe fn take<'a>(list: &mut VaList, call: &'a (), name: &str) -> Result<Self::Lent<'a>> {
        // SAFETY: the header declares a format, so the rest of the list is what that describes.
        unsafe { Ok(<Any as Listed>::take(list, call, name)?.map(|it| Format::new(it, *list))) }
    }
}

impl Listed for Objects<'_> {
    type Declared = Id;
    type Lent<'a> = Objects<'a>;

    unsafe fn take<'a>(list: &mut VaList, _: &'a (), _: &str) -> Result<Objects<'a>> {
        Ok(Objects(Some(*list), PhantomData))
    }
}

/// Saves the registers, makes a `va_list` at sp + 16 of all but `$skipped` of the arguments, and
/// runs `$call`. An exception may pass this frame.
macro_rules! gather {
    ($skipped:literal, [$($call:literal),*], $($operand:tt)*) => {
        core::arch::naked_asm!(
            ".cfi_startproc",
            "stp x29, x30, [sp, #-240]!",
            ".cfi_def_cfa_offset 240",
            ".cfi_offset x29, -240",
            ".cfi_offset x30, -232",
            "mov x29, sp",
            "stp q0, q1, [sp, #48]",
            "stp q2, q3, [sp, #80]",
            "stp q4, q5, [sp, #112]",
            "stp q6, q7, [sp, #144]",
            "stp x0, x1, [sp, #176]",
            "stp x2, x3, [sp, #192]",
            "stp x4, x5, [sp, #208]",
            "stp x6, x7, [sp, #224]",
            "add x9, sp, #240",
            "stp x9, x9, [sp, #16]",
            "add x9, sp, #176",
            "str x9, [sp, #32]",
            "mov w9, #(8 * {skipped} - 64)",
            "mov w10, #-128",
            "stp w9, w10, [sp, #40]",
            $($call,)*
            "ldp x29, x30, [sp], #240",
            "ret",
            ".cfi_endproc",
            skipped = const $skipped,
            $($operand)*
        )
    };
}

/// A C function that gathers all its arguments, for a worker that takes them from the list.
macro_rules! gathering {
    (
        $class:ident, $selector:literal, $worker:literal $keyword:ident
        ($(&$this:ident)? $($receiver:ident)? $(, $argument:ident: $type:ty)* $(,)?) $result:ty, $body:block
    ) => {{
        use core::sync::atomic::AtomicPtr;

        use $crate::define::method::Outcome;
        use $crate::define::variadic::{Listed, VaList};

        const METHOD: Method<$class> = bare_objc_runtime::method!($class, $worker => $keyword (
            $(&$this)? $($receiver)?, list: VaList
        ) -> $result {
            let (mut list, call) = (list, ());
            Outcome::of(#[inline(always)] || -> $result {
                $(
                    #[allow(unsafe_code)]
                    // SAFETY: the header declares these arguments, in this order.
                    let $argument = unsafe { <$type as Listed>::take(&mut list, &call, stringify!($argument)) }?;
                )*
                $body
            })
            .leaving($(|| &**$this)? $(|| $receiver.as_object())?, $selector)
        });
        static WORKER: AtomicPtr<()> = AtomicPtr::new(METHOD.function().cast_mut());

        #[allow(unsafe_code)]
        #[unsafe(naked)]
        unsafe extern "C" fn gathering() {
            $crate::define::variadic::gather!(
                2,
                ["add x2, sp, #16", "adrp x16, {worker}", "ldr x16, [x16, :lo12:{worker}]", "blr x16"],
                worker = sym WORKER
            )
        }
        gathering as *const ()
    }};
}

/// A variadic method. Its encoding is that of one with only the named arguments.
macro_rules! variadic {
    ($class:ident, $selector:literal, fn $parameters:tt $($rest:tt)*) => {
        $crate::define::variadic::variadic!($class, $selector, "with:" fn $parameters $parameters $($rest)*)
    };
    ($class:ident, $selector:literal, init $parameters:tt $($rest:tt)*) => {
        $crate::define::variadic::variadic!($class, $selector, "initWith:" init $parameters $parameters $($rest)*)
    };
    (
        $class:ident, $selector:literal, $worker:literal $keyword:ident $parameters:tt
        ($(&$this:ident)? $($receiver:ident)? $(, $argument:ident: $type:ty)* $(,)?) ($result:ty) $body:block
    ) => {{
        #[allow(unused_variables)]
        let declared: Method<$class> = bare_objc_runtime::method!($class, $selector => $keyword (
            $(&$this)? $($receiver)? $(, $argument: <$type as $crate::define::variadic::Listed>::Declared)*
        ) -> $result {
            unreachable!("only the types of this method are used")
        });
        let function = $crate::define::variadic::gathering!($class, $selector, $worker $keyword $parameters $result, $body);
        #[allow(unsafe_code)]
        // SAFETY: it takes any arguments, and returns what the worker does, in the same family.
        let method = unsafe { declared.run_by(function) };
        method
    }};
}

/// An instance method with more words of arguments than there are registers, and its encoding.
macro_rules! spilled {
    ($class:ident, $selector:literal, $types:literal, fn $parameters:tt -> $result:ty $body:block) => {{
        let function = $crate::define::variadic::gathering!($class, $selector, "with:" fn $parameters $result, $body);
        let Ok(selector) = CStr::from_bytes_with_nul(concat!($selector, "\0").as_bytes()) else { panic!() };
        #[allow(unsafe_code)]
        // SAFETY: it takes any arguments, and a test holds the encoding to the header's.
        let method = unsafe { Method::raw(selector, $types, function) };
        method
    }};
}

pub(crate) use gather;
pub(crate) use gathering;
pub(crate) use spilled;
pub(crate) use variadic;
