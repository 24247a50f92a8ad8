//! [`in_circle`] for several circles at once, in vector registers. The answers are as exact.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use glam::DVec2;

use super::predicates::in_circle;

/// The roundings here come to eleven roundoffs, against ten in the plain test. This is sixteen.
const ERROR: f64 = 8.0 * f64::EPSILON;

/// How many tests [`in_circles`] makes.
pub const GROUP: usize = 4;

/// Two bits for each `in_circle(a, b, c, d)`: surely positive, surely negative. A near tie has none.
#[inline(always)]
pub fn in_circles<S: Simd>(simd: S, [a, b, c, d]: [[DVec2; GROUP]; 4]) -> u64 {
    let d = f64x8::load_array(simd, bytemuck::cast(d));
    let p = f64x8::load_array(simd, bytemuck::cast(a)) - d;
    let q = f64x8::load_array(simd, bytemuck::cast(b)) - d;
    let r = f64x8::load_array(simd, bytemuck::cast(c)) - d;
    // A cross product's two terms stay apart, in a point's x and y, until the very end.
    let (p_yx, q_yx, r_yx) = (swapped(p), swapped(q), swapped(r));
    let pp = p.mul_add(p, p_yx * p_yx);
    let qq = q.mul_add(q, q_yx * q_yx);
    let rr = r.mul_add(r, r_yx * r_yx);
    let terms = rr.mul_add(p * q_yx, pp.mul_add(q * r_yx, qq * (r * p_yx)));
    (terms - swapped(terms)).simd_gt(rr.mul_add(pp + qq, pp * qq) * ERROR).to_bitmask()
}

/// Whether `point` is inside a clockwise triangle by more than rounding could account for.
#[inline(always)]
pub fn is_well_inside([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    let (p, q, r) = (a - point, b - point, c - point);
    let least = q.perp_dot(p).min(r.perp_dot(q)).min(p.perp_dot(r));
    least > ERROR * (p * p + q * q + r * r).element_sum()
}

/// Each point with its x and y exchanged.
#[inline(always)]
fn swapped<S: Simd>(points: f64x8<S>) -> f64x8<S> {
    points.slide_within_blocks::<1>(points)
}

/// Whether `in_circle(a, b, c, d)` is positive, quickly even for the ties that symmetry makes.
#[inline]
pub fn is_in_circle([a, b, c]: [DVec2; 3], d: DVec2) -> bool {
    let may_tie = (a.cmpeq(c) | a.cmpeq(d)).any();
    !(may_tie && (are_chords([a, c, b, d]) || are_chords([a, d, b, c])))
        && in_circle(a, b, c, d) > 0.0
}

/// Whether two segments are opposite sides of an upright rectangle, or both mirrored in one axis.
#[inline(never)]
fn are_chords(ends: [DVec2; 4]) -> bool {
    [ends, ends.map(DVec2::perp)].into_iter().any(|[a, b, c, d]| {
        let is_rectangle = (a.x == c.x) & (b.x == d.x) | (a.x == d.x) & (b.x == c.x);
        (a.y == b.y) & (c.y == d.y) & (is_rectangle | (a.x == -b.x) & (c.x == -d.x))
    })
}
