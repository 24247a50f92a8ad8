//! The careful sweep, which stops at every point and takes loops that touch, overlap or cross.
//!
//! Touching and overlapping are exact, and are dealt with in passing. Crossings are found after Bentley
//! and Ottmann (1979). One has to be rounded, which moves edges that the sweep has partly passed. If
//! that takes an edge across a point, the pass is spoilt and only goes on to cut the other crossings.

mod crossing;
mod cutting;
mod overlaps;
mod segments;
mod visit;

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec2;

use self::crossing::Tolerance;
pub use self::crossing::flushed;
use self::overlaps::merge_overlaps;
use self::segments::{NO_SEGMENT, Segments};
use super::outline::Outline;
use super::sweep::funnel::{Corner, Funnel, Funnels, Margins};
use super::sweep::sink::{MeshSink, Sink};
use super::sweep::status::{OUTSIDE, Status};
use super::sweep::{Schedule, SweepOptions, before, order};
use super::{Error, FillRule, MAX_TRIANGLES, Options};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::predicates::orient;

/// The tolerance doubles every four passes. Once it is wider than a cluster of crossings, the cluster
/// gets no more points and its edges only get shorter, so it settles. By this pass the tolerance is
/// wider than the polygon, and only products that underflow can still be at fault.
const MOST_PASSES: i32 = 256;

/// The most crossings in one polygon, unless the triangle limit is raised. Each takes about 350 bytes.
const MAX_CROSSINGS: u32 = 4_000_000;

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

/// A crossing that lies ahead. The greatest is the nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// Only cutting: the pass is spoilt.
    Cut,
}

/// The careful sweep, with its scratch memory.
#[derive(Debug, Default)]
pub struct GeneralSweep {
    pub segments: Segments,
    /// The two edges that cross at each point that was added to the outline.
    pub crossings: Vec<[u32; 2]>,
    /// Points that are at the same place as another, with the one that stands for them.
    pub duplicates: Vec<(u32, u32)>,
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
    /// The points that this pass has visited.
    passed: Vec<DVec2>,
    /// How many of those have been looked at again.
    reviewed: usize,
    purpose: Purpose,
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
    reviewed, purpose, winding_bits, rule, input_rounding, tolerance, overlaps, overlap_limit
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
        self.funnels.margins = Margins::new(outline.bounds, settings.sliver_tolerance);
        (self.rule, self.input_rounding) = (rule, settings.relative_rounding);
        self.tolerance.largest = low.abs().max(high.abs());
        // Merging all overlaps at once costs about as much as repairing this many.
        (self.overlaps, self.overlap_limit) = (0, 8 + corners / 16);
        let limit = match settings.triangle_limit {
            raised if raised > Options::DEFAULT.triangle_limit => raised.min(MAX_TRIANGLES),
            _ => MAX_CROSSINGS,
        };
        for pass in 0..MOST_PASSES {
            (self.purpose, self.winding_bits) = match self.rule {
                FillRule::EvenOdd => (Purpose::Fill, 1),
                _ => (Purpose::FindBounds, !0),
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
            match self.purpose {
                Purpose::Fill => return Ok(()),
                Purpose::FindBounds => {
                    self.segments.all.iter_mut().for_each(|segment| segment.winding = 0);
                    self.bounds
                        .iter()
                        .for_each(|&bound| self.segments.all[bound as usize].winding = 1);
                    self.rule = FillRule::EvenOdd;
                }
                Purpose::Cut => {}
            }
        }
        Err(Error::Unresolved { polygon })
    }

    fn pass(
        &mut self,
        outline: &mut Outline,
        crossing_limit: u32,
        sink: &mut MeshSink,
    ) -> Result<(), OutOfMemory> {
        let (count, bits) = (outline.points.len(), self.winding_bits);
        self.segments.queue_all(count, |winding| winding & bits != 0)?;
        self.schedule.arrange(count, outline.bounds, |point| outline.points[point as usize])?;
        self.arrivals.try_refill(OUTSIDE, count)?;
        self.ahead.clear();
        self.bounds.clear();
        self.duplicates.clear();
        self.passed.clear();
        self.reviewed = 0;
        self.actives.clear()?;
        self.funnels.clear();
        sink.clear();
        self.reserve(count, sink)?;

        let mut taken = 0;
        let mut next = self.take_next(&outline.points, &mut taken);
        while let Some((point, mut label)) = next {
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
                    self.ahead.push(Ahead(place, point));
                }
                next = self.take_next(&outline.points, &mut taken);
            }
        }
        Ok(())
    }

    /// Makes room for a pass over `count` points.
    fn reserve(&mut self, count: usize, sink: &mut MeshSink) -> Result<(), OutOfMemory> {
        self.passed.try_reserve(count - self.passed.len())?;
        if self.purpose != Purpose::Fill {
            return Ok(());
        }
        // A plane graph has at most three edges and two triangles a point.
        self.funnels.reserve(3 * count)?;
        sink.reserve(2 * count, count)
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

    /// Whether the active at `lower` is above the next one by the time that either ends.
    #[inline(always)]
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
