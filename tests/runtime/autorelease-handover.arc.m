// A plain autorelease that returns straight into ARC code is handed over and never enters the pool.
#import <objc/NSObject.h>
#import <objc/message.h>
#import <objc/runtime.h>
#include <stdio.h>

static int alive;

@interface Ticket : NSObject
@end
@implementation Ticket
- (instancetype)init {
    alive++;
    return self;
}
- (void)dealloc {
    alive--;
}
@end

// Called through pointers, each stands for a manually counted getter that ends in a tail call.
extern void autoreleaseFunction(void) __asm__("objc_autorelease");
extern void loadWeakFunction(void) __asm__("objc_loadWeak");
static id (*volatile giveAway)(void *) = (id(*)(void *))autoreleaseFunction;
static id (*volatile readWeak)(void *) = (id(*)(void *))loadWeakFunction;
static id (*volatile sendTo)(void *, SEL) = (id(*)(void *, SEL))objc_msgSend;

#define OWNED(object) ((__bridge_retained void *)(object))
#define RECEIVE(call) \
    { \
        __attribute__((objc_precise_lifetime)) id received = call; \
        (void)received; \
    }

__attribute__((noinline)) static void peek(void *slot) { RECEIVE(readWeak(slot)); }

int main(void) {
    @autoreleasepool {
        RECEIVE(giveAway(OWNED([Ticket new])));
        printf("alive after objc_autorelease: %d\n", alive);
    }
    @autoreleasepool {
        RECEIVE(sendTo(OWNED([Ticket new]), sel_registerName("autorelease")));
        printf("alive after -autorelease: %d\n", alive);
    }
    @autoreleasepool {
        {
            __attribute__((objc_precise_lifetime)) id owner = [Ticket new];
            __weak id watcher = owner;
            peek((void *)&watcher);
        }
        printf("alive after objc_loadWeak: %d\n", alive);
    }
}
