//! The point types that the other modules take and return.
//!
//! Within the crate, it also holds the exact predicates, planes and the Hilbert order.

pub(crate) mod area;
pub(crate) mod circle_tests;
pub(crate) mod crossing;
pub(crate) mod double_double;
mod expansion;
pub(crate) mod fit;
pub(crate) mod float_rounding;
pub(crate) mod hilbert;
pub(crate) mod plane;
pub(crate) mod predicates;
pub(crate) mod predicates_in_space;

pub use glam::{DVec2, DVec3};
