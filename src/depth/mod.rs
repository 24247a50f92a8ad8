//! The order in which to paint triangles.

pub mod camera;
