//! One face for both kinds of interrupt controller.

use super::bcm2836::{self, Bcm2836};
use super::gic::Gic;
use crate::bus::{Bus, Mmio};
use crate::description::{Board, InterruptController, Line, Source};

/// The controller has no such line, or the firmware keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this board has no interrupt line {}", .0.0)]
pub struct NoSuchLine(pub Line);

/// The interrupt controller. Any core may use it at any time. Cores go by their index.
pub struct Interrupts(Controller);

enum Controller {
    Gic(Gic),
    Bcm2836(Bcm2836<Mmio>),
}

impl Board {
    /// Masks every device line and routes it to the calling core, which is the boot core.
    pub fn open_interrupts(&self, bus: &mut impl Bus<Block = Mmio>) -> Interrupts {
        Interrupts(match self.interrupt_controller {
            InterruptController::Gic { distributor, cpu_interface, timer } => {
                Controller::Gic(Gic::open(bus, distributor, cpu_interface, timer))
            }
            InterruptController::Bcm2836 { local, shared } => {
                Controller::Bcm2836(Bcm2836::open(bus, local, shared))
            }
        })
    }
}

impl Interrupts {
    /// Lets the timer and wake-ups interrupt the calling core, which is `core`.
    pub fn init_core(&self, core: usize) {
        match &self.0 {
            Controller::Gic(gic) => gic.init_core(core),
            Controller::Bcm2836(bcm) => bcm.init_core(core),
        }
    }

    /// Interrupts a core that has run [`init_core`](Self::init_core). Stores that it should see
    /// need a `dsb` first.
    pub fn wake(&self, core: usize) {
        match &self.0 {
            Controller::Gic(gic) => gic.wake(core),
            Controller::Bcm2836(bcm) => bcm.wake(core),
        }
    }

    /// Unmasks a device's line.
    pub fn enable(&self, line: Line) -> Result<(), NoSuchLine> {
        if self.set_enabled(line, true) { Ok(()) } else { Err(NoSuchLine(line)) }
    }

    /// Masks a device's line, if there is such a line.
    pub fn disable(&self, line: Line) {
        self.set_enabled(line, false);
    }

    /// Serves the calling core's interrupt: calls `handler` for what is pending, then ends it.
    /// Whatever is still raised afterwards interrupts again.
    pub fn handle(&self, core: usize, handler: impl FnMut(Source)) {
        match &self.0 {
            Controller::Gic(gic) => gic.handle(handler),
            Controller::Bcm2836(bcm) => bcm.handle(core, handler),
        }
    }

    fn set_enabled(&self, line: Line, on: bool) -> bool {
        match &self.0 {
            Controller::Gic(gic) => gic.lines().contains(&line.0) && gic.set_enabled(line, on),
            Controller::Bcm2836(bcm) if line.0 < bcm2836::LINES => {
                bcm.set_enabled(line, on);
                true
            }
            Controller::Bcm2836(_) => false,
        }
    }
}
