//! The geometry of two edges that cross: whether they do, where, and how far rounding may bend them.

use glam::DVec2;

use crate::geometry::predicates::{is_in_diametral_circle, orient};

/// `point`, with any coordinate so small that the predicates' products would underflow taken as 0.
pub fn flushed(point: DVec2) -> DVec2 {
    DVec2::select(point.abs().cmplt(DVec2::splat(1e-100)), DVec2::ZERO, point)
}

/// Whether the edges cross at a point that is inside both.
pub fn cross(one: [DVec2; 2], other: [DVec2; 2]) -> bool {
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        let (first, second) = (orient(a, b, c), orient(a, b, d));
        first.min(second) < 0.0 && first.max(second) > 0.0
    };
    straddles(one, other) && straddles(other, one)
}

/// How far an edge may be bent without changing the polygon by more than rounding has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    /// The error of a coordinate, as a fraction of its size.
    pub relative: f64,
    /// The largest size of each coordinate in the polygon.
    pub largest: DVec2,
}

impl Tolerance {
    /// How far the piece from `a` to `b` of an input `edge` may be bent, times the piece's length.
    ///
    /// The error is that of the whole edge, even for a piece near the origin. Rotation mixes the
    /// axes' errors, but a polygon that is small along one axis keeps its detail there.
    pub fn reach(self, [a, b]: [DVec2; 2], edge: [DVec2; 2]) -> f64 {
        let size = self.largest.min(DVec2::splat(edge[0].abs().max(edge[1].abs()).max_element()));
        self.relative * (b - a).perp().abs().dot(size)
    }
}

/// Whether `point` is beside the edge from `a` to `b`: within `reach`, as [`Tolerance::reach`] gives it,
/// and inside the circle that has the edge as its diameter.
///
/// Bending the edge through such a point, instead of making a new one beside it, keeps rounded
/// crossings from causing more for ever. Both pieces are shorter, exactly, and of two crossing edges that are
/// shorter than the tolerance, one always has an end beside the other.
pub fn is_beside(point: DVec2, [a, b]: [DVec2; 2], reach: f64) -> bool {
    (b - a).perp_dot(point - a).abs() <= reach && is_in_diametral_circle(point, [a, b])
}

/// Whether two edges are within about a twentieth of a degree of parallel.
pub fn are_nearly_parallel([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    (b - a).perp_dot(d - c).abs() <= 1e-3 * (b - a).dot(d - c).abs()
}

/// The crossing of two edges that [`cross`], rounded to a point in the boxes of both.
pub fn crossing(one: [DVec2; 2], other: [DVec2; 2]) -> DVec2 {
    // Going along the shorter edge loses less.
    let length = |[a, b]: [DVec2; 2]| a.distance_squared(b);
    let ([a, b], [c, d]) = if length(one) <= length(other) { (one, other) } else { (other, one) };
    let (from_a, from_b) = (orient(c, d, a).abs(), orient(c, d, b).abs());
    let point = if from_a <= from_b {
        a + (b - a) * from_a / (from_a + from_b)
    } else {
        b + (a - b) * from_b / (from_a + from_b)
    };
    flushed(point).max(a.min(b).max(c.min(d))).min(a.max(b).min(c.max(d)))
}
