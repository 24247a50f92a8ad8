//! Our own calls on a pfMesh.

use std::ffi::c_int;

use super::adding::add;
use super::mesh_state::pfMesh;
use super::notify::with_notify;
use super::types::{pfGeoState, pfMatrix, trireme_prim};
use crate::capi::lightworks::table::lock_polygons;
use crate::capi::support::status::{TRIREME_ERROR, TRIREME_OK, trireme_status};

/// Adds the polygons of a LightWorks polygon or mesh, which is not changed, as pfMeshAddFace would.
///
/// A polygon with several loops is added as its triangles. Coordinates are rounded to floats, and
/// UVs become texture coordinates. The new vertices have no coordinate pointer. On an error it
/// raises a notice, adds nothing and returns TRIREME_ERROR.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn trireme_pfmesh_add_prim(
    mesh: *mut pfMesh,
    prim: trireme_prim,
    xform: *mut pfMatrix,
    part: c_int,
    gstate: *mut pfGeoState,
) -> trireme_status {
    with_notify("trireme_pfmesh_add_prim", TRIREME_ERROR, || {
        let primitive = &lock_polygons(prim)?.primitive;
        // SAFETY: the caller's promise.
        unsafe { add(mesh, xform, part, gstate, |batch| batch.add_polygons(primitive)) }?;
        Ok(TRIREME_OK)
    })
}
