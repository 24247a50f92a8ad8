//! Reading primitives. Arrays last until the primitive is changed or destroyed.

use std::ffi::c_int;
use std::ptr;

use super::creation::attribute;
use super::table::{PRIMITIVES, lock_polygons};
use super::types::*;
use crate::capi::support::boundary::{Outcome, boundary, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::triangle_list::Room;
use crate::primitive::Primitive;

/// Returns an LI_PRIM_TYPE_ value, or 0 for a bad handle. A triangulated primitive is a MESH.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_type(prim: LtPrim) -> LtEnum {
    boundary("trireme_prim_type", 0, || Ok(PRIMITIVES.lock(prim)?.kind))
}

/// The number of vertices, or 0 for a bad handle. Triangulating only ever appends to them.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_vertex_count(prim: LtPrim) -> usize {
    boundary("trireme_prim_vertex_count", 0, || {
        Ok(PRIMITIVES.lock(prim)?.primitive.points().count())
    })
}

/// The number of polygons (triangles, once triangulated), or 0 for a bad handle.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_polygon_count(prim: LtPrim) -> usize {
    boundary("trireme_prim_polygon_count", 0, || {
        Ok(PRIMITIVES.lock(prim)?.primitive.polygons().count())
    })
}

/// The positions, as three doubles a vertex. NULL on error.
///
/// Like the other arrays, it lasts until the primitive is changed or destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_positions(prim: LtPrim) -> *const f64 {
    boundary("trireme_prim_positions", ptr::null(), || {
        positions(&mut PRIMITIVES.lock(prim)?.primitive)
    })
}

fn positions(primitive: &mut Primitive) -> Outcome<*const f64> {
    with_default_float_mode(|| Ok(primitive.positions()?.as_ptr().cast()))
}

/// The vertex indices of all the loops, end to end: three a triangle, once triangulated. NULL on error.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_indices(prim: LtPrim) -> *const u32 {
    boundary("trireme_prim_indices", ptr::null(), || {
        Ok(PRIMITIVES.lock(prim)?.primitive.indices()?.as_ptr())
    })
}

/// For each triangle, the index of the polygon that it came from when the primitive was created.
/// NULL on error.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_source_polygons(prim: LtPrim) -> *const u32 {
    boundary("trireme_prim_source_polygons", ptr::null(), || {
        Ok(PRIMITIVES.lock(prim)?.primitive.sources()?.as_ptr())
    })
}

/// The values of a property, vertex after vertex; NULL if the primitive has none, or on error.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_attribute(prim: LtPrim, prop: LtProp) -> *const f64 {
    boundary("trireme_prim_attribute", ptr::null(), || {
        let primitive = &mut PRIMITIVES.lock(prim)?.primitive;
        Ok(match attribute(prop)? {
            Some(attribute) => primitive.attribute(attribute).map_or(ptr::null(), <[f64]>::as_ptr),
            None => positions(primitive)?,
        })
    })
}

/// Appends the triangles to a TDPACK list, ten floats each with `style` last, and advances `*ntri`.
///
/// Fails, writing nothing, unless all polygons are triangles that fit in `mtri` records and in
/// float. Floats may not move a corner by over 1/1000 of the extent of them all: subtract the centre
/// from map coordinates. With `rtri` NULL it only adds their number to `*ntri`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_prim_append_tdpack(
    prim: LtPrim,
    rtri: *mut f32,
    mtri: c_int,
    ntri: *mut c_int,
    style: c_int,
) -> LtStatus {
    status("trireme_prim_append_tdpack", || {
        let primitive = &lock_polygons(prim)?.primitive;
        let polygons = primitive.polygons();
        if let Some(polygon) = polygons.iter().find(|polygon| polygon.loop_sizes != [3]) {
            return Err(format!("polygon {} is not a triangle", polygon.number).into());
        }
        // SAFETY: the caller passes a list of `mtri` records, and its count.
        let Some(room) = unsafe { Room::reserve(rtri, mtri, ntri, polygons.count()) }? else {
            return Ok(());
        };
        let corner = |vertex: u32| primitive.points().get(vertex);
        with_default_float_mode(|| {
            room.fill(
                polygons
                    .iter()
                    .map(|triangle| [0, 1, 2].map(|k| corner(triangle.corners.vertex(k)))),
                style,
            )
        })
    })
}
