// The shapes of work that ops.m leaves out. Build with -O2 -fobjc-arc.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <pthread.h>
#include <stdlib.h>

#include "measure.h"

#define CLASS(Name, Superclass, ...) \
    @interface Name : Superclass { \
        __VA_ARGS__ \
    } \
    @end \
    @implementation Name \
    @end
#define EIGHT(M, p) M(p##0) M(p##1) M(p##2) M(p##3) M(p##4) M(p##5) M(p##6) M(p##7)
#define SIXTY_FOUR(M, p) \
    EIGHT(M, p##0) \
    EIGHT(M, p##1) \
    EIGHT(M, p##2) EIGHT(M, p##3) EIGHT(M, p##4) EIGHT(M, p##5) EIGHT(M, p##6) EIGHT(M, p##7)

/// A row whose every operation is one expression that should be true.
#define EACH(name, ...) \
    ROW(name) { \
        long right = 0; \
        for (long i = 0; i < n; i++) right += !!(__VA_ARGS__); \
        return right; \
    }

// MARK: Sizes

CLASS(Size24, NSObject, char bytes[9];)
CLASS(Size104, NSObject, char bytes[95];)
CLASS(Size1000, NSObject, char bytes[990];)
CLASS(Size5000, NSObject, char bytes[4990];)
CLASS(Size70000, NSObject, char bytes[69990];)

EACH(alloc_24, [[Size24 alloc] init])
EACH(alloc_104, [[Size104 alloc] init])
EACH(alloc_1000, [[Size1000 alloc] init])
EACH(alloc_5000, [[Size5000 alloc] init])
EACH(alloc_70000, [[Size70000 alloc] init])
EACH(new_24, [Size24 new])

static Class small_class;
EACH(alloc_extra_bytes, class_createInstance(small_class, i * 13 % 200))

static inline long use_and_free(void *block) {
    KEEP(block);
    free(block);
    return block != NULL;
}

EACH(malloc_free_32, use_and_free(malloc(32)))
EACH(malloc_free_mixed, use_and_free(malloc(1 + i * 37 % 1024)))
EACH(calloc_free_200, use_and_free(calloc(25, 8)))
EACH(malloc_free_100000, use_and_free(malloc(100000)))

ROW(realloc_growing) {
    void *block = NULL;
    long right = 0;
    for (long i = 1; i <= n; i++) right += (block = realloc(block, i * 24)) != NULL;
    free(block);
    return right;
}

// MARK: Ivars, properties and blocks

@protocol Base <NSObject>
@end
@protocol Derived <Base>
@end
@protocol Unadopted
@end

@interface Node : NSObject <Derived>
@property(nonatomic, strong) id left, right;
@property(nonatomic, weak) id parent;
@property(nonatomic, copy) long (^action)(void);
@property(nonatomic) long value;
@end
@implementation Node
@end

@interface Couple : NSObject {
  @public
    id first, second;
}
@end
@implementation Couple
@end

static Node *node;
static id leaf;

ROW(alloc_strong_ivars) {
    long right = 0;
    for (long i = 0; i < n; i++) {
        Couple *couple = [[Couple alloc] init];
        couple->first = couple->second = leaf;
        right += couple != nil;
    }
    return right;
}

ROW(alloc_weak_ivar) {
    long right = 0;
    for (long i = 0; i < n; i++) {
        Node *child = [[Node alloc] init];
        child.parent = node;
        right += child.parent == node;
    }
    return right;
}

EACH(strong_property_set_get, (node.left = i & 1 ? leaf : small_class, node.left))
EACH(weak_property_set_get, (node.parent = i & 1 ? leaf : node, node.parent))
EACH(copy_property_block, (node.action = ^{ return i; }, node.action() == i))

ROW(block_with_shared_variable) {
    static void (^volatile escaped)(void);
    long right = 0;
    for (long i = 0; i < n; i++) {
        __block long calls = 0;
        escaped = ^{ calls++; };
        escaped();
        right += calls;
    }
    escaped = nil;
    return right;
}

ROW(weak_64_to_one_object) {
    static __weak id slots[64];
    long right = 0;
    for (long i = 0; i < n; i += 64) {
        {
            __attribute__((objc_precise_lifetime)) id target = [NSObject new];
            for (int j = 0; j < 64; j++) slots[j] = target;
        }
        for (int j = 0; j < 64; j++) right += slots[j] == nil;
    }
    return right;
}

static char keys[8];
EACH(associate_8_keys,
     (objc_setAssociatedObject(node, &keys[i & 7], leaf, OBJC_ASSOCIATION_RETAIN_NONATOMIC),
      objc_getAssociatedObject(node, &keys[i & 7])))

ROW(autorelease_fresh_objects) {
    long right = 0;
    @autoreleasepool {
        for (long i = 0; i < n; i++) {
            __autoreleasing id object = [[Size24 alloc] init];
            right += object != nil;
        }
    }
    return right;
}

ROW(empty_pool) {
    for (long i = 0; i < n; i++) @autoreleasepool {
            KEEP(i);
        }
    return n;
}

ROW(synchronized_nested) {
    long right = 0;
    for (long i = 0; i < n; i++) @synchronized(node) {
            @synchronized(node) {
                right++;
            }
        }
    return right;
}

// MARK: Deep hierarchies

@interface Level0 : NSObject <Derived>
@end
@implementation Level0
- (long)depth {
    return 0;
}
- (long)inherited {
    return 1;
}
@end

#define LEVEL(Name, Superclass) \
    @interface Name : Superclass { \
        long field##Name; \
    } \
    @end \
    @implementation Name \
    -(instancetype)init { \
        return [super init]; \
    } \
    -(long)depth { \
        return [super depth] + 1; \
    } \
    @end
LEVEL(Level1, Level0)
LEVEL(Level2, Level1)
LEVEL(Level3, Level2)
LEVEL(Level4, Level3)
LEVEL(Level5, Level4)
LEVEL(Level6, Level5)
LEVEL(Level7, Level6)
LEVEL(Level8, Level7)

static __unsafe_unretained Level8 *deep;
static Class top_class;

EACH(deep_alloc_init, [[Level8 alloc] init])
EACH(deep_super_chain, [deep depth] == 8)
EACH(deep_inherited_send, [deep inherited])
EACH(deep_is_kind_of, [deep isKindOfClass:top_class])
EACH(deep_is_not_kind_of, ![deep isKindOfClass:small_class])
EACH(class_message, [Level8 class])

// MARK: Protocols and reflection

EACH(conforms_directly, [node conformsToProtocol:@protocol(Derived)])
EACH(conforms_by_inheritance, [deep conformsToProtocol:@protocol(Base)])
EACH(does_not_conform, ![deep conformsToProtocol:@protocol(Unadopted)])

static Class node_class;
static Ivar left_ivar;
static char class_name[] = "Level5", selector_name[] = "setParent:";

EACH(get_instance_method, class_getInstanceMethod(node_class, @selector(setValue:)))
EACH(get_method_implementation, class_getMethodImplementation(node_class, @selector(value)))
EACH(get_instance_variable, class_getInstanceVariable(node_class, "_value"))
EACH(get_property, class_getProperty(node_class, "value"))
EACH(get_class_name, class_getName(object_getClass(node)))
EACH(set_get_ivar, (object_setIvar(node, left_ivar, leaf), object_getIvar(node, left_ivar)))
EACH(copy_method_list, use_and_free(class_copyMethodList(node_class, NULL)))
EACH(copy_ivar_list, use_and_free(class_copyIvarList(node_class, NULL)))
EACH(class_by_computed_name, objc_getClass(class_name))
EACH(selector_by_computed_name, sel_registerName(selector_name))
EACH(perform_selector, [node performSelector:@selector(self)])
EACH(set_class, object_setClass(leaf, small_class))

static long one(id self, SEL _cmd) { return 1; }

ROW(swizzle_and_send) {
    Method method = class_getInstanceMethod(top_class, @selector(inherited));
    long right = 0;
    for (long i = 0; i < n; i++) {
        method_setImplementation(method, (IMP)one);
        right += [deep inherited];
    }
    return right;
}

ROW(make_use_dispose_class) {
    long right = 0;
    for (long i = 0; i < n; i++) {
        Class cls = objc_allocateClassPair(top_class, "Made", 0);
        class_addMethod(cls, @selector(depth), (IMP)one, "q@:");
        objc_registerClassPair(cls);
        right += [(Level0 *)[cls new] depth];
        objc_disposeClassPair(cls);
    }
    return right;
}

@interface Relay : NSObject
@end
@implementation Relay
- (id)forwardingTargetForSelector:(SEL)selector {
    return deep;
}
@end

static Level0 *relay;
EACH(forward_to_target, [relay inherited])

// MARK: Cold sends

#define METHOD(name) \
    -(long)name { \
        return 1; \
    }
@interface Wide : NSObject
@end
@implementation Wide
SIXTY_FOUR(METHOD, method)
@end

#define UNUSED_CLASS(Name) \
    @interface Name : Wide \
    @end \
    @implementation Name \
    METHOD(a) METHOD(b) METHOD(c) METHOD(d) METHOD(e) METHOD(f) METHOD(g) METHOD(h) @end
SIXTY_FOUR(UNUSED_CLASS, Unused)

/// Each operation reads a class's metadata, initialises it and makes its first instance.
ROW(first_use_of_class) {
    long right = 0;
#define FIRST_USE(Name) right += [Name new] != nil;
    SIXTY_FOUR(FIRST_USE, Unused)
    return right;
}

ROW(first_send_of_selector) {
    Wide *wide = [Unused00 new];
    long right = 0;
#define SEND(name) right += [wide name];
    SIXTY_FOUR(SEND, method)
    return right;
}

// MARK: Throws

static NOINLINE long throw_below(int frames) {
    if (frames == 0) @throw leaf;
    long result = throw_below(frames - 1);
    KEEP(result);
    return result;
}

static NOINLINE void throw_below_finally(int frames, long *cleanups) {
    @try {
        frames ? throw_below_finally(frames - 1, cleanups) : (void)throw_below(0);
    } @finally { ++*cleanups; }
}

ROW(throw_through_8_frames) {
    long right = 0;
    for (long i = 0; i < n; i++) @try {
            throw_below(8);
        } @catch (Size24 *caught) { right++; }
    return right;
}

ROW(throw_through_4_finally) {
    long cleanups = 0;
    for (long i = 0; i < n; i++) @try {
            throw_below_finally(3, &cleanups);
        } @catch (id caught) {}
    return cleanups / 4;
}

// MARK: Threads and whole programs

enum { Handed = 8192 };
static id handed[Handed];

static void *release_handed(void *count) {
    for (long i = 0; i < (long)count; i++) handed[i] = nil;
    return count;
}

/// On a board the other thread has a core of its own. Instructions are counted on one core.
ROW(free_on_another_thread) {
    for (long i = 0; i < n; i++) handed[i] = [[Size24 alloc] init];
    pthread_t thread;
    void *released = NULL;
    if (pthread_create(&thread, NULL, release_handed, (void *)n) == 0)
        pthread_join(thread, &released);
    return (long)released;
}

static Node *insert(Node *tree, Node *parent, long value) {
    if (!tree) {
        tree = [Node new];
        tree.value = value;
        tree.parent = parent;
    } else if (value < tree.value) {
        tree.left = insert(tree.left, tree, value);
    } else {
        tree.right = insert(tree.right, tree, value);
    }
    return tree;
}

static void visit(Node *tree, void (^visitor)(Node *)) {
    if (!tree) return;
    visit(tree.left, visitor);
    visitor(tree);
    visit(tree.right, visitor);
}

/// Ordinary ARC code: builds a search tree with weak parents, walks it with a block, and drops it.
ROW(program_search_tree) {
    __block long in_order = 0;
    @autoreleasepool {
        Node *root = nil;
        for (long i = 0; i < n; i++) root = insert(root, nil, i * 40503 % n);
        visit(root, ^(Node *each) {
            in_order += each.value == in_order && (each.parent || each == root);
        });
    }
    return in_order;
}

int main(void) {
    uint64_t ticks_at_start = __builtin_arm_rsr64("cntvct_el0");
    __attribute__((objc_precise_lifetime)) Level8 *owned = [Level8 new];
    deep = owned;
    node = [Node new];
    leaf = [Size24 new];
    relay = (Level0 *)[Relay new];
    small_class = [Size24 class];
    top_class = [Level0 class];
    node_class = [Node class];
    left_ivar = class_getInstanceVariable(node_class, "_left");
    [Wide class];

    RUN(alloc_24, 256);
    RUN(alloc_104, 256);
    RUN(alloc_1000, 256);
    RUN(alloc_5000, 64);
    RUN(alloc_70000, 16);
    RUN(new_24, 256);
    RUN(alloc_extra_bytes, 256);
    RUN(malloc_free_32, 256);
    RUN(malloc_free_mixed, 256);
    RUN(calloc_free_200, 256);
    RUN(malloc_free_100000, 64);
    RUN(realloc_growing, 256);
    RUN(alloc_strong_ivars, 256);
    RUN(alloc_weak_ivar, 256);
    RUN(strong_property_set_get, 256);
    RUN(weak_property_set_get, 256);
    RUN(copy_property_block, 256);
    RUN(block_with_shared_variable, 256);
    RUN(weak_64_to_one_object, 256);
    RUN(associate_8_keys, 256);
    RUN(autorelease_fresh_objects, 256);
    RUN(empty_pool, 256);
    RUN(synchronized_nested, 256);
    RUN(deep_alloc_init, 256);
    RUN(deep_super_chain, 256);
    RUN(deep_inherited_send, 256);
    RUN(deep_is_kind_of, 256);
    RUN(deep_is_not_kind_of, 256);
    RUN(class_message, 256);
    RUN(conforms_directly, 256);
    RUN(conforms_by_inheritance, 256);
    RUN(does_not_conform, 256);
    RUN(get_instance_method, 256);
    RUN(get_method_implementation, 256);
    RUN(get_instance_variable, 256);
    RUN(get_property, 256);
    RUN(get_class_name, 256);
    RUN(set_get_ivar, 256);
    RUN(copy_method_list, 256);
    RUN(copy_ivar_list, 256);
    RUN(class_by_computed_name, 256);
    RUN(selector_by_computed_name, 256);
    RUN(perform_selector, 256);
    RUN(set_class, 256);
    RUN(swizzle_and_send, 64);
    RUN(make_use_dispose_class, 32);
    RUN(forward_to_target, 256);
    RUN_COLD(first_use_of_class, 64);
    RUN_COLD(first_send_of_selector, 64);
    RUN(throw_through_8_frames, 16);
    RUN(throw_through_4_finally, 16);
    RUN(free_on_another_thread, Handed);
    RUN(program_search_tree, 32768);
    // Last, as no trace can count it: everything from reset to `main`.
    report("start_up", 1, ticks_at_start, 1);
    return wrong_rows;
}
