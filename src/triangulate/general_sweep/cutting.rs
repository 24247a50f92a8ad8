//! Cuts the segments that the general sweep finds to cross.
//!
//! Both are bent through one point: an end of either, if that is within rounding of the other, or else
//! their rounded crossing. The pass goes on making triangles only if the bend changes no earlier test.

use glam::DVec2;

use super::segments::NO_SEGMENT;
use super::{Active, GeneralSweep, PassMode, PendingPoint};
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::crossing::{are_nearly_parallel, cross, crossing, is_beside};
use crate::geometry::predicates::orient;
use crate::triangulate::outline::{NEW_VERTEX, Outline};
use crate::triangulate::sweep::before;
use crate::triangulate::sweep::status::OUTSIDE;

/// Another pass costs about as much as testing each point this many times.
const RECHECKS_PER_POINT: usize = 32;

impl GeneralSweep {
    /// Cuts or reorders the `unchecked` segments until each stays below the next. `sweep` is the
    /// current point.
    #[cold]
    pub(super) fn cut_crossings(
        &mut self,
        outline: &mut Outline,
        sweep: DVec2,
    ) -> Result<(), OutOfMemory> {
        while let Some(lower) = self.unchecked.pop() {
            let pair = [lower, self.actives.above(lower)];
            let [one, other] = pair.map(|place| self.actives[place]);
            if !self.is_crossed(lower) {
                continue;
            }
            if !before(sweep, one.ends[1]) || !before(sweep, other.ends[1]) {
                self.mode = PassMode::Cut;
                continue;
            }
            if cross(one.ends, other.ends) {
                let point = self.meeting_point(outline, sweep, one, other)?;
                for place in pair {
                    self.bend(&outline.points, sweep, place, point)?;
                }
                // Look at the pair again only if both have got shorter, so that this loop ends.
                let place = outline.points[point as usize];
                if [one, other]
                    .iter()
                    .any(|old| before(place, old.ends[0]) || before(old.ends[1], place))
                {
                    continue;
                }
            } else {
                // Rounding has left them in the wrong order.
                self.mode = PassMode::Cut;
                (self.actives[pair[0]], self.actives[pair[1]]) = (other, one);
                for place in pair {
                    self.arrivals[self.segments.all[self.actives[place].segment as usize].ends[1]
                        as usize] = place;
                }
            }
            self.unchecked.try_extend([self.actives.below(lower), pair[0], pair[1]].into_iter())?;
        }
        Ok(())
    }

    /// The point, old or new, that two crossing actives are both to pass through.
    fn meeting_point(
        &mut self,
        outline: &mut Outline,
        sweep: DVec2,
        one: Active,
        other: Active,
    ) -> Result<u32, OutOfMemory> {
        let (pair, mut tolerance) = ([one, other], self.tolerance);
        let is_parallel = are_nearly_parallel(one.ends, other.ends);
        if is_parallel {
            tolerance.relative = tolerance.relative.max(self.input_rounding);
        }
        let edges = pair.map(|active| self.segments.edge_of(active.segment));
        let reaches = [0, 1].map(|rank| {
            let corners = outline.edge_corners(edges[rank]);
            tolerance.reach(pair[rank].ends, corners.map(|corner| outline.points[corner as usize]))
        });
        for (end, kept, bent) in [(1, 0, 1), (1, 1, 0), (0, 0, 1), (0, 1, 0)] {
            if is_beside(pair[kept].ends[end], pair[bent].ends, reaches[bent]) {
                self.overlaps += usize::from(is_parallel);
                return Ok(self.segments.all[pair[kept].segment as usize].ends[end]);
            }
        }
        let (place, point) = (crossing(one.ends, other.ends), outline.points.len() as u32);
        outline.points.try_push(place)?;
        outline.vertices.try_push(NEW_VERTEX)?;
        self.crossings.try_push(edges)?;
        self.segments.waiting.try_push(NO_SEGMENT)?;
        self.arrivals.try_push(OUTSIDE)?;
        if before(sweep, place) {
            self.ahead.try_reserve(1)?;
            self.ahead.push(PendingPoint(place, point));
        }
        Ok(point)
    }

    /// Whether the pass would have gone the same way so far, had the segment at `place` led to
    /// `bend`. Saving the extra pass makes the benchmark's "earcut/water" 2 times as fast.
    fn can_bend_in_this_pass(&mut self, place: u32, bend: DVec2) -> bool {
        let [left, right] = self.actives[place].ends;
        let since = &self.passed[self.passed.partition_point(|&point| !before(left, point))..];
        self.rechecked += since.len();
        let (low, high) = (left.y.min(right.y).min(bend.y), left.y.max(right.y).max(bend.y));
        let keeps_side = |&point: &DVec2| {
            (point.y < low) | (point.y > high)
                || orient(left, right, point).partial_cmp(&0.0)
                    == orient(left, bend, point).partial_cmp(&0.0)
        };
        // Segments that overlap from a common start are merged at that start, which the sweep has
        // passed.
        let stays_apart = |beside: u32| {
            let [from, to] = self.actives[beside].ends;
            beside == OUTSIDE || from != left || orient(from, to, bend) != 0.0
        };
        self.rechecked <= RECHECKS_PER_POINT * self.arrivals.len()
            && since.iter().all(keeps_side)
            && stays_apart(self.actives.below(place))
            && stays_apart(self.actives.above(place))
    }

    /// Makes the segment at `place` pass through `point`. The piece that the sweep line crosses
    /// stays active.
    fn bend(
        &mut self,
        points: &[DVec2],
        sweep: DVec2,
        place: u32,
        point: u32,
    ) -> Result<(), OutOfMemory> {
        let (ends, bend) = (self.actives[place].ends, points[point as usize]);
        if ends.contains(&bend) {
            return Ok(());
        }
        if self.mode != PassMode::Cut
            && !(before(sweep, bend)
                && before(bend, ends[1])
                && self.can_bend_in_this_pass(place, bend))
        {
            self.mode = PassMode::Cut;
        }
        let active = &mut self.actives[place];
        let rest = self.segments.cut(points, active.segment, point)?;
        if before(sweep, points[point as usize]) {
            self.segments.queue(rest);
            self.arrivals[point as usize] = place;
            active.ends[1] = points[point as usize];
        } else {
            (active.ends[0], active.segment) = (points[point as usize], rest);
        }
        Ok(())
    }
}
