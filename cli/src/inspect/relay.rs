//! Carries gdb's packets to QEMU, and back.
//!
//! QEMU closes its socket as soon as it has said that the program exited. If gdb wrote its
//! acknowledgement there, it might find the pipe broken, and report that in place of the exit.

use std::io;
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::thread;

/// Listens at `for_gdb` for one connection, on a thread of its own.
pub fn start(for_gdb: &Path, qemus: &Path) -> io::Result<()> {
    let (listener, qemus) = (UnixListener::bind(for_gdb)?, qemus.to_owned());
    thread::spawn(move || carry(&listener.accept()?.0, &UnixStream::connect(qemus)?));
    Ok(())
}

fn carry(mut gdb: &UnixStream, mut qemu: &UnixStream) -> io::Result<()> {
    thread::scope(|scope| {
        scope.spawn(move || {
            _ = io::copy(&mut qemu, &mut gdb);
            gdb.shutdown(Shutdown::Write)
        });
        _ = io::copy(&mut gdb, &mut qemu);
        _ = io::copy(&mut gdb, &mut io::sink());
        qemu.shutdown(Shutdown::Both)
    })
}
