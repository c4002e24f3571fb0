//! Protocols: finding, describing, making and adopting them.

use super::convert::{NIL_NAME, copy_list, read_members};
use super::export;
use super::property::{Attribute, join_attributes};
use crate::class::class_lock;
use crate::class::class_object::Class;
use crate::class::edit;
use crate::class::lookup;
use crate::class::metadata::Property;
use crate::class::method::MethodDescription;
use crate::class::names;
use crate::class::protocol::{Contents, Protocol, Requirement, method_group};
use crate::class::selector::Sel;
use crate::class::text::Text;
use crate::platform;
use crate::root::image;

/// Reads a protocol's own contents under the class lock. No protocol has none.
fn read<R>(protocol: Option<Protocol>, read: impl FnOnce(&Contents) -> R) -> R {
    match protocol {
        Some(protocol) => read(protocol.contents(&mut class_lock::lock())),
        None => read(&Contents::default()),
    }
}

/// Changes a protocol that is under construction, and reports any other.
fn change(protocol: Option<Protocol>, change: impl FnOnce(&mut Contents)) {
    let Some(protocol) = protocol else { return };
    let is_open = |contents: &&mut Contents| contents.under_construction;
    let changed = Some(protocol.contents(&mut class_lock::lock())).filter(is_open).map(change);
    if changed.is_none() {
        platform::report(format_args!(
            "objc: protocol {} is not under construction, so it cannot be changed",
            protocol.name()
        ));
    }
}

fn find_requirement(
    protocol: Option<Protocol>,
    name: Option<Sel>,
    is_required: bool,
    is_instance: bool,
) -> Option<Requirement> {
    protocol?.search(&mut class_lock::lock(), &|_, contents| {
        contents.methods[method_group(is_required, is_instance)]
            .iter()
            .copied()
            .find(|method| method.description.name == name)
    })
}

/// The compiler lists every property as required.
fn properties(contents: &Contents, is_required: bool, is_instance: bool) -> &[&'static Property] {
    if is_required { &contents.properties[usize::from(is_instance)] } else { &[] }
}

