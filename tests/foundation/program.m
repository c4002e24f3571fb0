// run: --env GREETING=héllo
// Exceptions, assertions, NSProcessInfo, dispatch_once, coding, and the macros.
#import "check.h"
#include <pthread.h>

NS_ASSUME_NONNULL_BEGIN
typedef NS_ENUM(NSInteger, Colour) { Red, Green };
typedef NS_OPTIONS(NSUInteger, Sides) { Left = 1, Right = 2 };

@interface Box<__covariant Item> : NSObject <NSCoding>
@property(nonatomic, strong, nullable) __kindof Item item;
- (nullable instancetype)initWithCoder:(NSCoder *)coder;
@end
NS_ASSUME_NONNULL_END

static int loaded;

@implementation Box
+ (void)load {
    loaded = [NSString stringWithFormat:@"%@", @41].intValue + 1;
}
- (void)encodeWithCoder:(NSCoder *)coder {
    [coder encodeObject:self.item forKey:@"item"];
}
- (instancetype)initWithCoder:(NSCoder *)coder {
    if ((self = [super init])) self.item = [coder decodeObjectForKey:@"item"];
    return self;
}
- (void)take:(int)count {
    NSParameterAssert(count >= 0);
    NSAssert(count < 3, @"%d is too many", count);
}
@end

@interface Keeper : NSCoder
@property(assign) id kept;
@end
@implementation Keeper
- (void)encodeObject:(id)object forKey:(NSString *)key {
    _kept = object;
}
- (id)decodeObjectForKey:(NSString *)key {
    return _kept;
}
@end

@interface Overdrawn : NSException
@end
@implementation Overdrawn
@end

// A program's category wins over Foundation's own.
@implementation NSObject (Renamed)
#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"
- (NSString *)className {
    return @"renamed";
}
@end

static NSException *caught(void (^body)(void)) {
    @try {
        body();
    } @catch (NSException *exception) { return exception; }
    return nil;
}

static void exceptions(void) {
    NSException *made = [NSException exceptionWithName:@"Name"
                                                reason:@"Reason"
                                              userInfo:@{
                                                  @1 : @2
                                              }];
    CHECK(caught(^{ @throw made; }) == made && caught(^{ [made raise]; }) == made);
    CHECK([made.name isEqual:@"Name"] && [made.description isEqual:made.reason] &&
          [made.userInfo[@1] isEqual:@2]);
    NSException *own = caught(^{ [Overdrawn raise:NSRangeException format:@"by %.2f", 1.5]; });
    CHECK([own isMemberOfClass:[Overdrawn class]] && [own.reason isEqual:@"by 1.50"] &&
          !own.userInfo);

    Box<NSString *> *box = POOLED([Box new]);
    [box take:2];
    PRINTS("3 is too many", caught(^{ [box take:3]; }));
    PRINTS("Invalid parameter not satisfying: count >= 0", caught(^{ [box take:-1]; }));
    RAISES(NSInternalInconsistencyException, NSCAssert(!box, @"no box"));

    Keeper *keeper = POOLED([Keeper new]);
    box.item = @"thing";
    [box encodeWithCoder:keeper];
    PRINTS("thing", [POOLED([[Box alloc] initWithCoder:keeper]) item]);
    RAISES(NSInvalidArgumentException, [keeper decodeIntForKey:@"other"]);
}

static void process(void) {
    NSProcessInfo *info = [NSProcessInfo processInfo];
    CHECK(info == NSProcessInfo.processInfo && info.arguments.count == 1 &&
          [info.processName hasPrefix:@"program"]);
    info.processName = @"program renamed";
    PRINTS("program renamed", info.processName);
    PRINTS("héllo", info.environment[@"GREETING"]);
    CHECK(info.processIdentifier == getpid() &&
          ![info.globallyUniqueString isEqual:info.globallyUniqueString]);
    CHECK(info.processorCount == sysconf(_SC_NPROCESSORS_ONLN) &&
          info.activeProcessorCount == info.processorCount);
    CHECK(info.physicalMemory > bare_heap_capacity() && info.systemUptime > 0 &&
          info.operatingSystem == 0);
    CHECK([info.hostName isEqual:@"localhost"] && [info.operatingSystemName isEqual:@"bare-objc"] &&
          [info.operatingSystemVersionString hasPrefix:@"Version "]);
}

static dispatch_once_t once;
static int runs;

static void *race(void *unused) {
    dispatch_once(&once, ^{ usleep(5000), runs++; });
    // Threads also decode one literal, and read it, all at once.
    return (void *)(runs + @"a literal that no thread has read: é".length);
}

static void count_run(void *count) { ++*(int *)count; }

static void only_once(void) {
    once = runs = 0;
    pthread_t threads[6];
    for (int n = 0; n < 6; n++) pthread_create(&threads[n], NULL, race, NULL);
    for (int n = 0; n < 6; n++) {
        void *seen;
        pthread_join(threads[n], &seen);
        CHECK(seen == (void *)37);
    }
    once = 0;
    RAISES(@"Early", dispatch_once(&once, ^{ [NSException raise:@"Early" format:@""]; }));
    for (int n = 0; n < 2; n++) dispatch_once_f(&once, &runs, count_run);
    CHECK(runs == 2);
}

static void test(void) {
    exceptions(), process(), only_once();
    int step = 1;
    Sides both = Left | Right;
    CHECK(MAX(step++, MIN(0.5, Green)) == 1 && step == 2 && ABS(-both + 0.0) > 0 && TRUE && !FALSE);
    CHECK(loaded == 42 && [@"".className isEqual:@"renamed"] && arc4random_uniform(1) == 0);
    NSObject *counted = POOLED([NSObject new]);
    CHECK(CFGetRetainCount((__bridge CFTypeRef)counted) == 1);
}
