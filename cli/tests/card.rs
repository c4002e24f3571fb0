//! `image` and `flash`, with stand-ins for the firmware. Needs dosfstools and mtools.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

const COMMAND: &str = env!("CARGO_BIN_EXE_bare-objc");
const CONFIG: &[u8] = b"\xef\xbb\xbf# caf\xe9\r\ndtoverlay=vc4-kms-v3d\r\n[pi4]\r\nkernel=mine.img";
const FIRMWARE: [&str; 10] = [
    "bootcode.bin",
    "start.elf",
    "fixup.dat",
    "start4.elf",
    "fixup4.dat",
    "bcm2710-rpi-zero-2-w.dtb",
    "bcm2711-rpi-4-b.dtb",
    "bcm2712-rpi-5-b.dtb",
    "overlays/bcm2712d0.dtbo",
    "LICENCE.broadcom",
];

/// A folder to work in. It holds `card`, which looks like a Raspberry Pi OS boot partition.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::with_prefix("carte é ").unwrap());
        fs::create_dir_all(desk.path("card/overlays")).unwrap();
        for name in FIRMWARE.iter().chain(&["kernel8.img", "kernel_2712.img", "cmdline.txt"]) {
            fs::write(desk.path("card").join(name), name.repeat(9999)).unwrap();
        }
        fs::write(desk.path("card/config.txt"), CONFIG).unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn card(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.path("card")).into_iter().flatten();
        let files = entries.map(|entry| entry.into_path()).filter(|path| path.is_file());
        files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    /// Runs a line of shell, in which `$B` is the command.
    fn shell(&self, line: &str) -> Output {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("PATH=$PATH:/usr/sbin:/sbin; {line}")]);
        shell.env("B", COMMAND).current_dir(&self.0).output().unwrap()
    }

    fn succeeds(&self, line: &str) -> Output {
        let output = self.shell(line);
        let said = [&output.stdout[..], &output.stderr].concat();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&said));
        output
    }

    fn fails(&self, line: &str, cause: &str) {
        let output = self.shell(line);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && stderr.contains(cause), "{line}: {stderr}");
    }

    /// Links `program.elf`, so that a later command writes nothing but the card.
    fn link_program(&self) {
        fs::write(self.path("main.c"), "int main(void) { return 0; }").unwrap();
        self.succeeds("$B run main.c -o program.elf");
    }
}

fn last_kernel(config: &[u8]) -> String {
    let config = String::from_utf8_lossy(config);
    config.lines().rev().find_map(|line| line.strip_prefix("kernel=")).unwrap().into()
}

#[test]
fn fsck_and_mtools_accept_the_card_image() {
    let desk = Desk::new();
    desk.succeeds("$B image --loader -o flat.img --sd card.img --firmware card");
    let image = desk.read("card.img");
    let word = |at: usize| u32::from_le_bytes(*image[at..].first_chunk().unwrap()) as usize;
    assert_eq!([image[450], image[510], image[511]], [0x0c, 0x55, 0xaa]);
    let (start, size) = (512 * word(454), 512 * word(458));
    assert_eq!(start + size, image.len());

    fs::write(desk.path("partition"), &image[start..]).unwrap();
    let report = desk.succeeds("fsck.fat -nv partition").stdout;
    assert!(String::from_utf8_lossy(&report).contains("32 bit entries"));
    desk.succeeds(&format!("mkdir out && mcopy -s -i card.img@@{start} '::*' out"));
    for name in FIRMWARE {
        assert!(desk.read(&format!("out/{name}")) == desk.read(&format!("card/{name}")), "{name}");
    }
    let kernel = last_kernel(&desk.read("out/config.txt"));
    assert!(desk.read(&format!("out/{kernel}")) == desk.read("flat.img"));
    assert!(!desk.path("out/kernel_2712.img").exists());
}

#[test]
fn missing_firmware_is_named() {
    let desk = Desk::new();
    let make = "$B image --loader --sd card.img --firmware card";
    let said = desk.succeeds(&format!("rm card/fixup4.dat && {make}")).stderr;
    assert!(String::from_utf8_lossy(&said).contains("not boot the Pi 4 and 400: no fixup4.dat"));
    let before = desk.read("card.img");
    desk.fails(&format!("rm card/start.elf card/bcm2712* && {make}"), "Zero 2 W: no start.elf");
    assert!(desk.read("card.img") == before);
}

#[test]
fn image_overwrites_only_an_image() {
    let desk = Desk::new();
    desk.fails("echo mine > main.m && $B image --loader -o main.m", "not a kernel image");
    desk.fails("echo mine > notes.txt && $B image --loader -o notes.txt", "not a kernel image");
    desk.fails("$B image --loader --sd notes.txt --firmware card", "not a card image");
    assert_eq!(desk.read("notes.txt"), b"mine\n");
    desk.succeeds("for _ in 1 2; do $B image --loader -o a --sd b --firmware card || exit; done");
    assert_eq!(desk.read("main.m"), b"mine\n");
    desk.fails("mkfifo pipe && $B image --loader --sd pipe --firmware card", "not a file");
}

