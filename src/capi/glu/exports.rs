//! The fourteen functions, under the names and with the arguments of `GL/glu.h`.
//!
//! They are not `no_mangle`, or `libtrireme` would export them and take over libGLU's. Each has a
//! hidden symbol instead, from which `packaging/elf.sh` links `libtrireme-glu.so`.
#![allow(non_snake_case)]

use std::arch::global_asm;
use std::ffi::{CStr, c_int, c_void};
use std::ptr::null_mut;

use glam::DVec3;

use super::callbacks::{Data, Function};
use super::foreign::libglu_function;
use super::polygon::TessProperties;
use super::state::{GLUtesselator, MARK, State};
use super::tokens::{GLU_INVALID_ENUM, GLenum};
use crate::capi::support::boundary::boundary;
use crate::capi::support::jump::jump;
use crate::capi::support::pointers::{give_away, take_back};

/// Defines the symbol `__trireme_NAME` for the function NAME, in a section that a linker can drop.
macro_rules! hidden_symbol {
    ($name:ident) => {
        global_asm!(
            concat!(".pushsection .text.__trireme_", stringify!($name), ", \"ax\", %progbits"),
            ".p2align 2",
            concat!(".globl __trireme_", stringify!($name)),
            concat!(".hidden __trireme_", stringify!($name)),
            concat!("__trireme_", stringify!($name), ":"),
            jump!(),
            ".popsection",
            to = sym $name,
        );
    };
}

/// Defines exports whose first argument is a tessellator. The body gets a pointer to one of ours: NULL
/// is ignored, and one that libGLU made goes to libGLU's function of the same name.
macro_rules! exports {
    ($(fn $name:ident($tess:ident $(, $argument:ident: $type:ty)*) $body:block)*) => {$(
        hidden_symbol!($name);

        /// # Safety
        /// The tessellator is NULL or live, and the other arguments are as GLU's manual says.
        unsafe extern "C-unwind" fn $name($tess: *mut GLUtesselator $(, $argument: $type)*) {
            // SAFETY: every live tessellator, ours or libGLU's, starts with an int.
            match unsafe { $tess.cast::<c_int>().as_ref() }.copied() {
                None => {}
                Some(MARK) => $body,
                Some(_) => {
                    type Original = unsafe extern "C-unwind" fn(*mut GLUtesselator $(, $type)*);
                    const NAME: &[u8] = concat!(stringify!($name), "\0").as_bytes();
                    let found = libglu_function(CStr::from_bytes_until_nul(NAME).unwrap_or_default());
                    // SAFETY: libGLU's function has the same type, and NULL becomes `None`.
                    unsafe {
                        if let Some(original) = std::mem::transmute::<*mut c_void, Option<Original>>(found) {
                            original($tess $(, $argument)*);
                        }
                    }
                }
            }
        }
    )*};
}

hidden_symbol!(gluNewTess);

/// Makes a tessellator. Returns NULL if there is no memory.
extern "C" fn gluNewTess() -> *mut GLUtesselator {
    boundary("gluNewTess", null_mut(), || give_away(GLUtesselator::new()))
}

/// The tessellator that an export's body was given.
macro_rules! ours {
    ($tess:ident) => {
        // SAFETY: it is live, as the caller promises, and has our mark. Nothing borrows it mutably.
        (unsafe { &*$tess })
    };
}

exports! {
    fn gluDeleteTess(tess) {
        ours!(tess).require(State::Idle);
        // SAFETY: it is a box that `gluNewTess` gave away, and the caller is done with it.
        unsafe { take_back(tess) };
    }

    fn gluTessBeginPolygon(tess, polygon_data: Data) {
        ours!(tess).begin_polygon(polygon_data);
    }

    fn gluTessBeginContour(tess) {
        ours!(tess).begin_contour();
    }

    fn gluTessVertex(tess, place: *const [f64; 3], vertex_data: Data) {
        // SAFETY: the caller passes three doubles. They are copied before any callback can run.
        if let Some(place) = unsafe { place.as_ref() }.copied() {
            ours!(tess).add_vertex(&place, vertex_data);
        }
    }

    fn gluTessEndContour(tess) {
        ours!(tess).end_contour();
    }

    fn gluTessEndPolygon(tess) {
        ours!(tess).end_polygon();
    }

    fn gluTessCallback(tess, which: GLenum, function: Option<Function>) {
        let tess = ours!(tess);
        // SAFETY: the caller passes a function of the type that goes with `which`.
        if !unsafe { tess.callbacks.set(which, function) } {
            tess.raise(GLU_INVALID_ENUM);
        }
    }

    fn gluTessProperty(tess, which: GLenum, value: f64) {
        ours!(tess).set_property(which, value);
    }

    fn gluGetTessProperty(tess, which: GLenum, value: *mut f64) {
        let property = ours!(tess).property(which);
        // SAFETY: the caller passes room for a double.
        if let Some(value) = unsafe { value.as_mut() } {
            *value = property.unwrap_or(0.0);
        }
        if property.is_none() {
            ours!(tess).raise(GLU_INVALID_ENUM);
        }
    }

    fn gluTessNormal(tess, x: f64, y: f64, z: f64) {
        let properties = &ours!(tess).properties;
        properties.set(TessProperties { normal: DVec3::new(x, y, z), ..properties.get() });
    }

    fn gluBeginPolygon(tess) {
        ours!(tess).begin_polygon(null_mut());
        ours!(tess).begin_contour();
    }

    fn gluNextContour(tess, _kind: GLenum) {
        ours!(tess).end_contour();
        ours!(tess).begin_contour();
    }

    fn gluEndPolygon(tess) {
        ours!(tess).end_contour();
        ours!(tess).end_polygon();
    }
}
