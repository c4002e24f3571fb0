// Each bus with one of QEMU's parts on it, and each way in which a call can be refused.
#include <bare/board.h>
#include <bare/i2c.h>
#include <bare/interrupts.h>
#include <bare/screen.h>
#include <bare/spi.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static void show(const char *what, long result) {
    printf("%s: %s\n", what, result < 0 ? strerror(errno) : "ok");
}

static void ignore(void *unused) {}

static long watch(unsigned pin) {
    return (long)bare_gpio_on_edge(pin, BARE_EDGE_BOTH, ignore, NULL) - 1;
}

int main(void) {
    uint8_t limit[] = {3, 0x12, 0x80}, back[2] = {0}, identity[4] = {0x9f};
    show("absent", bare_i2c_transfer(0x49, limit, 1, back, 2));
    show("probe", bare_i2c_transfer(0x48, NULL, 0, NULL, 0));
    show("write", bare_i2c_transfer(0x48, limit, 3, NULL, 0));
    show("read", bare_i2c_transfer(0x48, limit, 1, back, 2));
    show("wide address", bare_i2c_transfer(0x90, NULL, 0, NULL, 0));
    show("flash", bare_spi_transfer(&(bare_spi_device){8, 0, 1000000}, identity, identity, 4));
    printf("%02x%02x %02x%02x%02x\n", back[0], back[1], identity[1], identity[2], identity[3]);
    show("select on a bus's pin",
         bare_spi_transfer(&(bare_spi_device){2, 0, 1000000}, back, NULL, 1));
    show("a bus's pin", bare_gpio_set_mode(10, BARE_GPIO_OUTPUT));
    show("the console's pin", bare_gpio_set_mode(14, BARE_GPIO_OUTPUT));
    bare_handler_t first = watch(17) + 1;
    show("another pin's edge", watch(18));
    show("the same pin's edge", watch(17));
    bare_handler_detach(first);
    show("once it is free", watch(17));
    show("an edge off the header", watch(40));
    show("screen", bare_screen_fill(-5, -5, 10, 10, 0xffffff));
}
