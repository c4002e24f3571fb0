//! `<bare/screen.h>`

use core::convert::Infallible;
use core::ffi::{CStr, c_char, c_int};
use core::mem::MaybeUninit;

use bare_objc_kernel::board::{self, Canvas, Error, FONT};
use bare_objc_kernel::lock::{Mutex, lock_unless_blocked};
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::pixelcolor::{Rgb888, raw::RawU24};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, Rectangle};
use embedded_graphics::text::{Baseline, Text};

use super::report;

static CANVAS: Mutex<Option<Canvas<'static>>> = Mutex::new(None);

#[repr(C)]
struct Description {
    pixels: *mut u8,
    width: c_int,
    height: c_int,
    pitch: usize,
    pixel_size: usize,
}

fn draw<T>(
    coordinates: &[c_int],
    work: impl FnOnce(&mut Canvas<'static>) -> Result<T, Infallible>,
) -> c_int {
    let attempt = || {
        if coordinates.iter().any(|&it| i16::try_from(it).is_err()) {
            return Err(Error::Invalid("a coordinate is out of range"));
        }
        let mut canvas = lock_unless_blocked(&CANVAS).ok_or(Error::Busy("the screen"))?;
        let opened = canvas.take().map_or_else(board::screen, Ok)?;
        let Ok(_) = work(canvas.insert(opened));
        Ok(0)
    };
    report(attempt())
}

fn color(rgb: u32) -> Rgb888 {
    RawU24::new(rgb).into()
}

#[unsafe(no_mangle)]
extern "C" fn bare_screen_open(screen: &mut MaybeUninit<Description>) -> c_int {
    draw(&[], |canvas| {
        let layout = canvas.layout();
        Ok(screen.write(Description {
            pixels: canvas.bytes().as_mut_ptr(),
            width: layout.width as c_int,
            height: layout.height as c_int,
            pitch: layout.pitch,
            pixel_size: layout.pixel_size,
        }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn bare_screen_fill(x: c_int, y: c_int, width: c_int, height: c_int, rgb: u32) -> c_int {
    let area =
        Rectangle::new(Point::new(x, y), Size::new(width.max(0) as u32, height.max(0) as u32));
    draw(&[x, y, width, height], |canvas| canvas.fill_solid(&area, color(rgb)))
}

#[unsafe(no_mangle)]
extern "C" fn bare_screen_line(x0: c_int, y0: c_int, x1: c_int, y1: c_int, rgb: u32) -> c_int {
    let line = Line::new(Point::new(x0, y0), Point::new(x1, y1));
    draw(&[x0, y0, x1, y1], |canvas| {
        canvas.draw_iter(line.points().map(|point| Pixel(point, color(rgb))))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bare_screen_text(x: c_int, y: c_int, text: *const c_char, rgb: u32) -> c_int {
    // SAFETY: the caller passes a C string.
    let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
    let style = MonoTextStyle::new(&FONT, color(rgb));
    draw(&[x, y], |canvas| {
        Text::with_baseline(&text, Point::new(x, y), style, Baseline::Top).draw(canvas)
    })
}
