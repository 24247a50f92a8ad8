//! The calls on a pfMeshVertex.

use std::ffi::c_int;
use std::ptr::{null_mut, with_exposed_provenance_mut};

use super::lent_slots::LentSlots;
use super::mesh_state::{edit_element, pfMeshVertex, read_element, read_vertex};
use super::notify::with_notify;
use super::types::{count, pfMeshVertexNeighbor, pfVec3, with_flags, writable_pointer};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::reference;
use crate::topology::{Error, Rings, Slot};

/// The body of the export `call`, which passes the linked rings, their lent slots and the index of
/// `vertex` to `read`.
///
/// # Safety
/// As for [`read_element`].
#[inline]
unsafe fn with_ring<T>(
    call: &str,
    vertex: *const pfMeshVertex,
    failed: T,
    read: impl FnOnce(&Rings, &LentSlots, usize) -> Result<T, Error>,
) -> T {
    with_notify(call, failed, || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { read_element(vertex, "vertex") }?;
        Ok(read(mesh.rings()?, &mesh.lent_slots, index)?)
    })
}

/// The slot that a `turn` from the one naming `v1` leads to, or NULL if none names it.
#[inline]
fn adjacent_slot(
    rings: &Rings,
    lent: &LentSlots,
    vertex: usize,
    v1: c_int,
    turn: impl Fn(&Slot) -> i16,
) -> Result<*mut Slot, Error> {
    let Some(slot) = lent.find(rings, vertex, v1)? else { return Ok(null_mut()) };
    lent.lend(rings, vertex, turn(slot) as usize)
}

/// Moves the vertex to `v`. It is not welded to any other.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshVertexCoord(vertex: *mut pfMeshVertex, v: *mut pfVec3) {
    with_notify("pfMeshVertexCoord", (), || {
        // SAFETY: the caller's promise.
        let position = *unsafe { reference(v, "v") }?;
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(vertex, "vertex") }?;
        Ok(with_default_float_mode(|| mesh.set_position(index, position))?)
    });
}

/// The vertex's own coordinates. The pointer stays valid as the mesh grows.
///
/// Welding does not see a write through it until it is passed to pfMeshVertexCoord.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshVertexCoord(vertex: *mut pfMeshVertex) -> *mut pfVec3 {
    with_notify("pfGetMeshVertexCoord", null_mut(), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { read_element(vertex, "vertex") }?;
        Ok(writable_pointer(mesh.vertices().position(index)?))
    })
}

/// Sets where pfMeshUpdateMesh reads the vertex's coordinates; NULL for nowhere.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshVertexCoordPtr(vertex: *mut pfMeshVertex, v: *mut pfVec3) {
    with_notify("pfMeshVertexCoordPtr", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(vertex, "vertex") }?;
        Ok(mesh.set_source(index, v.expose_provenance())?)
    });
}

/// Where pfMeshUpdateMesh reads the vertex's coordinates: at first the point that made the vertex,
/// or NULL if that was transformed.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshVertexCoordPtr(vertex: *mut pfMeshVertex) -> *mut pfVec3 {
    with_notify("pfGetMeshVertexCoordPtr", null_mut(), || {
        // SAFETY: the caller's promise.
        Ok(with_exposed_provenance_mut(unsafe { read_vertex(vertex) }?.source))
    })
}

/// Sets the next vertex in the circular list of those split from the same one; -1 for none.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshVertexNextVertex(vertex: *mut pfMeshVertex, v: c_int) {
    with_notify("pfMeshVertexNextVertex", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(vertex, "vertex") }?;
        Ok(mesh.set_next_copy(index, v)?)
    });
}

/// The next vertex in the circular list of those split from the same one, or -1 if it is not split.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshVertexNextVertex(vertex: *mut pfMeshVertex) -> c_int {
    with_notify("pfGetMeshVertexNextVertex", -1, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { read_vertex(vertex) }?.next_copy)
    })
}

/// Gives the vertex `n` neighbour slots, at most 32767. New ones are zero.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshVertexNumNeighbors(vertex: *mut pfMeshVertex, n: c_int) {
    with_notify("pfMeshVertexNumNeighbors", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(vertex, "vertex") }?;
        Ok(mesh.set_degree(index, count(n)?)?)
    });
}

