//! The runtime's fast paths, as rustc compiled them, in a form that any clang from 16 on can read.
//!
//! They are the functions of `optimiser/inline`. `inline.solo.NAME` and `inline.shared.NAME` are
//! the two variants of what the passes call `inline.NAME`.

use crate::Declined;
use crate::ir::{Function, Instruction, Module, Op, scan};

pub struct FastPaths {
    functions: Vec<Function>,
    declarations: Vec<String>,
}

/// Hints that older versions of LLVM lack, or allow in fewer places. Without one, the code still
/// means the same.
const HINTS: [&str; 6] = ["nuw", "nsw", "nusw", "samesign", "disjoint", "nneg"];

impl FastPaths {
    pub fn parse(text: &str) -> Result<Self, Declined> {
        let module = Module::parse(text, ".f")?;
        let mut paths = Self { functions: Vec::new(), declarations: Vec::new() };
        for function in &module.functions {
            paths.add(function.clone())?;
        }
        // rustc makes one of two equal functions an alias.
        for alias in module.globals.iter().filter(|global| global.text.contains(" alias ")) {
            let target = scan::globals(&alias.text).next();
            if let Some(function) = module.functions.iter().find(|it| Some(&*it.name) == target) {
                paths.add(Function { name: alias.name.clone(), ..function.clone() })?;
            }
        }
        Ok(paths)
    }

    fn add(&mut self, mut function: Function) -> Result<(), Declined> {
        if !function.name.starts_with("@inline.") {
            return Ok(());
        }
        function.qualifiers = vec!["internal".into()];
        function.attributes = "alwaysinline nounwind".into();
        for parameter in &mut function.parameters {
            parameter.text = format!("{} {}", type_of(&parameter.passed_as), parameter.value);
        }
        function.replace(|_, instruction| Some(Vec::from_iter(portable(instruction))));
        for (_, call) in function.calls() {
            if !call.callee.starts_with("@llvm.") {
                return Err(Declined(format!("the fast path {} is not a leaf", function.name)));
            }
            let parameters = call.signature().parameters.join(", ");
            self.declarations.push(format!("{} {}({parameters})", call.returns, call.callee));
        }
        self.functions.push(function);
        Ok(())
    }

    pub(crate) fn add_to(&self, module: &mut Module, is_solo: bool) {
        let [wanted, other] = ["@inline.shared.", "@inline.solo."];
        let (wanted, other) = if is_solo { (other, wanted) } else { (wanted, other) };
        self.declarations.iter().for_each(|declaration| module.declare(declaration));
        for function in self.functions.iter().filter(|it| !it.name.starts_with(other)) {
            let name = function.name.replace(wanted, "@inline.");
            if !module.functions.iter().any(|it| it.name == name) {
                module.append(Function { name, ..function.clone() }.to_string());
            }
        }
    }
}

fn type_of(passed_as: &str) -> &str {
    scan::words(passed_as).next().unwrap_or_default()
}

/// The instruction without its metadata, attributes and hints, unless it is nothing but a hint.
fn portable(instruction: &Instruction) -> Option<Instruction> {
    if matches!(instruction.op, Op::Label(_)) {
        return Some(instruction.clone());
    }
    let is_hint = |callee: &str| callee == "@llvm.assume" || callee.contains("noalias.scope");
    if matches!(instruction.op, Op::Note)
        || instruction.call().is_some_and(|it| is_hint(&it.callee))
    {
        return None;
    }
    if let Some(call) = instruction.call() {
        let bare = instruction.redirected(&call.callee, &call.plain_arguments());
        return Some(Instruction::parse(without_metadata(&bare.text)));
    }
    let mut text = without_metadata(&instruction.text);
    // Rust has no weaker ordering. With this one, LLVM may drop a load, or merge it with another.
    if matches!(instruction.op, Op::Load { .. }) {
        text = text.replace(" monotonic,", " unordered,");
    }
    let is_kept =
        |word: &&str| !HINTS.contains(word) && !word.starts_with('#') && *word != "nonnull";
    let mut text = Vec::from_iter(scan::words(&text).filter(is_kept)).join(" ");
    // Assembly that has no side effects and clobbers no memory reads a register of the thread's.
    if instruction.is("call") && !text.contains("sideeffect") && !text.contains("{memory}") {
        text += " nounwind willreturn memory(none)";
    }
    Some(Instruction::parse(text))
}

fn without_metadata(text: &str) -> String {
    Vec::from_iter(scan::items(text).filter(|item| !item.starts_with('!'))).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_an_older_llvm_lacks_is_dropped() {
        let paths = FastPaths::parse(
            "define noundef zeroext i1 @inline.solo.f(ptr captures(none) %o) unnamed_addr #0 {\n\
             start:\n  %p = getelementptr inbounds nuw i8, ptr %o, i64 8, !dbg !3\n  \
             %0 = icmp samesign ult ptr %p, %o\n  tail call void @llvm.assume(i1 %0)\n  ret i1 %0\n}",
        );
        let mut module = Module::parse("", ".t").unwrap();
        paths.unwrap().add_to(&mut module, true);
        assert_eq!(
            module.to_string().trim(),
            "define internal i1 @inline.f(ptr %o) alwaysinline nounwind {\nstart:\n  \
             %p = getelementptr inbounds i8, ptr %o, i64 8\n  %.f0 = icmp ult ptr %p, %o\n  \
             ret i1 %.f0\n}"
        );
    }
}
