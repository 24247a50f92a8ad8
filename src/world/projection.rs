//! The oval as a Mollweide map of the unit sphere.
//!
//! Conversion to the sphere uses power series in place of trigonometric calls: they vectorise, keep
//! their precision at the poles, and give the same bits on every machine. What [`to_sphere`] calls
//! is inlined into the vector dispatch of [`fill_positions`].

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI, SQRT_2, TAU};
use std::hint::select_unpredictable;

use fearless_simd::dispatch;
use glam::{DVec2, DVec3};

use super::error::Error;
use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::vector_level;

/// How far [`squared_radius`] may be from 1 for a point that is meant to be on the ellipse.
pub(super) const ROUNDING: f64 = 1e-13;

/// The terms of (sin x) / x and of cos x in powers of x², enough for |x| <= π/2.
const SINE: [f64; 12] = alternating_factorials(1.0);
const COSINE: [f64; 12] = alternating_factorials(0.0);

const fn alternating_factorials(mut power: f64) -> [f64; 12] {
    let (mut terms, mut rank) = ([1.0; 12], 1);
    while rank < terms.len() {
        terms[rank] = -terms[rank - 1] / ((power + 1.0) * (power + 2.0));
        (power, rank) = (power + 2.0, rank + 1);
    }
    terms
}

/// The polar cap within `t` half-heights of a pole on the map has the depth (4/π) ∫ √(2t − t²) dt
/// on the sphere. These are the coefficients of that depth divided by t√t, from the binomial
/// series.
const CAP: [f64; 40] = {
    let (mut terms, mut binomial, mut rank) = ([0.0; 40], 4.0 * SQRT_2 / PI, 0);
    while rank < terms.len() {
        let k = rank as f64;
        terms[rank] = binomial / (k + 1.5);
        binomial *= (k - 0.5) / (2.0 * (k + 1.0));
        rank += 1;
    }
    terms
};

/// Evaluates a polynomial by Horner's rule on its even and odd terms apart, which halves the
/// latency.
#[inline(always)]
fn series<const N: usize>(terms: &[f64; N], x: f64) -> f64 {
    let (pairs, square) = (terms.as_chunks::<2>().0, x * x);
    let [mut even, mut odd] = pairs[N / 2 - 1];
    for pair in pairs[..N / 2 - 1].iter().rev() {
        (even, odd) = (even * square + pair[0], odd * square + pair[1]);
    }
    even + x * odd
}

/// The cosine and sine of `angle`, which is within a right angle of 0.
#[inline(always)]
pub(super) fn direction(angle: f64) -> DVec2 {
    DVec2::new(series(&COSINE, angle * angle), angle * series(&SINE, angle * angle))
}

/// The square of the distance from the centre, in units that make the ellipse a unit circle.
#[inline]
pub(super) fn squared_radius(point: DVec2) -> f64 {
    (point * DVec2::new(1.0 / PI, FRAC_2_PI)).length_squared()
}

/// Whether `point` is in the oval, to within rounding.
#[inline]
pub fn is_in_oval(point: DVec2) -> bool {
    squared_radius(point) <= 1.0 + ROUNDING
}

/// Refuses `point`, the one at `index`, unless it is in the oval.
#[inline]
pub(super) fn check(index: usize, point: DVec2) -> Result<(), Error> {
    match is_in_oval(point) {
        true => Ok(()),
        false if point.is_nan() => Err(Error::NotANumber { index }),
        false => Err(Error::OutsideOval { index, point }),
    }
}

/// Refuses the first of `points` that is not in the oval.
pub(super) fn check_all(points: &[DVec2]) -> Result<(), Error> {
    points.iter().enumerate().try_for_each(|(index, &point)| check(index, point))
}

/// `point`, with zero for any coordinate so small that the predicates' products would underflow.
#[inline(always)]
pub(super) fn flushed(point: DVec2) -> DVec2 {
    DVec2::select(point.abs().cmplt(DVec2::splat(1e-60)), DVec2::ZERO, point)
}

/// The lesser of two numbers, in one instruction: `f64::min` takes more, to allow for NaN.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    select_unpredictable(a < b, a, b)
}

/// How far `y` is from the nearer pole, in half-heights of the oval.
#[inline(always)]
fn from_pole(y: f64) -> f64 {
    (FRAC_PI_2 - lesser(y.abs(), FRAC_PI_2)) * FRAC_2_PI
}

