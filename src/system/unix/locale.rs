//! Gives the browser a locale in which it can name any file.
//!
//! On Linux, Chromium converts file names by the C library's locale. Unless that is UTF-8, it uploads a file with a
//! non-ASCII name as an empty one, and renames such a download.

use std::ffi::{CStr, OsString};

/// Those that choose the language, the strongest first.
const LANGUAGE_VARIABLES: [&str; 4] = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"];

/// The variables to set for the browser. `LANGUAGE` keeps the language that `LC_ALL` would replace.
pub fn for_file_names() -> Vec<(&'static str, OsString)> {
    if is_utf8(c"") {
        return Vec::new();
    }
    let usable = [c"C.UTF-8", c"en_US.UTF-8"].into_iter().find(|name| is_utf8(name));
    let Some(locale) = usable.and_then(|name| name.to_str().ok()) else { return Vec::new() };
    let language =
        LANGUAGE_VARIABLES.into_iter().filter_map(std::env::var_os).find(|value| !value.is_empty());
    vec![("LC_ALL", locale.into()), ("LANGUAGE", language.unwrap_or_else(|| "C".into()))]
}

/// Whether the locale is installed, and is UTF-8. The empty name stands for that of the environment.
fn is_utf8(name: &CStr) -> bool {
    // SAFETY: `name` ends in NUL. The locale is used only if it was made, and its codeset, a C string that it owns,
    // is read before it is freed.
    unsafe {
        let locale = libc::newlocale(libc::LC_ALL_MASK, name.as_ptr(), std::ptr::null_mut());
        if locale.is_null() {
            return false;
        }
        let is_utf8 = CStr::from_ptr(libc::nl_langinfo_l(libc::CODESET, locale)) == c"UTF-8";
        libc::freelocale(locale);
        is_utf8
    }
}
