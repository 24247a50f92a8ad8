//! The painting order of polygons, lines and dots.

use glam::DVec3;

use super::triangulation::{
    trireme_polygons, trireme_triangulate_options, trireme_triangulation, with_request,
};
use crate::capi::support::boundary::status;
use crate::capi::support::pointers;
use crate::capi::support::status::trireme_status;
use crate::depth::{self, View};

/// Replaces the contents of `result` by the pieces of `input`, in the order to paint them in:
/// farthest first. It triangulates as trireme_triangulate does, and cuts where no order would be
/// right otherwise. `options` may be NULL.
///
/// `eye` and `forward` are three doubles each. `forward` is the direction of view, of any length. A
/// NULL `eye` means a parallel (orthographic) view.
///
/// A polygon whose one loop has two corners is a line, and its pieces come out as (a, b, b). One with
/// a single corner is a dot, (a, a, a). Polygons that overlap in one plane are painted in the order
/// given, and lines and dots after the faces that they lie on.
///
/// On failure `result` is unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_paint_order(
    input: *const trireme_polygons,
    options: *const trireme_triangulate_options,
    eye: *const f64,
    forward: *const f64,
    result: *mut trireme_triangulation,
) -> trireme_status {
    // SAFETY: the caller passes NULL or these structs and vectors, and arrays as long as their counts say.
    status("trireme_paint_order", || unsafe {
        let forward = *pointers::reference(forward.cast::<DVec3>(), "forward")?;
        let view = View { eye: eye.cast::<DVec3>().as_ref().copied(), forward };
        with_request(input, options, result, |points, polygons, options, result| {
            result.replace(depth::paint_order(points, polygons, options, &view)?);
            Ok(())
        })
    })
}
