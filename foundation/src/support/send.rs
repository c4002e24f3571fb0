//! The messages that Foundation sends to objects whose class it does not know.

use super::*;

macro_rules! messages {
    ($($selector:literal => fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        // Inlined, a send would make its caller save registers even on paths that skip it.
        #[inline(never)]
        pub fn $name(receiver: &Object $(, $argument: $type)*) -> Result<$result> {
            // SAFETY: the headers declare the selector with these types.
            unsafe { send!(receiver, $selector $(, $argument)*) }
        }
    )*};
}

// An `Id` result is one that the receiver, or the current pool, keeps alive.
messages! {
    "alloc" => fn alloc() -> Option<Owned>;
    "init" => fn init() -> Option<Owned>;
    "copy" => fn copy() -> Option<Owned>;
    "copyWithZone:" => fn copy_with_zone(zone: Zone) -> Option<Owned>;
    "class" => fn class() -> Class;
    "retainCount" => fn retain_count() -> usize;
    "hash" => fn hash() -> usize;
    "isEqual:" => fn is_equal(other: Any) -> bool;
    "compare:" => fn compare(other: Any) -> isize;
    "description" => fn description() -> Option<Owned>;
    "methodSignatureForSelector:" => fn method_signature(selector: Sel) -> Option<Owned>;
    "forwardInvocation:" => fn forward_invocation(invocation: &Object) -> ();

    "length" => fn length() -> usize;
    "characterAtIndex:" => fn character_at(index: usize) -> u16;
    "replaceCharactersInRange:withString:" =>
        fn replace_characters(range: NSRange, text: &Object) -> ();
    "initWithCharacters:length:" =>
        fn init_with_characters(units: *const u16, count: usize) -> Option<Owned>;
    "characterIsMember:" => fn character_is_member(unit: u16) -> bool;

    "objCType" => fn objc_type() -> *const c_char;
    "getValue:" => fn get_value(buffer: *mut c_void) -> ();
    "boolValue" => fn bool_value() -> bool;
    "longLongValue" => fn long_long_value() -> i64;
    "doubleValue" => fn double_value() -> f64;
    "timeIntervalSinceReferenceDate" => fn time_interval() -> f64;

    "count" => fn count() -> usize;
    "objectAtIndex:" => fn object_at(index: usize) -> Id;
    "insertObject:atIndex:" => fn insert_object(object: Any, index: usize) -> ();
    "removeObjectAtIndex:" => fn remove_object_at(index: usize) -> ();
    "replaceObjectAtIndex:withObject:" => fn replace_object(index: usize, object: &Object) -> ();
    "initWithObjects:count:" =>
        fn init_with_objects(objects: *const Id, count: usize) -> Option<Owned>;
    "objectForKey:" => fn object_for_key(key: &Object) -> Id;
    "setObject:forKey:" => fn set_object(object: &Object, key: &Object) -> ();
    "removeObjectForKey:" => fn remove_object_for_key(key: &Object) -> ();
    "initWithObjects:forKeys:count:" =>
        fn init_with_pairs(objects: *const Id, keys: *const Id, count: usize) -> Option<Owned>;
    "member:" => fn member(object: &Object) -> Id;
    "addObject:" => fn add_object(object: &Object) -> ();
    "removeObject:" => fn remove_object(object: &Object) -> ();
    "keyEnumerator" => fn key_enumerator() -> Option<Owned>;
    "objectEnumerator" => fn object_enumerator() -> Option<Owned>;
    "nextObject" => fn next_object() -> Option<Owned>;
    "compareObject:toObject:" => fn compare_objects(first: &Object, second: &Object) -> isize;

    "accessInstanceVariablesDirectly" => fn accesses_ivars() -> bool;
    "valueForKey:" => fn value_for_key(key: &Object) -> Option<Owned>;
    "valueForKeyPath:" => fn value_for_path(path: &Object) -> Option<Owned>;
    "valueForUndefinedKey:" => fn value_for_undefined_key(key: &Object) -> Option<Owned>;
    "setValue:forKey:" => fn set_value(value: Any, key: &Object) -> ();
    "setValue:forKeyPath:" => fn set_value_for_path(value: Any, path: &Object) -> ();
    "setValue:forUndefinedKey:" => fn set_value_for_undefined_key(value: Any, key: &Object) -> ();
    "setNilValueForKey:" => fn set_nil_value(key: &Object) -> ();

    "name" => fn name() -> Option<Owned>;
    "reason" => fn reason() -> Option<Owned>;
    "userInfo" => fn user_info() -> Option<Owned>;
    "raise" => fn raise() -> ();
}

pub fn copy_of(object: Any) -> Result<Option<Owned>> {
    object.map_or(Ok(None), copy)
}
