#![no_std]
use bare_objc_runtime::*;

//~ they must fit in registers
class! {
    struct Wide: NSObject {}
    impl { "a:b:c:d:e:f:" => fn all(&self, _a: u8, _b: u8, _c: u8, _d: u8, _e: u8, _f: u8) {} }
}
