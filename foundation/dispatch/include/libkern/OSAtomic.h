// Darwin's older atomics. Each has a form that ends in `Barrier`, which also orders other accesses.
#pragma once

#include <objc/objc-api.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int64_t OSAtomic_int64_aligned64_t;

/// A thread that must wait for one sleeps, since the holder may need its core.
typedef int32_t OSSpinLock;
#define OS_SPINLOCK_INIT 0

OBJC_EXPORT void OSSpinLockLock(volatile OSSpinLock *lock);
OBJC_EXPORT bool OSSpinLockTry(volatile OSSpinLock *lock);
OBJC_EXPORT void OSSpinLockUnlock(volatile OSSpinLock *lock);

/// A stack of the program's own nodes, each with a pointer at `link_offset` for the queue's use.
typedef volatile struct {
    void *opaque1;
    long opaque2;
} OSQueueHead;
#define OS_ATOMIC_QUEUE_INIT {NULL, 0}

OBJC_EXPORT void OSAtomicEnqueue(OSQueueHead *queue, void *node, size_t link_offset);
OBJC_EXPORT void *OSAtomicDequeue(OSQueueHead *queue, size_t link_offset);

// clang-format off
#define _OS_ATOMIC(result, name, parameters, ...) \
    static __inline__ result OSAtomic##name parameters { \
        const int order = __ATOMIC_RELAXED; \
        return __VA_ARGS__; \
    } \
    static __inline__ result OSAtomic##name##Barrier parameters { \
        const int order = __ATOMIC_SEQ_CST; \
        return __VA_ARGS__; \
    }

// OSAtomicAdd32, OSAtomicIncrement64 and so on give the new value.
#define _OS_ATOMIC_ARITHMETIC(bits, type) \
    _OS_ATOMIC(type, Add##bits, (type amount, volatile type *at), __atomic_add_fetch(at, amount, order)) \
    _OS_ATOMIC(type, Increment##bits, (volatile type *at), __atomic_add_fetch(at, 1, order)) \
    _OS_ATOMIC(type, Decrement##bits, (volatile type *at), __atomic_sub_fetch(at, 1, order))
_OS_ATOMIC_ARITHMETIC(32, int32_t)
_OS_ATOMIC_ARITHMETIC(64, int64_t)

// OSAtomicOr32 and so on give the new value, and OSAtomicOr32Orig the old.
#define _OS_ATOMIC_LOGIC(name, giving_new, giving_old) \
    _OS_ATOMIC(int32_t, name##32, (uint32_t mask, volatile uint32_t *at), (int32_t)giving_new(at, mask, order)) \
    _OS_ATOMIC(int32_t, name##32Orig, (uint32_t mask, volatile uint32_t *at), (int32_t)giving_old(at, mask, order))
_OS_ATOMIC_LOGIC(Or, __atomic_or_fetch, __atomic_fetch_or)
_OS_ATOMIC_LOGIC(And, __atomic_and_fetch, __atomic_fetch_and)
_OS_ATOMIC_LOGIC(Xor, __atomic_xor_fetch, __atomic_fetch_xor)

// OSAtomicCompareAndSwap32 and so on say whether they swapped.
#define _OS_ATOMIC_SWAP(name, type) \
    _OS_ATOMIC(bool, CompareAndSwap##name, (type expected, type replacement, type volatile *at), \
               __atomic_compare_exchange_n(at, &expected, replacement, false, order, order))
_OS_ATOMIC_SWAP(32, int32_t)
_OS_ATOMIC_SWAP(64, int64_t)
_OS_ATOMIC_SWAP(Int, int)
_OS_ATOMIC_SWAP(Long, long)
_OS_ATOMIC_SWAP(Ptr, void *)

// These give the old bit. Bit 0 is the highest of the first byte.
_OS_ATOMIC(bool, TestAndSet, (uint32_t bit, volatile void *at),
           __atomic_fetch_or((volatile uint8_t *)at + bit / 8, 0x80 >> bit % 8, order) & 0x80 >> bit % 8)
_OS_ATOMIC(bool, TestAndClear, (uint32_t bit, volatile void *at),
           __atomic_fetch_and((volatile uint8_t *)at + bit / 8, (uint8_t)~(0x80 >> bit % 8), order) & 0x80 >> bit % 8)
// clang-format on

static __inline__ void OSMemoryBarrier(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
