//! Renaming one file over another, so that the name never lacks a file.
//!
//! That is how programs save safely, and the file system's own way removes the old file first. Here
//! the two entries trade their contents, and the caller then removes the source.

use hadris_fs::{FileType, NodeId};

use super::entry::Entry;
use super::sectors::Partition;
use super::{Fat, with_node};
use crate::files::Result;

/// Says whether it did. It does not unless these are two files, and neither is open.
pub fn trade_contents(
    fat: &mut Fat,
    partition: &mut Partition,
    from: &[u8],
    to: &[u8],
) -> Result<bool> {
    let in_use = fat.open_nodes();
    let entries = with_node(fat, from, |fat, source| {
        with_node(fat, to, |fat, target| {
            let are_unused = fat.open_nodes() == in_use + 2;
            Ok(entry_of_file(fat, source)?.zip(entry_of_file(fat, target)?).filter(|_| are_unused))
        })
    });
    let Ok(Some((source, target))) = entries else { return Ok(false) };
    let (new, old) = (source.contents(partition)?, target.contents(partition)?);
    target.set_contents(fat, partition, new)?;
    source.set_contents(fat, partition, old).map(|()| true)
}

fn entry_of_file(fat: &mut Fat, node: NodeId) -> Result<Option<Entry>> {
    let is_file = fat.stat(node)?.file_type() == FileType::File;
    Ok(Entry::of(fat, node)?.filter(|_| is_file))
}
