//! The edges of an outline, as the general sweep cuts them into segments and merges those that coincide.
//!
//! Each segment remembers its *origin*: one input edge, or a *bundle* of two origins that were merged. So
//! a cut can be traced back to every edge that it lies on.

use std::cmp::Ordering;

use glam::DVec2;

use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::triangulate::outline::Outline;
use crate::triangulate::sweep::order;

/// The end of a list of segments.
pub const NO_SEGMENT: u32 = u32::MAX;

/// Set in an origin that is an index into `Segments::bundles`.
const BUNDLE: u32 = 1 << 31;

/// A piece of one edge, or of several that coincide.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// Its left and right points.
    pub ends: [u32; 2],
    /// How many more of those edges run to the right than to the left.
    pub winding: i32,
    /// The edge that it is a piece of, as the index of that edge's first corner; or a bundle.
    pub origin: u32,
    /// The next segment that starts at the same point.
    pub next: u32,
}

/// All segments, with a list of those that start at each point.
#[derive(Debug, Default)]
pub struct Segments {
    pub all: Vec<Segment>,
    /// For each point, the first of the segments that start there.
    pub waiting: Vec<u32>,
    /// The two origins that make up each bundle, and the lowest edge in them.
    bundles: Vec<([u32; 2], u32)>,
    /// Each point at which an origin was cut.
    cuts: Vec<(u32, u32)>,
}

impl_heap_size!(Segments: all, waiting, bundles, cuts);

impl Segments {
    /// Starts again with the edges of `outline`.
    pub fn load(&mut self, outline: &Outline) -> Result<(), OutOfMemory> {
        self.all.clear();
        self.bundles.clear();
        self.cuts.clear();
        self.all.try_reserve(outline.points.len())?;
        for range in outline.loops() {
            for from in range.clone() {
                let to = if from + 1 == range.end { range.start } else { from + 1 };
                let (from, to) = (from as u32, to as u32);
                self.all.push(Segment::between(&outline.points, from, to, 1, from));
            }
        }
        Ok(())
    }

    /// Drops the segments whose winding no longer `counts`, and lists the rest at their left
    /// points.
    pub fn queue_all(
        &mut self,
        points: usize,
        counts: impl Fn(i32) -> bool,
    ) -> Result<(), OutOfMemory> {
        self.all.retain(|segment| counts(segment.winding));
        self.waiting.try_refill(NO_SEGMENT, points)?;
        (0..self.all.len() as u32).for_each(|segment| self.queue(segment));
        Ok(())
    }

    /// Adds `segment` to the list at its left point.
    #[inline]
    pub fn queue(&mut self, segment: u32) {
        let Segment { ends: [left, _], next, .. } = &mut self.all[segment as usize];
        *next = std::mem::replace(&mut self.waiting[*left as usize], segment);
    }

    /// Makes `segment` end at `point`, and returns the rest of it, not yet queued.
    ///
    /// A rounded `point` may lie just past an end, which turns that piece around.
    pub fn cut(&mut self, points: &[DVec2], segment: u32, point: u32) -> Result<u32, OutOfMemory> {
        let Segment { ends: [left, right], winding, origin, .. } = self.all[segment as usize];
        self.cuts.try_push((origin, point))?;
        self.all[segment as usize] = Segment::between(points, left, point, winding, origin);
        self.all.try_push(Segment::between(points, point, right, winding, origin))?;
        Ok(self.all.len() as u32 - 1)
    }

    /// Merges `other` into `segment`, which has the same ends. `other` is left with a winding of 0.
    pub fn absorb(&mut self, segment: u32, other: u32) -> Result<(), OutOfMemory> {
        let winding = std::mem::take(&mut self.all[other as usize].winding);
        let origins = [segment, other].map(|segment| self.all[segment as usize].origin);
        let lowest = self.edge_of(segment).min(self.edge_of(other));
        let kept = &mut self.all[segment as usize];
        kept.winding += winding;
        kept.origin = self.bundles.len() as u32 | BUNDLE;
        self.bundles.try_push((origins, lowest))
    }

    /// The lowest of the edges that `segment` is a piece of.
    pub fn edge_of(&self, segment: u32) -> u32 {
        let origin = self.all[segment as usize].origin;
        bundle_of(origin).map_or(origin, |bundle| self.bundles[bundle].1)
    }

    /// How many cuts there are, counting a cut of a bundle once for each edge in it.
    pub fn count_cuts(&self) -> Result<usize, OutOfMemory> {
        let mut sizes: Vec<usize> = memory::with_capacity(self.bundles.len())?;
        let size = |sizes: &[usize], origin| bundle_of(origin).map_or(1, |bundle| sizes[bundle]);
        for &([one, other], _) in &self.bundles {
            sizes.push(size(&sizes, one).saturating_add(size(&sizes, other)));
        }
        Ok(self.cuts.iter().fold(0, |sum, &(origin, _)| size(&sizes, origin).saturating_add(sum)))
    }

    /// Calls `visit` with each edge that `is_wanted`, and each point at which it was cut. The other
    /// edges of a bundle cost no time.
    pub fn for_each_cut<E: From<OutOfMemory>>(
        &self,
        is_wanted: impl Fn(u32) -> bool,
        mut visit: impl FnMut(u32, u32) -> Result<(), E>,
    ) -> Result<(), E> {
        // For each bundle, the smallest origin in it that holds all its wanted edges, if it has any.
        let mut cores: Vec<Option<u32>> = memory::with_capacity(self.bundles.len())?;
        let core = |cores: &[Option<u32>], origin| match bundle_of(origin) {
            Some(bundle) => cores[bundle],
            None => is_wanted(origin).then_some(origin),
        };
        for (&(parts, _), bundle) in self.bundles.iter().zip(0..) {
            cores.push(match parts.map(|part| core(&cores, part)) {
                [Some(_), Some(_)] => Some(bundle | BUNDLE),
                [one, other] => one.or(other),
            });
        }
        let mut origins = Vec::new();
        for &(origin, point) in &self.cuts {
            origins.try_push(origin)?;
            while let Some(origin) = origins.pop() {
                let Some(origin) = core(&cores, origin) else { continue };
                match bundle_of(origin) {
                    Some(bundle) => origins.try_extend(self.bundles[bundle].0.into_iter())?,
                    None => visit(origin, point)?,
                }
            }
        }
        Ok(())
    }
}

/// The index of the bundle that `origin` is, unless it is an edge.
fn bundle_of(origin: u32) -> Option<usize> {
    (origin & BUNDLE != 0).then_some((origin & !BUNDLE) as usize)
}

impl Segment {
    #[inline]
    fn between(points: &[DVec2], from: u32, to: u32, winding: i32, origin: u32) -> Self {
        let way = order(points[from as usize], points[to as usize]);
        let ends = std::hint::select_unpredictable(way == Ordering::Less, [from, to], [to, from]);
        Self { ends, winding: -winding * way as i32, origin, next: NO_SEGMENT }
    }
}
