//! `NSError`.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;
use core::cell::OnceCell;

use super::registry::Registry;
use crate::algorithms::scalar::Scalar;
use crate::collections::array::{array, elements_or_none};
use crate::collections::dictionary::{self, NSDictionary};
use crate::collections::equality::{equal_or_nil, hash};
use crate::define::constant::{Literal, Shared, shared};
use crate::define::parameter::BlockPointer;
use crate::define::*;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;

/// Given an error and a key that its `userInfo` lacks, it gives the value, or nil.
type Provider = Block<(Id, Id), Option<Owned>>;

/// By domain.
static PROVIDERS: Registry = Registry::new();

string_constants! {
    NSCocoaErrorDomain = c"NSCocoaErrorDomain";
    NSPOSIXErrorDomain = c"NSPOSIXErrorDomain";
    NSOSStatusErrorDomain = c"NSOSStatusErrorDomain";
    NSMachErrorDomain = c"NSMachErrorDomain";
    NSLocalizedDescriptionKey = c"NSLocalizedDescription";
    NSLocalizedFailureReasonErrorKey = c"NSLocalizedFailureReason";
    NSLocalizedRecoverySuggestionErrorKey = c"NSLocalizedRecoverySuggestion";
    NSLocalizedRecoveryOptionsErrorKey = c"NSLocalizedRecoveryOptions";
    NSLocalizedFailureErrorKey = c"NSLocalizedFailure";
    NSRecoveryAttempterErrorKey = c"NSRecoveryAttempter";
    NSHelpAnchorErrorKey = c"NSHelpAnchor";
    NSDebugDescriptionErrorKey = c"NSDebugDescription";
    NSUnderlyingErrorKey = c"NSUnderlyingError";
    NSMultipleUnderlyingErrorsKey = c"NSMultipleUnderlyingErrorsKey";
    NSStringEncodingErrorKey = c"NSStringEncoding";
    NSURLErrorKey = c"NSURL";
    NSFilePathErrorKey = c"NSFilePath";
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
        static EMPTY: Shared = Shared::new();
        let empty = || shared(&EMPTY, || dictionary::dictionary(Vec::new()));
        let user_info = copy_of(user_info)?.map_or_else(empty, Ok)?;
        self.ivars()
            .set(Details { domain, code, user_info })
            .map_err(|_| invalid("it is initialised already"))
    }
} }

