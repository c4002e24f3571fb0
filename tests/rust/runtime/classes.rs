//! Classes defined in Rust: ivars, initialisers, inheritance, categories and protocols.

use alloc::format;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU64};

use bare_objc_kernel::thread;
use bare_objc_runtime::*;

use crate::support::{Mortal, Small, Witness, events};

protocol! {
    static WALKING = "Walking" {
        adopts: [NS_OBJECT],
        required: [c"legs", c"I16@0:8";],
    }
}

static LOADED: AtomicBool = AtomicBool::new(false);

class! {
    struct Animal: NSObject {
        ivars: Cell<u32>,
        protocols: [WALKING],
        include: [MORE],
    }
    impl {
        "load" => fn load(_class) { LOADED.store(true, Relaxed) }
        "initWithLegs:" => init with_legs(&self, legs: u32) -> Result<()> {
            self.inherited_init()?;
            self.ivars().set(legs);
            if legs % 2 == 1 { Err(Exception::new(self)) } else { Ok(()) }
        }
        "legs" => fn legs(&self) -> u32 { self.ivars().get() }
        "kind" => fn kind(class) -> Class { class }
        "hash" => fn hash(&self) -> Result<usize> { Ok(self.inherited()? + 1) }
    }
}

impl Animal {
    fn inherited_init(&self) -> Result<Strong<Self>> {
        unsafe { send_super!(Animal, self, "init") }
    }
}

methods! {
    const MORE for Animal {
        "feet" => fn feet(&self) -> Result<u32> { self.legs() }
    }
}

messages! { unsafe impl Animal { "feet" => fn feet(&self) -> u32; } }

class! {
    struct Spider: Animal { ivars: (Witness, RefCell<Vec<Strong<Object>>>) = (Witness("spider"), RefCell::default()), }
    impl {
        "initWithLegs:" => init with_legs(&self, legs: u32) -> Result<()> { self.inherited(legs).map(drop) }
        "initOrNot:" => init or_not(&self, replace: bool) -> Result<Option<Strong<Mortal>>> {
            replace.then(Mortal::new).transpose()
        }
        "legs" => fn legs(&self) -> Result<u32> { Ok(2 * self.inherited()?) }
        "kind" => fn kind(class) -> Result<Class> { Self::inherited(class) }
        "eat:" => fn eat(&self, prey: Strong<Object>) { self.ivars().1.borrow_mut().push(prey) }
    }
}

methods! {
    const LUCK for NSObject {
        "luck" => fn luck(&self) -> i32 { 7 }
    }
}

category! { unsafe impl NSObject (Luck) { include: [LUCK], } }

class! {
    struct Tally: NSObject where Self: Sync { ivars: AtomicU64, }
    impl {
        "bump" => fn bump(&self) {
            self.synchronized(|| self.ivars().store(self.ivars().load(Relaxed) + 1, Relaxed));
        }
    }
}

#[embedded_test::tests]
mod tests {
    use super::*;

    #[test]
    fn load_runs_before_main() {
        assert!(LOADED.load(Relaxed));
    }

    #[test]
    fn a_send_finds_the_override_and_that_finds_super() -> Result<()> {
        let animal: Strong<Animal> = Spider::with_legs(4)?.upcast();
        assert_eq!((animal.legs()?, animal.feet()?, animal.retain_count()), (8, 8, 1));
        assert_eq!(animal.hash()?, animal.as_ptr() as usize + 1);
        assert_eq!((Animal::kind()?, Spider::kind()?), (Animal::class(), Spider::class()));
        Ok(())
    }

    #[test]
    fn ivars_are_valid_before_init_and_dropped_at_death() -> Result<()> {
        let spider = Allocation::new().create::<Spider>()?.unwrap().object;
        spider.eat(Mortal::new()?.into_object())?;
        assert_eq!((spider.legs()?, &*events()), (0, ""));
        drop(spider);
        assert_eq!(events(), "spider died");
        Ok(())
    }

    #[test]
    fn with_ivars_takes_the_place_of_the_constructor() -> Result<()> {
        drop(Mortal::with_ivars(Witness("given"))?);
        assert_eq!(events(), "given");
        assert_eq!(Animal::with_ivars(Cell::new(6))?.legs()?, 6);
        Ok(())
    }

    #[test]
    fn an_initialiser_that_raises_or_is_replaced_releases_its_receiver() -> Result<()> {
        let exception = Spider::with_legs(7).unwrap_err();
        assert_eq!((exception.object().unwrap().retain_count(), &*events()), (1, ""));
        drop(exception);
        assert_eq!(events(), "spider");
        assert_eq!((Spider::or_not(false)?, &*events()), (None, "spider"));
        drop(Spider::or_not(true)?.unwrap());
        assert_eq!(events(), "spider died");
        Ok(())
    }

    #[test]
    fn downcasts_go_by_the_real_class() -> Result<()> {
        let object = Spider::new()?.into_object();
        assert!(
            Object::downcast::<Animal>(&object).is_some()
                && Object::downcast::<Small>(&object).is_none()
        );
        assert!(object.downcast::<Small>().unwrap_err().downcast::<Spider>().is_ok());
        Ok(())
    }

    #[test]
    fn classes_describe_themselves() -> Result<()> {
        let class = Class::named(c"Spider").unwrap();
        assert_eq!(
            (class, class.name(), class.superclass()),
            (Spider::class(), c"Spider", Some(Animal::class()))
        );
        assert!(class.metaclass().is_metaclass() && class.is_subclass_of(NSObject::class()));
        assert!(
            class.conforms_to(NS_OBJECT) && class.conforms_to(Protocol::named(c"Walking").unwrap())
        );
        assert!(!Small::class().conforms_to(WALKING));
        assert_eq!(Sel::register(c"eat:"), sel!("eat:"));
        assert_eq!(class.property_attributes(c"hash").as_deref(), Some(c"TQ,R"));
        assert!(format!("{:?}", Spider::new()?).starts_with("<Spider: 0x"));
        Ok(())
    }

    #[test]
    fn a_category_reaches_every_subclass() -> Result<()> {
        assert_eq!(unsafe { send!(&Small::new()?, "luck") as Result<i32> }?, 7);
        Ok(())
    }

    #[test]
    fn threads_share_a_sync_class() -> Result<()> {
        let tally = Tally::new()?;
        let workers = [(); 3].map(|()| {
            let tally = tally.clone();
            thread::spawn(move || (0..2000).for_each(|_| tally.clone().bump().unwrap())).unwrap()
        });
        workers.into_iter().for_each(thread::JoinHandle::join);
        assert_eq!((tally.ivars().load(Relaxed), tally.retain_count()), (6000, 1));
        Ok(())
    }
}
