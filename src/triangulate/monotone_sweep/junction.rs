//! The monotone sweep's step at a *junction*: a point where chains touch, or where several turn.
//!
//! Chains keep their order through such a point. Those that overlap stay in the status, with a region or
//! gap of no width between them. So a contact that is found behind the sweep line changes only funnels,
//! and those have not been filled past it.
//!
//! Benchmark rows: "earcut/rain" and "earcut/water2", 4 and 2 times as fast as by the general sweep.

use glam::DVec2;

use super::region::{Bound, Cursor, Region};
use super::state::{Stop, Sweep, require};
use super::turns::Turn;
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::Grow;
use crate::base::sort::Keyed;
use crate::geometry::predicates::orient;
use crate::mesh::OPEN;
use crate::triangulate::sweep::before;
use crate::triangulate::sweep::funnel::{Funnel, HIGH, LOW};
use crate::triangulate::sweep::sink::Sink;
use crate::triangulate::sweep::status::OUTSIDE;

/// Ordering the chains at one point is quadratic, so a point with more turns goes to the general
/// sweep.
const MAX_TURNS: usize = 256;

/// The scratch memory for junctions.
#[derive(Debug, Default)]
pub struct Junction {
    /// A stack of contacts that wait for an earlier one: each is a corner, and a region that it
    /// touches.
    waiting: Vec<(u32, u32)>,
    /// The bounds of the regions at the point, from the bottom up.
    bounds: Vec<Bound>,
}

impl_heap_size!(Junction: waiting, bounds);

/// The regions that hold or touch a point: those strictly between `below` and `above` in the
/// status.
#[derive(Clone, Copy)]
struct Span {
    below: u32,
    above: u32,
    count: usize,
    /// Whether the lowest bound passes strictly below the point, and the highest strictly above it.
    is_wide: [bool; 2],
}

