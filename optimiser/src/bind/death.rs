//! The last release, for each numbered class: its `dealloc`, its ivars' destructors and the freeing
//! of its block, in one function. Whatever is out of the ordinary goes to the runtime.

use std::fmt::Write;
use std::rc::Rc;

use super::Binder;
use super::conventions::{Returned, Target};
use super::dispatch::{Guard, read_number};
use crate::classes::{ClassId, Method};
use crate::glue::{DESTROYERS, Inlining, LIKELY, UNLIKELY};
use crate::ir::{Claim, Signature};
use crate::survey::names::COUNTING;

pub const DESTRUCTOR: &str = ".cxx_destruct";
const SELECTORS: [&str; 2] = ["dealloc", DESTRUCTOR];

/// By unedited number, what `-[NSObject dealloc]` does.
const FINISHERS: &str = "@bare_objc_glue.finishers";

/// The largest block that a thread's free lists take by its size alone.
const LARGEST_LISTED: usize = 4096;

impl Binder<'_> {
    /// Whether an instance's last release runs none of the program's code, whatever it edits.
    pub(super) fn always_ends_quietly(&self, class: ClassId) -> bool {
        self.survey.counts_plainly
            && self.classes.is_stock(class, &SELECTORS)
            && !SELECTORS.iter().any(|selector| self.survey.is_editable(selector))
    }

    /// Its `.cxx_destruct` methods, from its own up. `None` if the runtime must end its instances.
    fn destructors(&self, class: ClassId) -> Option<Vec<Rc<Target>>> {
        let classes = self.classes;
        if classes[class].is_metaclass
            || !classes.stands_on_root(class)
            || !classes.is_stock(class, COUNTING)
        {
            return None;
        }
        let methods = classes.lineage(class).filter_map(|it| it.methods.get(DESTRUCTOR));
        methods.map(|method| self.callable_without_arguments(method)).collect()
    }

    fn callable_without_arguments(&self, method: &Method) -> Option<Rc<Target>> {
        let Method::Program(function) = method else { return None };
        let target = self.targets.get(function)?;
        (target.signature == Signature::of_pointers("void", 2)).then(|| target.clone())
    }

    /// The lines that free `%a0` and return, or else go to `%runtime`.
    fn free(&self, class: ClassId) -> String {
        let is_sure = |&size: &usize| self.survey.has_exact_sizes && size <= LARGEST_LISTED;
        let free = match self.classes[class].block_size.filter(is_sure) {
            Some(size) => format!("@inline.try_free_sized(ptr %a0, i64 {size})"),
            None => "@inline.try_free(ptr %a0)".into(),
        };
        format!(
            "free:
             %is_freed = call i1 {free}
             br i1 %is_freed, label %done, label %runtime{LIKELY}
             done:
             ret void\n"
        )
    }

    /// What `-[NSObject dealloc]` does for an instance of exactly this class, with a packed isa.
    fn finisher(&mut self, class: ClassId) -> Option<String> {
        if let Some(finisher) = self.finishers.get(&class) {
            return Some(finisher.clone());
        }
        let arguments = ["ptr %a0".into(), "ptr null".into()];
        let call = |it: Rc<Target>| it.call("", &arguments, Claim::None, &[]);
        let mut body: String = self.destructors(class)?.into_iter().map(call).collect();
        _ = write!(
            body,
            "%has_record = call i1 @inline.may_have_record(ptr %a0)
             br i1 %has_record, label %runtime, label %free{UNLIKELY}
             {}runtime:
             call void @inline.forget_destructor(ptr %a0)
             tail call void @_objc_rootDealloc(ptr %a0)
             ret void",
            self.free(class)
        );
        let stem = format!("finish.{}", self.classes[class].name());
        let finisher = self.glue.define(&stem, Inlining::AtWill, "void", &["ptr %a0"], &body);
        self.finishers.insert(class, finisher.clone());
        Some(finisher)
    }

    /// `[super dealloc]` in a method of `sender`, where that reaches `NSObject`.
    pub(super) fn root_dealloc(&mut self, sender: ClassId) -> Option<Rc<Target>> {
        let body = format!(
            "%is_packed = call i1 @inline.is_packed(ptr %a0)
             br i1 %is_packed, label %packed, label %raw{LIKELY}
             raw:
             call void @_objc_rootDealloc(ptr %a0)
             ret void
             packed:
             {}%is_own = icmp eq i16 %number, {}
             br i1 %is_own, label %own, label %other
             own:
             call void {}(ptr %a0)
             ret void
             other:
             {}",
            read_number("%a0", Guard::Unedited),
            self.classes[sender].number()?,
            self.finisher(sender)?,
            jump_by_number(FINISHERS, "%a0")
        );
        let signature = Signature::of_pointers("void", 2);
        let name = self.glue.define(
            "dealloc",
            Inlining::Always,
            "void",
            &signature.named_parameters(),
            &body,
        );
        Some(Rc::new(Target::ordinary(&name, &signature, Returned::Unowned)))
    }

    /// What a release does when an instance of exactly this class has no spare count.
    fn destroyer(&mut self, class: ClassId) -> Option<String> {
        let has_destructors = !self.destructors(class)?.is_empty();
        let arguments = ["ptr %a0".into(), "ptr %selector".into()];
        let ending = match self.classes.look_up(class, "dealloc")? {
            Method::Stock if !has_destructors => None,
            Method::Stock => Some(format!("call void {}(ptr %a0)\n", self.finisher(class)?)),
            method => {
                let call =
                    self.callable_without_arguments(method)?.call("", &arguments, Claim::None, &[]);
                Some(self.load_selector("%selector", "dealloc") + &call)
            }
        };
        let usual = match ending {
            None => format!(
                "%is_sole = call i1 @inline.needs_only_freeing(ptr %a0)
                 br i1 %is_sole, label %free, label %runtime{LIKELY}\n{}",
                self.free(class)
            ),
            Some(ending) => format!(
                "%is_last = call i1 @inline.try_begin_dealloc(ptr %a0)
                 br i1 %is_last, label %last, label %runtime{LIKELY}
                 last:
                 {ending}ret void\n"
            ),
        };
        let body = usual + "runtime:\ntail call void @objc_release(ptr %a0)\nret void";
        let stem = format!("destroy.{}", self.classes[class].name());
        Some(self.glue.define(&stem, Inlining::AtWill, "void", &["ptr %a0"], &body))
    }

    pub(super) fn define_death_tables(&mut self) {
        SELECTORS.iter().chain(COUNTING).for_each(|selector| self.rely_on(selector));
        let (mut destroyers, mut finishers) = (vec![None], vec![None]);
        for &class in &self.classes.numbered {
            destroyers.push(self.destroyer(class));
            let has_dealloc = !self.classes.is_stock(class, &["dealloc"]);
            finishers.push(has_dealloc.then(|| self.finisher(class)).flatten());
        }
        // Only lowering uses the first, so until then it must look used from outside.
        for (name, linkage, entries, default) in [
            (DESTROYERS, "hidden", destroyers, "@objc_release"),
            (FINISHERS, "internal", finishers, "@_objc_rootDealloc"),
        ] {
            let entry = |it: &Option<String>| format!("ptr {}", it.as_deref().unwrap_or(default));
            let (length, entries) =
                (entries.len(), Vec::from_iter(entries.iter().map(entry)).join(", "));
            self.glue
                .add_line(&format!("{name} = {linkage} constant [{length} x ptr] [{entries}]"));
        }
    }
}

/// The lines that end a function by calling entry `%number` of a table.
pub fn jump_by_number(table: &str, object: &str) -> String {
    format!(
        "%index = zext i16 %number to i64
         %place = getelementptr inbounds ptr, ptr {table}, i64 %index
         %function = load ptr, ptr %place
         tail call void %function(ptr {object})
         ret void\n"
    )
}
