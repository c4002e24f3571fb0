//! Reads a [`Board`] from a device tree, in one walk.

mod tree;

use arrayvec::ArrayVec;
use dtoolkit::error::{FdtErrorKind, FdtParseError};
use dtoolkit::fdt::Fdt;

use crate::description::{
    Board, Conduit, Core, GpioBlock, InterruptController, Line, MAX_CORES, Peripherals,
    RandomBlock, Start, UartBlock,
};
use crate::ranges::Ranges;
use tree::Node;

/// The arm64 boot protocol's limit.
const MAX_TREE_SIZE: usize = 2 << 20;

/// The private interrupt that Arm recommends for the EL1 virtual timer.
const USUAL_TIMER: u32 = 11;

/// Why a device tree describes no board that the kernel can run on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is not a well-formed tree.
    #[error("the device tree is damaged: {0}")]
    Damaged(FdtParseError),
    /// It lacks something essential.
    #[error("the device tree has no {0}")]
    Missing(&'static str),
}

/// The size of the device tree that starts with `header`, if one does.
pub fn device_tree_size(header: &[u8; 8]) -> Option<usize> {
    let [0xd0, 0x0d, 0xfe, 0xed, size @ ..] = *header else { return None };
    Some(u32::from_be_bytes(size) as usize).filter(|&size| size <= MAX_TREE_SIZE)
}

impl Board {
    /// Reads the tree, which is [`device_tree_size`] bytes long and is not needed afterwards.
    pub fn from_device_tree(bytes: &[u8]) -> Result<Self, Error> {
        let tree = open(bytes)?;
        let root = Node::root(tree.root());
        let mut found =
            Found { root_controller: root.number("interrupt-parent"), ..Found::default() };
        root.walk(&mut |node| found.note(node));

        let mut memory = core::mem::take(&mut found.banks);
        found.unmappable.iter().for_each(|range| memory.remove(range));
        let mut free = memory.clone();
        found.reserved.iter().for_each(|range| free.remove(range));
        for entry in tree.memory_reservations() {
            free.remove(entry.address()..entry.address().saturating_add(entry.size()));
        }
        if free.total() == 0 {
            return Err(Error::Missing("memory"));
        }
        if found.cores.is_empty() {
            return Err(Error::Missing("cores"));
        }
        Ok(Self {
            memory,
            free,
            psci: found.psci,
            uart: found.uart.ok_or(Error::Missing("PL011 UART"))?,
            interrupt_controller: found
                .interrupt_controller()
                .ok_or(Error::Missing("GICv2 or BCM2836 interrupt controller"))?,
            cores: found.cores,
            gpio: found.gpio,
            mailbox: found.mailbox,
            watchdog: found.watchdog,
            peripherals: Peripherals {
                bridge_reset: found.resets.zip(found.bridge),
                ..found.peripherals
            },
        })
    }
}

fn open(bytes: &[u8]) -> Result<Fdt<'_>, Error> {
    match Fdt::new(bytes) {
        // Firmware and overlays add names that the specification forbids and Linux accepts.
        Err(FdtParseError {
            kind: FdtErrorKind::InvalidNodeName | FdtErrorKind::InvalidPropertyName,
            ..
        }) => Ok(Fdt::new_unchecked(bytes)),
        result => result.map_err(Error::Damaged),
    }
}

/// Pages to keep off. It holds their complement, so that [`Ranges`] errs towards reserving more.
struct Holes(Ranges);

impl Default for Holes {
    fn default() -> Self {
        let mut rest = Ranges::default();
        rest.add(0..u64::MAX);
        Self(rest)
    }
}

impl Holes {
    fn iter(&self) -> impl Iterator<Item = core::ops::Range<u64>> {
        let starts = [0].into_iter().chain(self.0.iter().map(|range| range.end));
        let ends = self.0.iter().map(|range| range.start).chain([u64::MAX]);
        starts.zip(ends).map(|(start, end)| start..end)
    }
}

#[derive(Default)]
struct Found {
    /// The phandle of the controller that devices are wired to. A Pi 4 lists an unused one too.
    root_controller: Option<u64>,
    banks: Ranges,
    reserved: Holes,
    unmappable: Holes,
    cores: ArrayVec<Core, MAX_CORES>,
    psci: Option<Conduit>,
    uart: Option<UartBlock>,
    gic: Option<(u64, u64)>,
    timer: Option<u32>,
    local_controller: Option<u64>,
    shared_controller: Option<u64>,
    gpio: Option<GpioBlock>,
    mailbox: Option<u64>,
    watchdog: Option<u64>,
    peripherals: Peripherals,
    resets: Option<u64>,
    bridge: Option<u32>,
}

impl Found {
    fn note(&mut self, node: &Node<'_, '_>) {
        let parent = node.ancestors().next().map(Node::name);
        match parent {
            Some("cpus") => self.note_core(node),
            Some("reserved-memory") if node.is_enabled() => {
                let no_map = node.bytes("no-map").is_some();
                let holes = if no_map { &mut self.unmappable } else { &mut self.reserved };
                node.regions().for_each(|range| holes.0.remove(range));
            }
            Some("") if node.says("device_type", "memory") && node.is_enabled() => {
                node.regions().for_each(|range| self.banks.add(range));
            }
            _ => node.strings("compatible").for_each(|name| self.note_device(node, name)),
        }
    }

