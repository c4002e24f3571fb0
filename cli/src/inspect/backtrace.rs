//! Walks a crashed program's stack, and prints it.
//!
//! The runtime keeps no frame pointers, so the walk follows the image's `.eh_frame`. The kernel
//! stays up meanwhile, and sends whichever parts of the stack it is asked for.

use std::collections::HashMap;
use std::path::PathBuf;

use addr2line::gimli::{
    AArch64, BaseAddresses, CfaRule, EhFrame, EhFrameHdr, LittleEndian, Register, RegisterRule,
    UnwindContext, UnwindSection,
};
use object::{Object, ObjectSection};

use super::Palette;
use super::palette::FAINT;
use super::symbols::{Frame, Symbols};

/// How much memory the kernel sends at a time, and its alignment.
const CHUNK: u64 = 1024;
/// Enough for any stack that has not run away, and little enough for a serial line.
const MAX_DEPTH: usize = 512;
/// The most calls in a cycle that is folded into one.
const LONGEST_CYCLE: usize = 32;

/// Parts of the names of functions that only carry a call, or the crash itself, along.
const PLUMBING: [&str; 15] = [
    "bare_objc_cache_miss",
    "bare_objc_kernel::crash::",
    "bare_objc_kernel::inspect::",
    "bare_objc_kernel::platform::",
    "bare_objc_kernel::process::run",
    "bare_objc_platform_",
    "bare_objc_runtime::message::call::",
    "bare_objc_runtime::inspect::",
    "__rustc::",
    "bare_objc_runtime::message::known::",
    "::body",
    "::decide",
    "::fallible",
    "::general",
    "{{closure}}",
];

#[derive(Clone, Copy)]
struct Registers {
    pc: u64,
    lr: u64,
    sp: u64,
    fp: u64,
}

struct Stack<F> {
    fetch: F,
    chunks: HashMap<u64, Vec<u8>>,
}

impl<F: FnMut(u64) -> Vec<u8>> Stack<F> {
    fn word(&mut self, address: u64) -> Option<u64> {
        let start = Some(address / CHUNK * CHUNK).filter(|&start| start != 0)?;
        let chunk = self.chunks.entry(start).or_insert_with(|| (self.fetch)(start));
        Some(u64::from_le_bytes(*chunk.get((address - start) as usize..)?.first_chunk()?))
    }
}

/// An address in each call in progress, innermost first. `report` is the kernel's crash packet, and
/// `fetch` gives the chunk of memory at an address, or nothing if that is not mapped.
pub fn walk(symbols: &Symbols, report: &[u8], fetch: impl FnMut(u64) -> Vec<u8>) -> Vec<u64> {
    let &[pc, lr, sp, fp] = report.as_chunks().0 else { return Vec::new() };
    let [pc, lr, sp, fp] = [pc, lr, sp, fp].map(u64::from_le_bytes);
    let mut registers = Registers { pc, lr, sp, fp };
    let mut stack = Stack { fetch, chunks: HashMap::new() };
    let mut calls = vec![pc];
    while calls.len() < MAX_DEPTH {
        let caller = step_by_table(symbols, registers, &mut stack).or_else(|| match calls.len() {
            // Code with no table is a leaf in assembly, or is no code at all.
            1 => Some(registers),
            _ => step_by_frame_record(registers, &mut stack),
        });
        let moves_on = |it: &Registers| it.lr != 0 && (calls.len() == 1 || it.sp > registers.sp);
        let Some(caller) = caller.filter(moves_on) else { break };
        // The call itself, since the instruction after it may belong to another line or function.
        registers = Registers { pc: caller.lr.wrapping_sub(4), ..caller };
        if symbols.function(registers.pc).is_none() {
            break;
        }
        calls.push(registers.pc);
    }
    calls
}

