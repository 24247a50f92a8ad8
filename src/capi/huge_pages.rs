//! Advice to the system about large blocks of memory.

/// Asks for huge pages, since faults and misses of small ones cost a large mesh half of its time.
pub fn ask_for_huge_pages(start: *const u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.align_offset(HUGE_PAGE);
    let length = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the range is within a block of ours, and this advice changes no contents.
    unsafe {
        libc::madvise(start.wrapping_add(skipped).cast_mut().cast(), length, libc::MADV_HUGEPAGE)
    };
}
