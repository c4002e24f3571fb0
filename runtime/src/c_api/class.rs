//! Classes: finding, listing, describing, making and changing them.

use alloc::vec::Vec;
use core::ffi::c_int;

use super::convert::{NIL_NAME, change_members, copy_list, read_members};
use super::{aliases, export, export_throwing};
use crate::block::BlockRef;
use crate::class::class_lock;
use crate::class::class_object::Class;
use crate::class::class_pair;
use crate::class::edit;
use crate::class::id::Id;
use crate::class::lookup;
use crate::class::metadata::Imp;
use crate::class::names;
use crate::class::protocol::Protocol;
use crate::class::tagged;
use crate::class::text::Text;
use crate::class::traits::Traits;
use crate::message::call::call;
use crate::message::class_hook;
use crate::message::initialize;
use crate::object::dealloc;
use crate::object::reshape;
use crate::platform::{self, stop};
use crate::root::{image, ns_object};

/// `OBJC_DYNAMIC_CLASSES`.
const MADE_AT_RUN_TIME: usize = usize::MAX;

#[unsafe(no_mangle)]
static objc_debug_taggedpointer_mask: usize = 1 << 63;
#[unsafe(no_mangle)]
static objc_debug_taggedpointer_obfuscator: usize = 0;

/// Realised, as the program may follow their isas.
fn all_classes() -> Vec<Class> {
    names::all_classes().into_iter().map(|class| class.info().class).collect()
}

aliases! {
    objc_lookUpClass = objc_getClass,
}

export_throwing!(
    fn objc_getClass(name: Option<Text>) -> Option<Class> {
        fast!(name.and_then(class_hook::try_find_class).map(Some));
        class_hook::find_class(name)
    }

    fn objc_getMetaClass(name: Option<Text>) -> Option<Class> {
        Ok(class_hook::find_class(name)?.map(Class::metaclass))
    }

    fn objc_getRequiredClass(name: Option<Text>) -> Class {
        Ok(class_hook::find_class(name)?.unwrap_or_else(|| {
            stop!("the required class {} was not found", name.unwrap_or(NIL_NAME))
        }))
    }

    fn objc_enumerateClasses(
        source: usize,
        prefix: Option<Text>,
        protocol: Option<Protocol>,
        ancestor: Option<Class>,
        block: BlockRef,
    ) {
        let mut classes = if source == MADE_AT_RUN_TIME {
            names::all_classes()
        } else {
            image::classes().collect()
        };
        classes.retain(|&class| {
            (source != MADE_AT_RUN_TIME || class.info().is_made_at_run_time())
                && prefix.is_none_or(|prefix| class.info().name.bytes().starts_with(prefix.bytes()))
                && (protocol.is_none() || lookup::conforms(Some(class), protocol))
                && (ancestor.is_none()
                    || class
                        .superclass()
                        .is_some_and(|superclass| superclass.is_subclass_of(ancestor)))
        });
        let mut should_stop = false;
        for class in classes {
            // SAFETY: the block takes a class and a `BOOL *`.
            unsafe {
                call(
                    block.invoke(),
                    [block.address(), class.address(), (&raw mut should_stop).expose_provenance()],
                )
            }?;
            if should_stop {
                break;
            }
        }
        Ok(())
    }

    fn object_setClass(id: Id, class: Option<Class>) -> Option<Class> {
        match id.as_object().zip(class) {
            // SAFETY: the program vouches that the layouts agree.
            Some((object, class)) => unsafe { reshape::set_class(object, class.info()) },
            None => Ok(id.class()),
        }
    }

    fn objc_disposeClassPair(class: Option<Class>) {
        let Some(info) = class.map(Class::info) else { return Ok(()) };
        if let Some(obstacle) = class_pair::obstacle_to_disposal(info) {
            platform::report(format_args!(
                "objc: class {} cannot be disposed of: {obstacle}",
                info.name
            ));
            return Ok(());
        }
        // SAFETY: the program is done with the class, and nothing else depends on it.
        unsafe {
            dealloc::destruct_instance(info.class.as_object())?;
            dealloc::destruct_instance(info.own_metaclass().class.as_object())?;
            class_pair::dispose(info);
        }
        Ok(())
    }

    fn _objc_addWillInitializeClassFunc(function: Option<Imp>, context: usize) {
        // SAFETY: it takes the context and a class.
        function.map_or(Ok(()), |function| unsafe { initialize::add_observer(function, context) })
    }
);

