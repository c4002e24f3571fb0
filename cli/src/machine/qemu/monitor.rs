//! Commands to a running QEMU, through its JSON monitor.

use std::fs;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::escape;
use crate::interrupt;

const PATIENCE: Duration = Duration::from_secs(20);

/// A socket in a private folder, for QEMU to call.
pub struct Monitor {
    listener: UnixListener,
    folder: TempDir,
}

pub struct Session {
    stream: BufReader<UnixStream>,
    folder: TempDir,
}

impl Monitor {
    /// The machine will stand still until [`Session::resume`].
    pub fn attach(qemu: &mut Command) -> Result<Self> {
        let folder = TempDir::with_prefix("bare-objc-")?;
        let socket: PathBuf = folder.path().join("monitor");
        let listener = UnixListener::bind(&socket).context("cannot make a socket for QEMU")?;
        listener.set_nonblocking(true)?;
        qemu.args(["-S", "-chardev", &format!("socket,id=monitor,path={}", escape(&socket))]);
        qemu.args(["-mon", "chardev=monitor,mode=control"]);
        Ok(Self { listener, folder })
    }

    pub fn connect(self, qemu: &mut Child) -> Result<Session> {
        let stream = loop {
            match self.listener.accept() {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                accepted => break accepted?.0,
            }
            ensure!(qemu.try_wait()?.is_none(), "QEMU did not start");
            interrupt::check()?;
            std::thread::sleep(Duration::from_millis(5));
        };
        stream.set_nonblocking(false)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let mut session = Session { stream: BufReader::new(stream), folder: self.folder };
        session.ask("qmp_capabilities", json!({})).context("QEMU did not start")?;
        Ok(session)
    }
}

impl Session {
    pub fn resume(&mut self) -> Result<()> {
        self.ask("cont", json!({}))
    }

    pub fn set_property(&mut self, device: &str, property: &str, value: i64) -> Result<()> {
        self.ask("qom-set", json!({ "path": device, "property": property, "value": value }))
    }

    pub fn save_screen(&mut self, path: &Path) -> Result<()> {
        let dump = self.folder.path().join("screen.png");
        self.ask("screendump", json!({ "filename": dump, "format": "png" }))?;
        Ok(fs::write(path, fs::read(dump)?)?)
    }

    fn ask(&mut self, command: &str, arguments: Value) -> Result<()> {
        let request = json!({ "execute": command, "arguments": arguments });
        self.stream
            .get_mut()
            .write_all(format!("{request}\n").as_bytes())
            .context("QEMU has ended")?;
        for line in (&mut self.stream).lines() {
            let reply: Value = serde_json::from_str(&line.context("QEMU does not answer")?)?;
            if let Some(cause) = reply["error"]["desc"].as_str() {
                bail!("QEMU says: {cause}");
            }
            if reply.get("return").is_some() {
                return Ok(());
            }
        }
        bail!("QEMU has ended")
    }
}
