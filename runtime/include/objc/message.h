// Sending messages by hand. Cast each function to the method's real type before calling it.
#ifndef _OBJC_MESSAGE_H
#define _OBJC_MESSAGE_H

#include <objc/objc.h>
#include <objc/runtime.h>

#ifndef OBJC_SUPER
#define OBJC_SUPER
/// The receiver of a message to `super`, and the class whose methods are searched first.
struct objc_super {
    __unsafe_unretained id receiver;
    __unsafe_unretained Class super_class;
};
#endif

// Clang knows the first two as builtins with the variadic types.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"

#if OBJC_OLD_DISPATCH_PROTOTYPES
#define _OBJC_DISPATCH(name, ...) id name(__VA_ARGS__, ...)
#else
#define _OBJC_DISPATCH(name, ...) void name(void)
#endif

/// Sends a message. A message to nil returns zeros.
OBJC_EXPORT _OBJC_DISPATCH(objc_msgSend, id receiver, SEL selector);

/// Sends a message, searching from `target->super_class`.
OBJC_EXPORT _OBJC_DISPATCH(objc_msgSendSuper, struct objc_super *target, SEL selector);

/// Calls a method on a receiver, with no search.
OBJC_EXPORT _OBJC_DISPATCH(method_invoke, id receiver, Method method);

/// The implementation of every missing method: it forwards the message.
OBJC_EXPORT _OBJC_DISPATCH(_objc_msgForward, id receiver, SEL selector);

#pragma clang diagnostic pop

#endif
