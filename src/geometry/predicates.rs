//! Predicates whose sign is exact: a floating-point filter, then exact arithmetic if it is unsure.
//!
//! The error bounds are from Shewchuk, "Adaptive Precision Floating-Point Arithmetic and Fast
//! Robust Geometric Predicates" (1997). They assume that no product overflows or underflows.

use fearless_simd::dispatch;
use glam::DVec2;

use super::double_double::DoubleDouble;
use super::expansion::Expansion;
use crate::base::simd::vector_level;

/// The most that one operation errs by, as a share of its result.
const ROUNDOFF: f64 = f64::EPSILON / 2.0;
const ORIENT_ERROR: f64 = (3.0 + 16.0 * ROUNDOFF) * ROUNDOFF;
const IN_CIRCLE_ERROR: f64 = (10.0 + 96.0 * ROUNDOFF) * ROUNDOFF;
/// A generous bound for the circle test in double-double arithmetic.
const PRECISE_ERROR: f64 = 4096.0 * ROUNDOFF * ROUNDOFF;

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

/// Whether [`orient`] is above `least`, which is not negative. It says no if rounding leaves doubt of
/// the sign.
#[inline(always)]
pub fn turns_left_by(a: DVec2, b: DVec2, c: DVec2, least: f64) -> bool {
    let (left, right) = ((b.x - a.x) * (c.y - b.y), (b.y - a.y) * (c.x - b.x));
    left - right > least + ORIENT_ERROR * (left + right).abs()
}

/// A triangle whose height is over this share of its span is no sliver, however coarse its coordinates.
pub const SLIVER_SHAPE: f64 = 1e-3;

/// The largest [`orient`] of a sliver: a triangle that may be flat but for a `rounding` of its corners.
/// Its `span` is the sum of its extents in x and y.
#[inline(always)]
pub fn sliver_area(rounding: f64, span: f64) -> f64 {
    let height = SLIVER_SHAPE * span;
    span * if rounding < height { rounding } else { height }
}

/// The determinant of [`orient`] in plain floating point, whose sign may be wrong near zero.
#[inline]
pub fn rough_orient(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (a - c).perp_dot(b - c)
}

/// The most that [`rough_orient`] errs by, for points that fit in a box of this `size`.
#[inline]
pub fn rough_orient_error(size: DVec2) -> f64 {
    8.0 * ROUNDOFF * size.x * size.y
}

/// The slow path of [`orient`]. If the differences are exact and have at most 26 significant bits, as
/// on a grid, so are their products, and the plain determinant has the right sign.
#[cold]
#[inline(never)]
fn orient_exactly(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    let is_short = |to: f64, from: f64| {
        let offset = DoubleDouble::sum(to, -from);
        (offset.low == 0.0) & (offset.high.to_bits().trailing_zeros() >= 27)
    };
    if a == b || is_short(a.x, c.x) & is_short(a.y, c.y) & is_short(b.x, c.x) & is_short(b.y, c.y) {
        rough_orient(a, b, c)
    } else {
        robust::orient2d(coord(a), coord(b), coord(c))
    }
}

/// Whether `point` is in or on the circle that has the edge from `a` to `b` as its diameter.
pub fn is_in_diametral_circle(point: DVec2, [a, b]: [DVec2; 2]) -> bool {
    let terms = (a - point) * (b - point);
    if terms.element_sum().abs() >= ORIENT_ERROR * terms.abs().element_sum() {
        return terms.element_sum() <= 0.0;
    }
    let mut dot = Expansion::default();
    for axis in 0..2 {
        let [p, q] = [a, b].map(|end| DoubleDouble::sum(end[axis], -point[axis]));
        dot.add_product(&[p.low, p.high], &[q.low, q.high]);
    }
    dot.value() <= 0.0
}

/// Positive if `d` is inside the circle through counter-clockwise `a`, `b`, `c`; zero if on it.
#[inline(always)]
pub fn in_circle(a: DVec2, b: DVec2, c: DVec2, d: DVec2) -> f64 {
    let (p, q, r) = (a - d, b - d, c - d);
    let (pp, qq, rr) = (p.length_squared(), q.length_squared(), r.length_squared());
    let determinant = pp * q.perp_dot(r) + qq * r.perp_dot(p) + rr * p.perp_dot(q);
    // This bounds Shewchuk's permanent, as |px qy| + |py qx| is at most (pp + qq) / 2.
    if determinant.abs() > IN_CIRCLE_ERROR * (pp * (qq + rr) + qq * rr) {
        determinant
    } else {
        in_circle_exactly(&[a, b, c, d])
    }
}

