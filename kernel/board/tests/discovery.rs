//! Reads boards from small trees of our own. Needs `dtc`.

use std::io::Write;
use std::process::{Command, Stdio};

use bare_objc_board::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PI3: &str = include_str!("trees/pi3.dts");
const PI5: &str = include_str!("trees/pi5.dts");

fn compile(source: &str) -> Vec<u8> {
    let mut dtc = Command::new("dtc")
        .args(["-q", "-O", "dtb"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("dtc should be installed");
    dtc.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = dtc.wait_with_output().unwrap();
    assert!(output.status.success());
    output.stdout
}

fn read(source: &str) -> Result<Board, Error> {
    Board::from_device_tree(&compile(source))
}

fn list(ranges: &Ranges) -> Vec<std::ops::Range<u64>> {
    ranges.iter().collect()
}

#[test]
fn a_pi_3_tree_gives_the_built_in_description() {
    assert_eq!(read(PI3).unwrap(), Board::raspi3b());
}

#[test]
fn only_memory_less_no_map_may_be_mapped() {
    let expected = [0x8_0000..0x3fb0_0000, 0x3fb0_1000..0x3fc0_0000, 0x4000_0000..0x2_0000_0000];
    assert_eq!(list(&read(PI5).unwrap().memory), expected);
}

#[test]
fn reserved_pages_are_not_free() {
    let expected = [
        0x8_0000..0x2000_0000,
        0x2000_2000..0x2efe_c000,
        0x2efe_d000..0x3fb0_0000,
        0x3fb0_1000..0x3fc0_0000,
        0x4000_0000..0x2_0000_0000,
    ];
    assert_eq!(list(&read(PI5).unwrap().free), expected);
}

#[test]
fn cores_are_numbered_by_their_place_in_the_tree() {
    let board = read(PI5).unwrap();
    let cores: Vec<_> = board.cores.iter().map(|core| (core.mpidr, core.start)).collect();
    assert_eq!(cores, [(0, Start::Psci), (0x100, Start::Psci), (0x300, Start::Unknown)]);
    assert_eq!(board.core_index(0x8100_0100), Some(1));
    assert_eq!(board.core_index(0x8000_0001), None);
    assert_eq!(board.psci, Some(Conduit::Smc));
    assert_eq!(read(&PI5.replace("smc", "hvc")).unwrap().psci, Some(Conduit::Hvc));
}

#[test]
fn devices_are_found_through_their_buses() {
    let board = read(PI5).unwrap();
    assert_eq!(board.uart, UartBlock { base: 0x10_7d00_1000, line: Some(Line(153)) });
    assert_eq!(board.gpio, Some(GpioBlock::Rp1 { pcie: 0x10_0012_0000 }));
    let (distributor, cpu_interface) = (0x10_7fff_9000, 0x10_7fff_a000);
    let gic = InterruptController::Gic { distributor, cpu_interface, timer: 12 };
    assert_eq!(board.interrupt_controller, gic);
}

#[test]
fn a_tree_that_lacks_an_essential_says_which() {
    for (from, to, missing) in [
        ("0x3b400000", "0", "memory"),
        ("\"cpu\"", "\"other\"", "cores"),
        ("\"arm,pl011\"", "\"other\"", "PL011 UART"),
        ("armctrl-ic", "other", "GICv2 or BCM2836 interrupt controller"),
    ] {
        let error = read(&PI3.replace(from, to)).unwrap_err();
        assert_eq!(error.to_string(), format!("the device tree has no {missing}"));
    }
}

#[test]
fn a_name_that_the_specification_forbids_does_not_stop_the_boot() {
    let mut tree = compile(PI3);
    for name in [&b"stdout-path"[..], b"chosen"] {
        let at = tree.windows(name.len()).position(|bytes| bytes == name).unwrap();
        tree[at + 2] = b' ';
        assert_eq!(Board::from_device_tree(&tree).unwrap(), Board::raspi3b());
    }
}

#[test]
fn only_a_whole_tree_is_taken_for_one() {
    let tree = compile(PI3);
    assert_eq!(device_tree_size(tree.first_chunk().unwrap()), Some(tree.len()));
    assert_eq!(device_tree_size(&[5, 0, 0, 0, 1, 0, 0x41, 0x54]), None);
    assert!(matches!(Board::from_device_tree(&tree[..200]), Err(Error::Damaged(_))));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ranges_hold_the_pages_that_a_bitmap_does(
        steps in prop::collection::vec((any::<bool>(), 0..40 * 4096u64, 0..40_000u64), 0..40)
    ) {
        let (mut ranges, mut model) = (Ranges::default(), [false; 50]);
        for (add, start, size) in steps {
            let end = start + size;
            if add { ranges.add(start..end) } else { ranges.remove(start..end) }
            for (page, held) in (0..).step_by(4096).zip(&mut model) {
                *held |= add && start <= page && page + 4096 <= end;
                *held &= add || size == 0 || end <= page || page + 4096 <= start;
            }
        }
        let pages: Vec<_> = ranges.iter().flat_map(|range| range.step_by(4096)).collect();
        let expected: Vec<_> = (0..50).filter(|&i| model[i as usize]).map(|i| i * 4096).collect();
        prop_assert_eq!(pages, expected);
    }
}

#[test]
fn too_many_holes_lose_memory_and_never_expose_one() {
    let holes: String = (1..100).map(|i| format!("h{i} {{ reg = <{} 1>; }};", i << 20)).collect();
    let board = read(&PI3.replace("linux,cma {", &format!("{holes} linux,cma {{"))).unwrap();
    assert!((1..100).all(|i| board.free.iter().all(|range| !range.contains(&(i << 20)))));
    assert!(board.free.total() > 800 << 20);
}
