#![no_std]
use bare_objc_runtime::*;

//~ the method `conformsToProtocol:` needs an `unsafe struct`
class! {
    struct Confused: NSObject {}
    impl { "conformsToProtocol:" => fn conforms(&self, _other: &Object) -> Result<bool> { self.inherited(self) } }
}
