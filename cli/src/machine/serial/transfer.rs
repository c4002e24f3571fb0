//! The host's side of the loader's protocol.

use std::io::{self, BufReader, Read, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use bare_objc_loader::{BLOCK_SIZE, LONGEST_FRAME, Reply, Request, Verdict, checksum};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::line::Line;

/// A running program resets the board when it hears this. The kernel has the same bytes.
const RECALL: &[u8] = b"\x01to the loader\x04";

const HELLO_INTERVAL: Duration = Duration::from_millis(250);
/// After this long, the user is told what we are waiting for.
const HELLO_HINT: Duration = Duration::from_secs(3);
/// Enough to reach for the plug, and for the firmware to boot.
const HELLO_LIMIT: Duration = Duration::from_secs(30);

const REPLY_PATIENCE: Duration = Duration::from_secs(1);
/// The loader runs with no data cache. It is allowed this long for each byte that it unpacks.
const UNPACK_PATIENCE: Duration = Duration::from_micros(10);
const COMPLAINTS_END: Duration = Duration::from_millis(50);
const ATTEMPTS: usize = 20;
/// How many of those may go unanswered.
const SILENCES: usize = 4;

type Port = BufReader<Line>;

/// Returns once the program has started, with its output next on the line.
pub fn send(line: &mut Port, image: &[u8], command_line: &[u8]) -> Result<()> {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(image, 6);
    let unpack = Request::Unpack { size: packed.len().try_into()?, checksum: checksum(&packed) };
    let unpack_patience = REPLY_PATIENCE + UNPACK_PATIENCE * image.len().try_into()?;
    find_loader(line)?;
    if ask(line, unpack, unpack_patience)? == Verdict::NotHeld {
        store(line, &packed)?;
        let verdict = ask(line, unpack, unpack_patience)?;
        ensure!(verdict == Verdict::Done, "the program changed in the board's memory");
    }
    let Verdict::Starting(more) = ask(line, Request::Start(command_line), REPLY_PATIENCE)? else {
        bail!("the board was reset before the program could start");
    };
    let repeats = u64::from(more) * Reply::FRAME_SIZE as u64;
    line.get_mut().deadline = Some(Instant::now() + REPLY_PATIENCE);
    io::copy(&mut line.take(repeats), &mut io::sink())?;
    Ok(())
}

/// Tells a running program to give way to the loader.
pub fn recall(line: &mut Port) -> Result<()> {
    post(line, Request::Hello(RECALL)).map(drop)
}

fn find_loader(line: &mut Port) -> Result<()> {
    let started = Instant::now();
    let mut has_hinted = false;
    while attempt(line, Request::Hello(RECALL), HELLO_INTERVAL)? != Some(Verdict::Done) {
        ensure!(
            started.elapsed() < HELLO_LIMIT,
            "no loader answered. Check the wiring and the power, and that the card has had \
             `bare-objc flash --loader`"
        );
        if started.elapsed() > HELLO_HINT && !std::mem::replace(&mut has_hinted, true) {
            eprintln!(
                "bare-objc: waiting for the loader; if this lasts, turn the board off and on"
            );
        }
    }
    Ok(())
}

fn store(line: &mut Port, packed: &[u8]) -> Result<()> {
    let style =
        ProgressStyle::with_template("sending {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let bar = ProgressBar::new(packed.len() as u64).with_style(style);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    for (offset, bytes) in (0..).step_by(BLOCK_SIZE).zip(packed.chunks(BLOCK_SIZE)) {
        ask(line, Request::Store { offset, bytes }, REPLY_PATIENCE)?;
        bar.inc(bytes.len() as u64);
    }
    Ok(())
}

fn ask(line: &mut Port, request: Request, mut patience: Duration) -> Result<Verdict> {
    let mut silences = 0;
    for _ in 0..ATTEMPTS {
        match attempt(line, request, patience)? {
            Some(Verdict::TooLarge) => bail!("the program is too large for the board's memory"),
            Some(Verdict::Damaged) => {}
            Some(verdict) => return Ok(verdict),
            None if silences == SILENCES => bail!("the loader stopped answering"),
            // The far end may only be slow, and then repeats would pile up in front of it.
            None => (silences, patience) = (silences + 1, 2 * patience),
        }
    }
    bail!("{ATTEMPTS} tries in a row were damaged, so nothing was run. Check the wiring")
}

/// Sends the request once. Gives `None` if no reply came in time.
fn attempt(line: &mut Port, request: Request, patience: Duration) -> Result<Option<Verdict>> {
    let (id, sent_by) = post(line, request)?;
    line.get_mut().deadline = Some(sent_by + patience);
    // Replies are picked out of whatever else the board says, such as its firmware's log.
    let mut window = [0xff; Reply::FRAME_SIZE];
    let mut outcome = None;
    while let Some(byte) = line.bytes().next() {
        window.rotate_left(1);
        window[Reply::FRAME_SIZE - 1] = byte?;
        match Reply::decode(window) {
            // The frame may have broken into pieces, each of which draws a complaint.
            Some(Reply { verdict: Verdict::Damaged, .. }) if outcome.is_none() => {
                line.get_mut().deadline = Some(sent_by.max(Instant::now()) + COMPLAINTS_END);
                outcome = Some(Verdict::Damaged);
            }
            Some(Reply { to, verdict }) if to == id => return Ok(Some(verdict)),
            _ => {}
        }
    }
    Ok(outcome)
}

/// Gives what the reply will call the request, and when the request will have crossed the wire.
fn post(line: &mut Port, request: Request) -> Result<(u32, Instant)> {
    let mut buffer = [0; LONGEST_FRAME];
    let (frame, id) = request.encode(&mut buffer);
    line.get_ref().writer()?.write_all(frame).context("cannot write to the port")?;
    Ok((id, Instant::now() + Line::time_for(frame.len())))
}
