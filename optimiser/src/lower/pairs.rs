//! The easy cases first: a retain and a release of one value in one block, with nothing between
//! that could release, and any retain or release of nil.

use std::collections::HashSet;

use super::flow::{Event, Flow};
use super::without_call;
use crate::ir::Function;

pub fn cancel(function: &mut Function) {
    let mut cancelled = HashSet::new();
    for block in Flow::of(function, &HashSet::new()).blocks {
        let mut waiting: Vec<(usize, &str)> = Vec::new();
        for (at, event) in (block.start + 1..).zip(block.events) {
            match event {
                None => {}
                Some(Event::Retain("null") | Event::Release("null")) => _ = cancelled.insert(at),
                Some(Event::Retain(value)) => waiting.push((at, value)),
                Some(Event::Release(value)) => match waiting.iter().rposition(|it| it.1 == value) {
                    Some(index) => cancelled.extend([waiting.remove(index).0, at]),
                    None => waiting.clear(),
                },
                Some(_) => waiting.clear(),
            }
        }
    }
    function.replace(|at, instruction| cancelled.contains(&at).then(|| without_call(instruction)));
}
