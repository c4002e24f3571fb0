//! Renaming one file over another, so that the name never lacks a file.
//!
//! That is how programs save safely, and the file system's own way removes the old file first. Here
//! the two entries trade their contents, and the caller then removes the source.

use bare_objc_board::SECTOR_SIZE;
use hadris_fs::{Extent, FileType, NodeId};
use hadris_storage::BlockIndex;
use hadris_storage::sync::BlockDevice;

use super::sectors::Partition;
use super::{Fat, with_node};
use crate::files::Result;

/// An entry in a folder ends with its file's first cluster, time of writing and length.
type Contents = [u8; 12];
const EMPTY: Contents = [0; _];

/// Says whether it did. It does not unless these are two files, and neither is open.
pub fn trade_contents(
    fat: &mut Fat,
    partition: &mut Partition,
    from: &[u8],
    to: &[u8],
) -> Result<bool> {
    let in_use = fat.open_nodes();
    let places = with_node(fat, from, |fat, source| {
        with_node(fat, to, |fat, target| {
            let are_unused = fat.open_nodes() == in_use + 2;
            Ok(place(fat, source)?.zip(place(fat, target)?).filter(|_| are_unused))
        })
    });
    let Ok(Some((source, target))) = places else { return Ok(false) };
    fat.clear_cache();
    if source.sector == target.sector {
        edit(partition, source.sector, |sector| {
            let new = source.replace(sector, EMPTY);
            let old = target.replace(sector, new);
            source.replace(sector, old);
        })?;
    } else {
        // A cut between these strands the new contents. Two names for them would be worse, as
        // removing either would then free the other's.
        let new = edit(partition, source.sector, |sector| source.replace(sector, EMPTY))?;
        let old = edit(partition, target.sector, |sector| target.replace(sector, new))?;
        edit(partition, source.sector, |sector| source.replace(sector, old))?;
    }
    Ok(true)
}

/// Where an entry's [`Contents`] are.
struct Place {
    sector: u64,
    offset: usize,
}

impl Place {
    fn replace(&self, sector: &mut [u8; SECTOR_SIZE], mut contents: Contents) -> Contents {
        sector[self.offset..][..contents.len()].swap_with_slice(&mut contents);
        contents
    }
}

fn place(fat: &mut Fat, node: NodeId) -> Result<Option<Place>> {
    let mut entry = [Extent::new(0, 0)];
    let is_file =
        fat.stat(node)?.file_type() == FileType::File && fat.records(node, &mut entry)? == 1;
    Ok(is_file.then(|| {
        let start = entry[0].offset() + entry[0].len() - size_of::<Contents>() as u64;
        Place { sector: start / SECTOR_SIZE as u64, offset: start as usize % SECTOR_SIZE }
    }))
}

fn edit<T>(
    partition: &mut Partition,
    sector: u64,
    change: impl FnOnce(&mut [u8; SECTOR_SIZE]) -> T,
) -> Result<T> {
    let mut bytes = [0; SECTOR_SIZE];
    partition.read_blocks(BlockIndex::new(sector), &mut bytes)?;
    let outcome = change(&mut bytes);
    partition.write_blocks(BlockIndex::new(sector), &bytes)?;
    Ok(outcome)
}
