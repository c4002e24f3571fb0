//! The runtime in somebody else's kernel. That supplies a `Platform`, in `platform.rs`, and the
//! sections in `link.ld`, and then calls `start`.
#![no_std]
#![no_main]

mod platform;

use core::cell::Cell;

use bare_objc_runtime::{ClassType, Exception, NSObject, Result, Weak, class};
use semihosting::{println, process};

const HEAP_SIZE: usize = 4 << 20;

class! {
    struct Fuse: NSObject {
        ivars: Cell<u32>,
    }
    impl {
        "draw:" => fn draw(&self, amps: u32) -> Result<u32> {
            self.ivars().set(self.ivars().get() + amps);
            if self.ivars().get() > 13 { Err(Exception::new(self)) } else { Ok(self.ivars().get()) }
        }
    }
}

fn use_objects() -> Result<()> {
    let fuse = Fuse::new()?;
    let weak = Weak::new(&*fuse);
    assert_eq!(fuse.draw(10)?, 10);
    println!("{}", fuse.draw(10).expect_err("20 amps blow it"));
    drop(fuse);
    assert_eq!(weak.load(), None);
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn kernel_main() -> ! {
    // SAFETY: nothing else uses the RAM after the image, and the runtime has not been used yet.
    unsafe {
        platform::HEAP.lock().init(embedding_boot::FREE_RAM, HEAP_SIZE);
        bare_objc_runtime::start();
    }
    bare_objc_runtime::with_pool(use_objects).expect("nothing else is thrown");
    println!("the heap holds {} bytes", platform::HEAP.lock().used());
    process::exit(0)
}
