//! Moves text between V8 and byte buffers with one copy and no allocation.

use std::ptr;

use napi::bindgen_prelude::FromNapiValue;
use napi::{Env, Result, Unknown, check_status, sys};

/// A JS string that has not been copied yet. Valid during the call that received it.
pub struct JsText {
    env: sys::napi_env,
    value: sys::napi_value,
    units: usize,
}

impl FromNapiValue for JsText {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let mut units = 0;
        // SAFETY: napi vouches for both handles; with no buffer, only the length is written.
        let status =
            unsafe { sys::napi_get_value_string_utf16(env, value, ptr::null_mut(), 0, &raw mut units) };
        check_status!(status, "expected a string")?;
        Ok(Self { env, value, units })
    }
}

impl JsText {
    /// The most that the text can take as UTF-8, with V8's closing NUL.
    pub fn largest_size(&self) -> usize {
        self.units * 3 + 1
    }

    /// A lone surrogate becomes U+FFFD.
    pub fn append_to(&self, out: &mut Vec<u8>) {
        out.reserve(self.largest_size());
        // V8 counts the room in an int.
        let (room, mut written) = (self.largest_size().min(i32::MAX as usize), 0);
        let end = out.spare_capacity_mut().as_mut_ptr().cast();
        // SAFETY: `room` bytes are reserved at `end`, and N-API initialises the `written` it reports.
        unsafe {
            sys::napi_get_value_string_utf8(self.env, self.value, end, room, &raw mut written);
            out.set_len(out.len() + written);
        }
    }

    /// For JSON text: a lone surrogate survives, as its escape.
    pub fn append_json_to(&self, out: &mut Vec<u8>) {
        let start = out.len();
        self.append_to(out);
        let text = &out[start..];
        if text.len() == self.units || memchr::memmem::find(text, "\u{fffd}".as_bytes()).is_none() {
            return;
        }
        let (mut units, mut written) = (vec![0u16; self.units + 1], 0);
        // SAFETY: the buffer holds the number of units that is passed with it.
        unsafe {
            sys::napi_get_value_string_utf16(
                self.env,
                self.value,
                units.as_mut_ptr(),
                units.len(),
                &raw mut written,
            );
        }
        out.truncate(start);
        crate::json::append_utf16(&units[..written], out);
    }
}

/// Bytes that are not UTF-8 become U+FFFD.
pub fn to_js<'env>(env: &'env Env, text: &[u8]) -> Result<Unknown<'env>> {
    let create = if text.is_ascii() { sys::napi_create_string_latin1 } else { sys::napi_create_string_utf8 };
    let mut value = ptr::null_mut();
    // SAFETY: the pointer and length describe `text`, which V8 copies before it returns.
    let status = unsafe { create(env.raw(), text.as_ptr().cast(), text.len().cast_signed(), &raw mut value) };
    check_status!(status, "a message of {} bytes is too long for a JS string", text.len())?;
    // SAFETY: the value was just made in this environment.
    Ok(unsafe { Unknown::from_raw_unchecked(env.raw(), value) })
}
