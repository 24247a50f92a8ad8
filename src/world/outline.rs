//! The outline of a map: a convex polygon on the ellipse, whose two sides mirror each other.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use super::Error;
use super::projection::{ROUNDING, check, direction, flushed, half_width, squared_radius};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::predicates::orient;

const NORTH: DVec2 = DVec2::new(0.0, FRAC_PI_2);
const SOUTH: DVec2 = DVec2::new(0.0, -FRAC_PI_2);

/// The right-hand corner at each level, from the south pole to the north pole.
///
/// Corners are ranked against the clock: from the south pole, up the right and down the left.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    levels: Vec<DVec2>,
}

/// Where `point` is in the mesh. Nothing is beside a pole, so what rounding put there is at it.
#[inline(always)]
pub(super) fn site(point: DVec2) -> DVec2 {
    if point.y.abs() < FRAC_PI_2 { flushed(point) } else { NORTH.copysign(point) }
}

impl Outline {
    /// The outline with `pairs` evenly spread levels, and those that `points` need to be in it.
    pub fn around(points: &[DVec2], pairs: usize) -> Result<Self, Error> {
        let step = PI / (pairs + 1) as f64;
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
        outline.give_way_to(&on_rim, even, 0.005 * step);
        outline.widen(&on_rim)?;
        near_rim.retain(|&point| !outline.surrounds(point));
        near_rim.iter_mut().for_each(|point| point.x = half_width(point.y));
        outline.widen(&near_rim)?;
        Ok(outline)
    }

    /// Moves each corner whose `even` place is within `reach` of one of `points` onto that point.
    fn give_way_to(&mut self, points: &[DVec2], even: impl Fn(usize) -> DVec2, reach: f64) {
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
    fn widen(&mut self, corners: &[DVec2]) -> Result<(), OutOfMemory> {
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

    /// How many sides it has on each hand.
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
