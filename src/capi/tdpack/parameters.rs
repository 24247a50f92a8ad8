//! Setting and reading named parameters: TDSETI, TDSETR, TDGETI and TDGETR.

use std::ffi::{c_char, c_int};

use super::common::{tdcom1_, tdcom4_, tdcom6_};
use super::fortran::fortran;
use crate::capi::support::boundary::{Failure, Outcome, warning};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::{reference, reference_mut};

/// Sets a parameter. Only the first three letters of `pnam` count, in either case.
///
///   FOV                 the field of view, in degrees (20)
///   VPL, VPR, VPB, VPT  the viewport, each 0 to 1 (.05, .95, .05, .95)
///   SET                 1: c_tdinit works out the window and calls SET (1)
///   HND                 1: U, V, W is left-handed (0)
///   STE                 1: each eye of a stereo pair has its own image plane (0)
///   CS1, CS2            size factors of NCAR's labels (1)
///   SHD, LSU, LSV, LSW  NCAR's shading model and the position of its light (0)
///
/// Those of the view take effect at the next c_tdinit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdsetr(pnam: *mut c_char, rval: f32) {
    // SAFETY: the caller passes NULL or a string.
    warning("c_tdsetr", || unsafe { set(pnam, rval, c_int::MAX) });
}

/// As c_tdsetr, from an integer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdseti(pnam: *mut c_char, ival: c_int) {
    // SAFETY: the caller passes NULL or a string.
    warning("c_tdseti", || unsafe { set(pnam, ival, c_int::MAX) });
}

/// Reads a parameter; c_tdsetr lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdgetr(pnam: *mut c_char, rval: *mut f32) {
    // SAFETY: the caller passes NULL or a string, and NULL or a float.
    warning("c_tdgetr", || unsafe { get(pnam, rval, c_int::MAX) });
}

/// As c_tdgetr, truncated to an integer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c_tdgeti(pnam: *mut c_char, ival: *mut c_int) {
    // SAFETY: the caller passes NULL or a string, and NULL or an integer.
    warning("c_tdgeti", || unsafe { get(pnam, ival, c_int::MAX) });
}

// gfortran passes the length of a name as a size_t and NCAR's C code as an int, so only the low
// half of its register counts.
fortran!(tdsetr_, "TDSETR", set(pnam: *mut c_char, rval: f32; length));
fortran!(tdseti_, "TDSETI", set(pnam: *mut c_char, ival: c_int; length));
fortran!(tdgetr_, "TDGETR", get(pnam: *mut c_char, rval: *mut f32; length));
fortran!(tdgeti_, "TDGETI", get(pnam: *mut c_char, ival: *mut c_int; length));

/// Where a parameter is kept.
enum Parameter {
    Flag(*mut c_int),
    Real { field: *mut f32, least: f32, most: f32 },
}

/// The type in which a caller gives or takes a parameter.
trait Value: Copy {
    fn real(self) -> f32;
    fn from_real(real: f32) -> Self;
}

impl Value for f32 {
    fn real(self) -> f32 {
        self
    }
    fn from_real(real: f32) -> Self {
        real
    }
}

impl Value for c_int {
    fn real(self) -> f32 {
        with_default_float_mode(move || self as f32)
    }
    fn from_real(real: f32) -> Self {
        with_default_float_mode(move || real as Self)
    }
}

#[cold]
fn unknown(name: [u8; 3]) -> Failure {
    let shown = name.split(|&letter| letter == 0).next().unwrap_or_default();
    format_args!("no parameter is named \"{}\"", shown.escape_ascii()).into()
}

/// The parameter named by `pnam`, which is NULL, or ends at a NUL or after `length` characters.
#[inline]
unsafe fn find(pnam: *const c_char, length: c_int) -> Outcome<Parameter> {
    let mut name = [0u8; 3];
    for (index, letter) in name.iter_mut().enumerate().take(length.max(0) as usize) {
        // SAFETY: the name has not ended before this character.
        *letter = unsafe { reference(pnam.wrapping_add(index).cast::<u8>(), "pnam") }?
            .to_ascii_uppercase();
        if *letter == 0 {
            break;
        }
    }
    let within = |field, least, most| Parameter::Real { field, least, most };
    let any = |field| within(field, f32::NEG_INFINITY, f32::INFINITY);
    // SAFETY: this only takes addresses within the blocks.
    Ok(unsafe {
        match &{ name } {
            b"CS1" => within(&raw mut tdcom4_[0], 0.0, f32::INFINITY),
            b"CS2" => within(&raw mut tdcom4_[1], 0.0, f32::INFINITY),
            b"FOV" => any(&raw mut tdcom1_.field_of_view),
            b"HND" => Parameter::Flag(&raw mut tdcom1_.left_handed),
            b"LSU" => any(&raw mut tdcom6_.position[0]),
            b"LSV" => any(&raw mut tdcom6_.position[1]),
            b"LSW" => any(&raw mut tdcom6_.position[2]),
            b"SET" => Parameter::Flag(&raw mut tdcom1_.calls_set),
            b"SHD" => Parameter::Flag(&raw mut tdcom6_.model),
            b"STE" => Parameter::Flag(&raw mut tdcom1_.plane_per_eye),
            b"VPL" => within(&raw mut tdcom1_.viewport.left, 0.0, 1.0),
            b"VPR" => within(&raw mut tdcom1_.viewport.right, 0.0, 1.0),
            b"VPB" => within(&raw mut tdcom1_.viewport.bottom, 0.0, 1.0),
            b"VPT" => within(&raw mut tdcom1_.viewport.top, 0.0, 1.0),
            _ => return Err(unknown(name)),
        }
    })
}

#[inline]
unsafe fn set(pnam: *const c_char, value: impl Value, length: c_int) -> Outcome<()> {
    // SAFETY: the caller's promise.
    let (parameter, value) = (unsafe { find(pnam, length)? }, value.real());
    // Comparisons of the bits alone, which need no change of floating-point mode.
    let is_below = |a: f32, b: f32| a.total_cmp(&b).is_lt();
    if is_below(f32::INFINITY, value.abs()) {
        return Err("the value is not a number".into());
    }
    // SAFETY: these are fields of the blocks, which no other thread is using.
    unsafe {
        match parameter {
            Parameter::Flag(field) => *field = c_int::from(!is_below(value, 1.0)),
            Parameter::Real { field, least, .. } if is_below(value, least) => *field = least,
            Parameter::Real { field, most, .. } if is_below(most, value) => *field = most,
            Parameter::Real { field, .. } => *field = value,
        }
    }
    Ok(())
}

#[inline]
unsafe fn get<T: Value>(pnam: *const c_char, result: *mut T, length: c_int) -> Outcome<()> {
    // SAFETY: the caller's promise; and no other thread is changing the blocks.
    unsafe {
        let value = match find(pnam, length)? {
            Parameter::Flag(field) => (*field).real(),
            Parameter::Real { field, .. } => *field,
        };
        *reference_mut(result, "the result")? = T::from_real(value);
    }
    Ok(())
}
