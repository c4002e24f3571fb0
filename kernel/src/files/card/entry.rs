//! A file's entry in its folder, for the edits that the file system does not offer.

use bare_objc_board::SECTOR_SIZE;
use hadris_fs::{Extent, NodeId};
use hadris_storage::BlockIndex;
use hadris_storage::sync::BlockDevice;

use super::Fat;
use super::sectors::Partition;
use crate::files::Result;

const SIZE: usize = 32;
const ATTRIBUTES: usize = 11;

/// An entry ends with its file's first cluster, time of writing and length.
pub type Contents = [u8; 12];

#[derive(Clone, Copy, PartialEq)]
pub struct Entry {
    sector: u64,
    offset: usize,
}

impl Entry {
    /// The root has none.
    pub fn of(fat: &mut Fat, node: NodeId) -> Result<Option<Self>> {
        let mut record = [Extent::new(0, 0)];
        Ok((fat.records(node, &mut record)? == 1).then(|| {
            let start = record[0].offset();
            Self { sector: start / SECTOR_SIZE as u64, offset: start as usize % SECTOR_SIZE }
        }))
    }

    pub fn contents(self, partition: &mut Partition) -> Result<Contents> {
        let sector = self.read_sector(partition)?;
        Ok(*sector[..self.offset + SIZE].last_chunk().expect("an entry is longer"))
    }

    pub fn set_contents(
        self,
        fat: &mut Fat,
        partition: &mut Partition,
        new: Contents,
    ) -> Result<()> {
        self.edit(fat, partition, |entry| entry[SIZE - new.len()..].copy_from_slice(&new))
    }

    /// Makes it an empty file's, and frees nothing.
    pub fn disown(self, fat: &mut Fat, partition: &mut Partition) -> Result<()> {
        self.edit(fat, partition, |entry| {
            entry[ATTRIBUTES] = 0;
            entry[SIZE - size_of::<Contents>()..].fill(0);
        })
    }

    fn read_sector(self, partition: &mut Partition) -> Result<[u8; SECTOR_SIZE]> {
        let mut bytes = [0; SECTOR_SIZE];
        partition.read_blocks(BlockIndex::new(self.sector), &mut bytes)?;
        Ok(bytes)
    }

    fn edit(
        self,
        fat: &mut Fat,
        partition: &mut Partition,
        change: impl FnOnce(&mut [u8]),
    ) -> Result<()> {
        fat.clear_cache();
        let mut sector = self.read_sector(partition)?;
        change(&mut sector[self.offset..][..SIZE]);
        Ok(partition.write_blocks(BlockIndex::new(self.sector), &sector)?)
    }
}
