//! Predicates whose sign is exact: a floating-point filter, then exact arithmetic if it is unsure.
//!
//! The error bounds are from Shewchuk, "Adaptive Precision Floating-Point Arithmetic and Fast
//! Robust Geometric Predicates" (1997). They assume that no product overflows or underflows.

use glam::DVec2;

const ROUNDOFF: f64 = f64::EPSILON / 2.0;
const ORIENT_ERROR: f64 = (3.0 + 16.0 * ROUNDOFF) * ROUNDOFF;
const IN_CIRCLE_ERROR: f64 = (10.0 + 96.0 * ROUNDOFF) * ROUNDOFF;

fn coord(point: DVec2) -> robust::Coord<f64> {
    robust::Coord { x: point.x, y: point.y }
}

/// Positive if `a`, `b`, `c` turn counter-clockwise, negative if clockwise, zero if collinear.
#[inline(always)]
pub fn orient(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    let left = (a.x - c.x) * (b.y - c.y);
    let right = (a.y - c.y) * (b.x - c.x);
    let determinant = left - right;
    if determinant.abs() >= ORIENT_ERROR * (left + right).abs() {
        determinant
    } else {
        orient_exactly(a, b, c)
    }
}

#[cold]
#[inline(never)]
fn orient_exactly(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    robust::orient2d(coord(a), coord(b), coord(c))
}

/// Positive if `d` is inside the circle through counter-clockwise `a`, `b`, `c`; zero if on it.
#[inline(always)]
pub fn in_circle(a: DVec2, b: DVec2, c: DVec2, d: DVec2) -> f64 {
    let (p, q, r) = (a - d, b - d, c - d);
    let (pp, qq, rr) = (p.length_squared(), q.length_squared(), r.length_squared());
    let determinant = pp * q.perp_dot(r) + qq * r.perp_dot(p) + rr * p.perp_dot(q);
    // Each cross product's two terms sum to at most half of the two squared lengths.
    if determinant.abs() > IN_CIRCLE_ERROR * (pp * (qq + rr) + qq * rr) {
        determinant
    } else {
        in_circle_exactly(a, b, c, d)
    }
}

/// As [`in_circle`], for points seen along an axis in a plane with this `slope`, which is at most 1
/// each way. Zero if rounding leaves the sign in doubt.
#[inline(always)]
pub fn in_sloped_circle(a: DVec2, b: DVec2, c: DVec2, d: DVec2, slope: DVec2) -> f64 {
    let (p, q, r) = (a - d, b - d, c - d);
    let [pp, qq, rr] = [p, q, r].map(|p| p.length_squared() + p.dot(slope) * p.dot(slope));
    let determinant = pp * q.perp_dot(r) + qq * r.perp_dot(p) + rr * p.perp_dot(q);
    let is_sure = determinant.abs() > 4.0 * IN_CIRCLE_ERROR * (pp * (qq + rr) + qq * rr);
    if is_sure { determinant } else { 0.0 }
}

#[cold]
#[inline(never)]
fn in_circle_exactly(a: DVec2, b: DVec2, c: DVec2, d: DVec2) -> f64 {
    robust::incircle(coord(a), coord(b), coord(c), coord(d))
}
