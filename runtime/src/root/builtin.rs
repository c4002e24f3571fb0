//! The classes of the objects that the compiler lays out: blocks, protocols, CF strings and C++
//! exceptions.

use super::ns_object::{NSObject, countless, itself, raw_methods, yes, zero};
use crate::block::{self, BlockRef};
use crate::class::class_lock;
use crate::class::class_object::Class;
use crate::class::id::{Id, Obj};
use crate::class::metadata::Text;
use crate::class::protocol;
use crate::class::selector::Sel;
use crate::exception::cxx;
use crate::message::call::call;
use crate::message::entry::throwing;
use crate::{ClassType, class};

/// A class whose instances are not on the heap, so that counting them means nothing.
macro_rules! uncounted_class {
    ($name:ident: $superclass:ident $(as $symbol:literal)?, [$($methods:tt)*]) => {
        class! {
            pub unsafe struct $name: $superclass {
                include: [raw_methods![raw:
                    c"retain", c"@16@0:8" => itself;
                    c"release", c"Vv16@0:8" => zero;
                    c"autorelease", c"@16@0:8" => itself;
                    c"retainCount", c"Q16@0:8" => countless;
                    c"_tryRetain", c"B16@0:8" => yes;
                    $($methods)*
                ]],
                $(symbol: $symbol,)?
            }
        }
    };
}

class! {
    pub unsafe struct NSBlock: NSObject {
        include: [raw_methods![raw:
            c"copy", c"@16@0:8" => copy_block;
            c"copyWithZone:", c"@24@0:8^{_NSZone=}16" => copy_block;
            c"invoke", c"v16@0:8" => invoke_block;
        ]],
    }
}

class! {
    unsafe struct __NSMallocBlock__: NSBlock {
        include: [raw_methods![raw: c"dealloc", c"v16@0:8" => dealloc_block;]],
        symbol: "_NSConcreteMallocBlock",
    }
}

class! {
    unsafe struct __CxxException: NSObject {
        include: [raw_methods![raw: c"dealloc", c"v16@0:8" => dealloc_cxx_exception;]],
        symbol: "bare_objc_cxx_exception",
    }
}

uncounted_class!(__NSStackBlock__: NSBlock as "_NSConcreteStackBlock", []);
uncounted_class!(__NSGlobalBlock__: NSBlock as "_NSConcreteGlobalBlock", []);
uncounted_class!(__CFConstantString: NSObject as "__CFConstantStringClassReference", []);
uncounted_class!(Protocol: NSObject, [
    c"name", c"r*16@0:8" => protocol_name;
    c"conformsTo:", c"B24@0:8@16" => protocol_conforms;
]);

/// These have instances before any message is sent to them, so they start out initialised.
/// Each comes after its superclass.
pub fn initialized_at_start() -> [Class; 4] {
    [
        NSBlock::class(),
        __NSMallocBlock__::class(),
        __NSStackBlock__::class(),
        __NSGlobalBlock__::class(),
    ]
    .map(|class| class.0)
}

throwing!(
    fn copy_block(block: BlockRef) -> Id {
        block::copy(Some(block))
    }

    fn invoke_block(block: BlockRef) {
        // SAFETY: the sender vouches that the block takes no arguments.
        unsafe { call(block.invoke(), [block.address()]) }.map(drop)
    }

    fn dealloc_block(block: BlockRef) {
        // SAFETY: its last owner has released it.
        unsafe { block::dealloc(block) }
    }

    fn dealloc_cxx_exception(object: Obj) {
        // SAFETY: its last owner has released it.
        unsafe { cxx::dealloc(object) }
    }
);

extern "C" fn protocol_name(protocol: protocol::Protocol) -> Text<'static> {
    protocol.name()
}

extern "C" fn protocol_conforms(
    protocol: protocol::Protocol,
    _: Sel,
    other: Option<protocol::Protocol>,
) -> bool {
    other.is_some_and(|other| protocol.conforms_to(other, &mut class_lock::lock()))
}
