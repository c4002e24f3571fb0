//! Instructions that QEMU runs and a board faults on.

use std::path::Path;

use object::{Object, ObjectSection, SectionKind};
use tempfile::TempDir;

use crate::board::{bare_objc, checkout};

const SP: u32 = 31;

fn code_of(elf: &Path) -> Vec<u32> {
    let bytes = std::fs::read(elf).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let code = file.sections().filter(|section| section.kind() == SectionKind::Text);
    code.flat_map(|it| it.data().unwrap().as_chunks().0).map(|&it| u32::from_le_bytes(it)).collect()
}

/// The code of a program that uses every feature, and of the loader.
fn program_and_loader() -> [Vec<u32>; 2] {
    let folder = TempDir::new().unwrap();
    let (mut run, mut image) = (bare_objc("run"), bare_objc("image"));
    run.args(["--dry-run", "-o", "stress.elf", "-fno-objc-arc"]).env("TMPDIR", folder.path());
    for command in [run.arg(checkout("tests/runtime/stress.m")), image.arg("--loader")] {
        assert!(command.current_dir(&folder).output().unwrap().status.success());
    }
    let loader = checkout("target/system/aarch64-unknown-none/release/bare-objc-loader");
    [code_of(&folder.path().join("stress.elf")), code_of(&loader)]
}

fn is_atomic(word: u32) -> bool {
    word & 0x3f00_0000 == 0x0800_0000 || word & 0x3f20_0c00 == 0x3820_0000
}

/// The constant, in two's complement, by which the instruction moves the stack pointer.
fn stack_step(word: u32) -> Option<u32> {
    let field = |from: u32, width: u32| word >> from & ((1 << width) - 1);
    if field(5, 5) != SP {
        None
    } else if word & 0xbfc0_001f == 0x9100_001f {
        Some(field(10, 12)) // add or sub
    } else if word & 0x3b20_0400 == 0x3800_0400 {
        Some(field(12, 9)) // one register, with write-back
    } else if word & 0x3a80_0000 == 0x2880_0000 {
        let is_simd = field(26, 1) == 1;
        Some(field(15, 7) << (2 + if is_simd { field(30, 2) } else { field(31, 1) })) // a pair
    } else {
        None
    }
}

/// Cortex-A53 erratum 835769: a load or store, and then a 64-bit multiply that accumulates.
fn may_be_miscomputed(&[first, second]: &[u32; 2]) -> bool {
    let is_multiply = second & 0xff00_0000 == 0x9b00_0000 && matches!(second >> 21 & 7, 0 | 1 | 5);
    first & 0x0a00_0000 == 0x0800_0000 && is_multiply && second >> 10 & 31 != 31
}

#[test]
fn no_multiply_can_go_wrong_on_a_pi_3() {
    // ldr x0, [x1]; madd x2, x3, x4, x5
    assert!(may_be_miscomputed(&[0xf940_0020, 0x9b04_1462]));
    for code in program_and_loader() {
        assert_eq!(code.array_windows().filter(|pair| may_be_miscomputed(pair)).count(), 0);
    }
}

#[test]
fn the_loader_has_no_atomic_and_nothing_misaligns_the_stack() {
    // sub sp, sp, #8; str x0, [sp, #-8]!; ldp w0, w1, [sp], #8
    for word in [0xd100_23ff, 0xf81f_8fe0, 0x28c1_07e0] {
        assert_eq!(stack_step(word).map(|step| step % 16), Some(8));
    }
    let [program, loader] = program_and_loader();
    assert!(program.iter().copied().any(is_atomic));
    assert_eq!(loader.iter().copied().find(|&word| is_atomic(word)), None);
    for &word in program.iter().chain(&loader) {
        assert!(stack_step(word).is_none_or(|step| step % 16 == 0), "{word:#010x}");
    }
}
