//! The interrupt controllers, with plain memory for registers.

use std::collections::HashMap;
use std::ptr::NonNull;

use bare_objc_board::*;

#[derive(Default)]
struct Memory(HashMap<u64, Mmio>);

impl Bus for Memory {
    type Block = Mmio;

    fn map(&mut self, physical: u64, size: usize) -> Mmio {
        assert!(size <= 0x2000);
        *self.0.entry(physical).or_insert_with(|| {
            // SAFETY: the block is aligned, large enough and never freed.
            unsafe { Mmio::new(NonNull::from(vec![0u64; 0x400].leak()).cast(), 0x2000) }
        })
    }

    fn delay_us(&mut self, _: u32) {}
}

fn sources(interrupts: &Interrupts, core: usize) -> Vec<Source> {
    let mut seen = Vec::new();
    interrupts.handle(core, |source| seen.push(source));
    seen
}

/// A GIC-400 with security extensions and 256 interrupts, whose boot core has target bit 2.
fn gic_400() -> (Interrupts, Mmio, Mmio) {
    let mut bus = Memory::default();
    let (distributor, cpu) = (bus.map(1, 0), bus.map(2, 0));
    distributor.write(0x004, 1 << 10 | 3 << 5 | 7);
    distributor.write(0x800, 0x0404_0404);
    let interrupt_controller =
        InterruptController::Gic { distributor: 1, cpu_interface: 2, timer: 11 };
    let interrupts = Board { interrupt_controller, ..Board::raspi3b() }.open_interrupts(&mut bus);
    interrupts.init_core(0);
    (interrupts, distributor, cpu)
}

#[test]
fn a_secure_gic_is_enabled_through_its_non_secure_bits() {
    let (_, distributor, cpu) = gic_400();
    assert_eq!([distributor.read(0) & 1, cpu.read(0), cpu.read(4)], [1, 1, 0xff]);
}

#[test]
fn gic_lines_and_wake_ups_go_to_the_cores_own_target_bit() {
    let (interrupts, distributor, _) = gic_400();
    assert_eq!(interrupts.enable(Line(153)), Ok(()));
    assert_eq!(distributor.read(0x110), 1 << 25);
    assert_eq!(distributor.read(0x800 + 152), 0x0404_0404);
    interrupts.wake(0);
    assert_eq!(distributor.read(0xf00) & 0x03ff_000f, 0x0004_0000);
    for line in [Line(27), Line(256)] {
        assert_eq!(interrupts.enable(line), Err(NoSuchLine(line)));
    }
}

#[test]
fn a_gic_interrupt_is_ended_with_the_word_that_acknowledged_it() {
    let (interrupts, _, cpu) = gic_400();
    for (word, source) in
        [(3 << 10, Source::Wake), (27, Source::Timer), (153, Source::Device(Line(153)))]
    {
        cpu.write(0x0c, word);
        assert_eq!(sources(&interrupts, 0), [source]);
        assert_eq!(cpu.read(0x10), word);
    }
    cpu.write(0x0c, 1023);
    assert_eq!(sources(&interrupts, 0), []);
}

#[test]
fn the_pi_3_reports_each_source_and_only_enabled_lines() {
    let mut bus = Memory::default();
    let interrupts = Board::raspi3b().open_interrupts(&mut bus);
    let (local, shared) = (bus.map(0x4000_0000, 0), bus.map(0x3f00_b200, 0));
    interrupts.init_core(2);
    interrupts.wake(2);
    assert_eq!([0x48, 0x58, 0xa0].map(|offset| local.read(offset)), [8, 1, 1]);
    assert_eq!(interrupts.enable(Line(57)), Ok(()));
    assert_eq!(interrupts.enable(Line(64)), Err(NoSuchLine(Line(64))));
    local.write(0x68, 1 << 8 | 1 << 4 | 1 << 3);
    shared.write(0x08, 1 << 25 | 1);
    assert_eq!(sources(&interrupts, 2), [Source::Wake, Source::Timer, Source::Device(Line(57))]);
    assert_eq!(local.read(0xe0), u32::MAX, "the wake-up is cleared");
}
