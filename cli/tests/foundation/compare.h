// Compares the classes with their interfaces, each of which has been rewritten as a protocol.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

typedef id ObjectType, KeyType;

typedef struct {
    const char *class_name;
    Protocol *methods;
} Interface;

static int compared;

static void report(const char *problem, Class cls, BOOL is_instance, SEL name) {
    printf("%c[%s %s] %s\n", is_instance ? '-' : '+', class_getName(cls), sel_getName(name),
           problem);
}

static void compare(const char *declared, Method method, Class cls, BOOL is_instance) {
    const char *defined = method_getTypeEncoding(method);
    compared++;
    if (strcmp(declared, defined) == 0) return;
    report("has other types:", cls, is_instance, method_getName(method));
    printf("    declared %s, defined %s\n", declared, defined);
}

static void check_defined(Class cls, Protocol *protocol, BOOL is_instance) {
    unsigned count;
    struct objc_method_description *all =
        protocol_copyMethodDescriptionList(protocol, YES, is_instance, &count);
    for (unsigned at = 0; at < count; at++) {
        Method method =
            class_getInstanceMethod(is_instance ? cls : object_getClass(cls), all[at].name);
        if (method)
            compare(all[at].types, method, cls, is_instance);
        else
            report("is declared and not defined", cls, is_instance, all[at].name);
    }
}

static const char *declaration(Class cls, SEL name, BOOL is_instance, const Interface *all) {
    for (; cls; cls = class_getSuperclass(cls))
        for (const Interface *each = all; each->class_name; each++) {
            if (strcmp(each->class_name, class_getName(cls))) continue;
            for (int required = 0; required < 2; required++) {
                const char *types =
                    protocol_getMethodDescription(each->methods, name, required, is_instance).types;
                if (types) return types;
            }
        }
    return NULL;
}

/// As objc4 does, the runtime defines a few methods that no header declares.
static BOOL is_the_runtimes(Class cls, SEL name) {
    return cls == objc_getClass("NSBlock") || cls == objc_getClass("Protocol") ||
           name == sel_getUid("isAncestorOfObject:") || name == sel_getUid("isFault");
}

static void check_declared(Class cls, BOOL is_instance, const Interface *all) {
    unsigned count;
    Method *methods = class_copyMethodList(is_instance ? cls : object_getClass(cls), &count);
    for (unsigned at = 0; at < count; at++) {
        SEL name = method_getName(methods[at]);
        const char *types = declaration(cls, name, is_instance, all);
        // A root class's instance methods are its class methods too.
        if (!types && !class_getSuperclass(cls)) types = declaration(cls, name, YES, all);
        if (!types && !is_instance) types = declaration(NSObject.class, name, YES, all);
        // Key-value observing makes these names from keys.
        if (!types && strstr(sel_getName(name), "keyPathsForValuesAffecting")) types = "@16@0:8";
        // The runtime sends `NSProxy` some of what only `NSObject` declares.
        if (!types && !class_getSuperclass(cls))
            types = declaration(NSObject.class, name, is_instance, all);
        if (types)
            compare(types, methods[at], cls, is_instance);
        else if (!strchr("_.", *sel_getName(name)) && !is_the_runtimes(cls, name))
            report("is defined and not declared", cls, is_instance, name);
    }
}

static void check(const Interface *all) {
    unsigned count;
    Class *classes = objc_copyClassList(&count);
    for (int is_instance = 0; is_instance < 2; is_instance++) {
        for (const Interface *each = all; each->class_name; each++)
            check_defined(objc_getRequiredClass(each->class_name), each->methods, is_instance);
        for (unsigned at = 0; at < count; at++) check_declared(classes[at], is_instance, all);
    }
    puts(compared > 1000 ? "all" : "few");
}
