//! The few vector and matrix calls that programs use to fill a mesh. They only move values.

use super::notify::with_notify;
use super::types::{PFCONSTVEC3, PFMATRIX, PFVEC2, PFVEC3, pfMatrix, pfVec3, store};
use crate::capi::support::pointers::reference;

fn matrix([a, b, c]: pfVec3, [x, y, z]: pfVec3) -> pfMatrix {
    [[a, 0.0, 0.0, 0.0], [0.0, b, 0.0, 0.0], [0.0, 0.0, c, 0.0], [x, y, z, 1.0]]
}

/// Sets `dst` to (x, y).
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfSetVec2(dst: PFVEC2, x: f32, y: f32) {
    // SAFETY: the caller's promise.
    with_notify("pfSetVec2", (), || unsafe { store(dst, [x, y], "dst") });
}

/// Sets `dst` to (x, y, z).
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfSetVec3(dst: PFVEC3, x: f32, y: f32, z: f32) {
    // SAFETY: the caller's promise.
    with_notify("pfSetVec3", (), || unsafe { store(dst, [x, y, z], "dst") });
}

/// Sets `dst` to `v`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfCopyVec3(dst: PFVEC3, v: PFCONSTVEC3) {
    // SAFETY: the caller's promise.
    with_notify("pfCopyVec3", (), || unsafe { store(dst, *reference(v, "v")?, "dst") });
}

/// Sets `dst` to the identity.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMakeIdentMat(dst: PFMATRIX) {
    // SAFETY: the caller's promise.
    with_notify("pfMakeIdentMat", (), || unsafe { store(dst, matrix([1.0; 3], [0.0; 3]), "dst") });
}

/// Sets `dst` to the matrix that moves points by (x, y, z).
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMakeTransMat(dst: PFMATRIX, x: f32, y: f32, z: f32) {
    // SAFETY: the caller's promise.
    with_notify("pfMakeTransMat", (), || unsafe { store(dst, matrix([1.0; 3], [x, y, z]), "dst") });
}

/// Sets `dst` to the matrix that scales the axes by x, y and z.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMakeScaleMat(dst: PFMATRIX, x: f32, y: f32, z: f32) {
    // SAFETY: the caller's promise.
    with_notify("pfMakeScaleMat", (), || unsafe { store(dst, matrix([x, y, z], [0.0; 3]), "dst") });
}
