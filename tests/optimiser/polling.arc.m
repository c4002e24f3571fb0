// A loop that polls an atomic property, and one that waits for another thread's swizzle, must both
// end.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
@interface Job : NSObject
@property BOOL finished;
@end
@implementation Job
- (int)phase {
    return 1;
}
@end
static int second(id self, SEL _cmd) { return 2; }
static Job *job;
static void *other(void *unused) {
    usleep(20000);
    job.finished = YES;
    usleep(20000);
    method_setImplementation(class_getInstanceMethod([Job class], @selector(phase)), (IMP)second);
    return 0;
}
@implementation Job (Waiting)
- (void)wait {
    while (!self.finished) {}
    puts("finished");
    while ([self phase] == 1) {}
    puts("swizzled");
}
@end
int main(void) {
    pthread_t thread;
    job = [Job new];
    pthread_create(&thread, 0, other, 0);
    [job wait];
    return pthread_join(thread, 0);
}
