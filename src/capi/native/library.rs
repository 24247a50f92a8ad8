//! Errors and threads: what all parts of the library share.

use std::ffi::{c_char, c_int};
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};

use once_cell::race::OnceNonZeroUsize;

use crate::base::memory;
use crate::base::threads::Threads;
use crate::capi::support::boundary::{self, Failure};

/// TRIREME_OK, or TRIREME_ERROR with the reason in trireme_last_error().
#[allow(non_camel_case_types)]
pub type trireme_status = c_int;

/// The call did what was asked.
pub const TRIREME_OK: trireme_status = 0;
/// The call failed and changed nothing.
pub const TRIREME_ERROR: trireme_status = 1;

/// What `trireme_set_threads` asked for; 0 means the default.
static THREAD_CAP: AtomicUsize = AtomicUsize::new(0);

/// The threads that a call may use.
#[inline]
pub(crate) fn threads() -> Threads {
    // This cell takes no lock, so a fork at the wrong moment cannot leave it stuck.
    static DEFAULT: OnceNonZeroUsize = OnceNonZeroUsize::new();
    let from_environment = || {
        let asked = std::env::var("TRIREME_THREADS").ok().and_then(|text| text.parse().ok());
        asked.or(std::thread::available_parallelism().ok()).unwrap_or(NonZero::<usize>::MIN)
    };
    // Both of those allocate, and would abort if they could not.
    let with_care = || memory::has_room(1 << 16).then(from_environment).ok_or(());
    Threads::at_most(match THREAD_CAP.load(Ordering::Relaxed) {
        0 => DEFAULT.get_or_try_init(with_care).map_or(1, NonZero::get),
        cap => cap,
    })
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
        THREAD_CAP.store(cap, Ordering::Relaxed);
        Ok(())
    })
}
