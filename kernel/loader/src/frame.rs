//! Frames: a kind, a number, some bytes and the CRC-32 of those, COBS-encoded between two zeros.

use cobs::CobsEncoder;
use crc::{CRC_32_ISO_HDLC, Crc};

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// The kind of frame in which the host answers a running program. It has the question's number.
pub const ANSWER: u8 = b'a';

/// What a frame holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    /// What it is for.
    pub kind: u8,
    /// Its meaning depends on the kind.
    pub number: u32,
    /// The rest.
    pub bytes: &'a [u8],
}

impl<'a> Frame<'a> {
    /// The most room that a frame with this many bytes takes.
    pub const fn room_for(bytes: usize) -> usize {
        cobs::max_encoding_length(bytes + 9) + 2
    }

    /// Gives the frame as it travels, and its checksum. Panics if `buffer` has too little room.
    pub fn seal(self, buffer: &mut [u8]) -> (&[u8], u32) {
        let parts = [&[self.kind][..], &self.number.to_le_bytes(), self.bytes];
        let mut digest = CRC.digest();
        parts.iter().for_each(|part| digest.update(part));
        let sum = digest.finalize();
        let mut encoder = CobsEncoder::new(&mut buffer[1..]);
        for part in parts.into_iter().chain([&sum.to_le_bytes()[..]]) {
            encoder.push(part).expect("the frame fits");
        }
        let end = 1 + encoder.finalize();
        (buffer[0], buffer[end]) = (0, 0);
        (&buffer[..=end], sum)
    }

    /// Reads what came between two zeros, unless it is damaged. Also gives its checksum.
    pub fn open(encoded: &'a mut [u8]) -> Option<(Self, u32)> {
        let length = cobs::decode_in_place(encoded).ok()?;
        let (plain, &sum) = encoded[..length].split_last_chunk()?;
        let (&[kind, number @ ..], bytes) = plain.split_first_chunk::<5>()?;
        let sum = u32::from_le_bytes(sum);
        (checksum(plain) == sum)
            .then_some((Self { kind, number: u32::from_le_bytes(number), bytes }, sum))
    }
}

/// The CRC-32 of frames and of whole programs.
pub fn checksum(bytes: &[u8]) -> u32 {
    CRC.checksum(bytes)
}
