//! The Pi 3's interrupt controllers: a block per core, fed by one that gathers the devices' lines.

use crate::bus::{Bus, Registers};
use crate::description::{Line, Source};

pub const LINES: u32 = 64;

const DEVICE_ROUTING: usize = 0x0c;
const TIMER_ENABLE: usize = 0x40;
const MAILBOX_ENABLE: usize = 0x50;
const PENDING: usize = 0x60;
const MAILBOX_SET: usize = 0x80;
const MAILBOX_CLEAR: usize = 0xc0;

const VIRTUAL_TIMER: u32 = 1 << 3;
const MAILBOX_0: u32 = 1 << 4;
const DEVICES: u32 = 1 << 8;

// Each is a pair of registers, for lines 0 to 31 and 32 to 63.
const LINES_PENDING: usize = 0x04;
const LINES_ENABLE: usize = 0x10;
const LINES_DISABLE: usize = 0x1c;
const BASIC_DISABLE: usize = 0x24;

pub struct Bcm2836<R> {
    local: R,
    shared: R,
}

impl<R: Registers> Bcm2836<R> {
    pub fn open(bus: &mut impl Bus<Block = R>, local: u64, shared: u64) -> Self {
        let this = Self { local: bus.map(local, 0x100), shared: bus.map(shared, 0x28) };
        for offset in [LINES_DISABLE, LINES_DISABLE + 4, BASIC_DISABLE] {
            this.shared.write(offset, u32::MAX);
        }
        this.local.write(DEVICE_ROUTING, 0);
        this
    }

    pub fn init_core(&self, core: usize) {
        self.local.write(TIMER_ENABLE + 4 * core, VIRTUAL_TIMER);
        self.local.write(MAILBOX_ENABLE + 4 * core, 1);
    }

    pub fn wake(&self, core: usize) {
        self.local.write(MAILBOX_SET + 16 * core, 1);
    }

    pub fn set_enabled(&self, Line(line): Line, on: bool) {
        let pair = if on { LINES_ENABLE } else { LINES_DISABLE };
        self.shared.write(pair + 4 * (line / 32) as usize, 1 << (line % 32));
    }

    pub fn handle(&self, core: usize, mut handler: impl FnMut(Source)) {
        let pending = self.local.read(PENDING + 4 * core);
        if pending & MAILBOX_0 != 0 {
            // Cleared first, and read back so that it has happened: a wake-up sent while the
            // handler runs must raise the interrupt again.
            self.local.write(MAILBOX_CLEAR + 16 * core, u32::MAX);
            self.local.read(MAILBOX_CLEAR + 16 * core);
            handler(Source::Wake);
        }
        if pending & VIRTUAL_TIMER != 0 {
            handler(Source::Timer);
        }
        if pending & DEVICES != 0 {
            let raised = self.read_pair(LINES_PENDING) & self.read_pair(LINES_ENABLE);
            for line in (0..LINES).filter(|line| raised >> line & 1 != 0) {
                handler(Source::Device(Line(line)));
            }
        }
    }

    fn read_pair(&self, offset: usize) -> u64 {
        u64::from(self.shared.read(offset)) | u64::from(self.shared.read(offset + 4)) << 32
    }
}
