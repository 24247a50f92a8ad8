//! Living beside NCAR Graphics: calling its SET, and showing whose TDOTRI a program runs.

use std::io::Write;
use std::sync::Once;

#[cfg(elf)]
use crate::{capi::support::boundary::Outcome, depth::camera::Rectangle};

/// Hands the viewport and the window to NCAR's SET, if NCAR Graphics is in the program.
#[cfg(elf)]
pub fn set(mut viewport: Rectangle, mut window: Rectangle) -> Outcome<()> {
    unsafe extern "C" {
        /// In `glue.c`.
        safe fn trireme_ncar_set(viewport: &mut Rectangle, window: &mut Rectangle) -> bool;
    }
    if trireme_ncar_set(&mut viewport, &mut window) {
        return Ok(());
    }
    Err("NCAR's SET is not in this program, so pictures will have the wrong scale: \
         link with -ltrireme-ncarg in place of -ltrireme"
        .into())
}

/// If TRIREME_TRACE is set, writes a line to stderr at the first call of TDOTRI. Symbol tables cannot
/// tell users as much: they differ with the linker, and show what is present, not what is called.
pub fn trace_tdotri() {
    static FIRST_CALL: Once = Once::new();
    FIRST_CALL.call_once(|| {
        // Not `std::env`, which allocates: TDOTRI must survive a lack of memory.
        // SAFETY: the name is a string, and the value is not read.
        if !unsafe { libc::getenv(c"TRIREME_TRACE".as_ptr()) }.is_null() {
            let line = concat!("TDOTRI is trireme ", env!("CARGO_PKG_VERSION"), "\n");
            let _ = std::io::stderr().write_all(line.as_bytes());
        }
    });
}
