// What source from the days of garbage collection asks for. There is no collector, as on a Mac.
#ifndef _OBJC_AUTO_H_
#define _OBJC_AUTO_H_

#include <malloc/malloc.h>
#include <objc/objc.h>
#include <stddef.h>
#include <string.h>

/// Options for `objc_collect`, and for `objc_clear_stack`.
enum {
    OBJC_RATIO_COLLECTION = 0,
    OBJC_GENERATIONAL_COLLECTION = 1,
    OBJC_FULL_COLLECTION = 2,
    OBJC_EXHAUSTIVE_COLLECTION = 3,
    OBJC_COLLECT_IF_NEEDED = 1 << 3,
    OBJC_WAIT_UNTIL_DONE = 1 << 4,
    OBJC_CLEAR_RESIDENT_STACK = 1 << 0,
};

/// Each answers that there is no collector.
static inline BOOL objc_collectingEnabled(void) { return NO; }
static inline BOOL objc_collecting_enabled(void) { return NO; }
static inline malloc_zone_t *objc_collectableZone(void) { return NULL; }
static inline BOOL objc_is_finalized(void *pointer) { return (void)pointer, NO; }

/// Each would have steered the collector, and does nothing.
static inline void objc_collect(unsigned long options) { (void)options; }
static inline void objc_clear_stack(unsigned long options) { (void)options; }
static inline void objc_setCollectionThreshold(size_t threshold) { (void)threshold; }
static inline void objc_setCollectionRatio(size_t ratio) { (void)ratio; }
static inline void objc_finalizeOnMainThread(Class cls) { (void)cls; }
static inline void objc_startCollectorThread(void) {}
static inline void objc_registerThreadWithCollector(void) {}
static inline void objc_unregisterThreadWithCollector(void) {}
static inline void objc_assertRegisteredThreadWithCollector(void) {}

/// `memmove`.
static inline void *objc_memmove_collectable(void *to, const void *from, size_t size) {
    return memmove(to, from, size);
}

// ARC does not allow these plain loads and stores of objects.
#if !__has_feature(objc_arc)

/// Each is a plain store, or a plain load.
static inline id objc_assign_strongCast(id value, id *place) { return *place = value; }
static inline id objc_assign_global(id value, id *place) { return *place = value; }
static inline id objc_assign_threadlocal(id value, id *place) { return *place = value; }
static inline id objc_assign_weak(id value, id *place) { return *place = value; }
static inline id objc_assign_ivar(id value, id object, ptrdiff_t offset) {
    return *(id *)((char *)object + offset) = value;
}
static inline id objc_read_weak(id *place) { return *place; }

/// Stores `next` if the place holds `expected`, in one atomic step, and says whether it did.
static inline BOOL objc_atomicCompareAndSwapPtr(id expected, id next, volatile id *place) {
    return __sync_bool_compare_and_swap((void *volatile *)place, (void *)expected, (void *)next);
}
#define objc_atomicCompareAndSwapPtrBarrier objc_atomicCompareAndSwapPtr
#define objc_atomicCompareAndSwapGlobal objc_atomicCompareAndSwapPtr
#define objc_atomicCompareAndSwapGlobalBarrier objc_atomicCompareAndSwapPtr
#define objc_atomicCompareAndSwapInstanceVariable objc_atomicCompareAndSwapPtr
#define objc_atomicCompareAndSwapInstanceVariableBarrier objc_atomicCompareAndSwapPtr

#endif

#endif
