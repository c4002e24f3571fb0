//! Files and folders, through the kernel's `files`: the host's, or those on a Pi's card.

mod attributes;
mod bundle;
mod completion;
mod folders;
mod handle;
mod manager;
mod path;
mod urls;
mod walk;
mod whole;
