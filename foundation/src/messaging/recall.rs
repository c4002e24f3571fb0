//! Remembers what was found in a class under a name, until any class gains a method or goes away.

use bare_objc_runtime::Value;
use crossbeam_utils::atomic::AtomicCell;

use crate::define::*;

const SET_BITS: u32 = 10;

/// What can be recalled.
pub trait Answer: Copy {
    /// It fills unused entries. If its bytes are zeros, they take no room in the image.
    const BLANK: Self;
}

#[derive(Clone, Copy, PartialEq)]
struct Question {
    class: usize,
    name: usize,
    generation: usize,
}

impl Question {
    #[inline(always)]
    fn about(class: Class, name: usize) -> Self {
        Self { class: class.lend() as usize, name, generation: ffi::class_generation() }
    }
}

/// No generation is 0.
const NEVER_ASKED: Question = Question { class: 0, name: 0, generation: 0 };

/// The newer entry, and the older.
type Set<T> = [AtomicCell<(Question, T)>; 2];

/// A two-way cache of a fixed size.
pub struct Recall<T>([Set<T>; 1 << SET_BITS]);

impl<T: Answer> Recall<T> {
    pub const fn new() -> Self {
        Self([const { [const { AtomicCell::new((NEVER_ASKED, T::BLANK)) }; _] }; _])
    }

    /// `name` is a word that never stands for another name, such as a selector's address.
    #[inline(always)]
    pub fn get(&self, class: Class, name: usize, look_up: impl Fn() -> Result<T>) -> Result<T> {
        let question = Question::about(class, name);
        match self.set_for(question)[0].load() {
            (asked, answer) if asked == question => Ok(answer),
            _ => self.search(class, name, look_up),
        }
    }

    #[cold]
    #[inline(never)]
    fn search(&self, class: Class, name: usize, look_up: impl Fn() -> Result<T>) -> Result<T> {
        let question = Question::about(class, name);
        let [newer, older] = self.set_for(question);
        let (asked, answer) = older.load();
        if asked == question {
            return Ok(answer);
        }
        let answer = look_up()?;
        older.store(newer.swap((question, answer)));
        Ok(answer)
    }

    #[inline(always)]
    fn set_for(&self, Question { class, name, .. }: Question) -> &Set<T> {
        /// 2^64 over the golden ratio.
        const ODD: usize = 0x9e37_79b9_7f4a_7c15;
        &self.0[(class.rotate_left(20) ^ name).wrapping_mul(ODD) >> (usize::BITS - SET_BITS)]
    }
}
