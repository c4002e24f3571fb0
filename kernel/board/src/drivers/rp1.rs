//! Finds the Pi 5's RP1 chip, which the firmware leaves behind a PCIe window of its own choosing.

use crate::bus::{Bus, Registers};
use crate::description::Board;

pub const UART0: u64 = 0x3_0000;
pub const PIN_CONTROL: u64 = 0xd_0000;
pub const PIN_LEVELS: u64 = 0xe_0000;
pub const PADS: u64 = 0xf_0000;

const PCIE_MISC: u64 = 0x4000;
const STATUS: usize = 0x68;
const WINDOW_BASE_LIMIT: usize = 0x70;
const WINDOW_BASE_HIGH: usize = 0x80;
const LINK_UP: u32 = 0b11 << 4;

/// The reset controller has a bank of registers for each 32 devices.
const RESET_BANK_SIZE: u64 = 0x18;
const RESET_STATUS: usize = 0x08;

/// The chip's physical address, unless the link is down, when touching it would fault.
pub fn locate(board: &Board, bus: &mut impl Bus, pcie: u64) -> Option<u64> {
    // Even to ask about the link may hang, while the bridge is in reset.
    if let Some((resets, bridge)) = board.peripherals.bridge_reset {
        let bank = bus.map(resets + RESET_BANK_SIZE * u64::from(bridge / 32), RESET_STATUS + 4);
        if bank.read(RESET_STATUS) >> (bridge % 32) & 1 != 0 {
            return None;
        }
    }
    let controller = bus.map(pcie + PCIE_MISC, 0x100);
    if controller.read(STATUS) & LINK_UP != LINK_UP {
        return None;
    }
    let high = u64::from(controller.read(WINDOW_BASE_HIGH) & 0xff);
    let low = u64::from(controller.read(WINDOW_BASE_LIMIT) & 0xfff0);
    Some(high << 32 | low << 16).filter(|&base| base != 0)
}
