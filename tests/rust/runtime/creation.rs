//! Creating an instance: its size, its memory, its isa and its constructors.

use core::cell::Cell;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use bare_objc_kernel::heap;
use bare_objc_runtime::ffi::Id;
use bare_objc_runtime::isa::{HAS_CXX_DTOR, Isa};
use bare_objc_runtime::*;

use crate::support::{Mortal, Small, Witness, bytes, c, events, note, own};

class! { struct Nine: NSObject { ivars: u8, } }
class! { struct Ten: Nine { ivars: u8, } }
class! { struct Aligned: Nine { ivars: u128, } }
class! { struct Forty: NSObject { ivars: [Cell<u64>; 4], } }
class! { struct LargestCached: NSObject { ivars: [u8; 0x1ff0 - 8], } }
class! { struct Uncached: NSObject { ivars: [u8; 0x1ff0], } }
class! { struct Raw: NSObject { flags: ClassFlags::RAW_ISA, } }
class! { struct BelowRaw: Raw {} }

fn built(event: &'static str, destroyed: &'static str) -> Witness {
    note(event);
    Witness(destroyed)
}

class! { struct Top: NSObject { ivars: Witness = built("top", "~top"), } }
class! { struct Middle: Top { ivars: Witness = built("middle", "~middle"), } }

static THROWS: AtomicBool = AtomicBool::new(false);

class! {
    unsafe struct Failing: Middle {}
    impl {
        ".cxx_construct" => fn construct(&self) -> Result<Option<&Self>> {
            note("failing");
            if THROWS.load(Relaxed) { Err(Exception::new(Small::class().as_object())) } else { Ok(None) }
        }
    }
}

class! { struct Bottom: Failing { ivars: Witness = built("bottom", "~bottom"), } }

struct Counting {
    live: AtomicUsize,
    last_size: AtomicUsize,
}

unsafe impl ZoneAllocator for Counting {
    fn allocate(&self, size: usize) -> Option<NonNull<u8>> {
        self.last_size.store(size, Relaxed);
        heap::allocate_zeroed(size).inspect(|_| _ = self.live.fetch_add(1, Relaxed))
    }

    unsafe fn free(&self, block: NonNull<u8>) {
        self.live.fetch_sub(1, Relaxed);
        unsafe { heap::free(block.as_ptr()) }
    }

    fn size(&self, _: NonNull<u8>) -> usize {
        self.last_size.load(Relaxed)
    }
}

static ZONE: Zone<Counting> =
    Zone::new(c"counting", Counting { live: AtomicUsize::new(0), last_size: AtomicUsize::new(0) });

fn size<T: ClassType>(extra_bytes: usize) -> Option<usize> {
    Allocation::new().extra_bytes(extra_bytes).create::<T>().unwrap().map(|made| made.size)
}

fn raw_isa(class: Class) -> Option<Isa> {
    Some(Isa(class.as_object().as_ptr() as u64))
}

static FAILED_CLASS: AtomicUsize = AtomicUsize::new(0);

extern "C" fn give_nil(class: Class) -> Id {
    FAILED_CLASS.store(class.as_object().as_ptr() as usize, Relaxed);
    core::ptr::null()
}

fn handler_got(class: Class) -> bool {
    FAILED_CLASS.swap(0, Relaxed) == class.as_object().as_ptr() as usize
}

#[embedded_test::tests]
mod tests {
    use super::*;

    #[test]
    fn the_instance_size_is_the_ivars_rounded_up_to_8() {
        let classes =
            [Small::class(), Nine::class(), Ten::class(), Aligned::class(), Forty::class()];
        assert_eq!(classes.map(Class::instance_size), [8, 16, 16, 32, 40]);
        assert_eq!(Ten::class().ivar(c"ivars").unwrap().offset(), 9);
        assert_eq!(Aligned::class().ivar(c"ivars").unwrap().offset(), 16);
    }

    #[test]
    fn a_cached_size_and_extra_bytes_are_rounded_up_to_16() {
        assert_eq!([0, 8, 9, 100].map(size::<Small>), [16, 16, 32, 112].map(Some));
        assert_eq!([0, 8, 9].map(size::<Forty>), [48, 48, 64].map(Some));
        assert_eq!([0, 1].map(size::<LargestCached>), [0x1ff0, 0x2000].map(Some));
    }

    #[test]
    fn a_size_too_large_to_cache_is_not_rounded() {
        assert_eq!([0, 1].map(size::<Uncached>), [0x1ff8, 0x1ff9].map(Some));
    }

    #[test]
    fn a_size_that_overflows_is_a_failed_allocation() {
        for extra_bytes in [usize::MAX, usize::MAX - 8, usize::MAX - 22, 1 << 63, 1 << 40] {
            assert_eq!((size::<Small>(extra_bytes), size::<Uncached>(extra_bytes)), (None, None));
        }
    }

    #[test]
    fn memory_is_zeroed_and_aligned_even_when_it_is_reused() -> Result<()> {
        for extra_bytes in [0, 0, 1, 24, 24, 200, 200, 4000, 4000, 70_000, 70_000] {
            let made = Allocation::new().extra_bytes(extra_bytes).create::<Forty>()?.unwrap();
            assert_eq!(made.object.as_ptr() as usize % 16, 0);
            assert!(bytes(&made.object, 8..made.size).iter().all(|&byte| byte == 0));
            bytes(&made.object, 8..made.size).fill(0xa5);
        }
        for _ in 0..3 {
            assert!(Forty::new()?.ivars().iter().all(|word| word.replace(u64::MAX) == 0));
        }
        Ok(())
    }

