//! Surfaces from values on a grid: TDSTRI (heights) and TDITRI (an isosurface).

use std::ffi::c_int;

use super::fortran::fortran;
use super::list::with_list;
use crate::capi::support::boundary::{Outcome, warning};
use crate::capi::support::pointers::slice;
use crate::capi::support::threads::threads;
use crate::surfaces::{self, Field};

/// Appends the surface whose height at (u[i], v[j]) is w[j * lw1d + i], in the style `irst`: two
/// triangles for each cell, counterclockwise from above if `u` and `v` increase.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdstri(
    u: *mut f32,
    nu: c_int,
    v: *mut f32,
    nv: c_int,
    w: *mut f32,
    lw1d: c_int,
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    irst: c_int,
) {
    // SAFETY: the caller passes arrays of the sizes that it gives, and a list.
    warning("c_tdstri", || unsafe { height_field(u, nu, v, nv, w, lw1d, rtri, mtri, ntri, irst) });
}

fortran!(tdstri_, "TDSTRI", height_field(
    u: *mut f32, nu: c_int, v: *mut f32, nv: c_int, w: *mut f32, lw1d: c_int, rtri: *mut f32,
    mtri: c_int, ntri: *mut c_int, irst: c_int,
));

#[expect(clippy::too_many_arguments, reason = "TDPACK's own")]
unsafe fn height_field(
    u: *mut f32,
    nu: c_int,
    v: *mut f32,
    nv: c_int,
    w: *mut f32,
    lw1d: c_int,
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    irst: c_int,
) -> Outcome<()> {
    if nu < 2 || nv < 2 {
        return Ok(());
    }
    if lw1d < nu {
        return Err(format_args!("lw1d ({lw1d}) is less than nu ({nu})").into());
    }
    let [nu, nv, lw1d] = [nu, nv, lw1d].map(|count| count as usize);
    // SAFETY: the caller's promise.
    unsafe {
        let axes = [slice(u, nu, "u")?, slice(v, nv, "v")?];
        let heights = slice(w, (nv - 1) * lw1d + nu, "w")?;
        with_list(rtri, mtri, ntri, |list| {
            surfaces::height_field_in_parallel(list, axes, heights, lw1d, irst as f32, threads())
        })
    }
}

/// Appends the surface on which a field equals `fiso`, in the style `irst`. The field's value at
/// (u[i], v[j], w[k]) is f[(k * lf2d + j) * lf1d + i]; NaN counts as higher than `fiso`.
///
/// The surface has no cracks, and runs counterclockwise from the higher side if the axes increase.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tditri(
    u: *mut f32,
    nu: c_int,
    v: *mut f32,
    nv: c_int,
    w: *mut f32,
    nw: c_int,
    f: *mut f32,
    lf1d: c_int,
    lf2d: c_int,
    fiso: f32,
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    irst: c_int,
) {
    // SAFETY: the caller passes arrays of the sizes that it gives, and a list.
    warning("c_tditri", || unsafe {
        isosurface(u, nu, v, nv, w, nw, f, lf1d, lf2d, fiso, rtri, mtri, ntri, irst)
    });
}

fortran!(tditri_, "TDITRI", isosurface(
    u: *mut f32, nu: c_int, v: *mut f32, nv: c_int, w: *mut f32, nw: c_int, f: *mut f32,
    lf1d: c_int, lf2d: c_int, fiso: f32, rtri: *mut f32, mtri: c_int, ntri: *mut c_int,
    irst: c_int,
));

#[expect(clippy::too_many_arguments, reason = "TDPACK's own")]
unsafe fn isosurface(
    u: *mut f32,
    nu: c_int,
    v: *mut f32,
    nv: c_int,
    w: *mut f32,
    nw: c_int,
    f: *mut f32,
    lf1d: c_int,
    lf2d: c_int,
    fiso: f32,
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    irst: c_int,
) -> Outcome<()> {
    if nu < 2 || nv < 2 || nw < 2 {
        return Ok(());
    }
    if lf1d < nu || lf2d < nv {
        return Err(format_args!(
            "lf1d by lf2d ({lf1d} by {lf2d}) is less than nu by nv ({nu} by {nv})"
        )
        .into());
    }
    let [nu, nv, nw, row_length, rows] = [nu, nv, nw, lf1d, lf2d].map(|count| count as usize);
    let size = ((nw - 1) * rows + nv - 1).saturating_mul(row_length).saturating_add(nu);
    // SAFETY: the caller's promise.
    unsafe {
        let axes = [slice(u, nu, "u")?, slice(v, nv, "v")?, slice(w, nw, "w")?];
        let field = Field { axes, values: slice(f, size, "f")?, row_length, rows };
        with_list(rtri, mtri, ntri, |list| {
            surfaces::isosurface(list, &field, fiso, irst as f32, threads())
        })
    }
}
