// Bytes as an object.
#pragma once

#include <CoreFoundation/CFBase.h>

typedef const struct __CFData *CFDataRef;

CF_IMPLICIT_BRIDGING_ENABLED
CF_EXPORT CFTypeID CFDataGetTypeID(void);
CF_EXPORT CFDataRef CFDataCreate(CFAllocatorRef allocator, const UInt8 *bytes, CFIndex length);
CF_EXPORT CFIndex CFDataGetLength(CFDataRef data);
CF_EXPORT const UInt8 *CFDataGetBytePtr(CFDataRef data);
CF_IMPLICIT_BRIDGING_DISABLED
