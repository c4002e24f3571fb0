// An object that notes its name when it dies, and whose copies are named for how they were made.
#pragma once

#include "check.h"

@interface Mortal : NSObject {
  @public
    const char *name;
}
@end

/// A new object that the caller owns.
static inline Mortal *mortal(const char *name) OBJC_RETURNS_RETAINED;
static inline Mortal *mortal(const char *name) {
    Mortal *object = [Mortal new];
    object->name = name;
    return object;
}

@implementation Mortal
- (id)copyWithZone:(struct _NSZone *)zone {
    return mortal("copy");
}
- (id)mutableCopyWithZone:(struct _NSZone *)zone {
    return mortal("mutable-copy");
}
- (void)dealloc {
    note(name ?: "unnamed");
#if !__has_feature(objc_arc)
    [super dealloc];
#endif
}
@end