    #[test]
    fn an_object_is_a_heap_block_with_no_header() -> Result<()> {
        let before = (Forty::new().map(drop)?, heap::live_bytes()).1;
        let block = Strong::into_raw(Forty::new()?) as *mut u8;
        assert_eq!((heap::size_of_block(block), heap::live_bytes()), (Some(48), before + 48));
        unsafe { heap::free(block) };
        assert_eq!(heap::live_bytes(), before);
        Ok(())
    }

    #[test]
    fn the_isa_is_packed_and_copies_has_cxx_dtor() -> Result<()> {
        let address = |class: Class| class.as_object().as_ptr() as u64;
        for _ in 0..2 {
            assert_eq!(Small::new()?.isa(), Isa::packed(address(Small::class()), false));
            assert_eq!(Mortal::new()?.isa(), Isa::packed(address(Mortal::class()), true));
        }
        assert!(!Forty::new()?.isa().unwrap().has(HAS_CXX_DTOR));
        Ok(())
    }

    #[test]
    fn a_zone_supplies_the_block_and_gets_it_back() -> Result<()> {
        let made = Allocation::new().zone(&ZONE).extra_bytes(20).create::<Mortal>()?.unwrap();
        assert_eq!((made.size, ZONE.allocator().last_size.load(Relaxed)), (48, 48));
        assert_eq!(made.object.isa(), raw_isa(Mortal::class()));
        let second = made.object.clone();
        assert_eq!((second.retain_count(), second.isa()), (2, raw_isa(Mortal::class())));
        drop(made);
        assert_eq!((ZONE.allocator().live.load(Relaxed), &*events()), (1, ""));
        drop(second);
        assert_eq!((ZONE.allocator().live.load(Relaxed), &*events()), (0, "died"));
        Ok(())
    }

    #[test]
    fn c_can_allocate_from_a_rust_zone() -> Result<()> {
        let zone = (&raw const ZONE).cast::<core::ffi::c_void>();
        let object = own(c!(class_createInstanceFromZone(Forty::class(), 0usize, zone) -> Id)?);
        assert_eq!(ZONE.allocator().live.load(Relaxed), 1);
        drop(object);
        assert_eq!(ZONE.allocator().live.load(Relaxed), 0);
        Ok(())
    }

    #[test]
    fn a_marked_class_and_its_subclasses_count_in_the_side_table() -> Result<()> {
        for _ in 0..2 {
            assert_eq!(Raw::new()?.isa(), raw_isa(Raw::class()));
            let object = BelowRaw::new()?;
            let (weak, others) = (Weak::new(&*object), [(); 3].map(|()| object.clone()));
            assert_eq!((object.retain_count(), object.isa()), (4, raw_isa(BelowRaw::class())));
            drop((object, others));
            assert_eq!(weak.load(), None);
        }
        Ok(())
    }

    #[test]
    fn a_class_object_has_a_raw_isa() {
        assert_eq!(Small::class().as_object().isa(), raw_isa(Small::class().metaclass()));
    }

    #[test]
    fn constructors_run_from_the_root_down_and_destructors_back_up() -> Result<()> {
        drop(Middle::new()?);
        assert_eq!(events(), "top middle ~middle ~top");
        Ok(())
    }

    #[test]
    fn a_failed_constructor_destroys_what_was_built_and_frees_the_memory() -> Result<()> {
        assert!(Bottom::try_new()?.is_none());
        assert_eq!(events(), "top middle failing ~middle ~top");
        assert!(Allocation::new().zone(&ZONE).create::<Bottom>()?.is_none());
        assert_eq!(ZONE.allocator().live.load(Relaxed), 0);
        Ok(())
    }

    #[test]
    fn a_constructor_that_throws_is_undone_too() {
        THROWS.store(true, Relaxed);
        let exception = Allocation::new().zone(&ZONE).create::<Bottom>().unwrap_err();
        assert_eq!(exception.object(), Some(Small::class().as_object()));
        assert_eq!(events(), "top middle failing ~middle ~top");
        assert_eq!(ZONE.allocator().live.load(Relaxed), 0);
    }

    #[test]
    fn only_alloc_calls_the_bad_alloc_handler() -> Result<()> {
        unsafe { ffi::set_bad_alloc_handler(Some(give_nil)) };
        assert!(c!(class_createInstance(Failing::class(), 0usize) -> Id)?.is_null());
        assert!(!handler_got(Failing::class()));
        assert!(c!(objc_alloc(Failing::class()) -> Id)?.is_null());
        assert!(handler_got(Failing::class()));
        Ok(())
    }

    #[test]
    fn with_no_memory_alloc_calls_the_handler_and_try_new_gives_none() -> Result<()> {
        Small::new()?;
        unsafe { ffi::set_bad_alloc_handler(Some(give_nil)) };
        heap::fail_after(Some(0));
        assert!(Small::try_new()?.is_none() && !handler_got(Small::class()));
        heap::fail_after(Some(0));
        assert!(c!(objc_alloc(Small::class()) -> Id)?.is_null() && handler_got(Small::class()));
        assert!(Small::try_new()?.is_some());
        Ok(())
    }
}
