//! TDSORT and TDOTRI.

use std::ffi::c_int;

use super::common::{camera, tdcom1_};
use super::fortran::fortran;
use crate::capi::support::boundary::{Outcome, warning};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::{reference_mut, slice, slice_mut};
use crate::capi::support::threads::threads;
use crate::depth;
use crate::depth::distance::{self, First};
use crate::triangle_list::{Triangle, TriangleList};

/// Fills `iwrk` with the indices, from 1, that put the `nwrk` values of `rwrk` in ascending order if
/// `iord` is 0, else in descending order. Ties stay in index order, and NaNs come last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdsort(rwrk: *mut f32, nwrk: c_int, iord: c_int, iwrk: *mut c_int) {
    // SAFETY: the caller passes arrays of `nwrk` items.
    warning("c_tdsort", || unsafe { sort(rwrk, nwrk, iord, iwrk) });
}

/// Fills `itwk` with the indices, from 1, of the list's triangles in the order to paint them in.
/// `itwk` holds `mtri` integers, and `rtwk` twice as many floats.
///
/// If `iord` is 0, the order is by the squared distance from the eye to each centroid, which is left
/// in `rtwk`. If it is negative, the order is by that to the farthest corner, and that to the nearest
/// is left from `rtwk[mtri]` on.
///
/// If `iord` is positive, the order is exact: along every ray from the eye, the nearer triangle comes
/// later. Triangles that cross, or hide one another in a cycle, are cut, and `*ntri` grows. If those
/// cuts would fill the list, crossings shallower than 0.0002 of the window's width are left uncut, as
/// NCAR leaves them. If `*ntri` still reaches `mtri`, no area is lost but the order may be wrong.
/// Styles become whole and not negative.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdotri(
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    rtwk: *mut f32,
    itwk: *mut c_int,
    iord: c_int,
) {
    // SAFETY: the caller passes a list and its workspaces.
    warning("c_tdotri", || unsafe { order(rtri, mtri, ntri, rtwk, itwk, iord) });
}

fortran!(tdsort_, "TDSORT", sort(rwrk: *mut f32, nwrk: c_int, iord: c_int, iwrk: *mut c_int));
fortran!(tdotri_, "TDOTRI", order(
    rtri: *mut f32, mtri: c_int, ntri: *mut c_int, rtwk: *mut f32, itwk: *mut c_int, iord: c_int,
));

unsafe fn sort(rwrk: *mut f32, nwrk: c_int, iord: c_int, iwrk: *mut c_int) -> Outcome<()> {
    let count = nwrk.max(0) as usize;
    // SAFETY: the caller's promise.
    let (values, order) =
        unsafe { (slice(rwrk, count, "rwrk")?, slice_mut(iwrk.cast(), count, "iwrk")?) };
    let first = if iord == 0 { First::Least } else { First::Greatest };
    number_from_one(with_default_float_mode(|| distance::by_value(values, first, order)), order)
}

unsafe fn order(
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    rtwk: *mut f32,
    itwk: *mut c_int,
    iord: c_int,
) -> Outcome<()> {
    super::ncar::trace_tdotri();
    // SAFETY: the caller's promise.
    let ntri = unsafe { reference_mut(ntri, "ntri")? };
    if *ntri <= 0 || mtri <= 0 {
        return Ok(());
    }
    if *ntri > mtri {
        return Err(format_args!("ntri ({ntri}) is more than mtri ({mtri})").into());
    }
    let (count, capacity) = (*ntri as usize, mtri as usize);
    // SAFETY: the caller's promise.
    let (records, order): (&mut [Triangle], _) = unsafe {
        (slice_mut(rtri.cast(), capacity, "rtri")?, slice_mut(itwk.cast(), capacity, "itwk")?)
    };
    if iord > 0 {
        let mut list = TriangleList::new(records, count);
        let outcome = with_default_float_mode(|| {
            depth::exactly_or_within(
                &mut list,
                &camera(),
                tolerance_of_the_original(),
                order,
                threads(),
            )?;
            list.records[..list.used].iter_mut().for_each(make_style_whole);
            Ok::<(), depth::Error>(())
        });
        *ntri = list.used as c_int;
        return number_from_one(outcome, &mut order[..list.used]);
    }
    // SAFETY: the caller's promise.
    let workspace =
        unsafe { slice_mut(rtwk, if iord < 0 { capacity + count } else { count }, "rtwk")? };
    let (keys, rest) = workspace.split_at_mut(count);
    let outcome = with_default_float_mode(|| {
        let (records, eye) = (&records[..count], camera().eye);
        if iord < 0 {
            distance::to_corners(records, eye, [keys, &mut rest[capacity - count..]], threads());
        } else {
            distance::to_centroids(records, eye, keys, threads());
        }
        distance::by_value(keys, First::Greatest, order)
    });
    number_from_one(outcome, &mut order[..count])
}

/// The distance within which NCAR's TDOTRI takes surfaces to touch: 0.0002 of the window's width.
fn tolerance_of_the_original() -> f64 {
    // SAFETY: any bits are a view, and no other thread is changing the block.
    let (window, pose, field_of_view) =
        unsafe { (tdcom1_.window, tdcom1_.pose, tdcom1_.field_of_view) };
    let width = (f64::from(window.right) - f64::from(window.left)).abs();
    // With SET off the window is left from an earlier view, and may dwarf the whole scene.
    let limit = 10.0 * pose.width_of_view(field_of_view).abs();
    if width.is_finite() { 0.0002 * width.min(limit) } else { 0.0 }
}

/// Makes the style trunc(|style|).
fn make_style_whole(triangle: &mut Triangle) {
    // Most styles are whole already, and then the record is only read.
    if (triangle.style as u16 as f32).to_bits() != triangle.style.to_bits() {
        triangle.style = triangle.style.abs().trunc();
    }
}

/// Turns `order` into indices from 1. After a failure they are 1, 2, 3 and so on, since the caller has
/// no status to check and will use them.
fn number_from_one(outcome: Result<(), impl std::fmt::Display>, order: &mut [u32]) -> Outcome<()> {
    match outcome {
        Ok(()) => order.iter_mut().for_each(|index| *index += 1),
        Err(_) => order.iter_mut().zip(1..).for_each(|(index, own)| *index = own),
    }
    Ok(outcome?)
}
