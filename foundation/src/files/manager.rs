//! `NSFileManager`.

use alloc::string::String;

use bare_objc_kernel::files::{self, Access, Error, File, Status};

use super::attributes::attributes;
use super::folders::{home, standard, temporary};
use super::path::{Location, OPENED, Path, SAVED};
use super::urls::file_url;
use super::walk::{self, Walk, enumerator};
use crate::algorithms::path::{last, parent};
use crate::collections::array::array;
use crate::define::constant::{Shared, shared};
use crate::define::*;
use crate::failure::{Attempt, ErrorPlace, report, succeeds};
use crate::identifiers::url::NSURL;
use crate::text::concrete::{chars, string_of};
use crate::text::string::NSString;
use crate::values::data::{NSData, bytes_of, data};

type Name<'a> = Option<&'a NSString>;
type Url<'a> = Option<&'a NSURL>;

class! {
    pub abstract struct NSFileManager: NSObject {
        include: [PLACES, ASKING, LISTING, CHANGING],
    }
}

methods! { const PLACES for NSFileManager {
    "defaultManager" => fn default(_class) -> Result<Owned> {
        static SHARED: Shared = Shared::new();
        shared(&SHARED, || NSFileManager::new().map(Strong::into_object))
    }

    "currentDirectoryPath" => fn current(&self) -> Result<Owned> {
        string_of(Path::current_folder().0)
    }

    "temporaryDirectory" => fn temporary(&self) -> Result<Owned> { file_url(&temporary()) }
    "homeDirectoryForCurrentUser" => fn home(&self) -> Result<Owned> { file_url(&home()) }

    "displayNameAtPath:" => fn name(&self, path: &NSString) -> Result<Owned> {
        string_of(last(&chars(path)?.to_utf8()))
    }

    "changeCurrentDirectoryPath:" => fn change(&self, path: Name) -> Result<bool> {
        test(path, |path| files::set_current_folder(path.bytes()).is_ok())
    }

    "URLsForDirectory:inDomains:" =>
    fn standard(&self, kind: usize, domains: usize) -> Result<Owned> {
        array(standard(&home(), kind, domains).iter().map(file_url).collect::<Result<_>>()?)
    }
} }

methods! { const ASKING for NSFileManager {
    "fileExistsAtPath:" => fn exists(&self, path: Name) -> Result<bool> { test(path, Path::exists) }

    "fileExistsAtPath:isDirectory:" =>
    fn exists_as(&self, path: Name, is_folder: Option<&mut bool>) -> Result<bool> {
        let status = with(path, None, Path::status)?;
        Ok(status.map(|status| put(is_folder, status == Status::Folder)).is_some())
    }

    "isReadableFileAtPath:" => fn is_readable(&self, path: Name) -> Result<bool> {
        test(path, |it| opens(it, Access::READ))
    }

    "isWritableFileAtPath:" => fn is_writable(&self, path: Name) -> Result<bool> {
        test(path, |it| opens(it, Access { write: true, ..Access::READ }))
    }

    "contentsAtPath:" => fn contents(&self, path: Name) -> Result<Option<Owned>> {
        with(path, None, |it| Ok(data(it.read()?)?))
    }

    "contentsEqualAtPath:andPath:" => fn are_equal(&self, left: Name, right: Name) -> Result<bool> {
        Ok(with(left, None, |left| walk::are_equal(left, &right.path(OPENED)?))? == Some(true))
    }

    "attributesOfItemAtPath:error:" =>
    fn attributes(&self, path: Name, error: ErrorPlace) -> Result<Option<Owned>> {
        with(path, error, attributes)
    }
} }

methods! { const LISTING for NSFileManager {
    "contentsOfDirectoryAtPath:error:" =>
    fn list(&self, path: Name, error: ErrorPlace) -> Result<Option<Owned>> {
        with(path, error, |path| strings(path.list()?))
    }

    "contentsOfDirectoryAtURL:includingPropertiesForKeys:options:error:" =>
    fn list_urls(
        &self,
        url: Url,
        _keys: Any,
        options: usize,
        error: ErrorPlace,
    ) -> Result<Option<Owned>> {
        with(url, error, |path| {
            let names = Walk::new(path.clone(), options | walk::SKIPS_DESCENDANTS)?;
            Ok(array(names.map(|name| file_url(&path.child(&name))).collect::<Result<_>>()?)?)
        })
    }

    "subpathsAtPath:" => fn subpaths(&self, path: Name) -> Result<Option<Owned>> {
        with(path, None, |path| strings(Walk::new(path.clone(), 0)?))
    }

    "subpathsOfDirectoryAtPath:error:" =>
    fn subpaths_or(&self, path: Name, error: ErrorPlace) -> Result<Option<Owned>> {
        with(path, error, |path| strings(Walk::new(path.clone(), 0)?))
    }

    "enumeratorAtPath:" => fn enumerate(&self, path: Name) -> Result<Owned> {
        enumerator(with(path, None, |path| Walk::new(path.clone(), 0))?.unwrap_or_default(), false)
    }

    "enumeratorAtURL:includingPropertiesForKeys:options:errorHandler:" =>
    fn enumerate_urls(
        &self,
        url: Url,
        _keys: Any,
        options: usize,
        handler: Option<&Block<(Id, Id), bool>>,
    ) -> Result<Owned> {
        let mut error = NIL;
        let walk = with(url, Some(&mut error), |path| Walk::new(path.clone(), options))?;
        if let (None, Some(handler)) = (&walk, handler) {
            handler.call((id_of(url.map(Declared::as_id)), error))?;
        }
        enumerator(walk.unwrap_or_default(), true)
    }
} }

