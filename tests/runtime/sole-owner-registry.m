// run: --icount --cores 1 --env BARE_TIME_SLICE_US=20
// A registry holds an object without owning it, and dealloc takes it out under the registry's lock.
// Under that lock another thread may try for a reference: it gets nil, or an object that stays
// alive.
#import <objc/NSObject.h>
#import <objc/objc-internal.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static id registered, held;
static atomic_bool isDone;

@interface Item : NSObject
@end

@implementation Item
- (void)dealloc {
    pthread_mutex_lock(&lock);
    if (held == self) {
        puts("dealloc while another thread owns it");
        exit(1);
    }
    if (registered == self) registered = nil;
    pthread_mutex_unlock(&lock);
    [super dealloc];
}
@end

static void *find(void *unused) {
    while (!isDone) {
        id weak;
        pthread_mutex_lock(&lock);
        objc_initWeakOrNil(&weak, registered);
        id found = held = objc_loadWeakRetained(&weak);
        objc_destroyWeak(&weak);
        pthread_mutex_unlock(&lock);
        sched_yield();
        pthread_mutex_lock(&lock);
        held = nil;
        pthread_mutex_unlock(&lock);
        [found release];
        sched_yield();
    }
    return NULL;
}

int main(void) {
    pthread_t finder;
    pthread_create(&finder, NULL, find, NULL);
    unsigned seed = 1;
    for (int round = 0; round < 200000; round++) {
        id item = [Item new];
        pthread_mutex_lock(&lock);
        registered = item;
        pthread_mutex_unlock(&lock);
        for (volatile int pause = (seed = seed * 1664525 + 1013904223) >> 29; pause > 0; pause--) {}
        [item release];
    }
    isDone = 1;
    pthread_join(finder, NULL);
    puts("every owner's object stayed alive");
}
