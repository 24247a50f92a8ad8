//! Proves that a small polygon's edges do not meet, by the separating axis test.
//!
//! Two edges are apart if their projections on the normal of either, or on x or y, do not overlap. All
//! pairs are covered by comparing the edges with themselves shifted by 1, 2, ... lanes.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};
use glam::Vec2;

use super::lanes::{LANES, MOST_CORNERS, lane, mask_of};
use super::projected::ProjectedLanes;

/// Sixteen edges, each as the sum and the difference of its ends.
#[derive(Clone, Copy)]
pub struct EdgeBlock<S: Simd> {
    sum: [f32x16<S>; 2],
    along: [f32x16<S>; 2],
}

impl<S: Simd> EdgeBlock<S> {
    #[inline(always)]
    pub fn new(from: [f32x16<S>; 2], to: [f32x16<S>; 2]) -> Self {
        Self { sum: [to[0] + from[0], to[1] + from[1]], along: [to[0] - from[0], to[1] - from[1]] }
    }

    /// A bit for each `wanted` lane whose edge may meet the `other`. No coordinate is larger than
    /// `extent`, and no orientation errs by more than `error_bound`.
    #[inline(always)]
    pub fn may_meet(
        self,
        other: Self,
        extent: [f32x16<S>; 2],
        error_bound: f32x16<S>,
        wanted: u64,
    ) -> u64 {
        let Self { sum, along } = self;
        let between = [other.sum[0] - sum[0], other.sum[1] - sum[1]];
        let clearance = cross(along, between).abs().max(cross(other.along, between).abs())
            - cross(along, other.along).abs();
        // The error of `clearance` is under 88 epsilons times the extents in x and y, and three
        // error bounds are 96.
        let mut unproved = wanted & !clearance.simd_gt(error_bound * 3.0).to_bitmask();
        if unproved != 0 {
            // Only x or y can separate edges on one line. The error of `gap` is under 16 epsilons
            // times the extent.
            for axis in 0..2 {
                let gap = between[axis].abs() - along[axis].abs() - other.along[axis].abs();
                unproved &= !gap.simd_gt(extent[axis] * (20.0 * f32::EPSILON)).to_bitmask();
            }
        }
        unproved
    }
}

/// The fields of every [`EdgeBlock`], stored twice in a row, so that a load from any offset wraps round
/// the polygon.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct WrappedEdges([[f32; 2 * MOST_CORNERS]; 4]);

impl Default for WrappedEdges {
    fn default() -> Self {
        Self([[0.0; _]; _])
    }
}

impl WrappedEdges {
    #[inline(always)]
    fn store<S: Simd>(&mut self, at: usize, EdgeBlock { sum, along }: EdgeBlock<S>) {
        for (row, values) in self.0.iter_mut().zip([sum[0], sum[1], along[0], along[1]]) {
            values.store_slice(&mut row[at..at + LANES]);
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> EdgeBlock<S> {
        let [a, b, c, d] = &self.0;
        EdgeBlock {
            sum: [
                f32x16::from_slice(simd, &a[at..at + LANES]),
                f32x16::from_slice(simd, &b[at..at + LANES]),
            ],
            along: [
                f32x16::from_slice(simd, &c[at..at + LANES]),
                f32x16::from_slice(simd, &d[at..at + LANES]),
            ],
        }
    }
}

#[inline(always)]
pub fn cross<S: Simd>(one: [f32x16<S>; 2], other: [f32x16<S>; 2]) -> f32x16<S> {
    one[0] * other[1] - one[1] * other[0]
}

#[inline(always)]
fn splat<S: Simd>(simd: S, point: Vec2) -> [f32x16<S>; 2] {
    [f32x16::splat(simd, point.x), f32x16::splat(simd, point.y)]
}

/// All edges of a polygon. The edge that leaves a corner is in that corner's lane.
pub struct EdgeBlocks<'a, S: Simd, const BLOCKS: usize> {
    pub flat: &'a ProjectedLanes<'a, S, BLOCKS>,
    blocks: [EdgeBlock<S>; BLOCKS],
}

impl<'a, S: Simd, const BLOCKS: usize> EdgeBlocks<'a, S, BLOCKS> {
    /// Also stores the edges in `wrapped`, for [`EdgeBlocks::are_apart`].
    #[inline(always)]
    pub fn new(flat: &'a ProjectedLanes<'a, S, BLOCKS>, wrapped: &mut WrappedEdges) -> Self {
        let ProjectedLanes { x, y, .. } = flat;
        let mut blocks = [EdgeBlock { sum: [x.from[0]; 2], along: [x.from[0]; 2] }; BLOCKS];
        for (rank, block) in blocks.iter_mut().enumerate() {
            *block = EdgeBlock::new([x.from[rank], y.from[rank]], [x.to[rank], y.to[rank]]);
        }
        for start in [0, flat.corners.count.min(MOST_CORNERS)] {
            for (rank, &block) in blocks.iter().enumerate() {
                wrapped.store(start + LANES * rank, block);
            }
        }
        Self { flat, blocks }
    }

    /// Whether no edge meets any but its two neighbours.
    #[inline(always)]
    pub fn are_apart(&self, wrapped: &WrappedEdges) -> bool {
        let corners = self.flat.corners;
        let (count, has_holes) = (corners.count, corners.holes() > 0);
        for shift in 2 - usize::from(has_holes)..count / 2 + 1 {
            // Leave out the pairs that are neighbours in a loop.
            let mut wanted = if shift == 1 { corners.lasts } else { mask_of(0..count) };
            if has_holes {
                for range in corners.loops() {
                    wanted &= !(u64::from(shift + 1 == range.len()) << range.start
                        | u64::from(shift + range.len() == count + 1) << (range.end - 1));
                }
            }
            for rank in 0..BLOCKS {
                if self.may_meet(
                    rank,
                    wrapped.load(self.flat.simd, LANES * rank + lane(shift)),
                    wanted,
                ) {
                    return false;
                }
            }
        }
        true
    }

    /// Whether the segment between two corners is clear of the `wanted` edges.
    #[inline(always)]
    pub fn are_clear_of(&self, from: usize, to: usize, wanted: u64) -> bool {
        let (simd, from, to) = (self.flat.simd, self.flat.corner(from), self.flat.corner(to));
        let segment = EdgeBlock::new(splat(simd, from), splat(simd, to));
        let mut is_clear = true;
        for rank in 0..BLOCKS {
            is_clear &= !self.may_meet(rank, segment, wanted);
        }
        is_clear
    }

    /// Whether any `wanted` edge of the block at `rank` may meet the `other` in its lane.
    #[inline(always)]
    fn may_meet(&self, rank: usize, other: EdgeBlock<S>, wanted: u64) -> bool {
        let ProjectedLanes { simd, extent, error_bound, .. } = *self.flat;
        let (extent, error_bound) = (splat(simd, extent), f32x16::splat(simd, error_bound));
        self.blocks[rank].may_meet(other, extent, error_bound, wanted >> (LANES * rank) & 0xffff)
            != 0
    }
}
