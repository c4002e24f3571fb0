//! A URL taken apart, as RFC 3986 has it. Each part keeps its percent escapes.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use fluent_uri::{Uri, UriRef};
use percent_encoding::{percent_decode_str, percent_encode_byte};

/// What each part may have unescaped, besides letters, digits and these.
pub const UNRESERVED: &str = "-._~!$&'()*+,=";
pub const USER: &str = ";";
pub const HOST: &str = ";:[]";
pub const PATH: &str = ":/@";
pub const QUERY: &str = ";:/@?";

pub fn allows(part: &str, character: char) -> bool {
    character.is_ascii_alphanumeric() || UNRESERVED.contains(character) || part.contains(character)
}

pub fn escape(text: &str, is_plain: impl Fn(char) -> bool) -> String {
    let mut out = String::with_capacity(text.len());
    for byte in text.bytes() {
        if byte.is_ascii() && is_plain(byte.into()) {
            out.push(byte.into())
        } else {
            out += percent_encode_byte(byte)
        }
    }
    out
}

pub fn escape_path(path: &str) -> String {
    escape(path, |it| allows(PATH, it))
}

/// `None` if the escapes do not spell UTF-8.
pub fn unescape(text: &str) -> Option<String> {
    percent_decode_str(text).decode_utf8().ok().map(String::from)
}

#[derive(Clone, Default, PartialEq)]
pub struct Parts {
    pub scheme: Option<String>,
    pub user: Option<String>,
    pub password: Option<String>,
    pub host: Option<String>,
    pub port: Option<String>,
    pub path: Option<String>,
    pub query: Option<String>,
    pub fragment: Option<String>,
}

impl Parts {
    /// As on a Mac, brackets after the host are escaped, and any other stray character is refused.
    pub fn parse(text: &str) -> Option<Self> {
        let host =
            text.find(['/', '?', '#']).filter(|&at| text[at..].starts_with("//")).map(|at| at + 2);
        let end =
            host.map_or(0, |at| text[at..].find(['/', '?', '#']).map_or(text.len(), |it| at + it));
        let text =
            format!("{}{}", &text[..end], text[end..].replace('[', "%5B").replace(']', "%5D"));
        let url = UriRef::parse(text.as_str()).ok()?;
        let (authority, own) = (url.authority(), |part: &str| String::from(part));
        let login = authority.and_then(|it| it.userinfo()).map(|it| it.as_str());
        Some(Self {
            scheme: url.scheme().map(|it| own(it.as_str())),
            user: login.and_then(|it| it.split(':').next()).map(own),
            password: login.and_then(|it| it.split_once(':')).map(|it| own(it.1)),
            host: authority.map(|it| own(it.host())),
            port: authority.and_then(|it| it.port()).map(|it| own(it.as_str())),
            path: Some(own(url.path().as_str())),
            query: url.query().map(|it| own(it.as_str())),
            fragment: url.fragment().map(|it| own(it.as_str())),
        })
    }

    pub fn file(path: &str) -> Self {
        Self {
            scheme: Some("file".into()),
            host: Some(String::new()),
            path: Some(escape_path(path)),
            ..Self::default()
        }
    }

    pub fn path(&self) -> &str {
        self.path.as_deref().unwrap_or_default()
    }

    pub fn has_authority(&self) -> bool {
        [&self.user, &self.password, &self.host, &self.port].iter().any(|it| it.is_some())
    }

    /// Whether its text would be read back as the same parts.
    pub fn is_whole(&self) -> bool {
        let path = self.path();
        if self.has_authority() {
            path.is_empty() || path.starts_with('/')
        } else {
            !path.starts_with("//")
        }
    }

    pub fn resolved(&self, base: &Self) -> Self {
        // The standard resolves only against a URL with a scheme.
        let scheme = Some(base.scheme.clone().unwrap_or_else(|| "x".into()));
        let (own, whole) =
            (self.to_string(), Self { scheme, fragment: None, ..base.clone() }.to_string());
        let resolve = || {
            UriRef::parse(own.as_str())
                .ok()?
                .resolve_against(&Uri::parse(whole.as_str()).ok()?)
                .ok()
        };
        match resolve().and_then(|it| Self::parse(it.as_str())) {
            Some(parts) => {
                Self { scheme: self.scheme.clone().or_else(|| base.scheme.clone()), ..parts }
            }
            None => self.clone(),
        }
    }

    /// Without `.` or `..`.
    pub fn standardized(&self) -> Self {
        let only_path = Self { path: self.path.clone(), ..Self::default() };
        match self.path().starts_with('/') && only_path.is_whole() {
            true => Self { path: only_path.resolved(&Self::file("/")).path, ..self.clone() },
            false => self.clone(),
        }
    }
}

impl fmt::Display for Parts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flag = |is_set: bool| is_set.then_some("");
        [
            ("", self.scheme.as_deref()),
            (":", flag(self.scheme.is_some())),
            ("//", flag(self.has_authority())),
            ("", self.user.as_deref()),
            (":", self.password.as_deref()),
            ("@", flag(self.user.is_some() || self.password.is_some())),
            ("", self.host.as_deref()),
            (":", self.port.as_deref()),
            ("", self.path.as_deref()),
            ("?", self.query.as_deref()),
            ("#", self.fragment.as_deref()),
        ]
        .into_iter()
        .try_for_each(|(mark, part)| part.map_or(Ok(()), |part| write!(out, "{mark}{part}")))
    }
}
