// Blinks an LED. A timer's interrupt handler hands each tick to a queue, where code may block.
// Wire the LED from GPIO 17 (header pin 11), through 330 ohms, to ground.
//
//     bare-objc flash examples/blinker.m --to /media/$USER/bootfs     for ever
//     bare-objc run --board raspi3b examples/blinker.m -- 3           for three seconds

#include <bare/board.h>
#include <bare/interrupts.h>
#include <dispatch/dispatch.h>
#include <objc/NSObject.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const unsigned LED = 17;
static const uint64_t HALF_A_SECOND = 500000000;

/// Blinks for as long as it lives.
@interface Blinker : NSObject
/// Gives nil if the board has no such pin.
- (instancetype)initWithPin:(unsigned)pin nanoseconds:(uint64_t)interval;
@end

@implementation Blinker {
    unsigned _pin;
    bare_handler_t _timer;
}

- (instancetype)initWithPin:(unsigned)pin nanoseconds:(uint64_t)interval {
    if (bare_gpio_set_mode(pin, BARE_GPIO_OUTPUT) < 0 || !(self = [super init])) { return nil; }
    _pin = pin;
    __weak Blinker *blinker = self; // or the timer would keep it alive
    dispatch_queue_t queue = dispatch_queue_create("blinker", DISPATCH_QUEUE_SERIAL);
    _timer = bare_timer_every_block(interval, ^{ dispatch_async(queue, ^{ [blinker toggle]; }); });
    return self;
}

/// Runs on the queue, so it may wait for a lock, as an interrupt handler may not.
- (void)toggle {
    @synchronized(self) {
        bare_gpio_write(_pin, !bare_gpio_read(_pin));
        puts(bare_gpio_read(_pin) ? "on" : "off");
    }
}

- (void)dealloc {
    if (bare_handler_detach(_timer)) { bare_gpio_write(_pin, false); }
}

@end

int main(int argc, char **argv) {
    __attribute__((objc_precise_lifetime)) Blinker *blinker =
        [[Blinker alloc] initWithPin:LED nanoseconds:HALF_A_SECOND];
    if (!blinker) {
        fprintf(stderr, "this board has no GPIO %u: try --board raspi3b\n", LED);
        return 1;
    }
    for (int seconds = 0; argc < 2 || seconds < atoi(argv[1]); seconds++) { sleep(1); }
    return 0;
}
