//! What every export is wrapped in: no panic gets out, and a failure leaves its message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

use super::float_mode::DefaultFloatMode;
use super::trireme::library::{TRIREME_ERROR, TRIREME_OK, trireme_status};

/// Why a call failed. Any error converts to it, and so does a message.
pub struct Failure(Box<Message>);

struct Message(String);

impl<E: Display> From<E> for Failure {
    #[cold]
    fn from(cause: E) -> Self {
        Self(Box::new(Message(cause.to_string())))
    }
}

impl Failure {
    /// The cause, in words.
    pub fn message(&self) -> &str {
        &self.0.0
    }
}

/// The result of the body of an export.
pub type Outcome<T> = Result<T, Failure>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The calling thread's last failure, valid until its next one.
pub fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cold]
fn record(call: &str, failure: &Failure) -> String {
    let message = format!("{call}: {}", failure.message()).replace('\0', " ");
    let text = CString::new(message.as_str()).unwrap_or_default();
    // A thread that is exiting has nowhere to keep the message.
    let _ = LAST_ERROR.try_with(|last| last.replace(text));
    message
}

/// Runs the `body` of the export `call`. If it fails or panics, stores the message for
/// `trireme_last_error` and returns what `report` makes of that message.
#[inline(always)]
pub fn boundary_with<T>(
    call: &str,
    report: impl FnOnce(&str) -> T,
    body: impl FnOnce() -> Outcome<T>,
) -> T {
    panic::catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|_| Err("internal error (a panic); please report it".into()))
        .unwrap_or_else(|failure| report(&record(call, &failure)))
}

/// The boundary of an export that returns `failed` when it fails.
#[inline(always)]
pub fn boundary<T>(call: &str, failed: T, body: impl FnOnce() -> Outcome<T>) -> T {
    boundary_with(call, |_| failed, body)
}

/// The boundary of an export that returns a status.
#[inline(always)]
pub fn status(call: &str, body: impl FnOnce() -> Outcome<()>) -> trireme_status {
    boundary(call, TRIREME_ERROR, || body().map(|()| TRIREME_OK))
}

/// The boundary of a legacy export that cannot return a status, so writes a line to stderr.
#[inline(always)]
pub fn warning(call: &str, body: impl FnOnce() -> Outcome<()>) {
    boundary_with(call, |message| drop(writeln!(std::io::stderr(), "trireme: {message}")), body);
}

/// Runs `work` in the floating-point mode that the compiler assumes, whatever the caller's is.
///
/// Every export that does floating-point arithmetic, comparison or conversion does it in here.
#[inline(always)]
pub fn computing<T>(work: impl FnOnce() -> T) -> T {
    // Out of line, so that none of the arithmetic can be moved across the change of mode.
    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        std::hint::black_box(std::hint::black_box(work)())
    }
    let _mode = DefaultFloatMode::enter();
    apart(work)
}

/// As `computing`, for `work` of a few nanoseconds, which is inlined for callers in the default mode.
#[inline(always)]
pub fn computing_briefly<T>(work: impl FnOnce() -> T) -> T {
    #[cold]
    #[inline(never)]
    fn in_another_mode<T>(work: impl FnOnce() -> T) -> T {
        computing(work)
    }
    if DefaultFloatMode::is_in_force() { work() } else { in_another_mode(work) }
}
