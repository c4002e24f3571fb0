//! Cheaper conventions for the calls whose callee is known.
//!
//! Under ARC a function retains each parameter while it runs, and returns an object through a
//! handshake with its caller. Here such a function becomes a *body*, which borrows its parameters
//! and returns its result owned, and a *thunk* under the old name, which keeps the ABI's
//! conventions for `objc_msgSend` and for function pointers.

use std::fmt::Write;

use super::Edits;
use super::accessors::GIVE_TO_CALLER;
use crate::glue::{Glue, Inlining, RELEASE, RETAIN};
use crate::ir::{Claim, Function, Instruction, Op, Signature, scan};
use crate::program::Body;

/// What a body's symbol ends with.
pub const BODY_SUFFIX: &str = ".body";

/// A function as a caller that knows it sees it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub function: String,
    /// The same, with the ABI's conventions.
    pub entry: String,
    pub signature: Signature,
    pub result: Returned,
    /// The parameters that the caller must keep alive.
    pub borrowed: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Returned {
    /// With a count for the caller.
    Owned,
    /// With none, and no handshake.
    Unowned,
    /// As the ABI has it.
    Unknown,
}

impl Target {
    /// A function with the ABI's conventions.
    pub fn ordinary(function: &str, signature: &Signature, result: Returned) -> Self {
        let (function, signature) = (function.to_owned(), signature.clone());
        Self { entry: function.clone(), function, signature, result, borrowed: Vec::new() }
    }

    pub fn is_split(&self) -> bool {
        self.function != self.entry
    }

    /// How to call the function directly, if it can be, and the edits that make it that body.
    pub fn of(body: Body, attributes: &[&str]) -> Option<(Self, Edits)> {
        let function = body.function;
        let calls = |prefix| function.calls().any(|(_, call)| call.callee.starts_with(prefix));
        let sees_its_caller = calls("@llvm.returnaddress") || calls("@llvm.frameaddress");
        if !function.has_c_convention()
            || function.is_replaceable()
            || sees_its_caller
            || attributes.contains(&"naked")
        {
            return None;
        }
        let may_shake_hands = function.calls().any(|(_, call)| call.returns == "ptr");
        let result = if may_shake_hands { Returned::Unknown } else { Returned::Unowned };
        let (mut target, mut edits) =
            (Self::ordinary(&function.name, &function.signature(), result), Edits::new());
        if !can_split(function, attributes) {
            return Some((target, edits));
        }
        if let Some(returns) = owned_returns(function) {
            target.result = Returned::Owned;
            edits = returns;
        }
        // A thunk that has parameters to release would come between the two sides of a handshake.
        // And a caller's release, unlike the function's own cleanup, is skipped by an exception.
        let ends_in_handshake = target.result == Returned::Unknown
            && function.calls().any(|(_, call)| call.is_marked_tail && call.returns == "ptr");
        if !ends_in_handshake && !function.body.iter().any(|it| it.is("landingpad")) {
            let borrow = |&index: &usize| borrow(body, index, &mut edits).is_some();
            target.borrowed = (0..function.parameters.len()).filter(borrow).collect();
        }
        if !edits.is_empty() {
            target.function = scan::global(&format!("{}{BODY_SUFFIX}", scan::bare(&function.name)));
        }
        Some((target, edits))
    }

    /// Renames the function, whose edits have been made, and defines its thunk.
    pub fn split(&self, function: &mut Function, glue: &mut Glue) {
        let parameters = self.signature.named_parameters();
        let is_owned = self.result == Returned::Owned;
        let claim = if is_owned { Claim::Retain } else { Claim::None };
        let mut lines = self.call("%result", &parameters, claim, &self.borrowed);
        if is_owned {
            _ = writeln!(
                lines,
                "%given = tail call ptr {GIVE_TO_CALLER}(ptr %result)\nret ptr %given"
            );
        } else {
            lines += &self.signature.return_of("%result");
        }
        let qualifiers =
            std::mem::replace(&mut function.qualifiers, vec!["internal".into()]).join(" ");
        let header =
            format!("{qualifiers} {} {}({})", function.returns, self.entry, parameters.join(", "));
        glue.define_as(&header, Inlining::AtWill, &lines);
        function.name = self.function.clone();
    }

