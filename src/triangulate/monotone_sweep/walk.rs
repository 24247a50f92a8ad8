//! Walks two neighbouring chains up to the sweep line, to fill the region or check the gap between them.
//!
//! Corners are taken in the sweep's order, and each is tested against the other chain's current edge.
//! That is where the monotone sweep finds every contact and crossing.

use glam::DVec2;

use super::region::Cursor;
use super::state::{Stop, Sweep};
use crate::geometry::predicates::orient;
use crate::mesh::OPEN;
use crate::triangulate::sweep::before;
use crate::triangulate::sweep::funnel::{Corner, HIGH, LOW, OrientationFilter};
use crate::triangulate::sweep::sink::Sink;
use crate::triangulate::sweep::status::OUTSIDE;

/// Moves the cursors on both sides of `region`, or of the gap above it, past all corners before
/// `limit`. Calls `visit` with each corner's side, index and point. Stops at a corner that touches
/// or crosses the other chain.
#[inline(always)]
fn walk(
    points: &[DVec2],
    filter: OrientationFilter,
    region: u32,
    [low, high]: &mut [Cursor; 2],
    limit: DVec2,
    mut visit: impl FnMut(usize, u32, DVec2) -> bool,
) -> Result<(), Stop> {
    let (mut under, mut over) = (low.edge(points), high.edge(points));
    let (place, [left, right]) = loop {
        // Asked first, since which corner comes next is a coin toss, and often neither is wanted.
        let next = if under[1].x < over[1].x { under[1].x } else { over[1].x };
        if next > limit.x || next == limit.x && !(before(under[1], limit) | before(over[1], limit))
        {
            return Ok(());
        }
        let went_on = if before(under[1], over[1]) {
            if !filter.turn_left(over[1], over[0], under[1]) {
                break (low.ahead(), [over[1], over[0]]);
            }
            low.at = low.ahead();
            under = [under[1], points[low.ahead() as usize]];
            visit(LOW, low.at, under[0])
        } else {
            if !filter.turn_left(under[0], under[1], over[1]) {
                break (high.ahead(), under);
            }
            high.at = high.ahead();
            over = [over[1], points[high.ahead() as usize]];
            visit(HIGH, high.at, over[0])
        };
        if !went_on {
            return Err(Stop::GiveUp);
        }
    };
    let touches = orient(left, right, points[place as usize]) == 0.0;
    Err(if touches { Stop::Contact { place, region } } else { Stop::GiveUp })
}

impl<S: Sink> Sweep<'_, S> {
    /// Checks the corners before `limit` on both sides of the gap above `lower`.
    #[inline(never)]
    pub(super) fn check_gap(&mut self, lower: u32, limit: DVec2) -> Result<(), Stop> {
        let (points, upper) = (self.points, self.regions.above(lower));
        if lower == OUTSIDE || upper == OUTSIDE {
            return Ok(());
        }
        let mut cursors =
            [self.regions[lower].bounds[HIGH].checked(), self.regions[upper].bounds[LOW].checked()];
        let outcome = walk(points, self.funnels.filter, lower, &mut cursors, limit, |_, _, _| true);
        self.regions[lower].bounds[HIGH].checked = cursors[LOW].at;
        self.regions[upper].bounds[LOW].checked = cursors[HIGH].at;
        outcome
    }

    /// As [`Sweep::check_gap`], but also advances the one bound of the lowest or highest gap, so
    /// that points can be tested against it.
    #[inline(always)]
    pub(super) fn span_gap(&mut self, lower: u32, limit: DVec2) -> Result<(), Stop> {
        let upper = self.regions.above(lower);
        if (lower == OUTSIDE) == (upper == OUTSIDE) {
            return self.check_gap(lower, limit);
        }
        let bound =
            &mut self.regions[lower | upper].bounds[if lower == OUTSIDE { LOW } else { HIGH }];
        let mut cursor = bound.filled().farther(bound.checked);
        cursor.seek(self.points, limit);
        bound.checked = cursor.at;
        Ok(())
    }

    /// Triangulates the region at `place` with its corners before `limit`.
    #[inline(never)]
    pub(super) fn fill(&mut self, place: u32, limit: DVec2) -> Result<(), Stop> {
        let Self { points, regions, funnels, sink, .. } = self;
        let region = &mut regions[place];
        let (mut cursors, mut funnel) = (region.bounds.map(|bound| bound.filled()), region.funnel);
        let outcome = walk(
            points,
            funnels.filter,
            place,
            &mut cursors,
            limit,
            #[inline(always)]
            |side, at, point| {
                funnels.add(&mut funnel, side, Corner { point, label: sink.label(at) }, OPEN, *sink)
            },
        );
        (region.bounds[LOW].filled, region.bounds[HIGH].filled) =
            (cursors[LOW].at, cursors[HIGH].at);
        region.funnel = funnel;
        outcome
    }

    /// Fills `region` up to `limit`. Its gap at `side` is already checked; this checks the other
    /// first.
    #[inline(always)]
    pub(super) fn fill_beside(
        &mut self,
        region: u32,
        side: usize,
        limit: DVec2,
    ) -> Result<(), Stop> {
        self.check_gap(if side == LOW { region } else { self.regions.below(region) }, limit)?;
        self.fill(region, limit)
    }

    /// Whether `point` is strictly above the edge at `cursor` if `side` is [`HIGH`], or else below.
    #[inline(always)]
    fn is_beyond(&self, cursor: Cursor, side: usize, point: DVec2) -> bool {
        let [left, right] = cursor.edge(self.points);
        let [from, to] = if side == HIGH { [left, right] } else { [right, left] };
        self.funnels.filter.turn_left(from, to, point)
    }

    /// Whether `point` is strictly outside the bound at `side` of `region`. The gap there must have
    /// been checked up to the point.
    #[inline]
    pub(super) fn is_outside(&self, region: u32, side: usize, point: DVec2) -> bool {
        region == OUTSIDE
            || self.is_beyond(self.regions[region].bounds[side].checked(), side, point)
    }

    /// Whether `point` is strictly inside the bound at `side` of a region that is filled up to it.
    #[inline(always)]
    pub(super) fn is_inside(&self, region: u32, side: usize, point: DVec2) -> bool {
        self.is_beyond(self.regions[region].bounds[side].filled(), 1 - side, point)
    }
}
