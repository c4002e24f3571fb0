//! Defines the functions that stood in for the runtime's work while LLVM first optimised.

use crate::bind::{Guard, read_number};
use crate::glue::stand_in::{BIRTH, NUMBER, PEEK, RELEASE_BY_HAND, RETAIN_BY_HAND, UNRECOGNISED};
use crate::glue::{Glue, Inlining, LIKELY, UNLIKELY};
use crate::ir::{Function, Instruction, Module, scan};

const ALL: [&str; 6] = [BIRTH, NUMBER, PEEK, RELEASE_BY_HAND, RETAIN_BY_HAND, UNRECOGNISED];

/// Those that count are defined with the rest of counting.
pub fn define(module: &mut Module, glue: &mut Glue, is_solo: bool) {
    ALL.iter().for_each(|name| module.undeclare(name));
    let mut define = |header: String, inlining, body: &str| {
        glue.define_as(&format!("internal {header}"), inlining, body)
    };
    let number = read_number("%object", Guard::Number) + "ret i16 %number";
    define(format!("i16 {NUMBER}(ptr %object)"), Inlining::Always, &number);

    // The program has no handler for a failed allocation, so the runtime returns an object or stops.
    const REFILL: &str = "preserve_mostcc ptr @bare_objc_glue.allocate_slowly";
    let slowly = "%new = call ptr @_objc_rootAllocWithZone(ptr %class, ptr null)\nret ptr %new";
    define(format!("{REFILL}(ptr %class)"), Inlining::Cold, slowly);
    let birth = format!(
        "%cached = call ptr @inline.take_block(i64 %size)
         %is_none = icmp eq ptr %cached, null
         br i1 %is_none, label %slow, label %done{UNLIKELY}
         slow:
         %new = call {REFILL}(ptr %class) nounwind
         br label %done
         done:
         %block = phi ptr [ %cached, %entry ], [ %new, %slow ]
         call void @llvm.memset.p0.i64(ptr align 16 %block, i8 0, i64 %size, i1 false)
         ret ptr %block"
    );
    define(format!("ptr {BIRTH}(i64 %size, ptr %class, i16 %number)"), Inlining::Always, &birth);

    if is_solo {
        const ASK: &str = "preserve_mostcc ptr @bare_objc_glue.peek_slowly";
        let slowly = "%target = call ptr @objc_loadWeakRetained(ptr %slot)
                      call void @objc_release(ptr %target)
                      ret ptr %target";
        define(format!("{ASK}(ptr %slot)"), Inlining::Cold, slowly);
        let peek = format!(
            "%target = load ptr, ptr %slot
             %is_object = icmp sgt ptr %target, null
             br i1 %is_object, label %object, label %done
             object:
             %is_alive = call i1 @inline.is_surely_alive(ptr %target)
             br i1 %is_alive, label %done, label %ask{LIKELY}
             ask:
             %answer = call {ASK}(ptr %slot) nounwind
             ret ptr %answer
             done:
             ret ptr %target"
        );
        define(format!("ptr {PEEK}(ptr %slot)"), Inlining::Always, &peek);
    }

    let unrecognised = "call void @objc_msgSend(ptr %object, ptr %selector)
                        call void @bare_objc_sealed_send_returned(ptr %selector)
                        unreachable";
    define(
        format!("void {UNRECOGNISED}(ptr %object, ptr %selector)"),
        Inlining::Cold,
        unrecognised,
    );
}

/// Drops what LLVM inferred about a function's use of memory while it saw only the stand-ins.
/// `attributes` are the function's own.
pub fn forget_inferences(function: &mut Function, attributes: &str) {
    const STALE: [&str; 12] = [
        "memory(",
        "nofree",
        "nosync",
        "willreturn",
        "speculatable",
        "readnone",
        "readonly",
        "writeonly",
        "nocapture",
        "captures(",
        "initializes(",
        "dead_on_return",
    ];
    let current = |text: &str| {
        let is_stale = |word: &&str| STALE.iter().any(|it| word.starts_with(it));
        Vec::from_iter(scan::words(text).filter(|word| !is_stale(word))).join(" ")
    };
    function.attributes = current(attributes);
    function.qualifiers.retain(|word| word != "noalias");
    function.parameters.iter_mut().for_each(|it| it.text = current(&it.text));
    function.replace(|_, instruction| {
        let call = instruction.call().filter(|call| !call.callee.starts_with("@llvm."))?;
        let mut text = instruction.text.clone();
        for argument in &call.arguments {
            text = text.replace(&argument.text, &current(&argument.text));
        }
        (text != instruction.text).then(|| vec![Instruction::parse(text)])
    });
}
