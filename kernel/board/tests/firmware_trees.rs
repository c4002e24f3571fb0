//! Reads boards from the Raspberry Pi firmware's own trees, which are GPL and so not kept here.
//!
//! They are looked for in the folder that `$BARE_OBJC_DTB` names, or in a default one. A tree that
//! is absent counts as ignored. Needs `fdtput`.

use std::path::{Path, PathBuf};
use std::process::Command;

use bare_objc_board::*;
use libtest_mimic::{Arguments, Trial};

/// Two banks, as the firmware would write them for a board with 2 GiB.
const BANKS: [std::ops::Range<u64>; 2] = [0..0x3b40_0000, 0x4000_0000..0x8000_0000];

fn gic(distributor: u64) -> InterruptController {
    InterruptController::Gic { distributor, cpu_interface: distributor + 0x1000, timer: 11 }
}

fn pi3() -> Board {
    Board::raspi3b()
}

fn pi4() -> Board {
    let mut board = Board {
        uart: UartBlock { base: 0xfe20_1000, line: Some(Line(153)) },
        interrupt_controller: gic(0xff84_1000),
        gpio: Some(GpioBlock::Bcm2711(0xfe20_0000)),
        mailbox: Some(0xfe00_b880),
        watchdog: Some(0xfe10_0000),
        peripherals: Peripherals {
            i2c: Some(0xfe80_4000),
            spi: Some(0xfe20_4000),
            emmc: Some(0xfe30_0000),
            emmc2: Some(0xfe34_0000),
            edge_line: Some(Line(145)),
            random: Some(RandomBlock::Rng200(0xfe10_4000)),
            bridge_reset: None,
        },
        ..pi3()
    };
    board.memory.add(BANKS[1].clone());
    board.free.add(BANKS[1].clone());
    board
}

fn pi5(uart_line: u32) -> Board {
    let mut memory = pi4().memory;
    memory.remove(0..0x8_0000);
    Board {
        free: memory.clone(),
        memory,
        cores: (0..4).map(|core| Core { mpidr: core << 8, start: Start::Psci }).collect(),
        psci: Some(Conduit::Smc),
        uart: UartBlock { base: 0x10_7d00_1000, line: Some(Line(uart_line)) },
        interrupt_controller: gic(0x10_7fff_9000),
        gpio: None,
        mailbox: Some(0x10_7c01_3880),
        watchdog: Some(0x10_7d20_0000),
        peripherals: Peripherals {
            random: Some(RandomBlock::Rng200(0x10_7d20_8000)),
            ..Peripherals::default()
        },
    }
}

fn tool(name: &str, tree: &Path, arguments: &str) -> String {
    let output = Command::new(name).arg(tree).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn check(original: &Path, banks: &str, expected: Board) {
    let tree = Path::new(env!("CARGO_TARGET_TMPDIR")).join(original.file_name().unwrap());
    std::fs::write(&tree, std::fs::read(original).unwrap()).unwrap();
    let read = || Board::from_device_tree(&std::fs::read(&tree).unwrap()).unwrap();
    tool("fdtput", &tree, &format!("-tx /memory@0 reg {banks}"));
    assert_eq!(read(), expected);

    if expected.gpio.is_none() {
        // What `dtparam=uart0=on` does on a Pi 5.
        let uart = tool("fdtget", &tree, "/aliases serial0");
        tool("fdtput", &tree, &format!("-ts {uart} status okay"));
        assert_eq!(
            read(),
            Board {
                gpio: Some(GpioBlock::Rp1 { pcie: 0x10_0012_0000 }),
                peripherals: Peripherals {
                    bridge_reset: Some((0x10_0150_4318, 44)),
                    ..expected.peripherals
                },
                ..expected
            }
        );
    }
}

fn main() {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/dtb");
    let folder = std::env::var_os("BARE_OBJC_DTB").map_or_else(beside, PathBuf::from);
    let narrow = "0 3b400000";
    let mixed = "0 0 3b400000 0 40000000 40000000";
    let wide = "0 0 0 3b400000 0 40000000 0 40000000";
    let trials = [
        ("bcm2710-rpi-3-b", narrow, pi3()),
        ("bcm2710-rpi-3-b-plus", narrow, pi3()),
        ("bcm2710-rpi-zero-2-w", narrow, pi3()),
        ("bcm2711-rpi-4-b", mixed, pi4()),
        ("bcm2711-rpi-400", mixed, pi4()),
        ("bcm2712-rpi-5-b", wide, pi5(153)),
        ("bcm2712-rpi-5-b-2024", mixed, pi5(153)),
        ("bcm2712d0-rpi-5-b", wide, pi5(152)),
    ]
    .map(|(name, banks, expected)| {
        let tree = folder.join(name).with_extension("dtb");
        let is_absent = !tree.exists();
        let test = move || {
            check(&tree, banks, expected);
            Ok(())
        };
        Trial::test(name, test).with_ignored_flag(is_absent)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit();
}
