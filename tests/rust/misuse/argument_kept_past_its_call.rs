#![no_std]
use bare_objc_runtime::*;

//~ argument requires that borrow lasts for `'static`
class! {
    struct Keeper: NSObject { ivars: core::cell::Cell<Option<&'static Object>> = Default::default(), }
    impl { "keep:" => fn keep(&self, object: &'static Object) { self.ivars().set(Some(object)) } }
}
