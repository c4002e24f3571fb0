// Pins, delays, device memory and reboot. All of it may be used in an interrupt handler.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    BARE_GPIO_INPUT,
    BARE_GPIO_INPUT_PULL_UP,
    BARE_GPIO_INPUT_PULL_DOWN,
    BARE_GPIO_OUTPUT,
} bare_gpio_mode;

// A pin goes by its GPIO number, not by its place on the header. Each of these three returns -1,
// with errno ENODEV, if the board has no such pin. QEMU's virt has none.

/// Returns 0, or -1 with errno EBUSY if the console, a bus or the card has the pin.
int bare_gpio_set_mode(unsigned pin, bare_gpio_mode mode);
/// Sets the level that the pin drives as an output. Returns 0.
int bare_gpio_write(unsigned pin, bool high);
/// Returns 1 if the pin is high, and 0 if it is low.
int bare_gpio_read(unsigned pin);

/// Spins for at least this long. A thread that can sleep should call usleep instead.
void bare_delay_us(uint64_t microseconds);

/// Maps a device's registers for good. Returns NULL if they overlap RAM, or there is no room.
volatile void *bare_map_device(uint64_t physical, size_t size);

/// The cores' clock rate, as a Raspberry Pi's firmware measures it, or 0 where nothing does.
uint32_t bare_cpu_hertz(void);

/// Sends any buffered output, and resets the board. Under `bare-objc run`, the status is 0.
__attribute__((noreturn)) void bare_reboot(void);

#ifdef __cplusplus
}
#endif
