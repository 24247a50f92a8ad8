//! The outline of a map: a convex polygon with its corners on the ellipse.
//!
//! Invariants: the left side mirrors the right, the poles are corners, and no point of the map is
//! outside. A *level* is a height at which there are corners: one at a pole, and otherwise a
//! mirrored pair.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use super::error::Error;
use super::projection::{ROUNDING, check, direction, flushed, half_width, squared_radius};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::predicates::orient;

const NORTH: DVec2 = DVec2::new(0.0, FRAC_PI_2);
const SOUTH: DVec2 = DVec2::new(0.0, -FRAC_PI_2);

/// The right-hand corner of each level, from the south pole to the north pole.
///
/// A corner's *rank* counts counter-clockwise from the south pole: up the right side and down the
/// left.
#[derive(Clone, Debug)]
pub(super) struct MapOutline {
    levels: Vec<DVec2>,
}

/// Where `point` is meshed. One that is level with a pole is only off it by rounding, and is moved
/// onto it.
#[inline]
pub(super) fn site(point: DVec2) -> DVec2 {
    if point.y.abs() < FRAC_PI_2 { flushed(point) } else { NORTH.copysign(point) }
}

impl MapOutline {
    /// The outline with `pairs` evenly spread levels, and any more that it needs to hold `points`.
    /// Fails if one is not in the oval.
    pub fn around(points: &[DVec2], pairs: usize) -> Result<Self, Error> {
        let step = PI / (pairs + 1) as f64;
        // Points within this squared radius are inside the evenly spread corners.
        let clear = direction(0.52 * step).x.powi(2) - 2.0 * ROUNDING;
        let (mut on_rim, mut near_rim) = (Vec::new(), Vec::new());
        for (index, &point) in points.iter().enumerate() {
            let radius = squared_radius(point);
            if radius < clear {
                continue;
            }
            check(index, point)?;
            let point = site(DVec2::new(point.x.abs(), point.y));
            if point.y.abs() == FRAC_PI_2 {
                continue;
            }
            // Beside a pole, the whole width of the oval is within rounding of the ellipse.
            if radius < 1.0 - ROUNDING || point.x < 0.5 * half_width(point.y) {
                near_rim.try_push(point)?;
            } else {
                on_rim.try_push(point)?;
            }
        }

        let even = |level: usize| {
            direction((level as f64 - 0.5 * (pairs + 1) as f64) * step) * DVec2::new(PI, FRAC_PI_2)
        };
        let mut levels = memory::with_capacity(pairs + 2)?;
        levels.extend([SOUTH].into_iter().chain((1..=pairs).map(even)).chain([NORTH]));
        let mut outline = Self { levels };
        outline.snap_corners_to(&on_rim, even, 0.005 * step);
        outline.add_corners(&on_rim)?;
        near_rim.retain(|&point| !outline.surrounds(point));
        near_rim.iter_mut().for_each(|point| point.x = half_width(point.y));
        outline.add_corners(&near_rim)?;
        Ok(outline)
    }

    /// Moves each corner whose `even` position is within `reach` of one of `points` onto that
    /// point, so that no side is tiny.
    fn snap_corners_to(&mut self, points: &[DVec2], even: impl Fn(usize) -> DVec2, reach: f64) {
        let pairs = 1..self.side_count();
        for &point in points {
            let below = self.level_below(point.y);
            for level in [below, below + 1] {
                if pairs.contains(&level) && even(level).distance(point) < reach {
                    self.levels[level] = point;
                }
            }
        }
    }

    /// Adds `corners`, except any that rounding has put inside the rest: it must stay convex.
    fn add_corners(&mut self, corners: &[DVec2]) -> Result<(), OutOfMemory> {
        if corners.is_empty() {
            return Ok(());
        }
        let levels = &mut self.levels;
        levels.try_reserve(corners.len())?;
        levels.extend_from_slice(corners);
        levels.sort_unstable_by(|a, b| a.y.total_cmp(&b.y).then(b.x.total_cmp(&a.x)));
        levels.dedup_by_key(|corner| corner.y);
        let mut kept = 0;
        for rank in 0..levels.len() {
            while kept >= 2 && orient(levels[kept - 2], levels[kept - 1], levels[rank]) < 0.0 {
                kept -= 1;
            }
            levels[kept] = levels[rank];
            kept += 1;
        }
        levels.truncate(kept);
        Ok(())
    }

    /// The level at which the side that spans `y` starts.
    pub fn level_below(&self, y: f64) -> usize {
        self.levels[1..self.levels.len() - 1].partition_point(|corner| corner.y <= y)
    }

    /// Whether `point` is strictly inside.
    pub fn surrounds(&self, point: DVec2) -> bool {
        let below = self.level_below(point.y);
        orient(self.levels[below], self.levels[below + 1], point.with_x(point.x.abs())) > 0.0
    }

    /// How many sides its right half has.
    pub fn side_count(&self) -> usize {
        self.levels.len() - 1
    }

    /// How many corners it has.
    pub fn corner_count(&self) -> usize {
        2 * self.side_count()
    }

    /// The level of the corner with a `rank`.
    pub fn level(&self, rank: u32) -> usize {
        self.side_count() - self.side_count().abs_diff(rank as usize)
    }

    /// The site of the corner with a `rank`.
    pub fn corner(&self, rank: u32) -> DVec2 {
        let right = self.levels[self.level(rank)];
        if rank as usize > self.side_count() { right.with_x(-right.x) } else { right }
    }
}
