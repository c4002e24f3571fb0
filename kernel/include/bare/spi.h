// The SPI bus of a Pi 3 or 4: data in on GPIO 9, data out on GPIO 10, and clock on GPIO 11.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BARE_SPI_NO_SELECT = -1 };

typedef struct {
    /// The GPIO that is held low for each transfer: usually 8 or 7, and may be any that is free.
    int select;
    /// From 0 to 3: twice the clock's polarity, plus its phase.
    unsigned mode;
    /// The highest rate.
    uint32_t hertz;
} bare_spi_device;

/// Sends `length` bytes and receives as many. With no `write` it sends zeroes, and with no `read`
/// it keeps nothing. They may be the same buffer. Returns 0, or -1 with errno:
///   ENODEV     the board has no SPI that bare-objc can drive, or no such pin
///   EBUSY      a pin has another job, or the caller is a handler and a thread has the bus
///   EINVAL     the mode or the rate is out of range
///   ETIMEDOUT  the controller is stuck
int bare_spi_transfer(const bare_spi_device *device, const void *write, void *read, size_t length);

#ifdef __cplusplus
}
#endif
