//! Cuts loops into monotone chains, by finding the corners at which they turn back in the sweep's order.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use glam::DVec2;

use super::region::Bound;
use crate::base::memory::{Grow, OutOfMemory};
use crate::triangulate::edge_lanes::{EdgeLanes, WIDTH};
use crate::triangulate::outline::Outline;
use crate::triangulate::sweep::before;

/// A point at which a loop turns back: the start of two chains, or their end.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub point: DVec2,
    /// Its index in the outline, on the chain that arrives and on the chain that leaves. They
    /// differ where one of those chains is a copy.
    pub places: [u32; 2],
    /// The number of the chain that arrives; the one that leaves has the turn's own number. For a
    /// loop of one point the two are equal, and there is no chain.
    pub arriving: u32,
    /// Whether both chains lie to its right.
    pub is_start: bool,
}

impl Turn {
    /// The two chains that start here, given the turn's own number.
    #[inline]
    pub fn bounds(self, leaving: u32) -> [Bound; 2] {
        let bound = |chain, step, at| Bound { chain, step, filled: at, checked: at };
        [bound(self.arriving, -1, self.places[0]), bound(leaving, 1, self.places[1])]
    }
}

/// Finds the turns of `outline`. A chain that wraps round the end of its loop is copied to the end
/// of the outline, so that every chain can be walked by adding 1 or -1.
#[inline(always)]
pub fn find_turns(
    simd: impl Simd,
    outline: &mut Outline,
    turns: &mut Vec<Turn>,
) -> Result<(), OutOfMemory> {
    turns.clear();
    let mut next_start = 0;
    for &end in &outline.ends {
        let start = std::mem::replace(&mut next_start, end as usize);
        let (corners, first) = (&outline.points[start..end as usize], turns.len());
        let Some(&last) = corners.last() else { continue };
        let mut rightwards = before(last, corners[0]);
        let range = start..end as usize;
        for offset in range.clone().step_by(64) {
            // A bit for each of 64 edges, set if it runs to the right.
            let (count, mut ways) = ((range.end - offset).min(64), 0);
            for bit in (0..count).step_by(WIDTH) {
                let EdgeLanes { from, to, .. } =
                    EdgeLanes::load(simd, &outline.points, &range, offset + bit);
                let is_before =
                    from[0].simd_lt(to[0]) | from[0].simd_eq(to[0]) & from[1].simd_lt(to[1]);
                ways |= is_before.to_bitmask() << bit;
            }
            let mut changes =
                (ways ^ (ways << 1 | u64::from(rightwards))) & u64::MAX >> (64 - count);
            rightwards = ways >> 63 == 1;
            turns.try_reserve(64)?;
            while changes != 0 {
                let bit = changes.trailing_zeros();
                let (place, arriving) = (offset as u32 + bit, (turns.len() as u32).wrapping_sub(1));
                turns.push(Turn {
                    point: outline.points[place as usize],
                    places: [place; 2],
                    arriving,
                    is_start: ways >> bit & 1 == 1,
                });
                changes &= changes - 1;
            }
        }
        let count = turns.len() as u32;
        let [first, .., last] = &mut turns[first..] else {
            turns.try_push(Turn {
                point: last,
                places: [start as u32; 2],
                arriving: count,
                is_start: true,
            })?;
            continue;
        };
        let (tail, head) =
            (last.places[1] as usize..end as usize, start..first.places[0] as usize + 1);
        last.places[1] = outline.points.len() as u32;
        outline.points.try_reserve(tail.len() + head.len())?;
        outline.vertices.try_reserve(tail.len() + head.len())?;
        for part in [tail, head] {
            outline.points.extend_from_within(part.clone());
            outline.vertices.extend_from_within(part);
        }
        (first.places[0], first.arriving) = (outline.points.len() as u32 - 1, count - 1);
    }
    Ok(())
}
