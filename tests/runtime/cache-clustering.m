// run: --icount --cores 1
// The cost of a cached send does not grow with the number of methods that a class has.
#import <objc/NSObject.h>
#import <objc/message.h>
#import <objc/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000L + time.tv_nsec;
}

static void nothing(id self, SEL selector) {}

static SEL fresh(void) {
    static int serial;
    char name[16];
    snprintf(name, sizeof name, "m%d", serial++);
    return sel_registerName(name);
}

// The class gets its selectors in ten batches, with other selectors registered in between.
static long cost(const char *name, int count) {
    Class class = objc_allocateClassPair([NSObject class], name, 0);
    objc_registerClassPair(class);
    SEL *selectors = malloc(count * sizeof *selectors);
    unsigned seed = 1;
    for (int i = 0; i < count; i++) {
        if (i % (count / 10) == 0)
            for (int gap = ((seed = seed * 1664525 + 1013904223) >> 8) % count; gap > 0; gap--)
                fresh();
        class_addMethod(class, selectors[i] = fresh(), (IMP)nothing, "v@:");
    }
    id object = [class new];
    long start = 0;
    for (int pass = 0; pass < 2; pass++) {
        start = now();
        for (int i = 0; i < count; i++) ((void (*)(id, SEL))objc_msgSend)(object, selectors[i]);
    }
    return (now() - start) / count;
}

int main(void) {
    long small = cost("Small", 300), large = cost("Large", 3000);
    fprintf(stderr, "%ld, %ld per send\n", small, large);
    puts(large < 3 * small ? "flat" : "grows");
}
