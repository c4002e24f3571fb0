// A small lock that knows its holder. A thread that must wait for it sleeps.
#pragma once

#include <objc/objc-api.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct os_unfair_lock_s {
    uint32_t _state, _owner;
} os_unfair_lock, *os_unfair_lock_t;

#ifdef __cplusplus
#define OS_UNFAIR_LOCK_INIT (os_unfair_lock{})
#else
#define OS_UNFAIR_LOCK_INIT ((os_unfair_lock){0, 0})
#endif

/// If this thread holds it already, the program stops.
OBJC_EXPORT void os_unfair_lock_lock(os_unfair_lock_t lock);
OBJC_EXPORT bool os_unfair_lock_trylock(os_unfair_lock_t lock);
/// Unless this thread holds it, the program stops.
OBJC_EXPORT void os_unfair_lock_unlock(os_unfair_lock_t lock);
OBJC_EXPORT void os_unfair_lock_assert_owner(const os_unfair_lock *lock);
OBJC_EXPORT void os_unfair_lock_assert_not_owner(const os_unfair_lock *lock);
