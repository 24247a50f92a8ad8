//! `LtData`: a value with a type tag.

use std::ffi::{c_int, c_void};
use std::ptr;

use super::registry::{REGISTRY, ensure_small_allocation};
use super::types::*;
use crate::capi::support::boundary::{Outcome, boundary, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers;

// The type tags. They are unlikely values, so that an `LtData` that was never set is likely to be noticed.
const INTEGER: c_int = 0x4c44_0001;
const NUMBER: c_int = 0x4c44_0002;
const GENERIC_POINTER: c_int = 0x4c44_0003;
const FLOAT_POINTER: c_int = 0x4c44_0004;
const DOUBLE_POINTER: c_int = 0x4c44_0005;

/// An array of numbers that a caller has pointed to.
#[derive(Clone, Copy)]
pub(super) enum Numbers {
    Floats(*const f32),
    Doubles(*const f64),
}

fn type_name(tag: c_int) -> &'static str {
    match tag {
        INTEGER => "an Enum, Boolean or Nat32",
        NUMBER => "a Float or Double",
        GENERIC_POINTER => "a GenericPtr",
        FLOAT_POINTER => "a FloatPtr",
        DOUBLE_POINTER => "a DoublePtr",
        _ => "no value",
    }
}

impl LtData {
    const EMPTY: Self = Self { tag: 0, integer: 0, number: 0.0, pointer: ptr::null_mut() };

    pub(super) fn of_integer(integer: u32) -> Self {
        Self { tag: INTEGER, integer, ..Self::EMPTY }
    }

    pub(super) fn of_number(number: f64) -> Self {
        Self { tag: NUMBER, number, ..Self::EMPTY }
    }

    pub(super) fn of_pointer(pointer: *mut c_void) -> Self {
        Self { tag: GENERIC_POINTER, pointer, ..Self::EMPTY }
    }

    /// Itself, if it holds the type `tag`.
    fn holding(&self, tag: c_int) -> Outcome<&Self> {
        let mismatch =
            || format!("the LtData holds {}, not {}", type_name(self.tag), type_name(tag)).into();
        if self.tag == tag { Ok(self) } else { Err(mismatch()) }
    }

    pub(super) fn as_integer(&self) -> Outcome<u32> {
        Ok(self.holding(INTEGER)?.integer)
    }

    pub(super) fn as_number(&self) -> Outcome<f64> {
        Ok(self.holding(NUMBER)?.number)
    }

    pub(super) fn as_pointer(&self) -> Outcome<*mut c_void> {
        Ok(self.holding(GENERIC_POINTER)?.pointer)
    }

    #[inline]
    pub(super) fn as_numbers(&self) -> Outcome<Numbers> {
        match self.tag {
            FLOAT_POINTER => Ok(Numbers::Floats(self.pointer.cast())),
            DOUBLE_POINTER => Ok(Numbers::Doubles(self.pointer.cast())),
            tag => {
                Err(format!("the LtData holds {}, not a FloatPtr or DoublePtr", type_name(tag))
                    .into())
            }
        }
    }

    /// Writes the value to `place`.
    ///
    /// # Safety
    /// `place` is NULL or points to room for an `LtData`.
    #[inline]
    pub(super) unsafe fn store(self, place: *mut Self) -> Outcome<()> {
        // SAFETY: the caller's promise; the room need not be initialised.
        unsafe {
            pointers::reference_mut(place.cast::<std::mem::MaybeUninit<Self>>(), "the LtData")
        }?
        .write(self);
        Ok(())
    }
}

/// The body of a setter.
///
/// # Safety
/// As for [`LtData::store`].
#[inline]
unsafe fn set(call: &str, data: *mut LtData, value: LtData) {
    // SAFETY: the caller's promise.
    boundary(call, (), || unsafe { value.store(data) });
}

/// The body of a getter.
///
/// # Safety
/// `data` is NULL or points to an `LtData`.
unsafe fn get(call: &str, data: *const LtData, tag: c_int) -> LtData {
    boundary(call, LtData::EMPTY, || {
        // SAFETY: the caller's promise.
        unsafe { pointers::reference(data, "the LtData") }?.holding(tag).copied()
    })
}

/// Frees an `LtData`.
///
/// # Safety
/// `address` is from `LiDataCreate`, and has just been taken out of the registry.
pub(super) unsafe fn free(address: usize) {
    // SAFETY: the caller's promise.
    unsafe { pointers::take_back(ptr::with_exposed_provenance_mut::<LtData>(address)) };
}

