//! The careful sweep, which stops at every point and takes loops that touch, overlap or cross.
//!
//! Touching and overlapping are exact, and are dealt with in passing. A crossing has to be rounded,
//! which moves edges that the sweep has already passed. So a pass that meets one only goes on to
//! cut the others, after Bentley and Ottmann (1979), and the triangles come from the first pass
//! that meets none.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::crossing::{cross, crossing, grazes};
use super::funnel::{Corner, Funnel, Funnels, HIGH, LOW};
use super::segments::{NO_SEGMENT, Segments};
use super::sink::{Linked, Sink};
use super::status::{OUTSIDE, Status};
use super::{Brief, Schedule, before, order};
use crate::geometry::predicates::orient;
use crate::memory::{Grow, OutOfMemory};
use crate::triangulate::outline::{NEW_VERTEX, Outline};
use crate::triangulate::{Error, FillRule, Options};

/// Far more passes than any input has been seen to need.
const MOST_PASSES: i32 = 100;

/// A segment that the sweep line crosses.
#[derive(Clone, Copy, Debug, Default)]
struct Active {
    ends: [DVec2; 2],
    segment: u32,
    /// Whether another active may pass through its right end, or end there too.
    is_touched: bool,
    /// The winding number just above it.
    winding: i32,
    /// The region just above it, where that is inside.
    funnel: Funnel,
}

/// A crossing that lies ahead. The greatest is the nearest.
#[derive(Debug, PartialEq)]
struct Ahead(DVec2, u32);

impl Eq for Ahead {}

impl Ord for Ahead {
    fn cmp(&self, other: &Self) -> Ordering {
        order(other.0, self.0).then(other.1.cmp(&self.1))
    }
}

impl PartialOrd for Ahead {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What a pass is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Purpose {
    /// Triangulating the even-odd region.
    #[default]
    Fill,
    /// Finding the segments that bound the non-zero region.
    FindBounds,
    /// Only cutting: the pass has met a crossing.
    Cut,
}

/// The careful sweep, with its scratch memory.
#[derive(Debug, Default)]
pub struct Tangle {
    pub segments: Segments,
    /// The two edges that cross at each point that was added to the outline.
    pub crossings: Vec<[u32; 2]>,
    /// Points that are at the same place as another, with the one that stands for them.
    pub twins: Vec<(u32, u32)>,
    schedule: Schedule,
    ahead: BinaryHeap<Ahead>,
    actives: Status<Active>,
    /// For each point, the place of an active segment that was headed there.
    arrivals: Vec<u32>,
    funnels: Funnels,
    /// The segments that leave the current point, with their right ends.
    leaving: Vec<(DVec2, u32)>,
    /// Actives that are still to be compared with the one above.
    unchecked: Vec<u32>,
    bounds: Vec<u32>,
    purpose: Purpose,
    /// The bits of a winding number that the fill rule looks at.
    winding_bits: i32,
    /// How many roundings an edge may be bent by.
    slack: f64,
}

impl Tangle {
    /// Triangulates `outline` into `sink`, and appends the crossings to its points.
    pub fn sweep(
        &mut self,
        outline: &mut Outline,
        Brief { options, hair }: Brief,
        polygon: u32,
        sink: &mut Linked,
    ) -> Result<(), Error> {
        self.segments.load(outline)?;
        self.crossings.clear();
        self.funnels.hair = hair;
        let mut rule = options.fill_rule;
        for pass in 0..MOST_PASSES {
            (self.purpose, self.winding_bits) = match rule {
                FillRule::EvenOdd => (Purpose::Fill, 1),
                FillRule::NonZero => (Purpose::FindBounds, !0),
            };
            self.slack = 2f64.powi(1 + pass / 4);
            self.pass(outline, options, sink)?;
            match self.purpose {
                Purpose::Fill => return Ok(()),
                Purpose::FindBounds => {
                    self.segments.all.iter_mut().for_each(|segment| segment.winding = 0);
                    self.bounds
                        .iter()
                        .for_each(|&bound| self.segments.all[bound as usize].winding = 1);
                    rule = FillRule::EvenOdd;
                }
                Purpose::Cut => {}
            }
        }
        Err(Error::Unresolved { polygon })
    }

