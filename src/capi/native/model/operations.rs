//! Simplify, flatten, and the bridge to TDPACK.

use std::ffi::c_int;

use super::constants::TRIREME_SIMPLIFY_ALL;
use super::handles::{borrowed, creating, trireme_model};
use crate::capi::support::boundary::{Failure, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::status::trireme_status;
use crate::capi::support::threads::threads;
use crate::capi::support::triangle_list::Room;
use crate::model::{Model, SimplifyFlags};

/// Tidies a hierarchy in place, by the TRIREME_SIMPLIFY_ bits in `flags`. It touches no vertex.
///
/// What each node draws, and where, stays the same, even for a node that is joined to its parent;
/// only the order of draws may change. A second call changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_simplify(
    model: *mut trireme_model,
    flags: u32,
) -> trireme_status {
    status("trireme_model_simplify", || {
        // SAFETY: the caller passes a live handle, or NULL.
        let model = unsafe { borrowed::<Model>(model) }?;
        let flags = SimplifyFlags::from_bits(flags).ok_or_else(|| {
            Failure::from(format_args!("flags {flags} are above {TRIREME_SIMPLIFY_ALL}"))
        })?;
        Ok(with_default_float_mode(|| model.simplify(flags))?)
    })
}

/// Makes a model with the same name, flags and unit that draws the same, with every instance baked
/// into one indexed list for each distinct material, flags, layer, kind of primitive and set of
/// vertex attributes. `model` stays as it is.
///
/// A descendant with flags is not baked: it becomes a child of the result. A GROUP gives a shallow
/// copy. Fails if the result would have more than 2^31 - 1 corners or edges.
///
/// Parts that lie so far from the origin that floats would distort them are baked about a point near
/// them. They go to the result's first children, one for each such point, whose edges keep the
/// offsets in doubles. So draw the result's children as well as its parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_flatten(model: *const trireme_model) -> *mut trireme_model {
    creating("trireme_model_flatten", || {
        // SAFETY: the caller passes a live handle, or NULL.
        Ok(unsafe { borrowed::<Model>(model) }?.flatten(threads())?)
    })
}

/// Appends each triangle that `model` draws to the TDPACK list `rtri`, as ten floats: three corners
/// in the model's space, then `style`. Nothing in or under a GROUP is drawn.
///
/// `*ntri` is the count before and after, and `mtri` the capacity. With `rtri` NULL, it only adds
/// their number to `*ntri`. The call fails and writes nothing if the triangles do not all fit, or if
/// floats would move a corner by over 1/1000 of the extent of them all. To draw a model at map
/// coordinates, make it the child of another, by an edge that subtracts its centre.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_append_tdpack(
    model: *const trireme_model,
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    style: c_int,
) -> trireme_status {
    status("trireme_model_append_tdpack", || {
        with_default_float_mode(|| {
            // SAFETY: the caller passes a live handle, or NULL.
            let triangles = unsafe { borrowed::<Model>(model) }?.triangles()?;
            // SAFETY: the caller passes `mtri` records and their count, or NULLs.
            let room = unsafe { Room::reserve(rtri, mtri, ntri, triangles.count()) }?;
            room.map_or(Ok(()), |room| room.fill(triangles.to_vec()?.iter().copied(), style))
        })
    })
}
