//! Each test boots the machine afresh.
#![no_std]
#![no_main]

use bare_objc_kernel as _;

#[embedded_test::tests]
mod tests {
    use bare_objc_runtime::{ClassType, NSObject, Result, Weak};

    #[test]
    fn a_weak_reference_reads_nil_after_the_last_release() -> Result<()> {
        let object = NSObject::new()?;
        let weak = Weak::new(&*object);
        assert_eq!(weak.load().as_ref(), Some(&object));
        drop(object);
        assert_eq!(weak.load(), None);
        Ok(())
    }
}
