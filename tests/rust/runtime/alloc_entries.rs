//! The entry points of `alloc`, and which of them send what.

use bare_objc_runtime::ffi::Id;
use bare_objc_runtime::*;

use crate::support::{Small, c, events, note, own};

class! {
    unsafe struct OwnAlloc: NSObject {}
    impl {
        "alloc" => fn alloc(class) -> Result<Strong<Object>> {
            note("alloc");
            Self::inherited(class)
        }
    }
}

class! {
    unsafe struct OwnZone: NSObject {}
    impl {
        "allocWithZone:" => fn alloc(class, zone: *const core::ffi::c_void) -> Result<Strong<Object>> {
            note(if zone.is_null() { "allocWithZone:nil" } else { "allocWithZone:some" });
            Self::inherited(class, zone)
        }
    }
}

class! { struct BelowOwnZone: OwnZone {} }

class! {
    struct OwnInit: NSObject {}
    impl { "init" => init make(&self) { note("init") } }
}

class! {
    unsafe struct OwnNew: NSObject {}
    impl {
        "new" => fn make(class) -> Result<Strong<Object>> {
            note("new");
            Self::inherited(class)
        }
    }
}

class! {
    struct Lazy: NSObject {}
    impl { "initialize" => fn initialize(_class) { note("initialize") } }
}

/// Whether a class has been sent `alloc`, as its method cache shows: a table over a mask.
fn was_sent_alloc(class: Class) -> bool {
    let cache = unsafe { class.metaclass().as_object().as_ptr().cast::<usize>().add(2).read() };
    let (table, mask) = (cache >> 28, cache % (1 << 28));
    let alloc = sel!("alloc").name().as_ptr() as usize;
    (0..=mask).step_by(16).any(|offset| unsafe { *((table + offset) as *const usize) } == alloc)
}

#[embedded_test::tests]
mod tests {
    use super::*;

    #[test]
    fn a_nil_class_gives_nil() -> Result<()> {
        let nil = None::<Class>;
        assert!(c!(objc_alloc(nil) -> Id)?.is_null());
        assert!(c!(objc_allocWithZone(nil) -> Id)?.is_null());
        assert!(c!(objc_alloc_init(nil) -> Id)?.is_null());
        assert!(c!(objc_opt_new(nil) -> Id)?.is_null());
        assert!(c!(class_createInstance(nil, 0usize) -> Id)?.is_null());
        Ok(())
    }

    #[test]
    fn objc_alloc_falls_back_on_alloc() -> Result<()> {
        let object = own(c!(objc_alloc(OwnAlloc::class()) -> Id)?).unwrap();
        assert_eq!((object.class(), &*events()), (OwnAlloc::class(), "alloc"));
        own(c!(objc_alloc(OwnZone::class()) -> Id)?).unwrap();
        assert_eq!(events(), "allocWithZone:nil");
        Ok(())
    }

    #[test]
    fn root_alloc_and_alloc_with_zone_fall_back_on_alloc_with_zone() -> Result<()> {
        for (class, sent) in [(OwnAlloc::class(), ""), (OwnZone::class(), "allocWithZone:nil")] {
            assert_eq!(own(c!(_objc_rootAlloc(class) -> Id)?).unwrap().class(), class);
            assert_eq!(events(), sent);
            assert_eq!(own(c!(objc_allocWithZone(class) -> Id)?).unwrap().class(), class);
            assert_eq!(events(), sent);
        }
        Ok(())
    }

    #[test]
    fn an_override_is_inherited_and_never_skipped() -> Result<()> {
        BelowOwnZone::new()?;
        BelowOwnZone::new()?;
        assert_eq!(events(), "allocWithZone:nil allocWithZone:nil");
        Ok(())
    }

    #[test]
    fn alloc_init_and_new_send_only_what_is_overridden() -> Result<()> {
        for _ in 0..2 {
            own(c!(objc_alloc_init(OwnInit::class()) -> Id)?).unwrap();
            own(c!(objc_opt_new(OwnInit::class()) -> Id)?).unwrap();
            own(c!(objc_alloc_init(OwnNew::class()) -> Id)?).unwrap();
            assert_eq!(events(), "init init");
            own(c!(objc_opt_new(OwnNew::class()) -> Id)?).unwrap();
            own(c!(objc_opt_new(OwnAlloc::class()) -> Id)?).unwrap();
            assert_eq!(events(), "new alloc");
        }
        Ok(())
    }

    #[test]
    fn the_first_alloc_is_sent_and_initialises_the_class() -> Result<()> {
        assert!(!was_sent_alloc(Lazy::class()));
        own(c!(objc_alloc(Lazy::class()) -> Id)?).unwrap();
        assert!(was_sent_alloc(Lazy::class()));
        Lazy::new()?;
        assert_eq!(events(), "initialize");
        Ok(())
    }

    #[test]
    fn an_initialised_class_is_not_sent_alloc() -> Result<()> {
        unsafe { send!(Small::class(), "self") as Result<Id> }?;
        for class in [Small::class(), NSObject::class()] {
            assert_eq!(own(c!(objc_alloc(class) -> Id)?).unwrap().class(), class);
            assert!(!was_sent_alloc(class));
        }
        Ok(())
    }

    #[test]
    fn alloc_with_zone_ignores_its_zone() -> Result<()> {
        let never_read = 8 as *const core::ffi::c_void;
        let object: Strong<Small> = unsafe { send!(Small::class(), "allocWithZone:", never_read) }?;
        assert!(object.isa().unwrap().has_magic());
        Ok(())
    }
}
