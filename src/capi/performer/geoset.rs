//! Geosets: primitives whose arrays belong to the caller.

use std::ffi::{c_int, c_ushort, c_void};
use std::ptr::null_mut;

use super::notify::noticing;
use super::objects::{Held, Kind, create};
use super::tokens::{
    PFGS_COLOR4, PFGS_COORD3, PFGS_FLAT_TRIFANS, PFGS_OFF, PFGS_PER_VERTEX, PFGS_POINTS,
};
use super::types::{count, pfGeoSet, pfGeoState, store};
use crate::capi::support::boundary::Outcome;
use crate::capi::support::pointers::{reference, reference_mut};

#[derive(Default)]
pub struct Attribute {
    pub binding: c_int,
    pub values: Held<c_void>,
    pub indices: Held<c_ushort>,
}

#[derive(Default)]
pub struct GeoSet {
    pub primitive: c_int,
    pub count: usize,
    pub lengths: Held<c_int>,
    pub state: Held<pfGeoState>,
    pub attributes: [Attribute; 4],
}

/// `value`, if it is a token of this `kind`, which run from `first` to `last`.
fn token(kind: &str, value: c_int, first: c_int, last: c_int) -> Outcome<c_int> {
    match (first..=last).contains(&value) {
        true => Ok(value),
        false => Err(format_args!("the {kind} {value} is unknown").into()),
    }
}

fn attribute_index(attr: c_int) -> Outcome<usize> {
    token("attribute", attr, PFGS_COLOR4, PFGS_COORD3).map(|attr| attr as usize)
}

/// A new geoset with no primitives. When it is deleted, it calls pfUnrefDelete on its geostate and
/// on those of its arrays that came from pfMalloc.
#[unsafe(no_mangle)]
pub extern "C" fn pfNewGSet(arena: *mut c_void) -> *mut pfGeoSet {
    let _ = arena;
    noticing("pfNewGSet", null_mut(), || create(Kind::GeoSet, |_| GeoSet::default()))
}

/// Sets the kind of primitive, such as PFGS_TRIS.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGSetPrimType(gset: *mut pfGeoSet, prim: c_int) {
    noticing("pfGSetPrimType", (), || {
        // SAFETY: the caller's promise.
        let gset = unsafe { reference_mut(gset, "gset") }?;
        gset.primitive = token("primitive", prim, PFGS_POINTS, PFGS_FLAT_TRIFANS)?;
        Ok(())
    });
}

/// The kind of primitive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetGSetPrimType(gset: *const pfGeoSet) -> c_int {
    noticing("pfGetGSetPrimType", -1, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { reference(gset, "gset") }?.primitive)
    })
}

/// Sets the number of primitives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGSetNumPrims(gset: *mut pfGeoSet, n: c_int) {
    noticing("pfGSetNumPrims", (), || {
        // SAFETY: the caller's promise.
        let gset = unsafe { reference_mut(gset, "gset") }?;
        gset.count = count(n)?;
        Ok(())
    });
}

/// The number of primitives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetGSetNumPrims(gset: *const pfGeoSet) -> c_int {
    noticing("pfGetGSetNumPrims", 0, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { reference(gset, "gset") }?.count as c_int)
    })
}

/// Sets the array, which is not copied, of the number of vertices in each strip, fan or polygon.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGSetPrimLengths(gset: *mut pfGeoSet, lengths: *mut c_int) {
    noticing("pfGSetPrimLengths", (), || {
        // SAFETY: the caller's promise.
        unsafe { reference_mut(gset, "gset") }.map(|gset| gset.lengths.replace(lengths))
    });
}

/// That array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetGSetPrimLengths(gset: *const pfGeoSet) -> *mut c_int {
    noticing("pfGetGSetPrimLengths", null_mut(), || {
        // SAFETY: the caller's promise.
        Ok(unsafe { reference(gset, "gset") }?.lengths.pointer)
    })
}

/// Sets the geostate, which may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGSetGState(gset: *mut pfGeoSet, gstate: *mut pfGeoState) {
    noticing("pfGSetGState", (), || {
        // SAFETY: the caller's promise.
        unsafe { reference_mut(gset, "gset") }.map(|gset| gset.state.replace(gstate))
    });
}

/// The geostate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetGSetGState(gset: *const pfGeoSet) -> *mut pfGeoState {
    noticing("pfGetGSetGState", null_mut(), || {
        // SAFETY: the caller's promise.
        Ok(unsafe { reference(gset, "gset") }?.state.pointer)
    })
}

/// Sets an attribute's binding and arrays, which are not copied. `ilist` is NULL or indexes `alist`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGSetAttr(
    gset: *mut pfGeoSet,
    attr: c_int,
    bind: c_int,
    alist: *mut c_void,
    ilist: *mut c_ushort,
) {
    noticing("pfGSetAttr", (), || {
        // SAFETY: the caller's promise.
        let gset = unsafe { reference_mut(gset, "gset") }?;
        let attribute = &mut gset.attributes[attribute_index(attr)?];
        attribute.binding = token("binding", bind, PFGS_OFF, PFGS_PER_VERTEX)?;
        attribute.values.replace(alist);
        attribute.indices.replace(ilist);
        Ok(())
    });
}

/// An attribute's binding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetGSetAttrBind(gset: *const pfGeoSet, attr: c_int) -> c_int {
    noticing("pfGetGSetAttrBind", PFGS_OFF, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { reference(gset, "gset") }?.attributes[attribute_index(attr)?].binding)
    })
}

/// Stores an attribute's arrays in `alist` and `ilist`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pfGetGSetAttrLists(
    gset: *const pfGeoSet,
    attr: c_int,
    alist: *mut *mut c_void,
    ilist: *mut *mut c_ushort,
) {
    noticing("pfGetGSetAttrLists", (), || {
        // SAFETY: the caller's promise.
        let attribute = &unsafe { reference(gset, "gset") }?.attributes[attribute_index(attr)?];
        // SAFETY: the caller's promise.
        let indices = unsafe { reference_mut(ilist, "ilist") }?;
        // SAFETY: the caller's promise.
        unsafe { store(alist, attribute.values.pointer, "alist") }?;
        *indices = attribute.indices.pointer;
        Ok(())
    });
}
