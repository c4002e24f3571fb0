//! Carries out requests. Only a program whose checksum has matched can be started.

use miniz_oxide::inflate::{TINFLStatus, decompress_slice_iter_to_slice};

use crate::frame::checksum;
use crate::message::{COMMAND_LINE, Request, STARTING_REPEATS, Verdict};

/// Where the arm64 Image header says how much memory the program needs.
const IMAGE_SIZE_AT: usize = 16;

/// The memory that a program is received into.
pub struct Receiver<'a> {
    /// The compressed image. It is never cleared: RAM tends to keep its contents through a reset,
    /// so a program that runs again, as each test does, is seldom sent again.
    kept: &'a mut [u8],
    image: &'a mut [u8],
    is_unpacked: bool,
}

impl<'a> Receiver<'a> {
    /// A program will be gathered in `kept`, and will run from the start of `image`.
    pub fn new(kept: &'a mut [u8], image: &'a mut [u8]) -> Self {
        Self { kept, image, is_unpacked: false }
    }

    /// After [`Verdict::Starting`], the image is ready to be entered. Rates are the caller's job.
    pub fn serve(&mut self, request: Request<'_>) -> Verdict {
        let outcome = match request {
            Request::Hello(_) => Ok(Verdict::Flexible),
            Request::Rate(_) => Ok(Verdict::Done),
            Request::Store { offset, bytes } => self.store(offset as usize, bytes),
            Request::Unpack { size, checksum } => self.unpack(size as usize, checksum),
            Request::Start(command_line) => self.start(command_line),
        };
        outcome.unwrap_or_else(|refusal| refusal)
    }

    fn store(&mut self, offset: usize, bytes: &[u8]) -> Result<Verdict, Verdict> {
        self.is_unpacked = false;
        let place = self.kept.get_mut(offset..offset + bytes.len()).ok_or(Verdict::TooLarge)?;
        place.copy_from_slice(bytes);
        Ok(Verdict::Done)
    }

    fn unpack(&mut self, size: usize, expected: u32) -> Result<Verdict, Verdict> {
        self.is_unpacked = false;
        let packed = self.kept.get(..size).ok_or(Verdict::TooLarge)?;
        if checksum(packed) != expected {
            return Err(Verdict::NotHeld);
        }
        match decompress_slice_iter_to_slice(self.image, [packed].into_iter(), true, false) {
            Ok(length) if length >= COMMAND_LINE.end => {}
            Err(TINFLStatus::HasMoreOutput) => return Err(Verdict::TooLarge),
            _ => return Err(Verdict::NotHeld),
        }
        let needed = self.image[IMAGE_SIZE_AT..].first_chunk().ok_or(Verdict::NotHeld)?;
        if u64::from_le_bytes(*needed) > self.image.len() as u64 {
            return Err(Verdict::TooLarge);
        }
        self.is_unpacked = true;
        Ok(Verdict::Done)
    }

    fn start(&mut self, command_line: &[u8]) -> Result<Verdict, Verdict> {
        if !self.is_unpacked {
            return Err(Verdict::NotHeld);
        }
        if command_line.len() >= COMMAND_LINE.len() {
            return Err(Verdict::TooLarge);
        }
        let place = &mut self.image[COMMAND_LINE];
        place.fill(0);
        place[..command_line.len()].copy_from_slice(command_line);
        Ok(Verdict::Starting(STARTING_REPEATS - 1))
    }
}
