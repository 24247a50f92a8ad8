//! The four kinds of model handle.
//!
//! A handle is the address of a reference-counted object, with its kind in the three low bits that
//! alignment leaves free. So a handle that is read back needs no allocation, two handles to one
//! object are equal, and one of the wrong kind is refused without being followed.
//!
//! A `HandleTable` cannot serve here. Any object in a hierarchy can be read back, so each would need a
//! slot, and the core would have to free that slot when it drops the object's last reference.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;

use triomphe::{Arc, ThinArc};

use crate::capi::support::boundary::{self, Outcome};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::model::{Geometry, Material, Model, Texture};

/// A node of a hierarchy: a name, flags, a unit, parts and children. It may have many parents.
///
/// A `_create` call or trireme_model_flatten gives the caller one reference to a new handle, or NULL
/// on error. Objects retain what they point to. Whatever is read back is borrowed until its owner is
/// changed or freed, and handles compare by address. Threads may read a hierarchy at once, but a
/// call that changes a model needs sole use of its hierarchy.
pub struct trireme_model;
/// An immutable copy of vertex and index arrays.
pub struct trireme_model_geometry;
/// An immutable copy of a trireme_model_material_desc.
pub struct trireme_model_material;
/// An immutable copy of bytes that identify an image.
pub struct trireme_model_texture;

/// The bits of a handle that hold its kind. No kind is 0, so other objects' addresses are refused too.
const KIND_BITS: usize = 7;

/// Stands for the default material, which is not counted and so has no address of its own.
static DEFAULT_MATERIAL: u64 = 0;

/// What a C handle stands for.
pub trait Handle: Clone {
    type Opaque;
    const KIND: usize;
    const NOUN: &str;

    /// The address of the object.
    fn as_raw(&self) -> *const c_void;

    /// Takes over a reference.
    ///
    /// # Safety
    /// `object` is live, and came from this type's `as_raw`.
    unsafe fn from_raw(object: *const c_void) -> Self;

    /// The handle, with no reference of its own.
    fn lend(&self) -> *const Self::Opaque {
        debug_assert_eq!(self.as_raw().addr() & KIND_BITS, 0);
        self.as_raw().map_addr(|address| address | Self::KIND).cast()
    }

    /// The handle, which now holds this reference.
    fn give(self) -> *mut Self::Opaque {
        ManuallyDrop::new(self).lend().cast_mut()
    }
}

macro_rules! counted_handle {
    ($type:ident, $pointer:ident, $opaque:ty, $kind:literal, $noun:literal) => {
        impl Handle for $type {
            type Opaque = $opaque;
            const KIND: usize = $kind;
            const NOUN: &str = $noun;

            fn as_raw(&self) -> *const c_void {
                $pointer::as_ptr(&self.0).cast()
            }

            unsafe fn from_raw(object: *const c_void) -> Self {
                // SAFETY: the caller's promise.
                Self(unsafe { $pointer::from_raw(object.cast()) })
            }
        }
    };
}

counted_handle!(Model, Arc, trireme_model, 1, "model");
counted_handle!(Geometry, ThinArc, trireme_model_geometry, 2, "geometry");
counted_handle!(Texture, Arc, trireme_model_texture, 3, "texture");

impl Handle for Material {
    type Opaque = trireme_model_material;
    const KIND: usize = 4;
    const NOUN: &str = "material";

    fn as_raw(&self) -> *const c_void {
        self.0
            .as_ref()
            .map_or(ptr::from_ref(&DEFAULT_MATERIAL).cast(), |data| Arc::as_ptr(data).cast())
    }

    unsafe fn from_raw(object: *const c_void) -> Self {
        // SAFETY: the caller's promise, and any material but the default is counted.
        Self((object != Self::default().as_raw()).then(|| unsafe { Arc::from_raw(object.cast()) }))
    }
}

