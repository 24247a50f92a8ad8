//! Triangulates any loops, even if they touch, overlap or cross, by a plane sweep that stops at every point.
//!
//! Touching and exact overlapping need no rounding, and are handled at the point where they begin.
//! Crossings are found between neighbours in the status, after Bentley and Ottmann, "Algorithms for
//! reporting and counting geometric intersections" (1979).
//!
//! A crossing has to be rounded, which bends edges that the sweep has partly passed. If that takes an edge
//! across a point, the pass has failed: it goes on only to cut the remaining crossings, and another pass
//! follows. Invariant: triangles come only from a pass whose every test agrees with the final segments.
//!
//! Only the even-odd region is filled directly. For another rule, one pass first finds the segments that
//! bound its region, and the rest are dropped.

mod cutting;
mod overlaps;
mod segments;
mod visit;

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec2;

use self::overlaps::merge_overlaps;
use self::segments::{NO_SEGMENT, Segments};
use super::outline::Outline;
use super::sweep::funnel::{Corner, Funnel, Funnels, OrientationFilter};
use super::sweep::sink::{MeshSink, Sink};
use super::sweep::status::{OUTSIDE, SweepStatus};
use super::sweep::{SortedEvents, SweepOptions, before, order};
use super::{Error, FillRule};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::crossing::Tolerance;
pub use crate::geometry::crossing::flushed;
use crate::geometry::predicates::orient;

/// The tolerance doubles every four passes. Once it is wider than a cluster of crossings, the
/// cluster gets no more points and its edges only get shorter, so it settles. By this pass the
/// tolerance is wider than the polygon, so the limit only guards against a fault. A starburst takes
/// about 15.
const MAX_PASSES: i32 = 256;

/// A segment that the sweep line crosses.
#[derive(Clone, Copy, Debug, Default)]
struct Active {
    ends: [DVec2; 2],
    segment: u32,
    /// The winding number just above it.
    winding: i32,
    /// The region just above it, where that is inside.
    funnel: Funnel,
}

/// A point that is still to be visited, and its index. Ordered so that a max-heap gives the next
/// one first.
#[derive(Clone, Copy, Debug, PartialEq)]
struct PendingPoint(DVec2, u32);

impl Eq for PendingPoint {}

impl Ord for PendingPoint {
    fn cmp(&self, other: &Self) -> Ordering {
        order(other.0, self.0).then(other.1.cmp(&self.1))
    }
}