    /// The lines that call it for a site that makes `claim`, and may not own its `unkept` arguments.
    pub fn call(
        &self,
        result: &str,
        arguments: &[String],
        claim: Claim,
        unkept: &[usize],
    ) -> String {
        if self.result == Returned::Owned && claim == Claim::None {
            let thunk = Self::ordinary(&self.entry, &self.signature, Returned::Unknown);
            return thunk.call(result, arguments, claim, &[]);
        }
        let lent = self.borrowed.iter().filter(|index| unkept.contains(index));
        let lent = Vec::from_iter(lent.map(|&index| &arguments[index]));
        let returns = &self.signature.returns;
        let assignment = if returns == "void" { String::new() } else { format!("{result} = ") };
        let call =
            format!("{assignment}call {returns} {}({})", self.function, arguments.join(", "));

        let mut lines = Vec::from_iter(lent.iter().map(|it| format!("call ptr {RETAIN}({it})")));
        match (self.result, claim.function()) {
            (Returned::Unknown, Some(claim)) => lines.extend([
                format!("{call} [ \"clang.arc.attachedcall\"(ptr {claim}) ]"),
                format!("call void (...) @llvm.objc.clang.arc.noop.use(ptr {result})"),
            ]),
            _ => lines.push(call),
        }
        if (self.result, claim) == (Returned::Unowned, Claim::Retain) {
            lines.push(format!("call ptr {RETAIN}(ptr {result})"));
        }
        lines.extend(lent.iter().rev().map(|it| format!("call void {RELEASE}({it})")));
        if (self.result, claim) == (Returned::Owned, Claim::Discard) {
            lines.push(format!("call void {RELEASE}(ptr {result})"));
        }
        lines.join("\n") + "\n"
    }
}

fn can_split(function: &Function, attributes: &[&str]) -> bool {
    let is_placed = attributes.iter().any(|it| ["section", "comdat", "align"].contains(it));
    let is_pinned = |it: &Instruction| {
        it.text.contains("musttail ") || it.is("indirectbr") || it.text.contains("blockaddress(")
    };
    function.is_unique() && !is_placed && !function.body.iter().any(is_pinned)
}

/// If every return gives an owned object to the caller, the edits that just return it.
fn owned_returns(function: &Function) -> Option<Edits> {
    let mut edits = Edits::new();
    for (at, pair) in function.body.windows(2).enumerate() {
        if let Op::Return(returned) = &pair[1].op {
            let object = pair[0].call_to(GIVE_TO_CALLER)?.argument(0)?;
            let given = pair[0].result.as_ref().filter(|_| pair[0].result == *returned)?;
            edits.insert(at, vec![Instruction::alias(given, object)]);
        }
    }
    (!edits.is_empty()).then_some(edits)
}

/// If the parameter is retained into a variable that never changes, drops that count.
fn borrow(body: Body, index: usize, edits: &mut Edits) -> Option<()> {
    let (function, locals) = (body.function, body.locals);
    let parameter = &*function.parameters[index].value;
    let (at, _) = function
        .calls()
        .find(|(_, it)| it.callee == RETAIN && it.argument(0) == Some(parameter))?;
    let retained = function.body[at].result.as_ref()?;
    let Op::Store { value, address: variable, .. } = &function.body.get(at + 1)?.op else {
        return None;
    };
    if value != retained || !locals.is_strong(variable) || locals.stores_to(variable).len() != 1 {
        return None;
    }
    edits.insert(at, vec![Instruction::alias(retained, parameter)]);
    for (at, call) in function.calls().filter(|(_, call)| call.callee == RELEASE) {
        if call.argument(0).and_then(|value| locals.variable_of(value)) == Some(variable) {
            edits.insert(at, Vec::new());
        }
    }
    Some(())
}