/// How many slots the vertex has: one for each edge that leaves it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshVertexNumNeighbors(vertex: *mut pfMeshVertex) -> c_int {
    let read = move |rings: &Rings, _: &LentSlots, at| Ok(rings.degree(at)? as c_int);
    // SAFETY: the caller's promise.
    unsafe { with_ring("pfGetMeshVertexNumNeighbors", vertex, 0, read) }
}

/// Copies `n` into slot `i`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshVertexSetNeighbor(
    vertex: *mut pfMeshVertex,
    i: c_int,
    n: *mut pfMeshVertexNeighbor,
) {
    with_notify("pfMeshVertexSetNeighbor", (), || {
        // SAFETY: the caller's promise.
        let slot = *unsafe { reference(n, "n") }?;
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(vertex, "vertex") }?;
        Ok(mesh.set_slot(index, i as usize, slot)?)
    });
}

/// Slot `i`. The pointer is valid until this vertex's ring changes.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshVertexNeighbor(
    vertex: *mut pfMeshVertex,
    i: c_int,
) -> *mut pfMeshVertexNeighbor {
    let read = move |rings: &Rings, lent: &LentSlots, at| lent.lend(rings, at, i as usize);
    // SAFETY: the caller's promise.
    unsafe { with_ring("pfGetMeshVertexNeighbor", vertex, null_mut(), read) }
}

/// The slot one turn clockwise from the edge to mesh vertex `v1`; NULL if there is no such edge.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfPreviousNeighborMeshVertex(
    vertex: *mut pfMeshVertex,
    v1: c_int,
) -> *mut pfMeshVertexNeighbor {
    let read = move |rings: &Rings, lent: &LentSlots, at| {
        adjacent_slot(rings, lent, at, v1, |slot| slot.previous)
    };
    // SAFETY: the caller's promise.
    unsafe { with_ring("pfPreviousNeighborMeshVertex", vertex, null_mut(), read) }
}

/// The number of the slot that pfPreviousNeighborMeshVertex gives, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfPreviousNeighborIndexMeshVertex(
    vertex: *mut pfMeshVertex,
    v1: c_int,
) -> c_int {
    let read = move |rings: &Rings, lent: &LentSlots, at| {
        Ok(lent.find(rings, at, v1)?.map_or(-1, |slot| slot.previous.into()))
    };
    // SAFETY: the caller's promise.
    unsafe { with_ring("pfPreviousNeighborIndexMeshVertex", vertex, -1, read) }
}

/// The slot one turn counter-clockwise from the edge to mesh vertex `v1`; NULL if there is no such edge.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfNextNeighborMeshVertex(
    vertex: *mut pfMeshVertex,
    v1: c_int,
) -> *mut pfMeshVertexNeighbor {
    let read = move |rings: &Rings, lent: &LentSlots, at| {
        adjacent_slot(rings, lent, at, v1, |slot| slot.next)
    };
    // SAFETY: the caller's promise.
    unsafe { with_ring("pfNextNeighborMeshVertex", vertex, null_mut(), read) }
}

/// The number of the slot that pfNextNeighborMeshVertex gives, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfNextNeighborIndexMeshVertex(
    vertex: *mut pfMeshVertex,
    v1: c_int,
) -> c_int {
    let read = move |rings: &Rings, lent: &LentSlots, at| {
        Ok(lent.find(rings, at, v1)?.map_or(-1, |slot| slot.next.into()))
    };
    // SAFETY: the caller's promise.
    unsafe { with_ring("pfNextNeighborIndexMeshVertex", vertex, -1, read) }
}

/// Sets the PFMV_FLAG_ bits of `which` if `value` is not 0, and else clears them.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfFlagsMeshVertex(
    vertex: *mut pfMeshVertex,
    which: c_int,
    value: c_int,
) {
    with_notify("pfFlagsMeshVertex", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(vertex, "vertex") }?;
        Ok(mesh.vertex_flags_mut(index).map(|flags| *flags = with_flags(*flags, which, value))?)
    });
}

/// Returns those bits of `which` that are set in the vertex's flags.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshVertexFlags(
    vertex: *mut pfMeshVertex,
    which: c_int,
) -> c_int {
    with_notify("pfGetMeshVertexFlags", 0, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { read_vertex(vertex) }?.flags & which)
    })
}
