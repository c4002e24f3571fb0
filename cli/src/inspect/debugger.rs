//! The script that gdb is given, and the runtime's constants for it.

use bare_objc_abi::encoding::unqualified;
use bare_objc_abi::isa::{self, EXTRA_RC, NONPOINTER, SHIFTCLS};
use bare_objc_abi::loaded::{Shortcuts, cache, initialization};
use bare_objc_abi::metadata::description::META_FLAG;
use serde_json::json;

/// The script, and then the modules that it imports.
pub const SCRIPTS: [(&str, &str); 3] = [
    ("debugger.py", include_str!("gdb/debugger.py")),
    ("expressions.py", include_str!("gdb/expressions.py")),
    ("memory.py", include_str!("gdb/memory.py")),
];

/// What gdb and `po` call, whether the program does or not. `objc_lookUpClass` is left out, as gdb
/// would call it for each name that it does not know.
pub const CALLED: [&str; 12] = [
    "class_getInstanceMethod",
    "class_getProperty",
    "malloc",
    "malloc_zone_calloc",
    "malloc_zone_free",
    "method_copyArgumentType",
    "method_copyReturnType",
    "objc_getClass",
    "objc_msgSend",
    "object_getClass",
    "property_copyAttributeValue",
    "sel_registerName",
];

/// What the script reads from `BARE_OBJC_ABI`.
pub fn constants() -> String {
    let flags = isa::FIELDS.iter().filter(|&&field| field.width == 1 && field != NONPOINTER);
    let shortcuts =
        Shortcuts::all().iter_names().map(|(name, it)| (name.to_lowercase(), it.bits()));
    json!({
        "qualifiers": String::from_iter((b'A'..=b'z').filter(|&it| unqualified(&[it]).is_empty()).map(char::from)),
        "class_mask": SHIFTCLS.mask(),
        "isa_flags": Vec::from_iter(flags.map(|flag| (flag.name, flag.mask()))),
        "extra_rc_shift": EXTRA_RC.shift,
        "meta_flag": META_FLAG,
        "shortcuts": Vec::from_iter(shortcuts),
        "initialization": [
            (initialization::NOT_STARTED, "not started"),
            (initialization::RUNNING, "running"),
            (initialization::AWAITS_SUPERCLASS, "waiting for its superclass's"),
            (initialization::FINISHED, "finished"),
        ],
        "table_shift": cache::TABLE_SHIFT,
        "bucket_size": cache::BUCKET_SIZE,
        "unused_key": cache::UNUSED,
        "key_states": [
            (cache::ABSENT, "does not respond"),
            (cache::FORGOTTEN, "forgotten"),
            (cache::ABSENT + cache::FORGOTTEN, "forgotten"),
        ],
    })
    .to_string()
}
