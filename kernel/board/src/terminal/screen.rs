//! A text console on a canvas.

use core::ops::Range;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::pixelcolor::{Rgb888, raw::RawU24};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Baseline, renderer::TextRenderer};

use super::canvas::{Canvas, FONT};
use crate::drivers::mailbox::Framebuffer;

const CELL: Size = FONT.character_size;
const TAB: usize = 8;

/// The eight colours of ECMA-48, and their bright forms.
const PALETTE: [u32; 16] = [
    0x000000, 0xcd3131, 0x0dbc79, 0xe5e510, 0x2472c8, 0xbc3fbc, 0x11a8cd, 0xe5e5e5, //
    0x666666, 0xf14c4c, 0x23d18b, 0xf5f543, 0x3b8eea, 0xd670d6, 0x29b8db, 0xffffff,
];

/// Shows UTF-8 text. It obeys the escape sequences that clear, move the cursor and set colours, and
/// passes over the others.
pub struct Screen<'a> {
    parser: vte::Parser<0>,
    page: Page<'a>,
}

struct Page<'a> {
    canvas: Canvas<'a>,
    /// It may be one past the last, where the next letter starts a new line.
    column: usize,
    row: usize,
    saved: (usize, usize),
    style: Style,
}

#[derive(Clone, Copy)]
struct Style {
    ink: Rgb888,
    paper: Rgb888,
    is_reversed: bool,
}

const PLAIN: Style = Style { ink: Rgb888::WHITE, paper: Rgb888::BLACK, is_reversed: false };

impl<'a> Screen<'a> {
    /// Clears `pixels`, which are the whole of `layout`. Gives `None` if no letter would fit.
    pub fn new(pixels: &'a mut [u8], layout: Framebuffer) -> Option<Self> {
        pixels.fill(0);
        let canvas = Canvas::new(pixels, layout)?;
        let page = Page { canvas, column: 0, row: 0, saved: (0, 0), style: PLAIN };
        (page.columns() > 0 && page.rows() > 0).then(|| Self { parser: Default::default(), page })
    }

    /// Adds text. A character or a sequence may be split between calls.
    pub fn write(&mut self, bytes: &[u8]) {
        self.parser.advance(&mut self.page, bytes);
    }
}

impl Page<'_> {
    fn columns(&self) -> usize {
        (self.canvas.size().width / CELL.width) as usize
    }

    fn rows(&self) -> usize {
        (self.canvas.size().height / CELL.height) as usize
    }

    fn new_line(&mut self) {
        self.column = 0;
        self.row += 1;
        if self.row == self.rows() {
            // A quarter of the screen at once, as a framebuffer is uncached and slow to read.
            let (gone, height) = (self.rows().div_ceil(4), CELL.height as usize);
            self.canvas.raise(gone * height..self.row * height);
            self.row -= gone;
            self.erase(0..self.columns(), self.row..self.rows());
        }
    }

    fn move_to(&mut self, column: usize, row: usize) {
        (self.column, self.row) = (column.min(self.columns() - 1), row.min(self.rows() - 1));
    }

    fn erase(&mut self, columns: Range<usize>, rows: Range<usize>) {
        let size = Size::new(columns.len() as u32, rows.len() as u32).component_mul(CELL);
        let area = Rectangle::new(corner(columns.start, rows.start), size);
        let Ok(()) = self.canvas.fill_solid(&area, self.style.paper);
    }

    /// Erases from the cursor to the end, from the start to the cursor, or all, of these rows.
    fn erase_part(&mut self, part: u16, rows: Range<usize>) {
        let (columns, row) = (self.columns(), self.row);
        let (in_row, others) = match part {
            0 => (self.column..columns, row + 1..rows.end),
            1 => (0..columns.min(self.column + 1), rows.start..row),
            2 => (0..0, rows),
            _ => return,
        };
        self.erase(in_row, row..row + 1);
        self.erase(0..columns, others);
    }
}

fn corner(column: usize, row: usize) -> Point {
    Point::new(column as i32 * CELL.width as i32, row as i32 * CELL.height as i32)
}