/// As [`in_circle`], for points seen along an axis in a plane with this `slope`, which is at most 1
/// each way.
#[inline(always)]
pub fn in_sloped_circle(a: DVec2, b: DVec2, c: DVec2, d: DVec2, slope: DVec2) -> f64 {
    let (p, q, r) = (a - d, b - d, c - d);
    let [pp, qq, rr] = [p, q, r].map(|p| p.length_squared() + p.dot(slope) * p.dot(slope));
    let determinant = pp * q.perp_dot(r) + qq * r.perp_dot(p) + rr * p.perp_dot(q);
    if determinant.abs() > 4.0 * IN_CIRCLE_ERROR * (pp * (qq + rr) + qq * rr) {
        determinant
    } else {
        in_sloped_circle_exactly(&[a, b, c, d], slope)
    }
}

/// The slow path of [`in_sloped_circle`]: symmetry, then double-doubles, then exact expansions.
#[cold]
#[inline(never)]
fn in_sloped_circle_exactly(points: &[DVec2; 4], slope: DVec2) -> f64 {
    // A slope along one axis only stretches that axis, which keeps chords symmetric.
    let [a, b, c, d] = *points;
    if (slope.x == 0.0 || slope.y == 0.0) && (are_chords([a, c, b, d]) || are_chords([a, d, b, c]))
    {
        return 0.0;
    }
    let determinant = in_circle_precisely(points, Some(slope));
    if determinant != 0.0 {
        return determinant;
    }
    let offsets =
        [a, b, c].map(|point| [DoubleDouble::sum(point.x, -d.x), DoubleDouble::sum(point.y, -d.y)]);
    let mut sum = Expansion::default();
    for k in 0..3 {
        let ([px, py], [qx, qy], [rx, ry]) =
            (offsets[k], offsets[(k + 1) % 3], offsets[(k + 2) % 3]);
        let [x, y, qx, minus_qy, rx, ry] =
            [px, py, qx, -qy, rx, ry].map(|offset| [offset.low, offset.high]);
        let [z, lift, cross] = &mut <[Expansion; 3]>::default();
        z.add_product(&x, &[slope.x]);
        z.add_product(&y, &[slope.y]);
        [&x, &y, z.parts()].into_iter().for_each(|offset| lift.add_product(offset, offset));
        cross.add_product(&qx, &ry);
        cross.add_product(&minus_qy, &rx);
        sum.add_product(lift.parts(), cross.parts());
    }
    sum.value()
}

/// The slow path of [`in_circle`]. Grids and regular polygons are full of ties, so it tries symmetry and
/// double-doubles before exact expansions. The benchmark row "Mesh, 1e5 grid points" depends on that.
#[cold]
#[inline(never)]
fn in_circle_exactly(points: &[DVec2; 4]) -> f64 {
    let [a, b, c, d] = *points;
    if are_chords([a, c, b, d]) || are_chords([a, d, b, c]) {
        return 0.0;
    }
    let determinant = in_circle_precisely(points, None);
    if determinant != 0.0 || is_on_coarse_grid([a, b, c], d) {
        return determinant;
    }
    robust::incircle(coord(a), coord(b), coord(c), coord(d))
}

/// Whether `ab` and `cd` are parallel to one axis and have the same perpendicular bisector. Then they
/// are the parallel sides of an isosceles trapezoid, whose corners are on one circle.
#[inline]
fn are_chords([a, b, c, d]: [DVec2; 4]) -> bool {
    let are_parallel = a.cmpeq(b) & c.cmpeq(d);
    are_parallel.any() && {
        let along = |point: DVec2| if are_parallel.y { point.x } else { point.y };
        let [first, second] = [(a, b), (c, d)].map(|(p, q)| DoubleDouble::sum(along(p), along(q)));
        (first.high, first.low) == (second.high, second.low)
    }
}

/// The circle test's determinant in double-doubles, or zero if even that leaves its sign uncertain.
#[cold]
#[inline(never)]
fn in_circle_precisely([circle @ .., d]: &[DVec2; 4], slope: Option<DVec2>) -> f64 {
    // Dispatched only so that the products can use the processor's fused multiply-add.
    dispatch!(vector_level(), _simd => {
        let zero = DoubleDouble::sum(0.0, 0.0);
        let (mut xs, mut ys, mut lifts) = ([zero; 3], [zero; 3], [zero; 3]);
        for k in 0..3 {
            let (x, y) = (DoubleDouble::sum(circle[k].x, -d.x), DoubleDouble::sum(circle[k].y, -d.y));
            (xs[k], ys[k], lifts[k]) = (x, y, x * x + y * y);
            if let Some(slope) = slope {
                let z = x * DoubleDouble { high: slope.x, ..zero } + y * DoubleDouble { high: slope.y, ..zero };
                lifts[k] = lifts[k] + z * z;
            }
        }
        let [p, q, r] = lifts;
        let sum = p * (xs[1] * ys[2] + -(ys[1] * xs[2]))
            + q * (xs[2] * ys[0] + -(ys[2] * xs[0]))
            + r * (xs[0] * ys[1] + -(ys[0] * xs[1]));
        let (determinant, size) = (sum.high + sum.low, p.high * (q.high + r.high) + q.high * r.high);
        if determinant.abs() > PRECISE_ERROR * size { determinant } else { 0.0 }
    })
}