#[test]
fn flashing_adds_one_file_and_undo_restores_every_byte() {
    let desk = Desk::new();
    fs::write(desk.path("card/bare-objc.img"), "the user's").unwrap();
    let before = desk.card();
    desk.link_program();
    desk.succeeds("$B flash --loader --to card && $B flash program.elf --to card -- one");
    desk.succeeds("$B image program.elf -- one");

    let mut flashed = desk.card();
    let config = flashed.insert(desk.path("card/config.txt"), CONFIG.into()).unwrap();
    assert!(config.starts_with(CONFIG));
    let kernel = flashed.remove(&desk.path("card").join(last_kernel(&config)));
    assert!(kernel == Some(desk.read("kernel8.img")) && flashed == before);

    for _ in 0..2 {
        desk.succeeds("$B flash --undo --to card");
        assert!(desk.card() == before);
    }
}

#[test]
fn undo_spares_a_kernel_that_the_user_has_named_in_our_lines() {
    let desk = Desk::new();
    desk.succeeds("$B flash --loader --to card");
    desk.succeeds("LC_ALL=C sed -i s/=bare-objc.img/=kernel8.img/ card/config.txt");
    desk.succeeds("$B flash --undo --to card");
    assert!(desk.path("card/kernel8.img").exists() && desk.read("card/config.txt") == CONFIG);
}

#[test]
fn with_no_file_named_nothing_is_written() {
    let desk = Desk::new();
    let before = desk.card();
    desk.fails("$B image", "name the program's files");
    desk.fails("$B flash --to card", "name the program's files");
    assert!(desk.card() == before && !desk.path("kernel8.img").exists());
}

#[test]
fn undo_removes_every_copy_of_our_lines_and_no_kernel_that_is_still_named() {
    let desk = Desk::new();
    let before = desk.card();
    let flash_and_append = |lines: &dyn Fn(&[u8]) -> Vec<u8>| {
        desk.succeeds("$B flash --loader --to card");
        let config = desk.read("card/config.txt");
        let edited = [config.clone(), lines(&config[CONFIG.len()..])].concat();
        fs::write(desk.path("card/config.txt"), edited).unwrap();
        desk.succeeds("$B flash --undo --to card");
    };
    flash_and_append(&<[u8]>::to_vec);
    assert!(desk.card() == before);
    flash_and_append(&|_| b"kernel=bare-objc.img\n".into());
    assert!(desk.path("card/bare-objc.img").exists());
}

#[test]
fn a_dangling_link_is_passed_over_unless_it_is_named_as_source() {
    let desk = Desk::new();
    desk.succeeds("mkdir src && echo 'int main(void) { return 0; }' > src/main.c");
    desk.succeeds(
        "cd src && ln -s gone notes && ln -s gone '.#main.c' && ln -s . here && $B image .",
    );
    desk.fails("ln -s gone src/more.c && $B image src", "more.c is a link to gone");
}

#[test]
fn a_folder_that_is_no_boot_partition_is_left_alone() {
    let desk = Desk::new();
    desk.fails("$B flash --loader --to nowhere", "no such folder");
    desk.fails("mkfifo pipe && $B flash --loader --to pipe", "Mount the card");
    desk.fails("mkdir other && : > other/config.txt && $B flash --loader --to other", "firmware");
    assert_eq!(fs::read_dir(desk.path("other")).unwrap().count(), 1);
    desk.fails("rm card/config.txt && $B flash --loader --to card", "no config.txt");
}

/// A limit on the size of files makes a write fail as on a full card, or kills the writer.
#[test]
fn a_full_card_or_a_killed_write_leaves_the_card_booting_what_it_did() {
    let desk = Desk::new();
    let original = desk.card();
    desk.link_program();
    for earlier in [":", "$B flash --loader --to card"] {
        desk.succeeds(earlier);
        let before = desk.card();
        let flash = "ulimit -c 0; ulimit -f 8; exec $B flash program.elf --to card";
        desk.fails(&format!("trap '' XFSZ; {flash}"), "still boots");
        assert!(desk.card() == before);

        assert_eq!(desk.shell(flash).status.code(), None);
        let mut after = desk.card();
        after.retain(|path, _| path.extension() != Some("partial".as_ref()));
        assert!(after == before);
    }
    desk.succeeds("trap '' XFSZ; ulimit -f 0; $B flash --undo --to card");
    assert!(desk.card() == original);
}
