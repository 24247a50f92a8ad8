//! The most that a caller may ask of meshing.

/// The largest [`Options::min_angle`](super::Options::min_angle). Past it, Delaunay refinement often
/// does not end.
pub const MAX_ANGLE: f64 = 33.0;

/// The most points, so that the half-edges of their two triangles each can be numbered in 31 bits.
pub(super) const MAX_POINTS: usize = 300_000_000;
