//! The calls on a pfMeshFace.

use std::ffi::c_int;
use std::ptr::{null_mut, with_exposed_provenance_mut};

use super::mesh_state::{edit_element, pfMeshFace, read_face};
use super::notify::with_notify;
use super::types::{count, pfGeoState, pfVec2, with_flags, writable_pointer};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::{reference, slice, slice_mut};
use crate::topology::Style;

/// Sets the face's part. Edges that already have two faces keep their type.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshFacePart(face: *mut pfMeshFace, p: c_int) {
    with_notify("pfMeshFacePart", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(face, "face") }?;
        Ok(mesh.set_style(index, Style { part: p, ..mesh.faces().style(index)? })?)
    });
}

/// The face's part.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshFacePart(face: *mut pfMeshFace) -> c_int {
    with_notify("pfGetMeshFacePart", -1, || {
        // SAFETY: the caller's promise.
        let (faces, face) = unsafe { read_face(face) }?;
        Ok(faces.style(face)?.part)
    })
}

/// Sets the face's geostate, which may be NULL. The mesh takes no reference to it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshFaceGState(face: *mut pfMeshFace, g: *mut pfGeoState) {
    with_notify("pfMeshFaceGState", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(face, "face") }?;
        let material = g.expose_provenance();
        Ok(mesh.set_style(index, Style { material, ..mesh.faces().style(index)? })?)
    });
}

/// The face's geostate.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshFaceGState(face: *mut pfMeshFace) -> *mut pfGeoState {
    with_notify("pfGetMeshFaceGState", null_mut(), || {
        // SAFETY: the caller's promise.
        let (faces, face) = unsafe { read_face(face) }?;
        Ok(with_exposed_provenance_mut(faces.style(face)?.material))
    })
}

/// Gives the face `n` corners. New ones are vertex 0, with texture coordinates (0, 0).
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshFaceNumVerts(face: *mut pfMeshFace, n: c_int) {
    with_notify("pfMeshFaceNumVerts", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(face, "face") }?;
        Ok(mesh.set_corner_count(index, count(n)?).map(drop)?)
    });
}

/// How many corners the face has.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshFaceNumVerts(face: *mut pfMeshFace) -> c_int {
    with_notify("pfGetMeshFaceNumVerts", 0, || {
        // SAFETY: the caller's promise.
        let (faces, face) = unsafe { read_face(face) }?;
        Ok(faces.corners(face)?.len() as c_int)
    })
}

/// Makes corner `i` mesh vertex `v`. The face grows if it has no such corner. No ring changes.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshFaceVertex(face: *mut pfMeshFace, i: c_int, v: c_int) {
    with_notify("pfMeshFaceVertex", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(face, "face") }?;
        Ok(mesh.set_corner(index, i as usize, v)?)
    });
}

/// The mesh vertex at corner `i`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshFaceVertex(face: *mut pfMeshFace, i: c_int) -> c_int {
    with_notify("pfGetMeshFaceVertex", -1, || {
        // SAFETY: the caller's promise.
        let (faces, face) = unsafe { read_face(face) }?;
        Ok(faces.corner(face, i as usize)?)
    })
}

/// Sets the texture coordinates at corner `i`. The face grows if it has no such corner.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshFaceTexCoord(
    face: *mut pfMeshFace,
    i: c_int,
    v: *mut pfVec2,
) {
    with_notify("pfMeshFaceTexCoord", (), || {
        // SAFETY: the caller's promise.
        let texture = *unsafe { reference(v, "v") }?;
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(face, "face") }?;
        Ok(with_default_float_mode(|| mesh.set_texture(index, i as usize, texture))?)
    });
}

/// The texture coordinates at corner `i`. The pointer is valid until the face gains corners.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshFaceTexCoord(
    face: *mut pfMeshFace,
    i: c_int,
) -> *mut pfVec2 {
    with_notify("pfGetMeshFaceTexCoord", null_mut(), || {
        // SAFETY: the caller's promise.
        let (faces, face) = unsafe { read_face(face) }?;
        Ok(writable_pointer(faces.texture(face, i as usize)?))
    })
}

/// Makes the face's corners the `n` mesh vertices of `v`. No ring changes.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshFaceVerts(face: *mut pfMeshFace, v: *mut c_int, n: c_int) {
    with_notify("pfMeshFaceVerts", (), || {
        // SAFETY: the caller's promise.
        let corners = unsafe { slice(v, count(n)?, "v") }?;
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(face, "face") }?;
        mesh.set_corner_count(index, corners.len())?.copy_from_slice(corners);
        Ok(())
    });
}

/// Copies the face's mesh vertices into `v`, and returns how many it has.
///
/// If that is more than `size`, it copies only `size` and raises a warning.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshFaceVerts(
    face: *mut pfMeshFace,
    v: *mut c_int,
    size: c_int,
) -> c_int {
    let mut full = 0;
    with_notify("pfGetMeshFaceVerts", (), || {
        // SAFETY: the caller's promise.
        let ((faces, face), room) = unsafe { (read_face(face)?, slice_mut(v, count(size)?, "v")?) };
        let corners = faces.corners(face)?;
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
pub unsafe extern "C-unwind" fn pfMeshFaceFlags(face: *mut pfMeshFace, which: c_int, value: c_int) {
    with_notify("pfMeshFaceFlags", (), || {
        // SAFETY: the caller's promise.
        let (mesh, index) = unsafe { edit_element(face, "face") }?;
        Ok(mesh.face_flags_mut(index).map(|flags| *flags = with_flags(*flags, which, value))?)
    });
}

/// Returns those bits of `which` that are set in the face's flags.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetMeshFaceFlags(face: *mut pfMeshFace, which: c_int) -> c_int {
    with_notify("pfGetMeshFaceFlags", 0, || {
        // SAFETY: the caller's promise.
        let (faces, face) = unsafe { read_face(face) }?;
        Ok(faces.flags(face)? & which)
    })
}
