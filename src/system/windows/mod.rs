//! Windows.

pub mod browsers;
pub mod channel;
pub mod children;
pub mod files;
mod security;
mod spawn;

use std::ffi::OsStr;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{HandleOrNull, OwnedHandle};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::core::BOOL;

/// As the system takes text: UTF-16 that ends in NUL.
fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

fn check(has_worked: BOOL) -> io::Result<()> {
    if has_worked == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
///
/// `handle` is what a call has just returned: null for a failure, or else open and nobody else's to close.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: the caller vouches for it.
    unsafe { HandleOrNull::from_raw_handle(handle) }.try_into().map_err(|_| io::Error::last_os_error())
}

#[allow(clippy::cast_possible_truncation, reason = "the system's structures are small")]
const fn size_of_u32<T>() -> u32 {
    size_of::<T>() as u32
}
