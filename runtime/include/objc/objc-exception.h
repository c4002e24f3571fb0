// What `@throw` and `@catch` call, and the hooks that change them.
#ifndef __OBJC_EXCEPTION_H_
#define __OBJC_EXCEPTION_H_

#include <objc/objc.h>
#include <stdint.h>

/// Given the object about to be thrown, returns the one to throw.
typedef id (*objc_exception_preprocessor)(id exception);

/// Returns non-zero if a `@catch` of this class takes the exception.
typedef int (*objc_exception_matcher)(Class catchType, id exception);

/// Sees an exception that nothing catches, before the program stops.
typedef void (*objc_uncaught_exception_handler)(id exception);

/// Throws an object, and keeps it alive until its last `@catch` ends.
OBJC_EXPORT void objc_exception_throw(id exception) OBJC_NORETURN;

/// Throws again the exception that the innermost `@catch` is handling.
OBJC_EXPORT void objc_exception_rethrow(void) OBJC_NORETURN;

/// Starts a `@catch`, given the unwinder's record. Returns the thrown object.
OBJC_EXPORT id objc_begin_catch(void *record);

/// Ends the innermost `@catch`.
OBJC_EXPORT void objc_end_catch(void);

/// Stops the program because an exception cannot go on.
OBJC_EXPORT void objc_terminate(void) OBJC_NORETURN;

/// Installs a preprocessor, and returns the one before.
OBJC_EXPORT objc_exception_preprocessor
objc_setExceptionPreprocessor(objc_exception_preprocessor preprocessor);

/// Installs a matcher, and returns the one before.
OBJC_EXPORT objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher matcher);

/// Installs a handler for uncaught exceptions, and returns the one before.
OBJC_EXPORT objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler);

#endif
