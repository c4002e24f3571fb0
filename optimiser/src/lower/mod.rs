//! The second stage, on IR that LLVM has optimised: retains and releases cancel, and what is left
//! of them, and of the stand-ins, becomes the runtime's fast paths.

mod counting;
mod deferral;
mod flow;
mod handed_on;
mod pairs;
mod plan;
mod stand_ins;
mod temporaries;

use self::counting::Counting;
use crate::glue::{DESTROYERS, Glue, RELEASE, RETAIN};
use crate::ir::{Function, Instruction, Module};

/// What this stage needs of the survey.
#[derive(Clone, Copy)]
pub struct Facts {
    pub is_solo: bool,
    pub counts_plainly: bool,
    pub counts_plainly_by_hand: bool,
    pub has_tagged_pointers: bool,
    pub has_numbers: bool,
}

pub fn lower(module: &mut Module, facts: Facts) {
    let mut counting = Counting::new(Glue::new(module), facts);
    let attributes =
        Vec::from_iter(module.functions.iter().map(|it| module.attributes_of(it).join(" ")));
    for (function, attributes) in module.functions.iter_mut().zip(attributes) {
        stand_ins::forget_inferences(function, &attributes);
        temporaries::keep_off_the_heap(function);
        pairs::cancel(function);
    }
    deferral::put_retains_off(&mut module.functions, &mut counting);
    module.functions.iter_mut().for_each(|function| inline_counts(function, &mut counting));

    let mut glue = counting.glue;
    stand_ins::define(module, &mut glue, facts.is_solo);
    if let Some(table) = module.global_mut(DESTROYERS) {
        table.text = table.text.replacen("hidden", "internal", 1);
    }
    for declaration in [
        "ptr @objc_msgSend(ptr, ptr, ...)",
        "ptr @objc_retain(ptr)",
        "void @objc_release(ptr)",
        "ptr @objc_loadWeakRetained(ptr)",
        "ptr @_objc_rootAllocWithZone(ptr, ptr)",
        "void @bare_objc_sealed_send_returned(ptr)",
        "void @llvm.memset.p0.i64(ptr, i8, i64, i1)",
    ] {
        module.declare(declaration);
    }
    glue.add_to(module);
}

/// Inlines the retains that were not put off, and the releases in code that nothing reaches.
fn inline_counts(function: &mut Function, counting: &mut Counting) {
    function.replace(|_, instruction| {
        let call = instruction.call()?;
        let helper = match &*call.callee {
            RETAIN => Counting::RETAIN.into(),
            RELEASE => counting.release(false, 0),
            _ => return None,
        };
        let text =
            format!("call void {helper}(ptr {}){}", call.argument(0)?, instruction.same_location());
        Some([vec![Instruction::parse(text)], without_call(instruction)].concat())
    });
}

/// What is left of a retain or a release that is not made: a retain's result is its argument.
fn without_call(instruction: &Instruction) -> Vec<Instruction> {
    let object = instruction.call().and_then(|call| call.argument(0));
    let alias = instruction.result.as_deref().zip(object);
    Vec::from_iter(alias.map(|(result, object)| Instruction::alias(result, object)))
}
