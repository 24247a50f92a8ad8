//! Points, exact predicates and ordering.

pub mod area;
pub mod circle_tests;
pub(crate) mod double_double;
mod expansion;
pub mod fit;
pub(crate) mod float_rounding;
pub mod hilbert;
pub mod plane;
pub mod predicates;
pub mod predicates_in_space;

pub use glam::{DVec2, DVec3};
