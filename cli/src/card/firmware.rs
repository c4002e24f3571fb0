//! The Raspberry Pi's boot files, which are not ours to ship.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

/// Boards that boot from the same files.
struct Family {
    name: &'static str,
    /// None of its boards boots without all of these.
    needs: &'static [&'static str],
    /// Each board needs one of these.
    trees: &'static [&'static str],
}

const FAMILIES: [Family; 3] = [
    Family {
        name: "Pi 3 and Zero 2 W",
        needs: &["bootcode.bin", "start.elf", "fixup.dat"],
        trees: &["bcm2710-rpi-3-b.dtb", "bcm2710-rpi-3-b-plus.dtb", "bcm2710-rpi-zero-2-w.dtb"],
    },
    Family {
        name: "Pi 4 and 400",
        needs: &["start4.elf", "fixup4.dat"],
        trees: &["bcm2711-rpi-4-b.dtb", "bcm2711-rpi-400.dtb"],
    },
    Family { name: "Pi 5", needs: &[], trees: &["bcm2712-rpi-5-b.dtb", "bcm2712d0-rpi-5-b.dtb"] },
];

/// Taken if they are there. The licence asks to travel with the firmware.
const EXTRAS: [&str; 2] = ["overlays/bcm2712d0.dtbo", "LICENCE.broadcom"];

/// A folder from which at least one kind of board can boot.
pub struct Firmware {
    pub folder: PathBuf,
}

impl Firmware {
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(folder.try_exists()?, "there is no such folder");
        ensure!(folder.is_dir(), "it is not a folder");
        let firmware = Self { folder: folder.into() };
        let gaps = firmware.gaps();
        ensure!(
            gaps.len() < FAMILIES.len(),
            "it has no board's firmware:\n  {}",
            gaps.join("\n  ")
        );
        Ok(firmware)
    }

    /// The files that a card needs, by their paths from the folder.
    pub fn files(&self) -> impl Iterator<Item = &'static str> {
        let boot = FAMILIES.iter().flat_map(|family| [family.needs, family.trees].concat());
        boot.chain(EXTRAS).filter(|name| self.has(name))
    }

    /// A line for each family that cannot boot, saying what it lacks.
    pub fn gaps(&self) -> Vec<String> {
        let gap = |family: &Family| {
            let mut missing = family.needs.to_vec();
            if !family.trees.iter().any(|name| self.has(name)) {
                missing.push(family.trees[0]);
            }
            missing.retain(|name| !self.has(name));
            (!missing.is_empty()).then(|| format!("{}: no {}", family.name, missing.join(", ")))
        };
        FAMILIES.iter().filter_map(gap).collect()
    }

    fn has(&self, name: &str) -> bool {
        self.folder.join(name).is_file()
    }
}
