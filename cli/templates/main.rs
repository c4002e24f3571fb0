#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use core::cell::Cell;

use bare_objc_kernel::{entry, println};
use bare_objc_runtime::{ClassType, NSObject, Result, class};

class! {
    struct Counter: NSObject {
        ivars: Cell<u64>,
    }
    impl {
        "add:" => fn add(&self, step: u64) -> u64 {
            self.ivars().set(self.ivars().get() + step);
            self.ivars().get()
        }
    }
}

entry!(main);

fn main() -> Result<()> {
    let counter = Counter::new()?;
    counter.add(40)?;
    println!("Hello from {name}: {:?} has reached {}", counter, counter.add(2)?);
    defmt::info!("{} takes {=usize} bytes", counter, Counter::class().instance_size());
    Ok(())
}
