// Work on a queue, a notification, and a timer on a run loop.
#import <Foundation/Foundation.h>

int main(void) {
    dispatch_queue_t queue = dispatch_queue_create("kitchen", 0);
    dispatch_sync(queue, ^{});
    dispatch_semaphore_t done = dispatch_semaphore_create(0);
    dispatch_async(queue, ^{ dispatch_semaphore_signal(done); });
    dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
    NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
    [center addObserverForName:@"Ready"
                        object:nil
                         queue:nil
                    usingBlock:^(NSNotification *note) { CFRunLoopStop(CFRunLoopGetCurrent()); }];
    [NSTimer scheduledTimerWithTimeInterval:0
                                    repeats:NO
                                      block:^(NSTimer *timer) {
                                          [center postNotificationName:@"Ready" object:nil];
                                      }];
    CFRunLoopRun();
}
