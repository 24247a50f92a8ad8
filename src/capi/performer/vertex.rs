//! The calls on a pfMeshVertex.

use std::ffi::c_int;
use std::ptr::{null_mut, with_exposed_provenance_mut};

use super::notify::noticing;
use super::shared::{edit_vertex, read_vertex};
use super::types::{count, lent, pfMeshVertex, pfMeshVertexNeighbor, pfVec3, switched};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::reference;
use crate::topology::{Error, Rings, Slot};

/// The body of the export `call`, which `read`s the ring of `vertex`.
///
/// It is tried first without a boundary, which would cost as much as the read does. So `read`
/// must not panic, and is run again if it fails.
///
/// # Safety
/// As for [`read_vertex`].
#[inline(always)]
unsafe fn reading_ring<T>(
    call: &str,
    vertex: *const pfMeshVertex,
    failed: T,
    read: impl Fn(&Rings, usize) -> Result<T, Error>,
) -> T {
    // SAFETY: the caller's promise.
    let found = move || unsafe { read_vertex(vertex) };
    if !vertex.is_null()
        && let Ok((mesh, vertex)) = found()
        && let Some(Ok(value)) = mesh.finished_rings().map(|rings| read(rings, vertex.index()))
    {
        return value;
    }
    out_of_line(move || {
        noticing(call, failed, || {
            found().and_then(|(mesh, at)| Ok(read(mesh.rings()?, at.index())?))
        })
    })
}

#[cold]
#[inline(never)]
fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// The slot that a `turn` from the one naming `v1` leads to, or NULL if none names it.
#[inline(always)]
fn turned(
    rings: &Rings,
    vertex: usize,
    v1: c_int,
    turn: impl Fn(&Slot) -> i16,
) -> Result<*mut Slot, Error> {
    let Some(slot) = rings.find(vertex, v1)? else { return Ok(null_mut()) };
    rings.lend(vertex, turn(slot) as usize).map(lent)
}

/// Moves the vertex to `v`. It is not welded to any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshVertexCoord(vertex: *mut pfMeshVertex, v: *mut pfVec3) {
    noticing("pfMeshVertexCoord", (), || {
        // SAFETY: the caller's promise.
        let position = *unsafe { reference(v, "v") }?;
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_vertex(vertex) }?;
        Ok(with_default_float_mode(|| mesh.set_position(index, position))?)
    });
}

/// The vertex's own coordinates. The pointer stays valid as the mesh grows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshVertexCoord(vertex: *mut pfMeshVertex) -> *mut pfVec3 {
    noticing("pfGetMeshVertexCoord", null_mut(), || {
        // SAFETY: the caller's promise.
        let (mesh, vertex) = unsafe { read_vertex(vertex) }?;
        mesh.vertices().lend(vertex.index());
        Ok(lent(&vertex.position))
    })
}

/// Sets where pfMeshUpdateMesh reads the vertex's coordinates; NULL for nowhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshVertexCoordPtr(vertex: *mut pfMeshVertex, v: *mut pfVec3) {
    noticing("pfMeshVertexCoordPtr", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_vertex(vertex) }?;
        Ok(mesh.set_source(index, v.expose_provenance())?)
    });
}

/// Where pfMeshUpdateMesh reads the vertex's coordinates: at first the point that made the vertex,
/// or NULL if that was transformed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshVertexCoordPtr(vertex: *mut pfMeshVertex) -> *mut pfVec3 {
    noticing("pfGetMeshVertexCoordPtr", null_mut(), || {
        // SAFETY: the caller's promise.
        Ok(with_exposed_provenance_mut(unsafe { reference(vertex, "vertex") }?.source))
    })
}

/// Sets what pfGetMeshVertexNextVertex returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshVertexNextVertex(vertex: *mut pfMeshVertex, v: c_int) {
    noticing("pfMeshVertexNextVertex", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_vertex(vertex) }?;
        Ok(mesh.set_next_copy(index, v)?)
    });
}

/// The next in the circle of vertices that were split from one, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshVertexNextVertex(vertex: *mut pfMeshVertex) -> c_int {
    noticing("pfGetMeshVertexNextVertex", -1, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { reference(vertex, "vertex") }?.next_copy)
    })
}

