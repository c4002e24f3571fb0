//! Each field of a live object's isa.

use alloc::vec::Vec;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU64, AtomicUsize};

use bare_objc_runtime::ffi::Id;
use bare_objc_runtime::isa::*;
use bare_objc_runtime::*;

use crate::support::{Mortal, Small, c, events};

static ISA_AT_DEALLOC: AtomicU64 = AtomicU64::new(0);

class! {
    unsafe struct Watched: NSObject {}
    impl {
        "dealloc" => fn dealloc(&self) -> Result<()> {
            ISA_AT_DEALLOC.store(self.isa().unwrap().0, Relaxed);
            self.inherited()
        }
    }
}

class! {
    unsafe struct Tagged: NSObject {}
    impl { "payload" => fn payload(&self) -> usize { self.as_ptr() as usize & 0xffff } }
}

fn word<T: ClassType>(object: &Strong<T>) -> u64 {
    unsafe { Object::from_ptr(object.receiver()) }.unwrap().isa().unwrap().0
}

#[embedded_test::tests]
mod tests {
    use super::*;

    #[test]
    fn a_fresh_isa_is_nonpointer_class_and_magic() -> Result<()> {
        let (isa, class) = (word(&Small::new()?), Small::class().as_object().as_ptr() as u64);
        assert_eq!(isa & 0x0000_03f0_0000_0001, 0x0000_01a0_0000_0001);
        assert_eq!(isa, 0x0000_01a0_0000_0001 | class);
        assert_eq!((isa & 0x0000_000f_ffff_fff8, class >> 35), (class, 1));
        Ok(())
    }

    #[test]
    fn has_assoc_is_bit_1_and_stays_set() -> Result<()> {
        static KEY: AtomicUsize = AtomicUsize::new(0);
        let (object, key) = (Small::new()?, &raw const KEY as usize);
        let fresh = word(&object);
        c!(objc_setAssociatedObject(&object, key, Mortal::new()?, 1usize) -> ())?;
        assert_eq!((word(&object), &*events()), (fresh | 1 << 1, ""));
        c!(objc_removeAssociatedObjects(&object) -> ())?;
        assert_eq!((word(&object), &*events()), (fresh | 1 << 1, "died"));
        Ok(())
    }

    #[test]
    fn has_cxx_dtor_is_bit_2() -> Result<()> {
        assert_eq!((word(&Mortal::new()?) & 1 << 2, word(&Small::new()?) & 1 << 2), (1 << 2, 0));
        Ok(())
    }

    #[test]
    fn weakly_referenced_is_bit_42_and_stays_set() -> Result<()> {
        let object = Small::new()?;
        let fresh = word(&object);
        drop(Weak::new(&*object));
        assert_eq!(word(&object), fresh | 1 << 42);
        Ok(())
    }

    #[test]
    fn deallocating_is_bit_43() -> Result<()> {
        let fresh = word(&Watched::new()?);
        assert_eq!((fresh & 1 << 43, ISA_AT_DEALLOC.load(Relaxed)), (0, fresh | 1 << 43));
        Ok(())
    }

    #[test]
    fn extra_rc_spills_half_to_the_side_table_and_borrows_it_back() -> Result<()> {
        let object = Mortal::new()?;
        let fresh = word(&object);
        let mut others: Vec<_> = (1..1 << 19).map(|_| object.clone()).collect();
        assert_eq!(word(&object), fresh | 0x7ffff << 45);
        others.push(object.clone());
        assert_eq!(word(&object), fresh | RC_HALF << 45 | 1 << 44);
        assert_eq!(object.retain_count(), (1 << 19) + 1);
        others.truncate(1 << 18);
        assert_eq!(word(&object), fresh | 1 << 44);
        others.pop();
        assert_eq!(word(&object), fresh | (RC_HALF - 1) << 45);
        others.clear();
        assert_eq!((object.retain_count(), &*events()), (1, ""));
        drop(object);
        assert_eq!(events(), "died");
        Ok(())
    }

    #[test]
    fn a_class_at_2_to_the_36_cannot_be_packed() {
        assert_eq!(Isa::packed(1 << 36, false), None);
        assert_eq!(Isa::packed((1 << 36) - 8, false).unwrap().get(SHIFTCLS), (1 << 33) - 1);
    }

    #[test]
    fn a_pointer_with_bit_63_is_tagged_and_has_no_isa() -> Result<()> {
        unsafe { ffi::register_tag(5, Tagged::class()) };
        let tagged = unsafe { Object::from_ptr((1usize << 63 | 5 << 60 | 1234) as Id) }.unwrap();
        assert_eq!((tagged.isa(), tagged.class()), (None, Tagged::class()));
        let owned = tagged.retain().downcast::<Tagged>().unwrap();
        assert_eq!(Weak::new(&*owned).load().unwrap().payload()?, 1234);
        Ok(())
    }
}
