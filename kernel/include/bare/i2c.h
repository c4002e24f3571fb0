// The I²C bus of a Pi 3 or 4: data on GPIO 2 (header pin 3), and clock on GPIO 3 (pin 5).
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Writes to the device at a 7-bit address, then reads from it after a repeated start. Either
/// length may be 0; with both 0 it only asks whether the device is there. Returns 0, or -1 with
/// errno:
///   ENXIO      nothing answered
///   ETIMEDOUT  the device, or the bus, is stuck
///   ENODEV     the board has no I²C that bare-objc can drive
///   EBUSY      the program uses one of the pins, or the caller is a handler and a thread has the
///   bus EINVAL     the address or the rate is out of range, or a length exceeds 65,535
int bare_i2c_transfer(uint8_t address, const void *write, size_t write_length, void *read,
                      size_t read_length);

/// Sets the highest rate for later transfers, from 10,000 to 1,000,000. It starts at 100,000.
void bare_i2c_set_hertz(uint32_t hertz);

#ifdef __cplusplus
}
#endif
