//! A program's disassembly.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::build::Program;
use crate::tools;

/// How the mnemonics of barriers and of atomic read-modify-writes begin. An exclusive loop counts
/// once, at its store.
const SYNCHRONISING: [&str; 22] = [
    "dmb", "dsb", "stx", "stlx", "cas", "swp", "ldadd", "ldclr", "ldeor", "ldset", "ldsmax",
    "ldsmin", "ldumax", "ldumin", "stadd", "stclr", "steor", "stset", "stsmax", "stsmin", "stumax",
    "stumin",
];

#[derive(Default)]
pub struct Listing {
    functions: BTreeMap<u64, String>,
    instructions: BTreeMap<u64, String>,
}

impl Listing {
    pub fn of(program: &Program) -> Result<Self> {
        let mut objdump = tools::OBJDUMP.command()?;
        objdump.args(["--disassemble", "--mattr=+lse", "--no-show-raw-insn"]);
        let output = objdump.arg(&program.elf).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let mut listing = Self::default();
        let hex = |text: &str| u64::from_str_radix(text.trim(), 16).ok();
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            if let Some((at, name)) = line.strip_suffix(">:").and_then(|it| it.split_once(" <")) {
                listing.functions.extend(hex(at).map(|at| (at, demangle(name))));
            } else if let Some((at, text)) = line.split_once(':') {
                listing.instructions.extend(hex(at).map(|at| (at, text.trim().to_owned())));
            }
        }
        Ok(listing)
    }

    pub fn address_of(&self, function: &str) -> Option<u64> {
        self.functions.iter().find_map(|(&at, name)| (name == function).then_some(at))
    }

    pub fn function_at(&self, address: u64) -> &str {
        self.functions.range(..=address).next_back().map_or("?", |(_, name)| name)
    }

    pub fn instruction_at(&self, address: u64) -> String {
        let text = self.instructions.get(&address).map_or("?", String::as_str);
        let text = text.split(" //").next().unwrap_or(text).trim_end();
        let (mnemonic, operands) = text.split_once('\t').unwrap_or((text, ""));
        // A branch's target is shown as `<symbol>` or `<symbol+offset>`.
        let operands: String =
            operands.split_inclusive(['<', '+', '>']).map(demangle_part).collect();
        format!("{mnemonic:7} {operands}")
    }

    pub fn synchronises(&self, address: u64) -> bool {
        let text = self.instructions.get(&address).map_or("", String::as_str);
        SYNCHRONISING.iter().any(|start| text.starts_with(start))
    }
}

fn demangle(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol))
}

fn demangle_part(part: &str) -> String {
    let symbol = part.trim_end_matches(['<', '+', '>']);
    demangle(symbol) + &part[symbol.len()..]
}
