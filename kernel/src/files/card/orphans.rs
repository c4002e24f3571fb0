//! Files that were removed while they were open.
//!
//! FAT has no file without a name, so each waits under one of its own until it is closed.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hadris_fs::{ErrorKind, Name, NodeId, RenameMode};

use super::Fat;
use crate::files::Result;

const PREFIX: &str = ".removed-";

#[derive(Default)]
pub struct Orphans(Vec<NodeId>);

impl Orphans {
    /// Takes an open file's name away.
    pub fn adopt(&mut self, fat: &mut Fat, folder: NodeId, name: &Name) -> Result<()> {
        let node = fat.lookup(folder, name)?;
        fat.forget(node, 1); // it stays pinned by whoever has it open
        fat.rename(folder, name, fat.root(), Name::new(&name_of(node)), RenameMode::Replace)?;
        self.0.push(node);
        Ok(())
    }

    /// Removes those that are no longer open, and says whether there were any.
    pub fn sweep(&mut self, fat: &mut Fat) -> bool {
        let before = self.0.len();
        self.0.retain(|&node| is_still_open(fat, node));
        self.0.len() < before
    }

    /// Removes them all, at the end of the program.
    pub fn close_all(&mut self, fat: &mut Fat) {
        for node in self.0.drain(..) {
            while is_still_open(fat, node) && fat.close(node).is_ok() {}
        }
    }
}

/// If it is not, this removes it.
fn is_still_open(fat: &mut Fat, node: NodeId) -> bool {
    fat.unlink(fat.root(), Name::new(&name_of(node)))
        .is_err_and(|error| error.kind() == ErrorKind::Busy)
}

fn name_of(node: NodeId) -> String {
    format!("{PREFIX}{:x}", node.get())
}

pub fn is_name_of_one(name: &[u8]) -> bool {
    name.strip_prefix(PREFIX.as_bytes())
        .is_some_and(|number| number.iter().all(u8::is_ascii_hexdigit))
}
