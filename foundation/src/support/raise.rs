//! Raising Apple's exceptions, in Apple's words.

use core::fmt;

use super::*;

/// An exception with the name in this constant, and a reason formatted as by `format!`.
macro_rules! raise {
    ($name:ident, $($reason:tt)*) => {
        $crate::program::exception::with_reason(
            $crate::program::exception::$name.as_object(),
            format_args!($($reason)*),
        )
    };
}
pub(crate) use raise;

/// The method that was called amiss. It prints as `-[Class selector]`.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub receiver: &'a Object,
    pub selector: &'a str,
}

#[inline]
pub fn site<'a>(receiver: &'a Object, selector: &'a str) -> Site<'a> {
    Site { receiver, selector }
}

impl fmt::Display for Site<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = self.receiver.class();
        let sign = if class.is_metaclass() { '+' } else { '-' };
        write!(formatter, "{sign}[{} {}]", class.name().to_string_lossy(), self.selector)
    }
}

impl Site<'_> {
    #[cold]
    pub fn invalid(self, problem: impl fmt::Display) -> Exception {
        raise!(NSInvalidArgumentException, "*** {self}: {problem}")
    }

    #[cold]
    pub fn out_of_range(self, what: impl fmt::Display, count: usize) -> Exception {
        match count.checked_sub(1) {
            Some(last) => {
                raise!(NSRangeException, "*** {self}: {what} beyond bounds [0 .. {last}]")
            }
            None if self.receiver.responds_to(sel!("count")).unwrap_or(false) => {
                raise!(NSRangeException, "*** {self}: {what} beyond bounds for empty array")
            }
            None => raise!(NSRangeException, "*** {self}: {what} beyond bounds; the length is 0"),
        }
    }

    #[cold]
    pub fn bad_index(self, index: usize, count: usize) -> Exception {
        self.out_of_range(format_args!("index {index}"), count)
    }

    #[cold]
    pub fn is_abstract(self) -> Exception {
        self.invalid("method only defined for abstract class; the subclass must define it")
    }

    /// `what` names the argument.
    #[inline]
    pub fn require<T>(self, argument: Option<T>, what: &str) -> Result<T> {
        argument.ok_or_else(|| self.invalid(format_args!("{what} cannot be nil")))
    }

    /// The range, if it lies within `0..count`.
    #[inline]
    pub fn range(self, range: NSRange, count: usize) -> Result<Range<usize>> {
        let NSRange { location, length } = range;
        let end = location.checked_add(length).filter(|&end| end <= count);
        end.map(|end| location..end).ok_or_else(|| {
            self.out_of_range(format_args!("range {{{location}, {length}}} extends"), count)
        })
    }

    /// An empty vector with room for as many values as the program asked for.
    pub fn reserve<T>(self, count: usize) -> Result<Vec<T>> {
        let mut values = Vec::new();
        values.try_reserve_exact(count).map_err(|_| self.too_large(count))?;
        Ok(values)
    }

    #[cold]
    pub fn too_large(self, length: usize) -> Exception {
        raise!(NSMallocException, "*** {self}: there is no memory for a length of {length}")
    }
}

/// Prints as `<Class: 0x…>`.
pub struct Identity<'a>(pub &'a Object);

impl fmt::Display for Identity<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "<{}: {:p}>", self.0.class().name().to_string_lossy(), self.0.as_ptr())
    }
}

#[cold]
pub fn mutated(collection: &Object) -> Exception {
    let collection = Identity(collection);
    raise!(NSGenericException, "*** Collection {collection} was mutated while being enumerated.")
}

#[cold]
pub fn too_deep(collection: &Object) -> Exception {
    let collection = Identity(collection);
    raise!(NSGenericException, "*** Collection {collection} contains itself, or nests too deeply.")
}

/// Comes before a collection recurses into its elements, one of which may lead back to it.
#[inline]
pub fn check_depth(collection: &Object) -> Result<()> {
    /// Enough to make the exception, and to find its handler.
    const RESERVE: usize = 12 << 10;
    if HOST.stack_left() < RESERVE { Err(too_deep(collection)) } else { Ok(()) }
}
