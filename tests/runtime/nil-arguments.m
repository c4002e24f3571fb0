// Nil is an acceptable argument almost everywhere.
#include "check.h"
#include <objc/objc-sync.h>

static unsigned count;

/// A copied list must be null, and its count set to 0.
#define CHECK_EMPTY(list) (count = 9, CHECK(!(list) && count == 0))

static void nil_has_a_name(void) {
    CHECK_TEXT(class_getName(Nil), "nil");
    CHECK_TEXT(object_getClassName(nil), "nil");
    CHECK_TEXT(protocol_getName(nil), "nil");
    CHECK_TEXT(sel_getName(NULL), "<null selector>");
    CHECK(!sel_registerName(NULL) && !sel_getUid(NULL) && !sel_isMapped(NULL) &&
          sel_isEqual(NULL, NULL));
}

static void objects(void) {
    id object = [[NSObject new] autorelease];
    char bytes[16];
    CHECK(!object_getClass(nil) && !object_setClass(nil, [NSObject class]) && !object_isClass(nil));
    CHECK(!object_copy(nil, 0) && !object_dispose(nil) && !object_getIndexedIvars(nil));
    CHECK(!objc_constructInstance(Nil, bytes) && !objc_constructInstance([NSObject class], NULL) &&
          !objc_destructInstance(nil));
    CHECK(!objc_opt_self(nil) && !objc_opt_class(nil) &&
          !objc_opt_isKindOfClass(nil, [NSObject class]));
    CHECK(!objc_opt_isKindOfClass(object, Nil) && ![object isKindOfClass:Nil] &&
          ![object isMemberOfClass:Nil]);
    CHECK(!objc_opt_respondsToSelector(nil, @selector(init)) &&
          !objc_opt_respondsToSelector(object, NULL));
    CHECK(![object respondsToSelector:NULL] && ![NSObject instancesRespondToSelector:NULL]);
    CHECK(![object conformsToProtocol:nil] && ![NSObject conformsToProtocol:nil] &&
          ![NSObject isSubclassOfClass:Nil]);
}

static void counts_and_tables(void) {
    objc_release(nil);
    CHECK(!objc_retain(nil) && !objc_autorelease(nil) && !objc_retainAutorelease(nil));
    CHECK(!objc_autoreleaseReturnValue(nil) && !objc_retainAutoreleaseReturnValue(nil));
    CHECK(!objc_retainAutoreleasedReturnValue(nil) && !objc_claimAutoreleasedReturnValue(nil));
    CHECK(!objc_unsafeClaimAutoreleasedReturnValue(nil));
    objc_setAssociatedObject(nil, &count, nil, OBJC_ASSOCIATION_RETAIN);
    objc_removeAssociatedObjects(nil);
    CHECK(!objc_getAssociatedObject(nil, &count));
    CHECK(objc_sync_enter(nil) == OBJC_SYNC_SUCCESS && objc_sync_exit(nil) == OBJC_SYNC_SUCCESS &&
          objc_sync_try_enter(nil));
    CHECK(!imp_getBlock(NULL) && !imp_removeBlock(NULL));
}

static void classes(void) {
    CHECK(!objc_getClass(NULL) && !objc_lookUpClass(NULL) && !objc_getMetaClass(NULL));
    class_setVersion(Nil, 1);
    CHECK(!class_getSuperclass(Nil) && !class_isMetaClass(Nil) && !class_getVersion(Nil) &&
          !class_getInstanceSize(Nil));
    free(objc_copyClassList(NULL));
}

static void ivars(void) {
    id object = [[NSObject new] autorelease];
    Ivar isa = class_getInstanceVariable([NSObject class], "isa");
    CHECK(!class_getInstanceVariable(Nil, "isa") &&
          !class_getInstanceVariable([NSObject class], NULL));
    CHECK(!class_getClassVariable(Nil, "isa") && !class_addIvar(Nil, "x", 1, 0, "c"));
    CHECK(!ivar_getName(NULL) && !ivar_getTypeEncoding(NULL) && !ivar_getOffset(NULL));
    CHECK_EMPTY(class_copyIvarList(Nil, &count));
    class_setIvarLayout(Nil, NULL);
    class_setWeakIvarLayout(Nil, NULL);
    CHECK(!class_getIvarLayout(Nil) && !class_getWeakIvarLayout(Nil));
    object_setIvar(nil, isa, object);
    object_setIvarWithStrongDefault(object, NULL, object);
    CHECK(!object_getIvar(nil, isa) && !object_getIvar(object, NULL));
    void *value = object;
    CHECK(!object_getInstanceVariable(nil, "isa", &value) && !value);
    CHECK(!object_getInstanceVariable(object, NULL, NULL) &&
          object_getInstanceVariable(object, "isa", NULL) == isa);
    CHECK(!object_setInstanceVariable(nil, "isa", NULL) &&
          !object_setInstanceVariableWithStrongDefault(object, NULL, NULL));
}

