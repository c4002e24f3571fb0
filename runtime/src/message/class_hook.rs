//! Finding a class by name, with the program's hook as a second chance.

use core::ptr;

use super::call::{as_bool, call};
use super::thrown::Thrown;
use crate::class::class_object::Class;
use crate::class::metadata::Imp;
use crate::class::names;
use crate::class::text::Text;
use crate::platform::context::Context;
use crate::platform::hook::Hook;

/// Takes a name and a place for the class, and returns a `BOOL` that says whether it found one.
// SAFETY: `Imp` is transparent over a non-null pointer.
pub static HOOK: Hook<Imp> = unsafe { Hook::unset() };

/// A name that this thread is asking the hook about. The hook may look it up, and gets nil.
struct Question<'a> {
    name: Text<'a>,
    outer: *const Self,
}

/// A class that has been used already.
#[inline(always)]
pub fn try_find_class(name: Text) -> Option<Class> {
    names::find_class(name).filter(|class| class.info_if_realized().is_some())
}

#[doc(alias = "look_up_class")]
pub fn find_class(name: Option<Text>) -> Result<Option<Class>, Thrown> {
    let Some(name) = name else { return Ok(None) };
    match (names::find_class(name), HOOK.get()) {
        (None, Some(hook)) => ask(hook, name),
        (found, _) => Ok(found.map(|class| class.info().class)),
    }
}

#[cold]
fn ask(hook: Imp, name: Text) -> Result<Option<Class>, Thrown> {
    let innermost = &Context::current().hook_question;
    let question = Question { name, outer: innermost.get().cast() };
    // SAFETY: each outer question is in a frame of this function, further up this stack.
    let mut outer =
        core::iter::successors(Some(&question), |asked| unsafe { asked.outer.as_ref() }).skip(1);
    if outer.any(|asked| asked.name == name) {
        return Ok(None);
    }
    let mut class = None;
    innermost.set(ptr::from_ref(&question).cast());
    // SAFETY: these are the arguments that the header declares.
    let found = unsafe {
        call(hook, [name.as_ptr().as_ptr() as usize, (&raw mut class).expose_provenance()])
    };
    innermost.set(question.outer.cast());
    found.map(|found| class.filter(|_| as_bool(found)))
}
