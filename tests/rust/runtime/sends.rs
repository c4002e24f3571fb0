//! Typed sends: every way that a value can travel, and exceptions.

use core::cell::Cell;

use bare_objc_runtime::ffi::Id;
use bare_objc_runtime::*;

use crate::support::{Mortal, Small, c, events};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Range(u64, u64);
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Mixed(i32, f32, u8);
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Vector(f32, f32, f32);
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Rect([f64; 2], [f64; 2]);
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Large([f64; 5]);

plain_data! {
    unsafe Range = "{Range=QQ}",
    unsafe Mixed = "{Mixed=ifC}",
    unsafe Vector = "{Vector=fff}",
    unsafe Rect = "{Rect=[2d][2d]}",
    unsafe Large = "{Large=[5d]}",
}

class! {
    struct Echo: NSObject { ivars: Cell<u32>, }
    impl {
        "a:b:c:d:e:" => fn integers(&self, a: i8, b: u16, c: bool, d: i32, e: i64) -> i64 {
            i64::from(a) + i64::from(b) + i64::from(c) + i64::from(d) + e
        }
        "scale:by:then:" => fn scale(&self, vector: Vector, by: u8, then: f32) -> Vector {
            let each = |part: f32| part * f32::from(by) + then;
            Vector(each(vector.0), each(vector.1), each(vector.2))
        }
        "flip:and:" => fn flip(&self, range: Range, mixed: Mixed) -> Result<Range> {
            Ok(Range(range.1 + mixed.0 as u64, range.0 + mixed.1 as u64 + u64::from(mixed.2)))
        }
        "join:with:" => fn join(_class, one: Rect, other: Rect) -> Result<Rect> { Ok(Rect(one.1, other.0)) }
        "reverse:" => fn reverse(&self, large: Large) -> Result<Large> {
            let mut large = large;
            large.0.reverse();
            Ok(large)
        }
        "same:" => fn same(&self, object: Option<Strong<Small>>) -> Option<Strong<Small>> { object }
        "this" => fn this(&self) -> &Self { self }
        "fresh" => fn fresh(&self) -> Result<Strong<Mortal>> { Mortal::new() }
        "newMortal" => fn new_mortal(&self) -> Result<Strong<Mortal>> { Mortal::new() }
        "copyOfSelf" => fn copy_of_self(&self) -> &Self { self }
        "class:answers:" => fn answers(&self, class: Class, selector: Sel) -> Result<bool> { class.responds_to(selector) }
        "throw:" => fn throw(&self, object: &Object) -> Result<f64> { Err(Exception::new(object)) }
        "relay:" => fn relay(&self, object: &Object) -> Result<Strong<Mortal>> {
            let kept = Mortal::new()?;
            self.ivars().set(self.ivars().get() + 1);
            self.throw(object).map(|_| kept)
        }
    }
}

extern "C" fn by_the_c_abi(a: f32, mixed: Mixed, rect: Rect, large: Large, vector: Vector) -> Rect {
    Rect(
        [a.into(), mixed.1.into()],
        [rect.1[1] + large.0[4], (vector.2 + f32::from(mixed.2)).into()],
    )
}

functions! {
    unsafe extern "C" {
        fn test_add_up(a: f32, mixed: Mixed, rect: Rect, large: Large, vector: Vector) -> Rect {
            by_the_c_abi(a, mixed, rect, large, vector)
        }

        fn test_refuse(object: &Object) -> Result<()> {
            Err(Exception::new(object))
        }
    }
}

const RECT: Rect = Rect([1.0, 2.0], [3.0, 4.0]);
const LARGE: Large = Large([1.0, 2.0, 3.0, 4.0, 5.0]);