static void methods(void) {
    Class cls = [NSObject class];
    SEL init = @selector(init);
    IMP imp = (IMP)abort;
    CHECK(!class_getInstanceMethod(Nil, init) && !class_getInstanceMethod(cls, NULL));
    CHECK(!class_getClassMethod(Nil, init) && !class_getClassMethod(cls, NULL));
    CHECK(!class_getMethodImplementation(Nil, init) && !class_getMethodImplementation(cls, NULL));
    CHECK(!object_getMethodImplementation(nil, init));
    CHECK(!class_respondsToSelector(Nil, init) && !class_respondsToSelector(cls, NULL));
    CHECK(!class_addMethod(Nil, init, imp, "") && !class_replaceMethod(Nil, init, imp, ""));
    CHECK_EMPTY(class_copyMethodList(Nil, &count));
    CHECK(!method_getName(NULL) && !method_getImplementation(NULL) &&
          !method_getTypeEncoding(NULL));
    CHECK(!method_getDescription(NULL) && !method_getNumberOfArguments(NULL) &&
          !method_setImplementation(NULL, imp));
    CHECK(!method_copyReturnType(NULL) && !method_copyArgumentType(NULL, 0));
    method_exchangeImplementations(NULL, class_getInstanceMethod(cls, init));
    method_exchangeImplementations(class_getInstanceMethod(cls, init), NULL);
    char result[] = "x", argument[] = "x";
    method_getReturnType(NULL, result, 2);
    method_getArgumentType(NULL, 0, argument, 2);
    CHECK(!result[0] && !argument[0]);
    const char *types = "";
    class_replaceMethodsBulk(Nil, &init, &imp, &types, 1);
    SEL *refused = class_addMethodsBulk(Nil, &init, &imp, &types, 1, &count);
    CHECK(count == 1 && refused[0] == init);
    free(refused);
}

static void properties(void) {
    CHECK(!class_getProperty(Nil, "hash") && !class_getProperty([NSObject class], NULL));
    CHECK(!class_addProperty(Nil, "x", NULL, 0) &&
          !class_addProperty([NSObject class], NULL, NULL, 1));
    class_replaceProperty(Nil, "x", NULL, 0);
    CHECK_EMPTY(class_copyPropertyList(Nil, &count));
    CHECK_EMPTY(property_copyAttributeList(NULL, &count));
    CHECK(!property_copyAttributeValue(NULL, "T"));
}

static void protocols(void) {
    Protocol *protocol = @protocol(NSObject);
    CHECK(!class_conformsToProtocol(Nil, protocol) &&
          !class_conformsToProtocol([NSObject class], nil));
    CHECK(!class_addProtocol(Nil, protocol));
    CHECK(!protocol_conformsToProtocol(nil, protocol) &&
          !protocol_conformsToProtocol(protocol, nil));
    CHECK(protocol_isEqual(nil, nil) && !protocol_isEqual(protocol, nil) &&
          !protocol_isEqual(nil, protocol));
    CHECK(!protocol_getMethodDescription(nil, @selector(hash), YES, YES).name);
    CHECK(!protocol_getMethodDescription(protocol, NULL, YES, YES).name);
    CHECK(!_protocol_getMethodTypeEncoding(nil, @selector(hash), YES, YES));
    CHECK(!protocol_getProperty(nil, "hash", YES, YES) &&
          !protocol_getProperty(protocol, NULL, YES, YES));
    CHECK_EMPTY(class_copyProtocolList(Nil, &count));
    CHECK_EMPTY(protocol_copyProtocolList(nil, &count));
    CHECK_EMPTY(protocol_copyPropertyList(nil, &count));
    CHECK_EMPTY(protocol_copyMethodDescriptionList(nil, YES, YES, &count));
    protocol_addProtocol(nil, (Protocol *)8);
    protocol_addProtocol((Protocol *)8, nil);
    protocol_addMethodDescription(nil, @selector(hash), "", YES, YES);
    protocol_addProperty(nil, "x", NULL, 1, YES, YES);
}

int main(void) {
    RUN(nil_has_a_name);
    RUN(objects);
    RUN(counts_and_tables);
    RUN(classes);
    RUN(ivars);
    RUN(methods);
    RUN(properties);
    RUN(protocols);
    return failures != 0;
}
