//! A small Foundation: strings, numbers, collections, exceptions, forwarding and key-value coding.
//!
//! Linking this crate puts its classes in the image. Objective-C sees them through the headers in
//! `include/`, and Rust sends them messages like any other class. Each folder
//! uses only those that are listed before it below. Where classes need each other, the later one adds
//! a category to the earlier, or the earlier sends it messages.
#![cfg_attr(not(test), no_std)]
#![cfg_attr(not(target_os = "none"), allow(dead_code))]
#![deny(unsafe_code)]
// A class's name in Rust is its name in Objective-C.
#![allow(non_camel_case_types)]

extern crate alloc;

// It has `dispatch_once`, on any kernel.
#[cfg(target_os = "none")]
use bare_objc_dispatch as _;

mod algorithms;

#[cfg(target_os = "none")]
pub mod host;

#[cfg(all(target_os = "none", feature = "kernel"))]
mod kernel;

#[cfg(target_os = "none")]
mod define;

#[cfg(target_os = "none")]
mod text;

#[cfg(target_os = "none")]
mod values;

#[cfg(target_os = "none")]
mod collections;

#[cfg(target_os = "none")]
mod program;

#[cfg(target_os = "none")]
mod decimal;

#[cfg(target_os = "none")]
mod messaging;

#[cfg(target_os = "none")]
mod key_value;

#[cfg(target_os = "none")]
mod attributed;

#[cfg(all(target_os = "none", feature = "kernel"))]
mod sharing;

#[cfg(all(target_os = "none", feature = "kernel"))]
mod notifications;

#[cfg(target_os = "none")]
mod threads;

#[cfg(all(target_os = "none", feature = "kernel"))]
mod run_loop;

#[cfg(all(target_os = "none", feature = "kernel"))]
mod observing;

#[cfg(all(target_os = "none", feature = "kernel"))]
mod operations;

#[cfg(target_os = "none")]
mod failure;

#[cfg(target_os = "none")]
mod tables;

#[cfg(target_os = "none")]
mod patterns;

#[cfg(target_os = "none")]
mod identifiers;

#[cfg(target_os = "none")]
mod serializing;

#[cfg(target_os = "none")]
mod core_foundation;

#[cfg(all(target_os = "none", feature = "kernel"))]
mod files;
