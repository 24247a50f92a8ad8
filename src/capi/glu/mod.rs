//! GLU's tessellator, for `libtrireme-glu.so`. Callers keep their own `GL/glu.h`.
//!
//! A callback may throw, `longjmp`, or call the tessellator again. So every frame between an export
//! and a callback is `C-unwind`, owns nothing that needs dropping, and holds no borrow and no changed
//! floating-point mode. All memory belongs to the tessellator, and whatever may panic or allocate
//! runs between callbacks, inside the usual boundary.

mod callbacks;
mod exports;
mod foreign;
mod output;
mod polygon;
mod state;
mod tokens;
