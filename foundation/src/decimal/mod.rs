//! Decimal numbers: the class, how it rounds and fails, and the C functions.

mod behavior;
mod functions;
mod number;

use crate::algorithms::decimal::Decimal;
use crate::define::plain_data;

plain_data!(unsafe Decimal = "{?=b8b4b1b1b18[8S]}");
