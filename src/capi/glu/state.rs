//! A tessellator: its properties, and the order in which it must be called.

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::ptr::null_mut;

use glam::DVec3;

use super::callbacks::{Callbacks, Data};
use super::polygon::{PendingPolygon, TessProperties};
use super::tokens::*;
use crate::capi::support::boundary::{Outcome, boundary};
use crate::capi::support::float_mode::with_default_float_mode;

/// What ours start with. libGLU's start with an int of 0, 1 or 2.
pub const MARK: c_int = 0x7472_6972;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum State {
    #[default]
    Idle,
    InPolygon,
    InContour,
}

/// Everything is in a cell, since a callback may use the tessellator while an export has it too.
#[derive(Default)]
#[repr(C)]
pub struct GLUtesselator {
    mark: c_int,
    pub state: Cell<State>,
    /// Whether an error callback has been entered and has not returned, so may have thrown.
    is_interrupted: Cell<bool>,
    pub properties: Cell<TessProperties>,
    pub callbacks: Callbacks,
    pub polygon: RefCell<PendingPolygon>,
}

impl GLUtesselator {
    pub fn new() -> Self {
        Self { mark: MARK, ..Self::default() }
    }

    /// Runs `work` on the polygon, inside the panic boundary. `None` if it fails.
    #[inline]
    pub fn with_polygon<T>(
        &self,
        work: impl FnOnce(&mut PendingPolygon) -> Outcome<T>,
    ) -> Option<T> {
        boundary("gluTess", None, || work(&mut self.polygon.borrow_mut()).map(Some))
    }

    #[cold]
    pub fn raise(&self, code: GLenum) {
        self.is_interrupted.set(true);
        self.callbacks.error(code);
        self.is_interrupted.set(false);
    }

    /// Reports, and then makes, each call that the caller has left out on the way to `wanted`.
    #[inline]
    pub fn require(&self, wanted: State) {
        if self.state.get() != wanted {
            self.make_missing_calls(wanted);
        }
    }

    #[cold]
    fn make_missing_calls(&self, wanted: State) {
        // A caller whose error callback threw has abandoned the polygon, and missed nothing.
        if wanted == State::Idle && self.is_interrupted.replace(false) {
            self.state.set(State::Idle);
        }
        while self.state.get() != wanted {
            match (self.state.get(), wanted) {
                (State::Idle, _) => {
                    self.raise(GLU_TESS_MISSING_BEGIN_POLYGON);
                    self.open_polygon(null_mut());
                }
                (State::InPolygon, State::Idle) => {
                    self.raise(GLU_TESS_MISSING_END_POLYGON);
                    self.state.set(State::Idle);
                }
                (State::InPolygon, _) => {
                    self.raise(GLU_TESS_MISSING_BEGIN_CONTOUR);
                    self.state.set(State::InContour);
                }
                (State::InContour, _) => {
                    self.raise(GLU_TESS_MISSING_END_CONTOUR);
                    self.close_contour();
                }
            }
        }
    }

    #[inline]
    pub fn begin_polygon(&self, data: Data) {
        self.require(State::Idle);
        self.open_polygon(data);
    }

    #[inline]
    fn open_polygon(&self, data: Data) {
        self.with_polygon(|polygon| {
            polygon.clear();
            Ok(())
        });
        self.callbacks.polygon_data.set(data);
        self.is_interrupted.set(false);
        self.state.set(State::InPolygon);
    }

    #[inline]
    pub fn begin_contour(&self) {
        self.require(State::InPolygon);
        self.state.set(State::InContour);
    }

    #[inline]
    pub fn add_vertex(&self, place: &[f64; 3], data: Data) {
        self.require(State::InContour);
        // Comparing bits raises no floating-point exception, even for a NaN.
        let is_in_range = |x: &f64| x.abs().to_bits() <= GLU_TESS_MAX_COORD.to_bits();
        let place = if place.iter().all(is_in_range) { *place } else { self.clamp(*place) };
        self.store(|polygon| Ok(polygon.add_vertex(DVec3::from(place), data)?));
    }

    #[cold]
    fn clamp(&self, place: [f64; 3]) -> [f64; 3] {
        let (clamped, is_too_large, is_nan) = with_default_float_mode(|| {
            let clamped = place.map(|x| x.clamp(-GLU_TESS_MAX_COORD, GLU_TESS_MAX_COORD));
            let is_too_large = place.iter().any(|x| x.abs() > GLU_TESS_MAX_COORD);
            (clamped, is_too_large, place.iter().any(|x| x.is_nan()))
        });
        if is_nan {
            self.spoil();
        }
        if is_too_large {
            self.raise(GLU_TESS_COORD_TOO_LARGE);
        }
        clamped
    }

    #[inline]
    pub fn end_contour(&self) {
        self.require(State::InContour);
        self.close_contour();
    }

    #[inline]
    fn close_contour(&self) {
        self.state.set(State::InPolygon);
        self.store(|polygon| Ok(polygon.end_contour()?));
    }

    /// Adds to the polygon. If there is no memory for that, it gets one error and no output.
    #[inline]
    fn store(&self, add: impl FnOnce(&mut PendingPolygon) -> Outcome<()>) {
        if self.with_polygon(add).is_none() && self.spoil() {
            self.raise(GLU_OUT_OF_MEMORY);
        }
    }

    /// Keeps the polygon from being sent. Returns false if that was so already.
    #[cold]
    fn spoil(&self) -> bool {
        self.with_polygon(|polygon| Ok(std::mem::replace(&mut polygon.is_discarded, true)))
            == Some(false)
    }

    pub fn set_property(&self, which: GLenum, value: f64) {
        let mut properties = self.properties.get();
        let checked = with_default_float_mode(|| {
            match which {
                GLU_TESS_WINDING_RULE => {
                    let rule = WINDING_RULES.iter().find(|(token, _)| *token == value);
                    properties.fill_rule = rule.ok_or(GLU_INVALID_VALUE)?.1;
                }
                GLU_TESS_BOUNDARY_ONLY => properties.boundary_only = value != 0.0,
                // NaN is let through, as libGLU raises no error for it.
                GLU_TESS_TOLERANCE if value.is_nan() || (0.0..=1.0).contains(&value) => {
                    properties.tolerance = value;
                }
                GLU_TESS_TOLERANCE => return Err(GLU_INVALID_VALUE),
                _ => return Err(GLU_INVALID_ENUM),
            }
            Ok(())
        });
        match checked {
            Ok(()) => self.properties.set(properties),
            Err(code) => self.raise(code),
        }
    }

    /// `None` if `which` names no property.
    pub fn property(&self, which: GLenum) -> Option<f64> {
        let TessProperties { fill_rule, boundary_only, tolerance, .. } = self.properties.get();
        match which {
            GLU_TESS_WINDING_RULE => {
                WINDING_RULES.iter().find(|(_, rule)| *rule == fill_rule).map(|&(token, _)| token)
            }
            GLU_TESS_BOUNDARY_ONLY => Some(u8::from(boundary_only).into()),
            GLU_TESS_TOLERANCE => Some(tolerance),
            _ => None,
        }
    }
}
