//! The four kinds of handle: each is the address of a counted object that starts with its kind.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;

use triomphe::Arc;

use crate::capi::support::boundary::{self, Outcome};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::model::geometry::{Data, Stored};
use crate::model::shared::{Kind, Object};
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

/// What a C handle stands for.
pub trait Handle: Clone {
    type Opaque;
    const KIND: Kind;
    const NOUN: &str;

    /// The handle, with no reference of its own.
    fn lend(&self) -> *const Self::Opaque;

    /// Takes over a reference.
    ///
    /// # Safety
    /// `handle` is live, of this kind, and came from `lend` or `give`.
    unsafe fn adopt(handle: *const Self::Opaque) -> Self;

    /// The handle, which now holds this reference.
    fn give(self) -> *mut Self::Opaque {
        ManuallyDrop::new(self).lend().cast_mut()
    }
}

macro_rules! counted_handle {
    ($type:ident, $opaque:ty, $noun:literal) => {
        impl Handle for $type {
            type Opaque = $opaque;
            const KIND: Kind = Kind::$type;
            const NOUN: &str = $noun;

            fn lend(&self) -> *const $opaque {
                Arc::as_ptr(&self.0).cast()
            }

            unsafe fn adopt(handle: *const $opaque) -> Self {
                // SAFETY: the caller's promise.
                Self(unsafe { Arc::from_raw(handle.cast()) })
            }
        }
    };
}

counted_handle!(Model, trireme_model, "model");
counted_handle!(Texture, trireme_model_texture, "texture");

/// A geometry's object says how many words follow it.
impl Handle for Geometry {
    type Opaque = trireme_model_geometry;
    const KIND: Kind = Kind::Geometry;
    const NOUN: &str = "geometry";

    fn lend(&self) -> *const trireme_model_geometry {
        Arc::as_ptr(&self.0).cast()
    }

    unsafe fn adopt(handle: *const trireme_model_geometry) -> Self {
        // SAFETY: the caller's promise, and this is the length that the geometry was made with.
        unsafe {
            let words = (*handle.cast::<Object<Data>>()).value.inline_words();
            let stored = ptr::slice_from_raw_parts(handle.cast::<u32>(), words) as *const Stored;
            Self(Arc::from_raw(stored))
        }
    }
}

/// The default material is a constant, whose references are not counted.
impl Handle for Material {
    type Opaque = trireme_model_material;
    const KIND: Kind = Kind::Material;
    const NOUN: &str = "material";

    fn lend(&self) -> *const trireme_model_material {
        self.0.as_ref().map_or_else(|| ptr::from_ref(self.object()), Arc::as_ptr).cast()
    }

    unsafe fn adopt(handle: *const trireme_model_material) -> Self {
        // SAFETY: the caller's promise, and any material but the default is counted.
        Self((handle != Self::default().lend()).then(|| unsafe { Arc::from_raw(handle.cast()) }))
    }
}

/// Whether `handle` is of the kind `T`.
///
/// # Safety
/// `handle` is a live handle of any kind.
unsafe fn is<T: Handle>(handle: *const c_void) -> bool {
    // SAFETY: every object starts with its kind.
    unsafe { handle.cast::<u32>().read() == T::KIND as u32 }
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
    if !unsafe { is::<T>(handle.cast()) } {
        return Err(format_args!("{name} is not a {} handle", T::NOUN).into());
    }
    // SAFETY: it is of this kind, and the reference taken is never given up.
    Ok(Some(ManuallyDrop::new(unsafe { T::adopt(handle) })))
}

/// The object behind the argument that is named for its kind.
///
/// # Safety
/// As for `optional`.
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
#[inline(always)]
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
    /// Does it if `handle` is a `T`.
    unsafe fn count_as<T: Handle>(handle: *const c_void, change: Change) -> bool {
        // SAFETY: the promise made to `count`. A retain gives back the reference that it adopts.
        unsafe {
            is::<T>(handle) && {
                let object = T::adopt(handle.cast());
                match change {
                    Change::Retain => std::mem::forget((object.clone(), object)),
                    Change::Release => drop(object),
                }
                true
            }
        }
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
