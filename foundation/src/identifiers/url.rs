//! `NSURL`. What needs the file system is a category in `files/`.

use alloc::format;
use alloc::string::{String, ToString};
use core::cell::OnceCell;

use crate::algorithms::path;
use crate::algorithms::url::{Parts, escape_path, unescape};
use crate::collections::array::array;
use crate::collections::equality::equal_or_nil;
use crate::define::*;
use crate::text::concrete::{chars, string_of};
use crate::text::formatting::describe;
use crate::text::string::NSString;
use crate::values::number::number;

string_constants! {
    NSURLFileScheme = c"file";
}

#[derive(Default)]
pub struct Url {
    pub relative: Parts,
    pub absolute: Parts,
    base: Option<Owned>,
}

class! {
    pub struct NSURL: NSObject {
        ivars: OnceCell<Url> = OnceCell::new(),
        protocols: [NS_COPYING],
        include: [BASICS, PARTS, PATHS],
    }
}

methods! { const BASICS for NSURL {
    "initWithString:" / "URLWithString:" =>
    init with_string(&self, text: Option<&NSString>) -> Result<Option<Owned>> {
        self.start(parse(text)?, None)
    }

    "initWithString:relativeToURL:" / "URLWithString:relativeToURL:" =>
    init with_base(&self, text: Option<&NSString>, base: Option<&NSURL>) -> Result<Option<Owned>> {
        self.start(parse(text)?, base)
    }

    "absoluteString" => fn absolute_string(&self) -> Result<Owned> {
        string_of(self.parts().to_string())
    }

    "relativeString" => fn relative_string(&self) -> Result<Owned> {
        string_of(self.url().relative.to_string())
    }

    "baseURL" => fn base(&self) -> Id { id_of(self.url().base.as_deref()) }
    "absoluteURL" => fn absolute(&self) -> Result<Owned> { url(self.parts().clone(), None) }

    "standardizedURL" => fn standardized(&self) -> Result<Owned> {
        url(self.parts().standardized(), None)
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }
    "hash" => fn hash(&self) -> Result<usize> { string_of(self.url().relative.to_string())?.hash() }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<NSURL>) else { return Ok(false) };
        let (own, other) = (self.url(), other.url());
        Ok(own.relative == other.relative
            && equal_or_nil(own.base.as_deref(), other.base.as_deref())?)
    }

    "description" => fn description(&self) -> Result<Owned> {
        let Url { relative, base, .. } = self.url();
        match base {
            Some(base) => string_of(format!("{relative} -- {}", describe(Some(base))?)),
            None => string_of(relative.to_string()),
        }
    }
} }

methods! { const PARTS for NSURL {
    "scheme" => fn scheme(&self) -> Result<Option<Owned>> { escaped(&self.parts().scheme) }
    "user" => fn user(&self) -> Result<Option<Owned>> { plain(&self.parts().user) }
    "password" => fn password(&self) -> Result<Option<Owned>> { escaped(&self.parts().password) }
    "port" => fn port(&self) -> Result<Option<Owned>> { port(self.parts()) }
    "query" => fn query(&self) -> Result<Option<Owned>> { escaped(&self.parts().query) }
    "fragment" => fn fragment(&self) -> Result<Option<Owned>> { escaped(&self.parts().fragment) }
    "path" => fn path(&self) -> Result<Option<Owned>> { escaped(&plain_path(self.parts())) }

    "relativePath" => fn relative_path(&self) -> Result<Option<Owned>> {
        escaped(&plain_path(&self.url().relative))
    }

    "isFileURL" => fn is_file(&self) -> bool { self.file_path().is_some() }
    "hasDirectoryPath" => fn is_folder(&self) -> bool { self.parts().path().ends_with('/') }

    "host" => fn host(&self) -> Result<Option<Owned>> {
        let host = self.parts().host.as_deref().filter(|host| !host.is_empty());
        plain(&host.map(|host| host.trim_matches(['[', ']']).into()))
    }

    "resourceSpecifier" => fn specifier(&self) -> Result<Owned> {
        let own = &self.url().relative;
        string_of(
            Parts {
                scheme: None,
                host: own.host.clone().filter(|it| !it.is_empty()),
                ..own.clone()
            }
            .to_string(),
        )
    }
} }

