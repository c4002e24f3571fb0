//! `NSValueTransformer`, and the three that come with it.

use alloc::ffi::CString;

use super::keys::Keys;
use super::names::text_of;
use crate::collections::array::array;
use crate::collections::dictionary;
use crate::collections::dictionary::NSDictionary;
use crate::define::*;
use crate::program::registry::Registry;
use crate::text::string::NSString;
use crate::values::number::{NSNumber, number};

string_constants! {
    NSNegateBooleanTransformerName = c"NSNegateBoolean";
    NSIsNilTransformerName = c"NSIsNil";
    NSIsNotNilTransformerName = c"NSIsNotNil";
}

class! {
    pub abstract struct NSValueTransformer: NSObject {
        include: [METHODS],
    }
}

methods! { const METHODS for NSValueTransformer {
    "transformedValueClass" => fn value_class(_class) -> Option<Class> { None }
    "allowsReverseTransformation" => pub fn is_reversible(_class) -> bool { true }

    "transformedValue:" => pub fn transform(&self, value: Any) -> Option<Owned> {
        value.map(Object::retain)
    }

    "reverseTransformedValue:" => fn reverse(&self, value: Any) -> Result<Option<Owned>> {
        let class = self.class();
        if Self::is_reversible(class)? {
            return self.transform(value);
        }
        Err(raise!(
            NSInternalInconsistencyException,
            "{class} does not allow reverse transformation"
        ))
    }

    "setValueTransformer:forName:" =>
    fn register(_class, transformer: Any, name: &NSString) -> Result<()> {
        with_registry(|registry| registry.set_value(transformer, name))
    }

    "valueTransformerForName:" =>
    fn named(_class, name: Option<&NSString>) -> Result<Option<Owned>> {
        let Some(name) = name else { return Ok(None) };
        if let Some(known) = with_registry(|registry| dictionary::get(registry, name))? {
            return Ok(Some(known));
        }
        let class = CString::new(text_of(name)?).ok().and_then(|name| Class::named(&name));
        let Some(class) = class.filter(|it| it.is_subclass_of(Self::class())) else {
            return Ok(None);
        };
        let made = class.as_object().alloc()?.map_or(Ok(None), |allocated| allocated.init())?;
        with_registry(|registry| registry.set_value(made.as_deref(), name)).map(|()| made)
    }

    "valueTransformerNames" => fn names(_class) -> Result<Owned> {
        array(with_registry(dictionary::keys)?)
    }
} }

macro_rules! boolean_transformer {
    ($class:ident, $list:ident, reversible: $reversible:literal, |$value:ident| $truth:expr) => {
        class! {
            abstract struct $class: NSValueTransformer {
                include: [$list],
            }
        }

        methods! { const $list for $class {
            "transformedValueClass" => fn value_class(_class) -> Class { NSNumber::class() }
            "allowsReverseTransformation" => fn is_reversible(_class) -> bool { $reversible }
            "transformedValue:" => fn transform(&self, $value: Any) -> Result<Owned> {
                number($truth)
            }
        } }
    };
}

boolean_transformer!(_NSIsNilTransformer, IS_NIL, reversible: false, |it| it.is_none());
boolean_transformer!(_NSIsNotNilTransformer, IS_NOT_NIL, reversible: false, |it| it.is_some());
boolean_transformer!(_NSNegateBooleanTransformer, NEGATE, reversible: true, |value| {
    !value.map_or(Ok(false), |value| value.treat_as::<NSNumber>().bool_value())?
});

/// Lends the transformers, by name, to one thread at a time.
fn with_registry<R>(work: impl FnOnce(&Object) -> Result<R>) -> Result<R> {
    static REGISTRY: Registry = Registry::new();
    REGISTRY.with(|registry| {
        if registry.treat_as::<NSDictionary>().count()? == 0 {
            for (name, transformer) in [
                (NSIsNilTransformerName, _NSIsNilTransformer::new()?.into_object()),
                (NSIsNotNilTransformerName, _NSIsNotNilTransformer::new()?.into_object()),
                (NSNegateBooleanTransformerName, _NSNegateBooleanTransformer::new()?.into_object()),
            ] {
                registry.set_value(Some(&transformer), name.as_object().treat_as())?;
            }
        }
        work(registry)
    })
}
