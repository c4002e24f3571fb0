//! What of the system library a program can come to. The linker and the optimiser both ask.

pub mod image;
pub mod prune;

use std::collections::{HashMap, HashSet};

use object::SectionIndex;

use self::image::{Class, Image, Method, Place};

/// What the runtime sends with no selector reference, beyond `NSObject`'s own methods.
const SENT_BY_THE_RUNTIME: [&str; 5] =
    [".cxx_construct", ".cxx_destruct", "_objc_initiateDealloc", "load", "selector"];

/// The sections that the program can come to. A method is among them only if its class is, and
/// something names its selector.
pub struct Reach<'a> {
    image: &'a Image<'a>,
    pub sections: HashSet<SectionIndex>,
    pub selectors: HashSet<String>,
    selector_references: HashSet<SectionIndex>,
    method_pointers: HashSet<Place>,
    /// The methods of each class's section, and each selector's methods with their classes'.
    by_class: HashMap<SectionIndex, Vec<&'a Method>>,
    by_selector: HashMap<&'a str, Vec<(SectionIndex, &'a Method)>>,
    work: Vec<Place>,
}

impl<'a> Reach<'a> {
    pub fn new(image: &'a Image<'a>, classes: &'a [Class]) -> Self {
        let mut reach = Self {
            image,
            sections: HashSet::new(),
            selectors: HashSet::new(),
            selector_references: image.sections_named("objc_selrefs").collect(),
            method_pointers: HashSet::new(),
            by_class: HashMap::new(),
            by_selector: HashMap::new(),
            work: image.listed("objc_nlclslist"),
        };
        for class in classes {
            for method in &class.methods {
                reach.method_pointers.insert(method.pointer);
                reach.by_class.entry(class.place.0).or_default().push(method);
                reach
                    .by_selector
                    .entry(&method.selector)
                    .or_default()
                    .push((class.place.0, method));
            }
            // The runtime sends the root class's messages with selectors of its own.
            let is_root = class.described.name == "NSObject";
            reach
                .selectors
                .extend(class.described.methods.iter().flatten().filter(|_| is_root).cloned());
            reach.work.extend(is_root.then_some(class.place));
        }
        reach.selectors.extend(SENT_BY_THE_RUNTIME.map(String::from));
        reach.finish();
        reach
    }

    pub fn follow(&mut self, place: Place) {
        self.work.push(place);
        self.finish();
    }

    pub fn send(&mut self, selector: &str) {
        self.add_selector(selector);
        self.finish();
    }

    fn add_selector(&mut self, selector: &str) {
        if self.selectors.insert(selector.into()) {
            let methods = self.by_selector.get(selector).into_iter().flatten();
            let reached = methods.filter(|(class, _)| self.sections.contains(class));
            self.work
                .extend(reached.filter_map(|(_, method)| self.image.pointer(method.pointer, 0)));
        }
    }

    fn finish(&mut self) {
        while let Some(place @ (section, _)) = self.work.pop() {
            if self.selector_references.contains(&section) {
                self.image.string(place, 0).inspect(|selector| self.add_selector(selector));
            } else if self.sections.insert(section) {
                let pointers = self.image.pointers.get(&section).into_iter().flatten();
                let plain =
                    pointers.filter(|(at, _)| !self.method_pointers.contains(&(section, **at)));
                self.work.extend(plain.map(|(_, &target)| target));
                let methods = self.by_class.get(&section).into_iter().flatten();
                let sent = methods.filter(|method| self.selectors.contains(&method.selector));
                self.work.extend(sent.filter_map(|method| self.image.pointer(method.pointer, 0)));
            }
        }
    }
}
