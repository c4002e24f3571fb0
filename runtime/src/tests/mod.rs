//! Tests on the host, of all that needs no assembly. With `--cfg loom`, the models run instead.

#[allow(unsafe_code)]
mod host_platform;
#[cfg(loom)]
mod models;
#[cfg(not(loom))]
#[allow(unsafe_code)]
mod properties;
#[cfg(loom)]
#[allow(unsafe_code)]
mod subject;
