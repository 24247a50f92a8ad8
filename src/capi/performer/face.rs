//! The calls on a pfMeshFace.

use std::ffi::c_int;
use std::ptr::{null_mut, with_exposed_provenance_mut};

use super::notify::noticing;
use super::shared::{edit_face, read_face};
use super::types::{count, lent, pfGeoState, pfMeshFace, pfVec2, switched};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::{reference, slice, slice_mut};
use crate::topology::Style;

/// Sets the face's part. Edges that already have two faces keep their type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshFacePart(face: *mut pfMeshFace, p: c_int) {
    noticing("pfMeshFacePart", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_face(face) }?;
        Ok(mesh.set_style(index, Style { part: p, ..mesh.faces().get(index)?.style })?)
    });
}

/// The face's part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshFacePart(face: *mut pfMeshFace) -> c_int {
    noticing("pfGetMeshFacePart", -1, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { reference(face, "face") }?.style.part)
    })
}

/// Sets the face's geostate, which may be NULL. The mesh takes no reference to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshFaceGState(face: *mut pfMeshFace, g: *mut pfGeoState) {
    noticing("pfMeshFaceGState", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_face(face) }?;
        let material = g.expose_provenance();
        Ok(mesh.set_style(index, Style { material, ..mesh.faces().get(index)?.style })?)
    });
}

/// The face's geostate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshFaceGState(face: *mut pfMeshFace) -> *mut pfGeoState {
    noticing("pfGetMeshFaceGState", null_mut(), || {
        // SAFETY: the caller's promise.
        Ok(with_exposed_provenance_mut(unsafe { reference(face, "face") }?.style.material))
    })
}

/// Gives the face `n` corners. New ones are vertex 0, with texture coordinates (0, 0).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshFaceNumVerts(face: *mut pfMeshFace, n: c_int) {
    noticing("pfMeshFaceNumVerts", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_face(face) }?;
        Ok(mesh.set_corner_count(index, count(n)?).map(drop)?)
    });
}

/// How many corners the face has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshFaceNumVerts(face: *mut pfMeshFace) -> c_int {
    noticing("pfGetMeshFaceNumVerts", 0, || {
        // SAFETY: the caller's promise.
        let (faces, face) = unsafe { read_face(face) }?;
        Ok(faces.corners(face).len() as c_int)
    })
}

/// Makes corner `i` mesh vertex `v`. No ring changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshFaceVertex(face: *mut pfMeshFace, i: c_int, v: c_int) {
    noticing("pfMeshFaceVertex", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_face(face) }?;
        Ok(mesh.set_corner(index, i as usize, v)?)
    });
}

/// The mesh vertex at corner `i`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshFaceVertex(face: *mut pfMeshFace, i: c_int) -> c_int {
    noticing("pfGetMeshFaceVertex", -1, || {
        // SAFETY: the caller's promise.
        let (faces, face) = unsafe { read_face(face) }?;
        Ok(faces.corner(face, i as usize)?)
    })
}

/// Sets the texture coordinates at corner `i`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshFaceTexCoord(face: *mut pfMeshFace, i: c_int, v: *mut pfVec2) {
    noticing("pfMeshFaceTexCoord", (), || {
        // SAFETY: the caller's promise.
        let texture = *unsafe { reference(v, "v") }?;
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_face(face) }?;
        Ok(with_default_float_mode(|| mesh.set_texture(index, i as usize, texture))?)
    });
}

/// The texture coordinates at corner `i`. The pointer is valid until the face gains corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshFaceTexCoord(face: *mut pfMeshFace, i: c_int) -> *mut pfVec2 {
    noticing("pfGetMeshFaceTexCoord", null_mut(), || {
        // SAFETY: the caller's promise.
        let (faces, face) = unsafe { read_face(face) }?;
        Ok(lent(faces.texture(face, i as usize)?))
    })
}

/// Makes the face's corners the `n` mesh vertices of `v`. No ring changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshFaceVerts(face: *mut pfMeshFace, v: *mut c_int, n: c_int) {
    noticing("pfMeshFaceVerts", (), || {
        // SAFETY: the caller's promise.
        let corners = unsafe { slice(v, count(n)?, "v") }?;
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_face(face) }?;
        mesh.set_corner_count(index, corners.len())?.copy_from_slice(corners);
        Ok(())
    });
}

/// Copies the face's mesh vertices into `v`, and returns how many it has.
///
/// If that is more than `size`, it copies only `size` and raises a warning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshFaceVerts(
    face: *mut pfMeshFace,
    v: *mut c_int,
    size: c_int,
) -> c_int {
    let mut full = 0;
    noticing("pfGetMeshFaceVerts", (), || {
        // SAFETY: the caller's promise.
        let ((faces, face), room) = unsafe { (read_face(face)?, slice_mut(v, count(size)?, "v")?) };
        let corners = faces.corners(face);
        room.iter_mut().zip(corners).for_each(|(copy, &corner)| *copy = corner);
        full = corners.len() as c_int;
        if size < full {
            return Err(format_args!("the face has {full} vertices, but size is {size}").into());
        }
        Ok(())
    });
    full
}

/// Sets the PFMF_FLAG_ bits of `which` if `value` is not 0, and else clears them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfMeshFaceFlags(face: *mut pfMeshFace, which: c_int, value: c_int) {
    noticing("pfMeshFaceFlags", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_face(face) }?;
        Ok(mesh.face_flags_mut(index).map(|flags| *flags = switched(*flags, which, value))?)
    });
}

/// Those bits of `which` that are set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetMeshFaceFlags(face: *mut pfMeshFace, which: c_int) -> c_int {
    noticing("pfGetMeshFaceFlags", 0, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { reference(face, "face") }?.flags & which)
    })
}