fn step_by_table(
    symbols: &Symbols,
    now: Registers,
    stack: &mut Stack<impl FnMut(u64) -> Vec<u8>>,
) -> Option<Registers> {
    let index = symbols.file.section_by_name(".eh_frame_hdr")?;
    let table = symbols.file.section_by_name(".eh_frame")?;
    let bases =
        BaseAddresses::default().set_eh_frame_hdr(index.address()).set_eh_frame(table.address());
    let index = EhFrameHdr::new(index.data().ok()?, LittleEndian).parse(&bases, 8).ok()?;
    let table = EhFrame::new(table.data().ok()?, LittleEndian);
    let mut context = UnwindContext::new();
    let row = index
        .table()?
        .unwind_info_for_address(&table, &bases, &mut context, now.pc, EhFrame::cie_from_offset)
        .ok()?;
    let sp = match *row.cfa() {
        CfaRule::RegisterAndOffset { register: AArch64::SP, offset } => {
            now.sp.wrapping_add_signed(offset)
        }
        CfaRule::RegisterAndOffset { register: AArch64::X29, offset } => {
            now.fp.wrapping_add_signed(offset)
        }
        _ => return None,
    };
    let mut restore = |register: Register, unchanged: u64| match row.register(register) {
        RegisterRule::Offset(offset) => stack.word(sp.wrapping_add_signed(offset)),
        _ => Some(unchanged),
    };
    let (lr, fp) = (restore(AArch64::X30, now.lr)?, restore(AArch64::X29, now.fp)?);
    Some(Registers { lr, sp, fp, ..now })
}

fn step_by_frame_record(
    now: Registers,
    stack: &mut Stack<impl FnMut(u64) -> Vec<u8>>,
) -> Option<Registers> {
    let fp = stack.word(now.fp)?;
    Some(Registers { fp, lr: stack.word(now.fp + 8)?, sp: now.fp + 16, ..now })
}

/// One line for each call, with a run of repeats folded into one.
pub fn describe(symbols: &Symbols, calls: &[u64], palette: Palette) -> String {
    let mut known = HashMap::new();
    let mut frames: Vec<Frame> = Vec::new();
    for &address in calls {
        let here = known.entry(address).or_insert_with(|| symbols.frames(address));
        for frame in here.iter().filter(|frame| !is_plumbing(frame)) {
            if !is_optimisers(frame, frames.last()) {
                frames.push(frame.clone());
            }
        }
    }
    let mut text = String::new();
    let mut number = 0;
    while number < frames.len() {
        let (length, times) = repeats(&frames[number..]);
        for (number, frame) in frames.iter().enumerate().skip(number).take(length) {
            text += &format!("{number:4}  {}\n", frame.describe(palette));
        }
        if times > 1 {
            let what =
                if length == 1 { "that call".into() } else { format!("those {length} calls") };
            let note = format!("… {what} {} more times", times - 1);
            text += &format!("      {}\n", palette.paint(FAINT, note));
        }
        number += length * times;
    }
    if calls.len() == MAX_DEPTH {
        text += &format!("      {}\n", palette.paint(FAINT, "… and the stack goes on"));
    }
    text
}

/// A thunk has the name of the function that it calls, and no line.
fn is_optimisers(frame: &Frame, callee: Option<&Frame>) -> bool {
    frame.function.starts_with(bare_objc_optimiser::GLUE_PREFIX)
        || frame.line.is_none()
            && callee.is_some_and(|it| it.line.is_some() && it.function == frame.function)
}

fn is_plumbing(frame: &Frame) -> bool {
    let is_rusts_own = |file: &PathBuf| file.starts_with("/rustc") || file.starts_with("library");
    !frame.is_programs
        && (frame.file.as_ref().is_some_and(is_rusts_own)
            || PLUMBING.iter().any(|part| frame.function.contains(part)))
}

/// The length of the cycle that `frames` starts with, and how often it comes. One call that comes
/// once, if nothing comes at least four times.
fn repeats(frames: &[Frame]) -> (usize, usize) {
    let times = |length| frames.chunks(length).take_while(|it| **it == frames[..length]).count();
    let cycles = (1..=LONGEST_CYCLE.min(frames.len())).map(|length| (length, times(length)));
    cycles.into_iter().find(|&(_, times)| times >= 4).unwrap_or((1, 1))
}
