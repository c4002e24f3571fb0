// run: --icount --cores 1
// A cached send, and a cached "does not respond", cost about the same for any pattern of selectors.
#include "check.h"
#include <time.h>

enum { MOST = 10000 };
static SEL present[MOST], absent[MOST];

static void nothing(id self, SEL selector) {}

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000L + time.tv_nsec;
}

/// Each byte of a name moves the next selector on, so `spacing` bytes lie between two.
static SEL fresh(int spacing) {
    static int serial;
    char name[spacing];
    snprintf(name, spacing, "%0*d", spacing - 1, serial++);
    return sel_registerName(name);
}

typedef struct {
    long send, ask;
} Costs;

static Costs costs(int count, int spacing, int batch) {
    Class cls = objc_allocateClassPair([NSObject class], sel_getName(fresh(16)), 0);
    objc_registerClassPair(cls);
    unsigned seed = 1;
    for (int i = 0; i < count; i++) {
        if (i % batch == 0)
            for (int gap = ((seed = seed * 1664525 + 1013904223) >> 8) % batch; gap; gap--)
                fresh(16);
        class_addMethod(cls, present[i] = fresh(spacing), (IMP)nothing, "v@:");
    }
    for (int i = 0; i < count; i++) absent[i] = fresh(spacing);
    id object = [cls new];
    Costs each;
    for (int pass = 0; pass < 2; pass++) {
        long start = now();
        for (int n = 0, i = 0; n < MOST; n++, i = i + 1 < count ? i + 1 : 0)
            ((void (*)(id, SEL))objc_msgSend)(object, present[i]);
        long middle = now();
        for (int n = 0, i = 0; n < MOST; n++, i = i + 1 < count ? i + 1 : 0)
            [object respondsToSelector:absent[i]];
        each = (Costs){(middle - start) / MOST, (now() - middle) / MOST};
    }
    return each;
}

static void no_pattern_costs_twice_the_best(void) {
    Costs best = costs(1, 16, 1);
    int patterns[][3] = {{MOST, 16, MOST}, {MOST, 16, 1000}, {MOST, 16, 7},  {8190, 64, 1},
                         {4000, 256, 1},   {255, 4096, 1},   {4090, 256, 9}, {8100, 128, 1},
                         {8100, 48, 5},    {4000, 192, 1}};
    for (int i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        Costs each = costs(patterns[i][0], patterns[i][1], patterns[i][2]);
        CHECK(each.send < 2 * best.send && each.ask < 2 * best.ask);
    }
}

int main(void) {
    RUN(no_pattern_costs_twice_the_best);
    return failures != 0;
}
