//! Blocks made of closures.

use core::cell::RefCell;

use bare_objc_runtime::*;

use crate::support::{Mortal, Small, Witness, events};

class! {
    struct Button: NSObject { ivars: RefCell<Option<HeapBlock<(&'static Object, f64), f64>>> = RefCell::default(), }
    impl {
        "setAction:" => fn set_action(&self, action: &Block<(&Object, f64), f64>) {
            self.ivars().replace(Some(action.copy()));
        }
        "action" => fn action(&self) -> Option<HeapBlock<(&'static Object, f64), f64>> { self.ivars().borrow().clone() }
        "press:" => fn press(&self, force: f64) -> Result<f64> {
            self.action()?.map_or(Ok(0.0), |action| action.call((self, force)))
        }
    }
}

#[embedded_test::tests]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_captures_until_its_last_owner_lets_go() -> Result<()> {
        let (button, witness) = (Button::new()?, Witness("dropped"));
        button.set_action(&HeapBlock::<(&Object, f64), f64>::new(move |(sender, force)| {
            let _ = &witness;
            if sender.class() == Button::class() { 2.0 * force } else { 0.0 }
        }))?;
        assert_eq!((button.press(1.5)?, &*events()), (3.0, ""));
        drop(button);
        assert_eq!(events(), "dropped");
        Ok(())
    }

    #[test]
    fn a_block_returns_objects_and_raises() -> Result<()> {
        let make = HeapBlock::<(Option<&Small>,), Strong<Mortal>>::new(|(reason,)| {
            reason.map_or_else(Mortal::new, |reason| Err(Exception::new(reason)))
        });
        assert_eq!(make.call((None,))?.retain_count(), 1);
        assert_eq!(events(), "died");
        assert!(make.call((Some(&*Small::new()?),)).is_err());
        assert_eq!(make.as_object().class().name(), c"__NSMallocBlock__");
        Ok(())
    }

    #[test]
    fn a_methods_encoding_has_its_blocks_signature() -> Result<()> {
        assert_eq!(
            Button::class().method_encoding(sel!("setAction:"))?,
            Some(c"v24@0:8@?<d@?@d>16")
        );
        Ok(())
    }
}
