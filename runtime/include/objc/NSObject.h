// The root class, and the protocol of the same name.
#ifndef _OBJC_NSOBJECT_H_
#define _OBJC_NSOBJECT_H_

#ifdef __OBJC__

#include <objc/NSObjCRuntime.h>
#include <objc/objc.h>

@class NSString, NSMethodSignature, NSInvocation;
struct _NSZone;

/// What every object can do. Class objects answer these messages too.
@protocol NSObject

/// Whether the two objects are equal. By default, whether they are the same object.
- (BOOL)isEqual:(id)object;
/// A number that equal objects share. By default, the address.
@property(readonly) NSUInteger hash;

/// The superclass of `-class`.
@property(readonly) Class superclass;
/// The receiver's class.
- (Class)class;
/// The receiver.
- (instancetype)self;

/// Sends a message with no argument.
- (id)performSelector:(SEL)selector;
/// Sends a message with one object.
- (id)performSelector:(SEL)selector withObject:(id)object;
/// Sends a message with two objects.
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second;

/// Whether the receiver stands in for another object and does not descend from NSObject.
- (BOOL)isProxy;

/// Whether `-class` is this class or descends from it.
- (BOOL)isKindOfClass:(Class)cls;
/// Whether `-class` is exactly this class.
- (BOOL)isMemberOfClass:(Class)cls;
/// Whether the receiver's class, or a superclass, adopts the protocol.
- (BOOL)conformsToProtocol:(Protocol *)protocol;
/// Whether the receiver has, or can resolve, a method of this name.
- (BOOL)respondsToSelector:(SEL)selector;

/// Adds one to the retain count.
- (instancetype)retain OBJC_ARC_UNAVAILABLE;
/// Takes one from the retain count, and sends `-dealloc` if it was the last.
- (oneway void)release OBJC_ARC_UNAVAILABLE;
/// Releases the receiver when the innermost pool is popped.
- (instancetype)autorelease OBJC_ARC_UNAVAILABLE;
/// The retain count.
- (NSUInteger)retainCount OBJC_ARC_UNAVAILABLE;
/// The default zone.
- (struct _NSZone *)zone OBJC_ARC_UNAVAILABLE;

/// Text that describes the receiver. It is nil without Foundation.
@property(readonly, copy) NSString *description;

@optional
/// Text for a debugger. By default, `description`.
@property(readonly, copy) NSString *debugDescription;

@end

/// The root class.
OBJC_ROOT_CLASS
OBJC_VISIBLE
@interface NSObject <NSObject> {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wobjc-interface-ivars"
    Class isa OBJC_ISA_AVAILABILITY;
#pragma clang diagnostic pop
}

/// Called before `main` on each class and category that defines it, superclasses first.
+ (void)load;
/// Sent once to each class before its first message, superclasses first.
+ (void)initialize;

/// A new zeroed instance, by way of `+allocWithZone:`.
+ (instancetype)alloc;
/// A new zeroed instance. The zone is ignored.
+ (instancetype)allocWithZone:(struct _NSZone *)zone;
/// `+alloc`, then `-init`.
+ (instancetype)new;
/// Makes a new instance ready for use. By default it does nothing.
- (instancetype)init;
/// Destroys the ivars, associations and weak references, and frees the memory.
- (void)dealloc;
/// Never sent: it belonged to the garbage collector.
- (void)finalize OBJC_DEPRECATED("there is no garbage collector");

/// Sends `-copyWithZone:`.
- (id)copy;
/// Sends `-mutableCopyWithZone:`.
- (id)mutableCopy;
/// The class itself, so that a class can be a dictionary's key.
+ (id)copyWithZone:(struct _NSZone *)zone OBJC_ARC_UNAVAILABLE;
/// The class itself.
+ (id)mutableCopyWithZone:(struct _NSZone *)zone OBJC_ARC_UNAVAILABLE;

/// The class itself.
+ (Class)class;
/// The class's superclass.
+ (Class)superclass;
/// Whether the class is this one or descends from it.
+ (BOOL)isSubclassOfClass:(Class)cls;
/// Whether the class, or a superclass, adopts the protocol.
+ (BOOL)conformsToProtocol:(Protocol *)protocol;
/// The class's address.
+ (NSUInteger)hash;
/// Text that describes the class. It is nil without Foundation.
+ (NSString *)description;
/// Text for a debugger. By default, `+description`.
+ (NSString *)debugDescription;

/// Whether instances have, or can resolve, a method of this name.
+ (BOOL)instancesRespondToSelector:(SEL)selector;
/// The code that this message to the receiver would run.
- (IMP)methodForSelector:(SEL)selector;
/// The code that this message to an instance would run.
+ (IMP)instanceMethodForSelector:(SEL)selector;
/// The types of one of the receiver's methods. Needs Foundation.
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector;
/// The types of an instance method. Needs Foundation.
+ (NSMethodSignature *)instanceMethodSignatureForSelector:(SEL)selector;

/// The first chance for a missing instance method: add it, and return YES.
+ (BOOL)resolveInstanceMethod:(SEL)selector;
/// The first chance for a missing class method: add it, and return YES.
+ (BOOL)resolveClassMethod:(SEL)selector;
/// The second chance: return another object to take the message.
- (id)forwardingTargetForSelector:(SEL)selector;
/// The third chance: handle the message as an object. Needs Foundation.
- (void)forwardInvocation:(NSInvocation *)invocation;
/// Reports a message that nothing handled. It does not return.
- (void)doesNotRecognizeSelector:(SEL)selector;

/// For the runtime to send: whether a weak reference to the receiver may be made.
- (BOOL)allowsWeakReference UNAVAILABLE_ATTRIBUTE;
/// For the runtime to send: retains the receiver for a weak load, unless it is dying.
- (BOOL)retainWeakReference UNAVAILABLE_ATTRIBUTE;

@end

#endif

#endif
