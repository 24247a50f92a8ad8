//! The caller's triangle list, and the routine that cuts it: TDCTRI.

use std::ffi::c_int;

use super::fortran::fortran;
use crate::capi::support::boundary::{Outcome, warning};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::{reference_mut, slice_mut};
use crate::surfaces::{self, Axis};
use crate::triangle_list::TriangleList;

/// Runs `edit` on the caller's list, inside `with_default_float_mode`, unless the list is full.
///
/// # Safety
/// `rtri` is NULL or holds `mtri` records, and `ntri` is NULL or points to an integer.
#[inline]
pub(super) unsafe fn with_list(
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    edit: impl Fn(&mut TriangleList) -> Result<(), surfaces::Error>,
) -> Outcome<()> {
    // SAFETY: the caller's promise.
    let ntri = unsafe { reference_mut(ntri, "ntri")? };
    if *ntri >= mtri || mtri <= 0 {
        return Ok(());
    }
    let used = usize::try_from(*ntri).map_err(|_| "ntri is negative")?;
    // SAFETY: the caller's promise.
    let records = unsafe { slice_mut(rtri.cast(), mtri as usize, "rtri")? };
    // Borrowed, since copying what was just stored would stall a small call.
    let edit = &edit;
    *ntri = with_default_float_mode(move || {
        let mut list = TriangleList::new(records, used);
        edit(&mut list).map(|()| list.triangles().len() as c_int)
    })?;
    Ok(())
}

/// Cuts the triangles that cross the plane where coordinate `iaxs` (1 U, 2 V, 3 W) is `rcut`, and
/// keeps the pieces on both sides. It stops when the list is full, with no area lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdctri(
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    iaxs: c_int,
    rcut: f32,
) {
    // SAFETY: the caller passes a list.
    warning("c_tdctri", || unsafe { cut(rtri, mtri, ntri, iaxs, rcut) });
}

fortran!(tdctri_, "TDCTRI", cut(rtri: *mut f32, mtri: c_int, ntri: *mut c_int, iaxs: c_int, rcut: f32));

#[inline]
unsafe fn cut(
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    iaxs: c_int,
    rcut: f32,
) -> Outcome<()> {
    let axis = match iaxs {
        1 => Axis::U,
        2 => Axis::V,
        3 => Axis::W,
        _ => return Ok(()),
    };
    let edit = |list: &mut TriangleList| {
        surfaces::cut(list, axis, rcut);
        Ok(())
    };
    // SAFETY: the caller's promise.
    unsafe { with_list(rtri, mtri, ntri, edit) }
}
