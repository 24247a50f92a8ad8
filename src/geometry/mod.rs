//! Points, exact predicates and ordering.

pub mod predicates;
pub mod sort;

pub use glam::{DVec2, DVec3};
