//! What our own calls return when they make no handle.

use std::ffi::c_int;

/// TRIREME_OK, or TRIREME_ERROR with the reason in trireme_last_error().
#[allow(non_camel_case_types)]
pub type trireme_status = c_int;

/// The call did what was asked.
pub const TRIREME_OK: trireme_status = 0;
/// The call failed and changed nothing.
pub const TRIREME_ERROR: trireme_status = 1;
