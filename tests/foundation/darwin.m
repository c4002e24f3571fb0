// The headers and version macros that source written for Darwin tests before it does anything.
#import "check.h"

#include <AvailabilityMacros.h>
#include <CoreGraphics/CoreGraphics.h>
#include <libkern/OSByteOrder.h>
#include <malloc/malloc.h>
#include <objc/objc-class.h>

#if !TARGET_OS_OSX || TARGET_OS_IPHONE || defined(__IPHONE_OS_VERSION_MIN_REQUIRED)
#error "source would look for UIKit"
#endif
#if __MAC_OS_X_VERSION_MIN_REQUIRED < __MAC_10_12 || MAC_OS_X_VERSION_MAX_ALLOWED >= 110000
#error "source would look for another system's names"
#endif

static int annotated(void) __OSX_AVAILABLE_STARTING(__MAC_10_7, __IPHONE_5_0) API_AVAILABLE(ios(9));
static int annotated(void) { return __MAC_10_9; }

static void test(void) {
    CHECK(annotated() == 1090 && NSFoundationVersionNumber > NSFoundationVersionNumber10_11);
    CHECK(OSSwapHostToBigInt32(0x01020304) == 0x04030201 && OSSwapLittleToHostInt16(1) == 1);

    CHECK(malloc_zone_from_ptr(POOLED([NSObject new])) && !malloc_zone_from_ptr(&failures));

    CGRect flipped = CGRectMake(10, 10, -4, -6);
    CHECK(CGRectEqualToRect(flipped, NSMakeRect(6, 4, 4, 6)) && CGRectGetMaxY(flipped) == 10);
    CHECK(CGRectContainsPoint(flipped, CGPointMake(6, 4)));
    CHECK(!CGRectContainsPoint(flipped, flipped.origin));
    PRINTS("{{7, 6}, {4, 6}}", NSStringFromRect(CGRectOffset(flipped, 1, 2)));
}
