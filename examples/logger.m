// Reads a TMP105 thermometer on a timer, charts the readings, and keeps them on the card. Wire its
// SDA to GPIO 2 (header pin 3), its SCL to GPIO 3 (pin 5), and its address pins to ground.
//
//     bare-objc flash examples/logger.m --to /media/$USER/bootfs      for ever
//
//     mkfs.fat -C card.img 65536                                      five readings, under QEMU
//     bare-objc run --board raspi4b --card card.img --screenshot chart.png \
//         --device tmp105,address=0x48,temperature=21500 examples/logger.m -- 5

#import <Foundation/Foundation.h>
#include <bare/i2c.h>
#include <bare/screen.h>

static const char *const PATH = "temperatures.txt";

/// In degrees Celsius. Gives nil, and sets errno, if the thermometer does not answer.
static NSNumber *measure(void) {
    const uint8_t address = 0x48, temperatureRegister = 0;
    uint8_t bytes[2];
    if (bare_i2c_transfer(address, &temperatureRegister, 1, bytes, 2) < 0) { return nil; }
    return @((int16_t)(bytes[0] << 8 | bytes[1]) / 256.0);
}

static NSMutableArray<NSNumber *> *load(void) {
    NSMutableArray *readings = [NSMutableArray array];
    FILE *file = fopen(PATH, "r");
    if (!file) { return readings; }
    for (double degrees; fscanf(file, "%lf", &degrees) == 1;) { [readings addObject:@(degrees)]; }
    fclose(file);
    return readings;
}

/// The file is closed each time, so that the power may go at any moment.
static BOOL append(NSNumber *reading) {
    FILE *file = fopen(PATH, "a");
    if (!file) { return NO; }
    fprintf(file, "%.2f\n", reading.doubleValue);
    return fclose(file) == 0;
}

/// Charts the latest readings from 10 to 35 degrees, if there is a screen.
static void draw(NSArray<NSNumber *> *readings) {
    enum { MARGIN = 100, STEP = 18, COLDEST = 10, HOTTEST = 35 };
    enum { PAPER = 0x101820, GRID = 0x38444c, LABEL = 0xd0d8e0, TRACE = 0xff8000 };
    bare_screen screen;
    if (bare_screen_open(&screen) < 0) { return; }
    int right = screen.width - MARGIN, bottom = screen.height - MARGIN;
    int (^row)(double) = ^(double degrees) {
        return (int)(bottom - (degrees - COLDEST) * (bottom - MARGIN) / (HOTTEST - COLDEST));
    };

    bare_screen_fill(0, 0, screen.width, screen.height, PAPER);
    NSString *title = [NSString
        stringWithFormat:@"%.1f °C, reading %lu", readings.lastObject.doubleValue, readings.count];
    bare_screen_text(MARGIN, MARGIN / 2, title.UTF8String, LABEL);
    for (int degrees = COLDEST; degrees <= HOTTEST; degrees += 5) {
        bare_screen_line(MARGIN, row(degrees), right, row(degrees), GRID);
        bare_screen_text(MARGIN - 40, row(degrees) - 10, @(degrees).stringValue.UTF8String, LABEL);
    }
    NSUInteger shown = MIN(readings.count, (NSUInteger)(right - MARGIN) / STEP + 1);
    int x = MARGIN, lastY = 0;
    for (NSNumber *reading in
         [readings subarrayWithRange:NSMakeRange(readings.count - shown, shown)]) {
        int y = row(reading.doubleValue);
        if (x > MARGIN) { bare_screen_line(x - STEP, lastY, x, y, TRACE); }
        bare_screen_fill(x - 3, y - 3, 7, 7, TRACE);
        x += STEP, lastY = y;
    }
}

int main(int argc, char **argv) {
    NSMutableArray<NSNumber *> *readings = load();
    printf("found %lu earlier readings\n", readings.count);
    __block long wanted = argc > 1 ? atol(argv[1]) : LONG_MAX;

    static dispatch_source_t timer;
    timer = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, dispatch_get_main_queue());
    dispatch_source_set_timer(timer, DISPATCH_TIME_NOW, NSEC_PER_SEC / 2, 0);
    dispatch_source_set_event_handler(timer, ^{
        NSNumber *reading = measure();
        if (!reading || !append(reading)) {
            perror(reading ? PATH : "the thermometer");
            exit(1);
        }
        printf("%.1f °C\n", reading.doubleValue);
        [readings addObject:reading];
        draw(readings);
        if (--wanted <= 0) { exit(0); }
    });
    dispatch_resume(timer);
    dispatch_main();
}