#[embedded_test::tests]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_structs_go_there_and_back() -> Result<()> {
        let echo = Echo::new()?;
        for _ in 0..2 {
            assert_eq!(echo.integers(-1, 60_000, true, -7, 1 << 40)?, (1 << 40) + 59_993);
            assert_eq!(echo.scale(Vector(1.0, 2.0, 3.0), 2, 0.5)?, Vector(2.5, 4.5, 6.5));
            assert_eq!(echo.flip(Range(1, 20), Mixed(300, 4e3, 5))?, Range(320, 4006));
            assert_eq!(
                Echo::join(RECT, Rect([5.0, 6.0], [7.0, 8.0]))?,
                Rect([3.0, 4.0], [5.0, 6.0])
            );
            assert_eq!(echo.reverse(LARGE)?, Large([5.0, 4.0, 3.0, 2.0, 1.0]));
            assert!(echo.answers(Echo::class(), sel!("this"))?);
        }
        Ok(())
    }

    #[test]
    fn both_directions_agree_with_the_compilers_c_abi() -> Result<()> {
        let arguments = (0.5, Mixed(1, 2.5, 3), RECT, LARGE, Vector(6.0, 7.0, 8.0));
        let expected = Rect([0.5, 2.5], [9.0, 11.0]);
        let called: Rect = unsafe { ffi::catching(by_the_c_abi as *const (), arguments) }?;
        let (a, mixed, rect, large, vector) = arguments;
        assert_eq!(
            (called, unsafe { test_add_up(a, mixed, rect, large, vector) }),
            (expected, expected)
        );
        Ok(())
    }

    #[test]
    fn encodings_are_written_as_clang_writes_them() -> Result<()> {
        let encoding = |selector| Echo::class().method_encoding(selector).unwrap();
        assert_eq!(encoding(sel!("a:b:c:d:e:")), Some(c"q40@0:8c16S20B24i28q32"));
        assert_eq!(encoding(sel!("flip:and:")), Some(c"{Range=QQ}44@0:8{Range=QQ}16{Mixed=ifC}32"));
        assert_eq!(encoding(sel!("class:answers:")), Some(c"B32@0:8#16:24"));
        assert_eq!(encoding(sel!("missing")), None);
        Ok(())
    }

    #[test]
    fn a_message_to_nil_gives_zeros() -> Result<()> {
        let nil = None::<&Echo>;
        assert_eq!(unsafe { send!(nil, "reverse:", LARGE) as Result<Large> }?, Large([0.0; 5]));
        assert_eq!(unsafe { send!(nil, "fresh") as Result<Option<Strong<Mortal>>> }?, None);
        Ok(())
    }

    #[test]
    fn each_family_leaves_the_sender_one_count_and_the_pool_none() -> Result<()> {
        let (echo, small) = (Echo::new()?, Small::new()?);
        for _ in 0..2 {
            assert_eq!((echo.fresh()?.retain_count(), echo.new_mortal()?.retain_count()), (1, 1));
            assert_eq!(events(), "died died");
            assert_eq!(echo.this()?.retain_count(), 2);
            assert_eq!(echo.copy_of_self()?.retain_count(), 2);
            assert_eq!(echo.same(Some(small.clone()))?.as_ref(), Some(&small));
            assert_eq!(echo.same(None)?, None);
        }
        assert_eq!((echo.retain_count(), small.retain_count()), (1, 1));
        Ok(())
    }

    #[test]
    fn a_sender_that_does_not_claim_gets_an_autoreleased_object() -> Result<()> {
        let echo = Echo::new()?;
        autoreleasepool(|_| {
            assert!(!unsafe { send!(&echo, "fresh") as Result<Id> }.unwrap().is_null());
            assert_eq!(events(), "");
        });
        assert_eq!(events(), "died");
        Ok(())
    }

    #[test]
    fn an_err_is_raised_and_comes_back_as_an_err() -> Result<()> {
        let (echo, reason) = (Echo::new()?, Small::new()?);
        for relayed in 1..=2 {
            let exception = echo.relay(&reason).unwrap_err();
            assert_eq!(exception.object().unwrap().as_ptr(), reason.as_ptr());
            assert_eq!(
                (reason.retain_count(), echo.ivars().get(), &*events()),
                (2, relayed, "died")
            );
        }
        assert_eq!(reason.retain_count(), 1);
        Ok(())
    }

    #[test]
    fn c_functions_throw_and_are_caught() -> Result<()> {
        let reason = Small::new()?;
        let refused: Result<()> = unsafe { ffi::catching(test_refuse as *const (), (&reason,)) };
        assert_eq!(refused.unwrap_err().object().unwrap().class(), Small::class());
        assert_eq!(c!(objc_exception_throw(None::<&Object>) -> ()).unwrap_err().object(), None);
        Ok(())
    }
}
