//! What QEMU forgives and a board does not.

use core::arch::{asm, global_asm};
use core::ops::Range;
use core::sync::atomic::AtomicU32;

use bare_objc_kernel::arch::layout;

const WRITE_BACK_INNER_SHAREABLE: (u64, u64) = (0xff, 3);
const DEVICE: u64 = 0x04;

const DC_IVAC: u32 = 0xd508_7620;
const DC_CIVAC: u32 = 0xd50b_7e20;
const DSB_SY: u32 = 0xd503_3f9f;
const DSB_NSH: u32 = 0xd503_379f;
const TLBI_VMALLE1: u32 = 0xd508_871f;
const IC_IALLU: u32 = 0xd508_751f;
const MSR_SCTLR_EL1: u32 = 0xd518_1000;
const ISB: u32 = 0xd503_3fdf;
const SEV: u32 = 0xd503_209f;
const REGISTER: u32 = 0x1f;

unsafe extern "C" {
    static __boot_start: u8;
    static __boot_end: u8;
    static hostile_firmware: u8;
}

static GO: AtomicU32 = AtomicU32::new(0);

// Firmware that leaves every register set to trap or mislead, and enters the kernel on `GO`.
global_asm!(
    ".pushsection .text.hostile_firmware, \"ax\"",
    ".global hostile_firmware",
    "hostile_firmware:",
    "    mrs x0, CurrentEL",
    "    cmp x0, #2 << 2",
    "    b.ne 2f",
    "    ldr x0, =0x040c2018", // AArch32; traps interrupts, `wfi`, `smc`, id and memory registers
    "    msr hcr_el2, x0",
    "    msr cnthctl_el2, xzr",
    "    mov x0, #0x37ff",
    "    msr cptr_el2, x0",
    "    mov x0, #0xf61",
    "    msr mdcr_el2, x0",
    "    mov x0, #0xffff",
    "    msr hstr_el2, x0",
    "    msr vpidr_el2, x0",
    "    msr vmpidr_el2, x0",
    "    lsl x0, x0, #48",
    "    msr cntvoff_el2, x0",
    "    msr vttbr_el2, x0",
    "    ldr x0, =0x32d00803", // big-endian, with the MMU on
    "    msr sctlr_el1, x0",
    "2:  msr cpacr_el1, xzr",
    "    adrp x1, {go}",
    "3:  yield",
    "    ldr w0, [x1, :lo12:{go}]",
    "    cbz w0, 3b",
    "    b bare_objc_other_core",
    ".ltorg",
    ".popsection",
    go = sym GO,
);

/// The memory type and shareability of `address`, if it can be accessed that way.
fn translate(address: usize, for_writing: bool) -> Option<(u64, u64)> {
    let result: u64;
    // SAFETY: a translation accesses nothing.
    unsafe {
        if for_writing {
            asm!("at s1e1w, {}", in(reg) address);
        } else {
            asm!("at s1e1r, {}", in(reg) address);
        }
        asm!("isb", "mrs {}, par_el1", out(reg) result);
    }
    (result & 1 == 0).then_some((result >> 56, result >> 7 & 3))
}

fn instructions(code: Range<usize>) -> &'static [u32] {
    // SAFETY: code is readable, and never changes.
    unsafe { core::slice::from_raw_parts(code.start as *const u32, code.len() / 4) }
}

fn boot_code() -> &'static [u32] {
    instructions((&raw const __boot_start).addr()..(&raw const __boot_end).addr())
}

fn is_atomic(instruction: &u32) -> bool {
    let is_exclusive_or_cas = instruction & 0x3f00_0000 == 0x0800_0000;
    let is_lse_arithmetic = instruction & 0x3f20_0c00 == 0x3820_0000;
    is_exclusive_or_cas || is_lse_arithmetic
}

fn has_sequence(code: &[u32], sequence: &[u32]) -> bool {
    let is_same = |(actual, wanted): (&u32, &u32)| actual | REGISTER == wanted | REGISTER;
    code.windows(sequence.len()).any(|window| window.iter().zip(sequence).all(is_same))
}

fn control_register() -> u64 {
    let control;
    // SAFETY: a register read.
    unsafe { asm!("mrs {}, sctlr_el1", out(reg) control) };
    control
}

#[embedded_test::tests]
mod tests {
    use alloc::boxed::Box;
    use alloc::vec::Vec;
    use core::hint::black_box;
    use core::sync::atomic::Ordering::SeqCst;
    use core::time::Duration;

    use bare_objc_kernel::arch::{cache, clock, cpu};
    use bare_objc_kernel::mmu::{self, Kind};
    use bare_objc_kernel::{heap, machine, thread};

    use super::*;

    #[test]
    fn no_atomic_runs_before_the_mmu_is_on() {
        assert!(instructions(layout::code()).iter().any(is_atomic));
        assert!(!boot_code().iter().any(is_atomic));
    }

    #[test]
    fn caches_are_maintained_before_the_mmu_is_on_and_before_a_core_is_released() {
        assert!(has_sequence(boot_code(), &[DC_IVAC]));
        assert!(has_sequence(boot_code(), &[TLBI_VMALLE1, IC_IALLU, DSB_NSH, ISB]));
        assert!(has_sequence(boot_code(), &[MSR_SCTLR_EL1, ISB, 0xd51b_4400])); // then `msr fpcr`
        thread::spawn(|| ()).unwrap().join(); // so that the code is linked
        assert!(has_sequence(instructions(layout::code()), &[DC_CIVAC, DSB_SY, SEV]));
    }

