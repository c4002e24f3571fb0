//! Requests and replies.

use core::ops::Range;

use crate::frame::Frame;

/// The most of a program that one request carries.
pub const BLOCK_SIZE: usize = 4096;

/// A loader that has heard no request for this long goes back to the usual rate.
pub const RATE_PATIENCE_US: u32 = 1_000_000;

/// Where in an image the kernel looks for its command line, which ends with a zero.
pub const COMMAND_LINE: Range<usize> = 64..4096;

/// Room for any frame.
pub const LONGEST_FRAME: usize = Frame::room_for(BLOCK_SIZE);

/// Once a program runs, the loader cannot repeat itself, so it says that it is starting this often.
pub const STARTING_REPEATS: u8 = 4;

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
    /// Move to this baud rate after the reply. Only a [`Verdict::Flexible`] loader knows this.
    Rate(u32),
    /// Run what was unpacked, with this command line.
    Start(&'a [u8]),
}

/// What became of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is done.
    Done,
    /// It is a hello, and the loader can change its rate. The first loaders said `Done`.
    Flexible,
    /// What arrived was no request.
    Damaged,
    /// The loader does not hold the program that it refers to.
    NotHeld,
    /// The board has no room for it, or cannot run at that rate.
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
        let (kind, number, bytes) = match self {
            Self::Hello(bytes) => (b'H', 0, bytes),
            Self::Store { offset, bytes } => (b'S', offset, bytes),
            Self::Unpack { size, checksum } => (b'U', size, &checksum.to_le_bytes()[..]),
            Self::Rate(baud) => (b'R', baud, &[][..]),
            Self::Start(command_line) => (b'G', 0, command_line),
        };
        Frame { kind, number, bytes }.seal(buffer)
    }

    /// Reads what came between two zeros. Also gives what [`Reply::to`] should be.
    pub fn decode(frame: &'a mut [u8]) -> Option<(Self, u32)> {
        let (frame, sum) = Frame::open(frame)?;
        Some((Self::from_frame(frame)?, sum))
    }

    /// The request that a frame holds, if it holds one.
    pub fn from_frame(Frame { kind, number, bytes }: Frame<'a>) -> Option<Self> {
        Some(match kind {
            b'H' => Self::Hello(bytes),
            b'S' => Self::Store { offset: number, bytes },
            b'U' => {
                Self::Unpack { size: number, checksum: u32::from_le_bytes(*bytes.first_chunk()?) }
            }
            b'G' => Self::Start(bytes),
            b'R' => Self::Rate(number),
            _ => return None,
        })
    }
}

impl Reply {
    /// The length of every reply's frame.
    pub const FRAME_SIZE: usize = 13;

    /// Its frame.
    pub fn encode(self) -> [u8; Self::FRAME_SIZE] {
        let (kind, count) = match self.verdict {
            Verdict::Done => (b'd', 0),
            Verdict::Flexible => (b'd', 1),
            Verdict::Damaged => (b'x', 0),
            Verdict::NotHeld => (b'n', 0),
            Verdict::TooLarge => (b'l', 0),
            Verdict::Starting(more) => (b's', more),
        };
        let mut frame = [0; Self::FRAME_SIZE];
        Frame { kind, number: self.to, bytes: &[count] }.seal(&mut frame);
        frame
    }

    /// Reads a whole frame, both zeros included.
    pub fn decode(mut frame: [u8; Self::FRAME_SIZE]) -> Option<Self> {
        let [0, inside @ .., 0] = &mut frame else { return None };
        let (Frame { kind, number: to, bytes }, _) = Frame::open(inside)?;
        let verdict = match (kind, bytes) {
            (b'd', [0]) => Verdict::Done,
            (b'd', _) => Verdict::Flexible,
            (b'x', _) => Verdict::Damaged,
            (b'n', _) => Verdict::NotHeld,
            (b'l', _) => Verdict::TooLarge,
            (b's', &[more]) => Verdict::Starting(more),
            _ => return None,
        };
        Some(Self { to, verdict })
    }
}
