//! Reads what the optimiser must know of the system library out of the library's own object file:
//! its classes, and whether anything that the program names leads to a thread.

use anyhow::{Context, Result};
use bare_objc_optimiser::{Library, Needs};

use crate::build::reach::Reach;
use crate::build::reach::image::Image;

/// The kernel calls this before it starts a thread or attaches a handler.
const STARTING_CONCURRENCY: &str = "bare_objc_starting_concurrency";

/// The C library is not in that file. These of its functions call `pthread_create`.
const C_THREADS: [&str; 6] =
    ["thrd_create", "timer_create", "aio_read", "aio_write", "lio_listio", "mq_notify"];

/// Adds to `library` what the system library's main object holds.
pub fn describe(object: &[u8], needs: &Needs, library: &mut Library) -> Result<()> {
    let image = Image::read(object)?;
    let mut classes = image.classes().context("the library's classes cannot be read")?;
    let mut reach = Reach::new(&image, &classes);
    let of_the_root = reach.selectors.clone();
    let marker = image.symbols.get(STARTING_CONCURRENCY).context("the library is too old")?.0;

    // One name at a time, so as to know which to blame. Selectors come last, as a method is
    // reached only once its class is too.
    for symbol in needs.symbols.iter().chain(&needs.possible_symbols) {
        image.symbols.get(&**symbol).into_iter().for_each(|&place| reach.follow(place));
        if reach.sections.contains(&marker) || C_THREADS.contains(&&**symbol) {
            library.concurrency_through.get_or_insert_with(|| symbol.clone());
        }
    }
    let methods = classes.iter().flat_map(|class| &class.methods);
    let all = methods.clone().map(|method| &method.selector);
    for selector in needs.selectors.iter().chain(all.filter(|_| needs.makes_selectors)) {
        // A class that is found by name starts nothing by answering `NSObject`'s messages.
        if needs.looks_up_classes && !of_the_root.contains(selector) {
            let named = methods.clone().filter(|method| method.selector == *selector);
            named.filter_map(|it| image.pointer(it.pointer, 0)).for_each(|it| reach.follow(it));
        }
        reach.send(selector);
        if reach.sections.contains(&marker) {
            library.concurrency_through.get_or_insert_with(|| selector.clone());
        }
    }
    let reached = reach.sections;
    classes.iter_mut().for_each(|it| {
        it.described.is_reachable = needs.looks_up_classes || reached.contains(&it.place.0)
    });
    library.classes = classes.into_iter().map(|class| class.described).collect();
    Ok(())
}
