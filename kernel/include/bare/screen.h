// Pixels on a Raspberry Pi's screen. The first call clears it, and the console stops writing there.
//
// A colour is 0xRRGGBB, and the origin is at the top left. What falls outside the screen is left
// out. Each call returns 0, or -1 with errno: ENODEV if there is no screen, EINVAL for a coordinate
// beyond ±32,767, and EBUSY in a handler while a thread is drawing.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    /// The top row. A pixel of two bytes is RGB565, and a larger one is blue, green and red.
    void *pixels;
    int width, height;
    /// The bytes from one row to the next, and those in a pixel.
    size_t pitch, pixel_size;
} bare_screen;

/// Describes the screen. What is stored in its pixels shows at once.
int bare_screen_open(bare_screen *screen);
int bare_screen_fill(int x, int y, int width, int height, uint32_t colour);
int bare_screen_line(int x0, int y0, int x1, int y1, uint32_t colour);
/// Draws UTF-8 text from its top left corner. The font has Latin-1, in cells of 10 by 20.
int bare_screen_text(int x, int y, const char *text, uint32_t colour);

#ifdef __cplusplus
}
#endif
