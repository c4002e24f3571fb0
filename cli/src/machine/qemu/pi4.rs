//! A device tree for QEMU's Pi 4, which passes none of its own. QEMU adds the memory.

use vm_fdt::{Error, FdtReserveEntry, FdtWriter};

const GIC: u32 = 1;
const SHARED: u32 = 0;
const LEVEL_HIGH: u32 = 4;

/// A name, what it is compatible with, an address on the GPU's bus, a size and an interrupt.
const DEVICES: [(&str, &str, u32, u32, Option<u32>); 8] = [
    ("serial", "arm,pl011", 0x7e20_1000, 0x200, Some(121)),
    ("gpio", "brcm,bcm2711-gpio", 0x7e20_0000, 0xf4, Some(113)),
    ("mailbox", "brcm,bcm2835-mbox", 0x7e00_b880, 0x40, None),
    ("watchdog", "brcm,bcm2835-pm-wdt", 0x7e10_0000, 0x114, None),
    ("i2c", "brcm,bcm2835-i2c", 0x7e80_4000, 0x1000, None),
    ("spi", "brcm,bcm2835-spi", 0x7e20_4000, 0x200, None),
    ("mmc", "brcm,bcm2835-sdhci", 0x7e30_0000, 0x100, None),
    ("mmc", "brcm,bcm2711-emmc2", 0x7e34_0000, 0x100, None),
];

pub fn device_tree() -> Result<Vec<u8>, Error> {
    // The parked cores run in the first page.
    let mut tree = FdtWriter::new_with_mem_reserv(&[FdtReserveEntry::new(0, 0x1000)?])?;
    node(&mut tree, "", |tree| {
        cells(tree, 2, 1)?;
        tree.property_string("compatible", "brcm,bcm2711")?;
        tree.property_u32("interrupt-parent", GIC)?;
        node(tree, "cpus", cores)?;
        node(tree, "soc", devices)
    })?;
    tree.finish()
}

fn cores(tree: &mut FdtWriter) -> Result<(), Error> {
    cells(tree, 1, 0)?;
    (0..4).try_for_each(|core| {
        node(tree, &format!("cpu@{core}"), |tree| {
            tree.property_string("device_type", "cpu")?;
            tree.property_u32("reg", core)?;
            tree.property_string("enable-method", "spin-table")?;
            tree.property_u64("cpu-release-addr", 0xd8 + 8 * u64::from(core))
        })
    })
}

fn devices(tree: &mut FdtWriter) -> Result<(), Error> {
    cells(tree, 1, 1)?;
    let ranges =
        [[0x7e00_0000, 0, 0xfe00_0000, 0x180_0000], [0x4000_0000, 0, 0xff80_0000, 0x80_0000]];
    tree.property_array_u32("ranges", ranges.as_flattened())?;
    node(tree, "interrupt-controller@40041000", |tree| {
        tree.property_string("compatible", "arm,gic-400")?;
        tree.property_array_u32("reg", &[0x4004_1000, 0x1000, 0x4004_2000, 0x2000])?;
        tree.property_phandle(GIC)
    })?;
    DEVICES.into_iter().try_for_each(|(name, compatible, address, size, interrupt)| {
        node(tree, &format!("{name}@{address:x}"), |tree| {
            tree.property_string("compatible", compatible)?;
            tree.property_array_u32("reg", &[address, size])?;
            interrupt.map_or(Ok(()), |it| {
                tree.property_array_u32("interrupts", &[SHARED, it, LEVEL_HIGH])
            })
        })
    })
}

fn node(
    tree: &mut FdtWriter,
    name: &str,
    fill: impl FnOnce(&mut FdtWriter) -> Result<(), Error>,
) -> Result<(), Error> {
    let node = tree.begin_node(name)?;
    fill(tree)?;
    tree.end_node(node)
}

fn cells(tree: &mut FdtWriter, address: u32, size: u32) -> Result<(), Error> {
    tree.property_u32("#address-cells", address)?;
    tree.property_u32("#size-cells", size)
}
