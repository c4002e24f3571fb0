#![no_std]
use bare_objc_runtime::*;

use core::cell::Cell;

//~ threads can share a `Own`, so all its ivars must be `Send` and `Sync`
class! { struct Own: NSObject where Self: Sync { ivars: Cell<u32>, } }

class! { struct Shared: NSObject where Self: Sync {} }
//~ threads can share a `Below`
class! { struct Below: Shared { ivars: Cell<u32>, } }

class! { struct Local: NSObject { ivars: Cell<u32>, } }
//~ threads can share a `Above`
class! { struct Above: Local where Self: Sync {} }
