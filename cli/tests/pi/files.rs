//! Files on the card. Needs dosfstools and mtools.

use std::fs;
use std::io::{Cursor, Read};

use crate::board::{Board, Desk, RASPI3B};

const SECTOR: usize = 512;
/// Where `image --sd` puts the partition.
const PARTITION: usize = 4 << 20;
const BOOT_FILES: [&str; 6] =
    ["bootcode.bin", "start.elf", "fixup.dat", "bcm2710-rpi-3-b.dtb", "config.txt", "kernel8.img"];
const LOGGED: &str = "driver=blklogwrites,file.driver=file,file.filename=DESK/card.img,log.driver=file,log.filename=DESK/log";

/// It holds `files.img`, and a `card.img` that would boot the loader.
fn desk() -> Desk {
    let desk = Desk::new();
    fs::create_dir(desk.path("firmware")).unwrap();
    for name in &BOOT_FILES[..4] {
        fs::write(desk.path("firmware").join(name), name.repeat(200)).unwrap();
    }
    desk.succeeds("$B image --loader --sd card.img --firmware firmware");
    desk.succeeds("$B image $ROOT/cli/tests/pi/programs/files.c -o files.img");
    desk
}

/// Boots the program as a board would, with this drive in the slot.
fn boot(desk: &Desk, drive: &str, argument: &str) -> Board {
    let drive = drive.replace("DESK", desk.0.path().to_str().unwrap());
    Board::boot(&format!("{RASPI3B} -drive if=sd,{drive}"), |image| {
        image.arg(desk.path("files.img")).args(["--", argument])
    })
}

fn assert_is_clean(desk: &Desk) {
    fs::write(desk.path("partition"), &fs::read(desk.path("card.img")).unwrap()[PARTITION..])
        .unwrap();
    assert_eq!(
        desk.succeeds("fsck.fat -n partition").lines().count(),
        2,
        "only its name and the totals"
    );
}

/// Each sector that was written, in order, from the log of QEMU's `blklogwrites`.
fn writes(log: &[u8]) -> Vec<(usize, &[u8])> {
    let mut sectors = log.chunks_exact(SECTOR).skip(1);
    let mut writes = Vec::new();
    while let Some(entry) = sectors.next() {
        let [first, count] = [0, 1].map(|at| u64::from_le_bytes(entry.as_chunks().0[at]) as usize);
        writes.extend((first..first + count).zip(&mut sectors));
    }
    writes
}

/// A file's contents, as another implementation of FAT reads them.
fn read(card: &mut [u8], path: &str) -> Option<Vec<u8>> {
    read_volume(&mut card[PARTITION..], path)
}

fn read_volume(volume: &mut [u8], path: &str) -> Option<Vec<u8>> {
    let volume = fatfs::FileSystem::new(Cursor::new(volume), fatfs::FsOptions::new()).unwrap();
    let mut bytes = Vec::new();
    volume.root_dir().open_file(path).ok()?.read_to_end(&mut bytes).unwrap();
    Some(bytes)
}

#[test]
fn a_cut_at_any_write_leaves_a_card_that_boots_and_every_closed_file() {
    let desk = desk();
    let mut card = fs::read(desk.path("card.img")).unwrap();
    fs::write(desk.path("log"), "").unwrap();
    assert!(boot(&desk, LOGGED, "steps").read_through("ended with").ends_with("status 0\r\n"));
    assert_is_clean(&desk);

    let boot_files = BOOT_FILES.map(|name| read(&mut card, name).unwrap());
    let letters = |step: usize, count| vec![b'a' + step as u8; count];
    let (log, mut done) = (fs::read(desk.path("log")).unwrap(), 0);
    for (cut, (sector, bytes)) in writes(&log).into_iter().enumerate() {
        assert!(sector * SECTOR >= PARTITION);
        card[sector * SECTOR..][..SECTOR].copy_from_slice(bytes);
        assert!(BOOT_FILES.map(|name| read(&mut card, name).unwrap()) == boot_files, "cut {cut}");
        done += usize::from(read(&mut card, &format!("logs/done{done}")).is_some());
        for step in 0..done {
            let found = read(&mut card, &format!("logs/a long name, né {step}.txt"));
            assert!(found == Some(letters(step, 700 * step)), "cut {cut}, step {step}");
        }
        if done > 0 {
            let journal: Vec<u8> = (0..done).flat_map(|step| letters(step, 300)).collect();
            assert!(read(&mut card, "journal.txt").unwrap().starts_with(&journal), "cut {cut}");
            let latest = read(&mut card, "latest.txt");
            assert!(
                [done - 1, done].iter().any(|&step| latest == Some(letters(step, 600))),
                "cut {cut}: {latest:?}"
            );
        }
    }
    assert!(done == 8 && card == fs::read(desk.path("card.img")).unwrap(), "the log is whole");
}