methods! { const PATHS for NSURL {
    "pathComponents" => fn components(&self) -> Result<Option<Owned>> {
        let all =
            |path: String| array(path::components(&path).map(string_of).collect::<Result<_>>()?);
        plain_path(self.parts()).map(all).transpose()
    }

    "lastPathComponent" => fn last(&self) -> Result<Option<Owned>> {
        plain_path(self.parts()).map(|it| string_of(path::last(&it))).transpose()
    }

    "pathExtension" => fn extension(&self) -> Result<Option<Owned>> {
        plain_path(self.parts()).map(|it| string_of(path::split_extension(&it).1)).transpose()
    }

    "URLByAppendingPathComponent:" => fn appending(&self, name: &NSString) -> Result<Owned> {
        self.child(&chars(name)?.to_utf8(), false)
    }

    "URLByAppendingPathComponent:isDirectory:" =>
    fn appending_as(&self, name: &NSString, is_folder: bool) -> Result<Owned> {
        self.child(&chars(name)?.to_utf8(), is_folder)
    }

    "URLByAppendingPathExtension:" => fn extended(&self, extension: &NSString) -> Result<Owned> {
        let extension = escape_path(&chars(extension)?.to_utf8());
        self.renamed(
            |name| if extension.is_empty() { name.into() } else { format!("{name}.{extension}") },
        )
    }

    "URLByDeletingPathExtension" => fn without_extension(&self) -> Result<Owned> {
        self.renamed(|name| path::split_extension(name).0.into())
    }

    "URLByDeletingLastPathComponent" => fn parent(&self) -> Result<Owned> {
        self.with_path(|path| match path.trim_end_matches('/').rsplit_once('/') {
            Some((parent, _)) => format!("{parent}/"),
            None if path.is_empty() || path.starts_with('/') => path.into(),
            None => "./".into(),
        })
    }
} }

impl NSURL {
    pub fn url(&self) -> &Url {
        self.ivars().get_or_init(Url::default)
    }

    pub fn parts(&self) -> &Parts {
        &self.url().absolute
    }

    /// `None` unless it is a file URL.
    pub fn file_path(&self) -> Option<String> {
        self.parts().scheme.as_ref().filter(|it| it.eq_ignore_ascii_case("file"))?;
        plain_path(self.parts())
    }

    /// What an initialiser returns.
    pub fn start(&self, parts: Option<Parts>, base: Option<&Self>) -> Result<Option<Owned>> {
        let Some(parts) = parts else { return Ok(None) };
        self.ivars()
            .set(Url::new(parts, base))
            .map_err(|_| invalid("it is initialised already"))?;
        Ok(Some(self.owned()))
    }

    fn with_path(&self, change: impl FnOnce(&str) -> String) -> Result<Owned> {
        let Url { relative, base, .. } = self.url();
        let parts = Parts { path: Some(change(relative.path())), ..relative.clone() };
        url(parts, base.as_deref().and_then(Object::downcast))
    }

    pub fn child(&self, name: &str, is_folder: bool) -> Result<Owned> {
        let name = escape_path(name.trim_start_matches('/'));
        let ending = if is_folder && !name.ends_with('/') && !name.is_empty() { "/" } else { "" };
        self.with_path(|path| format!("{}/{name}{ending}", path.strip_suffix('/').unwrap_or(path)))
    }

    /// A folder keeps its last slash.
    fn renamed(&self, change: impl FnOnce(&str) -> String) -> Result<Owned> {
        self.with_path(|path| match path.trim_end_matches('/') {
            "" => path.into(),
            name => change(name) + &path[name.len()..],
        })
    }
}

impl Url {
    fn new(relative: Parts, base: Option<&NSURL>) -> Self {
        let base = base.filter(|_| relative.scheme.is_none());
        let absolute =
            base.map_or_else(|| relative.clone(), |base| relative.resolved(base.parts()));
        Self { relative, absolute, base: base.map(|base| base.owned()) }
    }
}

pub fn url(parts: Parts, base: Option<&NSURL>) -> Result<Owned> {
    NSURL::with_ivars(Url::new(parts, base).into()).map(Strong::into_object)
}

pub(super) fn parse(text: Option<&NSString>) -> Result<Option<Parts>> {
    text.map_or(Ok(None), |text| Ok(Parts::parse(&chars(text)?.to_utf8())))
}

/// With no escapes, and no slash at its end. A URL such as `mailto:a@b` has none.
fn plain_path(parts: &Parts) -> Option<String> {
    let path = parts.path();
    let is_opaque = parts.scheme.is_some() && !parts.has_authority() && !path.starts_with('/');
    unescape(path.strip_suffix('/').filter(|it| !it.is_empty()).unwrap_or(path))
        .filter(|_| !is_opaque)
}

pub(super) fn escaped(part: &Option<String>) -> Result<Option<Owned>> {
    part.as_ref().map(string_of).transpose()
}

pub(super) fn plain(part: &Option<String>) -> Result<Option<Owned>> {
    escaped(&part.as_deref().and_then(unescape))
}

pub(super) fn port(parts: &Parts) -> Result<Option<Owned>> {
    parts.port.as_ref().and_then(|port| port.parse::<i32>().ok()).map(number).transpose()
}
