//! What the host needs of the operating system. Both folders have these four modules, with the same names in them.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod current;

pub use self::current::{browsers, channel, children, files};
