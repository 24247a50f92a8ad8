//! Triangulation by a sweep from left to right, after Hertel and Mehlhorn, "Fast Triangulation of
//! Simple Polygons" (1983).
//!
//! Points with equal x are taken from the bottom up, as if the plane were sheared a little.
//! [`Chains`] is the quick sweep, for loops that do not meet; [`Tangle`] takes anything.

mod chains;

mod funnel;

mod sink;
mod status;
mod tangle;
mod turns;

use glam::DVec2;

pub use self::chains::Chains;
pub use self::sink::{Linked, Plain};
pub use self::tangle::Tangle;
use super::Options;
use crate::geometry::sort::{self, Keyed};
use crate::memory::{Grow, OutOfMemory, prefetch_bytes};

/// What a sweep is to make.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub options: &'a Options,
    /// The thickness of a triangle that is better avoided. It is 0 if flips are to follow in order.
    pub hair: f64,
}

/// Whether the sweep meets `a` before `b`.
#[inline(always)]
pub fn before(a: DVec2, b: DVec2) -> bool {
    (a.x < b.x) | ((a.x == b.x) & (a.y < b.y))
}

/// The order in which the sweep meets `a` and `b`.
#[inline(always)]
fn order(a: DVec2, b: DVec2) -> std::cmp::Ordering {
    before(b, a).cmp(&before(a, b))
}

/// Asks for the item at `place`, which need not exist, to be brought into the cache.
#[inline(always)]
fn prefetch<T>(items: &[T], place: u32) {
    prefetch_bytes(items.as_ptr().wrapping_add(place as usize).cast(), size_of::<T>());
}

/// Puts things in the order in which the sweep meets them.
#[derive(Debug, Default)]
struct Schedule {
    events: Vec<Keyed>,
    scratch: Vec<Keyed>,
}

impl Schedule {
    /// Fills `events` with the numbers below `count`, in the order of their `place`.
    #[inline]
    fn arrange(&mut self, count: usize, place: impl Fn(u32) -> DVec2) -> Result<(), OutOfMemory> {
        let all = 0..count as u32;
        let (left, right) =
            all.clone().map(|item| place(item).x).fold((f64::MAX, f64::MIN), |(left, right), x| {
                (if x < left { x } else { left }, if x > right { x } else { right })
            });
        let scale = f64::from(u32::MAX) / (right - left);
        self.events.clear();
        self.events.try_extend(
            all.map(|item| Keyed::new(((place(item).x - left) * scale) as u32, item)),
        )?;
        sort::sort(&mut self.events, &mut self.scratch)?;
        for ties in
            self.events.chunk_by_mut(|a, b| a.key() == b.key()).filter(|ties| ties.len() > 1)
        {
            match ties {
                [a, b] if before(place(b.index()), place(a.index())) => std::mem::swap(a, b),
                [_, _] => {}
                _ => ties.sort_unstable_by(|a, b| order(place(a.index()), place(b.index()))),
            }
        }
        Ok(())
    }
}
