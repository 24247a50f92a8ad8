//! Polygons that need no sweep: small ones by ear clipping, and convex ones of any size.

pub mod ears;
pub mod holed;
pub mod single_ring;
