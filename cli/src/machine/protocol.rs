//! What the host and the kernel say to each other, through QEMU's pipes or a serial line.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::time::Instant;

use anyhow::{Result, ensure};
use bare_objc_loader::COMMAND_LINE;
use percent_encoding::percent_decode_str;

use super::Launch;
use super::input::Input;
use super::log::Log;
use super::outlet::Outlet;
use crate::build::Program;
use crate::inspect::symbols::{LazySymbols, Symbols};
use crate::inspect::trace::{Event, Narrator};
use crate::inspect::{Palette, backtrace};

/// A name and a value.
type Variable = (OsString, OsString);

/// Asks the kernel for packets. Without it, output is plain text and logs are dropped.
pub const USE_PACKETS: &str = "BARE_PACKETS=1";

/// A packet is this byte, a kind, a 16-bit length and that many bytes.
const START: u8 = 0xfe;
const STDOUT: u8 = 1;
pub const STDERR: u8 = 2;
const LOG: u8 = 3;
const EXIT: u8 = 4;
const INPUT_WANTED: u8 = 5;
/// Holds registers. The kernel then answers each 64-bit address with `MEMORY`, until it gets a zero.
const CRASH: u8 = 6;
const MEMORY: u8 = 7;

/// The packet of this kind with this payload.
pub fn packet(kind: u8, payload: &[u8]) -> Vec<u8> {
    [&[START, kind], &(payload.len() as u16).to_le_bytes(), payload].concat()
}

/// The arguments, with the program's name, and the environment. A flat image has its own, which
/// the user's arguments replace and the user's variables override.
pub fn arguments_and_environment(
    program: &Program,
    arguments: &[OsString],
    variables: &[Variable],
) -> Result<(Vec<OsString>, Vec<Variable>)> {
    let decode =
        |word: &str| OsString::from_vec(percent_decode_str(word).filter(|_| word != "%").collect());
    let (mut argv, mut environment) = (Vec::new(), variables.to_vec());
    for word in program.stored_command_line()?.split_whitespace() {
        match word.split_once('=').map(|(name, value)| (decode(name), decode(value))) {
            Some((name, _)) if variables.iter().any(|given| given.0 == name) => {}
            Some(variable) => environment.push(variable),
            None => argv.push(decode(word)),
        }
    }
    Ok((
        if argv.is_empty() || !arguments.is_empty() { program.argv(arguments) } else { argv },
        environment,
    ))
}

/// The words of the kernel's command line: `argv`, then the environment.
pub fn command_line(launch: &Launch) -> Vec<String> {
    let encode = |word: &OsString| encode(word.as_encoded_bytes());
    let variables = launch.environment.iter().map(|(name, value)| match value.is_empty() {
        true => format!("{}=", encode(name)),
        false => format!("{}={}", encode(name), encode(value)),
    });
    launch.argv.iter().map(encode).chain(variables).collect()
}

/// The command line as it goes into the image, where a kernel with no semihosting looks for it.
pub fn embeddable(words: &[String]) -> Result<Vec<u8>> {
    let (line, room) = (words.join(" "), COMMAND_LINE.len() - 1);
    ensure!(
        line.len() <= room,
        "the arguments and environment take {} bytes, and a board has room for {room}",
        line.len()
    );
    Ok(line.into())
}

