//! Fortran's way of calling: the C arguments in the same order, every one by pointer.

use std::ffi::c_int;

use crate::capi::support::boundary::Outcome;
use crate::capi::support::pointers;

/// The type of a C argument.
pub trait Argument: Sized {
    /// What Fortran passes in its place.
    type Passed;

    /// # Safety
    /// If `Self` is a number, `passed` is NULL or points to one.
    unsafe fn receive(passed: Self::Passed, name: &str) -> Outcome<Self>;
}

/// What C passes by value.
pub trait Number: Copy {}
impl Number for f32 {}
impl Number for c_int {}

impl<T: Number> Argument for T {
    type Passed = *const T;

    #[inline]
    unsafe fn receive(passed: *const T, name: &str) -> Outcome<T> {
        // SAFETY: the caller's promise.
        unsafe { pointers::reference(passed, name) }.copied()
    }
}

impl<T> Argument for *mut T {
    type Passed = Self;

    #[inline]
    unsafe fn receive(passed: Self, _: &str) -> Outcome<Self> {
        Ok(passed)
    }
}

/// `fortran!(tdname_, "TDNAME", routine(a: f32, b: *mut f32))` exports `tdname_`, which calls
/// `routine(a, b)` inside the `warning` boundary. The types are those of the C export. A name
/// after a semicolon receives the hidden length of a CHARACTER argument.
macro_rules! fortran {
    ($symbol:ident, $call:literal, $routine:ident($($name:ident: $type:ty),* $(,)? $(; $length:ident)?)) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $symbol(
            $($name: <$type as $crate::capi::tdpack::fortran::Argument>::Passed,)*
            $($length: std::ffi::c_int)?
        ) {
            use $crate::capi::tdpack::fortran::Argument;
            // SAFETY: the caller passes what the routine's C export asks for, by pointer.
            $crate::capi::support::boundary::warning($call, || unsafe {
                $routine($(<$type>::receive($name, stringify!($name))?,)* $($length)?)
            });
        }
    };
}
pub(super) use fortran;
