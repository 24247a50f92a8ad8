//! Checks the arrays of points that callers pass.

use glam::DVec2;

use crate::capi::support::boundary::Outcome;
use crate::capi::support::pointers;
use crate::world::check_count;

/// The argument `name` as `count` points, once that is known to be within the limit.
///
/// # Safety
/// As for [`pointers::slice`], with two doubles for each point.
pub(super) unsafe fn points<'a>(
    start: *const f64,
    count: usize,
    name: &str,
) -> Outcome<&'a [DVec2]> {
    check_count(count)?;
    // SAFETY: the caller's promise.
    unsafe { pointers::slice(start.cast(), count, name) }
}

/// The argument `name` as room for `count` points, once that is known to be within the limit.
///
/// # Safety
/// As for [`pointers::slice_mut`], with two doubles for each point.
pub(super) unsafe fn points_mut<'a>(
    start: *mut f64,
    count: usize,
    name: &str,
) -> Outcome<&'a mut [DVec2]> {
    check_count(count)?;
    // SAFETY: the caller's promise.
    unsafe { pointers::slice_mut(start.cast(), count, name) }
}
