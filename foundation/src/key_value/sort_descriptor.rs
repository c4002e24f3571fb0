//! `NSSortDescriptor`.

use alloc::{format, vec};
use core::cell::OnceCell;

use bare_objc_runtime::HeapBlock;

use super::paths::KeyPaths;
use crate::algorithms::sort::sort;
use crate::collections::array::{NSArray, array, elements, elements_or_none};
use crate::collections::equality::{equal_or_nil, hash};
use crate::collections::mutable_array::{NSMutableArray, reorder};
use crate::collections::set::{NSSet, members};
use crate::collections::sorting::{Comparator, by_block, by_selector, leading_keys};
use crate::define::parameter::BlockPointer;
use crate::define::*;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;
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

    "selector" => fn selector(&self) -> Result<Option<Sel>> {
        Ok(match self.rule()?.comparison {
            Comparison::Selector(selector) => Some(selector),
            Comparison::Block(_) => None,
        })
    }

    "comparator" => fn comparator(&self) -> Result<BlockPointer> {
        Ok(Parameter::pass(match &self.rule()?.comparison {
            Comparison::Block(block) => Some::<&Comparator>(block),
            Comparison::Selector(_) => None,
        }))
    }

    "compareObject:toObject:" =>
    pub fn compare_objects(&self, first: Any, second: Any) -> Result<isize> {
        let rule = self.rule()?;
        rule.order(rule.value_of(first)?.as_deref(), rule.value_of(second)?.as_deref())
    }

    "hash" => fn hash(&self) -> Result<usize> {
        let rule = self.rule()?;
        Ok(rule.key.as_deref().map_or(Ok(0), hash)? ^ usize::from(rule.ascending))
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<Self>) else { return Ok(false) };
        let (own, other) = (self.rule()?, other.rule()?);
        let compares_alike = match (&own.comparison, &other.comparison) {
            (Comparison::Selector(own), Comparison::Selector(other)) => own == other,
            (Comparison::Block(own), Comparison::Block(other)) => {
                own.as_object() == other.as_object()
            }
            _ => false,
        };
        Ok(compares_alike
            && own.ascending == other.ascending
            && equal_or_nil(own.key.as_deref(), other.key.as_deref())?)
    }

    "description" => fn description(&self) -> Result<Owned> {
        let rule = self.rule()?;
        let (key, way) =
            (describe(rule.key.as_deref())?, if rule.ascending { "as" } else { "des" });
        string_of(match &rule.comparison {
            Comparison::Selector(selector) => format!("({key}, {way}cending, {selector})"),
            Comparison::Block(block) => {
                format!("({key}, {way}cending, BLOCK({:p}))", block.as_object().as_ptr())
            }
        })
    }
} }

impl Rule {
    #[inline]
    fn value_of(&self, object: Any) -> Result<Option<Owned>> {
        match (object, &self.key) {
            (Some(object), Some(key)) => object.value_for_path(key.treat_as()),
            _ => Ok(object.map(Object::retain)),
        }
    }

    #[inline]
    fn order(&self, first: Any, second: Any) -> Result<isize> {
        let order = match (first, second, &self.comparison) {
            (Some(first), Some(second), Comparison::Selector(it)) => {
                #[allow(unsafe_code)]
                // SAFETY: the header says that it names a comparison.
                let order = unsafe { by_selector(*it) };
                order(first, second)?
            }
            (Some(first), Some(second), Comparison::Block(it)) => by_block(it)(first, second)?,
            // Nil comes before any value.
            _ => first.is_some().cmp(&second.is_some()) as isize,
        };
        Ok(if self.ascending { order.signum() } else { -order.signum() })
    }
}

category!(NSArray (NSSortDescriptor): ARRAY);

methods! { const ARRAY for NSArray {
    "sortedArrayUsingDescriptors:" =>
    fn sort(&self, descriptors: Option<&NSArray>) -> Result<Owned> {
        array(sorted_by(elements(self)?, descriptors)?)
    }
} }

