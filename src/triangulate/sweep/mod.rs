//! What the two plane sweeps share: the order of events, the status, the funnels and the sinks.
//!
//! Both sweep from left to right and make triangles as they go, after Hertel and Mehlhorn, "Fast
//! triangulation of simple polygons" (1983). Points with equal x are taken from the bottom up, as if the
//! plane were sheared a little. `monotone_sweep` takes loops that do not cross, and `general_sweep`
//! takes anything.

pub mod funnel;
pub mod sink;
pub mod status;

use std::cmp::Ordering;

use glam::DVec2;

pub use self::sink::{ListSink, MeshSink, Sink};
use super::fill::Fill;
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory, prefetch_bytes};
use crate::base::sort::{self, Keyed};

/// What a sweep needs to know of the request.
#[derive(Clone, Copy)]
pub struct SweepOptions {
    pub fill: Fill,
    /// A polygon with more crossings than this is refused.
    pub crossing_limit: u32,
    /// The error that the caller's number format leaves in a coordinate, as a fraction of it.
    pub relative_rounding: f64,
    /// Triangles thinner than this are avoided where there is a choice. It must be 0 if Delaunay
    /// flips follow, as they rely on the order in which triangles are made.
    pub sliver_tolerance: f64,
    /// Whether each vertex that is put on an edge must be recorded for the edge's other faces. Only
    /// the general sweep does that.
    pub keeps_cuts: bool,
}

/// Whether the sweep meets `a` before `b`.
#[inline]
pub fn before(a: DVec2, b: DVec2) -> bool {
    (a.x < b.x) | ((a.x == b.x) & (a.y < b.y))
}

/// The order in which the sweep meets `a` and `b`.
#[inline]
pub fn order(a: DVec2, b: DVec2) -> Ordering {
    if before(a, b) { Ordering::Less } else { before(b, a).cmp(&false) }
}

/// Asks for the item at `place`, which need not exist, to be brought into the cache.
#[inline]
pub fn prefetch<T>(items: &[T], place: u32) {
    prefetch_bytes(items.as_ptr().wrapping_add(place as usize).cast(), size_of::<T>());
}

/// Events in the order in which the sweep meets them, with the scratch memory for sorting.
#[derive(Debug, Default)]
pub struct SortedEvents {
    pub events: Vec<Keyed>,
    scratch: Vec<Keyed>,
}

impl_heap_size!(SortedEvents: events, scratch);

impl SortedEvents {
    /// Fills `events` with the numbers below `count`, ordered by their `place`, which is in the box
    /// from `low` to `high`. They are sorted on x rounded to 32 bits, and then ties are settled
    /// exactly.
    #[inline]
    pub fn sort(
        &mut self,
        count: usize,
        [low, high]: [DVec2; 2],
        place: impl Fn(u32) -> DVec2,
    ) -> Result<(), OutOfMemory> {
        let (all, left, scale) = (0..count as u32, low.x, f64::from(u32::MAX) / (high.x - low.x));
        self.events.clear();
        self.events.try_extend(
            all.map(|item| Keyed::new(((place(item).x - left) * scale) as u32, item)),
        )?;
        sort::sort(&mut self.events, &mut self.scratch)?;
        let mut rest = &mut self.events[..];
        while let Some(first) = rest.windows(2).position(|pair| pair[0].key() == pair[1].key()) {
            let count =
                rest[first..].iter().take_while(|event| event.key() == rest[first].key()).count();
            let ties;
            (ties, rest) = rest[first..].split_at_mut(count);
            sort::sort_compactly_by(ties, &|a, b| order(place(a.index()), place(b.index())));
        }
        Ok(())
    }
}