/// Makes an LtData with no value, which lasts until LiDataDestroy or LiTerminate.
///
/// An LtData that the caller declares will do as well. When a value is read, Enum, Boolean and Nat32
/// count as one type, and so do Float and Double.
#[unsafe(no_mangle)]
pub extern "C" fn LiDataCreate() -> *mut LtData {
    boundary("LiDataCreate", ptr::null_mut(), || {
        ensure_small_allocation()?;
        let data = pointers::give_away(LtData::EMPTY)?;
        REGISTRY.lock().created_data.insert(data.expose_provenance());
        Ok(data)
    })
}

/// Frees what LiDataCreate made. Fails on any other pointer.
#[unsafe(no_mangle)]
pub extern "C" fn LiDataDestroy(data: *mut LtData) -> LtStatus {
    status("LiDataDestroy", || {
        let address = REGISTRY.lock().created_data.take(&data.addr());
        let address = address.ok_or("the LtData is NULL, destroyed or not from LiDataCreate")?;
        // SAFETY: it has just been taken out of the registry.
        unsafe { free(address) };
        Ok(())
    })
}

/// Stores an Enum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataSetEnum(data: *mut LtData, value: LtEnum) {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { set("LiDataSetEnum", data, LtData::of_integer(value.cast_unsigned())) }
}

/// Reads the value as an Enum; 0 if it has another type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataGetEnum(data: *const LtData) -> LtEnum {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { get("LiDataGetEnum", data, INTEGER) }.integer.cast_signed()
}

/// Stores a Boolean.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataSetBoolean(data: *mut LtData, value: LtBoolean) {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { set("LiDataSetBoolean", data, LtData::of_integer(value.cast_unsigned())) }
}

/// Reads the value as a Boolean; 0 if it has another type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataGetBoolean(data: *const LtData) -> LtBoolean {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { get("LiDataGetBoolean", data, INTEGER) }.integer.cast_signed()
}

/// Stores a Nat32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataSetNat32(data: *mut LtData, value: LtNat32) {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { set("LiDataSetNat32", data, LtData::of_integer(value)) }
}

/// Reads the value as a Nat32; 0 if it has another type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataGetNat32(data: *const LtData) -> LtNat32 {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { get("LiDataGetNat32", data, INTEGER) }.integer
}

/// Stores a Float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataSetFloat(data: *mut LtData, value: LtFloat) {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe {
        set("LiDataSetFloat", data, LtData::of_number(with_default_float_mode(|| value.into())))
    }
}

/// Reads the value as a Float; 0 if it has another type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataGetFloat(data: *const LtData) -> LtFloat {
    // SAFETY: the caller passes NULL or an LtData.
    let value = unsafe { get("LiDataGetFloat", data, NUMBER) };
    with_default_float_mode(|| value.number as f32)
}

/// Stores a Double.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataSetDouble(data: *mut LtData, value: LtDouble) {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { set("LiDataSetDouble", data, LtData::of_number(value)) }
}

/// Reads the value as a Double; 0 if it has another type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataGetDouble(data: *const LtData) -> LtDouble {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { get("LiDataGetDouble", data, NUMBER) }.number
}

/// Stores a pointer of any type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataSetGenericPtr(data: *mut LtData, value: *mut c_void) {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { set("LiDataSetGenericPtr", data, LtData::of_pointer(value)) }
}

/// Reads the value as a GenericPtr; NULL if it has another type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataGetGenericPtr(data: *const LtData) -> LtGenericPtr {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { get("LiDataGetGenericPtr", data, GENERIC_POINTER) }.pointer
}

/// Stores a pointer to floats, which are not copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataSetFloatPtr(data: *mut LtData, value: *mut c_void) {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe {
        set("LiDataSetFloatPtr", data, LtData { tag: FLOAT_POINTER, ..LtData::of_pointer(value) })
    }
}

/// Reads the value as a FloatPtr; NULL if it has another type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataGetFloatPtr(data: *const LtData) -> *mut LtFloat {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { get("LiDataGetFloatPtr", data, FLOAT_POINTER) }.pointer.cast()
}

/// Stores a pointer to doubles, which are not copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataSetDoublePtr(data: *mut LtData, value: *mut c_void) {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe {
        set("LiDataSetDoublePtr", data, LtData { tag: DOUBLE_POINTER, ..LtData::of_pointer(value) })
    }
}

/// Reads the value as a DoublePtr; NULL if it has another type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiDataGetDoublePtr(data: *const LtData) -> *mut LtDouble {
    // SAFETY: the caller passes NULL or an LtData.
    unsafe { get("LiDataGetDoublePtr", data, DOUBLE_POINTER) }.pointer.cast()
}