methods! { const CHANGING for NSFileManager {
    "createFileAtPath:contents:attributes:" =>
    fn create(&self, path: Name, contents: Option<&NSData>, _attributes: Any) -> Result<bool> {
        change(path, None, |path| path.write_atomically(&bytes_of(contents)?))
    }

    "createDirectoryAtPath:withIntermediateDirectories:attributes:error:" =>
    fn make(
        &self,
        path: Name,
        with_parents: bool,
        _attributes: Any,
        error: ErrorPlace,
    ) -> Result<bool> {
        change(path, error, |path| make_folder(path, with_parents))
    }

    "createDirectoryAtURL:withIntermediateDirectories:attributes:error:" =>
    fn make_url(
        &self,
        url: Url,
        with_parents: bool,
        _attributes: Any,
        error: ErrorPlace,
    ) -> Result<bool> {
        change(url, error, |path| make_folder(path, with_parents))
    }

    "removeItemAtPath:error:" => fn remove(&self, path: Name, error: ErrorPlace) -> Result<bool> {
        change(path, error, walk::remove)
    }

    "removeItemAtURL:error:" => fn remove_url(&self, url: Url, error: ErrorPlace) -> Result<bool> {
        change(url, error, walk::remove)
    }

    "copyItemAtPath:toPath:error:" =>
    fn copy(&self, from: Name, to: Name, error: ErrorPlace) -> Result<bool> {
        change(from, error, |from| walk::copy(from, &to.path(SAVED)?))
    }

    "copyItemAtURL:toURL:error:" =>
    fn copy_url(&self, from: Url, to: Url, error: ErrorPlace) -> Result<bool> {
        change(from, error, |from| walk::copy(from, &to.path(SAVED)?))
    }

    "moveItemAtPath:toPath:error:" =>
    fn relocate(&self, from: Name, to: Name, error: ErrorPlace) -> Result<bool> {
        change(from, error, |from| walk::relocate(from, &to.path(SAVED)?))
    }

    "moveItemAtURL:toURL:error:" =>
    fn relocate_url(&self, from: Url, to: Url, error: ErrorPlace) -> Result<bool> {
        change(from, error, |from| walk::relocate(from, &to.path(SAVED)?))
    }
} }

fn with<T>(
    place: impl Location,
    error: ErrorPlace,
    work: impl FnOnce(&Path) -> Attempt<T>,
) -> Result<Option<T>> {
    report(place.path(OPENED).and_then(|path| work(&path)), error)
}

fn test(path: Name, test: impl FnOnce(&Path) -> bool) -> Result<bool> {
    Ok(with(path, None, |path| Ok(test(path)))? == Some(true))
}

fn change(
    place: impl Location,
    error: ErrorPlace,
    work: impl FnOnce(&Path) -> Attempt<()>,
) -> Result<bool> {
    succeeds(place.path(SAVED).and_then(|path| work(&path)), error)
}

fn opens(path: &Path, access: Access) -> bool {
    path.is_folder() || File::open(path.bytes(), access).is_ok()
}

fn strings(names: impl IntoIterator<Item = String>) -> Attempt<Owned> {
    Ok(array(names.into_iter().map(string_of).collect::<Result<_>>()?)?)
}

fn make_folder(path: &Path, with_parents: bool) -> Attempt<()> {
    let outer = Path(parent(&path.0));
    match files::make_folder(path.bytes()) {
        Err(Error::EXISTS) if with_parents && path.is_folder() => Ok(()),
        Err(Error::NOT_FOUND) if with_parents && (1..path.0.len()).contains(&outer.0.len()) => {
            make_folder(&outer, true).and_then(|()| make_folder(path, false))
        }
        outcome => path.attempt(SAVED, outcome),
    }
}
