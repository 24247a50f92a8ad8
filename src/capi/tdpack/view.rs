//! Setting the view from an eye and the point that it looks at: TDINIT.

use glam::vec3;

use super::common::tdcom1_;
use super::fortran::fortran;
use super::last_view::LAST_FRAMING;
use crate::capi::support::boundary::{Outcome, warning};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::depth::camera::{Camera, Conventions, Pose};

/// Sets the view: the eye is at (umid, vmid, wmid) and looks at (uori, vori, wori), and
/// (uthi, vthi, wthi) appears above that point. `otep` is 0, or for a stereo pair moves the eye
/// that far to the right.
///
/// If the parameter SET is 1, it also works out the window and, in a program linked with NCAR
/// Graphics, calls SET. If an argument is not finite, the view stays as it was.
#[unsafe(no_mangle)]
pub extern "C" fn c_tdinit(
    umid: f32,
    vmid: f32,
    wmid: f32,
    uori: f32,
    vori: f32,
    wori: f32,
    uthi: f32,
    vthi: f32,
    wthi: f32,
    otep: f32,
) {
    warning("c_tdinit", || init(umid, vmid, wmid, uori, vori, wori, uthi, vthi, wthi, otep));
}

fortran!(tdinit_, "TDINIT", init(
    umid: f32, vmid: f32, wmid: f32, uori: f32, vori: f32, wori: f32, uthi: f32, vthi: f32,
    wthi: f32, otep: f32,
));

#[expect(clippy::too_many_arguments, reason = "TDPACK's own")]
fn init(
    umid: f32,
    vmid: f32,
    wmid: f32,
    uori: f32,
    vori: f32,
    wori: f32,
    uthi: f32,
    vthi: f32,
    wthi: f32,
    otep: f32,
) -> Outcome<()> {
    let frame = with_default_float_mode(move || -> Outcome<_> {
        let (midpoint, target, above) =
            (vec3(umid, vmid, wmid), vec3(uori, vori, wori), vec3(uthi, vthi, wthi));
        if !(midpoint.is_finite() && target.is_finite() && above.is_finite() && otep.is_finite()) {
            return Err("an argument is not finite".into());
        }
        let block = &raw mut tdcom1_;
        // SAFETY: nothing else uses the block until this borrow ends, which is before SET is called.
        let view = unsafe { &mut *block };
        let conventions = Conventions {
            left_handed: view.left_handed != 0,
            plane_per_eye: view.plane_per_eye != 0,
        };
        let pose = Pose { midpoint, target, above, eye_offset: otep };
        (view.pose, view.camera) = (pose, Camera::new(&pose, conventions));
        // SAFETY: no other thread is using the view.
        unsafe { LAST_FRAMING = (view.field_of_view, view.viewport) };
        if view.calls_set == 0 {
            return Ok(None);
        }
        view.window = pose.window(view.field_of_view, &view.viewport);
        // NCAR's SET would report an error for these, and its next error ends the program.
        if !(view.viewport.is_proper() && view.window.is_proper()) {
            return Err(
                "the window is empty, so SET was not called: check FOV, VPL, VPR, VPB and \
                        VPT, and that the eye is not at the point looked at"
                    .into(),
            );
        }
        Ok(Some((view.viewport, view.window)))
    })?;
    match frame {
        #[cfg(elf)]
        Some((viewport, window)) => super::ncar::set(viewport, window),
        _ => Ok(()),
    }
}
