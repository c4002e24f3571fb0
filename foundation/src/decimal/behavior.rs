//! `NSDecimalNumberHandler`, and asking any behaviour what to do with a result.
#![allow(unsafe_code)]

use core::cell::Cell;

use bigdecimal::RoundingMode;

use crate::algorithms::decimal::{Problem, rounding};
use crate::define::constant::{Shared, shared};
use crate::define::*;

const NO_SCALE: i16 = i16::MAX;

string_constants! {
    NSDecimalNumberExactnessException = c"NSDecimalNumberExactnessException";
    NSDecimalNumberOverflowException = c"NSDecimalNumberOverflowException";
    NSDecimalNumberUnderflowException = c"NSDecimalNumberUnderflowException";
    NSDecimalNumberDivideByZeroException = c"NSDecimalNumberDivideByZeroException";
}

#[derive(Clone, Copy)]
pub struct Rules {
    mode: usize,
    scale: i16,
    /// By [`Problem`].
    raises: [bool; 5],
}

const USUAL: Rules = Rules { mode: 0, scale: NO_SCALE, raises: [false, false, true, true, true] };

class! {
    pub struct NSDecimalNumberHandler: NSObject {
        ivars: Cell<Rules> = Cell::new(USUAL),
        include: [CONSTRUCTORS, METHODS],
    }
}

// They have one argument more than `methods!` has registers for.
// SAFETY: each function has the types that its encoding gives, and the ownership of its family.
const CONSTRUCTORS: &[Method<NSDecimalNumberHandler>] = unsafe {
    &[
        Method::raw(
            c"initWithRoundingMode:scale:raiseOnExactness:raiseOnOverflow:raiseOnUnderflow:raiseOnDivideByZero:",
            c"@44@0:8Q16s24B28B32B36B40",
            with_rules as _,
        ),
        Method::raw_class(
            c"decimalNumberHandlerWithRoundingMode:scale:raiseOnExactness:raiseOnOverflow:raiseOnUnderflow:raiseOnDivideByZero:",
            c"@44@0:8Q16s24B28B32B36B40",
            with_rules as _,
        ),
    ]
};

/// Initialises a handler. Given a class, it makes one for the pool.
#[allow(clippy::too_many_arguments)]
extern "C" fn with_rules(
    receiver: &Object,
    _: Sel,
    mode: usize,
    scale: i16,
    inexact: bool,
    overflow: bool,
    underflow: bool,
    by_zero: bool,
) -> Id {
    let rules = Rules { mode, scale, raises: [false, inexact, underflow, overflow, by_zero] };
    let set = |object: &Object| {
        object.downcast::<NSDecimalNumberHandler>().map(|handler| handler.ivars().set(rules))
    };
    if set(receiver).is_some() {
        return receiver.as_ptr();
    }
    let made = receiver.alloc().unwrap_or_else(|raised| raised.terminate());
    made.filter(|made| set(made).is_some()).map_or(NIL, ffi::autorelease)
}

methods! { const METHODS for NSDecimalNumberHandler {
    "defaultDecimalNumberHandler" => fn usual(_class) -> Result<Owned> { usual() }

    "roundingMode" => fn mode(&self) -> usize { self.ivars().get().mode }
    "scale" => fn scale(&self) -> i16 { self.ivars().get().scale }

    "exceptionDuringOperation:error:leftOperand:rightOperand:" =>
    fn handle(
        &self,
        _operation: Option<Sel>,
        problem: usize,
        _left: Any,
        _right: Any,
    ) -> Result<Id> {
        const INEXACT: usize = Problem::LossOfPrecision as usize;
        const UNDERFLOW: usize = Problem::Underflow as usize;
        const OVERFLOW: usize = Problem::Overflow as usize;
        let (name, cause) = match problem {
            _ if self.ivars().get().raises.get(problem) != Some(&true) => return Ok(NIL),
            INEXACT => (NSDecimalNumberExactnessException, "exactness"),
            UNDERFLOW => (NSDecimalNumberUnderflowException, "underflow"),
            OVERFLOW => (NSDecimalNumberOverflowException, "overflow"),
            _ => (NSDecimalNumberDivideByZeroException, "divide by zero"),
        };
        Err(raise!(name, "NSDecimalNumber {cause} exception"))
    }
} }

pub fn usual() -> Result<Owned> {
    static SHARED: Shared = Shared::new();
    shared(&SHARED, || NSDecimalNumberHandler::new().map(Strong::into_object))
}

/// An object that has the methods of `NSDecimalNumberBehaviors`.
pub struct Behavior(pub Owned);

impl Behavior {
    pub fn mode(&self) -> Result<RoundingMode> {
        // SAFETY: the protocol declares it so.
        unsafe { send!(&*self.0, "roundingMode") }.map(rounding)
    }

    pub fn scale(&self) -> Result<i16> {
        // SAFETY: the protocol declares it so.
        unsafe { send!(&*self.0, "scale") }
    }

    /// Raises, or may give a number in place of the result.
    pub fn handle(
        &self,
        operation: Sel,
        problem: Problem,
        left: &Object,
        right: Any,
    ) -> Result<Option<Owned>> {
        let problem = problem as usize;
        // SAFETY: the protocol declares it so.
        unsafe {
            send!(
                &*self.0,
                "exceptionDuringOperation:error:leftOperand:rightOperand:",
                operation,
                problem,
                left,
                right
            )
        }
    }
}
