// run: --board raspi3b
#include <bare/board.h>
#include <bare/interrupts.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

// The Pi 3's system timer, whose first free channel raises GPU interrupt 1.
enum { TIMER = 0x3f003000, STATUS = 0, COUNT = 1, COMPARE_1 = 4, LINE = 1 };

static volatile uint32_t *timer;
static atomic_int interrupts;

static void on_timer(void *unused) {
    timer[STATUS] = 1 << LINE;
    interrupts++;
}

static long microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(void) {
    bare_gpio_set_mode(17, BARE_GPIO_OUTPUT);
    bare_gpio_set_mode(47, BARE_GPIO_OUTPUT);
    for (int high = 1; high >= 0; high--) {
        bare_gpio_write(17, high);
        bare_gpio_write(47, !high);
        printf("levels: %d %d\n", bare_gpio_read(17), bare_gpio_read(47));
    }
    printf("no such pin: %d %d %d\n", bare_gpio_set_mode(54, BARE_GPIO_INPUT),
           bare_gpio_write(54, true), bare_gpio_read(-1));
    printf("no such mode: %d\n", bare_gpio_set_mode(17, (bare_gpio_mode)4));

    long before = microseconds();
    bare_delay_us(2000);
    printf("delayed: %d\n", microseconds() - before >= 2000);

    printf("refused: %d %d %d\n", !bare_map_device(0x100000, 4), !bare_map_device(-8, 16),
           !bare_map_device(TIMER, SIZE_MAX / 2));
    timer = bare_map_device(TIMER, 28);
    bare_interrupt_attach(LINE, on_timer, NULL);
    while (!interrupts) {
        timer[COMPARE_1] = timer[COUNT] + 1000;
        bare_delay_us(5000);
    }
    printf("interrupted\nrebooting");
    bare_reboot();
}
