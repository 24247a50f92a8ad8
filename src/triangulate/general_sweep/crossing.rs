//! Where to part two edges that cross.

use glam::DVec2;

use crate::geometry::predicates::orient;

/// Whether the edges cross at a point that is inside both.
pub fn cross(one: [DVec2; 2], other: [DVec2; 2]) -> bool {
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        let (first, second) = (orient(a, b, c), orient(a, b, d));
        first.min(second) < 0.0 && first.max(second) > 0.0
    };
    straddles(one, other) && straddles(other, one)
}

/// Whether `point` is within `slack` roundings of an edge, and inside the circle that has the edge
/// as its diameter.
///
/// Bending the edge through such a point, instead of making a new one beside it, keeps rounded
/// crossings from breeding more for ever: both pieces are shorter, and with enough slack one of the
/// four ends of two crossing edges always qualifies.
pub fn grazes(point: DVec2, [a, b]: [DVec2; 2], slack: f64) -> bool {
    let (along, size) = (b - a, a.abs().max(b.abs()));
    let reach = slack * (along.x.abs() * size.y + along.y.abs() * size.x);
    along.perp_dot(point - a).abs() <= reach && (a - point).dot(b - point) <= 0.0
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
    point.max(a.min(b).max(c.min(d))).min(a.max(b).min(c.max(d)))
}
