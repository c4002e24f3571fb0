//! Retain and release, made of the runtime's fast paths. The runtime's entry points do the rest.

use std::collections::HashMap;

use super::Facts;
use crate::bind::{Guard, jump_by_number, read_number};
use crate::glue::{self, DESTROYERS, Glue, Inlining, LIKELY, stand_in};

/// Keeps nearly every register, so that the code round a retain need save none.
const RETAIN_SLOWLY: &str = "preserve_mostcc void @bare_objc_glue.retain_slowly";
const RELEASE_LAST: &str = "@bare_objc_glue.release_last";

pub struct Counting {
    pub glue: Glue,
    facts: Facts,
    releases: HashMap<(bool, usize), String>,
}

impl Counting {
    pub const RETAIN: &str = "@bare_objc_glue.retain";
    /// Does the retain that a slot holds, if it holds one, and empties it.
    pub const SETTLE: &str = "@bare_objc_glue.settle";
    /// Puts a retain off if its object is the value that the slot is for, and else does it.
    pub const NOTE_IF_SAME: &str = "@bare_objc_glue.note_if_same";

    pub fn new(glue: Glue, facts: Facts) -> Self {
        let mut counting = Self { glue, facts, releases: HashMap::new() };
        counting.define_retains();
        counting.define_releases();
        counting
    }

    fn define(&mut self, header: String, inlining: Inlining, body: &str) {
        self.glue.define_as(&format!("internal {header}"), inlining, body);
    }

    /// The lines that try a fast path on `%x`. They go to `%done`, to `%refused`, or if the class
    /// may count its own way, to `%overridden`.
    fn attempt(&self, fast_path: &str, is_plain: bool, weights: &str) -> String {
        let mut lines =
            glue::if_object("%x", self.facts.has_tagged_pointers, "%done") + "object:\n";
        if !is_plain {
            lines += &format!(
                "%is_plain = call i1 @inline.counts_plainly(ptr %x)
                 br i1 %is_plain, label %plain, label %overridden{LIKELY}
                 plain:\n"
            );
        }
        lines
            + &format!(
                "%is_done = call i1 {fast_path}(ptr %x)
                 br i1 %is_done, label %done, label %refused{weights}\n"
            )
    }

    fn define_retains(&mut self) {
        let slowly = "call ptr @objc_retain(ptr %x)\nret void";
        self.define(format!("{RETAIN_SLOWLY}(ptr %x)"), Inlining::Cold, slowly);
        let retain = format!(
            "{}refused:
             br label %overridden
             overridden:
             call {RETAIN_SLOWLY}(ptr %x) nounwind
             ret void
             done:
             ret void",
            self.attempt("@inline.try_retain", self.facts.counts_plainly, LIKELY)
        );
        self.define(format!("void {}(ptr %x)", Self::RETAIN), Inlining::Always, &retain);
        let settle = format!(
            "%x = load ptr, ptr %slot
             store ptr null, ptr %slot
             call void {}(ptr %x)
             ret void",
            Self::RETAIN
        );
        self.define(format!("void {}(ptr %slot)", Self::SETTLE), Inlining::Always, &settle);
        let note = format!(
            "%is_same = icmp eq ptr %x, %value
             br i1 %is_same, label %same, label %other
             same:
             store ptr %value, ptr %slot
             ret void
             other:
             call void {}(ptr %x)
             ret void",
            Self::RETAIN
        );
        let header = format!("void {}(ptr %x, ptr %value, ptr %slot)", Self::NOTE_IF_SAME);
        self.define(header, Inlining::Always, &note);
        // An override of a retain that is written out may throw, or return another object.
        let by_hand = format!(
            "{}refused:
             br label %overridden
             overridden:
             %result = call ptr @objc_retain(ptr %x)
             ret ptr %result
             done:
             ret ptr %x",
            self.attempt("@inline.try_retain", self.facts.counts_plainly_by_hand, LIKELY)
        );
        self.define(
            format!("ptr {}(ptr %x)", stand_in::RETAIN_BY_HAND),
            Inlining::Always,
            &by_hand,
        );
    }

    fn define_releases(&mut self) {
        if self.facts.has_numbers {
            let last = read_number("%x", Guard::Unedited) + &jump_by_number(DESTROYERS, "%x");
            self.define(format!("void {RELEASE_LAST}(ptr %x)"), Inlining::Never, &last);
        }
        let by_hand = self.release_lines(self.facts.counts_plainly_by_hand, "");
        self.define(
            format!("void {}(ptr %x)", stand_in::RELEASE_BY_HAND),
            Inlining::Always,
            &by_hand,
        );
    }

    /// `settling` comes before anything that may end an object.
    fn release_lines(&self, is_plain: bool, settling: &str) -> String {
        const USUALLY: &str = ", !prof !{!\"branch_weights\", i32 4, i32 1}";
        // Once this count is gone, another thread may end the object at any time.
        let (before, late) = if self.facts.is_solo { ("", settling) } else { (settling, "") };
        format!(
            "{before}{}refused:
             {late}call void {}(ptr %x)
             ret void
             overridden:
             {late}call void @objc_release(ptr %x)
             ret void
             done:
             ret void",
            self.attempt("@inline.try_release", is_plain, USUALLY),
            if self.facts.has_numbers { RELEASE_LAST } else { "@objc_release" }
        )
    }

    /// A release that takes the object, perhaps its own slot, and so many other slots.
    pub fn release(&mut self, has_own: bool, others: usize) -> String {
        if let Some(release) = self.releases.get(&(has_own, others)) {
            return release.clone();
        }
        let others_slots = (0..others).map(|index| format!("ptr %other{index}"));
        let settle = |slot| format!("call void {}({slot})\n", Self::SETTLE);
        let settling: String = others_slots.clone().map(settle).collect();
        let mut parameters = vec!["ptr %x".to_owned()];
        let mut body = String::new();
        if has_own {
            parameters.push("ptr %own".into());
            body += "%noted = load ptr, ptr %own
                     store ptr null, ptr %own
                     %cancels = icmp eq ptr %noted, %x
                     br i1 %cancels, label %done, label %real
                     real:\n";
        }
        parameters.extend(others_slots);
        body += &self.release_lines(self.facts.counts_plainly, &settling);
        let release =
            self.glue.define("release_after_all", Inlining::Always, "void", &parameters, &body);
        self.releases.insert((has_own, others), release.clone());
        release
    }
}
