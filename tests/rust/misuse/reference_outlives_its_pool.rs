#![no_std]
use bare_objc_runtime::*;

fn misuse(object: Strong<NSObject>) {
    //~ lifetime may not live long enough
    let escaped = autoreleasepool(|pool| pool.autorelease(object));
    escaped.retain_count();
}
