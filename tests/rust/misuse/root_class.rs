#![no_std]
use bare_objc_runtime::*;

//~ only an `unsafe struct` may be a root class
class! { struct Root: Object {} }
