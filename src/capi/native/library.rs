//! The exports that belong to no one feature: the version, the last error and the cap on threads.

use std::ffi::{c_char, c_int};

use crate::capi::support::boundary::{self, Failure};
use crate::capi::support::status::trireme_status;
use crate::capi::support::threads;

/// The version of the library in use, as "MAJOR.MINOR.PATCH". The text is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Says why the calling thread's last failing call failed; "" if none has.
///
/// The text is valid until that thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_last_error() -> *const c_char {
    boundary::last_error()
}

/// Caps the threads that one call may use, the caller's included.
///
/// 0 restores the default: the environment variable TRIREME_THREADS, else one for each processor.
/// Only large inputs use threads, none outlives its call, and results are the same for any count.
/// Fails if `count` is negative.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_set_threads(count: c_int) -> trireme_status {
    boundary::status("trireme_set_threads", || {
        let cap = usize::try_from(count)
            .map_err(|_| Failure::from(format_args!("the count {count} is negative")))?;
        threads::set_cap(cap);
        Ok(())
    })
}
