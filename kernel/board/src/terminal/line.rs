//! A line discipline: what a terminal's keys do before a program reads them.

use arrayvec::ArrayVec;

/// A line that grows to this many bytes is passed on as it is.
pub const LONGEST_LINE: usize = 1024;

const CONTROL_D: u8 = 0x04;
const BACKSPACE: u8 = 0x08;
const CONTROL_U: u8 = 0x15;
const CONTROL_W: u8 = 0x17;
const ESCAPE: u8 = 0x1b;
const DELETE: u8 = 0x7f;

/// Gathers keys into lines.
#[derive(Default)]
pub struct LineEditor {
    line: ArrayVec<u8, LONGEST_LINE>,
    after: After,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum After {
    #[default]
    Key,
    Return,
    Escape,
    /// The start of what an arrow or a function key sends.
    Sequence,
}

impl LineEditor {
    /// One with nothing typed.
    pub const fn new() -> Self {
        Self { line: ArrayVec::new_const(), after: After::Key }
    }

    /// Takes a key, and gives `echo` what to show. Gives the line if that ends it. An empty one is
    /// the end of the file.
    pub fn press(
        &mut self,
        key: u8,
        mut echo: impl FnMut(&[u8]),
    ) -> Option<ArrayVec<u8, LONGEST_LINE>> {
        match (core::mem::take(&mut self.after), key) {
            (After::Return, b'\n') => {}
            (After::Escape, b'[' | b'O') | (After::Sequence, 0x20..0x40) => {
                self.after = After::Sequence
            }
            (After::Sequence, 0x40..DELETE) => {}
            (_, ESCAPE) => self.after = After::Escape,
            (_, CONTROL_D) => return Some(self.line.take()),
            (_, BACKSPACE | DELETE) => self.erase(&mut echo),
            (_, CONTROL_U) => self.erase_while(|_| true, &mut echo),
            (_, CONTROL_W) => {
                self.erase_while(u8::is_ascii_whitespace, &mut echo);
                self.erase_while(|byte| !byte.is_ascii_whitespace(), &mut echo);
            }
            (_, b'\r' | b'\n') => {
                self.after = if key == b'\r' { After::Return } else { After::Key };
                self.line.push(b'\n');
                echo(b"\n");
                return Some(self.line.take());
            }
            (_, b'\t' | b' '..) => {
                self.line.push(key);
                // One cell, so that it can be erased like any other.
                echo(&[key.max(b' ')]);
            }
            _ => {}
        }
        self.line.is_full().then(|| self.line.take())
    }

    /// Erases one character, of however many bytes.
    fn erase(&mut self, echo: &mut impl FnMut(&[u8])) {
        if !self.line.is_empty() {
            while self.line.pop().is_some_and(|byte| byte & 0xc0 == 0x80) {}
            echo(b"\x08 \x08");
        }
    }

    fn erase_while(&mut self, is_unwanted: impl Fn(&u8) -> bool, echo: &mut impl FnMut(&[u8])) {
        while self.line.last().is_some_and(&is_unwanted) {
            self.erase(echo);
        }
    }
}
