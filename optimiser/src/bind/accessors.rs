//! Spells out the runtime calls that are only loads, stores and counts, so that those can cancel.

use super::Edits;
use crate::glue::{RELEASE, RETAIN, stand_in};
use crate::ir::{Call, Claim, Instruction};
use crate::program::Body;
use crate::survey::Survey;

pub const GIVE_TO_CALLER: &str = "@llvm.objc.autoreleaseReturnValue";

pub fn edits(body: Body, survey: &Survey) -> Edits {
    let expand = |(at, call): (usize, &Call)| {
        let instruction = &body.function.body[at];
        let lines =
            expansion(body, call, &format!("%.a{at}"), instruction.result.as_deref(), survey)?;
        let place = instruction.same_location();
        Some((
            at,
            lines.lines().map(|it| Instruction::parse(it.trim().to_owned() + &place)).collect(),
        ))
    };
    let is_simple = |call: &Call| call.edges.is_none() && call.claim == Claim::None;
    body.function.calls().filter(|(_, call)| is_simple(call)).filter_map(expand).collect()
}

/// New values are named after `own`.
fn expansion(
    body: Body,
    call: &Call,
    own: &str,
    result: Option<&str>,
    survey: &Survey,
) -> Option<String> {
    let values: Vec<&str> = call.arguments.iter().map(|it| &*it.value).collect();
    let needs_no_lock = survey.is_solo && survey.counts_plainly;
    let ivar = |object, offset| format!("{own} = getelementptr i8, ptr {object}, i64 {offset}\n");
    let store_strong = |address: &str, value: &str| {
        format!(
            "{own}.new = call ptr {RETAIN}(ptr {value})
             {own}.old = load ptr, ptr {address}
             store ptr {value}, ptr {address}
             call void {RELEASE}(ptr {own}.old)"
        )
    };
    let retain_and_give = |value: &str, result: &str| {
        format!(
            "{own}.owned = call ptr {RETAIN}(ptr {value})
             {result} = tail call ptr {GIVE_TO_CALLER}(ptr {own}.owned)"
        )
    };
    let sets_plainly = |offset| survey.counts_plainly_by_hand && body.is_ivar_offset(offset);
    Some(match (&*call.callee, &values[..], result) {
        // An override would notice that the runtime skips storing the value that is there.
        ("@llvm.objc.storeStrong", &[address, value], None)
            if survey.counts_plainly || value == "null" =>
        {
            store_strong(address, value)
        }
        ("@objc_setProperty_nonatomic", &[object, _, value, offset], None)
            if sets_plainly(offset) =>
        {
            ivar(object, offset) + &store_strong(own, value)
        }
        ("@objc_setProperty_atomic", &[object, _, value, offset], None)
            if sets_plainly(offset) && survey.is_solo =>
        {
            ivar(object, offset) + &store_strong(own, value)
        }
        ("@objc_getProperty", &[object, _, offset, "true"], Some(result))
            if needs_no_lock && body.is_ivar_offset(offset) && call.is_marked_tail =>
        {
            let value = format!("{own}.value");
            ivar(object, offset)
                + &format!("{value} = load ptr, ptr {own}\n")
                + &retain_and_give(&value, result)
        }
        ("@llvm.objc.retainAutoreleaseReturnValue", &[value], Some(result)) => {
            retain_and_give(value, result)
        }
        ("@llvm.objc.loadWeakRetained", &[slot], Some(result)) if needs_no_lock => format!(
            "{own} = call ptr {}(ptr {slot})
             {result} = call ptr {RETAIN}(ptr {own})",
            stand_in::PEEK
        ),
        ("@objc_copyStruct", &[to, from, size, _, _], None) if survey.is_solo => {
            format!("call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {from}, i64 {size}, i1 false)")
        }
        _ => return None,
    })
}
