//! Projecting points onto the image plane and back: TDPRPT, TDPARA, TDPRPA and TDPRPI.

use glam::{Vec2, vec2, vec3};

use super::common::{camera, tdcom2_};
use super::fortran::fortran;
use crate::capi::support::boundary::{Outcome, warning};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::reference_mut;
use crate::depth::camera::Parallelogram;

/// Projects (u, v, w) onto the image plane, in the window's units.
///
/// Nothing is clipped: a point behind the eye comes out mirrored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdprpt(u: f32, v: f32, w: f32, x: *mut f32, y: *mut f32) {
    // SAFETY: the caller passes NULL or floats to write to.
    warning("c_tdprpt", || unsafe { project(u, v, w, x, y) });
}

/// Sets the parallelogram of c_tdprpa and c_tdprpi: the corner A, and the edge vectors X and Y.
#[unsafe(no_mangle)]
pub extern "C" fn c_tdpara(
    ua: f32,
    va: f32,
    wa: f32,
    ux: f32,
    vx: f32,
    wx: f32,
    uy: f32,
    vy: f32,
    wy: f32,
) {
    warning("c_tdpara", || set_parallelogram(ua, va, wa, ux, vx, wx, uy, vy, wy));
}

/// Projects the point A + s X + t Y of the parallelogram's plane.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdprpa(s: f32, t: f32, x: *mut f32, y: *mut f32) {
    // SAFETY: the caller passes NULL or floats to write to.
    warning("c_tdprpa", || unsafe { project_from_plane(s, t, x, y) });
}

/// The inverse of c_tdprpa. If the plane is seen edge-on, the results are not finite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdprpi(x: f32, y: f32, s: *mut f32, t: *mut f32) {
    // SAFETY: the caller passes NULL or floats to write to.
    warning("c_tdprpi", || unsafe { unproject(x, y, s, t) });
}

fortran!(tdprpt_, "TDPRPT", project(u: f32, v: f32, w: f32, x: *mut f32, y: *mut f32));
fortran!(tdpara_, "TDPARA", set_parallelogram(
    ua: f32, va: f32, wa: f32, ux: f32, vx: f32, wx: f32, uy: f32, vy: f32, wy: f32,
));
fortran!(tdprpa_, "TDPRPA", project_from_plane(s: f32, t: f32, x: *mut f32, y: *mut f32));
fortran!(tdprpi_, "TDPRPI", unproject(x: f32, y: f32, s: *mut f32, t: *mut f32));

unsafe fn project(u: f32, v: f32, w: f32, x: *mut f32, y: *mut f32) -> Outcome<()> {
    // SAFETY: the caller's promise.
    unsafe { store((x, "x"), (y, "y"), move || camera().project(vec3(u, v, w))) }
}

unsafe fn project_from_plane(s: f32, t: f32, x: *mut f32, y: *mut f32) -> Outcome<()> {
    // SAFETY: the caller's promise.
    unsafe {
        store((x, "x"), (y, "y"), move || camera().project(parallelogram().point(vec2(s, t))))
    }
}

unsafe fn unproject(x: f32, y: f32, s: *mut f32, t: *mut f32) -> Outcome<()> {
    // SAFETY: the caller's promise.
    unsafe { store((s, "s"), (t, "t"), move || camera().unproject(vec2(x, y), &parallelogram())) }
}

/// Computes `point` and writes its coordinates through two named pointers, or fails if either is NULL.
unsafe fn store(
    first: (*mut f32, &str),
    second: (*mut f32, &str),
    point: impl FnOnce() -> Vec2,
) -> Outcome<()> {
    // SAFETY: the caller passes NULL or floats. They may be the same one.
    let [first, second] = unsafe {
        [
            reference_mut(first.0, first.1).map(|_| first.0)?,
            reference_mut(second.0, second.1).map(|_| second.0)?,
        ]
    };
    let point = with_default_float_mode(point);
    // SAFETY: neither is NULL.
    unsafe { (*first, *second) = (point.x, point.y) };
    Ok(())
}

fn parallelogram() -> Parallelogram {
    // SAFETY: any bits are a parallelogram, and no other thread is changing the block.
    unsafe { tdcom2_ }
}

#[expect(clippy::too_many_arguments, reason = "TDPACK's own")]
fn set_parallelogram(
    ua: f32,
    va: f32,
    wa: f32,
    ux: f32,
    vx: f32,
    wx: f32,
    uy: f32,
    vy: f32,
    wy: f32,
) -> Outcome<()> {
    let (corner, s_edge, t_edge) = (vec3(ua, va, wa), vec3(ux, vx, wx), vec3(uy, vy, wy));
    // SAFETY: no other thread is using the block.
    unsafe { tdcom2_ = Parallelogram { corner, s_edge, t_edge } };
    Ok(())
}
