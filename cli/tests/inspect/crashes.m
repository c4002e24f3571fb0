#import <objc/NSObject.h>
#import <objc/message.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

@interface Victim : NSObject
@end

@interface Victim (Missing)
- (void)missing;
@end

static volatile int after;

@implementation Victim
- (void)fault {
    *(volatile int *)8 = 1; // fault
}
- (void)jump {
    void (*volatile nowhere)(void) = NULL;
    nowhere(); // jump
    after++;
}
- (void)inLibc {
    char *volatile nowhere = NULL;
    after = strlen(nowhere); // inLibc
}
- (void)abort {
    abort(); // abort
}
- (void)unrecognized {
    [self missing]; // unrecognized
    after++;
}
- (void)throw {
    @throw self; // throw
}
- (void)overflow {
    [self overflow]; // overflow
    after++;
}
- (void)hugeFrame {
    volatile char buffer[300000];
    buffer[0] = 1;
    abort(); // hugeFrame
}
- (void)inDealloc {
    after = -1;
    [[Victim new] release]; // inDealloc
    after++;
}
- (void)dealloc {
    if (after < 0) abort();
    [super dealloc];
}
@end

static void *provoke(void *name) {
    ((void (*)(id, SEL))objc_msgSend)([Victim new], sel_registerName(name)); // provoke
    after++;
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t thread;
    if (argc == 2) return provoke(argv[1]) != NULL;
    pthread_create(&thread, NULL, provoke, argv[1]);
    pthread_join(thread, NULL);
}
