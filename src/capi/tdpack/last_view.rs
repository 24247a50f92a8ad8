//! The view of the last TDINIT, for programs that draw without NCAR's routines.

use super::common::{DEFAULT_VIEW, tdcom1_};
use crate::capi::support::boundary::warning;
use crate::capi::support::float_mode::with_default_float_mode;
use crate::depth::camera::Rectangle;

/// The field of view and the viewport at the last TDINIT. The COMMON block cannot tell: its copies
/// change with the parameters, and its window is stale while SET is 0. Like the block, this must not
/// be changed on one thread while another reads it.
pub(super) static mut LAST_FRAMING: (f32, Rectangle) =
    (DEFAULT_VIEW.field_of_view, DEFAULT_VIEW.viewport);

/// Gives the view of the last c_tdinit, whatever the parameter SET says: the three coordinates of the
/// eye, and the viewport and window that NCAR's SET would get, each as left, right, bottom and top.
/// c_tdprpt's results are in the window's units. Any pointer may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_tdpack_view(eye: *mut f32, viewport: *mut f32, window: *mut f32) {
    warning("trireme_tdpack_view", || {
        // SAFETY: no other thread is changing the view.
        let (pose, camera, (field_of_view, frame)) =
            unsafe { (tdcom1_.pose, tdcom1_.camera, LAST_FRAMING) };
        let part_in_view = with_default_float_mode(|| pose.window(field_of_view, &frame));
        // SAFETY: the caller passes NULL, or room for three floats or for four.
        unsafe {
            write_if_wanted(eye, camera.eye);
            write_if_wanted(viewport, frame);
            write_if_wanted(window, part_in_view);
        }
        Ok(())
    });
}

/// # Safety
/// `place` is NULL or has room for `floats`.
unsafe fn write_if_wanted<T>(place: *mut f32, floats: T) {
    if !place.is_null() {
        // SAFETY: the caller's promise.
        unsafe { place.cast::<T>().write(floats) };
    }
}
