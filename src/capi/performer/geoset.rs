//! Geosets: primitives whose arrays belong to the caller.

use std::ffi::{c_int, c_ushort, c_void};
use std::ptr::null_mut;

use super::geoset_state::{GeoSet, edit_geoset, pfGeoSet, read_geoset};
use super::notify::with_notify;
use super::registry::create;
use super::tokens::{
    PFGS_COLOR4, PFGS_COORD3, PFGS_FLAT_TRIFANS, PFGS_LINES, PFGS_OFF, PFGS_PER_VERTEX,
    PFGS_POINTS, PFGS_QUADS, PFGS_TRIS,
};
use super::types::{count, pfGeoState, store};
use crate::capi::support::boundary::Outcome;
use crate::capi::support::pointers::{reference_mut, slice};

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
pub extern "C-unwind" fn pfNewGSet(arena: *mut c_void) -> *mut pfGeoSet {
    let _ = arena;
    with_notify("pfNewGSet", null_mut(), || create(GeoSet::new()))
}

/// Sets the kind of primitive, such as PFGS_TRIS.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGSetPrimType(gset: *mut pfGeoSet, prim: c_int) {
    with_notify("pfGSetPrimType", (), || {
        // SAFETY: the caller's promise.
        let gset = unsafe { edit_geoset(gset) }?;
        gset.primitive = token("primitive", prim, PFGS_POINTS, PFGS_FLAT_TRIFANS)?;
        Ok(())
    });
}

/// The kind of primitive.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetGSetPrimType(gset: *const pfGeoSet) -> c_int {
    with_notify("pfGetGSetPrimType", -1, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { read_geoset(gset) }?.primitive)
    })
}

/// Sets the number of primitives.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGSetNumPrims(gset: *mut pfGeoSet, n: c_int) {
    with_notify("pfGSetNumPrims", (), || {
        // SAFETY: the caller's promise.
        let gset = unsafe { edit_geoset(gset) }?;
        gset.count = count(n)?;
        Ok(())
    });
}

/// The number of primitives.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetGSetNumPrims(gset: *const pfGeoSet) -> c_int {
    with_notify("pfGetGSetNumPrims", 0, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { read_geoset(gset) }?.count as c_int)
    })
}

/// Sets the array, which is not copied, of the number of vertices in each strip, fan or polygon.
/// The sign of a length is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGSetPrimLengths(gset: *mut pfGeoSet, lengths: *mut c_int) {
    with_notify("pfGSetPrimLengths", (), || {
        // SAFETY: the caller's promise.
        unsafe { edit_geoset(gset) }.map(|gset| gset.lengths.replace(lengths))
    });
}

/// The array that pfGSetPrimLengths set.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetGSetPrimLengths(gset: *const pfGeoSet) -> *mut c_int {
    with_notify("pfGetGSetPrimLengths", null_mut(), || {
        // SAFETY: the caller's promise.
        Ok(unsafe { read_geoset(gset) }?.lengths.pointer)
    })
}

/// The number of vertices in primitive `i`: its entry in the array of lengths, if its kind has one.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetGSetPrimLength(gset: *const pfGeoSet, i: c_int) -> c_int {
    with_notify("pfGetGSetPrimLength", 0, || {
        // SAFETY: the caller's promise.
        let GeoSet { primitive, count, lengths, .. } = unsafe { read_geoset(gset) }?;
        if i as usize >= *count {
            return Err(format_args!("primitive {i} is out of range: there are {count}").into());
        }
        Ok(match *primitive {
            PFGS_POINTS => 1,
            PFGS_LINES => 2,
            PFGS_TRIS => 3,
            PFGS_QUADS => 4,
            // SAFETY: the caller's promise.
            _ => unsafe { slice(lengths.pointer, *count, "the array of lengths") }?[i as usize],
        })
    })
}

/// Sets the geostate, which may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGSetGState(gset: *mut pfGeoSet, gstate: *mut pfGeoState) {
    with_notify("pfGSetGState", (), || {
        // SAFETY: the caller's promise.
        unsafe { edit_geoset(gset) }.map(|gset| gset.state.replace(gstate))
    });
}

/// The geostate.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetGSetGState(gset: *const pfGeoSet) -> *mut pfGeoState {
    with_notify("pfGetGSetGState", null_mut(), || {
        // SAFETY: the caller's promise.
        Ok(unsafe { read_geoset(gset) }?.state.pointer)
    })
}

/// Sets an attribute's binding and arrays, which are not copied. `ilist` is NULL or indexes `alist`.
///
/// Index lists are used only if every bound attribute has one.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGSetAttr(
    gset: *mut pfGeoSet,
    attr: c_int,
    bind: c_int,
    alist: *mut c_void,
    ilist: *mut c_ushort,
) {
    with_notify("pfGSetAttr", (), || {
        // SAFETY: the caller's promise.
        let gset = unsafe { edit_geoset(gset) }?;
        let attribute = &mut gset.attributes[attribute_index(attr)?];
        attribute.binding = token("binding", bind, PFGS_OFF, PFGS_PER_VERTEX)?;
        attribute.values.replace(alist);
        attribute.indices.replace(ilist);
        Ok(())
    });
}

/// An attribute's binding.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetGSetAttrBind(gset: *const pfGeoSet, attr: c_int) -> c_int {
    with_notify("pfGetGSetAttrBind", PFGS_OFF, || {
        // SAFETY: the caller's promise.
        Ok(unsafe { read_geoset(gset) }?.attributes[attribute_index(attr)?].binding)
    })
}

/// Stores an attribute's arrays in `alist` and `ilist`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfGetGSetAttrLists(
    gset: *const pfGeoSet,
    attr: c_int,
    alist: *mut *mut c_void,
    ilist: *mut *mut c_ushort,
) {
    with_notify("pfGetGSetAttrLists", (), || {
        // SAFETY: the caller's promise.
        let attribute = &unsafe { read_geoset(gset) }?.attributes[attribute_index(attr)?];
        // SAFETY: the caller's promise.
        let indices = unsafe { reference_mut(ilist, "ilist") }?;
        // SAFETY: the caller's promise.
        unsafe { store(alist, attribute.values.pointer, "alist") }?;
        *indices = attribute.indices.pointer;
        Ok(())
    });
}
