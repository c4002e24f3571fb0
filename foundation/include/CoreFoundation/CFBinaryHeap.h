// A priority queue.
#pragma once

#include <CoreFoundation/CFBase.h>

typedef struct __CFBinaryHeap *CFBinaryHeapRef;

typedef struct {
    CFIndex version;
    const void *(*retain)(CFAllocatorRef allocator, const void *item);
    void (*release)(CFAllocatorRef allocator, const void *item);
    CFStringRef (*copyDescription)(const void *item);
    CFComparisonResult (*compare)(const void *first, const void *second, void *info);
} CFBinaryHeapCallBacks;

/// Only `info` is used, so it must outlive the heap.
typedef struct {
    CFIndex version;
    void *info;
    const void *(*retain)(const void *info);
    void (*release)(const void *info);
    CFStringRef (*copyDescription)(const void *info);
} CFBinaryHeapCompareContext;

CF_IMPLICIT_BRIDGING_ENABLED
CF_EXPORT CFBinaryHeapRef CFBinaryHeapCreate(CFAllocatorRef allocator, CFIndex capacity,
                                             const CFBinaryHeapCallBacks *callbacks,
                                             const CFBinaryHeapCompareContext *context);
CF_EXPORT CFIndex CFBinaryHeapGetCount(CFBinaryHeapRef heap);
CF_EXPORT const void *CFBinaryHeapGetMinimum(CFBinaryHeapRef heap);
CF_EXPORT Boolean CFBinaryHeapContainsValue(CFBinaryHeapRef heap, const void *item);
/// From the least to the greatest.
CF_EXPORT void CFBinaryHeapGetValues(CFBinaryHeapRef heap, const void **items);
CF_EXPORT void CFBinaryHeapAddValue(CFBinaryHeapRef heap, const void *item);
CF_EXPORT void CFBinaryHeapRemoveMinimumValue(CFBinaryHeapRef heap);
CF_EXPORT void CFBinaryHeapRemoveAllValues(CFBinaryHeapRef heap);
CF_IMPLICIT_BRIDGING_DISABLED
