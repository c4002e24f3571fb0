#![no_std]
use bare_objc_runtime::*;

//~ no rules expected
class! {
    @define true [] Lifted: NSObject {}
    impl { "release" => fn give_up(&self) -> Result<()> { self.inherited() } }
}
