//! Notifications, and the centres that they are posted to.

pub mod notification;

pub mod center;