    fn pass(
        &mut self,
        outline: &mut Outline,
        options: &Options,
        sink: &mut Linked,
    ) -> Result<(), Error> {
        let (count, bits) = (outline.points.len(), self.winding_bits);
        self.segments.queue_all(count, |winding| winding & bits != 0)?;
        self.schedule.arrange(count, |point| outline.points[point as usize])?;
        self.arrivals.try_refill(OUTSIDE, count)?;
        self.ahead.clear();
        self.bounds.clear();
        self.twins.clear();
        self.actives.clear()?;
        // A plane graph has at most three edges and two triangles a point.
        self.funnels.reset(3 * count)?;
        sink.clear();
        sink.reserve(2 * count, count)?;

        let mut taken = 0;
        let mut next = self.take_next(&outline.points, &mut taken);
        while let Some((point, mut label)) = next {
            let (mut arrival, first, twins) = (OUTSIDE, label, self.twins.len());
            self.leaving.clear();
            while let Some((_, twin)) = next.filter(|&(place, _)| place == point) {
                if twin != first {
                    let is_lower =
                        outline.vertices[twin as usize] < outline.vertices[label as usize];
                    self.twins.try_push((
                        if is_lower { std::mem::replace(&mut label, twin) } else { twin },
                        first,
                    ))?;
                }
                if self.actives[self.arrivals[twin as usize]].ends[1] == point {
                    arrival = arrival.max(self.arrivals[twin as usize]);
                }
                let mut segment = self.segments.waiting[twin as usize];
                while segment != NO_SEGMENT {
                    self.add_leaving(&outline.points, segment)?;
                    segment = self.segments.all[segment as usize].next;
                }
                next = self.take_next(&outline.points, &mut taken);
            }
            self.twins[twins..].iter_mut().for_each(|twin| twin.1 = label);
            let [below, top] =
                self.visit(&outline.points, Corner { point, label }, arrival, sink)?;
            if self.is_crossed(below) | self.is_crossed(top) {
                self.purpose = Purpose::Cut;
                self.unchecked.try_extend([below, top].into_iter())?;
                self.cut_crossings(outline, point)?;
                options.admit(self.crossings.len())?;
                // A new crossing may come before the point that was already taken.
                if let Some((place, point)) = next {
                    self.ahead.try_reserve(1)?;
                    self.ahead.push(Ahead(place, point));
                }
                next = self.take_next(&outline.points, &mut taken);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn take_next(&mut self, points: &[DVec2], taken: &mut usize) -> Option<(DVec2, u32)> {
        let planned = self
            .schedule
            .events
            .get(*taken)
            .map(|event| (points[event.index() as usize], event.index()));
        if let Some(&Ahead(place, point)) = self.ahead.peek()
            && planned.is_none_or(|(planned, _)| before(place, planned))
        {
            self.ahead.pop();
            return Some((place, point));
        }
        *taken += 1;
        planned
    }

    #[inline(always)]
    fn add_leaving(&mut self, points: &[DVec2], segment: u32) -> Result<(), OutOfMemory> {
        let right = self.segments.all[segment as usize].ends[1];
        self.leaving.try_push((points[right as usize], segment))
    }

    /// Whether the active at `place` ends at `point` or passes through it.
    #[inline(always)]
    fn reaches(&self, place: u32, point: DVec2) -> bool {
        let [left, right] = self.actives[place].ends;
        place != OUTSIDE && (!before(point, right) || orient(left, right, point) == 0.0)
    }

    #[inline(always)]
    fn is_filling_above(&self, place: u32) -> bool {
        self.purpose == Purpose::Fill && self.actives[place].winding & 1 == 1
    }

    /// Replaces the segments that reach `corner` by those that leave it. Returns the places of the
    /// active below them and of the highest.
    #[inline(always)]
    fn visit(
        &mut self,
        points: &[DVec2],
        corner: Corner,
        arrival: u32,
        sink: &mut Linked,
    ) -> Result<[u32; 2], OutOfMemory> {
        let point = corner.point;
        if let [(right, segment)] = self.leaving[..]
            && self.purpose != Purpose::FindBounds
            && arrival != OUTSIDE
            && !self.actives[arrival].is_touched
        {
            return Ok(self.pass_through(corner, arrival, right, segment, sink));
        }
        let mut below = match arrival {
            OUTSIDE => self
                .actives
                .search(OUTSIDE, |active| orient(active.ends[0], active.ends[1], point) > 0.0),
            _ => self.actives.below(arrival),
        };
        while self.reaches(below, point) {
            below = self.actives.below(below);
        }

        let (mut highest, mut above, mut sound) = (below, self.actives.above(below), true);
        while self.reaches(above, point) {
            let Active { ends: [_, right], segment, .. } = self.actives[above];
            if before(point, right) {
                let rest = self.segments.cut(points, segment, corner.label)?;
                self.add_leaving(points, rest)?;
            }
            if highest != below && self.is_filling_above(highest) {
                sound &= self.funnels.close(self.actives[highest].funnel, corner, sink);
            }
            (highest, above) = (above, self.actives.above(above));
        }
        let mut over = self.actives[highest].funnel;
        if highest == below {
            if self.is_filling_above(below) {
                [self.actives[below].funnel, over] = self.funnels.split(over, corner, sink);
            }
        } else {
            if self.is_filling_above(below) {
                sound &= self.funnels.add::<HIGH>(&mut self.actives[below].funnel, corner, sink);
            }
            if self.is_filling_above(highest) {
                sound &= self.funnels.add::<LOW>(&mut over, corner, sink);
            }
        }
        if !sound {
            self.spoil();
        }

        if self.leaving.len() > 1 {
            self.sort_leaving(points, point)?;
        }
        let mut top = below;
        for rank in 0..self.leaving.len() {
            let (right, segment) = self.leaving[rank];
            if top != below && self.is_filling_above(top) {
                self.actives[top].funnel = self.funnels.open(corner);
            }
            let (under, piece) = (self.actives[top].winding, self.segments.all[segment as usize]);
            let active = Active {
                ends: [point, right],
                segment,
                winding: under + piece.winding,
                funnel: over,
                is_touched: false,
            };
            if self.purpose == Purpose::FindBounds && (under == 0) != (active.winding == 0) {
                self.bounds.try_push(segment)?;
            }
            let spare = self.actives.above(top);
            top = if spare == above {
                self.actives.reserve(1)?;
                self.actives.insert(top, active)
            } else {
                self.actives[spare] = active;
                spare
            };
            self.arrivals[piece.ends[1] as usize] = top;
        }
        while self.actives.above(top) != above {
            let spare = self.actives.above(top);
            self.actives[spare].ends[1] = DVec2::NAN;
            self.actives.remove(spare);
        }
        if top == below && self.is_filling_above(below) {
            self.actives[below].funnel = self.funnels.merge(self.actives[below].funnel, over);
        }
        Ok([below, top])
    }

    /// As `visit`, where one segment arrives, one leaves, and no other is near.
    #[inline(always)]
    fn pass_through(
        &mut self,
        corner: Corner,
        place: u32,
        right: DVec2,
        segment: u32,
        sink: &mut Linked,
    ) -> [u32; 2] {
        let below = self.actives.below(place);
        let sound = if self.is_filling_above(place) {
            self.funnels.add::<LOW>(&mut self.actives[place].funnel, corner, sink)
        } else {
            !self.is_filling_above(below)
                || self.funnels.add::<HIGH>(&mut self.actives[below].funnel, corner, sink)
        };
        if !sound {
            self.spoil();
        }
        let active = &mut self.actives[place];
        (active.ends, active.segment) = ([corner.point, right], segment);
        self.arrivals[self.segments.all[segment as usize].ends[1] as usize] = place;
        [below, place]
    }

    /// Gives up on this pass's triangles, and has later passes take slivers as they come.
    #[cold]
    fn spoil(&mut self) {
        (self.purpose, self.funnels.hair) = (Purpose::Cut, 0.0);
    }

    /// Sorts `leaving` from the bottom up, and makes one segment of any that overlap.
    fn sort_leaving(&mut self, points: &[DVec2], point: DVec2) -> Result<(), OutOfMemory> {
        if let [first, second] = &mut self.leaving[..] {
            let spread = orient(first.0, second.0, point);
            if spread != 0.0 {
                (*first, *second) = std::hint::select_unpredictable(
                    spread > 0.0,
                    (*first, *second),
                    (*second, *first),
                );
                return Ok(());
            }
        }
        self.leaving.sort_unstable_by(|a, b| {
            let spread = orient(a.0, b.0, point);
            (spread < 0.0).cmp(&(spread > 0.0)).then(order(a.0, b.0))
        });
        // From the longest down, each is cut where the next shorter ends, and joins that one.
        for longer in (1..self.leaving.len()).rev() {
            let [(near, kept), (far, other)] = [self.leaving[longer - 1], self.leaving[longer]];
            if orient(near, far, point) == 0.0 {
                if near != far {
                    let rest = self.segments.cut(
                        points,
                        other,
                        self.segments.all[kept as usize].ends[1],
                    )?;
                    if self.segments.all[rest as usize].winding & self.winding_bits != 0 {
                        self.segments.queue(rest);
                    }
                }
                self.segments.absorb(kept, other)?;
            }
        }
        self.leaving.retain(|&(_, segment)| {
            self.segments.all[segment as usize].winding & self.winding_bits != 0
        });
        Ok(())
    }

    /// Whether the active at `lower` is above the next one by the time that either ends. Notes if
    /// they only touch there.
    #[inline(always)]
    fn is_crossed(&mut self, lower: u32) -> bool {
        let upper = self.actives.above(lower);
        let ([a, b], [c, d]) = (self.actives[lower].ends, self.actives[upper].ends);
        if lower == OUTSIDE
            || upper == OUTSIDE
            || (a.y < c.y) & (a.y < d.y) & (b.y < c.y) & (b.y < d.y)
        {
            return false;
        }
        let overlap = if before(b, d) { orient(c, d, b) } else { orient(b, a, d) };
        if overlap == 0.0 {
            self.actives[lower].is_touched = true;
            self.actives[upper].is_touched = true;
        }
        overlap > 0.0
    }

    /// Cuts or reorders the `unchecked` actives until each stays below the next.
    #[cold]
    fn cut_crossings(&mut self, outline: &mut Outline, sweep: DVec2) -> Result<(), OutOfMemory> {
        while let Some(lower) = self.unchecked.pop() {
            let pair = [lower, self.actives.above(lower)];
            let [one, other] = pair.map(|place| self.actives[place]);
            if !self.is_crossed(lower)
                || !before(sweep, one.ends[1])
                || !before(sweep, other.ends[1])
            {
                continue;
            }
            if cross(one.ends, other.ends) {
                let point = self.meeting_point(outline, sweep, one, other)?;
                for place in pair {
                    self.bend(&outline.points, sweep, place, point)?;
                }
                // Only edges that have shrunk are looked at again in this pass, so that it ends.
                let place = outline.points[point as usize];
                if [one, other]
                    .iter()
                    .any(|old| before(place, old.ends[0]) || before(old.ends[1], place))
                {
                    continue;
                }
            } else {
                // Rounding has left them in the wrong order.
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
        for (end, active, beside) in
            [(1, one, other), (1, other, one), (0, one, other), (0, other, one)]
        {
            if grazes(active.ends[end], beside.ends, self.slack) {
                return Ok(self.segments.all[active.segment as usize].ends[end]);
            }
        }
        let (place, point) = (crossing(one.ends, other.ends), outline.points.len() as u32);
        outline.points.try_push(place)?;
        outline.vertices.try_push(NEW_VERTEX)?;
        self.crossings
            .try_push([one, other].map(|active| self.segments.edge_of(active.segment)))?;
        self.segments.waiting.try_push(NO_SEGMENT)?;
        self.arrivals.try_push(OUTSIDE)?;
        if before(sweep, place) {
            self.ahead.try_reserve(1)?;
            self.ahead.push(Ahead(place, point));
        }
        Ok(point)
    }

    /// Makes the active at `place` pass through `point`, and keeps the piece that the sweep is on.
    fn bend(
        &mut self,
        points: &[DVec2],
        sweep: DVec2,
        place: u32,
        point: u32,
    ) -> Result<(), OutOfMemory> {
        let active = &mut self.actives[place];
        if active.ends.contains(&points[point as usize]) {
            return Ok(());
        }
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
