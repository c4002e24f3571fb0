// A block says what it captures, with helpers in its descriptor or without.
#include <Block_private.h>
#import <objc/NSObject.h>
#include <stdio.h>

static void show(const char *name, id block) {
    void *address = (__bridge void *)block;
    unsigned long layout = (unsigned long)_Block_extended_layout(address);
    printf("%s: %s, %zu bytes, layout %03lx, old layout %d, deallocating %d\n", name,
           _Block_signature(address), Block_size(address), layout < 0x1000 ? layout : 0,
           !!_Block_layout(address), _Block_isDeallocating(address));
}

int main(void) {
    id strong = [NSObject new];
    __weak id weak = strong;
    __block int shared = 0;
    show("global", ^{});
    show("captures", ^int(char c) { return c + shared + (strong == weak); });
}
