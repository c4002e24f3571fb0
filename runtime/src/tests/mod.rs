//! Tests of rows 1 to 4, on the host. With `--cfg loom`, the models run instead.

mod host_platform;
#[cfg(loom)]
mod models;
#[cfg(not(loom))]
mod properties;
