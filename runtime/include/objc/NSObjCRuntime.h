// The integer types and the attribute that NSObject's interface needs.
#ifndef _OBJC_NSOBJCRUNTIME_H_
#define _OBJC_NSOBJCRUNTIME_H_

#include <objc/objc.h>

/// A signed integer as wide as a pointer.
typedef long NSInteger;

/// An unsigned integer as wide as a pointer.
typedef unsigned long NSUInteger;

#define NSINTEGER_DEFINED 1

/// The ranges of the two types.
#define NSIntegerMax __LONG_MAX__
#define NSIntegerMin (-__LONG_MAX__ - 1L)
#define NSUIntegerMax (__LONG_MAX__ * 2UL + 1UL)

/// Marks an initialiser that the class's others must go through.
#ifndef NS_DESIGNATED_INITIALIZER
#define NS_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#endif

#endif