/// Whether the offsets from `d` are whole multiples of a power of two near 2⁻²⁰ of the largest. Then a
/// determinant that is not zero is above the double-double error bound, so an uncertain one is zero.
fn is_on_coarse_grid(circle: [DVec2; 3], d: DVec2) -> bool {
    let offsets =
        circle.map(|point| [DoubleDouble::sum(point.x, -d.x), DoubleDouble::sum(point.y, -d.y)]);
    let offsets = offsets.as_flattened();
    // Adding and subtracting 2³³ times the largest offset rounds away all but the top 20 bits.
    let shift = offsets.iter().fold(0.0, |largest: f64, offset| largest.max(offset.high.abs()))
        * 8_589_934_592.0;
    offsets.iter().all(|offset| offset.low == 0.0 && offset.high + shift - shift == offset.high)
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn of_two_points_equally_far_to_rounding_only_one_is_nearer() {
        let (far, near, other) = (DVec2::splat(-1e30), DVec2::new(3.5, 0.5), DVec2::new(4.0, 0.0));
        assert!(is_in_diametral_circle(near, [far, other]));
        assert!(!is_in_diametral_circle(other, [far, near]));
        assert!(is_in_diametral_circle(DVec2::ZERO, [DVec2::new(1.0, 2.0), DVec2::new(-2.0, 1.0)]));
    }

    /// The sign of the determinant in integers, for coordinates and slopes that are multiples of 2^-80.
    fn exact_sign(points: [DVec2; 4], slope: DVec2) -> f64 {
        let whole = |value: f64| BigInt::from((value * 2f64.powi(80)) as i128);
        let [p, q, r] = [0, 1, 2].map(|k| {
            let [x, y] = [0, 1].map(|axis| whole(points[k][axis]) - whole(points[3][axis]));
            let z = &x * whole(slope.x) + &y * whole(slope.y);
            (((&x * &x + &y * &y) << 160) + &z * &z, x, y)
        });
        let term = |[p, q, r]: [&(BigInt, BigInt, BigInt); 3]| &p.0 * (&q.1 * &r.2 - &q.2 * &r.1);
        let determinant = term([&p, &q, &r]) + term([&q, &r, &p]) + term([&r, &p, &q]);
        f64::from(determinant.cmp(&BigInt::ZERO) as i8)
    }

    #[test]
    fn near_ties_get_their_exact_sign() {
        let random = &mut rand_pcg::Pcg64::seed_from_u64(1);
        let sign = |value: f64| if value == 0.0 { 0.0 } else { value.signum() };
        for case in 0..20_000 {
            let mut vector =
                || DVec2::new(random.random_range(0.1..1.0), random.random_range(0.1..1.0));
            let (centre, side, slope) = (vector() * 10f64.powi(case % 5), vector(), vector());
            let grid = 2f64.powi(case % 60);
            let snap = |point: DVec2| (point * grid).round() / grid;
            let spokes = match case % 3 {
                0 => [side, side.perp(), -side, -side.perp()],
                1 => [side, -side, side * DVec2::new(-1.0, 1.0), side * DVec2::new(1.0, -1.0)],
                _ => [0; 4].map(|_| vector().normalize()),
            };
            let points @ [a, b, c, d] = spokes.map(|spoke| snap(centre) + snap(spoke));
            assert_eq!(sign(in_circle(a, b, c, d)), exact_sign(points, DVec2::ZERO), "{points:?}");

            let ramp = slope * [DVec2::X, DVec2::Y][case as usize % 2];
            assert_eq!(
                sign(in_sloped_circle(a, b, c, d, ramp)),
                exact_sign(points, ramp),
                "{points:?}"
            );

            let mut speck = |at: DVec2| at + (vector() - 0.5) * at * 1e-15;
            let points @ [a, b, c, d] =
                [centre, centre, side, if case % 2 == 0 { centre } else { side }].map(&mut speck);
            assert_eq!(
                sign(in_sloped_circle(d, b, a, c, slope)),
                -exact_sign([d, b, c, a], slope),
                "{points:?}"
            );

            let length = |spoke: DVec2| spoke.extend(spoke.dot(slope)).length();
            let points @ [a, b, c, d] =
                [0; 4].map(|_| vector()).map(|spoke| centre + spoke / length(spoke));
            assert_eq!(
                sign(in_sloped_circle(a, b, c, d, slope)),
                exact_sign(points, slope),
                "{points:?}"
            );
        }
    }
}