category!(NSMutableArray (NSSortDescriptor): MUTABLE_ARRAY);

methods! { const MUTABLE_ARRAY for NSMutableArray {
    "sortUsingDescriptors:" => fn sort(&self, descriptors: Option<&NSArray>) -> Result<()> {
        reorder(self, |all| sorted_by(all, descriptors))
    }
} }

category!(NSSet (NSSortDescriptor): SET);

methods! { const SET for NSSet {
    "sortedArrayUsingDescriptors:" =>
    fn sort(&self, descriptors: Option<&NSArray>) -> Result<Owned> {
        array(sorted_by(members(self)?, descriptors)?)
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

/// A descriptor at work on some objects. It asks each for its value once, when first needed.
struct Column<'a> {
    descriptor: &'a NSSortDescriptor,
    /// A subclass has none here, as it may compare in its own way.
    rule: Option<&'a Rule>,
    values: Vec<Option<Option<Owned>>>,
}

impl Column<'_> {
    /// For each object and its place, a number that decides its order wherever two differ.
    fn leading_keys(&mut self, objects: &[Owned]) -> Result<Option<Vec<(u64, usize)>>> {
        let usual = sel!("compare:");
        let is_plain =
            |rule: &&Rule| matches!(rule.comparison, Comparison::Selector(it) if it == usual);
        let Some(rule) = self.rule.filter(is_plain).filter(|_| objects.len() > 1) else {
            return Ok(None);
        };
        for (value, object) in self.values.iter_mut().zip(objects) {
            *value = Some(rule.value_of(Some(object))?);
        }
        let values: Option<Vec<Owned>> =
            self.values.iter().map(|it| it.clone().flatten()).collect();
        let mut keys = values.and_then(|values| leading_keys(&values));
        if !rule.ascending {
            keys.iter_mut().flatten().for_each(|(key, _)| *key = !*key);
        }
        Ok(keys)
    }

    #[inline]
    fn order(&mut self, objects: &[Owned], first: usize, second: usize) -> Result<isize> {
        let Some(rule) = self.rule else {
            return self.descriptor.compare_objects(Some(&objects[first]), Some(&objects[second]));
        };
        loop {
            match (&self.values[first], &self.values[second]) {
                (Some(first), Some(second)) => {
                    return rule.order(first.as_deref(), second.as_deref());
                }
                (known, _) => {
                    let wanted = if known.is_some() { second } else { first };
                    self.values[wanted] = Some(rule.value_of(Some(&objects[wanted]))?);
                }
            }
        }
    }
}

/// The first descriptor that tells two objects apart decides.
pub fn sorted_by(objects: Vec<Owned>, descriptors: Option<&NSArray>) -> Result<Vec<Owned>> {
    let descriptors = elements_or_none(descriptors)?;
    let mut columns = Vec::new();
    for descriptor in &descriptors {
        let rule =
            exactly::<NSSortDescriptor>(descriptor).map(NSSortDescriptor::rule).transpose()?;
        let descriptor =
            Object::downcast(descriptor).ok_or_else(|| invalid("a sort descriptor is needed"))?;
        columns.push(Column { descriptor, rule, values: vec![None; objects.len()] });
    }
    let leading = columns.first_mut().map_or(Ok(None), |first| first.leading_keys(&objects))?;
    let mut places =
        leading.unwrap_or_else(|| (0..objects.len()).map(|place| (0, place)).collect());
    places.sort_by_key(|&(key, _)| key);
    for ties in places.chunk_by_mut(|one, next| one.0 == next.0).filter(|ties| ties.len() > 1) {
        sort(ties, &mut |(_, first), (_, second)| {
            let mut orders = columns.iter_mut().map(|column| column.order(&objects, first, second));
            let decided = orders.find(|order| !matches!(order, Ok(0)));
            decided.map_or(Ok(false), |order| order.map(|it| it > 0))
        })?;
    }
    Ok(places.into_iter().map(|(_, place)| objects[place].clone()).collect())
}
