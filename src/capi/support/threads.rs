//! How many threads a call from C may use.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};

use once_cell::race::OnceNonZeroUsize;

use crate::base::memory;
use crate::base::threads::Threads;

/// What `trireme_set_threads` asked for; 0 means the default.
static THREAD_CAP: AtomicUsize = AtomicUsize::new(0);

/// The threads that a call may use.
#[inline]
pub fn threads() -> Threads {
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

/// Caps the threads of later calls; 0 restores the default.
pub fn set_cap(cap: usize) {
    THREAD_CAP.store(cap, Ordering::Relaxed);
}
