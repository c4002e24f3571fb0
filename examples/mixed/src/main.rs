//! Objective-C subclasses and calls a Rust class, and Rust calls that subclass. Exceptions and a
//! block cross between them.
#![no_std]
#![no_main]

use core::cell::Cell;

use bare_objc_kernel::println;
use bare_objc_runtime::{Block, ClassType, Exception, HeapBlock, NSObject, Object, Result, Strong};
use bare_objc_runtime::{class, messages, plain_data};
// The C library's system calls, and Foundation.
use bare_objc_system as _;

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Extent {
    width: f64,
    height: f64,
}

plain_data!(unsafe Extent = "{Extent=dd}");

class! {
    struct Shape: NSObject {
        ivars: Cell<Extent> = Cell::default(),
    }
    impl {
        "initWithExtent:" => init with_extent(&self, extent: Extent) {
            self.ivars().set(extent);
        }

        "area" => fn area(&self) -> f64 {
            self.ivars().get().width * self.ivars().get().height
        }

        "scaledBy:" => fn scaled(&self, factor: f64) -> Result<Strong<Shape>> {
            if factor < 0.0 {
                return Err(Exception::new(self));
            }
            let Extent { width, height } = self.ivars().get();
            Shape::with_extent(Extent { width: width * factor, height: height * factor })
        }
    }
}

// Nothing can check these against shapes.m, so declaring them is unsafe. Using them is not.
class! { unsafe extern struct Triangle: Shape; }

messages! {
    unsafe impl Triangle {
        "initWithExtent:" => init with_extent(&self, extent: Extent);
        "timesMeasured" => fn times_measured(&self) -> isize;
        "areaScaledBy:orElse:" => fn area_scaled(&self, factor: f64, fallback: &Block<(&Object,), f64>) -> f64;
        "refuse" => fn refuse(&self);
    }
}

bare_objc_kernel::entry!(main);

fn main() -> Result<()> {
    let triangle = Triangle::with_extent(Extent { width: 3.0, height: 4.0 })?;
    assert_eq!((triangle.area()?, triangle.times_measured()?), (6.0, 1));

    let fallback = HeapBlock::<(&Object,), f64>::new(|(refuser,)| {
        println!("Objective-C caught {refuser:?}");
        -1.0
    });
    assert_eq!(triangle.area_scaled(2.0, &fallback)?, 48.0);
    assert_eq!(triangle.area_scaled(-2.0, &fallback)?, -1.0);

    let exception = triangle.refuse().expect_err("it always throws");
    assert_eq!(exception.object().map(Object::class), Some(Triangle::class()));
    println!("Rust caught it: {exception}");
    Ok(())
}
