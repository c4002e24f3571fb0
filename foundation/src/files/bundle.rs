//! `NSBundle`: a folder of resources. The main one is the folder that the program runs in.

use alloc::format;
use alloc::string::String;
use core::cell::OnceCell;

use bare_objc_kernel::lock::Mutex;

use super::path::{Location, OPENED, Path};
use super::urls::file_url;
use super::whole::read_list;
use crate::algorithms::path::split_extension;
use crate::collections::array::array;
use crate::collections::dictionary::{self, NSDictionary, dictionary};
use crate::define::constant::{Shared, shared};
use crate::define::*;
use crate::failure::report;
use crate::identifiers::url::NSURL;
use crate::text::concrete::{chars_or_empty, string_of};
use crate::text::string::NSString;

type Name<'a> = Option<&'a NSString>;

#[derive(Default)]
pub struct Bundle {
    folder: OnceCell<Path>,
    /// The dictionary in each file that has been asked for, by its name.
    tables: Mutex<Vec<(String, Owned)>>,
}

class! {
    pub struct NSBundle: NSObject {
        ivars: Bundle = Bundle::default(),
        include: [BASICS, RESOURCES],
    }
}

methods! { const BASICS for NSBundle {
    "mainBundle" => fn main(_class) -> Result<Owned> { main() }
    "bundleForClass:" => fn for_class(_class, _owned: Option<Class>) -> Result<Owned> { main() }

    "initWithPath:" / "bundleWithPath:" =>
    init with_path(&self, path: Name) -> Result<Option<Owned>> {
        self.start(path)
    }

    "initWithURL:" / "bundleWithURL:" =>
    init with_url(&self, url: Option<&NSURL>) -> Result<Option<Owned>> {
        self.start(url)
    }

    "bundlePath" => fn path(&self) -> Result<Owned> { string_of(&self.folder().0) }
    "bundleURL" => fn url(&self) -> Result<Owned> { file_url(self.folder()) }
    "resourcePath" => fn resource_path(&self) -> Result<Owned> { string_of(self.resources().0) }
    "resourceURL" => fn resource_url(&self) -> Result<Owned> { file_url(&self.resources()) }
    "infoDictionary" => fn info_dictionary(&self) -> Result<Owned> { self.info() }

    "objectForInfoDictionaryKey:" => fn info_for(&self, key: &NSString) -> Result<Option<Owned>> {
        dictionary::get(&*self.info()?, key)
    }

    "bundleIdentifier" => fn identifier(&self) -> Result<Option<Owned>> {
        dictionary::get(&*self.info()?, literal!(c"CFBundleIdentifier"))
    }

    "hash" => fn hash(&self) -> Result<usize> { string_of(&self.folder().0)?.hash() }

    "isEqual:" => fn is_equal(&self, other: Any) -> bool {
        other
            .and_then(Object::downcast::<NSBundle>)
            .is_some_and(|other| self.folder().0 == other.folder().0)
    }
} }

methods! { const RESOURCES for NSBundle {
    "pathForResource:ofType:" =>
    fn path_for(&self, name: Name, kind: Name) -> Result<Option<Owned>> {
        self.find(name, kind, None)?.map(|it| string_of(it.0)).transpose()
    }

    "pathForResource:ofType:inDirectory:" =>
    fn path_in(&self, name: Name, kind: Name, folder: Name) -> Result<Option<Owned>> {
        self.find(name, kind, folder)?.map(|it| string_of(it.0)).transpose()
    }

    "URLForResource:withExtension:" =>
    fn url_for(&self, name: Name, kind: Name) -> Result<Option<Owned>> {
        self.find(name, kind, None)?.as_ref().map(file_url).transpose()
    }

    "URLForResource:withExtension:subdirectory:" =>
    fn url_in(&self, name: Name, kind: Name, folder: Name) -> Result<Option<Owned>> {
        self.find(name, kind, folder)?.as_ref().map(file_url).transpose()
    }

    "pathsForResourcesOfType:inDirectory:" =>
    fn paths(&self, kind: Name, folder: Name) -> Result<Owned> {
        array(self.all(kind, folder)?.into_iter().map(|it| string_of(it.0)).collect::<Result<_>>()?)
    }

    "URLsForResourcesWithExtension:subdirectory:" =>
    fn urls(&self, kind: Name, folder: Name) -> Result<Owned> {
        array(self.all(kind, folder)?.iter().map(file_url).collect::<Result<_>>()?)
    }

    "localizedStringForKey:value:table:" =>
    fn localized(&self, key: Name, value: Name, table: Name) -> Result<Owned> {
        let name =
            Some(text(table)?).filter(|it| !it.is_empty()).unwrap_or_else(|| "Localizable".into())
                + ".strings";
        let table = self.table(&name, || self.locate(&name, ""))?;
        match key.map_or(Ok(None), |key| dictionary::get(&table, key))? {
            Some(found) => Ok(found),
            None => string_of(text(if text(value)?.is_empty() { key } else { value })?),
        }
    }
} }