export!(
    fn objc_getProtocol(name: Option<Text>) -> Option<Protocol> {
        names::find_protocol(name?)
    }

    fn objc_copyProtocolList(count: Option<&mut u32>) -> *mut Protocol {
        copy_list(names::all_protocols(), count)
    }

    fn protocol_getName(protocol: Option<Protocol>) -> Text<'static> {
        protocol.map_or(NIL_NAME, Protocol::name)
    }

    fn protocol_isEqual(one: Option<Protocol>, other: Option<Protocol>) -> bool {
        one == other
    }

    fn protocol_conformsToProtocol(protocol: Option<Protocol>, other: Option<Protocol>) -> bool {
        protocol
            .zip(other)
            .is_some_and(|(protocol, other)| protocol.conforms_to(other, &mut class_lock::lock()))
    }

    fn protocol_copyProtocolList(
        protocol: Option<Protocol>,
        count: Option<&mut u32>,
    ) -> *mut Protocol {
        read(protocol, |contents| copy_list(contents.adopted.iter().copied(), count))
    }

    fn protocol_getMethodDescription(
        protocol: Option<Protocol>,
        name: Option<Sel>,
        is_required: bool,
        is_instance: bool,
    ) -> MethodDescription {
        find_requirement(protocol, name, is_required, is_instance)
            .map(|method| method.description)
            .unwrap_or_default()
    }

    fn _protocol_getMethodTypeEncoding(
        protocol: Option<Protocol>,
        name: Option<Sel>,
        is_required: bool,
        is_instance: bool,
    ) -> Option<Text<'static>> {
        find_requirement(protocol, name, is_required, is_instance)?.extended_types
    }

    fn protocol_copyMethodDescriptionList(
        protocol: Option<Protocol>,
        is_required: bool,
        is_instance: bool,
        count: Option<&mut u32>,
    ) -> *mut MethodDescription {
        let group = method_group(is_required, is_instance);
        read(protocol, |contents| {
            copy_list(contents.methods[group].iter().map(|method| method.description), count)
        })
    }

    fn protocol_getProperty(
        protocol: Option<Protocol>,
        name: Option<Text>,
        is_required: bool,
        is_instance: bool,
    ) -> Option<&'static Property> {
        protocol?.search(&mut class_lock::lock(), &|_, contents| {
            properties(contents, is_required, is_instance)
                .iter()
                .copied()
                .find(|property| Some(property.name) == name)
        })
    }

    fn protocol_copyPropertyList(
        protocol: Option<Protocol>,
        count: Option<&mut u32>,
    ) -> *mut &'static Property {
        // SAFETY: the same arguments.
        unsafe { protocol_copyPropertyList2(protocol, count, true, true) }
    }

    fn protocol_copyPropertyList2(
        protocol: Option<Protocol>,
        count: Option<&mut u32>,
        is_required: bool,
        is_instance: bool,
    ) -> *mut &'static Property {
        read(protocol, |contents| {
            copy_list(properties(contents, is_required, is_instance).iter().copied(), count)
        })
    }

    fn objc_allocateProtocol(name: Option<Text>) -> Option<Protocol> {
        let name = name.filter(|&name| names::find_protocol(name).is_none())?;
        let protocol = Protocol::allocate(name, &mut class_lock::lock());
        protocol.set_class(image::protocol_class());
        Some(protocol)
    }

    fn objc_registerProtocol(protocol: Option<Protocol>) {
        change(protocol, |contents| contents.under_construction = false);
        if let Some(protocol) = protocol {
            names::add_protocol(protocol);
        }
    }

    fn protocol_addProtocol(protocol: Option<Protocol>, addition: Option<Protocol>) {
        // Only a finished protocol can be adopted, so there can be no cycle.
        if protocol.and(addition).is_some() && !read(addition, |it| it.under_construction) {
            change(protocol, |contents| contents.adopted.extend(addition));
            edit::flush_all_caches(); // a class may have adopted the protocol already
        }
    }

    fn protocol_addMethodDescription(
        protocol: Option<Protocol>,
        name: Option<Sel>,
        types: Option<Text>,
        is_required: bool,
        is_instance: bool,
    ) {
        change(protocol.filter(|_| name.is_some()), |contents| {
            let types = Some(contents.storage.keep_text(types.map_or(&[], Text::bytes)));
            let requirement = Requirement {
                description: MethodDescription { name, types },
                extended_types: None,
            };
            contents.methods[method_group(is_required, is_instance)].push(requirement);
        });
    }

    fn protocol_addProperty(
        protocol: Option<Protocol>,
        name: Option<Text>,
        attributes: *const Attribute,
        count: u32,
        is_required: bool,
        is_instance: bool,
    ) {
        let Some(name) = name.filter(|_| is_required && protocol.is_some()) else { return };
        // SAFETY: the program says how many attributes there are.
        let attributes = unsafe { join_attributes(attributes, count) };
        change(protocol, |Contents { properties, storage, .. }| {
            let property =
                Property::new(storage.keep_text(name.bytes()), storage.keep_text(&attributes));
            properties[usize::from(is_instance)].push(storage.keep(property));
        });
    }

    fn class_conformsToProtocol(class: Option<Class>, protocol: Option<Protocol>) -> bool {
        class
            .map(Class::info)
            .zip(protocol)
            .is_some_and(|(info, protocol)| lookup::adopts(info, protocol, &mut class_lock::lock()))
    }

    fn class_addProtocol(class: Option<Class>, protocol: Option<Protocol>) -> bool {
        class
            .zip(protocol)
            .is_some_and(|(class, protocol)| edit::add_protocol(class.info(), protocol))
    }

    fn class_copyProtocolList(class: Option<Class>, count: Option<&mut u32>) -> *mut Protocol {
        read_members(class, |members| copy_list(members.protocols.iter().copied(), count))
    }
);
