// The class of the objects that `@protocol(...)` gives.
#ifndef _OBJC_PROTOCOL_H_
#define _OBJC_PROTOCOL_H_

#ifdef __OBJC__

#include <objc/NSObject.h>

/// A protocol. The functions in `<objc/runtime.h>` say what it holds.
@interface Protocol : NSObject
@end

#endif

#endif
