//! `NSURLComponents` and `NSURLQueryItem`.

use alloc::format;
use alloc::string::{String, ToString};

use super::url::{NSURL, escaped, parse, plain, port, url};
use crate::algorithms::url::{HOST, PATH, Parts, QUERY, USER, allows, escape, unescape};
use crate::collections::array::{NSArray, array, elements};
use crate::define::*;
use crate::text::concrete::{chars, string_of};
use crate::text::string::NSString;
use crate::values::number::{NSNumber, scalar};

class! {
    pub struct NSURLComponents: NSObject {
        ivars: Storage<Parts> = Storage::default(),
        protocols: [NS_COPYING],
        include: [METHODS, PROPERTIES],
    }
}

methods! { const METHODS for NSURLComponents {
    "initWithString:" / "componentsWithString:" =>
    init with_string(&self, text: Option<&NSString>) -> Result<Option<Owned>> {
        Ok(parse(text)?.map(|parts| self.ivars().replace(parts)).map(|_| self.owned()))
    }

    "initWithURL:resolvingAgainstBaseURL:" / "componentsWithURL:resolvingAgainstBaseURL:" =>
    init with_url(&self, url: &NSURL, resolves: bool) -> Result<()> {
        self.ivars().replace(if resolves { url.parts() } else { &url.url().relative }.clone());
        Ok(())
    }

    "string" => fn string(&self) -> Result<Option<Owned>> {
        escaped(&self.whole().map(|it| it.to_string()))
    }

    "URL" => fn to_url(&self) -> Result<Option<Owned>> {
        self.whole().map(|it| url(it, None)).transpose()
    }

    "URLRelativeToURL:" => fn relative(&self, base: Option<&NSURL>) -> Result<Option<Owned>> {
        self.whole().map(|it| url(it, base)).transpose()
    }

    "scheme" => fn scheme(&self) -> Result<Option<Owned>> { escaped(&self.parts().scheme) }
    "port" => fn port(&self) -> Result<Option<Owned>> { port(&self.parts()) }

    "setScheme:" => fn set_scheme(&self, scheme: Option<&NSString>) -> Result<()> {
        let scheme = text(scheme)?;
        if scheme.as_ref().is_some_and(|it| {
            Parts::parse(&format!("{it}:")).is_none_or(|parts| parts.scheme != scheme)
        }) {
            return Err(invalid("invalid characters in scheme"));
        }
        self.ivars().write(|parts| parts.scheme = scheme);
        Ok(())
    }

    "setPort:" => fn set_port(&self, port: Option<&NSNumber>) -> Result<()> {
        let digits = |port: &NSNumber| {
            u64::try_from(scalar(port)?.integer()).map_err(|_| invalid("negative port number"))
        };
        let port = port.map(digits).transpose()?.map(|it| it.to_string());
        self.ivars().write(|parts| parts.port = port);
        Ok(())
    }

    "queryItems" => fn items(&self) -> Result<Option<Owned>> {
        let item = |text: &str| {
            let (name, value) =
                text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
            let item = (unescape(name).unwrap_or_default(), value.and_then(unescape));
            NSURLQueryItem::with_ivars(Storage::new(item)).map(Strong::into_object)
        };
        let all = |query: String| {
            array(query.split('&').filter(|_| !query.is_empty()).map(item).collect::<Result<_>>()?)
        };
        self.parts().query.map(all).transpose()
    }

    "setQueryItems:" => fn set_items(&self, items: Option<&NSArray>) -> Result<()> {
        let part = |text: &str| escape(text, |it| allows(QUERY, it) && it != '&' && it != '=');
        let item = |item: &Owned| {
            let (name, value) = Object::downcast::<NSURLQueryItem>(item)
                .ok_or_else(|| invalid("an item is not an NSURLQueryItem"))?
                .pair();
            Ok(part(&name) + &value.map(|value| format!("={}", part(&value))).unwrap_or_default())
        };
        let all = |items: &NSArray| elements(items)?.iter().map(item).collect::<Result<Vec<_>>>();
        let query = items.map(all).transpose()?.map(|items| items.join("&"));
        self.ivars().write(|parts| parts.query = query);
        Ok(())
    }

    "hash" => fn hash(&self) -> Result<usize> { string_of(self.parts().to_string())?.hash() }

    "isEqual:" => fn is_equal(&self, other: Any) -> bool {
        other
            .and_then(Object::downcast::<NSURLComponents>)
            .is_some_and(|other| self.parts() == other.parts())
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        NSURLComponents::with_ivars(Storage::new(self.parts())).map(Strong::into_object)
    }
} }

