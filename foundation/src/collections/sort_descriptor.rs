//! `NSSortDescriptor`.

use core::cell::OnceCell;

use bare_objc_runtime::HeapBlock;

use super::array::elements_or_none;
use super::sorting::{Comparator, Order, by_block, by_selector};
use crate::support::*;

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
    pub unsafe struct NSSortDescriptor: NSObject {
        ivars: OnceCell<Rule> = OnceCell::new(),
        protocols: [NS_COPYING],
        include: [CONSTRUCTORS, METHODS],
    }
}

constructors! { const CONSTRUCTORS for NSSortDescriptor {
    "sortDescriptorWithKey:ascending:" / "initWithKey:ascending:" =>
    fn with_key(this, key: Any, ascending: bool) -> Result<()> {
        this.set_rule(key, ascending, Comparison::Selector(sel!("compare:")))
    }

    "sortDescriptorWithKey:ascending:selector:" / "initWithKey:ascending:selector:" =>
    fn with_selector(this, key: Any, ascending: bool, selector: Option<Sel>) -> Result<()> {
        this.set_rule(key, ascending, Comparison::Selector(selector.unwrap_or(sel!("compare:"))))
    }

    "sortDescriptorWithKey:ascending:comparator:" / "initWithKey:ascending:comparator:" =>
    fn with_block(this, key: Any, ascending: bool, block: &Comparator) -> Result<()> {
        this.set_rule(key, ascending, Comparison::Block(block.copy()))
    }
} }

methods! { const METHODS for NSSortDescriptor {
    "key" => fn key(&self) -> Result<Id> { Ok(id_of(self.rule()?.key.as_deref())) }
    "ascending" => fn ascending(&self) -> Result<bool> { Ok(self.rule()?.ascending) }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.retain().into_object() }

    "reversedSortDescriptor" => fn reversed(&self) -> Result<Strong<NSSortDescriptor>> {
        let rule = self.rule()?;
        NSSortDescriptor::with_ivars(Rule { ascending: !rule.ascending, ..rule.clone() }.into())
    }

    "compareObject:toObject:" => fn compare(&self, first: Any, second: Any) -> Result<isize> {
        let rule = self.rule()?;
        let value = |object: Any| match (object, &rule.key) {
            (Some(object), Some(key)) => send::value_for_path(object, key),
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

impl NSSortDescriptor {
    fn set_rule(&self, key: Any, ascending: bool, comparison: Comparison) -> Result<()> {
        let rule = Rule { key: send::copy_of(key)?, ascending, comparison };
        self.ivars()
            .set(rule)
            .map_err(|_| site(self, "initWithKey:ascending:").invalid("it is initialised already"))
    }

    fn rule(&self) -> Result<&Rule> {
        self.ivars().get().ok_or_else(|| site(self, "init").invalid("use initWithKey:ascending:"))
    }
}

/// The first descriptor that tells two objects apart decides.
pub fn by_descriptors(descriptors: Any) -> Result<impl Order + use<>> {
    let descriptors = elements_or_none(descriptors)?;
    Ok(move |first: &Object, second: &Object| {
        let mut orders =
            descriptors.iter().map(|descriptor| send::compare_objects(descriptor, first, second));
        orders.find(|order| !matches!(order, Ok(0))).unwrap_or(Ok(0))
    })
}
