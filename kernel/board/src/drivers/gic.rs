//! The GICv2 of `virt`, the Pi 4 and the Pi 5, as the non-secure world sees it.
#![allow(unsafe_code)]

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use arm_gic::gicv2::registers::{Gicc, Gicd};
use arm_gic::gicv2::{GicV2, SgiTarget, SgiTargetListFilter};
use arm_gic::{IntId, InterruptGroup};

use crate::bus::{Bus, Mmio, Registers};
use crate::description::{Line, MAX_CORES, Source};

const WAKE: IntId = IntId::sgi(0);

/// The non-secure world finds its own group where the secure world finds group 0.
const OUR_GROUP: InterruptGroup = InterruptGroup::Group0;

/// An acknowledged SGI carries its sender above these bits.
const ID_MASK: u32 = 0x3ff;
const FIRST_SHARED: u32 = 32;
const FIRST_SPECIAL: u32 = 1020;

/// A byte per interrupt, with a bit per core. arm-gic does not set it.
const TARGETS: usize = 0x800;

pub struct Gic {
    distributor: Mmio,
    cpu_interface: Mmio,
    timer: IntId,
    /// Each core's bit in a list of targets, which need not follow the device tree's order.
    core_bits: [AtomicU8; MAX_CORES],
}

impl Gic {
    pub fn open(
        bus: &mut impl Bus<Block = Mmio>,
        distributor: u64,
        cpu_interface: u64,
        timer: u32,
    ) -> Self {
        let gic = Self {
            distributor: bus.map(distributor, size_of::<Gicd>()),
            cpu_interface: bus.map(cpu_interface, size_of::<Gicc>()),
            timer: IntId::ppi(timer),
            core_bits: Default::default(),
        };
        gic.driver().enable_all_interrupts(false);
        gic.driver().enable_group0(true);
        let all_to_this_core = u32::from_ne_bytes([gic.own_bit(); 4]);
        for line in gic.lines().step_by(4) {
            gic.distributor.write(TARGETS + line as usize, all_to_this_core);
        }
        gic
    }

    pub fn lines(&self) -> core::ops::Range<u32> {
        FIRST_SHARED..self.driver().typer().num_irqs().min(FIRST_SPECIAL)
    }

    pub fn init_core(&self, core: usize) {
        self.core_bits[core].store(self.own_bit(), Relaxed);
        let mut driver = self.driver();
        driver.setup();
        for interrupt in [WAKE, self.timer] {
            driver.enable_interrupt(interrupt, true).expect("the firmware keeps a core interrupt");
        }
    }

    pub fn wake(&self, core: usize) {
        // A GIC with one core has no targets, and reads them all as zero.
        let target_list = self.core_bits[core].load(Relaxed).max(1).into();
        let target_list_filter = SgiTargetListFilter::CPUTargetList;
        self.driver().send_sgi(WAKE, SgiTarget::List { target_list_filter, target_list });
    }

    /// Says whether the line obeyed, which one kept by the secure world does not.
    pub fn set_enabled(&self, Line(line): Line, on: bool) -> bool {
        self.driver().enable_interrupt(IntId::spi(line - FIRST_SHARED), on).is_ok()
    }

    pub fn handle(&self, mut handler: impl FnMut(Source)) {
        self.driver().handle_interrupt(OUR_GROUP, |id| match id.raw_value() & ID_MASK {
            id if id == WAKE.raw_value() => handler(Source::Wake),
            id if id == self.timer.raw_value() => handler(Source::Timer),
            id @ FIRST_SHARED..FIRST_SPECIAL => handler(Source::Device(Line(id))),
            _ => {}
        });
    }

    /// The targets of a private interrupt read as the bit of the core that asks.
    fn own_bit(&self) -> u8 {
        self.distributor.read(TARGETS) as u8
    }

    fn driver(&self) -> GicV2<'_> {
        // SAFETY: both blocks are mapped as Device memory. Several cores hold a driver at once, but
        // it makes only volatile accesses, and those we ask for do not conflict: the CPU interface
        // is private to each core, the enable registers set or clear single bits, and `setup`
        // writes the same values on every core.
        unsafe { GicV2::new(self.distributor.place(0), self.cpu_interface.place(0)) }
    }
}
