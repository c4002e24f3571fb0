//! Requests, replies, and their frames.

use core::ops::Range;

use crc::{CRC_32_ISO_HDLC, Crc};

/// How much of a program one request carries.
pub const BLOCK_SIZE: usize = 1024;

/// Where in an image the kernel looks for its command line, which ends with a zero.
pub const COMMAND_LINE: Range<usize> = 64..4096;

/// Room for any frame.
pub const LONGEST_FRAME: usize = COMMAND_LINE.end + 64;

/// Once a program runs, the loader cannot repeat itself, so it says that it is starting this often.
pub const STARTING_REPEATS: u8 = 4;

/// The CRC-32 of frames and of whole programs.
pub fn checksum(bytes: &[u8]) -> u32 {
    static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}

/// What the host asks. Asking twice does no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request<'a> {
    /// Is a loader there? It ignores the bytes.
    Hello(&'a [u8]),
    /// Keep this part of a zlib-compressed image.
    Store {
        /// Where in the compressed image it belongs.
        offset: u32,
        /// The part.
        bytes: &'a [u8],
    },
    /// Decompress what is kept, if it is this.
    Unpack {
        /// Its length.
        size: u32,
        /// Its [`checksum`].
        checksum: u32,
    },
    /// Run what was unpacked, with this command line.
    Start(&'a [u8]),
}

/// What became of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is done.
    Done,
    /// What arrived was no request.
    Damaged,
    /// The loader does not hold the program that it refers to.
    NotHeld,
    /// The board has no room for it.
    TooLarge,
    /// The program starts after this many more replies, each as long as this one.
    Starting(u8),
}

/// The loader's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply {
    /// The checksum of the request's frame, which tells this reply from a late one.
    pub to: u32,
    /// What became of the request.
    pub verdict: Verdict,
}

impl<'a> Request<'a> {
    /// Gives its frame, and what [`Reply::to`] will be.
    pub fn encode(self, buffer: &mut [u8; LONGEST_FRAME]) -> (&[u8], u32) {
        match self {
            Self::Hello(bytes) => seal(b'H', 0, bytes, buffer),
            Self::Store { offset, bytes } => seal(b'S', offset, bytes, buffer),
            Self::Unpack { size, checksum } => seal(b'U', size, &checksum.to_le_bytes(), buffer),
            Self::Start(command_line) => seal(b'G', 0, command_line, buffer),
        }
    }

    /// Reads what came between two zeros. Also gives what [`Reply::to`] should be.
    pub fn decode(frame: &'a mut [u8]) -> Option<(Self, u32)> {
        let (kind, number, bytes, sum) = open(frame)?;
        let request = match kind {
            b'H' => Self::Hello(bytes),
            b'S' => Self::Store { offset: number, bytes },
            b'U' => {
                Self::Unpack { size: number, checksum: u32::from_le_bytes(*bytes.first_chunk()?) }
            }
            b'G' => Self::Start(bytes),
            _ => return None,
        };
        Some((request, sum))
    }
}

impl Reply {
    /// The length of every reply's frame.
    pub const FRAME_SIZE: usize = 13;

    /// Its frame.
    pub fn encode(self) -> [u8; Self::FRAME_SIZE] {
        let (kind, count) = match self.verdict {
            Verdict::Done => (b'd', 0),
            Verdict::Damaged => (b'x', 0),
            Verdict::NotHeld => (b'n', 0),
            Verdict::TooLarge => (b'l', 0),
            Verdict::Starting(more) => (b's', more),
        };
        let mut frame = [0; Self::FRAME_SIZE];
        seal(kind, self.to, &[count], &mut frame);
        frame
    }

    /// Reads a whole frame, both zeros included.
    pub fn decode(mut frame: [u8; Self::FRAME_SIZE]) -> Option<Self> {
        let [0, inside @ .., 0] = &mut frame else { return None };
        let (kind, to, bytes, _) = open(inside)?;
        let verdict = match (kind, bytes) {
            (b'd', _) => Verdict::Done,
            (b'x', _) => Verdict::Damaged,
            (b'n', _) => Verdict::NotHeld,
            (b'l', _) => Verdict::TooLarge,
            (b's', &[more]) => Verdict::Starting(more),
            _ => return None,
        };
        Some(Self { to, verdict })
    }
}

/// Frames a kind, a number and some bytes. Gives the frame and its checksum.
fn seal<'a>(kind: u8, number: u32, bytes: &[u8], buffer: &'a mut [u8]) -> (&'a [u8], u32) {
    let mut plain = [0; LONGEST_FRAME];
    let end = 5 + bytes.len();
    plain[0] = kind;
    plain[1..5].copy_from_slice(&number.to_le_bytes());
    plain[5..end].copy_from_slice(bytes);
    let sum = checksum(&plain[..end]);
    plain[end..end + 4].copy_from_slice(&sum.to_le_bytes());
    let length = cobs::encode_including_sentinels(&plain[..end + 4], buffer);
    (&buffer[..length], sum)
}

fn open(frame: &mut [u8]) -> Option<(u8, u32, &[u8], u32)> {
    let length = cobs::decode_in_place(frame).ok()?;
    let (plain, &sum) = frame[..length].split_last_chunk()?;
    let (&[kind, number @ ..], bytes) = plain.split_first_chunk::<5>()?;
    let sum = u32::from_le_bytes(sum);
    (checksum(plain) == sum).then_some((kind, u32::from_le_bytes(number), bytes, sum))
}
