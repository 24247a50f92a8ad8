//! The most that a caller may ask of a world, and the finest that the globe resolves.

/// The most points that a world may be made of.
pub const MAX_POINTS: usize = 100_000_000;

/// The most seam points that may be asked for.
pub const MAX_SEAM_POINTS: usize = 1_000_000;

/// Points of the globe that are within this many radians are one vertex.
pub const WELD_ANGLE: f64 = 1e-7;
