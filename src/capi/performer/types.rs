//! Performer's types. The headers spell them by hand, since they differ between C and C++.

use std::ffi::{c_char, c_int, c_void};

use crate::capi::support::boundary::Outcome;
use crate::capi::support::pointers::reference_mut;
use crate::topology::{BoundingBox, Slot};

pub type pfVec2 = [f32; 2];
pub type pfVec3 = [f32; 3];
pub type pfMatrix = [[f32; 4]; 4];
/// Arguments that are arrays in C and references in C++.
pub type PFVEC2 = *mut pfVec2;
pub type PFVEC3 = *mut pfVec3;
pub type PFCONSTVEC3 = *const pfVec3;
pub type PFMATRIX = *mut pfMatrix;
pub type pfBox = BoundingBox;
pub type pfMeshVertexNeighbor = Slot;
/// A geostate has no state: only its address means anything.
pub type pfGeoState = c_void;
pub type trireme_pf_deleter = Option<unsafe extern "C-unwind" fn(*mut c_void)>;
pub type trireme_prim = crate::capi::lightworks::types::LtPrim;
pub type pfNotifyFuncType = Option<unsafe extern "C-unwind" fn(*mut pfNotifyData)>;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct pfSphere {
    /// Its centre.
    pub center: pfVec3,
    /// Its radius.
    pub radius: f32,
}

#[repr(C)]
pub struct pfNotifyData {
    /// From `PFNFY_FATAL` to `PFNFY_DEBUG`.
    pub severity: c_int,
    /// The kind of notice, such as `PFNFY_USAGE`.
    pub pferrno: c_int,
    /// The text, which lasts until the handler returns.
    pub emsg: *mut c_char,
}

/// A pointer to `field` that the caller may write through between calls, as Performer allows.
///
/// A pointer cast from the reference would be read-only. This one takes only the address from it,
/// and its right to write from the allocation, which was exposed when it was made: by
/// `topology::stable_vec::expose` for records, and by `registry::attach` for an object's state.
#[inline]
pub fn writable_pointer<T>(field: &T) -> *mut T {
    std::ptr::with_exposed_provenance_mut(std::ptr::from_ref(field).addr())
}

/// A caller's count.
#[inline]
pub fn count(value: c_int) -> Outcome<usize> {
    usize::try_from(value).map_err(|_| format_args!("the count {value} is negative").into())
}

/// `flags` with the bits of `which` set if `value` is not 0, and else cleared.
pub fn with_flags(flags: c_int, which: c_int, value: c_int) -> c_int {
    if value == 0 { flags & !which } else { flags | which }
}

/// Writes `value` to the argument `name`.
///
/// # Safety
/// `destination` is NULL, or points to a `T`.
#[inline]
pub unsafe fn store<T>(destination: *mut T, value: T, name: &str) -> Outcome<()> {
    // SAFETY: the caller's promise.
    unsafe { reference_mut(destination, name) }.map(|place| *place = value)
}
