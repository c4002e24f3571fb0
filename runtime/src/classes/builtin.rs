//! The classes of the objects that the compiler lays out: blocks, protocols and CF strings.

use super::ns_object::{countless, itself, yes, zero};
use crate::data::abi::{EmittedClass, Text};
use crate::data::object::Id;
use crate::data::pace::Full;
use crate::data::selector::Sel;
use crate::dispatch::call::call;
use crate::dispatch::entry::throwing;
use crate::life::block::{self, BlockRef};
use crate::model::class_lock;
use crate::model::protocol::Protocol;
use crate::static_class;

/// A class whose instances are not on the heap, so that counting them means nothing.
macro_rules! uncounted_class {
    ($class:ident = $name:literal: $superclass:literal $(as $symbol:literal)?, [$($methods:tt)*]) => {
        static_class! {
            pub static $class = $name: $superclass $(as $symbol)? {
                instance_methods: [
                    c"retain", c"@16@0:8" => itself;
                    c"release", c"Vv16@0:8" => zero;
                    c"autorelease", c"@16@0:8" => itself;
                    c"retainCount", c"Q16@0:8" => countless;
                    c"_tryRetain", c"B16@0:8" => yes;
                    $($methods)*
                ],
            }
        }
    };
}

static_class! {
    static BLOCK = "NSBlock": "NSObject" {
        instance_methods: [
            c"copy", c"@16@0:8" => copy_block;
            c"copyWithZone:", c"@24@0:8^{_NSZone=}16" => copy_block;
            c"invoke", c"v16@0:8" => invoke_block;
        ],
    }
}

static_class! {
    static HEAP_BLOCK = "__NSMallocBlock__": "NSBlock" as "_NSConcreteMallocBlock" {
        instance_methods: [c"dealloc", c"v16@0:8" => dealloc_block;],
    }
}

uncounted_class!(STACK_BLOCK = "__NSStackBlock__": "NSBlock" as "_NSConcreteStackBlock", []);
uncounted_class!(GLOBAL_BLOCK = "__NSGlobalBlock__": "NSBlock" as "_NSConcreteGlobalBlock", []);
uncounted_class!(CF_STRING = "__NSCFConstantString": "NSObject" as "__CFConstantStringClassReference", []);
uncounted_class!(PROTOCOL = "Protocol": "NSObject", [
    c"name", c"r*16@0:8" => protocol_name;
    c"conformsTo:", c"B24@0:8@16" => protocol_conforms;
]);

/// These have instances before any message is sent to them, so they start out initialised.
/// Each comes after its superclass.
pub static INITIALIZED_AT_START: [&EmittedClass; 4] =
    [&BLOCK, &HEAP_BLOCK, &STACK_BLOCK, &GLOBAL_BLOCK];

throwing!(
    fn copy_block(block: BlockRef) -> Id {
        block::copy::<Full>(Some(block))
    }

    fn invoke_block(block: BlockRef) {
        // SAFETY: the sender vouches that the block takes no arguments.
        unsafe { call(block.invoke(), [block.0.address()]) }.map(drop)
    }

    fn dealloc_block(block: BlockRef) {
        // SAFETY: its last owner has released it.
        unsafe { block::dealloc(block) }
    }
);

extern "C" fn protocol_name(protocol: Protocol) -> Text {
    protocol.name()
}

extern "C" fn protocol_conforms(protocol: Protocol, _: Sel, other: Option<Protocol>) -> bool {
    other.is_some_and(|other| protocol.conforms_to(other, &mut class_lock::lock()))
}
