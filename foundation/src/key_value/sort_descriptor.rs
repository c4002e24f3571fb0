//! `NSSortDescriptor`.

use core::cell::OnceCell;

use bare_objc_runtime::HeapBlock;

use super::paths::KeyPaths;
use crate::collections::array::{NSArray, array, elements_or_none};
use crate::collections::mutable_array::NSMutableArray;
use crate::collections::set::{NSSet, members};
use crate::collections::sorting::{
    Comparator, Order, by_block, by_selector, sort_in_place, sorted, sorted_copy,
};
use crate::define::*;
use crate::text::string::NSString;

#[derive(Clone)]
enum Comparison {
    Selector(Sel),
    Block(HeapBlock<(Id, Id), isize>),
}

#[derive(Clone)]
pub struct Rule {
    /// With none, the objects themselves are compared.
    key: Option<Owned>,
    ascending: bool,
    comparison: Comparison,
}

class! {
    pub struct NSSortDescriptor: NSObject {
        ivars: OnceCell<Rule> = OnceCell::new(),
        protocols: [NS_COPYING],
        include: [CONSTRUCTORS, METHODS],
    }
}

methods! { const CONSTRUCTORS for NSSortDescriptor {
    "initWithKey:ascending:" / "sortDescriptorWithKey:ascending:" =>
    init with_key(&self, key: Option<&NSString>, ascending: bool) -> Result<()> {
        self.set_rule(key, ascending, Comparison::Selector(sel!("compare:")))
    }

    "initWithKey:ascending:selector:" / "sortDescriptorWithKey:ascending:selector:" =>
    init with_selector(
        &self,
        key: Option<&NSString>,
        ascending: bool,
        selector: Option<Sel>,
    ) -> Result<()> {
        self.set_rule(key, ascending, Comparison::Selector(selector.unwrap_or(sel!("compare:"))))
    }

    "initWithKey:ascending:comparator:" / "sortDescriptorWithKey:ascending:comparator:" =>
    init with_block(
        &self,
        key: Option<&NSString>,
        ascending: bool,
        block: &Comparator,
    ) -> Result<()> {
        self.set_rule(key, ascending, Comparison::Block(block.copy()))
    }
} }

methods! { const METHODS for NSSortDescriptor {
    "key" => fn key(&self) -> Result<Id> { Ok(id_of(self.rule()?.key.as_deref())) }
    "ascending" => fn ascending(&self) -> Result<bool> { Ok(self.rule()?.ascending) }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }

    "reversedSortDescriptor" => fn reversed(&self) -> Result<Strong<NSSortDescriptor>> {
        let rule = self.rule()?;
        NSSortDescriptor::with_ivars(Rule { ascending: !rule.ascending, ..rule.clone() }.into())
    }

    "compareObject:toObject:" =>
    pub fn compare_objects(&self, first: Any, second: Any) -> Result<isize> {
        let rule = self.rule()?;
        let value = |object: Any| match (object, &rule.key) {
            (Some(object), Some(key)) => object.value_for_path(key.treat_as()),
            _ => Ok(object.map(Object::retain)),
        };
        let order = match (value(first)?, value(second)?, &rule.comparison) {
            (Some(first), Some(second), Comparison::Selector(it)) => {
                by_selector(*it)(&first, &second)?
            }
            (Some(first), Some(second), Comparison::Block(it)) => by_block(it)(&first, &second)?,
            // Nil comes before any value.
            (first, second, _) => first.is_some().cmp(&second.is_some()) as isize,
        };
        Ok(if rule.ascending { order.signum() } else { -order.signum() })
    }
} }

category!(NSArray (NSSortDescriptor): ARRAY);

methods! { const ARRAY for NSArray {
    "sortedArrayUsingDescriptors:" =>
    fn sort(&self, descriptors: Option<&NSArray>) -> Result<Owned> {
        sorted_copy(self, by_descriptors(descriptors)?)
    }
} }

category!(NSMutableArray (NSSortDescriptor): MUTABLE_ARRAY);

methods! { const MUTABLE_ARRAY for NSMutableArray {
    "sortUsingDescriptors:" => fn sort(&self, descriptors: Option<&NSArray>) -> Result<()> {
        sort_in_place(self, by_descriptors(descriptors)?)
    }
} }

category!(NSSet (NSSortDescriptor): SET);

methods! { const SET for NSSet {
    "sortedArrayUsingDescriptors:" =>
    fn sort(&self, descriptors: Option<&NSArray>) -> Result<Owned> {
        array(sorted(members(self)?, by_descriptors(descriptors)?)?)
    }
} }

impl NSSortDescriptor {
    fn set_rule(
        &self,
        key: Option<&NSString>,
        ascending: bool,
        comparison: Comparison,
    ) -> Result<()> {
        let rule = Rule { key: copy_of(key)?, ascending, comparison };
        self.ivars().set(rule).map_err(|_| invalid("it is initialised already"))
    }

    fn rule(&self) -> Result<&Rule> {
        self.ivars().get().ok_or_else(|| invalid("use initWithKey:ascending:"))
    }
}

/// The first descriptor that tells two objects apart decides.
fn by_descriptors(descriptors: Option<&NSArray>) -> Result<impl Order + use<>> {
    let descriptor = |it: Owned| it.downcast().map_err(|_| invalid("a sort descriptor is needed"));
    let descriptors: Vec<Strong<NSSortDescriptor>> =
        elements_or_none(descriptors)?.into_iter().map(descriptor).collect::<Result<_>>()?;
    Ok(move |first: &Object, second: &Object| {
        let mut orders = descriptors
            .iter()
            .map(|descriptor| descriptor.compare_objects(Some(first), Some(second)));
        orders.find(|order| !matches!(order, Ok(0))).unwrap_or(Ok(0))
    })
}
