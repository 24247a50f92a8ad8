//! Joins a small polygon's holes to its outer loop, so that one ring is left to clip.
//!
//! Holes are taken from left to right. A bridge runs from a hole's leftmost corner to the nearest corner
//! that it can see among those already joined.
//!
//! Corners are numbered from 0, loop after loop, and a set of them is a 64-bit mask (see `lanes`). The
//! ring links *nodes*: one at each corner, and a second at each end of a bridge, which is walked twice.
//! Only the ring is changed.

use fearless_simd::Simd;

use super::edges::EdgeBlocks;
use super::lanes::{lane, mask_of};
use super::projected::ProjectedLanes;
use super::ring::ClipRing;
use crate::triangulate::FillRule;

/// Links all loops of `ring` into one, with the holes clockwise. Returns false if a hole's winding
/// is uncertain, or it has no clear bridge. Only the even-odd `rule` allows a hole to be reversed.
#[inline(always)]
pub fn join_holes<S: Simd, const BLOCKS: usize>(
    ring: &mut ClipRing,
    edges: &EdgeBlocks<S, BLOCKS>,
    rule: FillRule,
) -> bool {
    let (flat, corners) = (edges.flat, edges.flat.corners);
    let all = mask_of(0..corners.count);
    // The corners of the loop that a corner is in. `lasts` has a bit for the last corner of each loop.
    let loop_of = |corner: usize| {
        let start = 64 - (corners.lasts & ((1 << corner) - 1)).leading_zeros() as usize;
        start..corner + 1 + (corners.lasts >> corner).trailing_zeros() as usize
    };
    // The edges that do not end at a corner.
    let apart_from = |corner: usize| {
        let range = loop_of(corner);
        !(1 << corner | 1 << (if corner == range.start { range.end } else { corner } - 1))
    };
    // The leftmost corner of all is on the outer loop.
    let mut joined = mask_of(loop_of(flat.least(&flat.x.from, all)));
    while joined != all {
        let leftmost = flat.least(&flat.x.from, all & !joined);
        let (hole, [before, after]) = (loop_of(leftmost), ring.around(leftmost));
        let turn = turn(flat, before, leftmost, after);
        if turn > flat.error_bound && rule == FillRule::EvenOdd {
            hole.clone().for_each(|node| {
                std::mem::swap(&mut ring.afters[lane(node)], &mut ring.befores[lane(node)])
            });
        } else if turn >= -flat.error_bound {
            return false;
        }

        let (point, mut distances) = (flat.corner(leftmost), flat.x.from);
        for (block, distance) in distances.iter_mut().enumerate() {
            let (x, y) = (flat.x.from[block] - point.x, flat.y.from[block] - point.y);
            *distance = x * x + y * y;
        }
        let mut untried = joined;
        let landing = loop {
            if untried == 0 {
                return false;
            }
            let nearest = flat.least(&distances, untried);
            if edges.are_clear_of(
                leftmost,
                nearest,
                all & apart_from(leftmost) & apart_from(nearest),
            ) {
                break nearest;
            }
            untried &= !(1 << nearest);
        };
        let is_facing = |&node: &usize| {
            usize::from(ring.corners[lane(node)]) == landing && faces(ring, flat, node, leftmost)
        };
        let landing = (corners.count..ring.count).find(is_facing).unwrap_or(landing);
        bridge(ring, landing, leftmost);
        joined |= mask_of(hole);
    }
    true
}

/// The orientation of three corners, as rounding leaves it.
#[inline(always)]
fn turn<S: Simd, const BLOCKS: usize>(
    flat: &ProjectedLanes<S, BLOCKS>,
    a: usize,
    b: usize,
    c: usize,
) -> f32 {
    (flat.corner(b) - flat.corner(a)).perp_dot(flat.corner(c) - flat.corner(a))
}

/// Whether `corner` is within the interior angle at `node`. Where bridges share a corner, this
/// picks the node for the next.
fn faces<S: Simd, const BLOCKS: usize>(
    ring: &ClipRing,
    flat: &ProjectedLanes<S, BLOCKS>,
    node: usize,
    corner: usize,
) -> bool {
    let [before, after] = ring.around(node);
    let [a, b, c] = [before, node, after].map(|node| ring.corners[lane(node)].into());
    let (first, second) = (turn(flat, a, b, corner) > 0.0, turn(flat, b, c, corner) > 0.0);
    if turn(flat, a, b, c) > 0.0 { first && second } else { first || second }
}

/// Splices the ring of node `inner` in after node `outer`, with a copy of both for the way back.
#[inline(always)]
fn bridge(ring: &mut ClipRing, outer: usize, inner: usize) {
    let ([_, after], [before, _]) = (ring.around(outer), ring.around(inner));
    let (inner_again, outer_again) = (lane(ring.count), lane(ring.count + 1));
    ring.corners[inner_again] = ring.corners[lane(inner)];
    ring.corners[outer_again] = ring.corners[lane(outer)];
    ring.count += 2;
    for [from, to] in
        [[outer, inner], [before, inner_again], [inner_again, outer_again], [outer_again, after]]
    {
        ring.link(from, to);
    }
}
