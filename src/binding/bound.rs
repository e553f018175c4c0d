//! JS functions that carry their state with them.
//!
//! A method of a napi class finds, checks and registers its object on every call, which costs more
//! than storing a line or an event. The two calls that are made per line and per event skip that.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue};
use napi::{Env, Error, JsError, Result, Unknown, check_status, sys};

use super::text::JsText;

/// A JS function of one string. It owns `body`, and returns `undefined` where that gives `None`.
pub fn text_function<F, R>(env: &Env, body: F) -> Result<Unknown<'_>>
where
    F: Fn(&JsText) -> Option<R> + 'static,
    R: ToNapiValue,
{
    let (raw, data) = (env.raw(), Box::into_raw(Box::new(body)).cast());
    let mut function = null_mut();
    // SAFETY: `data` is the `F` that both callbacks expect, and is freed only with the function.
    unsafe {
        let call = Some(call::<F, R> as _);
        check_status!(sys::napi_create_function(raw, c"".as_ptr(), 0, call, data, &raw mut function))?;
        check_status!(sys::napi_add_finalizer(raw, function, data, Some(free::<F>), null_mut(), null_mut()))?;
        Ok(Unknown::from_raw_unchecked(raw, function))
    }
}

unsafe extern "C" fn call<F, R>(env: sys::napi_env, info: sys::napi_callback_info) -> sys::napi_value
where
    F: Fn(&JsText) -> Option<R>,
    R: ToNapiValue,
{
    // SAFETY: Node passes valid handles, and hands back the `F` that the function was made with.
    let outcome = catch_unwind(AssertUnwindSafe(|| unsafe {
        let (mut count, mut argument, mut data) = (1, null_mut(), null_mut());
        sys::napi_get_cb_info(env, info, &raw mut count, &raw mut argument, null_mut(), &raw mut data);
        let result = (*data.cast::<F>())(&JsText::from_napi_value(env, argument)?);
        result.map_or(Ok(null_mut()), |value| R::to_napi_value(env, value))
    }));
    outcome.unwrap_or_else(|_| Err(Error::from_reason("ego-native panicked"))).unwrap_or_else(|error| {
        // SAFETY: the environment is the one that is calling.
        unsafe { JsError::from(error).throw_into(env) };
        null_mut()
    })
}

unsafe extern "C" fn free<F>(_: sys::napi_env, data: *mut c_void, _: *mut c_void) {
    // SAFETY: `data` is the box that `text_function` leaked, and Node finalizes it once.
    drop(unsafe { Box::from_raw(data.cast::<F>()) });
}
