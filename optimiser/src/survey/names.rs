//! The names in the runtime and in Foundation that let a program change what the passes rely on.
//!
//! A name that starts with `@` is a symbol, and any other is a selector. A number beside a function
//! says which of its arguments is the selector. What starts threads is not listed: the command
//! finds that in the library's own code. If a name is missing here, the runtime notices the change
//! and stops the program.

/// Give a class a method.
pub const DEFINE_METHODS: &[(&str, usize)] =
    &[("@class_addMethod", 1), ("@class_replaceMethod", 1)];

/// Change the `Method`s that are their first so many arguments.
pub const SWIZZLE: &[(&str, usize)] =
    &[("@method_setImplementation", 1), ("@method_exchangeImplementations", 2)];

/// Give the program the implementations of the `Method`s that are their first so many arguments.
pub const OPEN_METHODS: &[(&str, usize)] = &[
    ("@method_getImplementation", 1),
    ("@method_setImplementation", 1),
    ("@method_exchangeImplementations", 2),
];

/// Find a `Method`.
pub const FIND_METHODS: &[(&str, usize)] =
    &[("@class_getInstanceMethod", 1), ("@class_getClassMethod", 1)];

pub const LIST_METHODS: &[&str] = &["@class_copyMethodList"];

/// Let the program call a method with a receiver of its own choosing.
pub const FIND_IMPLEMENTATIONS: &[(&str, usize)] = &[
    ("@class_getMethodImplementation", 1),
    ("@class_lookupMethod", 1),
    ("@class_replaceMethod", 1),
    ("@object_getMethodImplementation", 1),
    ("@objc_msgSendSuper", 1),
    ("methodForSelector:", 2),
    ("instanceMethodForSelector:", 2),
];

/// The same, for a selector that cannot be read off the call.
pub const FIND_ANY_IMPLEMENTATION: &[&str] =
    &["@method_invoke", "@objc_msgLookup", "@objc_msgLookupSuper2"];

/// May change any method of any class, or run the program's code before any `+initialize`.
pub const CHANGE_ANYTHING: &[&str] = &[
    "@class_setSuperclass",
    "@class_addMethodsBulk",
    "@class_replaceMethodsBulk",
    "@objc_duplicateClass",
    "@_objc_addWillInitializeClassFunc",
];

/// Gives the program any function at all.
pub const FIND_SYMBOLS: &str = "@dlsym";

/// Make a class of memory that the program laid out.
pub const ADOPT_CLASSES: &[&str] = &["@objc_readClassPair", "@objc_initializeClassPair"];

/// Return a selector that the program need not have spelt out.
pub const MAKE_SELECTORS: &[&str] = &[
    "@sel_registerName",
    "@sel_getUid",
    "@sel_lookUpByName",
    "@method_getName",
    "@method_getDescription",
    "@protocol_copyMethodDescriptionList",
    "@NSSelectorFromString",
];

/// Give the program a selector that the library was sending.
pub const PASS_ON_SELECTORS: &[&str] = &["@objc_setForwardHandler", "selector"];

/// The library calls these methods with selectors of its own.
pub const RECEIVE_SELECTORS: &[&str] =
    &["respondsToSelector:", "methodForSelector:", "methodSignatureForSelector:"];

pub const LOOK_UP_CLASSES: &[&str] = &[
    "@objc_getClass",
    "@objc_getMetaClass",
    "@objc_getRequiredClass",
    "@objc_lookUpClass",
    "@objc_getClassList",
    "@objc_copyClassList",
    "@objc_enumerateClasses",
    "@NSClassFromString",
    "classNamed:",
];

/// With one of these methods, a message that no method takes may yet return.
pub const FORWARDING: &[&str] = &[
    "resolveInstanceMethod:",
    "resolveClassMethod:",
    "forwardingTargetForSelector:",
    "forwardInvocation:",
    "methodSignatureForSelector:",
    "doesNotRecognizeSelector:",
];
pub const SET_FORWARDING: &[&str] = &["@objc_setForwardHandler"];

/// With one of these methods, a count is more than a field of the isa.
pub const COUNTING: &[&str] = &[
    "retain",
    "release",
    "autorelease",
    "_tryRetain",
    "_isDeallocating",
    "allowsWeakReference",
    "retainWeakReference",
];
pub const SET_COUNTING: &[&str] = &["@_class_setCustomDeallocInitiation"];

/// Make an instance with no message to its class, and of any size.
pub const CREATE_INSTANCES: &[&str] = &[
    "@class_createInstance",
    "@class_createInstances",
    "@class_createInstanceFromZone",
    "@objc_constructInstance",
    "@object_copy",
    "@_objc_rootAlloc",
    "@_objc_rootAllocWithZone",
    "@NSAllocateObject",
    "@NSCopyObject",
];

pub const MAKE_SUBCLASSES: &[&str] = &["@objc_allocateClassPair"];
pub const SET_CLASS: &str = "@object_setClass";
/// Given the offset 0 where shown, each of these sets the class too.
pub const SET_PROPERTIES: &[(&str, usize)] = &[
    ("@objc_setProperty", 2),
    ("@objc_setProperty_atomic", 3),
    ("@objc_setProperty_nonatomic", 3),
    ("@objc_setProperty_atomic_copy", 3),
    ("@objc_setProperty_nonatomic_copy", 3),
];
pub const REGISTER_TAGS: &[&str] = &["@_objc_registerTaggedPointerClass"];
pub const HANDLE_FAILED_ALLOCATION: &[&str] = &["@_objc_setBadAllocHandler"];

/// Move objects to a subclass that overrides what changes the keys of a path, given where shown.
pub const OBSERVE: &[(&str, usize)] = &[
    ("addObserver:forKeyPath:options:context:", 3),
    ("addObserver:toObjectsAtIndexes:forKeyPath:options:context:", 4),
];
/// That subclass overrides these too.
pub const OBSERVING_OVERRIDES: &[&str] = &[
    "class",
    "dealloc",
    "_isKVOA",
    "setValue:forKey:",
    "setObject:forKey:",
    "removeObjectForKey:",
    "removeAllObjects",
];
/// The library itself observes the instances of this class's subclasses.
pub const OBSERVED_BY_THE_LIBRARY: &str = "NSOperation";
/// How the selectors that change a key start.
pub const MUTATORS: &[&str] = &["set", "_set", "insert", "remove", "replace", "add", "intersect"];
/// How the selectors that make one key depend on others start.
pub const DEPENDENT_KEYS: &str = "keyPathsForValuesAffecting";

/// The passes put their own code in place of these, so they must be the runtime's.
pub const REPLACED: &[&str] = &[
    "@objc_msgSend",
    "@objc_msgSendSuper2",
    "@objc_alloc",
    "@objc_alloc_init",
    "@objc_opt_new",
    "@objc_retain",
    "@objc_release",
    "@objc_storeStrong",
    "@objc_loadWeakRetained",
    "@objc_autoreleaseReturnValue",
    "@objc_retainAutoreleasedReturnValue",
    "@objc_unsafeClaimAutoreleasedReturnValue",
    "@objc_getProperty",
    "@objc_setProperty_atomic",
    "@objc_setProperty_nonatomic",
    "@objc_copyStruct",
    "@_objc_rootAllocWithZone",
    "@_objc_rootDealloc",
];
