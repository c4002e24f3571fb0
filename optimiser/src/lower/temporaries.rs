//! An object that never leaves the function that made it, and whose end runs no code, needs no
//! heap and no count. It becomes a variable, which LLVM then keeps in registers.

use std::collections::{HashMap, HashSet};

use super::without_call;
use crate::glue::{RELEASE, RETAIN, stand_in};
use crate::ir::{Function, Instruction, Op};

pub fn keep_off_the_heap(function: &mut Function) {
    let births = function.calls().filter(|(_, call)| call.callee == stand_in::BIRTH);
    let births: Vec<usize> = births.map(|(at, _)| at).collect();
    if births.is_empty() {
        return;
    }
    let mut users: HashMap<&str, Vec<usize>> = HashMap::new();
    for (at, instruction) in function.body.iter().enumerate() {
        instruction.uses().for_each(|value| users.entry(value).or_default().push(at));
    }
    let (mut edits, mut variables) = (HashMap::new(), Vec::new());
    for at in births {
        if let Some((variable, own)) = as_variable(&function.body, at, &users) {
            variables.push(variable);
            edits.extend(own);
        }
    }
    function.replace(|at, _| edits.remove(&at));
    function.body.splice(1..1, variables);
}

type Edits = HashMap<usize, Vec<Instruction>>;

/// The variable for the object that is born at `birth`, and the edits that go with it.
///
/// No phi may take the object, so it is gone before the same instruction makes another.
fn as_variable(
    body: &[Instruction],
    birth: usize,
    users: &HashMap<&str, Vec<usize>>,
) -> Option<(Instruction, Edits)> {
    let (object, call) = (body[birth].result.as_deref()?, body[birth].call()?);
    let (size, number) = (call.argument(0)?, call.argument(2)?);
    let is_constant = |it: &str| it.parse::<i32>().is_ok_and(|it| it != 0);
    if !is_constant(size) || !is_constant(number) || call.claim.function().is_some() {
        return None;
    }
    let zeroing =
        format!("call void @llvm.memset.p0.i64(ptr {object}, i8 0, i64 {size}, i1 false)");
    let mut edits = Edits::from([(birth, vec![Instruction::parse(zeroing)])]);
    let (mut addresses, mut seen) = (vec![object], HashSet::new());
    let mut is_released = false;
    while let Some(address) = addresses.pop() {
        for &at in users.get(address).into_iter().flatten() {
            let user = &body[at];
            let result = user.result.as_deref();
            match (&user.op, user.call().map(|call| &*call.callee)) {
                (Op::Load { .. }, _) => {}
                (Op::Store { value, .. }, _) if value != address => {}
                _ if user.is("icmp") => {}
                _ if user.is("getelementptr") => {
                    addresses.extend(result.filter(|it| seen.insert(*it)))
                }
                (_, Some(callee @ (RETAIN | RELEASE))) if address == object => {
                    if result.is_some_and(|result| users.contains_key(result)) {
                        return None;
                    }
                    is_released |= callee == RELEASE;
                    edits.insert(at, without_call(user));
                }
                (_, Some(stand_in::NUMBER)) if address == object => {
                    edits.insert(
                        at,
                        vec![Instruction::parse(format!("{} = add i16 0, {number}", result?))],
                    );
                }
                // `tail` promises that the callee touches none of the caller's variables.
                (_, Some(callee)) if callee.starts_with("@llvm.mem") => {
                    edits.insert(
                        at,
                        vec![Instruction::parse(user.text.trim_start_matches("tail "))],
                    );
                }
                _ => return None,
            }
        }
    }
    // A program that only allocates may be meaning to fill the heap.
    let variable = Instruction::parse(format!("{object} = alloca [{size} x i8], align 16"));
    is_released.then_some((variable, edits))
}
