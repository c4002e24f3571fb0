#![no_std]
use bare_objc_runtime::*;

fn misuse(object: &Object) -> Result<()> {
    //~ requires unsafe block
    send!(object, "release")
}