impl PartialOrd for PendingPoint {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What a pass is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum PassMode {
    /// Triangulating the even-odd region.
    #[default]
    Fill,
    /// Finding the segments that bound the region of another rule.
    FindBounds,
    /// Only cutting at crossings, because the pass has failed.
    Cut,
}

/// The scratch memory of the sweep, and what the last one found.
#[derive(Debug, Default)]
pub struct GeneralSweep {
    pub segments: Segments,
    /// The two edges that cross at each point that was added to the outline.
    pub crossings: Vec<[u32; 2]>,
    /// Each point that is at the same position as another, with the one that triangles use instead.
    pub duplicates: Vec<(u32, u32)>,
    schedule: SortedEvents,
    /// Crossings that this pass has made and not yet visited.
    ahead: BinaryHeap<PendingPoint>,
    actives: SweepStatus<Active>,
    /// For each point, the place in `actives` of a segment that ends there. It may be out of date.
    arrivals: Vec<u32>,
    funnels: Funnels,
    /// The segments that leave the current point, with their right ends.
    leaving: Vec<(DVec2, u32)>,
    /// Active segments that are still to be compared with the one above.
    unchecked: Vec<u32>,
    /// The segments that [`PassMode::FindBounds`] has found.
    bounds: Vec<u32>,
    /// The points that this pass has visited.
    passed: Vec<DVec2>,
    /// How many of those have been tested again, against edges that were bent.
    rechecked: usize,
    mode: PassMode,
    /// The bits of a winding number that the fill rule looks at.
    winding_bits: i32,
    rule: FillRule,
    /// The relative error of the coordinates as the caller gave them.
    input_rounding: f64,
    /// How far this pass may bend an edge.
    tolerance: Tolerance,
    /// How many crossings have been of edges that overlap to within rounding.
    overlaps: usize,
    /// The number of those past which the sweep starts again, with all overlaps merged.
    overlap_limit: usize,
}

impl_heap_size!(
    GeneralSweep: segments, crossings, duplicates, schedule, ahead, actives, arrivals, funnels, leaving, unchecked, bounds, passed;
    rechecked, mode, winding_bits, rule, input_rounding, tolerance, overlaps, overlap_limit
);

impl GeneralSweep {
    /// Triangulates `outline` into `sink`, and appends the crossings to its points.
    pub fn sweep(
        &mut self,
        outline: &mut Outline,
        settings: SweepOptions,
        polygon: u32,
        sink: &mut MeshSink,
    ) -> Result<(), Error> {
        let (corners, [low, high]) = (outline.points.len(), outline.bounds);
        let rule = settings.fill.in_plane_of(outline);
        self.segments.load(outline)?;
        self.crossings.clear();
        self.funnels.filter = OrientationFilter::new(outline.bounds, settings.sliver_tolerance);
        (self.rule, self.input_rounding) = (rule, settings.relative_rounding);
        self.tolerance.largest = low.abs().max(high.abs());
        // Merging all overlaps at once costs about as much as repairing this many.
        (self.overlaps, self.overlap_limit) = (0, 8 + corners / 16);
        let limit = settings.crossing_limit;
        for pass in 0..MAX_PASSES {
            (self.mode, self.winding_bits) = match self.rule {
                FillRule::EvenOdd => (PassMode::Fill, 1),
                _ => (PassMode::FindBounds, !0),
            };
            self.tolerance.relative = 2f64.powi(1 + pass / 4) * f64::EPSILON;
            self.pass(outline, limit, sink)?;
            if self.crossings.len() > limit as usize {
                return Err(Error::TooManyCrossings { polygon, limit });
            }
            if self.overlaps > self.overlap_limit {
                outline.points.truncate(corners);
                outline.vertices.truncate(corners);
                self.segments.load(outline)?;
                self.crossings.clear();
                let tolerance = Tolerance { relative: self.input_rounding, ..self.tolerance };
                merge_overlaps(&mut self.segments, &outline.points, tolerance)?;
                (self.rule, self.overlap_limit) = (rule, usize::MAX);
                continue;
            }
            match self.mode {
                PassMode::Fill => return Ok(()),
                PassMode::FindBounds => {
                    self.segments.all.iter_mut().for_each(|segment| segment.winding = 0);
                    self.bounds
                        .iter()
                        .for_each(|&bound| self.segments.all[bound as usize].winding = 1);
                    self.rule = FillRule::EvenOdd;
                }
                PassMode::Cut => {}
            }
        }
        Err(Error::Unresolved { polygon })
    }