macro_rules! properties {
    ($(
        $field:ident $allowed:ident:
            $get:literal $set:literal $get_escaped:literal $set_escaped:literal;
    )*) => {
        methods! { const PROPERTIES for NSURLComponents {$(
            $get => fn get(&self) -> Result<Option<Owned>> { plain(&self.parts().$field) }
            $get_escaped => fn get_escaped(&self) -> Result<Option<Owned>> {
                escaped(&self.parts().$field)
            }

            $set => fn set(&self, part: Option<&NSString>) -> Result<()> {
                let part = text(part)?.map(|part| escape(&part, |it| allows($allowed, it)));
                self.ivars().write(|parts| parts.$field = part);
                Ok(())
            }

            $set_escaped => fn set_escaped(&self, part: Option<&NSString>) -> Result<()> {
                let part = text(part)?.map(|part| checked(part, $allowed)).transpose()?;
                self.ivars().write(|parts| parts.$field = part);
                Ok(())
            }
        )*} }
    };
}

properties! {
    user USER: "user" "setUser:" "percentEncodedUser" "setPercentEncodedUser:";
    password USER: "password" "setPassword:" "percentEncodedPassword" "setPercentEncodedPassword:";
    host HOST: "host" "setHost:" "percentEncodedHost" "setPercentEncodedHost:";
    path PATH: "path" "setPath:" "percentEncodedPath" "setPercentEncodedPath:";
    query QUERY: "query" "setQuery:" "percentEncodedQuery" "setPercentEncodedQuery:";
    fragment QUERY: "fragment" "setFragment:" "percentEncodedFragment" "setPercentEncodedFragment:";
}

impl NSURLComponents {
    fn parts(&self) -> Parts {
        self.ivars().read(|parts| Parts { path: Some(parts.path().into()), ..parts.clone() })
    }

    fn whole(&self) -> Option<Parts> {
        Some(self.parts()).filter(Parts::is_whole)
    }
}

fn text(string: Option<&NSString>) -> Result<Option<String>> {
    string.map(|string| Ok(chars(string)?.to_utf8())).transpose()
}

fn checked(part: String, allowed: &str) -> Result<String> {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let is_valid = part.chars().all(|it| allows(allowed, it) || "%;".contains(it))
        && part.split('%').skip(1).all(is_escape);
    is_valid.then_some(part).ok_or_else(|| invalid("invalid characters"))
}

class! {
    pub struct NSURLQueryItem: NSObject {
        ivars: Storage<(String, Option<String>)> = Storage::default(),
        protocols: [NS_COPYING],
        include: [ITEM],
    }
}

methods! { const ITEM for NSURLQueryItem {
    "initWithName:value:" / "queryItemWithName:value:" =>
    init with_name(&self, name: Option<&NSString>, value: Option<&NSString>) -> Result<()> {
        self.ivars().replace((text(name)?.unwrap_or_default(), text(value)?));
        Ok(())
    }

    "name" => fn name(&self) -> Result<Owned> { string_of(self.pair().0) }
    "value" => fn value(&self) -> Result<Option<Owned>> { escaped(&self.pair().1) }
    "hash" => fn hash(&self) -> Result<usize> { string_of(self.pair().0)?.hash() }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }

    "isEqual:" => fn is_equal(&self, other: Any) -> bool {
        other
            .and_then(Object::downcast::<NSURLQueryItem>)
            .is_some_and(|other| self.pair() == other.pair())
    }
} }

impl NSURLQueryItem {
    fn pair(&self) -> (String, Option<String>) {
        self.ivars().read(Clone::clone)
    }
}