export!(
    fn object_getClass(id: Id) -> Option<Class> {
        id.class()
    }

    fn object_getClassName(id: Id) -> Text<'static> {
        id.class().map_or(NIL_NAME, |class| class.info().name)
    }

    fn object_isClass(id: Id) -> bool {
        id.class().is_some_and(|class| class.info().is_metaclass())
    }

    fn class_getName(class: Option<Class>) -> Text<'static> {
        class.map_or(NIL_NAME, |class| class.info().name)
    }

    fn class_isMetaClass(class: Option<Class>) -> bool {
        class.is_some_and(|class| class.info().is_metaclass())
    }

    fn class_getInstanceSize(class: Option<Class>) -> usize {
        class.map_or(0, |class| class.info().instance_size())
    }

    fn class_getSuperclass(class: Option<Class>) -> Option<Class> {
        class?.info().class.superclass()
    }

    fn class_setSuperclass(class: Option<Class>, superclass: Option<Class>) -> Option<Class> {
        let (info, superclass) = (class?.info(), superclass?.info());
        let old = info.class.superclass();
        edit::set_superclass(info, superclass);
        old
    }

    fn class_getVersion(class: Option<Class>) -> c_int {
        read_members(class, |members| members.version)
    }

    fn class_setVersion(class: Option<Class>, version: c_int) {
        change_members(class, |members| members.version = version);
    }

    fn _class_setCustomDeallocInitiation(class: Option<Class>) {
        if let Some(info) = class.map(Class::info) {
            info.add_traits(Traits::INITIATES_DEALLOC, &mut class_lock::lock());
        }
    }

    fn objc_getClassList(buffer: *mut Class, capacity: c_int) -> c_int {
        let classes = all_classes();
        if !buffer.is_null() {
            // SAFETY: the buffer has room for `capacity`.
            unsafe {
                buffer.copy_from_nonoverlapping(
                    classes.as_ptr(),
                    classes.len().min(capacity.max(0) as usize),
                )
            };
        }
        classes.len() as c_int
    }

    fn objc_copyClassList(count: Option<&mut u32>) -> *mut Class {
        copy_list(all_classes(), count)
    }

    fn objc_allocateClassPair(
        superclass: Option<Class>,
        name: Option<Text>,
        extra_bytes: usize,
    ) -> Option<Class> {
        class_pair::allocate(superclass.map(Class::info), name?, extra_bytes).map(|info| info.class)
    }

    fn objc_registerClassPair(class: Option<Class>) {
        if let Some(class) = class {
            class_pair::register(class.info());
        }
    }

    fn objc_duplicateClass(
        original: Option<Class>,
        name: Option<Text>,
        extra_bytes: usize,
    ) -> Option<Class> {
        class_pair::duplicate(original?.info(), name?, extra_bytes).map(|info| info.class)
    }

    fn objc_setHook_getClass(hook: Option<Imp>, previous: Option<&mut Imp>) {
        // Written first, as another thread may call the hook, and it the previous one, at once.
        if let Some(previous) = previous {
            *previous = class_hook::HOOK.get().unwrap_or(Imp::new(ns_object::zero as *const ()));
        }
        class_hook::HOOK.replace(hook);
    }

    fn _objc_registerTaggedPointerClass(tag: u16, class: Option<Class>) {
        if !tagged::register(tag.into(), class.map(|class| class.info().class)) {
            let name = class.map_or(NIL_NAME, |class| class.info().name);
            stop!(
                "tag {tag} cannot be given to class {name}: it is invalid, or used for another class"
            );
        }
    }

    fn _objc_getClassForTag(tag: u16) -> Option<Class> {
        tagged::class_for_tag(tag.into())
    }
);
