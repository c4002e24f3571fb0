//! Finishing a rename that a loss of power has cut short.
//!
//! For a moment, a file that is being renamed has two names, and removing either would free the
//! other's contents. So a note on the card says what is under way, and the next mount reads it.

use alloc::vec::Vec;

use hadris_fs::{Extent, FileType};

use super::entry::Entry;
use super::sectors::Partition;
use super::{Fat, Mounted, create, list, orphans, unlink, with_node};
use crate::files::Result;

/// It holds where the file starts, its old path, a zero, and its new path.
const NOTE: &[u8] = b"/.renaming";

/// Runs `rename`, which may also give either path's file to the orphans. A full card has no room
/// for the note, and must still be able to rename.
pub fn noted(
    mounted: &mut Mounted,
    [from, to]: [&[u8]; 2],
    rename: impl FnOnce(&mut Mounted) -> Result<()>,
) -> Result<()> {
    let fat = &mut mounted.fat;
    let text = [&locate(fat, from)?.start.to_le_bytes(), from, b"\0", to].concat();
    if let Ok(note) = create(fat, NOTE) {
        _ = fat.write(note, 0, &text).and_then(|_| fat.fsync(note));
        fat.forget(note, 1);
    }
    let outcome = rename(mounted);
    _ = unlink(&mut mounted.fat, NOTE);
    outcome
}

/// It writes nothing, unless the last program was cut off with a note or an orphan on the card.
pub fn recover(mounted: &mut Mounted) -> Result<()> {
    let Mounted { fat, partition, .. } = mounted;
    let note = read_note(fat);
    let (start, paths) = note.as_deref().unwrap_or_default().split_first_chunk().unzip();
    let paths = Vec::from_iter(paths.into_iter().flat_map(|it| it.split(|&byte| byte == 0)));
    let mut stale = list(fat, b"/")?;
    stale.retain(|name| orphans::is_name_of_one(name));
    for orphan in &stale {
        remove(fat, partition, &[b"/", &orphan[..]].concat(), &paths)?;
    }
    if let (Some(&start), &[from, to]) = (start, &paths[..])
        && let Ok(source) = locate(fat, from)
    {
        match locate(fat, to) {
            Ok(target) if target.entry == source.entry => {}
            Ok(target) if target.start == u64::from_le_bytes(start) => {
                remove(fat, partition, from, &[to])?;
            }
            Ok(_) => {}
            Err(_) => _ = mounted.rename(from, to),
        }
    }
    if note.is_ok() {
        unlink(&mut mounted.fat, NOTE)?;
    }
    Ok(())
}

fn read_note(fat: &mut Fat) -> Result<Vec<u8>> {
    with_node(fat, NOTE, |fat, note| {
        // It has two paths, so a longer file is not ours.
        let mut text = alloc::vec![0; fat.stat(note)?.len().min(1 << 14) as usize];
        fat.read(note, 0, &mut text)?;
        Ok(text)
    })
}

struct Location {
    entry: Option<Entry>,
    /// Where on the volume its contents begin, or 0 if it has none.
    start: u64,
    is_file: bool,
}

fn locate(fat: &mut Fat, path: &[u8]) -> Result<Location> {
    with_node(fat, path, |fat, node| {
        let mut first = [Extent::new(0, 0)];
        fat.extents(node, 0, &mut first)?;
        let is_file = fat.stat(node)?.file_type() == FileType::File;
        Ok(Location { entry: Entry::of(fat, node)?, start: first[0].offset(), is_file })
    })
}

/// Removes a name, and its contents too unless one of `others` shares them.
fn remove(fat: &mut Fat, partition: &mut Partition, path: &[u8], others: &[&[u8]]) -> Result<()> {
    let own = locate(fat, path)?;
    let is_shared =
        others.iter().any(|other| locate(fat, other).is_ok_and(|it| it.start == own.start));
    match own.entry {
        Some(entry) if is_shared => entry.disown(fat, partition)?,
        _ if !own.is_file => return Ok(()),
        _ => {}
    }
    unlink(fat, path)
}
