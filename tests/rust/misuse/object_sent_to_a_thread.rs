#![no_std]
use bare_objc_runtime::*;

class! { struct Local: NSObject { ivars: core::cell::Cell<u32>, } }

fn needs_send(_: impl Send) {}

fn misuse(strong: Strong<Local>, weak: Weak<Local>, exception: Exception, block: HeapBlock<()>) {
    //~ required for `bare_objc_runtime::Strong<Local>` to implement `Send`
    needs_send(strong);
    //~ within the type `bare_objc_runtime::Weak<Local>`
    needs_send(weak);
    //~ within the type `bare_objc_runtime::Exception`
    needs_send(exception);
    //~ within the type `bare_objc_runtime::HeapBlock<()>`
    needs_send(block);
}
