#![no_std]
use bare_objc_runtime::*;

fn misuse(object: Strong<NSObject>) {
    let borrowed: &Object = &object;
    //~ cannot move out of `object` because it is borrowed
    drop(object);
    borrowed.retain_count();
}
