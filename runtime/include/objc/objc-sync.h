// The recursive lock that `@synchronized` takes on an object.
#ifndef __OBJC_SYNC_H_
#define __OBJC_SYNC_H_

#include <objc/objc.h>

/// What the two functions return.
enum { OBJC_SYNC_SUCCESS = 0, OBJC_SYNC_NOT_OWNING_THREAD_ERROR = -1 };

/// Takes the object's lock, waiting if another thread has it. Nil takes nothing.
OBJC_EXPORT int objc_sync_enter(id object);

/// Undoes one `objc_sync_enter`. It fails if this thread does not hold the lock.
OBJC_EXPORT int objc_sync_exit(id object);

#endif