#[test]
fn a_cut_rename_loses_nothing_and_the_next_run_leaves_each_file_one_name() {
    let desk = desk();
    desk.succeeds("rm card.img && mkfs.fat -C card.img 1024 && mmd -i card.img in out && : > log");
    let contents = |name: &str| name.repeat(200).into_bytes();
    for path in ["in/first", "in/second", "in/third", "in/kept", "old", "held", "gone"] {
        fs::write(desk.path("file"), contents(path)).unwrap();
        desk.succeeds(&format!("mcopy -i card.img file ::{path}"));
    }
    let mut card = fs::read(desk.path("card.img")).unwrap();
    assert!(boot(&desk, LOGGED, "renames").read_through("ended with").ends_with("status 0\r\n"));

    let moves = [
        ["in/first", "moved"],
        ["in/second", "old"],
        ["in/third", "held"],
        ["in/kept", "out/in/kept"],
    ];
    let names_of = |volume: &mut [u8], paths: [&str; 2]| {
        paths.iter().filter(|path| read_volume(volume, path) == Some(contents(paths[0]))).count()
    };
    let (log, mut doubled) = (fs::read(desk.path("log")).unwrap(), 0);
    for (cut, (sector, bytes)) in writes(&log).into_iter().enumerate() {
        if card[sector * SECTOR..][..SECTOR] == *bytes {
            continue;
        }
        card[sector * SECTOR..][..SECTOR].copy_from_slice(bytes);
        let names = moves.map(|paths| names_of(&mut card, paths));
        assert!(!names.contains(&0), "cut {cut}: {names:?}");
        doubled += usize::from(names.contains(&2));

        fs::write(desk.path("cut.img"), &card).unwrap();
        desk.succeeds("$B run --timeout 120 --board raspi3b --card cut.img files.img -- read held");
        let mut mended = fs::read(desk.path("cut.img")).unwrap();
        assert_eq!(moves.map(|paths| names_of(&mut mended, paths)), [1; 4], "cut {cut}");
        let listing = desk.succeeds("mdir -/ -a -b -i cut.img");
        assert!(!listing.contains("/."), "cut {cut}: {listing}");
        let report = desk.shell("fsck.fat -n cut.img").1;
        assert!(!report.contains("share clusters") && !report.contains("free cluster"), "{report}");
    }
    assert!(doubled >= 3, "the cuts reach the moments with two names");
}

#[test]
fn a_file_outlasts_a_reset() {
    let desk = desk();
    let said = boot(&desk, "format=raw,file=DESK/card.img", "boots").read_through("ended with");
    assert!(said.starts_with("boot 1\r\nboot 2\r\nboot 3\r\n"), "{said}");
    assert_is_clean(&desk);
}

#[test]
fn reading_writes_nothing_and_a_file_left_open_is_kept() {
    let desk = desk();
    let before = fs::read(desk.path("card.img")).unwrap();
    let run = |arguments| {
        desk.succeeds(&format!(
            "$B run --timeout 120 --board raspi4b --card card.img files.img -- {arguments}"
        ))
    };
    assert_eq!(run("read /overlays/../START.ELF"), "1800\n");
    assert!(fs::read(desk.path("card.img")).unwrap() == before);
    run("unclosed");
    assert_is_clean(&desk);
    assert_eq!(run("read unclosed"), "4\n");
}

#[test]
fn a_removed_file_lasts_while_it_is_open_and_then_leaves_nothing() {
    let desk = desk();
    desk.succeeds("mkfs.fat -C small.img 1024");
    assert_eq!(
        desk.succeeds(
            "$B run --timeout 120 --board raspi3b --card small.img files.img -- nameless"
        ),
        "t o 7\n"
    );
    assert_eq!(desk.succeeds("mdir -/ -a -b -i small.img"), "::/tmp/\n");
    desk.succeeds("fsck.fat -n small.img");
}

#[test]
fn foundation_reads_and_writes_the_card() {
    let desk = Desk::new();
    let source = r#"
        #import <Foundation/Foundation.h>
        int main(void) {
            NSString *old = [NSString stringWithContentsOfFile:@"notes.txt" encoding:NSUTF8StringEncoding error:NULL];
            NSString *text = [old ?: @"" stringByAppendingString:@"é"];
            return ![text writeToFile:@"notes.txt" atomically:YES encoding:NSUTF8StringEncoding error:NULL];
        }"#;
    fs::write(desk.path("main.m"), source).unwrap();
    desk.succeeds("mkfs.fat -C card.img 65536 && $B image main.m");
    for board in ["raspi3b", "raspi4b"] {
        desk.succeeds(&format!("$B run --timeout 120 --board {board} --card card.img kernel8.img"));
    }
    assert_eq!(
        desk.succeeds("mdir -a -b -i card.img && mtype -i card.img ::notes.txt"),
        "::/notes.txt\néé"
    );
}

#[test]
fn a_program_that_names_no_file_carries_no_file_system() {
    let desk = Desk::new();
    let has_it = |body: &str| {
        fs::write(desk.path("main.c"), format!("#include <stdio.h>\nint main(void) {{ {body}; }}"))
            .unwrap();
        desk.succeeds("$B image main.c");
        desk.shell("grep -q 'cannot read the card' kernel8.img").0 == 0
    };
    assert!(!has_it(r#"printf("%d\n", getchar())"#) && has_it(r#"fopen("a", "r")"#));
}

#[test]
fn a_missing_full_or_foreign_card_is_an_error() {
    let desk = desk();
    let run =
        |options| format!("$B run --timeout 300 --board raspi3b files.img {options} -- flood");
    desk.fails(&run("--env BARE_CARD=1"), "failed: No medium found");
    desk.succeeds("yes | head -c 2097152 > foreign.img && cp foreign.img before && mkfs.fat -C small.img 1024");
    desk.fails(&run("--card foreign.img"), "failed: Wrong medium type");
    desk.fails(&run("--card small.img"), "failed: No space left on device");
    desk.succeeds("cmp foreign.img before && fsck.fat -n small.img");
}