impl Style {
    fn apply(&mut self, mut codes: impl Iterator<Item = u16>) {
        while let Some(code) = codes.next() {
            match code {
                0 => *self = PLAIN,
                7 | 27 => self.is_reversed = code == 7,
                30..=37 => self.ink = numbered(code - 30),
                38 => self.ink = extended(&mut codes).unwrap_or(self.ink),
                39 => self.ink = PLAIN.ink,
                40..=47 => self.paper = numbered(code - 40),
                48 => self.paper = extended(&mut codes).unwrap_or(self.paper),
                49 => self.paper = PLAIN.paper,
                90..=97 => self.ink = numbered(code - 90 + 8),
                100..=107 => self.paper = numbered(code - 100 + 8),
                _ => {}
            }
        }
    }
}

fn extended(codes: &mut impl Iterator<Item = u16>) -> Option<Rgb888> {
    match codes.next()? {
        2 => Some(Rgb888::new(codes.next()? as u8, codes.next()? as u8, codes.next()? as u8)),
        5 => codes.next().map(numbered),
        _ => None,
    }
}

/// One of xterm's 256 colours: the palette, a cube of side six, then greys.
fn numbered(number: u16) -> Rgb888 {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    match number as u8 {
        index @ ..16 => RawU24::new(PALETTE[usize::from(index)]).into(),
        index @ 16..232 => {
            let cube = index - 16;
            Rgb888::new(level(cube / 36), level(cube / 6 % 6), level(cube % 6))
        }
        index => {
            let grey = 8 + 10 * (index - 232);
            Rgb888::new(grey, grey, grey)
        }
    }
}

impl vte::Perform for Page<'_> {
    fn print(&mut self, character: char) {
        if self.column >= self.columns() {
            self.new_line();
        }
        let Style { ink, paper, is_reversed } = self.style;
        let (ink, paper) = if is_reversed { (paper, ink) } else { (ink, paper) };
        let mut style = MonoTextStyle::new(&FONT, ink);
        style.background_color = Some(paper);
        let (mut utf8, corner) = ([0; 4], corner(self.column, self.row));
        let Ok(_) = style.draw_string(
            character.encode_utf8(&mut utf8),
            corner,
            Baseline::Top,
            &mut self.canvas,
        );
        self.column += 1;
    }

    fn execute(&mut self, control: u8) {
        match control {
            b'\n' => self.new_line(),
            b'\r' => self.column = 0,
            b'\t' => self.column = (self.column + 1).next_multiple_of(TAB).min(self.columns()),
            b'\x08' => self.column = self.column.saturating_sub(1),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &vte::Params, marks: &[u8], is_cut: bool, action: char) {
        if is_cut || !marks.is_empty() {
            return;
        }
        let codes = || parameters.iter().flatten().copied();
        let code = |index| codes().nth(index).unwrap_or(0);
        let (first, second) = (usize::from(code(0).max(1)), usize::from(code(1).max(1)));
        let (column, row) = (self.column, self.row);
        match action {
            'A' => self.move_to(column, row.saturating_sub(first)),
            'B' => self.move_to(column, row + first),
            'C' => self.move_to(column + first, row),
            'D' => self.move_to(column.saturating_sub(first), row),
            'E' => self.move_to(0, row + first),
            'F' => self.move_to(0, row.saturating_sub(first)),
            'G' => self.move_to(first - 1, row),
            'H' | 'f' => self.move_to(second - 1, first - 1),
            'J' => self.erase_part(code(0), 0..self.rows()),
            'K' => self.erase_part(code(0), row..row + 1),
            'm' => self.style.apply(codes()),
            's' => self.saved = (column, row),
            'u' => (self.column, self.row) = self.saved,
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, marks: &[u8], _is_cut: bool, action: u8) {
        match (marks, action) {
            ([], b'7') => self.saved = (self.column, self.row),
            ([], b'8') => (self.column, self.row) = self.saved,
            ([], b'c') => {
                (self.column, self.row, self.style) = (0, 0, PLAIN);
                self.erase(0..self.columns(), 0..self.rows());
            }
            _ => {}
        }
    }
}
