//! The card's FAT partition, as a device for the file system.

use alloc::sync::Arc;

use bare_objc_board::{Card, DeviceError, Mmio, SECTOR_SIZE};
use hadris_fs::Error;
use hadris_storage::sync::BlockDevice;
use hadris_storage::{BlockIndex, BlockSize};

use crate::machine::DeviceBus;

/// Where the master boot record has its four entries of 16 bytes.
const PARTITION_TABLE: usize = 446;
const FAT_PARTITION_KINDS: [u8; 6] = [0x01, 0x04, 0x06, 0x0b, 0x0c, 0x0e];

/// Clones are used only under the file system's lock.
#[derive(Clone)]
pub struct Partition {
    card: Arc<Card<Mmio>>,
    start: u64,
    sectors: u64,
}

impl Partition {
    /// The first FAT partition, or else the whole card, which may have no table.
    pub fn find(card: Card<Mmio>) -> Result<Self, DeviceError> {
        let mut first = [[0; SECTOR_SIZE]];
        card.read(&mut DeviceBus, 0, &mut first)?;
        let entries = first[0][PARTITION_TABLE..].as_chunks::<16>().0.iter();
        let mut partitions =
            entries.filter(|entry| FAT_PARTITION_KINDS.contains(&entry[4])).map(|entry| {
                let word = |index: usize| u64::from(u32::from_le_bytes(entry.as_chunks().0[index]));
                (word(2), word(3))
            });
        let fits = |&(start, sectors): &(u64, u64)| start > 0 && start + sectors <= card.sectors();
        let (start, sectors) = partitions.find(fits).unwrap_or((0, card.sectors()));
        Ok(Self { card: card.into(), start, sectors })
    }

    /// Where on the card these bytes start. A damaged volume must not reach its neighbours.
    fn locate(&self, first: BlockIndex, length: usize) -> Result<u64, DeviceError> {
        let end = first.get().saturating_add((length / SECTOR_SIZE) as u64);
        let is_inside = end <= self.sectors && length.is_multiple_of(SECTOR_SIZE);
        is_inside.then(|| self.start + first.get()).ok_or(DeviceError::Invalid("no such sector"))
    }
}

impl hadris_io::ErrorType for Partition {
    type Error = DeviceError;
}

impl BlockDevice for Partition {
    fn block_size(&self) -> BlockSize {
        const { BlockSize::new(SECTOR_SIZE as u32).unwrap() }
    }

    fn block_count(&self) -> u64 {
        self.sectors
    }

    fn writable(&self) -> bool {
        true
    }

    fn read_blocks(
        &mut self,
        first: BlockIndex,
        into: &mut [u8],
    ) -> Result<(), Error<DeviceError>> {
        self.locate(first, into.len())
            .and_then(|first| self.card.read(&mut DeviceBus, first, into.as_chunks_mut().0))
            .map_err(|error| Error::device(error, "cannot read the card"))
    }

    fn write_blocks(&mut self, first: BlockIndex, from: &[u8]) -> Result<(), Error<DeviceError>> {
        self.locate(first, from.len())
            .and_then(|first| self.card.write(&mut DeviceBus, first, from.as_chunks().0))
            .map_err(|error| Error::device(error, "cannot write to the card"))
    }
}
