// A sealed selector still throws for whatever lacks it, and the counts survive the throw.
#include "../runtime/check.h"
#import <Foundation/Foundation.h>

@interface Jar : NSObject {
  @public
    Jar *lid, *spare;
}
@end
@implementation Jar
- (int)volume {
    return 3;
}
- (void)dealloc {
    note("dealloc");
}
__attribute__((noinline)) static int volumeOf(id thing) { return [thing volume]; }
- (int)moveLidAndMeasure:(id)thing __attribute__((noinline)) {
    spare = lid;
    int volume = volumeOf(thing);
    lid = nil;
    return volume;
}
@end

static BOOL refuses(id thing) {
    @try {
        volumeOf(thing);
    } @catch (NSException *exception) {
        return [exception.name isEqual:NSInvalidArgumentException];
    }
    return NO;
}

static void every_other_kind_of_receiver_throws(void) {
    CHECK(!refuses([Jar new]) && !refuses(nil));
    CHECK(refuses(@1) && refuses(@"text") && refuses([NSObject new]) && refuses([Jar class]));
}

static void a_stored_count_is_real_before_the_throw(void) {
    Jar *jar = [Jar new];
    jar->lid = [Jar new];
    @try {
        [jar moveLidAndMeasure:@1];
    } @catch (id exception) { note("caught"); }
    jar->lid = nil;
    CHECK_NOTES("caught");
    jar->spare = nil;
    CHECK_NOTES("dealloc");
}

int main(void) {
    RUN(every_other_kind_of_receiver_throws);
    RUN(a_stored_count_is_real_before_the_throw);
    return failures;
}
