//! Sets of points, ordinary and hard.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use trireme::geometry::DVec2;
use trireme::world::{from_longitude_latitude, is_in_oval, random_points};

pub const HALF_SIZE: DVec2 = DVec2::new(PI, FRAC_PI_2);

pub fn random(seed: u64, count: usize) -> Vec<DVec2> {
    random_points(seed).take(count).collect()
}

/// The points of a square grid that are in the oval.
pub fn grid(spacing: f64) -> Vec<DVec2> {
    let reach = (PI / spacing) as i32;
    let row = move |y: i32| (-reach..=reach).map(move |x| DVec2::new(x.into(), y.into()) * spacing);
    (-reach..=reach).flat_map(row).filter(|&point| is_in_oval(point)).collect()
}

/// Where parallels and meridians cross, with both sides of the seam and each pole many times.
pub fn graticule(bands: i32) -> Vec<DVec2> {
    let step = PI / f64::from(bands);
    let row = |y| (0..=2 * bands).map(move |x: i32| DVec2::new(x.into(), f64::from(y)) * step);
    let mut points: Vec<_> = (0..=bands).flat_map(row).map(|place| place - HALF_SIZE).collect();
    from_longitude_latitude(&mut points).unwrap();
    points
}

/// Evenly spread points on the ellipse, shrunk by `scale`.
pub fn ring(count: u32, scale: f64) -> Vec<DVec2> {
    let angle = |rank: u32| TAU * f64::from(rank) / f64::from(count);
    (0..count).map(|rank| DVec2::from_angle(angle(rank)) * HALF_SIZE * scale).collect()
}

/// Random points within about `size` of `centre`. Those outside the oval are moved onto its rim.
pub fn crowd(seed: u64, count: usize, centre: DVec2, size: f64) -> Vec<DVec2> {
    let inside = |point: DVec2| point / (point / HALF_SIZE).length().max(1.0);
    random_points(seed).take(count).map(|point| inside(centre + size * point)).collect()
}

/// Places where crowds are hard: the centre, the poles, and the rim between them.
pub fn landmarks() -> Vec<DVec2> {
    [vec![DVec2::ZERO, DVec2::new(1.0, -0.5), HALF_SIZE.with_x(0.0)], ring(12, 1.0)].concat()
}
