#![no_std]
use bare_objc_runtime::*;

//~ Zeroable` is not satisfied
class! { struct Holder: NSObject { ivars: Strong<NSObject>, } }
