//! The host's side of the loader's protocol.

use std::io::{self, BufReader, Read, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use bare_objc_loader::{
    BLOCK_SIZE, LONGEST_FRAME, RATE_PATIENCE_US, Reply, Request, Verdict, checksum,
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::line::{BAUD, Line};

/// A running program resets the board when it hears a hello. The first ones listened for these bytes.
const RECALL: &[u8] = b"\x01to the loader\x04";

/// The rates to try for sending a program. Most adapters have some of them.
const FAST_RATES: [u32; 5] = [3_000_000, 1_500_000, 921_600, 460_800, 230_400];
/// How many damaged or lost blocks in a row condemn such a rate.
const FAST_ATTEMPTS: usize = 3;
/// Less than the loader waits before it leaves such a rate.
const FAST_PATIENCE: Duration = Duration::from_micros(RATE_PATIENCE_US as u64 * 2 / 3);
/// At the usual rate, a block that has to be sent again costs more, and the wait for a reply less.
const SLOW_BLOCK_SIZE: usize = 1024;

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
    let can_change_rate = find_loader(line)? == Verdict::Flexible;
    if ask(line, unpack, unpack_patience)? == Verdict::NotHeld {
        store(line, &packed, if can_change_rate { &FAST_RATES } else { &[] })?;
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

fn find_loader(line: &mut Port) -> Result<Verdict> {
    let started = Instant::now();
    let mut has_hinted = false;
    loop {
        if let Some(verdict @ (Verdict::Done | Verdict::Flexible)) =
            attempt(line, Request::Hello(RECALL), HELLO_INTERVAL)?
        {
            return Ok(verdict);
        }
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
}

/// Sends as much as it can at each of `rates` in turn, and the rest at the usual rate.
fn store(line: &mut Port, packed: &[u8], rates: &[u32]) -> Result<()> {
    let style =
        ProgressStyle::with_template("sending {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let bar = ProgressBar::new(packed.len() as u64).with_style(style);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    let next_block = |size| {
        let offset = bar.position() as usize;
        packed[offset..]
            .chunks(size)
            .next()
            .map(|bytes| (Request::Store { offset: offset as u32, bytes }, bytes.len() as u64))
    };
    for &baud in rates {
        if next_block(BLOCK_SIZE).is_none() || !speed_up(line, baud)? {
            continue;
        }
        let mut failures = 0;
        while let Some((request, length)) =
            next_block(BLOCK_SIZE).filter(|_| failures < FAST_ATTEMPTS)
        {
            failures += 1;
            if attempt(line, request, FAST_PATIENCE)? == Some(Verdict::Done) {
                bar.inc(length);
                failures = 0;
            }
        }
        slow_down(line)?;
    }
    while let Some((request, length)) = next_block(SLOW_BLOCK_SIZE) {
        ask(line, request, REPLY_PATIENCE)?;
        bar.inc(length);
    }
    Ok(())
}

/// Moves both ends to a higher rate, and says whether both have it.
fn speed_up(line: &mut Port, baud: u32) -> Result<bool> {
    let is_offered = line.get_mut().set_baud(baud).is_ok();
    line.get_mut().set_baud(BAUD)?;
    if !is_offered {
        return Ok(false);
    }
    match attempt(line, Request::Rate(baud), REPLY_PATIENCE)? {
        Some(Verdict::Done) => line.get_mut().set_baud(baud)?,
        Some(Verdict::TooLarge) => {}
        // It may have moved, and will then come back by itself.
        _ => _ = find_loader(line)?,
    }
    Ok(line.get_ref().baud() == baud)
}

/// A loader that does not hear this comes back by itself, a little later.
fn slow_down(line: &mut Port) -> Result<()> {
    let asked = attempt(line, Request::Rate(BAUD), HELLO_INTERVAL);
    line.get_mut().set_baud(BAUD)?;
    asked.and_then(|_| find_loader(line)).map(drop)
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
    Ok((id, Instant::now() + line.get_ref().time_for(frame.len())))
}
