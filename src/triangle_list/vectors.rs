//! Moves floats between records, which are ten floats each, and vectors of sixteen lanes.
//!
//! Everything here must be inlined into a `dispatch!` block, to be compiled for its vector level.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

use super::Triangle;

/// The floats in a record.
pub const FLOATS: usize = size_of::<Triangle>() / size_of::<f32>();

/// Whether one register holds 16 floats, so that [`gather`] is one instruction.
#[inline(always)]
pub fn are_wide<S: Simd>() -> bool {
    size_of::<S::f32s>() == size_of::<f32x16<S>>()
}

/// The lanes at these `places` among the 32 `numbers`.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, numbers: [f32x16<S>; 2], places: &[u8; 16]) -> f32x16<S> {
    let bytes = u32x16::from_fn(simd, |lane| u32::from(places[lane])) * 0x0404_0404 + 0x0302_0100;
    numbers[0].concat_swizzle_dyn(numbers[1], bytes.to_bytes())
}

/// How many triangles are handled together: each has three lanes of a vector.
pub const GROUP: usize = 5;

/// Lane `GROUP * n + k` is float `FIRST + STEP * n` of triangle k, for n up to 2.
#[inline(always)]
pub fn columns<S: Simd, const FIRST: usize, const STEP: usize>(
    simd: S,
    group: &[Triangle; GROUP],
) -> f32x16<S> {
    // A group is 50 floats, and two gathers reach 48. The window starts one float late if the last
    // coordinate is wanted.
    let (skipped, steps) = const {
        let (skipped, mut steps, mut lane) = ((FIRST + 2 * STEP) / 8, [[0; 16]; 2], 0);
        while lane < 3 * GROUP {
            let place = (lane % GROUP * FLOATS + FIRST + lane / GROUP * STEP - skipped) as u8;
            steps[0][lane] = place % 32;
            steps[1][lane] = if place < 32 { lane as u8 } else { place - 16 };
            lane += 1;
        }
        (skipped, steps)
    };
    let floats = &bytemuck::cast_slice(group)[skipped..];
    let vector = |at: usize| f32x16::from_slice(simd, &floats[at..at + 16]);
    let early = gather(simd, [vector(0), vector(16)], &steps[0]);
    gather(simd, [early, vector(32)], &steps[1])
}

/// Calls `visit` with groups that cover `triangles`, and their ranges. The last group may overlap the
/// one before. If there are too few triangles for one group, it is padded with zeros.
#[inline(always)]
pub fn for_groups(triangles: &[Triangle], mut visit: impl FnMut(&[Triangle; GROUP], Range<usize>)) {
    let Some(last) = triangles.last_chunk() else {
        let mut group = [Triangle::default(); GROUP];
        group[..triangles.len()].copy_from_slice(triangles);
        return visit(&group, 0..triangles.len());
    };
    let (groups, rest) = triangles.as_chunks();
    for (at, group) in groups.iter().enumerate() {
        visit(group, GROUP * at..GROUP * at + GROUP);
    }
    if !rest.is_empty() {
        visit(last, triangles.len() - GROUP..triangles.len());
    }
}