    /// Sweeps once. Stops early at more than `crossing_limit` crossings, or too many overlaps.
    fn pass(
        &mut self,
        outline: &mut Outline,
        crossing_limit: u32,
        sink: &mut MeshSink,
    ) -> Result<(), OutOfMemory> {
        let (count, bits) = (outline.points.len(), self.winding_bits);
        self.segments.queue_all(count, |winding| winding & bits != 0)?;
        self.schedule.sort(count, outline.bounds, |point| outline.points[point as usize])?;
        self.arrivals.try_refill(OUTSIDE, count)?;
        self.ahead.clear();
        self.unchecked.clear();
        self.bounds.clear();
        self.duplicates.clear();
        self.passed.clear();
        self.rechecked = 0;
        self.actives.clear()?;
        self.funnels.clear();
        sink.clear();
        self.reserve(count, sink)?;

        let mut taken = 0;
        let mut next = self.take_next(&outline.points, &mut taken);
        while let Some((point, mut label)) = next {
            // Gather all points at this position, and the segments that leave them.
            let (mut arrival, first, duplicates) = (OUTSIDE, label, self.duplicates.len());
            self.leaving.clear();
            while let Some((_, duplicate)) = next.filter(|&(place, _)| place == point) {
                if duplicate != first {
                    let is_lower =
                        outline.vertices[duplicate as usize] < outline.vertices[label as usize];
                    self.duplicates.try_push((
                        if is_lower { std::mem::replace(&mut label, duplicate) } else { duplicate },
                        first,
                    ))?;
                }
                if self.actives[self.arrivals[duplicate as usize]].ends[1] == point {
                    arrival = arrival.max(self.arrivals[duplicate as usize]);
                }
                let mut segment = self.segments.waiting[duplicate as usize];
                while segment != NO_SEGMENT {
                    self.add_leaving(&outline.points, segment)?;
                    segment = self.segments.all[segment as usize].next;
                }
                next = self.take_next(&outline.points, &mut taken);
            }
            self.duplicates[duplicates..].iter_mut().for_each(|duplicate| duplicate.1 = label);
            let [below, top] =
                self.visit(&outline.points, Corner { point, label }, arrival, sink)?;
            self.passed.push(point);
            if self.is_crossed(below) | self.is_crossed(top) {
                self.unchecked.try_extend([below, top].into_iter())?;
                self.cut_crossings(outline, point)?;
                if self.crossings.len() > crossing_limit as usize
                    || self.overlaps > self.overlap_limit
                {
                    break;
                }
                self.reserve(outline.points.len(), sink)?;
                // A new crossing may come before the point that was already taken.
                if let Some((place, point)) = next {
                    self.ahead.try_reserve(1)?;
                    self.ahead.push(PendingPoint(place, point));
                }
                next = self.take_next(&outline.points, &mut taken);
            }
        }
        self.funnels.check_memory()
    }

    /// Makes room for a pass over `count` points.
    fn reserve(&mut self, count: usize, sink: &mut MeshSink) -> Result<(), OutOfMemory> {
        self.passed.try_reserve(count - self.passed.len())?;
        if self.mode != PassMode::Fill {
            return Ok(());
        }
        // A plane graph has at most two triangles a point.
        sink.reserve(2 * count, count)
    }

    /// The next point to visit: the earlier of the next sorted event and the next pending crossing.
    #[inline]
    fn take_next(&mut self, points: &[DVec2], taken: &mut usize) -> Option<(DVec2, u32)> {
        let planned = self
            .schedule
            .events
            .get(*taken)
            .map(|event| (points[event.index() as usize], event.index()));
        if let Some(&PendingPoint(place, point)) = self.ahead.peek()
            && planned.is_none_or(|(planned, _)| before(place, planned))
        {
            self.ahead.pop();
            return Some((place, point));
        }
        *taken += 1;
        planned
    }

    #[inline]
    fn add_leaving(&mut self, points: &[DVec2], segment: u32) -> Result<(), OutOfMemory> {
        let right = self.segments.all[segment as usize].ends[1];
        self.leaving.try_push((points[right as usize], segment))
    }

    /// Whether the active segment at `lower` is above the next one where the first of the two ends.
    #[inline]
    fn is_crossed(&self, lower: u32) -> bool {
        let upper = self.actives.above(lower);
        let ([a, b], [c, d]) = (self.actives[lower].ends, self.actives[upper].ends);
        if lower == OUTSIDE
            || upper == OUTSIDE
            || (a.y < c.y) & (a.y < d.y) & (b.y < c.y) & (b.y < d.y)
        {
            return false;
        }
        (if before(b, d) { orient(c, d, b) } else { orient(b, a, d) }) > 0.0
    }
}
