//! Notices, which are how Performer's calls report bad input.

use std::ffi::{CStr, c_char, c_int};
use std::io::Write;
use std::sync::atomic::{AtomicI32, Ordering};

use parking_lot::Mutex;

use super::tokens::{PFNFY_FATAL, PFNFY_NOTICE, PFNFY_RESOURCE, PFNFY_USAGE, PFNFY_WARN};
use super::types::{pfNotifyData, pfNotifyFuncType};
use crate::base::memory::{self, OutOfMemory};
use crate::capi::support::boundary::{Message, Outcome, boundary_with};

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
    let lacks_memory = message.ends_with(Message::new(OutOfMemory).as_str());
    let error = if lacks_memory { PFNFY_RESOURCE } else { PFNFY_USAGE };
    notify(PFNFY_WARN, error, Message::new(message).as_c_str());
}

fn notify(severity: c_int, pferrno: c_int, message: &CStr) {
    if severity > LEVEL.load(Ordering::Relaxed) {
        return;
    }
    // Copied out, so that a handler may raise notices or replace itself.
    let handler = *HANDLER.lock();
    if let Some(handler) = handler {
        // The handler may write to its text, so it gets a copy if there is memory for one.
        let mut copy = memory::copied(message.to_bytes_with_nul());
        let mut last_resort = *b"out of memory\0";
        let text = copy.as_deref_mut().unwrap_or(&mut last_resort);
        let mut data = pfNotifyData { severity, pferrno, emsg: text.as_mut_ptr().cast() };
        // SAFETY: the caller gave this function to be called with a notice.
        unsafe { handler(&raw mut data) };
        return;
    }
    let labels = ["PF: ", "PF Fatal: ", "PF Warning: ", "PF Notice: ", "PF Info: ", "PF Debug: "];
    let label = labels.get(severity as usize).unwrap_or(&labels[0]).as_bytes();
    let text = message.to_bytes();
    let line = [label, text.strip_suffix(b"\n").unwrap_or(text), b"\n"];
    let mut stderr = std::io::stderr().lock();
    let _ = line.iter().try_for_each(|part| stderr.write_all(part));
    drop(stderr);
    if severity == PFNFY_FATAL {
        std::process::exit(1);
    }
}

/// What `pfNotify` in `glue.c` calls once it has formatted its message.
pub(super) unsafe extern "C" fn notify_formatted(
    severity: c_int,
    error: c_int,
    message: *const c_char,
) {
    noticing("pfNotify", (), || {
        if message.is_null() {
            return Err("format is NULL".into());
        }
        // SAFETY: the glue passes a string.
        notify(severity, error, unsafe { CStr::from_ptr(message) });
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
            return Err(format_args!("the level {severity} is negative").into());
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
