//! What a geoset stores: counts, and pointers to the caller's arrays.

use std::ffi::{c_int, c_ushort, c_void};

use super::registry::{CountedPointer, Object, state_of};
use super::tokens::{PFGS_COORD3, PFGS_OFF, PFGS_PER_VERTEX};
use super::types::pfGeoState;
use crate::capi::support::boundary::Outcome;

pub type pfGeoSet = Object<GeoSet>;

/// The colours, normals, texture coordinates or positions of a geoset.
#[derive(Default)]
pub struct GeoSetAttribute {
    /// What each value belongs to, such as `PFGS_PER_VERTEX`.
    pub binding: c_int,
    /// The caller's array, or NULL.
    pub values: CountedPointer<c_void>,
    /// Indices into `values`, or NULL.
    pub indices: CountedPointer<c_ushort>,
}

#[derive(Default)]
pub struct GeoSet {
    /// The kind of primitive, such as `PFGS_TRIS`.
    pub primitive: c_int,
    /// The number of primitives.
    pub count: usize,
    /// The number of vertices in each strip, fan or polygon. Negative means hidden from drawing.
    pub lengths: CountedPointer<c_int>,
    /// The geostate that its faces get, or NULL.
    pub state: CountedPointer<pfGeoState>,
    /// Indexed by `PFGS_COLOR4` to `PFGS_COORD3`.
    pub attributes: [GeoSetAttribute; 4],
}

impl GeoSet {
    pub fn new() -> Self {
        let mut gset = Self::default();
        gset.attributes[PFGS_COORD3 as usize].binding = PFGS_PER_VERTEX;
        gset
    }

    /// Whether index lists count. Performer ignores them all unless every bound attribute has one.
    pub fn is_indexed(&self) -> bool {
        self.attributes
            .iter()
            .all(|each| each.binding == PFGS_OFF || !each.indices.pointer.is_null())
    }
}

/// The argument `gset`.
///
/// # Safety
/// `gset` is NULL or a live geoset that nothing changes during `'a`.
pub unsafe fn read_geoset<'a>(gset: *const pfGeoSet) -> Outcome<&'a GeoSet> {
    // SAFETY: the caller's promise.
    unsafe { Ok(&*state_of(gset, "gset")?) }
}

/// The argument `gset`, to be changed.
///
/// # Safety
/// `gset` is NULL or a live geoset that nothing else uses during `'a`.
pub unsafe fn edit_geoset<'a>(gset: *mut pfGeoSet) -> Outcome<&'a mut GeoSet> {
    // SAFETY: the caller's promise.
    unsafe { Ok(&mut *state_of(gset, "gset")?) }
}
