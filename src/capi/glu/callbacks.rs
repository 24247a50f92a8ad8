//! The caller's functions. Each is looked up when it is called, since a callback may replace one.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::transmute;

use super::tokens::{GLU_TESS_BEGIN, GLU_TESS_MESH, GLboolean, GLenum};

/// A pointer of the caller's, which is only handed back. NULL is as good as any other.
pub type Data = *mut c_void;

/// A callback as `gluTessCallback` takes it, whatever its real type.
pub type Function = unsafe extern "C-unwind" fn();

/// The callbacks, in the order of their tokens.
#[derive(Clone, Copy)]
enum Kind {
    Begin,
    Vertex,
    End,
    Error,
    EdgeFlag,
    Combine,
}

const KINDS: usize = 6;

/// The callbacks of one tessellator.
#[derive(Default)]
pub struct Callbacks {
    /// The plain ones, then their `_DATA` twins.
    functions: [Cell<Option<Function>>; 2 * KINDS],
    /// The last argument of a `_DATA` twin.
    pub polygon_data: Cell<Data>,
}

/// Calls the `_DATA` callback of a kind if it is set, and otherwise the plain one if that is.
macro_rules! call {
    ($callbacks:ident, $kind:expr $(, $argument:ident: $type:ty)*) => {
        if let Some(function) = $callbacks.functions[KINDS + $kind as usize].get() {
            type WithData = unsafe extern "C-unwind" fn($($type,)* Data);
            // SAFETY: `set` was promised a function of this type.
            unsafe { transmute::<Function, WithData>(function)($($argument,)* $callbacks.polygon_data.get()) }
        } else if let Some(function) = $callbacks.functions[$kind as usize].get() {
            type Plain = unsafe extern "C-unwind" fn($($type),*);
            // SAFETY: `set` was promised a function of this type.
            #[allow(clippy::useless_transmute, reason = "the end callback has no arguments")]
            unsafe { transmute::<Function, Plain>(function)($($argument),*) }
        }
    };
}

impl Callbacks {
    /// Sets or unsets a callback. Returns false if `which` names none.
    ///
    /// # Safety
    /// `function` has the type that GLU gives for `which`.
    pub unsafe fn set(&self, which: GLenum, function: Option<Function>) -> bool {
        let place = self.functions.get(which.wrapping_sub(GLU_TESS_BEGIN) as usize);
        place.inspect(|place| place.set(function)).is_some() || which == GLU_TESS_MESH
    }

    /// Whether the caller wants to know which edges are on the boundary.
    pub fn has_edge_flag(&self) -> bool {
        [0, KINDS]
            .iter()
            .any(|first| self.functions[first + Kind::EdgeFlag as usize].get().is_some())
    }

    pub fn begin(&self, primitive: GLenum) {
        call!(self, Kind::Begin, primitive: GLenum);
    }

    #[inline]
    pub fn vertex(&self, vertex: Data) {
        call!(self, Kind::Vertex, vertex: Data);
    }

    pub fn end(&self) {
        call!(self, Kind::End);
    }

    pub fn error(&self, code: GLenum) {
        call!(self, Kind::Error, code: GLenum);
    }

    pub fn edge_flag(&self, is_boundary: bool) {
        let flag = GLboolean::from(is_boundary);
        call!(self, Kind::EdgeFlag, flag: GLboolean);
    }

    /// The data that the caller makes for a new vertex; NULL if it makes none.
    pub fn combine(
        &self,
        mut place: [f64; 3],
        mut parents: [Data; 4],
        mut weights: [f32; 4],
    ) -> Data {
        let mut made = std::ptr::null_mut();
        let (place, parents, weights, out) =
            (place.as_mut_ptr(), parents.as_mut_ptr(), weights.as_mut_ptr(), &raw mut made);
        call!(self, Kind::Combine, place: *mut f64, parents: *mut Data, weights: *mut f32, out: *mut Data);
        made
    }
}
