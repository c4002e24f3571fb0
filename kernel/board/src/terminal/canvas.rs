//! Pixels to draw on.

use core::convert::Infallible;
use core::ops::Range;

use embedded_graphics::mono_font::{MonoFont, iso_8859_1::FONT_10X20};
use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use crate::drivers::mailbox::Framebuffer;

/// The console's font: Latin-1, in cells of 10 by 20 pixels.
pub const FONT: MonoFont<'_> = FONT_10X20;

/// A framebuffer, as a target for `embedded-graphics`. What falls outside it is left out.
pub struct Canvas<'a> {
    pixels: &'a mut [u8],
    layout: Framebuffer,
}

impl<'a> Canvas<'a> {
    /// Gives `None` unless `pixels` are the whole of `layout`, at 2, 3 or 4 bytes each.
    pub fn new(pixels: &'a mut [u8], layout: Framebuffer) -> Option<Self> {
        let fits =
            pixels.len() == layout.size() && layout.width * layout.pixel_size <= layout.pitch;
        (fits && (2..=4).contains(&layout.pixel_size)).then_some(Self { pixels, layout })
    }

    /// How the pixels are arranged.
    pub fn layout(&self) -> Framebuffer {
        self.layout
    }

    /// The pixels, top row first. Two bytes are RGB565, and more are blue, green and red.
    pub fn bytes(&mut self) -> &mut [u8] {
        self.pixels
    }

    /// Copies these rows of pixels to the top.
    pub(super) fn raise(&mut self, rows: Range<usize>) {
        self.pixels.copy_within(rows.start * self.layout.pitch..rows.end * self.layout.pitch, 0);
    }

    /// Paints part of a row.
    fn paint(&mut self, start: Point, count: usize, color: Rgb888) {
        let Framebuffer { pitch, pixel_size, .. } = self.layout;
        let start = start.y as usize * pitch + start.x as usize * pixel_size;
        let run = &mut self.pixels[start..][..count * pixel_size];
        match pixel_size {
            2 => run.as_chunks_mut().0.fill(Rgb565::from(color).into_storage().to_le_bytes()),
            3 => run.as_chunks_mut().0.fill([color.b(), color.g(), color.r()]),
            _ => run.as_chunks_mut().0.fill([color.b(), color.g(), color.r(), 0xff]),
        }
    }
}

impl OriginDimensions for Canvas<'_> {
    fn size(&self) -> Size {
        Size::new(self.layout.width as u32, self.layout.height as u32)
    }
}

impl DrawTarget for Canvas<'_> {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let size = self.size();
        for Pixel(point, color) in pixels {
            if (point.x as u32) < size.width && (point.y as u32) < size.height {
                self.paint(point, 1, color);
            }
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: Rgb888) -> Result<(), Infallible> {
        let area = area.intersection(&self.bounding_box());
        for y in area.rows().filter(|_| !area.is_zero_sized()) {
            self.paint(Point::new(area.top_left.x, y), area.size.width as usize, color);
        }
        Ok(())
    }
}
