//! Strong and weak references, and pools.

use core::pin::pin;

use bare_objc_runtime::*;

use crate::support::{Mortal, Small, events};

#[embedded_test::tests]
mod tests {
    use super::*;

    #[test]
    fn an_object_dies_with_its_last_strong_reference() -> Result<()> {
        let first = Mortal::new()?;
        let second = first.retain();
        drop(first);
        assert_eq!((second.retain_count(), &*events()), (1, ""));
        drop(second);
        assert_eq!(events(), "died");
        Ok(())
    }

    #[test]
    fn weak_references_read_nil_after_the_last_release() -> Result<()> {
        let object = Small::new()?;
        let weak = Weak::new(&*object);
        let moved = alloc::vec![weak.clone(), weak];
        assert!(moved.iter().all(|weak| weak.load().as_ref() == Some(&object)));
        drop(object);
        assert!(moved.iter().all(|weak| weak.load().is_none()));
        Ok(())
    }

    #[test]
    fn a_weak_cell_follows_only_its_latest_object() -> Result<()> {
        let (first, second, third) = (Small::new()?, Small::new()?, Small::new()?);
        let mut weak = pin!(WeakCell::new());
        weak.as_mut().init(Some(&*first));
        weak.as_mut().init(Some(&*second));
        weak.as_ref().store(Some(&*third));
        drop((first, second));
        assert_eq!(weak.load(), Some(third));
        assert_eq!(weak.load(), None);
        Ok(())
    }

    #[test]
    fn a_pool_keeps_its_objects_until_it_ends() {
        autoreleasepool(|pool| {
            let object = pool.autorelease(Mortal::new().unwrap());
            assert_eq!((object.retain_count(), &*events()), (1, ""));
        });
        assert_eq!(events(), "died");
    }

    #[test]
    fn an_outer_pool_keeps_what_it_was_given_inside_an_inner_one() {
        autoreleasepool(|outer| {
            let object = autoreleasepool(|_| outer.autorelease(Mortal::new().unwrap()));
            assert_eq!((object.retain_count(), &*events()), (1, ""));
        });
        assert_eq!(events(), "died");
    }
}
