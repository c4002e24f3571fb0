// Sets. With null callbacks, an item is only its address.
#pragma once

#include <CoreFoundation/CFBase.h>

typedef const struct __CFSet *CFSetRef;
typedef struct __CFSet *CFMutableSetRef;

typedef const void *(*CFSetRetainCallBack)(CFAllocatorRef allocator, const void *item);
typedef void (*CFSetReleaseCallBack)(CFAllocatorRef allocator, const void *item);
typedef CFStringRef (*CFSetCopyDescriptionCallBack)(const void *item);
typedef Boolean (*CFSetEqualCallBack)(const void *first, const void *second);
typedef CFHashCode (*CFSetHashCallBack)(const void *item);
typedef void (*CFSetApplierFunction)(const void *item, void *context);

typedef struct {
    CFIndex version;
    CFSetRetainCallBack retain;
    CFSetReleaseCallBack release;
    CFSetCopyDescriptionCallBack copyDescription;
    CFSetEqualCallBack equal;
    CFSetHashCallBack hash;
} CFSetCallBacks;
CF_EXPORT const CFSetCallBacks kCFTypeSetCallBacks;

CF_IMPLICIT_BRIDGING_ENABLED
CF_EXPORT CFTypeID CFSetGetTypeID(void);
CF_EXPORT CFMutableSetRef CFSetCreateMutable(CFAllocatorRef allocator, CFIndex capacity,
                                             const CFSetCallBacks *callbacks);
CF_EXPORT CFIndex CFSetGetCount(CFSetRef set);
CF_EXPORT Boolean CFSetContainsValue(CFSetRef set, const void *item);
CF_EXPORT const void *CFSetGetValue(CFSetRef set, const void *item);
CF_EXPORT void CFSetGetValues(CFSetRef set, const void **items);
CF_EXPORT void CFSetApplyFunction(CFSetRef set, CFSetApplierFunction function, void *context);
CF_EXPORT void CFSetAddValue(CFMutableSetRef set, const void *item);
CF_EXPORT void CFSetSetValue(CFMutableSetRef set, const void *item);
CF_EXPORT void CFSetRemoveValue(CFMutableSetRef set, const void *item);
CF_EXPORT void CFSetRemoveAllValues(CFMutableSetRef set);
CF_IMPLICIT_BRIDGING_DISABLED
