//! Selectors, and the parts of dispatch that are not assembly.

use super::{aliases, export, export_throwing};
use crate::class::class_lock;
use crate::class::class_object::Class;
use crate::class::edit;
use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::class::selector::Sel;
use crate::class::selector_table;
use crate::class::text::Text;
use crate::message::call::{as_bool, call, send};
use crate::message::forward;
use crate::message::known::send_self;
use crate::message::resolve;
use crate::platform::hook::Hook;
use crate::platform::stop;
use crate::root::identity::{plain_class, visible_class};

/// Takes the collection that changed under a `for in` loop.
// SAFETY: `Imp` is transparent over a non-null pointer.
static MUTATION_HANDLER: Hook<Imp> = unsafe { Hook::unset() };

export!(
    fn sel_registerName(name: Option<Text>) -> Option<Sel> {
        name.map(selector_table::register)
    }

    fn sel_lookUpByName(name: Option<Text>) -> Option<Sel> {
        name.and_then(selector_table::find)
    }

    fn sel_getName(selector: Option<Sel>) -> Text<'static> {
        selector.map_or(Text::new(c"<null selector>"), Sel::text)
    }

    fn sel_isEqual(one: Option<Sel>, other: Option<Sel>) -> bool {
        one == other
    }

    fn sel_isMapped(selector: Option<Sel>) -> bool {
        selector.is_some_and(|selector| selector_table::find(selector.text()) == Some(selector))
    }

    fn objc_setForwardHandler(handler: Option<Imp>) {
        forward::HANDLER.replace(handler);
    }

    fn objc_setEnumerationMutationHandler(handler: Option<Imp>) {
        MUTATION_HANDLER.replace(handler);
    }

    fn _objc_flush_caches(class: Option<Class>) {
        let Some(info) = class.map(Class::info) else { return edit::flush_all_caches() };
        let locked = &mut class_lock::lock();
        edit::flush_caches(info, locked);
        edit::flush_caches(info.metaclass(), locked);
    }
);

aliases! {
    sel_getUid = sel_registerName,
}

export_throwing!(
    fn objc_opt_self(id: Id) -> Id {
        if plain_class(id).is_some() { Ok(id) } else { send_self(id) }
    }

    fn objc_opt_class(id: Id) -> Option<Class> {
        visible_class(id)
    }

    fn objc_opt_isKindOfClass(id: Id, other: Option<Class>) -> bool {
        match plain_class(id) {
            Some(class) => Ok(class.is_subclass_of(other)),
            // SAFETY: it takes a class, and returns a `BOOL`.
            None => unsafe { send(id, Sel::IS_KIND_OF_CLASS, [other.map_or(0, Class::address)]) }
                .map(as_bool),
        }
    }

    fn objc_opt_respondsToSelector(id: Id, selector: Option<Sel>) -> bool {
        match plain_class(id) {
            Some(class) => resolve::responds(class, selector),
            None => {
                // SAFETY: it takes a selector, and returns a `BOOL`.
                unsafe { send(id, Sel::RESPONDS_TO_SELECTOR, [selector.map_or(0, Sel::address)]) }
                    .map(as_bool)
            }
        }
    }

    fn objc_enumerationMutation(collection: Id) {
        let Some(handler) = MUTATION_HANDLER.get() else {
            let name =
                collection.class().map_or(super::convert::NIL_NAME, |class| class.info().name);
            stop!("the collection {name} {collection:p} was mutated while being enumerated");
        };
        // SAFETY: it takes the collection.
        unsafe { call(handler, [collection.bits()]) }.map(drop)
    }
);
