//! `NSIndexSet` and `NSMutableIndexSet`.

use alloc::format;
use alloc::string::{String, ToString};

use crate::algorithms::ranges::Ranges;
use crate::define::*;
use crate::text::concrete::string_of;

class! {
    pub struct NSIndexSet: NSObject {
        ivars: Storage<Ranges> = Storage::default(),
        protocols: [NS_COPYING, NS_MUTABLE_COPYING],
        include: [CONSTRUCTORS, READING],
    }
}

class! {
    pub struct NSMutableIndexSet: NSIndexSet {
        include: [CHANGING],
    }
}

methods! { const CONSTRUCTORS for NSIndexSet {
    "init" / "indexSet" => init empty(&self) -> Result<()> { Ok(()) }

    "initWithIndex:" / "indexSetWithIndex:" => init with_index(&self, index: usize) -> Result<()> {
        self.add(one(index))
    }

    "initWithIndexesInRange:" / "indexSetWithIndexesInRange:" =>
    init with_range(&self, range: NSRange) -> Result<()> {
        self.add(range)
    }
} }

methods! { const READING for NSIndexSet {
    "initWithIndexSet:" => init with_set(&self, other: Option<&NSIndexSet>) -> Result<()> {
        self.apply(other, Ranges::insert)
    }

    "count" => fn count(&self) -> usize { self.ivars().read(Ranges::count) }

    "containsIndex:" => fn contains(&self, index: usize) -> bool {
        self.ivars().read(|all| all.contains(index))
    }

    "firstIndex" => fn first(&self) -> usize { self.find(|all| all.at_least(0)) }
    "lastIndex" => fn last(&self) -> usize { self.find(|all| all.at_most(usize::MAX)) }

    "indexGreaterThanIndex:" => fn above(&self, index: usize) -> usize {
        self.find(|all| all.at_least(index.checked_add(1)?))
    }

    "indexGreaterThanOrEqualToIndex:" => fn at_least(&self, index: usize) -> usize {
        self.find(|all| all.at_least(index))
    }

    "indexLessThanIndex:" => fn below(&self, index: usize) -> usize {
        self.find(|all| all.at_most(index.checked_sub(1)?))
    }

    "indexLessThanOrEqualToIndex:" => fn at_most(&self, index: usize) -> usize {
        self.find(|all| all.at_most(index))
    }

    "enumerateIndexesUsingBlock:" =>
    fn each(&self, block: &Block<(usize, Stop), ()>) -> Result<()> {
        for index in self.ivars().read(Ranges::clone).iter().flatten() {
            if stops(|stop| block.call((index, stop)))? {
                break;
            }
        }
        Ok(())
    }

    "hash" => fn hash(&self) -> usize { self.ivars().read(Ranges::count) }
    "isEqual:" => fn is_equal(&self, other: Any) -> bool { self.equals(other) }
    "isEqualToIndexSet:" => fn is_equal_to(&self, other: Any) -> bool { self.equals(other) }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        index_set(self.ivars().read(Ranges::clone))
    }

    "mutableCopyWithZone:" =>
    fn mutable_copy(&self, _zone: Zone) -> Result<Strong<NSMutableIndexSet>> {
        let copy = NSMutableIndexSet::new()?;
        copy.apply(Some(self), Ranges::insert).map(|()| copy)
    }

    "description" => fn description(&self) -> Result<Owned> {
        let all = self.ivars().read(Ranges::clone);
        let text = |range: Range<usize>| match range.len() {
            1 => range.start.to_string(),
            _ => format!("{}-{}", range.start, range.end - 1),
        };
        let (this, listed) = (Identity(self), all.iter().map(text).collect::<Vec<String>>());
        string_of(match all.count() {
            0 => format!("{this}(no indexes)"),
            count => format!(
                "{this}[number of indexes: {count} (in {} ranges), indexes: ({})]",
                listed.len(),
                listed.join(" ")
            ),
        })
    }
} }

methods! { const CHANGING for NSMutableIndexSet {
    "addIndex:" => fn add_index(&self, index: usize) -> Result<()> { self.add(one(index)) }
    "addIndexesInRange:" => fn add_range(&self, range: NSRange) -> Result<()> { self.add(range) }

    "addIndexes:" => fn add_all(&self, other: Option<&NSIndexSet>) -> Result<()> {
        self.apply(other, Ranges::insert)
    }

    "removeIndex:" => fn remove_index(&self, index: usize) { self.remove(one(index)) }
    "removeIndexesInRange:" => fn remove_range(&self, range: NSRange) { self.remove(range) }

    "removeIndexes:" => fn remove_all(&self, other: Option<&NSIndexSet>) -> Result<()> {
        self.apply(other, Ranges::remove)
    }

    "removeAllIndexes" => fn clear(&self) { self.remove((0..NOT_FOUND).into()) }
} }

impl NSIndexSet {
    pub fn ranges(&self) -> Ranges {
        self.ivars().read(Ranges::clone)
    }

    fn add(&self, range: NSRange) -> Result<()> {
        let range = range.within(NOT_FOUND)?;
        self.ivars().write(|all| all.insert(range));
        Ok(())
    }

    fn remove(&self, range: NSRange) {
        self.ivars()
            .write(|all| all.remove(range.location..range.location.saturating_add(range.length)));
    }

    /// Adds or removes each range of another set. Nil has none.
    fn apply(
        &self,
        other: Option<&NSIndexSet>,
        change: fn(&mut Ranges, Range<usize>),
    ) -> Result<()> {
        let ranges = other.map(Self::ranges).unwrap_or_default();
        self.ivars().write(|all| ranges.iter().for_each(|range| change(all, range)));
        Ok(())
    }

    fn find(&self, search: impl FnOnce(&Ranges) -> Option<usize>) -> usize {
        self.ivars().read(search).unwrap_or(NOT_FOUND)
    }

    fn equals(&self, other: Any) -> bool {
        let other = other.and_then(Object::downcast::<Self>);
        other.is_some_and(|other| {
            self.ivars().read(|own| other.ivars().read(|others| own == others))
        })
    }
}

fn one(index: usize) -> NSRange {
    NSRange { location: index, length: 1 }
}

pub fn index_set(ranges: Ranges) -> Result<Owned> {
    NSIndexSet::with_ivars(Storage::new(ranges)).map(Strong::into_object)
}
