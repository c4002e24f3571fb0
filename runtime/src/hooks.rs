//! The marks that `--trace` and `--check` leave in the rest of the source. Without the `inspect`
//! feature they expand to nothing, so a reader may pass over them too.

/// Tells the function of this name in `inspect::events` what is happening.
#[collapse_debuginfo(yes)]
macro_rules! inspect {
    ($event:ident $arguments:tt) => {
        #[cfg(all(feature = "inspect", target_os = "none"))]
        $crate::inspect::events::$event $arguments
    };
}

/// A framework's line of the trace: `trace!(Queue, None, "label", "text {}", …)`. With a class in
/// place of `None`, `--class` applies to it. What is between backticks stands out.
#[doc(hidden)]
#[macro_export]
#[cfg(all(feature = "inspect", target_os = "none"))]
macro_rules! trace {
    ($topic:ident, $about:expr, $label:literal, $($text:tt)*) => {
        if $crate::inspect::is_traced($crate::inspect::Topic::$topic, $about) {
            $crate::inspect::tell($label, format_args!($($text)*))
        }
    };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(all(feature = "inspect", target_os = "none")))]
macro_rules! trace {
    ($($ignored:tt)*) => {
        ()
    };
}

/// What a fast path gives, or that it declines in the builds that follow the general paths.
macro_rules! fast {
    ($attempt:expr) => {
        if cfg!(fast_paths) { $attempt } else { Default::default() }
    };
}

/// A call in assembly. The inspect build puts a frame record round it, so that following x29 from
/// an event leads to the line of the program that caused it.
#[cfg(not(feature = "inspect"))]
macro_rules! traceable {
    ($call:literal) => {
        $call
    };
}

#[cfg(feature = "inspect")]
macro_rules! traceable {
    ($call:literal) => {
        concat!(
            "stp x29, x30, [sp, #-16]!; .cfi_adjust_cfa_offset 16; .cfi_rel_offset x29, 0\n",
            "mov x29, sp\n",
            $call,
            "\nldr x29, [sp], #16; .cfi_adjust_cfa_offset -16; .cfi_same_value x29",
        )
    };
}

/// Assembly that branches to a label while sends are being traced. It may change x10.
#[cfg(not(feature = "inspect"))]
macro_rules! if_tracing_sends {
    ($label:literal) => {
        ""
    };
}

#[cfg(feature = "inspect")]
macro_rules! if_tracing_sends {
    ($label:literal) => {
        concat!(
            "adrp x10, bare_objc_traces_sends; ldrb w10, [x10, :lo12:bare_objc_traces_sends]\n",
            "cbnz w10, ",
            $label,
        )
    };
}