fn main() -> Result<Owned> {
    static SHARED: Shared = Shared::new();
    shared(&SHARED, || {
        NSBundle::with_ivars(Bundle { folder: Path::current_folder().into(), ..Bundle::default() })
            .map(Strong::into_object)
    })
}

fn text(string: Name) -> Result<String> {
    Ok(chars_or_empty(string)?.to_utf8())
}

impl NSBundle {
    fn start(&self, place: impl Location) -> Result<Option<Owned>> {
        let folder = report(place.path(OPENED), None)?.filter(Path::is_folder);
        Ok(folder.and_then(|it| self.ivars().folder.set(it.absolute()).ok()).map(|()| self.owned()))
    }

    fn folder(&self) -> &Path {
        self.ivars().folder.get_or_init(Path::current_folder)
    }

    fn resources(&self) -> Path {
        let mut inner =
            ["Contents/Resources", "Resources"].into_iter().map(|name| self.folder().child(name));
        inner.find(Path::is_folder).unwrap_or_else(|| self.folder().clone())
    }

    fn info(&self) -> Result<Owned> {
        let mut places =
            ["Contents/Info.plist", "Info.plist"].into_iter().map(|name| self.folder().child(name));
        self.table("Info.plist", || places.find(Path::exists))
    }

    /// It is empty if there is no such file, or that holds no dictionary.
    fn table(&self, name: &str, locate: impl FnOnce() -> Option<Path>) -> Result<Owned> {
        if let Some((_, table)) = self.ivars().tables.lock().iter().find(|(known, _)| known == name)
        {
            return Ok(table.clone());
        }
        let read = locate().map_or(Ok(None), |path| {
            report(read_list(&path, NSDictionary::class(), false), None)
        })?;
        let table = read.map_or_else(|| dictionary(Vec::new()), Ok)?;
        self.ivars().tables.lock().push((name.into(), table.clone()));
        Ok(table)
    }

    fn locate(&self, name: &str, folder: &str) -> Option<Path> {
        let resources = self.resources();
        let places = ["", "en.lproj", "Base.lproj"].map(|language| resources.child(language));
        places
            .iter()
            .chain([self.folder()])
            .map(|it| it.child(folder).child(name))
            .find(Path::exists)
    }

    fn find(&self, name: Name, kind: Name, folder: Name) -> Result<Option<Path>> {
        Ok(match (&*text(name)?, text(kind)?.trim_start_matches('.')) {
            ("", "") => None,
            ("", _) => self.all(kind, folder)?.into_iter().next(),
            (name, "") => self.locate(name, &text(folder)?),
            (name, kind) => self.locate(&format!("{name}.{kind}"), &text(folder)?),
        })
    }

    fn all(&self, kind: Name, folder: Name) -> Result<Vec<Path>> {
        let (folder, kind) = (self.resources().child(&text(folder)?), text(kind)?);
        let names = report(folder.list(), None)?.unwrap_or_default();
        let is_wanted = |name: &&String| {
            kind.is_empty() || split_extension(name).1 == kind.trim_start_matches('.')
        };
        Ok(names.iter().filter(is_wanted).map(|name| folder.child(name)).collect())
    }
}
