//! The order in which to paint triangles.
