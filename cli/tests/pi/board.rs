//! An emulated board, with its UART on QEMU's standard streams.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use tempfile::TempDir;

/// On one host thread, as the parked cores would otherwise spin and starve the UART.
pub const RASPI3B: &str = "-M raspi3b -accel tcg,thread=single";
/// The nearest that QEMU comes to a Pi 5.
pub const VIRT: &str = "-M virt,virtualization=on -cpu cortex-a76 -smp 4 -m 256M";

pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn bare_objc(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
    command.arg(subcommand).env_remove("BARE_OBJC_OPTIONS").stdin(Stdio::null());
    command
}

/// A folder to work in, with a QEMU that has the Pi 4, I²C and SPI.
pub struct Desk(pub TempDir);

pub fn recent_qemu() -> &'static str {
    static QEMU: LazyLock<String> = LazyLock::new(|| {
        let found = Command::new(checkout("scripts/qemu-for-pi4")).output().unwrap();
        assert!(found.status.success(), "{found:?}");
        String::from_utf8(found.stdout).unwrap().trim().into()
    });
    &QEMU
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs a line of shell, in which `$B` is the command and `$ROOT` the checkout. Gives its status
    /// and all that it printed.
    pub fn shell(&self, line: &str) -> (i32, String) {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("PATH=$PATH:/usr/sbin:/sbin; exec 2>&1; {line}")]);
        shell.env("B", env!("CARGO_BIN_EXE_bare-objc")).env("ROOT", checkout(""));
        shell.env("BARE_OBJC_QEMU", recent_qemu()).env_remove("BARE_OBJC_OPTIONS");
        let output = shell.current_dir(&self.0).stdin(Stdio::null()).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8_lossy(&output.stdout).into())
    }

    pub fn succeeds(&self, line: &str) -> String {
        let (status, said) = self.shell(line);
        assert_eq!(status, 0, "{line}: {said}");
        said
    }

    pub fn fails(&self, line: &str, cause: &str) {
        let (status, said) = self.shell(line);
        assert!(status == 1 && said.contains(cause), "{line}: {status}, {said}");
    }
}

pub struct Board {
    pub qemu: Child,
    pub folder: TempDir,
}

impl Board {
    /// Boots what `bare-objc image` makes of the arguments that `describe` adds.
    pub fn boot(machine: &str, describe: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let folder = TempDir::new().unwrap();
        assert!(describe(bare_objc("image").current_dir(&folder)).status().unwrap().success());
        // `timeout` turns a hang into the end of the UART's output.
        let mut qemu = Command::new("timeout");
        qemu.args(["600", "qemu-system-aarch64"]).args(machine.split(' '));
        qemu.args([
            "-nodefaults",
            "-display",
            "none",
            "-serial",
            "stdio",
            "-kernel",
            "kernel8.img",
        ]);
        qemu.args(["-qmp", "unix:monitor,server,nowait"]);
        if machine == RASPI3B {
            qemu.args(rubbish_after_the_image(folder.path()));
        }
        qemu.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        Self { qemu: qemu.spawn().unwrap(), folder }
    }

    /// What the UART says, up to the end of the first line that has `marker` in it.
    pub fn read_through(&mut self, marker: &str) -> String {
        let mut uart = BufReader::with_capacity(1, self.qemu.stdout.as_mut().unwrap());
        let mut text = String::new();
        while !text.contains(marker) {
            assert!(uart.read_line(&mut text).unwrap() > 0, "no {marker:?} in {text:?}");
        }
        text
    }

    /// The screen, as a PPM file.
    pub fn screen(&self) -> Vec<u8> {
        let mut monitor = UnixStream::connect(self.folder.path().join("monitor")).unwrap();
        let dump = r#"{"execute": "screendump", "arguments": {"filename": "screen.ppm"}}"#;
        writeln!(monitor, r#"{{"execute": "qmp_capabilities"}} {dump}"#).unwrap();
        let mut lines = BufReader::new(monitor).lines().map(Result::unwrap);
        lines.by_ref().filter(|line| !line.contains("event")).nth(2).unwrap();
        fs::read(self.folder.path().join("screen.ppm")).unwrap()
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        // SAFETY: the process is our child, and has not been waited for. `timeout` passes it on.
        unsafe { libc::kill(self.qemu.id() as i32, libc::SIGTERM) };
        self.qemu.wait().unwrap();
    }
}

/// Options that fill 16 MiB from where the image's file ends: its BSS, stacks and page tables.
fn rubbish_after_the_image(folder: &Path) -> [String; 2] {
    let end = 0x20_0000 + folder.join("kernel8.img").metadata().unwrap().len();
    fs::write(folder.join("rubbish"), vec![0xa5; 16 << 20]).unwrap();
    ["-device".into(), format!("loader,file=rubbish,addr={end},force-raw=on")]
}
