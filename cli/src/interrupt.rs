//! Ctrl-C and its relatives end this command only once it has stopped its children and tidied up.

use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// The number of the signal that has arrived, or zero.
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Runs `work`, which should call [`check`] whenever it waits, then dies of any signal that came.
pub fn deferred<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let asked_before = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        // A second signal does not wait, in case tidying up is stuck behind a full pipe.
        signal_hook::flag::register_conditional_default(signal, asked_before.clone())?;
        signal_hook::flag::register(signal, asked_before.clone())?;
        signal_hook::flag::register_usize(signal, PENDING.clone(), signal as usize)?;
    }
    let outcome = work();
    if let signal @ 1.. = PENDING.load(Relaxed) {
        signal_hook::low_level::emulate_default_handler(signal as i32)?;
    }
    outcome
}

/// Fails if the user has asked this command to stop.
pub fn check() -> Result<()> {
    ensure!(PENDING.load(Relaxed) == 0, "interrupted");
    Ok(())
}

/// Makes the child die with the thread that starts it, even if that is killed outright.
pub fn bind_to_parent(command: &mut Command) -> &mut Command {
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call and touches no memory, so it may run after `fork`.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    command
}
