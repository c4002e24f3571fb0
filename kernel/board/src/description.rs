//! What a board has. Every address is physical.

use arrayvec::ArrayVec;

use crate::ranges::Ranges;

/// As many cores as a GICv2 serves.
pub const MAX_CORES: usize = 8;

const MPIDR_AFFINITY: u64 = 0xff_00ff_ffff;

/// The memory, cores and devices of one board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// The RAM that may be mapped as Normal memory.
    pub memory: Ranges,
    /// The part of `memory` that the firmware has not reserved.
    pub free: Ranges,
    /// The cores, in the tree's order.
    pub cores: ArrayVec<Core, MAX_CORES>,
    /// How to call PSCI. Where there is none, `smc` is an undefined instruction.
    pub psci: Option<Conduit>,
    /// The console.
    pub uart: UartBlock,
    /// The controller that the cores are wired to.
    pub interrupt_controller: InterruptController,
    /// The controller of a Raspberry Pi's header pins.
    pub gpio: Option<GpioBlock>,
    /// The mailbox to a Raspberry Pi's firmware.
    pub mailbox: Option<u64>,
    /// A Raspberry Pi's power-management block, which holds the watchdog.
    pub watchdog: Option<u64>,
    /// The devices that only a program uses.
    pub peripherals: Peripherals,
}

/// The devices of a Raspberry Pi that the kernel can start without.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Peripherals {
    /// The I²C controller of the header.
    pub i2c: Option<u64>,
    /// The SPI controller of the header.
    pub spi: Option<u64>,
    /// The SD controller that a Pi 3 can wire to its card.
    pub emmc: Option<u64>,
    /// The SD controller of a Pi 4's card.
    pub emmc2: Option<u64>,
    /// The interrupt for edges on the header's pins.
    pub edge_line: Option<Line>,
    /// The generator of random numbers.
    pub random: Option<RandomBlock>,
    /// The block that can hold a Pi 5's PCIe bridge in reset, and the bridge's number in it.
    pub bridge_reset: Option<(u64, u32)>,
}

/// A generator of random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RandomBlock {
    /// The Pi 3's.
    Bcm2835(u64),
    /// The Pi 4's and the Pi 5's.
    Rng200(u64),
}

/// One core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Core {
    /// The affinity fields of its `MPIDR_EL1`.
    pub mpidr: u64,
    /// How to start it.
    pub start: Start,
}

/// How a parked core is started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// It waits for an entry point to appear at this address.
    SpinTable(u64),
    /// By PSCI's `CPU_ON`.
    Psci,
    /// The tree does not say.
    Unknown,
}

/// The instruction that calls the firmware.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conduit {
    /// `hvc #0`
    Hvc,
    /// `smc #0`
    Smc,
}

/// A device's interrupt: a GIC INTID from 32 up, or on the Pi 3 a GPU interrupt below 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line(pub u32);

/// What interrupted a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Its EL1 virtual timer.
    Timer,
    /// [`Interrupts::wake`](crate::Interrupts::wake).
    Wake,
    /// A device.
    Device(Line),
}

/// A PL011.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UartBlock {
    /// Its registers.
    pub base: u64,
    /// Its interrupt.
    pub line: Option<Line>,
}

/// An interrupt controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InterruptController {
    /// A GICv2.
    Gic {
        /// The distributor's registers.
        distributor: u64,
        /// The CPU interface's registers.
        cpu_interface: u64,
        /// The number, among the private interrupts, of the EL1 virtual timer.
        timer: u32,
    },
    /// The Pi 3's pair of blocks.
    Bcm2836 {
        /// The per-core block.
        local: u64,
        /// The block that gathers the devices' lines.
        shared: u64,
    },
}

/// The controller of the header pins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GpioBlock {
    /// The Pi 3's.
    Bcm2835(u64),
    /// The Pi 4's, which sets its pull resistors another way.
    Bcm2711(u64),
    /// The Pi 5's RP1 chip, which also has the header's UART.
    Rp1 {
        /// The PCIe controller that it hangs from.
        pcie: u64,
    },
}

impl Board {
    /// QEMU's `raspi3b`, the one machine that passes no device tree.
    pub fn raspi3b() -> Self {
        let mut memory = Ranges::default();
        memory.add(0..0x3b40_0000); // the GPU has the rest
        let mut free = memory.clone();
        free.remove(0..0x1000); // parked cores run here
        let core = |mpidr| Core { mpidr, start: Start::SpinTable(0xd8 + 8 * mpidr) };
        Self {
            memory,
            free,
            cores: (0..4).map(core).collect(),
            psci: None,
            uart: UartBlock { base: 0x3f20_1000, line: Some(Line(57)) },
            interrupt_controller: InterruptController::Bcm2836 {
                local: 0x4000_0000,
                shared: 0x3f00_b200,
            },
            gpio: Some(GpioBlock::Bcm2835(0x3f20_0000)),
            mailbox: Some(0x3f00_b880),
            watchdog: Some(0x3f10_0000),
            peripherals: Peripherals {
                i2c: Some(0x3f80_4000),
                spi: Some(0x3f20_4000),
                emmc: Some(0x3f30_0000),
                edge_line: Some(Line(49)),
                random: Some(RandomBlock::Bcm2835(0x3f10_4000)),
                ..Peripherals::default()
            },
        }
    }

    /// The position in `cores` of the core with this `MPIDR_EL1`.
    pub fn core_index(&self, mpidr: u64) -> Option<usize> {
        self.cores.iter().position(|core| core.mpidr == mpidr & MPIDR_AFFINITY)
    }
}
