//! Notices, which are how Performer's calls report bad input.

use std::ffi::{CStr, CString, c_char, c_int};
use std::io::Write;
use std::sync::atomic::{AtomicI32, Ordering};

use parking_lot::Mutex;

use super::tokens::{PFNFY_FATAL, PFNFY_NOTICE, PFNFY_RESOURCE, PFNFY_USAGE, PFNFY_WARN};
use super::types::{pfNotifyData, pfNotifyFuncType};
use crate::capi::boundary::{Outcome, boundary_with};
use crate::memory::OutOfMemory;

static LEVEL: AtomicI32 = AtomicI32::new(PFNFY_NOTICE);
static HANDLER: Mutex<pfNotifyFuncType> = Mutex::new(None);

/// The boundary of an export that raises a notice and returns `failed` when it fails.
#[inline(always)]
pub fn noticing<T>(call: &str, failed: T, body: impl FnOnce() -> Outcome<T>) -> T {
    let report = |message: &str| {
        warn(message);
        failed
    };
    boundary_with(call, report, body)
}

#[cold]
fn warn(message: &str) {
    let lacks_memory = message.ends_with(&OutOfMemory.to_string());
    let error = if lacks_memory { PFNFY_RESOURCE } else { PFNFY_USAGE };
    notify(PFNFY_WARN, error, message.as_bytes());
}

fn notify(severity: c_int, pferrno: c_int, message: &[u8]) {
    if severity > LEVEL.load(Ordering::Relaxed) {
        return;
    }
    // Copied out, so that a handler may raise notices or replace itself.
    let handler = *HANDLER.lock();
    if let Some(handler) = handler {
        let mut text = CString::new(message).unwrap_or_default().into_bytes_with_nul();
        let mut data = pfNotifyData { severity, pferrno, emsg: text.as_mut_ptr().cast() };
        // SAFETY: the caller gave this function to be called with a notice.
        unsafe { handler(&raw mut data) };
        return;
    }
    let labels = ["PF: ", "PF Fatal: ", "PF Warning: ", "PF Notice: ", "PF Info: ", "PF Debug: "];
    let label = labels.get(severity as usize).unwrap_or(&labels[0]).as_bytes();
    let line = [label, message.strip_suffix(b"\n").unwrap_or(message), b"\n"].concat();
    let _ = std::io::stderr().write_all(&line);
    if severity == PFNFY_FATAL {
        std::process::exit(1);
    }
}

/// What `pfNotify` in `glue.c` calls once it has formatted its message.
///
/// cbindgen:ignore
#[unsafe(no_mangle)]
unsafe extern "C" fn trireme_performer_notify(
    severity: c_int,
    error: c_int,
    message: *const c_char,
) {
    noticing("pfNotify", (), || {
        if message.is_null() {
            return Err("format is NULL".into());
        }
        // SAFETY: the glue passes a string.
        notify(severity, error, unsafe { CStr::from_ptr(message) }.to_bytes());
        Ok(())
    });
}

/// Sends later notices to `handler`. With NULL they go to stderr, and a FATAL one then exits.
#[unsafe(no_mangle)]
pub extern "C" fn pfNotifyHandler(handler: pfNotifyFuncType) {
    *HANDLER.lock() = handler;
}

/// Drops later notices that are less grave than `severity`. The default is PFNFY_NOTICE.
#[unsafe(no_mangle)]
pub extern "C" fn pfNotifyLevel(severity: c_int) {
    noticing("pfNotifyLevel", (), || {
        if severity < 0 {
            return Err(format!("the level {severity} is negative").into());
        }
        LEVEL.store(severity, Ordering::Relaxed);
        Ok(())
    });
}

/// The least grave severity that is reported.
#[unsafe(no_mangle)]
pub extern "C" fn pfGetNotifyLevel() -> c_int {
    LEVEL.load(Ordering::Relaxed)
}