impl<S: Sink> Sweep<'_, S> {
    /// Passes the `events` at one point, after any contacts that turn up before it.
    #[inline(never)]
    pub(super) fn pass_touched_point(
        &mut self,
        events: &[Keyed],
        scratch: &mut Junction,
    ) -> Result<(), Stop> {
        // Where products underflow, everything seems to touch.
        require(events.len() <= MAX_TURNS && self.funnels.filter.error_bound.is_normal())?;
        let (points, first) = (self.points, events[0].index());
        let Turn { point, places: [place, _], .. } = self.turns[first as usize];
        let nearest = self
            .regions
            .search(self.region_near(first), |region| region.starts_below(points, point));
        scratch.waiting.clear();
        loop {
            let outcome = match scratch.waiting.last() {
                Some(&(place, region)) => {
                    self.pass_junction(place, region, &[], &mut scratch.bounds)
                }
                None => self.pass_junction(place, nearest, events, &mut scratch.bounds),
            };
            match outcome {
                Err(Stop::Contact { place, region }) => {
                    scratch.waiting.try_push((place, region))?
                }
                Ok(()) if scratch.waiting.pop().is_some() => {}
                _ => return outcome,
            }
        }
    }

    /// Passes the corner at `place`. It touches `region` or, if it has `events`, may be in the gap
    /// above. Fails with an earlier contact, having changed no region, if there is one.
    fn pass_junction(
        &mut self,
        place: u32,
        region: u32,
        events: &[Keyed],
        bounds: &mut Vec<Bound>,
    ) -> Result<(), Stop> {
        let span = self.span(self.points[place as usize], region, events.is_empty())?;
        bounds.clear();
        bounds.try_reserve(2 * (span.count + events.len()))?;
        let mut at = self.regions.above(span.below);
        while at != span.above {
            bounds.extend(self.regions[at].bounds);
            at = self.regions.above(at);
        }
        let [first, last] = span.is_wide.map(usize::from);
        let reaching = first..bounds.len() - last;
        let mut place = self.advance(&mut bounds[reaching], place)?;
        for event in events {
            place = self.lowest_index(place, self.turns[event.index() as usize].places[0])?;
        }
        self.drop_ended(bounds, events)?;
        self.insert_started(bounds, [first, last], events);
        let funnels = self.end_funnels(span, place)?;
        self.replace_regions(span, bounds, funnels)
    }

    /// Moves each of `bounds` that has a corner at the same point as `place` on to that corner.
    /// Returns the one of all these corners with the lowest index.
    fn advance(&self, bounds: &mut [Bound], mut place: u32) -> Result<u32, Stop> {
        for bound in bounds {
            let ahead = bound.filled().ahead();
            if self.points[ahead as usize] != self.points[place as usize] {
                require(!self.settings.keeps_cuts)?;
                continue;
            }
            place = self.lowest_index(place, ahead)?;
            if bound.checked == bound.filled {
                bound.checked = ahead;
            }
            bound.filled = ahead;
        }
        Ok(place)
    }

    /// Takes out the chains that end at `events`. If one is not among `bounds`, chains have crossed.
    fn drop_ended(&mut self, bounds: &mut Vec<Bound>, events: &[Keyed]) -> Result<(), Stop> {
        let (before, mut ended) = (bounds.len(), 0);
        for leaving in events.iter().map(|event| event.index() as usize) {
            if !self.turns[leaving].is_start {
                self.owners[self.turns[leaving].arriving as usize] = OUTSIDE;
                self.owners[leaving] = OUTSIDE;
                ended += 2;
            }
        }
        bounds.retain(|bound| self.owners[bound.chain as usize] != OUTSIDE);
        require(bounds.len() + ended == before)
    }

    /// Inserts the chains that start at `events` into `bounds`, in order. `wide` says how many
    /// bounds at each end do not pass through the point.
    fn insert_started(&self, bounds: &mut Vec<Bound>, wide: [usize; 2], events: &[Keyed]) {
        let turns = events.iter().map(|event| (self.turns[event.index() as usize], event.index()));
        for (turn, leaving) in
            turns.filter(|&(turn, leaving)| turn.is_start && turn.arriving != leaving)
        {
            for new in turn.bounds(leaving) {
                let is_under =
                    |old: &Bound| !runs_below(self.points, turn.point, new.filled(), old.filled());
                let under = bounds[wide[LOW]..bounds.len() - wide[HIGH]].partition_point(is_under);
                bounds.insert(wide[LOW] + under, new);
            }
        }
    }

    /// Finds the regions that hold or touch `point`, starting from `region`, and fills them up to
    /// it.
    fn span(&mut self, point: DVec2, region: u32, is_in_region: bool) -> Result<Span, Stop> {
        // If a gap has been checked past the point, nothing touches it there.
        let is_apart = |this: &Self, region: u32, side: usize| {
            region == OUTSIDE
                || !before(this.points[this.regions[region].bounds[side].checked as usize], point)
                || this.is_outside(region, side, point)
        };
        self.span_gap(region, point)?;
        let (mut below, mut above) = (region, self.regions.above(region));
        let (mut is_wide, mut count) = ([false; 2], 0);
        if is_in_region || !is_apart(self, region, HIGH) {
            is_wide = self.reach(region, [true, false], point)?;
            (below, count) = (self.regions.below(region), 1);
        }
        for side in [LOW, HIGH] {
            let next = if side == LOW { &mut below } else { &mut above };
            while !is_wide[side] && !is_apart(self, *next, 1 - side) {
                let passes_by = self.reach(*next, [side == LOW, side == HIGH], point)?;
                require(!passes_by[1 - side])?;
                count += 1;
                is_wide[side] = passes_by[side];
                *next =
                    if side == LOW { self.regions.below(*next) } else { self.regions.above(*next) };
            }
        }
        Ok(Span { below, above, count, is_wide })
    }

    /// Fills `region`, and checks its `unchecked` gaps, up to `point`, which must be in it or on
    /// its boundary. Returns whether each bound misses the point.
    fn reach(
        &mut self,
        region: u32,
        unchecked: [bool; 2],
        point: DVec2,
    ) -> Result<[bool; 2], Stop> {
        self.step_budget = self.step_budget.checked_sub(1).ok_or(Stop::GiveUp)?;
        for (side, gap) in [(LOW, self.regions.below(region)), (HIGH, region)] {
            if unchecked[side] {
                self.span_gap(gap, point)?;
            }
        }
        let is_behind = |bound: &Bound| before(bound.next_corner(self.points), point);
        if self.regions[region].bounds.iter().any(is_behind) {
            self.fill(region, point)?;
        }
        let Region { bounds, funnel, .. } = &self.regions[region];
        let [over, under] = bounds.map(|bound| {
            let [left, right] = bound.filled().edge(self.points);
            orient(left, right, point)
        });
        // Edges that overlap can hide a contact until the region has been filled past it.
        require(before(funnel.rightmost.point, point))?;
        require(over >= 0.0 && under <= 0.0).map(|()| [over > 0.0, under < 0.0])
    }

    /// Of two corners at the same point, the one whose vertex has the lower index.
    fn lowest_index(&self, one: u32, other: u32) -> Result<u32, Stop> {
        let [first, second] = [one, other].map(|place| self.outline.vertices[place as usize]);
        // They may differ in the dropped coordinate, and then the neighbouring faces need a cut.
        require(first == second || !self.settings.keeps_cuts || self.outline.height.is_some())?;
        Ok(if second < first { other } else { one })
    }

    /// Brings the funnels of `span` to the corner at `place`. Returns those that go on below and
    /// above it.
    fn end_funnels(&mut self, span: Span, place: u32) -> Result<[Funnel; 2], Stop> {
        let corner = self.corner(place);
        let mut ends = [Funnel::open(corner); 2];
        self.sink.reserve(2 * self.points.len(), self.turns.len() + span.count)?;
        // The left end of the previous region's upper edge, and the link across that edge. If the
        // next region's lower edge overlaps it, the two cancel, and their triangles are joined.
        let (mut floor, mut link) = (corner.point, OPEN);
        let (mut at, mut is_lowest) = (self.regions.above(span.below), true);
        while at != span.above {
            let Region { bounds, mut funnel, .. } = self.regions[at];
            at = self.regions.above(at);
            let [low, high] = bounds.map(|bound| self.points[bound.filled as usize]);
            if link != OPEN && orient(floor, low, corner.point) != 0.0 {
                link = OPEN;
            }
            self.has_seams |= link != OPEN;
            let is_wide = [
                span.is_wide[LOW] && std::mem::take(&mut is_lowest),
                span.is_wide[HIGH] && at == span.above,
            ];
            let roof = if at == span.above { OPEN } else { self.sink.diagonal() };
            let (funnels, sink) = (&mut *self.funnels, &mut *self.sink);
            let is_consistent = match is_wide {
                [true, true] => return Ok(funnels.split(&funnel, corner, sink)),
                [false, false] if funnel.is_single_point() => continue,
                [false, false] => funnels.close(&funnel, corner, [link, roof], sink),
                [goes_under, _] => {
                    let (side, link) = if goes_under { (HIGH, roof) } else { (LOW, link) };
                    let is_consistent =
                        funnels.add_compactly(&mut funnel, side, corner, link, sink);
                    ends[1 - side] = funnel;
                    is_consistent
                }
            };
            require(is_consistent)?;
            (floor, link) = (high, roof);
        }
        Ok(ends)
    }

    /// Replaces the regions of `span` by one between each pair of `bounds`.
    fn replace_regions(
        &mut self,
        span: Span,
        bounds: &[Bound],
        [under, over]: [Funnel; 2],
    ) -> Result<(), Stop> {
        let (pairs, bare) = (bounds.as_chunks::<2>().0, Funnel::open(under.rightmost));
        let mut top = span.below;
        for (rank, &pair) in pairs.iter().enumerate() {
            self.note_winding(pair)?;
            let lower = if rank == 0 { under } else { bare };
            let upper = if rank + 1 == pairs.len() { over } else { bare };
            let region = Region::new(self.points, pair, Funnel::merge(lower, upper));
            let spare = self.regions.above(top);
            if spare == span.above {
                top = self.regions.insert(top, region)?;
            } else {
                (self.regions[spare], top) = (region, spare);
            }
            pair.iter().for_each(|bound| self.owners[bound.chain as usize] = top);
        }
        while self.regions.above(top) != span.above {
            self.regions.remove(self.regions.above(top));
        }
        Ok(())
    }
}

/// Whether the chain at `one` is below that at `other` where they first part after `from`.
fn runs_below(points: &[DVec2], mut from: DVec2, mut one: Cursor, mut other: Cursor) -> bool {
    loop {
        // Past the end of a chain anything may follow, but then either answer will do.
        let next = |cursor: Cursor| {
            points.get(cursor.ahead() as usize).filter(|&&next| before(from, next))
        };
        let (Some(&a), Some(&b)) = (next(one), next(other)) else { return false };
        let spread = orient(a, b, from);
        if spread != 0.0 {
            return spread > 0.0;
        }
        from = if before(a, b) { a } else { b };
        for (cursor, next) in [(&mut one, a), (&mut other, b)] {
            if next == from {
                cursor.at = cursor.ahead();
            }
        }
    }
}
