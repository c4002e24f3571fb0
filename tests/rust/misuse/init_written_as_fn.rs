#![no_std]
use bare_objc_runtime::*;

//~ a method of the init family, and no other, is written `init`
class! {
    struct Leaky: NSObject {}
    impl { "init" => fn again(&self) -> &Self { self } }
}