/// The object behind `handle`, if that is a `T`. It holds no reference of its own.
///
/// # Safety
/// `handle` is a handle of any kind that stays live while the result is used.
unsafe fn downcast<T: Handle>(handle: *const c_void) -> Option<ManuallyDrop<T>> {
    let object = handle.map_addr(|address| address & !KIND_BITS);
    // SAFETY: the caller's promise, and only `T::lend` makes handles of this kind.
    (handle.addr() & KIND_BITS == T::KIND)
        .then(|| ManuallyDrop::new(unsafe { T::from_raw(object) }))
}

/// The object behind the argument `name`, if that is not NULL.
///
/// # Safety
/// `handle` is NULL, or a handle of any kind that stays live while the result is used.
#[inline]
pub unsafe fn optional<T: Handle>(
    handle: *const T::Opaque,
    name: &str,
) -> Outcome<Option<ManuallyDrop<T>>> {
    if handle.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller's promise.
    match unsafe { downcast(handle.cast()) } {
        None => Err(format_args!("{name} is not a {} handle", T::NOUN).into()),
        object => Ok(object),
    }
}

/// The object behind an argument that is named after its kind, such as `model`.
#[inline]
pub unsafe fn borrowed<T: Handle>(handle: *const T::Opaque) -> Outcome<ManuallyDrop<T>> {
    // SAFETY: the caller's promise.
    unsafe { named(handle, T::NOUN) }
}

/// The object behind the argument `name`.
///
/// # Safety
/// As for `optional`.
#[inline]
pub unsafe fn named<T: Handle>(handle: *const T::Opaque, name: &str) -> Outcome<ManuallyDrop<T>> {
    // SAFETY: the caller's promise.
    unsafe { optional(handle, name) }?.ok_or_else(|| format_args!("{name} is NULL").into())
}

/// A new reference to the object behind the argument `name`, if that is not NULL.
///
/// # Safety
/// `handle` is NULL or a live handle of any kind.
#[inline]
pub unsafe fn retained<T: Handle>(handle: *const T::Opaque, name: &str) -> Outcome<Option<T>> {
    // SAFETY: the caller's promise.
    Ok(unsafe { optional::<T>(handle, name) }?.as_deref().cloned())
}

/// The boundary of an export that returns a new handle.
pub fn creating<T: Handle>(call: &str, body: impl FnOnce() -> Outcome<T>) -> *mut T::Opaque {
    boundary::boundary(call, ptr::null_mut(), || with_default_float_mode(body).map(T::give))
}

#[derive(Clone, Copy)]
enum Change {
    Retain,
    Release,
}

/// Changes the count of `handle`.
///
/// # Safety
/// `handle` is NULL or a live handle of any kind, and a reference that is released is the caller's.
unsafe fn count(handle: *const c_void, change: Change) -> Outcome<()> {
    /// Changes the count if `handle` is a `T`, and returns whether it is.
    unsafe fn count_as<T: Handle>(handle: *const c_void, change: Change) -> bool {
        // SAFETY: the promise made to `count`.
        let Some(object) = (unsafe { downcast::<T>(handle) }) else { return false };
        match change {
            Change::Retain => std::mem::forget(T::clone(&object)),
            Change::Release => drop(ManuallyDrop::into_inner(object)),
        }
        true
    }
    // SAFETY: the caller's promise.
    let is_known = handle.is_null()
        || unsafe {
            count_as::<Model>(handle, change)
                || count_as::<Geometry>(handle, change)
                || count_as::<Material>(handle, change)
                || count_as::<Texture>(handle, change)
        };
    if is_known {
        Ok(())
    } else {
        Err("handle is not a model, geometry, material or texture".into())
    }
}

/// Adds a reference to a model, geometry, material or texture. NULL is ignored. Counts are atomic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_retain(handle: *const c_void) {
    // SAFETY: the caller passes NULL or a live handle.
    boundary::warning("trireme_model_retain", || unsafe { count(handle, Change::Retain) });
}

/// Gives up a reference, and frees the object if it was the last. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_release(handle: *const c_void) {
    // SAFETY: the caller passes NULL or a handle that it holds a reference to.
    boundary::warning("trireme_model_release", || unsafe { count(handle, Change::Release) });
}
