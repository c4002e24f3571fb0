#![no_std]
use bare_objc_runtime::*;

class! {
    struct Counter: NSObject {}
    impl { "add:" => fn add(&self, step: u64) -> u64 { step } }
}

fn misuse(counter: &Counter) {
    //~ expected `u64`, found `&Counter`
    let _ = counter.add(counter);
    //~ expected `Result<f64, Exception>`, found `Result<u64, Exception>`
    let _: Result<f64> = counter.add(1);
}
