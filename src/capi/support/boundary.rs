//! The wrappers around the bodies of exports. They catch panics, store the message of a failure for
//! `trireme_last_error`, and return the value by which the C API reports failure.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

use super::status::{TRIREME_ERROR, TRIREME_OK, trireme_status};

/// A C string of a fixed size, so that a lack of memory can be reported without any.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Message([u8; 512]);

impl Message {
    const EMPTY: Self = Self([0; _]);

    /// As much of `text` as fits.
    pub fn new(text: impl Display) -> Self {
        let mut message = Self::EMPTY;
        let [room @ .., _] = &mut message.0;
        let _ = write!(&mut room[..], "{text}");
        message
    }

    pub fn as_c_str(&self) -> &CStr {
        CStr::from_bytes_until_nul(&self.0).unwrap_or_default()
    }

    /// The text, less any character that was cut short at the end.
    pub fn as_str(&self) -> &str {
        self.as_c_str().to_bytes().utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }
}

/// Why a call failed. Any error or string converts to it.
///
/// The message is boxed to keep results small; it is `None` if there was no memory for the box.
pub struct Failure(Option<Box<Message>>);

impl<E: Display> From<E> for Failure {
    #[cold]
    #[inline(never)]
    fn from(cause: E) -> Self {
        Self(bytemuck::try_zeroed_box().ok().map(|mut message: Box<Message>| {
            *message = Message::new(cause);
            message
        }))
    }
}

impl Failure {
    /// The cause, in words.
    pub fn message(&self) -> &str {
        self.0.as_ref().map_or("out of memory", |message| message.as_str())
    }
}

/// The result of the body of an export.
pub type Outcome<T> = Result<T, Failure>;

thread_local! {
    static LAST_ERROR: Cell<Message> = const { Cell::new(Message::EMPTY) };
}

/// The calling thread's last failure, valid until its next one.
pub fn last_error() -> *const c_char {
    LAST_ERROR.with(|message| message.as_ptr().cast())
}

/// Makes `failure` the last error of this thread, and passes its message to `report`.
#[cold]
#[inline(never)]
fn record<T>(call: &str, failure: Failure, report: impl FnOnce(&str) -> T) -> T {
    let message = Message::new(format_args!("{call}: {}", failure.message()));
    LAST_ERROR.set(message);
    report(message.as_str())
}

/// Runs the `body` of the export `call`. If it fails or panics, stores the message for
/// `trireme_last_error` and returns what `report` makes of that message.
#[inline]
pub fn boundary_with<T>(
    call: &str,
    report: impl FnOnce(&str) -> T,
    body: impl FnOnce() -> Outcome<T>,
) -> T {
    panic::catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|_| Err("internal error (a panic); please report it".into()))
        .unwrap_or_else(|failure| record(call, failure, report))
}

/// The boundary of an export that returns `failed` when it fails.
#[inline]
pub fn boundary<T>(call: &str, failed: T, body: impl FnOnce() -> Outcome<T>) -> T {
    boundary_with(call, |_| failed, body)
}

/// The boundary of an export that returns a status.
#[inline]
pub fn status(call: &str, body: impl FnOnce() -> Outcome<()>) -> trireme_status {
    boundary(call, TRIREME_ERROR, || body().map(|()| TRIREME_OK))
}

/// The boundary of a legacy export that cannot return a status, so writes a line to stderr.
#[inline]
pub fn warning(call: &str, body: impl FnOnce() -> Outcome<()>) {
    boundary_with(call, |message| drop(writeln!(std::io::stderr(), "trireme: {message}")), body);
}