    fn note_core(&mut self, node: &Node<'_, '_>) {
        let is_usable = node.says("device_type", "cpu") && !node.says("status", "fail");
        let Some(mpidr) = node.number("reg").filter(|_| is_usable) else { return };
        let start = match node.number("cpu-release-addr") {
            Some(slot) if node.says("enable-method", "spin-table") => Start::SpinTable(slot),
            _ if node.says("enable-method", "psci") => Start::Psci,
            _ => Start::Unknown,
        };
        if !self.cores.is_full() {
            self.cores.push(Core { mpidr, start });
        }
    }

    fn note_device(&mut self, node: &Node<'_, '_>, compatible: &[u8]) {
        let is_root_controller = || node.number("phandle") == self.root_controller;
        match compatible {
            b"arm,pl011" => self.note_uart(node),
            // The card's config.txt enables this UART. So may others, that leave PCIe in reset.
            b"arm,pl011-axi" if node.name() == "serial@30000" && node.is_enabled() => {
                let pcie = node.ancestors().find(|bus| bus.says("compatible", "brcm,bcm2712-pcie"));
                self.gpio = pcie.and_then(Node::base).map(|pcie| GpioBlock::Rp1 { pcie });
                self.bridge = pcie.and_then(bridge_reset);
            }
            b"arm,gic-400" | b"arm,cortex-a15-gic" if is_root_controller() => {
                let mut bases = node.regions().map(|range| range.start);
                self.gic = bases.next().zip(bases.next());
            }
            b"brcm,bcm2836-armctrl-ic" if is_root_controller() => {
                self.shared_controller = node.base();
            }
            b"brcm,bcm2836-l1-intc" => self.local_controller = node.base(),
            // Secure, physical, virtual, hypervisor; under a GIC each is type, number, flags.
            b"arm,armv8-timer" | b"arm,armv7-timer" => {
                self.timer = node.cell("interrupts", 7).filter(|&number| number < 16);
            }
            b"arm,psci-0.2" | b"arm,psci-1.0" if node.is_enabled() => {
                let is_hvc = node.says("method", "hvc");
                self.psci = Some(if is_hvc { Conduit::Hvc } else { Conduit::Smc });
            }
            b"brcm,bcm2835-gpio" if self.gpio.is_none() => {
                self.gpio = node.base().map(GpioBlock::Bcm2835);
                self.peripherals.edge_line = first_line(node);
            }
            b"brcm,bcm2711-gpio" => {
                self.gpio = node.base().map(GpioBlock::Bcm2711);
                self.peripherals.edge_line = first_line(node);
            }
            // Each is there though the tree has it disabled. Of several, these reach the header.
            b"brcm,bcm2835-i2c" if node.name().ends_with("@7e804000") => {
                self.peripherals.i2c = node.base()
            }
            b"brcm,bcm2835-spi" if node.name().ends_with("@7e204000") => {
                self.peripherals.spi = node.base()
            }
            b"brcm,bcm2835-sdhci" => self.peripherals.emmc = node.base(),
            b"brcm,bcm2711-emmc2" => self.peripherals.emmc2 = node.base(),
            b"brcm,bcm2835-rng" => self.peripherals.random = node.base().map(RandomBlock::Bcm2835),
            b"brcm,bcm2711-rng200" => {
                self.peripherals.random = node.base().map(RandomBlock::Rng200)
            }
            b"brcm,brcmstb-reset" => self.resets = node.base(),
            b"brcm,bcm2835-mbox" => self.mailbox = node.base(),
            b"brcm,bcm2835-pm-wdt" | b"brcm,bcm2712-pm" => self.watchdog = node.base(),
            _ => {}
        }
    }

    /// The console is the lowest PL011 on every board. `stdout-path` would mislead: on the Pi 3
    /// and 4 it names the mini UART, whose baud rate moves with the core clock.
    fn note_uart(&mut self, node: &Node<'_, '_>) {
        let Some(base) = node.base() else { return };
        if self.uart.is_none_or(|uart| base < uart.base) {
            self.uart = Some(UartBlock { base, line: first_line(node) });
        }
    }

    fn interrupt_controller(&self) -> Option<InterruptController> {
        Some(match self.gic {
            Some((distributor, cpu_interface)) => InterruptController::Gic {
                distributor,
                cpu_interface,
                timer: self.timer.unwrap_or(USUAL_TIMER),
            },
            None => InterruptController::Bcm2836 {
                local: self.local_controller?,
                shared: self.shared_controller?,
            },
        })
    }
}

/// A GIC's interrupts are a type, a number and flags. A Pi 3's are a bank and a bit.
fn first_line(node: &Node<'_, '_>) -> Option<Line> {
    match [0, 1].map(|index| node.cell("interrupts", index)) {
        [Some(0), Some(shared @ ..988)] => Some(Line(32 + shared)),
        [Some(bank @ 1..=2), Some(bit @ ..32)] => Some(Line(32 * (bank - 1) + bit)),
        _ => None,
    }
}

/// Each of a PCIe controller's resets is a phandle and a number, but `rescal` has no number.
fn bridge_reset(pcie: &Node<'_, '_>) -> Option<u32> {
    let earlier = pcie.strings("reset-names").take_while(|&name| name != b"bridge");
    let cells: usize = earlier.map(|name| if name == b"rescal" { 1 } else { 2 }).sum();
    pcie.cell("resets", cells + 1)
}