/// Gives the vertex `n` slots, at most 32767. New ones are zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshVertexNumNeighbors(vertex: *mut pfMeshVertex, n: c_int) {
    noticing("pfMeshVertexNumNeighbors", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_vertex(vertex) }?;
        Ok(mesh.set_degree(index, count(n)?)?)
    });
}

/// How many slots the vertex has: one for each edge that leaves it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshVertexNumNeighbors(vertex: *mut pfMeshVertex) -> c_int {
    let read = move |rings: &Rings, at| Ok(rings.degree(at)? as c_int);
    // SAFETY: the caller's promise.
    unsafe { reading_ring("pfGetMeshVertexNumNeighbors", vertex, 0, read) }
}

/// Copies `n` into slot `i`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshVertexSetNeighbor(
    vertex: *mut pfMeshVertex,
    i: c_int,
    n: *mut pfMeshVertexNeighbor,
) {
    noticing("pfMeshVertexSetNeighbor", (), || {
        // SAFETY: the caller's promise.
        let slot = *unsafe { reference(n, "n") }?;
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_vertex(vertex) }?;
        Ok(mesh.set_slot(index, i as usize, slot)?)
    });
}

/// Slot `i`. The pointer is valid until this vertex's ring changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshVertexNeighbor(
    vertex: *mut pfMeshVertex,
    i: c_int,
) -> *mut pfMeshVertexNeighbor {
    let read = move |rings: &Rings, at| rings.lend(at, i as usize).map(lent);
    // SAFETY: the caller's promise.
    unsafe { reading_ring("pfGetMeshVertexNeighbor", vertex, null_mut(), read) }
}

/// The slot one turn clockwise from the edge to mesh vertex `v1`; NULL if there is no such edge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfPreviousNeighborMeshVertex(
    vertex: *mut pfMeshVertex,
    v1: c_int,
) -> *mut pfMeshVertexNeighbor {
    let read = move |rings: &Rings, at| turned(rings, at, v1, |slot| slot.previous);
    // SAFETY: the caller's promise.
    unsafe { reading_ring("pfPreviousNeighborMeshVertex", vertex, null_mut(), read) }
}

/// The number of that slot, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfPreviousNeighborIndexMeshVertex(
    vertex: *mut pfMeshVertex,
    v1: c_int,
) -> c_int {
    let read =
        move |rings: &Rings, at| Ok(rings.find(at, v1)?.map_or(-1, |slot| slot.previous.into()));
    // SAFETY: the caller's promise.
    unsafe { reading_ring("pfPreviousNeighborIndexMeshVertex", vertex, -1, read) }
}

/// The slot one turn counter-clockwise from the edge to mesh vertex `v1`; NULL if there is no such edge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfNextNeighborMeshVertex(
    vertex: *mut pfMeshVertex,
    v1: c_int,
) -> *mut pfMeshVertexNeighbor {
    let read = move |rings: &Rings, at| turned(rings, at, v1, |slot| slot.next);
    // SAFETY: the caller's promise.
    unsafe { reading_ring("pfNextNeighborMeshVertex", vertex, null_mut(), read) }
}

/// The number of that slot, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfNextNeighborIndexMeshVertex(
    vertex: *mut pfMeshVertex,
    v1: c_int,
) -> c_int {
    let read = move |rings: &Rings, at| Ok(rings.find(at, v1)?.map_or(-1, |slot| slot.next.into()));
    // SAFETY: the caller's promise.
    unsafe { reading_ring("pfNextNeighborIndexMeshVertex", vertex, -1, read) }
}

/// Sets the PFMV_FLAG_ bits of `which` if `value` is not 0, and else clears them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfFlagsMeshVertex(vertex: *mut pfMeshVertex, which: c_int, value: c_int) {
    noticing("pfFlagsMeshVertex", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_vertex(vertex) }?;
        Ok(mesh.vertex_flags_mut(index).map(|flags| *flags = switched(*flags, which, value))?)
    });
}

/// Those bits of `which` that are set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshVertexFlags(vertex: *mut pfMeshVertex, which: c_int) -> c_int {
    noticing("pfGetMeshVertexFlags", 0, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { reference(vertex, "vertex") }?.flags & which)
    })
}
