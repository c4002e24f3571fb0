//! What `cargo run` boots: a walk through `alloc`, from a class's size to an object's isa.
#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use core::cell::Cell;

use bare_objc_runtime::{Allocation, ClassFlags, ClassType, NSObject, Object, Result, Weak};
use bare_objc_runtime::{class, isa, sizing};
use defmt::info;

class! {
    struct Person: NSObject {
        ivars: Cell<u32>,
    }
}

class! {
    struct Student: Person {
        ivars: Cell<[u8; 21]>,
    }
}

class! {
    /// Too large for its size to be cached.
    struct Library: NSObject {
        ivars: [u8; sizing::MAX_CACHED_INSTANCE_SIZE],
    }
}

class! {
    struct Antique: NSObject {
        flags: ClassFlags::RAW_ISA,
    }
}

bare_objc_kernel::entry!(main);

fn main() -> Result<()> {
    info!("1. Size: the ivars rounded up to 8, then with extra bytes, up to 16");
    show_size::<NSObject>(0)?;
    show_size::<Person>(0)?;
    show_size::<Student>(0)?;
    show_size::<Student>(9)?;
    show_size::<Library>(1)?;
    show_size::<Student>(usize::MAX)?;

    info!("2. Memory: zeroed, whatever the block held before");
    let student = Student::new()?;
    student.ivars().set([0xa5; 21]);
    show_ivars(&student);
    drop(student);
    let student = Student::new()?;
    show_ivars(&student);

    info!("3. isa: the class, some flags and the retain count, in one word");
    show_isa("a new Student", &student);
    let _held = (student.clone(), student.clone(), Weak::new(&*student));
    show_isa("after two retains and a weak reference", &student);
    let antique = Antique::new()?;
    show_isa("an Antique, whose class asks for a raw isa", &antique);
    Ok(())
}

fn show_size<T: ClassType>(extra_bytes: usize) -> Result<()> {
    let name = T::class().name().to_string_lossy();
    // defmt keeps only 32 bits of a `usize`.
    let (ivars, extra) = (T::class().instance_size() as u64, extra_bytes as u64);
    match Allocation::new().extra_bytes(extra_bytes).create::<T>()? {
        Some(made) => info!("   {=str}: {} + {} takes {}", name, ivars, extra, made.size as u64),
        None => info!("   {=str}: {} + {} overflows, and gives nil", name, ivars, extra),
    }
    Ok(())
}

fn show_ivars(student: &Student) {
    info!("   {=u64:#x} holds {=[u8]:02x}", student.as_ptr() as u64, student.ivars().get());
}

fn show_isa(title: &str, object: &Object) {
    let word = object.isa().expect("only a tagged pointer has no isa");
    info!("   {=str}: {=u64:#018x}", title, word.0);
    for field in isa::FIELDS.into_iter().filter(|&field| word.has(field)) {
        let last = field.shift + field.width - 1;
        info!(
            "      {=str} (bits {}-{}) = {=u64:#x}",
            field.name,
            field.shift,
            last,
            word.get(field)
        );
    }
}
