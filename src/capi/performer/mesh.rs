//! The calls on a pfMesh, other than those that add faces.

use std::ffi::{c_int, c_void};
use std::ptr::{null_mut, with_exposed_provenance};

use super::mesh_state::{
    SharedMesh, edit_mesh, element_pointer, pfMesh, pfMeshFace, pfMeshVertex, read_mesh,
};
use super::notify::{warn_of_last_error, with_notify};
use super::registry::create;
use super::tokens::{
    PFM_EPSILON, PFM_VERTEX_GRID_SIZE, PFM_VERTEX_GRID_SIZE_X, PFM_VERTEX_GRID_SIZE_Z, PFNFY_PRINT,
};
use super::types::{count, pfBox, pfSphere, pfVec3, store, with_flags, writable_pointer};
use crate::base::memory;
use crate::capi::support::boundary::{Outcome, boundary};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::reference;
use crate::topology::{Error, Options};

fn unknown<T>(which: c_int) -> Outcome<T> {
    Err(format_args!("the token {which} is unknown").into())
}

/// The axes of the grid that the token `which` stands for.
fn grid_axes(which: c_int) -> Outcome<std::ops::Range<usize>> {
    match which {
        PFM_VERTEX_GRID_SIZE_X..=PFM_VERTEX_GRID_SIZE_Z => {
            let axis = (which - PFM_VERTEX_GRID_SIZE_X) as usize;
            Ok(axis..axis + 1)
        }
        PFM_VERTEX_GRID_SIZE => Ok(0..3),
        _ => unknown(which),
    }
}

/// A new, empty mesh, to be freed by pfDelete.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfNewMesh(arena: *mut c_void) -> *mut pfMesh {
    let _ = arena;
    with_notify("pfNewMesh", null_mut(), || create(SharedMesh::new()))
}

/// Sets the PFM_FLAG_ bits of `which` if `value` is not 0, and else clears them, for later adds.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshFlags(mesh: *mut pfMesh, which: c_int, value: c_int) {
    with_notify("pfMeshFlags", (), || {
        // SAFETY: the caller's promise.
        let mesh = unsafe { edit_mesh(mesh) }?.edit();
        let flags = with_flags(mesh.options().bits(), which, value);
        Ok(mesh.set_options(Options::from_bits_retain(flags))?)
    });
}

/// Returns those bits of `which` that are set in the mesh's flags.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshFlags(mesh: *mut pfMesh, which: c_int) -> c_int {
    with_notify("pfGetMeshFlags", 0, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { read_mesh(mesh) }?.options().bits() & which)
    })
}

/// Sets PFM_EPSILON or a grid size.
///
/// A later point joins the lowest-numbered vertex that is within the epsilon, at first 0, on every
/// axis. The grid sizes are kept, but change nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshVal(mesh: *mut pfMesh, which: c_int, val: f32) {
    with_notify("pfMeshVal", (), || {
        // SAFETY: the caller's promise.
        let mesh = unsafe { edit_mesh(mesh) }?;
        with_default_float_mode(|| match which {
            PFM_EPSILON => Ok(mesh.edit().set_epsilon(val)?),
            _ if !(0.0..f32::INFINITY).contains(&val) => {
                Err("the grid size is negative or not finite".into())
            }
            _ => grid_axes(which).map(|axes| mesh.grid_size[axes].fill(val)),
        })
    });
}

/// Stores PFM_EPSILON or a grid size in `val`. PFM_VERTEX_GRID_SIZE gives that along X.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshVal(mesh: *mut pfMesh, which: c_int, val: *mut f32) {
    with_notify("pfGetMeshVal", (), || {
        // SAFETY: the caller's promise.
        let mesh = unsafe { read_mesh(mesh) }?;
        let value = match which {
            PFM_EPSILON => mesh.vertices().epsilon(),
            _ => mesh.grid_size[grid_axes(which)?.start],
        };
        // SAFETY: the caller's promise.
        unsafe { store(val, value, "val") }
    });
}

/// A mesh has no attributes, so this always raises a warning.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshAttr(mesh: *mut pfMesh, which: c_int, attr: *mut c_void) {
    with_notify("pfMeshAttr", (), || {
        let _ = attr;
        // SAFETY: the caller's promise.
        unsafe { read_mesh(mesh) }.and_then(|_| unknown(which))
    });
}

