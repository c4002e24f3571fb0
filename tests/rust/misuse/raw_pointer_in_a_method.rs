#![no_std]
use bare_objc_runtime::*;

//~ the method `keep:` needs an `unsafe struct`
class! {
    struct Trusting: NSObject {}
    impl { "keep:" => fn keep(&self, _object: ffi::Id) {} }
}
