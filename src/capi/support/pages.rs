//! Returns the memory of large scratch arrays to the system.

use crate::base::heap_size::HeapSize;

/// Drops `value`, and has the system take back the pages of its arrays.
///
/// Freeing is not enough: glibc leaves up to 64 MB of freed memory resident in each thread's arena,
/// where no other thread can use it.
#[cfg(target_os = "linux")]
pub fn drop_and_release(value: impl HeapSize) {
    // A multiple of every page size in use.
    const PAGE: usize = 64 << 10;
    value.for_each_array(&mut |start, bytes| {
        let skipped = start.addr().wrapping_neg() % PAGE;
        let length = bytes.saturating_sub(skipped) / PAGE * PAGE;
        if length > 0 {
            // SAFETY: these pages lie inside an array that we own, and that is not read again.
            unsafe { libc::madvise(start.add(skipped) as *mut _, length, libc::MADV_DONTNEED) };
        }
    });
}

/// Drops `value`. The allocators of Windows and macOS manage large freed blocks for all threads.
#[cfg(not(target_os = "linux"))]
pub fn drop_and_release(value: impl HeapSize) {
    drop(value);
}
