#![no_std]
use bare_objc_runtime::*;

fn misuse() -> HeapBlock<(), u32> {
    let local = 1;
    //~ closure may outlive the current function
    HeapBlock::<(), u32>::new(|()| local)
}
