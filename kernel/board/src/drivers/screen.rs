//! A text console on a framebuffer.
//!
//! It is white on black, which is all ones and all zeros in every pixel format.

use embedded_graphics::Pixel;
use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_10X20 as FONT};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, OriginDimensions, Point, Size};
use embedded_graphics::text::{Baseline, renderer::TextRenderer};

use super::mailbox::Framebuffer;

const CELL_WIDTH: usize = FONT.character_size.width as usize;
const CELL_HEIGHT: usize = FONT.character_size.height as usize;
const TAB: usize = 8;

/// Shows UTF-8 text, and passes over terminal escape sequences.
pub struct Screen<'a> {
    parser: vte::Parser<0>,
    page: Page<'a>,
}

struct Page<'a> {
    pixels: &'a mut [u8],
    layout: Framebuffer,
    column: usize,
    row: usize,
}

impl<'a> Screen<'a> {
    /// Clears `pixels`, which are the whole of `layout`. Gives `None` if no letter would fit.
    pub fn new(pixels: &'a mut [u8], layout: Framebuffer) -> Option<Self> {
        pixels.fill(0);
        let page = Page { pixels, layout, column: 0, row: 0 };
        (page.columns() > 0 && page.rows() > 0).then(|| Self { parser: Default::default(), page })
    }

    /// Adds text. A character may be split between calls.
    pub fn write(&mut self, bytes: &[u8]) {
        self.parser.advance(&mut self.page, bytes);
    }
}

impl Page<'_> {
    fn columns(&self) -> usize {
        self.layout.width / CELL_WIDTH
    }

    fn rows(&self) -> usize {
        self.layout.height / CELL_HEIGHT
    }

    fn new_line(&mut self) {
        self.column = 0;
        self.row += 1;
        if self.row == self.rows() {
            // A quarter of the screen at once, as a framebuffer is uncached and slow to read.
            let gone = self.rows().div_ceil(4);
            self.row -= gone;
            let row_size = CELL_HEIGHT * self.layout.pitch;
            self.pixels.copy_within(gone * row_size..(gone + self.row) * row_size, 0);
            self.pixels[self.row * row_size..].fill(0);
        }
    }
}

impl vte::Perform for Page<'_> {
    fn print(&mut self, character: char) {
        if self.column >= self.columns() {
            self.new_line();
        }
        let mut style = MonoTextStyle::new(&FONT, BinaryColor::On);
        style.background_color = Some(BinaryColor::Off);
        let corner = Point::new((self.column * CELL_WIDTH) as i32, (self.row * CELL_HEIGHT) as i32);
        let mut utf8 = [0; 4];
        let Ok(_) =
            style.draw_string(character.encode_utf8(&mut utf8), corner, Baseline::Top, self);
        self.column += 1;
    }

    fn execute(&mut self, control: u8) {
        match control {
            b'\n' => self.new_line(),
            b'\r' => self.column = 0,
            b'\t' => self.column = (self.column + 1).next_multiple_of(TAB),
            b'\x08' => self.column = self.column.saturating_sub(1),
            _ => {}
        }
    }
}

impl OriginDimensions for Page<'_> {
    fn size(&self) -> Size {
        Size::new(self.layout.width as u32, self.layout.height as u32)
    }
}

impl DrawTarget for Page<'_> {
    type Color = BinaryColor;
    type Error = core::convert::Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Self::Error> {
        let Framebuffer { pitch, pixel_size, .. } = self.layout;
        for Pixel(Point { x, y }, color) in pixels {
            let start = y as usize * pitch + x as usize * pixel_size;
            self.pixels[start..][..pixel_size].fill(if color.is_on() { 0xff } else { 0 });
        }
        Ok(())
    }
}
