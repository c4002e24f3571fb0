#![no_std]
use bare_objc_runtime::*;

fn another() -> &'static Hollow {
    unimplemented!()
}

//~ expected `&str`, found `&Hollow`
class! { struct Hollow: NSObject { ivars: &'static str = return another(), } }
