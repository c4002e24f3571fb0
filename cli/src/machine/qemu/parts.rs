//! What can be plugged into an emulated Raspberry Pi: a card, a screen and QEMU's own parts.

use std::fs::File;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::monitor::Session;
use super::{Board, escape, require_version_9};
use crate::{overwrite, tools};

/// QEMU's name for the I²C bus of the header.
const HEADER_I2C: &str = "bus=i2c-bus.1";
/// A sensor forgets this when the machine is reset, so it is set afterwards.
const READING: &str = "temperature";
const PNG_SIGNATURE: &[u8] = b"\x89PNG";

#[derive(clap::Args, Clone, Debug, Default)]
pub struct Parts {
    /// Put this image in a Pi's card slot. The program's files are then the card's
    #[arg(long, value_name = "IMAGE")]
    card: Option<PathBuf>,

    /// Attach one of QEMU's parts, such as tmp105,address=0x48,temperature=21500 or w25q32,bus=spi
    #[arg(long = "device", value_name = "PART")]
    devices: Vec<String>,

    /// Show a Pi's screen in a window
    #[arg(long)]
    pub screen: bool,

    /// Save a Pi's screen when the program ends or times out
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
}

impl Parts {
    /// Adds QEMU's options, and gives the words to add to the kernel's command line.
    pub fn attach(&self, qemu: &mut Command, board: Board) -> Result<Vec<&'static str>> {
        let needs_a_pi = self.card.is_some() || self.shows_screen() || self.uses_a_bus();
        ensure!(
            !needs_a_pi || board != Board::Virt,
            "virt has no card slot, screen, I²C or SPI: add --board raspi3b or --board raspi4b"
        );
        if self.uses_a_bus() {
            require_version_9("a part on I²C or SPI")?;
        }
        qemu.args(["-display", if self.screen { window()? } else { "none" }]);
        if let Some(path) = &self.screenshot {
            check_screenshot(path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        if let Some(card) = &self.card {
            check_card(card).with_context(|| format!("cannot use {} as a card", card.display()))?;
            qemu.args([
                "-drive",
                &format!("if=sd,format=raw,file={}", escape(&path::absolute(card)?)),
            ]);
        }
        for (index, device) in self.devices.iter().enumerate() {
            let is_on_i2c =
                setting(device, "address").is_some() && setting(device, "bus").is_none();
            let id = setting(device, "id").is_none().then(|| format!(",id={}", self.id(index)));
            let bus = is_on_i2c.then(|| format!(",{HEADER_I2C}"));
            qemu.args([
                "-device",
                &format!("{device}{}{}", bus.unwrap_or_default(), id.unwrap_or_default()),
            ]);
        }
        let settings =
            [("BARE_CARD=1", self.card.is_some()), ("BARE_SCREEN=1", self.shows_screen())];
        Ok(settings.into_iter().filter_map(|(word, is_set)| is_set.then_some(word)).collect())
    }

    /// If so, the machine outlasts the program.
    pub fn shows_screen(&self) -> bool {
        self.screen || self.screenshot.is_some()
    }

    pub fn needs_monitor(&self) -> bool {
        self.screenshot.is_some() || self.devices.iter().any(|it| setting(it, READING).is_some())
    }

    pub fn set_readings(&self, session: &mut Session) -> Result<()> {
        for (index, device) in self.devices.iter().enumerate() {
            let Some(value) = setting(device, READING) else { continue };
            let value = value
                .parse()
                .with_context(|| format!("{READING}={value} is not a whole number"))?;
            session.set_property(&self.id(index), READING, value)?;
        }
        Ok(())
    }

    fn id(&self, index: usize) -> String {
        setting(&self.devices[index], "id").map_or_else(|| format!("part{index}"), String::from)
    }

    fn uses_a_bus(&self) -> bool {
        self.devices
            .iter()
            .any(|it| setting(it, "address").is_some() || setting(it, "bus") == Some("spi"))
    }
}

fn setting<'a>(device: &'a str, name: &str) -> Option<&'a str> {
    device.split(',').find_map(|it| it.strip_prefix(name)?.strip_prefix('='))
}

/// Left to choose, a QEMU with no window would serve the screen on the network.
fn window() -> Result<&'static str> {
    let output = tools::QEMU.command()?.args(["-display", "help"]).output()?;
    let offered = String::from_utf8_lossy(&output.stdout);
    ["cocoa", "gtk", "sdl"].into_iter().find(|name| offered.lines().any(|line| line == *name)).context(
        "this QEMU cannot open a window (Debian, Ubuntu: apt install qemu-system-gui). --screenshot needs none",
    )
}

fn check_card(path: &Path) -> Result<()> {
    const MAKE: &str = "`mkfs.fat -C card.img 65536` makes an empty one, and `bare-objc image --sd` one that boots";
    ensure!(path.try_exists()?, "there is no such file. {MAKE}");
    ensure!(path.is_file(), "it is a folder or a device, not a file");
    let size = File::options().read(true).write(true).open(path)?.metadata()?.len();
    ensure!(
        size.is_power_of_two() && size >= 1 << 20,
        "QEMU needs its size to be a power of two, and it has {size} bytes. `truncate -s {}` would pad it",
        size.next_power_of_two().max(1 << 20)
    );
    Ok(())
}

fn check_screenshot(path: &Path) -> Result<()> {
    ensure!(path::absolute(path)?.parent().is_some_and(Path::is_dir), "its folder does not exist");
    overwrite::check(path, "a PNG file", |start| start.starts_with(PNG_SIGNATURE))
}
