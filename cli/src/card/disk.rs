//! A whole card as a file: a partition table, and one FAT32 partition.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};
use fatfs::{FatType, FileSystem, FormatVolumeOptions, FsOptions};
use mbrman::{BOOT_ACTIVE, CHS, MBR, MBRPartitionEntry};

use super::config;
use super::firmware::Firmware;

const SECTOR: usize = 512;
const MIB: usize = 1 << 20;
/// A multiple of any card's erase block, as in Raspberry Pi OS.
const PARTITION_START: usize = 4 * MIB;
/// FAT32 needs 65,525 clusters, and a user needs room to flash another program.
const SPARE: usize = 48 * MIB;
const FAT32_WITH_LBA: u8 = 0x0c;
const KERNEL: &str = "kernel8.img";
/// The partition table's disk signature, and where it lies.
const SIGNATURE: [u8; 4] = *b"objc";
const SIGNATURE_AT: usize = 440;

/// Whether a file that starts with these bytes came from [`write_card_image`].
pub fn is_our_card_image(start: &[u8]) -> bool {
    start.get(SIGNATURE_AT..).is_some_and(|rest| rest.starts_with(&SIGNATURE))
}

/// Fills the empty file `card`. The same inputs give the same bytes.
pub fn write_card_image(card: &mut File, kernel: &[u8], firmware: &Firmware) -> Result<()> {
    let mut files =
        vec![(KERNEL, kernel.to_vec()), ("config.txt", config::settings(KERNEL).into())];
    for name in firmware.files() {
        let path = firmware.folder.join(name);
        files.push((
            name,
            fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?,
        ));
    }
    // QEMU takes only a card whose size is a power of two.
    let contents: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    let size = (PARTITION_START + SPARE + contents + contents / 8).next_power_of_two();
    let partition = make_partition(size - PARTITION_START, &files)?;

    card.set_len(size as u64)?;
    let mut table = MBR::new_from(card, SECTOR as u32, SIGNATURE)?;
    table[1] = MBRPartitionEntry {
        boot: BOOT_ACTIVE,
        first_chs: CHS::empty(),
        sys: FAT32_WITH_LBA,
        last_chs: CHS::empty(),
        starting_lba: (PARTITION_START / SECTOR) as u32,
        sectors: (partition.len() / SECTOR).try_into()?,
    };
    table.write_into(card)?;
    // Most of the partition is empty, and stays a hole in the file.
    let zeros = vec![0; MIB];
    for (at, piece) in (PARTITION_START as u64..).step_by(MIB).zip(partition.chunks(MIB)) {
        if piece != zeros {
            card.write_all_at(piece, at)?;
        }
    }
    Ok(())
}

fn make_partition(size: usize, files: &[(&str, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut bytes = vec![0; size];
    let format = FormatVolumeOptions::new().fat_type(FatType::Fat32);
    fatfs::format_volume(Cursor::new(&mut bytes[..]), format.bytes_per_cluster(SECTOR as u32))?;

    let volume = mount(&mut bytes)?;
    volume.root_dir().create_dir("overlays")?;
    volume.unmount()?;
    mend_first_folder(&mut bytes).context("fatfs made a folder of an unknown shape")?;

    let volume = mount(&mut bytes)?;
    for (name, contents) in files {
        volume.root_dir().create_file(name)?.write_all(contents)?;
    }
    volume.stats()?; // counts the free clusters, for `unmount` to record
    volume.unmount()?;
    Ok(bytes)
}

fn mount(bytes: &mut [u8]) -> Result<FileSystem<Cursor<&mut [u8]>>> {
    Ok(FileSystem::new(Cursor::new(bytes), FsOptions::new().time_provider(&FixedTime))?)
}

/// fatfs 0.3 gives `.` and `..` long names, and points `..` at the root's cluster. FAT wants the two
/// first in their folder, and the root called zero; `fsck.fat` rejects the volume otherwise.
fn mend_first_folder(volume: &mut [u8]) -> Option<()> {
    const ENTRY: usize = 32;
    const FIRST_CLUSTER: std::ops::Range<usize> = 26..28;
    let mut sectors = volume.chunks_mut(SECTOR);
    let folder = sectors.find(|sector| sector[ENTRY..].starts_with(b".          "))?;
    let [first, dot, third, dot_dot, ..] = folder.as_chunks_mut::<ENTRY>().0 else { return None };
    dot_dot[FIRST_CLUSTER].fill(0);
    [*first, *dot, *third, *dot_dot] = [*dot, *dot_dot, [0; ENTRY], [0; ENTRY]];
    Some(())
}

#[derive(Debug)]
struct FixedTime;

impl fatfs::TimeProvider for FixedTime {
    fn get_current_date(&self) -> fatfs::Date {
        fatfs::Date { year: 2000, month: 1, day: 1 }
    }

    fn get_current_date_time(&self) -> fatfs::DateTime {
        let time = fatfs::Time { hour: 0, min: 0, sec: 0, millis: 0 };
        fatfs::DateTime { date: self.get_current_date(), time }
    }
}
