#![no_std]
use bare_objc_runtime::*;

//~ the method `release` needs an `unsafe struct`
class! {
    struct Eager: NSObject {}
    impl { "release" => fn release(&self) -> Result<()> { self.inherited() } }
}
