// NSAutoreleasePool, and the retain counts that programs without ARC print.
#import "check.h"

static void test(void) {
    NSObject *object = [NSObject new];
    NSAutoreleasePool *outer = [[NSAutoreleasePool alloc] init];
    [[object retain] autorelease];
    NSAutoreleasePool *inner = [NSAutoreleasePool new];
    [inner addObject:[object retain]];
    CHECK(object.retainCount == 3);
    [inner release];
    [NSAutoreleasePool new];
    [NSAutoreleasePool addObject:[object retain]];
    RAISES(NSInvalidArgumentException, [outer retain]);
    RAISES(NSInvalidArgumentException, [outer autorelease]);
    [outer drain];
    CHECK(object.retainCount == 1);

    NSMutableArray *array = [[NSMutableArray alloc] initWithCapacity:2];
    [array addObject:object];
    NSDictionary *map = [[NSDictionary alloc] initWithObjectsAndKeys:object, @"key", nil];
    CHECK([array[0] retainCount] == 3 && [map[@"key"] retainCount] == 3 &&
          [array.lastObject retainCount] == 3);
    CHECK(array.retainCount == 1 && @"literal".retainCount == NSUIntegerMax);
    [array release], [map release];
    CHECK(object.retainCount == 1);
    [object release];
}
