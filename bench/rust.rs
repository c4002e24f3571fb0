//! Rows of `ops.m` through the safe Rust API, under the same names, and then plain Rust's calls.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::sync::Arc;
use core::cell::Cell;
use core::hint::black_box;
use core::pin::pin;

use bare_objc_bench::{keep, measure};
use bare_objc_kernel::println;
use bare_objc_runtime::{ClassType, Exception, NSObject, Result, Strong, Weak, WeakCell};
use bare_objc_runtime::{HeapBlock, autoreleasepool, class};

class! {
    struct Small: NSObject {}
    impl {
        "value" => fn value(&self) -> u64 { 1 }
        "fresh" => fn fresh(&self) -> Result<Strong<Small>> { Small::new() }
        "throw" => fn throw(&self) -> Result<()> { Err(Exception::new(self)) }
    }
}

class! { struct Medium: Small { ivars: [u64; 7], } }
class! { struct Large: Small { ivars: [u64; 31], } }
class! { struct Page: Small { ivars: [u64; 511], } }

class! { struct Built: Small { ivars: u64 = 1, } }

class! {
    struct Child: Small {}
    impl {
        "value" => fn value(&self) -> Result<u64> { Ok(self.inherited()? + 1) }
    }
}

class! {
    struct Tree: NSObject {
        ivars: [Cell<Option<Strong<Tree>>>; 2],
    }
    impl {
        "initWithDepth:" => init with_depth(&self, depth: u32) -> Result<()> {
            for branch in self.ivars().iter().filter(|_| depth > 0) {
                branch.set(Some(Tree::with_depth(depth - 1)?));
            }
            Ok(())
        }
        "count" => fn count(&self) -> Result<u64> {
            self.ivars().iter().try_fold(1, |sum, branch| {
                let tree = branch.take();
                let count = tree.as_deref().map_or(Ok(0), Tree::count);
                branch.set(tree);
                Ok(sum + count?)
            })
        }
    }
}

trait Valued {
    fn value(&self) -> u64;
}

impl Valued for () {
    fn value(&self) -> u64 {
        1
    }
}

/// Prints a row that adds up what `operation` gives, and stops at an exception.
fn row(name: &str, count: u64, operation: impl Fn() -> Result<u64> + Copy) {
    let repeat = move |count| {
        // A copy on the stack lets the captured references stay in registers, as C's locals do.
        let operation = operation;
        (0..count).try_fold(0, |sum, _| operation().map(|one| sum + one)).unwrap_or(0)
    };
    println!("{}", measure(name, count, repeat));
}

fn alloc<T: ClassType>() -> Result<u64> {
    T::new().inspect(|object| keep(&raw const **object)).map(|_| 1)
}

bare_objc_kernel::entry!(main);

fn main() -> Result<()> {
    let owners = (Small::new()?, Child::new()?);
    let (small, child): (&Small, &Small) = (&owners.0, &owners.1);

    row("alloc_16", 512, alloc::<Small>);
    row("alloc_64", 512, alloc::<Medium>);
    row("alloc_256", 512, alloc::<Large>);
    row("alloc_4096", 128, alloc::<Page>);
    let tree = |count: u64| Tree::with_depth(count.ilog2() - 1)?.count();
    println!("{}", measure("binary_tree", 1024, |count| tree(count).unwrap_or(0) + 1));
    row("retain_release", 512, move || Ok(u64::from(*small.retain() == *small)));
    let fill_pool = move || {
        autoreleasepool(|pool| {
            let add = |object: &Small| u64::from(pool.autorelease(object.retain()) == object);
            (0..8).map(|_| add(small) + add(child)).sum::<u64>()
        })
    };
    let pools = move |count| (0..count / 16).map(|_| fill_pool()).sum();
    println!("{}", measure("autorelease_16_per_pool", 512, pools));
    row("return_fresh_object", 512, move || small.fresh().map(|_| 1));
    row("send", 512, move || small.value());
    row("send_super", 512, move || child.value().map(|two| two - 1));
    row("weak_store_load_destroy", 256, move || {
        let mut weak = pin!(WeakCell::new());
        weak.as_mut().init(Some(small));
        Ok(weak.load().is_some().into())
    });
    row("weak_cleared_on_dealloc", 256, || {
        let mut weak = pin!(WeakCell::new());
        weak.as_mut().init(Some(&*Small::new()?));
        Ok(weak.load().is_none().into())
    });
    row("block_new_call_release", 256, move || {
        let captured = small.retain();
        HeapBlock::<(), u64>::new(move |()| u64::from(!captured.as_ptr().is_null())).call(())
    });
    row("alloc_constructed_ivars", 512, alloc::<Built>);
    row("alloc_with_ivars", 512, || Built::with_ivars(1).map(|built| *built.ivars()));
    row("weak_boxed", 256, move || Ok(Weak::new(small).load().is_some().into()));
    row("throw_catch", 16, move || Ok(small.throw().is_err().into()));

    let (valued, arc) = (black_box(&() as &dyn Valued), &Arc::new(0));
    row("dyn_trait_call", 512, move || Ok(valued.value()));
    row("arc_clone_drop", 512, move || Ok(u64::from(Arc::ptr_eq(&arc.clone(), arc))));
    Ok(())
}