/// Percent-encodes all that the kernel, QEMU or a shell might take for syntax.
fn encode(word: &[u8]) -> String {
    let encode_byte = |&byte: &u8| match byte {
        b'.' | b'_' | b'/' | b'+' | b':' | b'-' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    if word.is_empty() { "%".into() } else { word.iter().map(encode_byte).collect() }
}

/// Serves the program until it sends its exit status, or `packets` ends without one.
pub fn relay(
    program: &Program,
    launch: &Launch,
    mut packets: impl BufRead,
    mut answers: impl Write,
) -> Result<Option<u8>> {
    let (stdout, stderr) = match launch.transcript {
        Some(file) => (file.try_clone()?, file.try_clone()?),
        None => (unbuffered(io::stdout())?, unbuffered(io::stderr())?),
    };
    let (palette, elf) = (Palette::of(&stderr), OnceCell::new());
    let deadline = launch.timeout.and_then(|limit| Instant::now().checked_add(limit));
    let (mut stdout, mut stderr) = (Outlet::new(stdout, deadline)?, Outlet::new(stderr, deadline)?);
    let mut input = Input::new()?;
    let has_symbols = !program.is_flat()?;
    let mut log = Log::new(program);
    let mut symbols = LazySymbols::new(program, &elf);
    let mut narrator = Narrator::new(palette);
    while let Some((kind, payload)) = next_packet(&mut packets)? {
        match kind {
            STDOUT => stdout.write_all(&payload)?,
            LOG if !has_symbols => {
                stderr.write_all(b"bare-objc: a log needs the ELF file to be read\n")?
            }
            CRASH if !has_symbols => {
                answers.write_all(&0u64.to_le_bytes())?;
                stderr
                    .write_all(b"bare-objc: for a backtrace, run the source or the ELF file\n")?;
            }
            LOG => {
                for line in log.decode(&payload)? {
                    let text = match Event::parse(&line) {
                        Some(event) => narrator.tell(&event, symbols.get()?),
                        None => line + "\n",
                    };
                    stderr.write_all(text.as_bytes())?;
                }
            }
            CRASH => {
                let symbols = symbols.get()?;
                let calls = walk_stack(symbols, &payload, &mut packets, &mut answers)?;
                let calls = backtrace::describe(symbols, &calls, palette);
                write!(stderr, "bare-objc: backtrace:\n{calls}{}", narrator.postscript)?;
            }
            EXIT => return Ok(payload.first().copied()),
            INPUT_WANTED if launch.transcript.is_some() => answers.write_all(&[0, 0])?,
            INPUT_WANTED => answers.write_all(&input.answer(&payload)?)?,
            _ => stderr.write_all(&payload)?,
        }
    }
    Ok(None)
}

fn walk_stack(
    symbols: &Symbols,
    report: &[u8],
    packets: &mut impl BufRead,
    answers: &mut impl Write,
) -> io::Result<Vec<u64>> {
    let calls = backtrace::walk(symbols, report, |address| {
        match answers.write_all(&address.to_le_bytes()).and_then(|()| next_packet(packets)) {
            Ok(Some((MEMORY, bytes))) => bytes,
            _ => Vec::new(),
        }
    });
    answers.write_all(&0u64.to_le_bytes()).map(|()| calls)
}

/// Bytes outside any packet, such as the firmware's, count as standard error.
fn next_packet(packets: &mut impl BufRead) -> io::Result<Option<(u8, Vec<u8>)>> {
    let stray: Vec<u8> =
        packets.fill_buf()?.iter().copied().take_while(|&it| it != START).collect();
    if !stray.is_empty() {
        packets.consume(stray.len());
        return Ok(Some((STDERR, stray)));
    }
    let mut header = [0; 4];
    match packets.read_exact(&mut header) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
        outcome => outcome?,
    }
    let [_, kind, low, high] = header;
    let mut payload = Vec::new();
    packets.take(u16::from_le_bytes([low, high]).into()).read_to_end(&mut payload)?;
    Ok(Some((kind, payload)))
}

fn unbuffered(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_keep_no_character_that_means_something() {
        assert_eq!(encode("a b,c='é%".as_bytes()), "a%20b%2Cc%3D%27%C3%A9%25");
        assert_eq!(encode(b""), "%");
    }

    #[test]
    fn packets_are_told_from_stray_bytes() {
        let mut stream = &b"boot\xfe\x01\x02\x00\xfe\n\xfe\x05\x00\x00\xfe\x01"[..];
        let packets: Vec<_> = std::iter::from_fn(|| next_packet(&mut stream).unwrap()).collect();
        assert_eq!(packets, [(STDERR, b"boot".into()), (STDOUT, b"\xfe\n".into()), (5, vec![])]);
    }
}
