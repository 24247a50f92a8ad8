//! The monotone sweep's steps at turns that no other chain touches.
//!
//! Each step first fills and checks the regions and gaps round its point. If it then finds a contact, it
//! returns false with nothing else changed, and `junction` takes over.

use glam::DVec2;

use super::region::Region;
use super::state::{Stop, Sweep, require};
use super::turns::Turn;
use crate::geometry::predicates::orient;
use crate::mesh::OPEN;
use crate::triangulate::sweep::funnel::{Corner, Funnel, HIGH, LOW};
use crate::triangulate::sweep::sink::Sink;
use crate::triangulate::sweep::status::OUTSIDE;

impl<S: Sink> Sweep<'_, S> {
    /// Begins two chains. In a gap they bound a new region; inside a region they split it in two.
    #[inline(always)]
    pub(super) fn start(&mut self, turn: Turn, leaving: u32, corner: Corner) -> Result<bool, Stop> {
        let (points, point) = (self.points, corner.point);
        let [back, forth] = turn.bounds(leaving);
        let spread = orient(forth.next_corner(points), back.next_corner(points), point);
        if spread == 0.0 {
            return Ok(false);
        }
        let [lower, upper] = if spread > 0.0 { [forth, back] } else { [back, forth] };

        let below = self.regions.search(
            self.region_near(leaving),
            #[inline(always)]
            |region| region.starts_below(points, point),
        );
        if !is_clear_of_contacts(self.span_gap(below, point))? {
            return Ok(false);
        }
        let mut side = 1.0;
        if below != OUTSIDE {
            let [left, right] = self.regions[below].bounds[HIGH].checked().edge(points);
            side = orient(left, right, point);
        }
        let region = if side > 0.0 {
            self.note_winding([lower, upper])?;
            Region::new(points, [lower, upper], Funnel::open(corner))
        } else {
            if !is_clear_of_contacts(self.fill_beside(below, HIGH, point))?
                || side == 0.0
                || !self.is_inside(below, LOW, point)
            {
                return Ok(false);
            }
            self.note_winding([self.regions[below].bounds[LOW], lower])?;
            let old = &mut self.regions[below];
            let [under, over] = self.funnels.split(&old.funnel, corner, self.sink);
            old.funnel = under;
            Region::new(points, [upper, std::mem::replace(&mut old.bounds[HIGH], lower)], over)
        };
        let place = self.regions.insert(below, region)?;
        // After a split the lower chain belongs to the old region. For a new region, the loop below
        // overwrites this.
        self.owners[lower.chain as usize] = below;
        self.owners[region.bounds[LOW].chain as usize] = place;
        self.owners[region.bounds[HIGH].chain as usize] = place;
        Ok(true)
    }

    /// Passes two turns at once, if they are the foot and the head of a vertical edge in a boundary
    /// that otherwise runs to the right. That saves inserting and removing a region: 1.5 times on
    /// the benchmark's "comb", and 1.8 on the traced image "earcut/rain".
    #[inline(always)]
    pub(super) fn step(&mut self, numbers: [u32; 2], foot: Corner) -> Result<bool, Stop> {
        let (points, [start, end]) = (self.points, numbers.map(|turn| self.turns[turn as usize]));
        let ([back, forth], head) = (start.bounds(numbers[0]), self.corner(end.places[0]));
        let (upright, old, new) = if back.chain == numbers[1] {
            (back, end.arriving, forth)
        } else {
            (forth, numbers[1], back)
        };
        let top = end.point;
        if !start.is_start
            || end.is_start
            || (back.chain != numbers[1] && forth.chain != end.arriving)
            || top.x != foot.point.x
            || upright.next_corner(points) != top
            || new.next_corner(points).x == foot.point.x
        {
            return Ok(false);
        }
        let place = self.owners[old as usize];
        let side = usize::from(self.regions[place].bounds[HIGH].chain == old);
        let gap = if side == LOW { self.regions.below(place) } else { place };
        if !is_clear_of_contacts(
            self.check_gap(gap, foot.point)
                .and_then(|()| self.fill_beside(place, side, foot.point)),
        )? {
            return Ok(false);
        }
        let Region { bounds, mut funnel, .. } = self.regions[place];
        let [left, right] = bounds[side].filled().edge(points);
        let is_clear = left.x < right.x
            && right == top
            && if side == LOW {
                self.is_outside(gap, HIGH, foot.point) && self.is_inside(place, HIGH, top)
            } else {
                self.is_inside(place, LOW, foot.point)
                    && self.is_outside(self.regions.above(place), LOW, top)
            };
        if !is_clear {
            return Ok(false);
        }
        let (funnels, sink) = (&mut *self.funnels, &mut *self.sink);
        if side == LOW {
            let mut under = Funnel::open(foot);
            require(
                funnels.add(&mut under, HIGH, head, OPEN, sink)
                    && funnels.add(&mut funnel, LOW, head, OPEN, sink),
            )?;
            self.regions[place] =
                Region::new(points, [new, bounds[HIGH]], Funnel::merge(under, funnel));
        } else {
            let [under, over] = funnels.split(&funnel, foot, sink);
            require(funnels.close(&over, head, [OPEN; 2], sink))?;
            (self.regions[place].funnel, self.regions[place].bounds[HIGH]) = (under, new);
        }
        self.owners[new.chain as usize] = place;
        self.toggle([old, new.chain]);
        Ok(true)
    }

    /// Whether the gap between two regions has no width where it ends at `point`.
    #[inline]
    fn is_seam(&self, lower: u32, upper: u32, point: DVec2) -> bool {
        let [floor, roof] = [self.regions[lower].bounds[HIGH], self.regions[upper].bounds[LOW]];
        orient(self.points[floor.filled as usize], self.points[roof.filled as usize], point) == 0.0
    }

    /// Ends two chains. That closes the region between them, or merges the regions on either side.
    #[inline(always)]
    pub(super) fn end(&mut self, turn: Turn, leaving: u32, corner: Corner) -> Result<bool, Stop> {
        let point = corner.point;
        let (one, other) = (self.owners[turn.arriving as usize], self.owners[leaving as usize]);
        if one == other {
            if !is_clear_of_contacts(self.check_gap(self.regions.below(one), point))?
                || !is_clear_of_contacts(self.check_gap(one, point))?
                || !is_clear_of_contacts(self.fill(one, point))?
                || !self.is_outside(self.regions.below(one), HIGH, point)
                || !self.is_outside(self.regions.above(one), LOW, point)
            {
                return Ok(false);
            }
            require(self.funnels.close(&self.regions[one].funnel, corner, [OPEN; 2], self.sink))?;
            self.regions.remove(one);
            return Ok(true);
        }
        let (lower, upper) =
            if self.regions.above(one) == other { (one, other) } else { (other, one) };
        let ends_here = |chain| (chain == turn.arriving) | (chain == leaving);
        if self.regions.above(lower) != upper
            || !ends_here(self.regions[lower].bounds[HIGH].chain)
            || !ends_here(self.regions[upper].bounds[LOW].chain)
            || !is_clear_of_contacts(self.check_gap(lower, point))?
            || !is_clear_of_contacts(self.fill_beside(lower, HIGH, point))?
            || !is_clear_of_contacts(self.fill_beside(upper, LOW, point))?
            || !self.is_inside(lower, LOW, point)
            || !self.is_inside(upper, HIGH, point)
            || self.is_seam(lower, upper, point)
        {
            return Ok(false);
        }
        let Region { bounds: [_, top], funnel: mut over, .. } = self.regions[upper];
        let merged = &mut self.regions[lower];
        let mut under = merged.funnel;
        require(
            self.funnels.add(&mut under, HIGH, corner, OPEN, self.sink)
                && self.funnels.add(&mut over, LOW, corner, OPEN, self.sink),
        )?;
        (merged.funnel, merged.bounds[HIGH]) = (Funnel::merge(under, over), top);
        self.owners[top.chain as usize] = lower;
        self.regions.remove(upper);
        Ok(true)
    }
}

/// Turns a contact into `false`. The junction that then takes over finds it again.
#[inline]
fn is_clear_of_contacts(outcome: Result<(), Stop>) -> Result<bool, Stop> {
    match outcome {
        Err(Stop::Contact { .. }) => Ok(false),
        _ => outcome.map(|()| true),
    }
}