/// A mesh has no attributes, so this always raises a warning.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshAttr(
    mesh: *mut pfMesh,
    which: c_int,
    attr: *mut *mut c_void,
) {
    with_notify("pfGetMeshAttr", (), || {
        let _ = attr;
        // SAFETY: the caller's promise.
        unsafe { read_mesh(mesh) }.and_then(|_| unknown(which))
    });
}

/// Gives the mesh `num` vertices. New ones are at the origin, with no neighbours.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshNumVertices(mesh: *mut pfMesh, num: c_int) {
    with_notify("pfMeshNumVertices", (), || {
        // SAFETY: the caller's promise.
        let mesh = unsafe { edit_mesh(mesh) }?.edit();
        with_default_float_mode(|| Ok(mesh.set_vertex_count(count(num)?)?))
    });
}

/// How many vertices the mesh has.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshNumVertices(mesh: *mut pfMesh) -> c_int {
    with_notify("pfGetMeshNumVertices", 0, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { read_mesh(mesh) }?.vertices().len() as c_int)
    })
}

/// Gives the mesh `num` faces. New ones have no corners.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshNumFaces(mesh: *mut pfMesh, num: c_int) {
    with_notify("pfMeshNumFaces", (), || {
        // SAFETY: the caller's promise.
        Ok(unsafe { edit_mesh(mesh) }?.edit().set_face_count(count(num)?)?)
    });
}

/// How many faces the mesh has.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshNumFaces(mesh: *mut pfMesh) -> c_int {
    with_notify("pfGetMeshNumFaces", 0, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { read_mesh(mesh) }?.faces().len() as c_int)
    })
}

/// Vertex `i`. The pointer stays valid as the mesh grows.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshVertex(mesh: *mut pfMesh, i: c_int) -> *mut pfMeshVertex {
    with_notify("pfGetMeshVertex", null_mut(), || {
        // SAFETY: the caller's promise.
        unsafe {
            read_mesh(mesh)?.vertices().checked(i as usize)?;
            element_pointer(mesh, i as usize)
        }
    })
}

/// The coordinates of vertex `i`, as from pfGetMeshVertexCoord.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshVertexCoords(mesh: *mut pfMesh, i: c_int) -> *mut pfVec3 {
    with_notify("pfGetMeshVertexCoords", null_mut(), || {
        // SAFETY: the caller's promise.
        Ok(writable_pointer(unsafe { read_mesh(mesh) }?.vertices().position(i as usize)?))
    })
}

/// The type of the edge from vertex `v` to vertex `v1`, or 0 if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshEdgeType(mesh: *mut pfMesh, v: c_int, v1: c_int) -> c_int {
    with_notify("pfGetMeshEdgeType", 0, || {
        // SAFETY: the caller's promise.
        let mesh = unsafe { read_mesh(mesh) }?;
        Ok(mesh.lent_slots.find(mesh.rings()?, v as usize, v1)?.map_or(0, |slot| slot.kind.into()))
    })
}

/// Face `t`. The pointer stays valid as the mesh grows.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshFace(mesh: *mut pfMesh, t: c_int) -> *mut pfMeshFace {
    with_notify("pfGetMeshFace", null_mut(), || {
        // SAFETY: the caller's promise.
        unsafe {
            read_mesh(mesh)?.faces().checked(t as usize)?;
            element_pointer(mesh, t as usize)
        }
    })
}

/// Stores the first three vertices of face `t`, with a PFNFY_PRINT warning if it is no triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshTriangle(
    mesh: *mut pfMesh,
    t: c_int,
    v1: *mut c_int,
    v2: *mut c_int,
    v3: *mut c_int,
) {
    let count = with_notify("pfGetMeshTriangle", 3, || {
        // SAFETY: the caller's promise.
        let faces = unsafe { read_mesh(mesh) }?.faces();
        let corners = faces.corners(t as usize)?;
        if v1.is_null() || v2.is_null() || v3.is_null() {
            return Err("v1, v2 or v3 is NULL".into());
        }
        if let [a, b, c, ..] = *corners {
            // SAFETY: the caller's promise, and none is NULL.
            unsafe { (*v1, *v2, *v3) = (a, b, c) };
        }
        Ok(corners.len())
    });
    if count != 3 {
        boundary("pfGetMeshTriangle", (), || {
            Err(format_args!("face {t} has {count} vertices, so is not a triangle").into())
        });
        warn_of_last_error(PFNFY_PRINT);
    }
}

