//! Polygons that need no sweep: small ones by ear clipping, and convex ones of any size.
//!
//! Each method either proves its result or appends nothing, and then the polygon goes to a sweep.

pub mod ears;
pub mod holed;
pub mod single_ring;
