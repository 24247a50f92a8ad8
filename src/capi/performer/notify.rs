//! Notices, which are how Performer's calls report bad input.
//!
//! The caller's handler may throw or `longjmp`. So it is called outside the panic boundary, with no
//! lock or heap memory held, and exports that can reach it are `extern "C-unwind"`.

use std::ffi::{CStr, c_char, c_int};
use std::io::Write;
use std::sync::atomic::{AtomicI32, Ordering};

use once_cell::sync::Lazy;
use parking_lot::Mutex;

use super::tokens::{PFNFY_FATAL, PFNFY_NOTICE, PFNFY_RESOURCE, PFNFY_USAGE, PFNFY_WARN};
use super::types::{pfNotifyData, pfNotifyFuncType};
use crate::base::memory::OutOfMemory;
use crate::capi::support::boundary::{Message, Outcome, boundary, last_error};

static LEVEL: Lazy<AtomicI32> = Lazy::new(|| {
    let level = std::env::var("PFNFYLEVEL").ok().and_then(|text| text.parse::<u16>().ok());
    AtomicI32::new(level.map_or(PFNFY_NOTICE, c_int::from))
});
static HANDLER: Mutex<pfNotifyFuncType> = Mutex::new(None);

/// Runs the `body` of the export `call`. If that fails or panics, raises a notice and returns `failed`.
#[inline]
pub fn with_notify<T>(call: &str, failed: T, body: impl FnOnce() -> Outcome<T>) -> T {
    boundary(call, None, || body().map(Some)).unwrap_or_else(|| {
        warn_of_last_error(PFNFY_USAGE);
        failed
    })
}

/// Raises a warning with the thread's last error. It is of this `kind`, unless memory ran out.
#[cold]
pub fn warn_of_last_error(kind: c_int) {
    // SAFETY: the last error is a string, which is copied before anything can replace it.
    let message = unsafe { CStr::from_ptr(last_error()) }.to_bytes();
    let lacks_memory = message.ends_with(Message::new(OutOfMemory).as_str().as_bytes());
    let mut text = [0u8; size_of::<Message>()];
    text[..message.len()].copy_from_slice(message);
    let kind = if lacks_memory { PFNFY_RESOURCE } else { kind };
    // SAFETY: the text is a string.
    unsafe { raise(PFNFY_WARN, kind, text.as_mut_ptr().cast()) };
}

/// # Safety
/// `emsg` is a string that the handler may write to.
unsafe fn raise(severity: c_int, pferrno: c_int, emsg: *mut c_char) {
    // Copied out, so that a handler may raise notices or replace itself.
    let handler = *HANDLER.lock();
    let mut data = pfNotifyData { severity, pferrno, emsg };
    // SAFETY: the caller's promise; the program gave the handler to be called with a notice.
    unsafe { handler.unwrap_or(default_handler)(&raw mut data) };
    if severity == PFNFY_FATAL {
        std::process::exit(1);
    }
}

/// # Safety
/// `data` is NULL or a notice, whose text is NULL or a string.
unsafe extern "C-unwind" fn default_handler(data: *mut pfNotifyData) {
    // SAFETY: the caller's promise.
    let Some(notice) = (unsafe { data.as_ref() }) else { return };
    if notice.severity > LEVEL.load(Ordering::Relaxed) || notice.emsg.is_null() {
        return;
    }
    let labels = ["PF: ", "PF Fatal: ", "PF Warning: ", "PF Notice: ", "PF Info: ", "PF Debug: "];
    let label = labels.get(notice.severity as usize).unwrap_or(&labels[0]).as_bytes();
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(notice.emsg) }.to_bytes();
    let line = [label, text.strip_suffix(b"\n").unwrap_or(text), b"\n"];
    let mut stderr = std::io::stderr().lock();
    let _ = line.iter().try_for_each(|part| stderr.write_all(part));
}

/// What `pfNotify` in `glue.c` calls once it has formatted its message.
pub(super) unsafe extern "C-unwind" fn notify_formatted(
    severity: c_int,
    error: c_int,
    message: *mut c_char,
) {
    if message.is_null() {
        return with_notify("pfNotify", (), || Err("format is NULL".into()));
    }
    // SAFETY: the glue passes a string in a buffer of its own.
    unsafe { raise(severity, error, message) };
}

/// Sends every later notice, whatever the level, to `handler`; NULL restores the default one.
///
/// A handler may throw or longjmp. If it returns from a PFNFY_FATAL notice, the program exits.
#[unsafe(no_mangle)]
pub extern "C" fn pfNotifyHandler(handler: pfNotifyFuncType) {
    *HANDLER.lock() = handler;
}

/// The handler that gets notices, which at first does what pfDefaultNotifyHandler does.
#[unsafe(no_mangle)]
pub extern "C" fn pfGetNotifyHandler() -> pfNotifyFuncType {
    HANDLER.lock().or(Some(default_handler))
}

/// Prints a notice to stderr, unless it is less severe than the level.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfDefaultNotifyHandler(data: *mut pfNotifyData) {
    // SAFETY: the caller's promise.
    unsafe { default_handler(data) };
}

/// Sets the least severe notice that the default handler prints. At first that is the number in the
/// environment variable PFNFYLEVEL, or else PFNFY_NOTICE.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfNotifyLevel(severity: c_int) {
    with_notify("pfNotifyLevel", (), || {
        if severity < 0 {
            return Err(format_args!("the level {severity} is negative").into());
        }
        LEVEL.store(severity, Ordering::Relaxed);
        Ok(())
    });
}

/// The least severe notice that the default handler prints.
#[unsafe(no_mangle)]
pub extern "C" fn pfGetNotifyLevel() -> c_int {
    LEVEL.load(Ordering::Relaxed)
}
