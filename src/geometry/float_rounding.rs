//! How much of a shape is lost when its coordinates are rounded from `f64` to `f32`.
//!
//! Floats are half a metre apart at 6,000 km, so a small shape at map coordinates collapses.

use glam::DVec3;

/// The furthest that rounding may move a point of a shape, as a share of a measure of the shape's size.
pub const TOLERANCE: f64 = 1e-3;

/// The bounding box of some points, and the furthest that rounding to `f32` moves one.
#[derive(Clone, Copy, Debug)]
pub struct FloatRounding {
    /// The box's lowest corner.
    pub low: DVec3,
    /// The box's highest corner.
    pub high: DVec3,
    /// The longest distance from a point to its rounded copy. Infinite if one overflows.
    pub shift: f64,
}

impl FloatRounding {
    /// Measures `points`, in one pass.
    pub fn of(points: impl Iterator<Item = DVec3>) -> Self {
        let start = (DVec3::INFINITY, DVec3::NEG_INFINITY, 0.0f64);
        let (low, high, square) = points.fold(start, |(low, high, square), point| {
            let moved = point.distance_squared(point.as_vec3().as_dvec3());
            (low.min(point), high.max(point), square.max(moved))
        });
        Self { low, high, shift: square.sqrt() }
    }

    /// The longest side of the bounding box.
    pub fn extent(&self) -> f64 {
        (self.high - self.low).max_element()
    }

    /// The shift as a share of the extent. A single point has no shape to lose, and gives 0.
    pub fn distortion(&self) -> f64 {
        if self.extent() > 0.0 { self.shift / self.extent() } else { 0.0 }
    }
}
