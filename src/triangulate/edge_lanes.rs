//! Loads eight consecutive edges of a loop into vectors, for passes that look at every edge once.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f64x8, mask64x8};
use glam::DVec2;

/// How many edges an [`EdgeLanes`] holds.
pub const WIDTH: usize = 8;

/// Consecutive edges of a loop. Lanes past its last edge have its first corner at both ends.
pub struct EdgeLanes<S: Simd> {
    /// The x and y at which each starts.
    pub from: [f64x8<S>; 2],
    /// The x and y at which each ends.
    pub to: [f64x8<S>; 2],
    /// A bit for each lane that is an edge.
    pub used: u64,
}

impl<S: Simd> EdgeLanes<S> {
    /// The edges from `at` on, of the loop that is `range` of `points`.
    #[inline(always)]
    pub fn load(simd: S, points: &[DVec2], range: &Range<usize>, at: usize) -> Self {
        let mut padded;
        let corners = match points[at..].first_chunk::<{ WIDTH + 1 }>() {
            Some(corners) => corners,
            None => {
                padded = [DVec2::ZERO; WIDTH + 1];
                for (rank, corner) in padded[..WIDTH].iter_mut().enumerate() {
                    *corner = points[(at + rank).min(points.len() - 1)];
                }
                &padded
            }
        };
        let numbers: &[f64] = bytemuck::cast_slice(corners);
        let (mut from, mut to) = (part(simd, numbers), part(simd, &numbers[2..]));
        let mut used = (1 << WIDTH) - 1;
        if range.end - at <= WIDTH {
            used >>= WIDTH - (range.end - at);
            for axis in 0..2 {
                let first = f64x8::splat(simd, points[range.start][axis]);
                from[axis] = mask64x8::from_bitmask(simd, used).select(from[axis], first);
                to[axis] = mask64x8::from_bitmask(simd, used >> 1).select(to[axis], first);
            }
        }
        Self { from, to, used }
    }
}

/// Splits the first eight (x, y) pairs of `numbers` into a vector of x and one of y.
#[inline(always)]
fn part<S: Simd>(simd: S, numbers: &[f64]) -> [f64x8<S>; 2] {
    let first = f64x8::from_slice(simd, &numbers[..WIDTH]);
    first.deinterleave(f64x8::from_slice(simd, &numbers[WIDTH..2 * WIDTH])).into()
}
