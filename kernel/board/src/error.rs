//! Why a device could not be used.

use embedded_hal::{digital, i2c, spi};

use crate::drivers::gpio::NoSuchPin;

/// Why a call on a pin, a bus, the screen or the card failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    /// The board has no pin of this number.
    #[error("this board has no GPIO {0}")]
    NoSuchPin(u32),
    /// The pin has another job.
    #[error("GPIO {0} is in use by {1}")]
    PinInUse(u32, &'static str),
    /// The board lacks this device, or bare-objc has no driver for the one that it has.
    #[error("{0} is not available on this board")]
    Absent(&'static str),
    /// Someone else has the device.
    #[error("{0} is in use")]
    Busy(&'static str),
    /// Nothing is at that address, or in the slot.
    #[error("the device did not answer")]
    NoAnswer,
    /// The device did not finish in time, or holds a line low.
    #[error("the device is stuck")]
    Stuck,
    /// The device reported an error, or what it sent was damaged.
    #[error("the transfer failed")]
    Failed,
    /// The device cannot do what was asked.
    #[error("{0}")]
    Invalid(&'static str),
}

impl From<NoSuchPin> for DeviceError {
    fn from(NoSuchPin(pin): NoSuchPin) -> Self {
        Self::NoSuchPin(pin)
    }
}

impl i2c::Error for DeviceError {
    fn kind(&self) -> i2c::ErrorKind {
        match self {
            Self::NoAnswer => i2c::ErrorKind::NoAcknowledge(i2c::NoAcknowledgeSource::Unknown),
            Self::Stuck => i2c::ErrorKind::Bus,
            _ => i2c::ErrorKind::Other,
        }
    }
}

impl spi::Error for DeviceError {
    fn kind(&self) -> spi::ErrorKind {
        spi::ErrorKind::Other
    }
}

impl digital::Error for DeviceError {
    fn kind(&self) -> digital::ErrorKind {
        digital::ErrorKind::Other
    }
}
