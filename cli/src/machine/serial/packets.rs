//! A running program's packets, out of the frames that guard them on the line, and answers to it.
//!
//! The program numbers its frames, and repeats a question until it hears the answer. Damaged output
//! is not sent again, but it is never shown, and the loss is reported.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};

use bare_objc_loader::{ANSWER, Frame};

use crate::machine::protocol::{STDERR, packet};

/// What the two directions share.
pub struct Exchange<W> {
    port: W,
    /// The number of the next new frame.
    expected: u32,
    /// The answer to the frame before that, if it has had one.
    last_answer: Vec<u8>,
    pub lost: u32,
}

impl<W> Exchange<W> {
    pub fn new(port: W) -> RefCell<Self> {
        RefCell::new(Self { port, expected: 0, last_answer: Vec::new(), lost: 0 })
    }
}

/// Reads as QEMU's pipe does.
pub struct Packets<'a, R, W> {
    line: R,
    exchange: &'a RefCell<Exchange<W>>,
    ready: VecDeque<u8>,
}

impl<'a, R: BufRead, W: Write> Packets<'a, R, W> {
    pub fn new(line: R, exchange: &'a RefCell<Exchange<W>>) -> Self {
        Self { line, exchange, ready: VecDeque::new() }
    }

    fn take_in(&mut self, piece: &[u8]) -> io::Result<()> {
        let exchange = &mut *self.exchange.borrow_mut();
        match Frame::open(&mut piece.to_vec()) {
            Some((frame, _)) if frame.number >= exchange.expected => {
                if frame.number > exchange.expected {
                    exchange.lost += frame.number - exchange.expected;
                    self.ready.extend(packet(
                        STDERR,
                        b"bare-objc: some output was damaged on the line here\n",
                    ));
                }
                (exchange.expected, exchange.last_answer) = (frame.number + 1, Vec::new());
                self.ready.extend(packet(frame.kind, frame.bytes));
            }
            Some(_) => exchange.port.write_all(&exchange.last_answer)?,
            // Such as the firmware's log. Every frame has control bytes near its start.
            None if piece
                .iter()
                .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) =>
            {
                self.ready.extend(piece.chunks(1024).flat_map(|text| packet(STDERR, text)));
            }
            None => {}
        }
        Ok(())
    }
}

impl<R: BufRead, W: Write> Read for Packets<'_, R, W> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut piece = Vec::new();
        while self.ready.is_empty() && self.line.read_until(0, &mut piece)? > 0 {
            self.take_in(piece.strip_suffix(&[0]).unwrap_or(&piece))?;
            piece.clear();
        }
        self.ready.read(buffer)
    }
}

/// Each write is one whole answer, to the latest frame.
pub struct Answers<'a, W>(pub &'a RefCell<Exchange<W>>);

impl<W: Write> Write for Answers<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let exchange = &mut *self.0.borrow_mut();
        let frame = Frame { kind: ANSWER, number: exchange.expected.wrapping_sub(1), bytes };
        exchange.last_answer = frame.seal(&mut vec![0; Frame::room_for(bytes.len())]).0.into();
        exchange.port.write_all(&exchange.last_answer).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(kind: u8, number: u32, bytes: &[u8]) -> Vec<u8> {
        Frame { kind, number, bytes }.seal(&mut [0; 64]).0.into()
    }

    #[test]
    fn damage_is_reported_and_never_shown() {
        let mut broken = frame(1, 1, b"lost");
        broken.splice(8..8, *b"firmware");
        let line = [frame(1, 0, b"one"), b"log\r\n".into(), broken, frame(1, 2, b"two")].concat();
        let (exchange, mut read) = (Exchange::new(Vec::new()), Vec::new());
        Packets::new(&line[..], &exchange).read_to_end(&mut read).unwrap();
        let notice = packet(STDERR, b"bare-objc: some output was damaged on the line here\n");
        assert_eq!(
            read,
            [packet(1, b"one"), packet(STDERR, b"log\r\n"), notice, packet(1, b"two")].concat()
        );
        assert_eq!(exchange.borrow().lost, 1);
    }

    #[test]
    fn a_repeated_question_gets_the_same_answer_and_takes_no_more_input() {
        let (line, exchange) = (frame(5, 0, &[0]).repeat(2), Exchange::new(Vec::new()));
        let mut packets = Packets::new(&line[..], &exchange);
        packets.read_exact(&mut [0; 5]).unwrap();
        Answers(&exchange).write_all(b"\x01\x00x").unwrap();
        assert_eq!(packets.read(&mut [0]).unwrap(), 0);
        assert_eq!(exchange.borrow().port, frame(ANSWER, 0, b"\x01\x00x").repeat(2));
    }
}
