//! The threads that a call from C may use: how many, and how large their stacks must be.
//!
//! What is looked up once is kept in cells that take no lock, so a fork cannot leave one stuck.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};

use once_cell::race::OnceNonZeroUsize;

use crate::base::memory;
use crate::base::threads::Threads;

/// What `trireme_set_threads` asked for; 0 means the default.
static CAP: AtomicUsize = AtomicUsize::new(0);

/// Caps the threads of later calls; 0 restores the default.
pub fn set_cap(cap: usize) {
    CAP.store(cap, Ordering::Relaxed);
}

/// The threads that a call may use.
pub fn threads() -> Threads {
    let cap = NonZero::new(CAP.load(Ordering::Relaxed));
    cap.map_or_else(from_environment, |cap| Threads::at_most(cap.get()))
        .with_thread_local_data(thread_local_bytes())
}

/// As many as `TRIREME_THREADS` said at the first call, or else one for each processor.
fn from_environment() -> Threads {
    const UNSET: NonZero<usize> = NonZero::<usize>::MAX;
    static ASKED: OnceNonZeroUsize = OnceNonZeroUsize::new();
    let read = || std::env::var("TRIREME_THREADS").ok()?.parse().ok();
    // Reading allocates, and would abort if it could not.
    let try_read = || memory::has_room(1 << 16).then(|| read().unwrap_or(UNSET)).ok_or(());
    match ASKED.get_or_try_init(try_read) {
        Ok(UNSET) => Threads::available(),
        Ok(count) => Threads::at_most(count.get()),
        Err(()) => Threads::ONE,
    }
}

/// At least as much as glibc takes from each new thread's stack for thread-local data.
///
/// That amount is fixed when the program starts: libraries loaded later keep theirs on the heap.
#[cfg(target_os = "linux")]
fn thread_local_bytes() -> usize {
    use std::ffi::{c_int, c_void};

    unsafe extern "C" fn add(object: *mut libc::dl_phdr_info, _: usize, sum: *mut c_void) -> c_int {
        // SAFETY: the loader describes a loaded object, and passes on the pointer to `total`.
        unsafe {
            for rank in 0..usize::from((*object).dlpi_phnum) {
                let segment = &*(*object).dlpi_phdr.add(rank);
                if segment.p_type == libc::PT_TLS {
                    // The block, the stack's size and the stack's top may each be rounded up.
                    *sum.cast::<usize>() += (segment.p_memsz + 3 * segment.p_align) as usize;
                }
            }
        }
        0
    }

    static BYTES: OnceNonZeroUsize = OnceNonZeroUsize::new();
    let measure = || {
        let mut total = 0usize;
        // SAFETY: `add` takes its last argument as a pointer to a `usize`.
        unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut total).cast()) };
        NonZero::new(total).unwrap_or(NonZero::<usize>::MIN)
    };
    BYTES.get_or_init(measure).get()
}

/// Windows and macOS keep thread-local data on the heap.
#[cfg(not(target_os = "linux"))]
fn thread_local_bytes() -> usize {
    0
}
