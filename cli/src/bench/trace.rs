//! Reads QEMU's log of the blocks of code that it translates and executes.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::listing::Listing;
use crate::build::Program;
use crate::interrupt;
use crate::machine::{Launch, protocol, write_image};

/// How many times the instruction at each address ran.
pub type Counts = BTreeMap<u64, u64>;

/// Runs the program until the end of its first `wanted` rows, and returns what each executed.
pub fn rows(program: &Program, listing: &Listing, wanted: usize) -> Result<Vec<Counts>> {
    let marker =
        listing.address_of("bench_counter").context("no function is named bench_counter")?;
    let image = write_image(program)?;
    let launch = Launch { argv: &program.argv(&[]), ..Launch::default() };
    let mut qemu = super::one_core().command(&image, &protocol::command_line(&launch))?;
    qemu.args(["-d", "in_asm,exec,nochain"]);
    qemu.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = interrupt::bind_to_parent(&mut qemu).spawn()?;
    let log = child.stderr.take().context("QEMU has no stderr")?;
    let rows = read(BufReader::with_capacity(1 << 16, log), marker, wanted);
    child.kill()?;
    child.wait()?;
    rows
}

/// A run of instructions that QEMU executes as one.
struct Block {
    start: u64,
    length: u64,
    /// Since the last entry to the marker.
    runs: u64,
}

/// The log has three kinds of line:
///
/// ```text
/// 0x40080000:  91000400  add x0, x0, #1       one for each instruction of a new block
/// Trace 0: 0x7f1b6c000300 [...]               the block at this host address is about to run
/// Stopped execution of TB chain before ...    but it did not, and will be logged again
/// ```
fn read(mut log: impl BufRead, marker: u64, wanted: usize) -> Result<Vec<Counts>> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut by_host_address: HashMap<u64, usize> = HashMap::new();
    let mut translating = false;
    let mut announced: Option<usize> = None;
    let mut in_row = false;
    let mut rows = Vec::new();
    let mut line = String::new();
    while rows.len() < wanted {
        line.clear();
        interrupt::check()?;
        ensure!(log.read_line(&mut line)? > 0, "the trace ends after {} rows", rows.len());
        if let Some(rest) = line.strip_prefix("Trace 0: 0x") {
            if let Some(ran) = announced {
                if blocks[ran].start == marker {
                    let counts = take_counts(&mut blocks);
                    rows.extend(in_row.then_some(counts));
                    in_row = !in_row;
                }
                blocks[ran].runs += 1;
            }
            let host_address = hex_before(' ', rest)?;
            if std::mem::take(&mut translating) {
                by_host_address.insert(host_address, blocks.len() - 1);
            }
            announced = by_host_address.get(&host_address).copied();
        } else if line.starts_with("Stopped execution") {
            announced = None;
        } else if line.starts_with("IN:") {
            translating = false;
        } else if let Some(Ok(address)) = line.strip_prefix("0x").map(|it| hex_before(':', it)) {
            match blocks.last_mut() {
                Some(block) if translating => block.length += 1,
                _ => blocks.push(Block { start: address, length: 1, runs: 0 }),
            }
            translating = true;
        }
    }
    Ok(rows)
}

fn take_counts(blocks: &mut [Block]) -> Counts {
    let mut counts = Counts::new();
    for block in blocks.iter_mut().filter(|block| block.runs > 0) {
        for at in 0..block.length {
            *counts.entry(block.start + 4 * at).or_default() += block.runs;
        }
        block.runs = 0;
    }
    counts
}

fn hex_before(end: char, text: &str) -> Result<u64> {
    Ok(u64::from_str_radix(text.split_once(end).context("the trace is cut short")?.0, 16)?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_row_runs_from_one_entry_to_the_marker_to_the_next() {
        let log = "\
IN: \n0x10: mrs\n0x14: ret\n\nTrace 0: 0xa [..]
IN: \n0x20: add\n0x24: b\n\nTrace 0: 0xb [..]
Trace 0: 0xb [..]
Stopped execution of TB chain before 0xb [20]
Trace 0: 0xb [..]
IN: \n0x24: b\n\nTrace 0: 0xc [..]
Trace 0: 0xa [..]
Trace 0: 0xb [..]
";
        let rows = super::read(log.as_bytes(), 0x10, 1).unwrap();
        assert_eq!(rows, [[(0x10, 1), (0x14, 1), (0x20, 2), (0x24, 3)].into()]);
        assert!(super::read(log.as_bytes(), 0x10, 2).is_err());
    }
}
