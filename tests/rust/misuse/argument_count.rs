#![no_std]
use bare_objc_runtime::*;

//~ the method `add:to:` must have one argument for each colon
class! {
    struct Counter: NSObject {}
    impl { "add:to:" => fn add(&self, step: u64) -> u64 { step } }
}