/// The x of the right-hand rim at `y`.
#[inline(always)]
pub(super) fn half_width(y: f64) -> f64 {
    let t = from_pole(y);
    PI * (t * (2.0 - t)).sqrt()
}

/// The depth on the sphere of the cap within `t` half-heights of a pole.
#[inline(always)]
fn cap_depth(t: f64) -> f64 {
    t * t.sqrt() * series(&CAP, t)
}

#[inline(always)]
fn longitude(point: DVec2) -> f64 {
    let width = half_width(point.y);
    let share = lesser(point.x.abs() / width, 1.0).copysign(point.x);
    select_unpredictable(width > 0.0, PI * share, 0.0)
}

/// The cosine and sine of the latitude at `y`.
#[inline(always)]
fn parallel(y: f64) -> DVec2 {
    let t = from_pole(y);
    let depth = select_unpredictable(t < 1.0, lesser(cap_depth(t), 1.0), 1.0);
    DVec2::new((depth * (2.0 - depth)).sqrt(), (1.0 - depth).copysign(y))
}

/// The place of a point of the oval on the unit sphere: north is +z, and longitude 0 is +x.
#[inline(always)]
pub fn to_sphere(point: DVec2) -> DVec3 {
    let (half, parallel) = (direction(0.5 * longitude(flushed(point))), parallel(point.y));
    (parallel.x * half.rotate(half)).extend(parallel.y)
}

/// Sets each of `positions` to [`to_sphere`] of its point.
pub(super) fn fill_positions(positions: &mut [DVec3], points: &[DVec2]) {
    #[inline(always)]
    fn fill(positions: &mut [DVec3], points: &[DVec2]) {
        for (position, &point) in positions.iter_mut().zip(points) {
            *position = to_sphere(point);
        }
    }
    dispatch!(vector_level(), _ => fill(positions, points));
}

/// [`to_sphere`] of each of `points`.
pub(super) fn all_to_sphere(points: &[DVec2]) -> Result<Vec<DVec3>, OutOfMemory> {
    let mut positions = memory::zeroed(points.len())?;
    fill_positions(&mut positions, points);
    Ok(positions)
}

/// Replaces each point of the oval by its longitude and latitude in radians, or changes nothing.
pub fn to_longitude_latitude(points: &mut [DVec2]) -> Result<(), Error> {
    check_all(points)?;
    for point in points {
        let parallel = parallel(point.y);
        *point = DVec2::new(longitude(*point), libm::atan2(parallel.y, parallel.x));
    }
    Ok(())
}

/// Replaces each longitude and latitude in radians by its point of the oval, or changes nothing.
///
/// Longitudes past ±π wrap round.
pub fn from_longitude_latitude(places: &mut [DVec2]) -> Result<(), Error> {
    // A float's π is a little too large.
    const SLACK: f64 = 4.0 * f32::EPSILON as f64;
    let is_bad = |place: &DVec2| !place.is_finite() || place.y.abs() > FRAC_PI_2 + SLACK;
    if let Some(index) = places.iter().position(is_bad) {
        return Err(Error::OffGlobe { index, place: places[index] });
    }
    for place in places {
        let y = height(place.y.abs()).copysign(place.y);
        let wraps = place.x.abs() > PI + SLACK;
        let longitude = if wraps { (place.x + PI).rem_euclid(TAU) - PI } else { place.x };
        *place = DVec2::new((longitude / PI).clamp(-1.0, 1.0) * half_width(y), y);
    }
    Ok(())
}

/// The y of a northern `latitude`, by Newton's method on the depth of its cap.
fn height(latitude: f64) -> f64 {
    if latitude == 0.0 || latitude >= FRAC_PI_2 {
        return latitude.min(FRAC_PI_2);
    }
    let depth = 2.0 * direction(0.5 * (FRAC_PI_2 - latitude)).y.powi(2);
    let mut t = libm::cbrt(depth / CAP[0]).powi(2);
    for _ in 0..4 {
        t -= (cap_depth(t) - depth) / (4.0 / PI * (t * (2.0 - t)).sqrt());
    }
    FRAC_PI_2 * (1.0 - t).max(0.0)
}