    #[test]
    fn maintenance_covers_every_line_touched() {
        assert!(cache::lines(0x103f..0x1081, 64).eq([0x1000, 0x1040, 0x1080]));
        assert!(cache::lines(0x1000..0x1040, 64).eq([0x1000]));
    }

    #[test]
    fn every_core_recovers_from_hostile_firmware_and_has_its_mmu_and_caches_on() {
        const MMU_CACHES_ALIGNED_STACK_AND_WXN: u64 = 1 | 1 << 2 | 1 << 3 | 1 << 12 | 1 << 19;
        static SEEN: AtomicU32 = AtomicU32::new(0);
        let cores = &machine::board().cores;
        let entry = mmu::physical_address(&raw const hostile_firmware).unwrap();
        for core in &cores[1..] {
            // SAFETY: the code is position-independent, and uses no stack.
            unsafe { machine::start_core(core, entry) };
        }
        thread::sleep(Duration::from_millis(100)); // for them to leave the spin table
        let (start, all) = (clock::now(), (1 << cores.len()) - 1);
        let check = move || {
            while SEEN.fetch_or(1 << cpu::index(), SeqCst) != all {
                let control = control_register();
                assert_eq!(control | MMU_CACHES_ALIGNED_STACK_AND_WXN, control);
                assert!(clock::now().wrapping_sub(start) < 3600 * clock::frequency());
                assert_eq!(black_box(1.5) * 2.0, 3.0);
                cpu::relax();
            }
        };
        let threads: Vec<_> = cores.iter().map(|_| thread::spawn(check).unwrap()).collect();
        GO.store(1, SeqCst);
        cache::clean_and_invalidate(GO.as_ptr().cast(), 4);
        threads.into_iter().for_each(thread::JoinHandle::join);
    }

    #[test]
    fn memory_is_cached_and_shared_and_devices_are_not_memory() {
        let (local, boxed) = (0_u8, Box::new(0_u8));
        for address in [&raw const local, &raw const *boxed, GO.as_ptr().cast()] {
            assert_eq!(translate(address.addr(), true), Some(WRITE_BACK_INNER_SHAREABLE));
        }
        // SAFETY: the UART is a device.
        let uart = unsafe { mmu::map_physical(machine::board().uart.base, 4, Kind::Device) };
        assert_eq!(translate(uart.unwrap().addr().get(), true).unwrap().0, DEVICE);
    }

    #[test]
    fn the_heap_is_free_ram_only_and_none_of_it_twice() {
        let mut unclaimed = machine::board().free.clone();
        let image = mmu::physical_address(layout::IMAGE_START as *const u8).unwrap();
        assert!(!unclaimed.iter().any(|bank| bank.contains(&image)));
        let mut mapped = 0;
        for block in layout::HEAP.step_by(layout::BLOCK_SIZE) {
            let Some(physical) = mmu::physical_address(block as *const u8) else { continue };
            let before = unclaimed.total();
            unclaimed.remove(physical..physical + layout::BLOCK_SIZE as u64);
            assert_eq!(before - unclaimed.total(), layout::BLOCK_SIZE as u64);
            mapped += layout::BLOCK_SIZE;
        }
        assert!((mapped / 100 * 99..mapped).contains(&heap::capacity()));
    }

    #[test]
    fn code_and_constants_are_read_only_and_low_addresses_are_unmapped() {
        for page in (layout::code().start..layout::constants().end).step_by(layout::PAGE_SIZE) {
            assert!(translate(page, false).is_some() && translate(page, true).is_none());
        }
        let boot_page = mmu::physical_address(&raw const __boot_start).unwrap() as usize;
        for address in [0, 0x1000, boot_page, 0xffff_f000] {
            assert_eq!(translate(address, false), None);
        }
    }

    #[test]
    fn a_stack_has_a_wide_guard_and_is_unmapped_when_its_thread_ends() {
        let probe = || {
            let top = (&raw const *black_box(&[black_box(0_u8)])).addr().next_multiple_of(1 << 20);
            let bottom = top - thread::DEFAULT_STACK_SIZE;
            assert!(translate(bottom, true).is_some() && translate(top, false).is_none());
            assert!(
                (bottom - (8 << 20)..bottom)
                    .step_by(4096)
                    .all(|page| translate(page, false).is_none())
            );
            bottom
        };
        assert_eq!(translate(thread::spawn(probe).unwrap().join(), false), None);
    }

    #[test]
    fn zeroed_data_starts_as_zero() {
        static WORDS: [AtomicU32; 50_000] = [const { AtomicU32::new(0) }; _];
        assert!(black_box(&WORDS).iter().all(|word| word.load(SeqCst) == 0));
    }

    #[test]
    fn time_converts_at_each_boards_frequency() {
        let year = Duration::from_secs(365 * 86_400);
        for (hertz, in_a_microsecond) in [(19_200_000, 20), (54_000_000, 54), (62_500_000, 63)] {
            assert_eq!(clock::to_ticks(Duration::from_micros(1), hertz), in_a_microsecond);
            assert_eq!(clock::to_duration(hertz * 3 / 2, hertz), Duration::from_millis(1500));
            assert_eq!(clock::to_duration(clock::to_ticks(100 * year, hertz), hertz), 100 * year);
            assert_eq!(clock::to_ticks(Duration::MAX, hertz), u64::MAX);
        }
    }
}
