//! `NSError`.

use alloc::format;
use alloc::string::String;
use core::cell::OnceCell;

use crate::collections::dictionary;
use crate::collections::dictionary::NSDictionary;
use crate::collections::equality::equal_or_nil;
use crate::define::constant::Literal;
use crate::define::*;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;

string_constants! {
    NSCocoaErrorDomain = c"NSCocoaErrorDomain";
    NSPOSIXErrorDomain = c"NSPOSIXErrorDomain";
    NSOSStatusErrorDomain = c"NSOSStatusErrorDomain";
    NSLocalizedDescriptionKey = c"NSLocalizedDescription";
    NSLocalizedFailureReasonErrorKey = c"NSLocalizedFailureReason";
    NSLocalizedRecoverySuggestionErrorKey = c"NSLocalizedRecoverySuggestion";
    NSUnderlyingErrorKey = c"NSUnderlyingError";
}

pub struct Details {
    domain: Owned,
    code: isize,
    user_info: Owned,
}

class! {
    pub struct NSError: NSObject {
        ivars: OnceCell<Details> = OnceCell::new(),
        protocols: [NS_COPYING],
        include: [CONSTRUCTORS, METHODS],
    }
}

methods! { const CONSTRUCTORS for NSError {
    "initWithDomain:code:userInfo:" / "errorWithDomain:code:userInfo:" =>
    init with_domain(
        &self,
        domain: Any,
        code: isize,
        user_info: Option<&NSDictionary>,
    ) -> Result<()> {
        let domain = require(copy_of(domain)?, "the domain")?;
        let user_info =
            copy_of(user_info)?.map_or_else(|| dictionary::dictionary(Vec::new()), Ok)?;
        self.ivars()
            .set(Details { domain, code, user_info })
            .map_err(|_| invalid("it is initialised already"))
    }
} }

methods! { const METHODS for NSError {
    "domain" => fn domain(&self) -> Id { id_of(self.own_domain()) }
    "code" => fn code(&self) -> isize { self.own_code() }
    "userInfo" => pub fn user_info(&self) -> Any<'_> { self.own_user_info() }

    "localizedFailureReason" => fn reason(&self) -> Result<Option<Owned>> {
        self.entry(NSLocalizedFailureReasonErrorKey)
    }

    "localizedRecoverySuggestion" => fn suggestion(&self) -> Result<Option<Owned>> {
        self.entry(NSLocalizedRecoverySuggestionErrorKey)
    }

    "localizedDescription" => fn localized_description(&self) -> Result<Owned> {
        if let Some(given) = self.entry(NSLocalizedDescriptionKey)? {
            return Ok(given);
        }
        let detail = match self.entry(NSLocalizedFailureReasonErrorKey)? {
            Some(reason) => describe(Some(&reason))?,
            None => format!("({} error {}.)", describe(self.own_domain())?, self.own_code()),
        };
        string_of(format!("The operation couldn’t be completed. {detail}"))
    }

    "description" => fn description(&self) -> Result<Owned> {
        let summary = self
            .entry(NSLocalizedDescriptionKey)?
            .or(self.entry(NSLocalizedFailureReasonErrorKey)?);
        let (domain, summary) = (describe(self.own_domain())?, describe(summary.as_deref())?);
        let mut text = format!("Error Domain={domain} Code={} \"{summary}\"", self.own_code());
        let entry = |(key, value): &(Owned, Owned)| {
            Ok(format!("{}={}", describe(Some(key))?, describe(Some(value))?))
        };
        let entries = dictionary::pairs_or_none(self.own_user_info().map(Object::treat_as))?
            .iter()
            .map(entry)
            .collect::<Result<Vec<String>>>()?;
        if !entries.is_empty() {
            text += &format!(" UserInfo={{{}}}", entries.join(", "));
        }
        string_of(text)
    }

    "hash" => fn hash(&self) -> usize { self.own_code() as usize }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<NSError>) else { return Ok(false) };
        Ok(self.own_code() == other.own_code()
            && equal_or_nil(self.own_domain(), other.own_domain())?
            && equal_or_nil(self.own_user_info(), other.own_user_info())?)
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }
} }

impl NSError {
    fn own_domain(&self) -> Any<'_> {
        self.ivars().get().map(|details| &*details.domain)
    }

    fn own_code(&self) -> isize {
        self.ivars().get().map_or(0, |details| details.code)
    }

    fn own_user_info(&self) -> Any<'_> {
        self.ivars().get().map(|details| &*details.user_info)
    }

    fn entry(&self, key: &Literal) -> Result<Option<Owned>> {
        self.user_info()?.map_or(Ok(None), |info| dictionary::get(&info, key.as_object()))
    }
}