/// Copies `b` into the mesh's box.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshBBox(mesh: *mut pfMesh, b: *mut pfBox) {
    with_notify("pfMeshBBox", (), || {
        // SAFETY: the caller's promise.
        let bounds = *unsafe { reference(b, "b") }?;
        // SAFETY: the caller's promise.
        let mesh = unsafe { edit_mesh(mesh) }?.edit();
        Ok(with_default_float_mode(|| mesh.set_bounds(bounds))?)
    });
}

/// The mesh's box. It starts empty, with min above max, and grows with each added vertex.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshBBox(mesh: *mut pfMesh) -> *mut pfBox {
    with_notify("pfGetMeshBBox", null_mut(), || {
        // SAFETY: the caller's promise.
        Ok(writable_pointer(unsafe { read_mesh(mesh) }?.lend_box()))
    })
}

/// Copies `b` into the grid's sphere, which is kept, but changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshGridBsphere(mesh: *mut pfMesh, b: *mut pfSphere) {
    with_notify("pfMeshGridBsphere", (), || {
        // SAFETY: the caller's promise.
        let sphere = *unsafe { reference(b, "b") }?;
        if !with_default_float_mode(|| {
            sphere.center.iter().all(|value| value.is_finite()) && sphere.radius.is_finite()
        }) {
            return Err(Error::NotFinite.into());
        }
        // SAFETY: the caller's promise.
        unsafe { edit_mesh(mesh) }?.grid_sphere = sphere;
        Ok(())
    });
}

/// The grid's sphere.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshGridBsphere(mesh: *mut pfMesh) -> *mut pfSphere {
    with_notify("pfGetMeshGridBsphere", null_mut(), || {
        // SAFETY: the caller's promise.
        Ok(writable_pointer(&unsafe { read_mesh(mesh) }?.grid_sphere))
    })
}

/// As pfMeshSplitVertices, for the vertices from `vbegin` up to but not including `vend`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshSplitVertex(mesh: *mut pfMesh, vbegin: c_int, vend: c_int) {
    with_notify("pfMeshSplitVertex", (), || {
        // SAFETY: the caller's promise.
        Ok(unsafe { edit_mesh(mesh) }?.edit().split(vbegin as usize..vend as usize)?)
    });
}

/// Turns each vertex with several loops of neighbours into one vertex for each loop.
///
/// The loop with the earliest corner keeps the index, and the others are appended. All get
/// PFMV_FLAG_VERTEX_SPLIT, and their next vertices form a circle.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshSplitVertices(mesh: *mut pfMesh) {
    with_notify("pfMeshSplitVertices", (), || {
        // SAFETY: the caller's promise.
        let mesh = unsafe { edit_mesh(mesh) }?.edit();
        Ok(mesh.split(0..mesh.vertices().len())?)
    });
}

/// Copies in the coordinates behind each vertex's pointer, and recomputes the box.
///
/// The CHANGED flags of vertices and faces then tell what this call moved. Nothing is welded.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshUpdateMesh(mesh: *mut pfMesh) {
    with_notify("pfMeshUpdateMesh", (), || {
        // SAFETY: the caller's promise.
        let vertices = unsafe { read_mesh(mesh) }?.vertices();
        // All are read first, because a caller's pointer may lead into the mesh itself.
        let mut positions = memory::with_capacity(vertices.len())?;
        positions.extend(vertices.iter().map(|vertex| {
            // SAFETY: the caller keeps the coordinates that a vertex points to alive.
            *unsafe { with_exposed_provenance::<pfVec3>(vertex.source).as_ref() }
                .unwrap_or(&vertex.position)
        }));
        // SAFETY: the caller's promise.
        let mesh = unsafe { edit_mesh(mesh) }?.edit();
        Ok(with_default_float_mode(|| mesh.update(&positions))?)
    });
}
