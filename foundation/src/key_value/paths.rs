//! Key paths. Each object on the way is sent the rest of the path, so that it may override.
#![allow(unsafe_code)]

use super::keys::Keys;
use super::names::split;
use crate::define::*;
use crate::text::string::NSString;

category!(NSObject (NSKeyPaths): PATHS);

methods! { const PATHS for NSObject as KeyPaths {
    "valueForKeyPath:" => pub fn value_for_path(&self, path: &NSString) -> Result<Option<Owned>> {
        match split(path)? {
            Some([key, rest]) => follow(self, &key, &rest),
            None => self.value_for_key(path),
        }
    }

    "setValue:forKeyPath:" =>
    pub fn set_value_for_path(&self, value: Any, path: &NSString) -> Result<()> {
        let Some([key, rest]) = split(path)? else { return self.set_value(value, path) };
        step(self, &key)?.map_or(Ok(()), |next| next.set_value_for_path(value, rest.treat_as()))
    }

    "validateValue:forKeyPath:error:" =>
    pub unsafe fn validate_path(
        &self,
        value: *mut Id,
        path: &NSString,
        error: *mut Id,
    ) -> Result<bool> {
        let Some([key, rest]) = split(path)? else {
            // SAFETY: the two addresses are the sender's, and are passed on as they are.
            return unsafe { self.validate_value(value, path, error) };
        };
        let Some(next) = step(self, &key)? else { return Ok(false) };
        // SAFETY: as above.
        unsafe { next.validate_path(value, rest.treat_as(), error) }
    }
} }

#[inline]
fn step(object: &Object, key: &Object) -> Result<Option<Owned>> {
    check_depth(object)?;
    object.value_for_key(key.treat_as())
}

/// The value for a key, and then that one's value for the rest of the path.
#[inline]
pub fn follow(object: &Object, key: &Object, rest: &Object) -> Result<Option<Owned>> {
    step(object, key)?.map_or(Ok(None), |next| next.value_for_path(rest.treat_as()))
}
