//! Small solids at a point (TDMTRI) and along a path (TDTTRI).

use std::ffi::c_int;

use glam::vec3;

use super::fortran::fortran;
use super::list::with_list;
use crate::capi::support::boundary::{Outcome, warning};
use crate::capi::support::pointers::slice;
use crate::surfaces::{self, Bounds, Marker, Solid};

/// The marker that `imrk` names, if any.
#[inline]
fn named(imrk: c_int, radius: f32, irst: c_int, bounds: Bounds) -> Option<Marker> {
    let solid = match imrk.unsigned_abs() {
        1 => Solid::Tetrahedron,
        2 => Solid::Octahedron,
        3 => Solid::Cube,
        4 => Solid::Icosahedron,
        5 => Solid::Sphere,
        _ => return None,
    };
    Some(Marker { solid, radius, style: irst as f32, clip: (imrk > 0).then_some(bounds) })
}

/// Appends a solid centred on (u, v, w), with its vertices at `radius`, in the style `irst`.
///
/// The magnitude of `imrk` picks it: 1 tetrahedron (4 triangles), 2 octahedron (8), 3 cube (12),
/// 4 icosahedron (20), 5 sphere (80). If `imrk` is positive, it is clipped to the box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdmtri(
    imrk: c_int,
    u: f32,
    v: f32,
    w: f32,
    radius: f32,
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    irst: c_int,
    umin: f32,
    vmin: f32,
    wmin: f32,
    umax: f32,
    vmax: f32,
    wmax: f32,
) {
    // SAFETY: the caller passes a list.
    warning("c_tdmtri", || unsafe {
        marker(imrk, u, v, w, radius, rtri, mtri, ntri, irst, umin, vmin, wmin, umax, vmax, wmax)
    });
}

fortran!(tdmtri_, "TDMTRI", marker(
    imrk: c_int, u: f32, v: f32, w: f32, radius: f32, rtri: *mut f32, mtri: c_int,
    ntri: *mut c_int, irst: c_int, umin: f32, vmin: f32, wmin: f32, umax: f32, vmax: f32,
    wmax: f32,
));

#[expect(clippy::too_many_arguments, reason = "TDPACK's own")]
#[inline]
unsafe fn marker(
    imrk: c_int,
    u: f32,
    v: f32,
    w: f32,
    radius: f32,
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    irst: c_int,
    umin: f32,
    vmin: f32,
    wmin: f32,
    umax: f32,
    vmax: f32,
    wmax: f32,
) -> Outcome<()> {
    let bounds = Bounds { min: vec3(umin, vmin, wmin), max: vec3(umax, vmax, wmax) };
    // SAFETY: the caller's promise.
    unsafe {
        with_list(rtri, mtri, ntri, move |list| match named(imrk, radius, irst, bounds) {
            Some(marker) => surfaces::marker(list, &marker, vec3(u, v, w)),
            None => Ok(()),
        })
    }
}

/// Appends the markers of c_tdmtri, evenly spaced along the path through `n` points, with at least
/// `gap` between them; a negative gap makes them overlap. NCAR has this routine only for Fortran.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdttri(
    u: *mut f32,
    v: *mut f32,
    w: *mut f32,
    n: c_int,
    imrk: c_int,
    radius: f32,
    gap: f32,
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    irst: c_int,
    umin: f32,
    vmin: f32,
    wmin: f32,
    umax: f32,
    vmax: f32,
    wmax: f32,
) {
    // SAFETY: the caller passes three arrays of `n` floats, and a list.
    warning("c_tdttri", || unsafe {
        trail(
            u, v, w, n, imrk, radius, gap, rtri, mtri, ntri, irst, umin, vmin, wmin, umax, vmax,
            wmax,
        )
    });
}

fortran!(tdttri_, "TDTTRI", trail(
    u: *mut f32, v: *mut f32, w: *mut f32, n: c_int, imrk: c_int, radius: f32, gap: f32,
    rtri: *mut f32, mtri: c_int, ntri: *mut c_int, irst: c_int, umin: f32, vmin: f32, wmin: f32,
    umax: f32, vmax: f32, wmax: f32,
));

#[expect(clippy::too_many_arguments, reason = "TDPACK's own")]
unsafe fn trail(
    u: *mut f32,
    v: *mut f32,
    w: *mut f32,
    n: c_int,
    imrk: c_int,
    radius: f32,
    gap: f32,
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    irst: c_int,
    umin: f32,
    vmin: f32,
    wmin: f32,
    umax: f32,
    vmax: f32,
    wmax: f32,
) -> Outcome<()> {
    let bounds = Bounds { min: vec3(umin, vmin, wmin), max: vec3(umax, vmax, wmax) };
    let count = usize::try_from(n).unwrap_or(0);
    // SAFETY: the caller's promise.
    unsafe {
        let path = [slice(u, count, "u")?, slice(v, count, "v")?, slice(w, count, "w")?];
        with_list(rtri, mtri, ntri, move |list| {
            named(imrk, radius, irst, bounds)
                .map_or(Ok(()), |marker| surfaces::trail(list, &marker, path, gap))
        })
    }
}