methods! { const METHODS for NSError {
    "domain" => pub fn domain(&self) -> Any<'_> { self.ivars().get().map(|own| &*own.domain) }
    "code" => pub fn code(&self) -> isize { self.ivars().get().map_or(0, |own| own.code) }

    "userInfo" => pub fn user_info(&self) -> Any<'_> {
        self.ivars().get().map(|own| &*own.user_info)
    }

    "localizedFailureReason" => pub fn reason(&self) -> Result<Option<Owned>> {
        self.entry(NSLocalizedFailureReasonErrorKey)
    }

    "localizedRecoverySuggestion" => fn suggestion(&self) -> Result<Option<Owned>> {
        self.entry(NSLocalizedRecoverySuggestionErrorKey)
    }

    "localizedRecoveryOptions" => fn options(&self) -> Result<Option<Owned>> {
        self.entry(NSLocalizedRecoveryOptionsErrorKey)
    }

    "recoveryAttempter" => fn attempter(&self) -> Result<Option<Owned>> {
        self.entry(NSRecoveryAttempterErrorKey)
    }

    "helpAnchor" => fn anchor(&self) -> Result<Option<Owned>> { self.entry(NSHelpAnchorErrorKey) }

    "underlyingErrors" => fn underlying(&self) -> Result<Owned> {
        let mut all = Vec::from_iter(self.entry(NSUnderlyingErrorKey)?);
        let more = self.entry(NSMultipleUnderlyingErrorsKey)?;
        all.extend(elements_or_none(more.as_deref().map(Object::treat_as))?);
        array(all)
    }

    "localizedDescription" => fn localized_description(&self) -> Result<Owned> {
        if let Some(given) = self.entry(NSLocalizedDescriptionKey)? {
            return Ok(given);
        }
        let reason = self.reason()?.map(|reason| describe(Some(&reason))).transpose()?;
        string_of(match (self.entry(NSLocalizedFailureErrorKey)?, reason) {
            (Some(failure), None) => return Ok(failure),
            (Some(failure), Some(reason)) => format!("{} {reason}", describe(Some(&failure))?),
            (None, Some(reason)) => format!("The operation couldn’t be completed. {reason}"),
            (None, None) => {
                let (domain, code) = (describe(self.domain()?.as_deref())?, self.code()?);
                let domain = match domain.as_str() {
                    "NSCocoaErrorDomain" => "Cocoa",
                    "NSOSStatusErrorDomain" => "OSStatus",
                    "NSMachErrorDomain" => "Mach",
                    other => other,
                };
                format!("The operation couldn’t be completed. ({domain} error {code}.)")
            }
        })
    }

    "description" => fn description(&self) -> Result<Owned> {
        let summary = self.entry(NSLocalizedDescriptionKey)?.or(self.reason()?);
        let summary = summary.or(self.entry(NSDebugDescriptionErrorKey)?);
        let (domain, summary) =
            (describe(self.domain()?.as_deref())?, describe(summary.as_deref())?);
        let mut text = format!("Error Domain={domain} Code={} \"{summary}\"", self.code()?);
        check_depth(self)?;
        let entry = |(key, value): &(Owned, Owned)| {
            let (key, text) = (describe(Some(key))?, describe(Some(value))?);
            Ok(match value.is_kind_of(Self::class()) {
                true => format!("{key}={:p} {{{text}}}", value.as_ptr()),
                false => format!("{key}={text}"),
            })
        };
        let entries =
            dictionary::pairs_or_none(self.user_info()?.as_deref().map(Object::treat_as))?;
        let entries = entries.iter().map(entry).collect::<Result<Vec<String>>>()?;
        if !entries.is_empty() {
            text += &format!(" UserInfo={{{}}}", entries.join(", "));
        }
        string_of(text)
    }

    "hash" => fn hash(&self) -> Result<usize> {
        Ok(self.domain()?.as_deref().map_or(Ok(0), hash)?
            ^ Scalar::from(self.code()? as i64).hash())
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<NSError>) else { return Ok(false) };
        Ok(self.code()? == other.code()?
            && equal_or_nil(self.domain()?.as_deref(), other.domain()?.as_deref())?
            && equal_or_nil(self.user_info()?.as_deref(), other.user_info()?.as_deref())?)
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }

    "setUserInfoValueProviderForDomain:provider:" =>
    fn set_provider(_class, domain: &Object, provider: Option<&Provider>) -> Result<()> {
        let provider = provider.map(Block::copy);
        let provider = provider.as_ref().map(|block| block.as_object());
        // SAFETY: a mutable dictionary has this method, for which nil removes the key.
        PROVIDERS
            .with(|all| unsafe { send!(all, "setObject:forKeyedSubscript:", provider, domain) })
    }

    "userInfoValueProviderForDomain:" =>
    fn provider(_class, domain: &Object) -> Result<BlockPointer> {
        let found = provider_for(domain)?.map_or(NIL, ffi::autorelease);
        // SAFETY: only providers are in the registry, and the pool keeps this one.
        Ok(unsafe { found.cast::<Provider>().as_ref() }.pass())
    }
} }

fn provider_for(domain: &Object) -> Result<Option<Owned>> {
    if PROVIDERS.is_unused() {
        Ok(None)
    } else {
        PROVIDERS.with(|all| dictionary::get(all, domain))
    }
}

impl NSError {
    /// What `userInfo` has for the key, or else what the domain's provider gives.
    fn entry(&self, key: &Literal) -> Result<Option<Owned>> {
        let key = key.as_object();
        if let Some(given) =
            self.user_info()?.map_or(Ok(None), |info| dictionary::get(&info, key))?
        {
            return Ok(Some(given));
        }
        let Some(provider) = self.domain()?.map_or(Ok(None), |domain| provider_for(&domain))?
        else {
            return Ok(None);
        };
        // SAFETY: only providers are in the registry.
        unsafe { &*provider.as_ptr().cast::<Provider>() }.call((self.as_ptr(), key.as_ptr()))
    }
}
