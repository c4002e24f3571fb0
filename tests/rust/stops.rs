//! The misuses that only show at run time. `scripts/check-misuse` runs each by its name.
#![no_std]
#![no_main]

use bare_objc_foundation as _;
use bare_objc_runtime::*;

class! {
    struct Base: NSObject {}
    impl {
        "size" => fn size(&self) -> u64 { 8 }
        "take:" => fn take(&self, _object: Option<&Object>) {}
        "make" => fn make(&self) -> Result<Strong<Base>> { Base::new() }
        "run:" => fn run(&self, _block: &Block<(u64,)>) {}
    }
}

class! {
    struct Forger: Base {}
    impl { "size" => fn forged(&self) -> &Object { self } }
}

class! {
    struct OtherBlock: Base {}
    impl { "run:" => fn other(&self, _block: &Block<(&Object,)>) {} }
}

class! {
    struct Twice: NSObject {}
    impl {
        "size" => fn number(&self) -> u64 { 8 }
        "size" => fn object(&self) -> &Object { self }
    }
}

class! {
    struct Picky: Base {}
    impl {
        "take:" => fn take_own(&self, _object: &Picky) {}
        "make" => fn make_any(&self) -> Result<Strong<NSObject>> { NSObject::new() }
    }
}

class! {
    unsafe struct Spiteful: NSObject {}
    impl { "dealloc" => fn dealloc(&self) -> Result<()> { Err(Exception::new(Base::class().as_object())) } }
}

class! {
    /// It reads as the string "release", which key-value coding would send.
    struct Key: NSObject {}
    impl {
        "length" => fn length(&self) -> usize { 7 }
        "characterAtIndex:" => fn at(&self, index: usize) -> u16 { b"release"[index].into() }
    }
}

class! {
    struct Holder: NSObject {}
    impl {
        "valueForKey:" => fn value(&self, key: &Object) -> Result<Option<Strong<Object>>> {
            self.inherited(key)
        }
    }
}

bare_objc_kernel::entry!(main);

fn main() -> Result<()> {
    let (picky, base) = (Picky::new()?, Base::new()?);
    match &*bare_objc_kernel::process::arguments().nth(1).unwrap_or_default() {
        //~ Forger defines size with the types @16@0:8, but in Base they are Q16@0:8
        b"override_with_other_types" => drop(Forger::new()?),
        //~ OtherBlock defines run: with the types v24@0:8@?<v@?@>16
        b"override_with_another_block" => drop(OtherBlock::new()?),
        //~ Twice defines size with the types @16@0:8, but in Twice they are Q16@0:8
        b"one_selector_twice" => drop(Twice::new()?),
        //~ expected an instance of Picky, and got nil
        b"nil_argument" => picky.take(None)?,
        //~ expected an instance of Picky, and got <Base:
        b"argument_of_another_class" => picky.take(Some(&base))?,
        //~ expected an instance of Base, and got <NSObject:
        b"result_of_another_class" => drop(picky.make()?),
        //~ tag 5 cannot be given to class Base
        b"tag_for_a_safe_class" => unsafe { ffi::register_tag(5, Base::class()) },
        //~ uncaught exception of class Base
        b"dealloc_throws" => drop(Spiteful::new()?),
        //~ Holder inherits valueForKey:, which is not known to be safe
        b"inherited_value_for_key" => drop(Holder::new()?.value(&*Key::new()?)?),
        _ => {}
    }
    Ok(())
}
