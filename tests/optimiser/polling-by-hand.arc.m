// Loops that wait on a nonatomic property, or on a getter written by hand, end as they always did.
#import <objc/NSObject.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

@interface Job : NSObject
@property(nonatomic) BOOL started;
@end
@implementation Job {
    int _stage;
}
- (int)stage {
    return _stage;
}
- (void)advance {
    _stage++;
}
@end

static void *work(void *job) {
    usleep(20000);
    ((__bridge Job *)job).started = YES;
    usleep(20000);
    [(__bridge Job *)job advance];
    return 0;
}

static BOOL is_done(Job *job) { return [job stage] > 0; }

int main(void) {
    pthread_t thread;
    Job *job = [Job new];
    pthread_create(&thread, 0, work, (__bridge void *)job);
    while (!job.started) {}
    puts("started");
    while (!is_done(job)) {}
    puts("done");
    return pthread_join(thread, 0);
}
