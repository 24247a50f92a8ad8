//! Triangulation by a sweep from left to right, after Hertel and Mehlhorn, "Fast Triangulation of
//! Simple Polygons" (1983).
//!
//! Points with equal x are taken from the bottom up, as if the plane were sheared a little.
//! `monotone_sweep` is the quick sweep, for loops that do not cross; `general_sweep` takes anything.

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

/// What a sweep is to make.
#[derive(Clone, Copy)]
pub struct SweepOptions {
    pub fill: Fill,
    /// The caller's limit, from which that on crossings follows.
    pub triangle_limit: u32,
    /// The error that the caller's number format leaves in a coordinate, as a fraction of it.
    pub relative_rounding: f64,
    /// The thickness of a triangle that is better avoided. It is 0 if flips are to follow in order.
    pub sliver_tolerance: f64,
    /// Whether other polygons must hear of edges that are cut, which takes the careful sweep.
    pub keeps_cuts: bool,
}

/// Whether the sweep meets `a` before `b`.
#[inline(always)]
pub fn before(a: DVec2, b: DVec2) -> bool {
    (a.x < b.x) | ((a.x == b.x) & (a.y < b.y))
}

/// The order in which the sweep meets `a` and `b`.
#[inline(always)]
pub fn order(a: DVec2, b: DVec2) -> Ordering {
    if before(a, b) { Ordering::Less } else { before(b, a).cmp(&false) }
}

/// Asks for the item at `place`, which need not exist, to be brought into the cache.
#[inline(always)]
pub fn prefetch<T>(items: &[T], place: u32) {
    prefetch_bytes(items.as_ptr().wrapping_add(place as usize).cast(), size_of::<T>());
}

/// Puts things in the order in which the sweep meets them.
#[derive(Debug, Default)]
pub struct Schedule {
    pub events: Vec<Keyed>,
    scratch: Vec<Keyed>,
}

impl_heap_size!(Schedule: events, scratch);

impl Schedule {
    /// Fills `events` with the numbers below `count`, in the order of their `place` in a box.
    #[inline]
    pub fn arrange(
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
            ties.sort_unstable_by(|a, b| order(place(a.index()), place(b.index())));
        }
        Ok(())
    }
}
