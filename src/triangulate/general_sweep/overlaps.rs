//! Merges edges that overlap to within rounding into one chain through all their ends.
//!
//! When n edges lie along one slanted line, rounding makes about n² pairs of them cross, and the sweep
//! would repair those one by one. This makes O(n log n) cuts for them all. Longest first, each edge claims
//! the unclaimed edges that lie in a thin strip round it, which a k-d tree finds. The strip extends one
//! edge length past both ends, so it holds the whole of any shorter edge that overlaps.
//!
//! No vertex moves, and no edge is bent by more than the width of its strip.
//!
//! Benchmark rows: "retraced line" and "nested boxes on one side".

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::segments::Segments;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::sort::{sort_compactly, sort_compactly_by};
use crate::geometry::crossing::Tolerance;
use crate::triangulate::sweep::order;

/// The most edges in a leaf of the k-d tree.
const LEAF_SIZE: usize = 8;

/// Where along an edge the k-d tree locates it. Not the middle, which the spokes of a star all share.
const SAMPLE_AT: f64 = 0.382;

/// Merges the overlapping `segments`, none of which has been cut yet. `tolerance` is that of one point.
pub fn merge_overlaps(
    segments: &mut Segments,
    points: &[DVec2],
    tolerance: Tolerance,
) -> Result<(), OutOfMemory> {
    let ends_of = |segments: &Segments, segment: u32| {
        segments.all[segment as usize].ends.map(|end| points[end as usize])
    };
    let count = segments.all.len();
    let (mut tree, mut by_length) = (memory::with_capacity(count)?, memory::with_capacity(count)?);
    for segment in 0..count as u32 {
        let [a, b] = ends_of(segments, segment);
        if a != b {
            tree.push((a + (b - a) * SAMPLE_AT, segment));
            by_length.push((Reverse(a.distance_squared(b).to_bits()), segment));
        }
    }
    sort_compactly(&mut by_length);
    let leaves = count.div_ceil(LEAF_SIZE).next_power_of_two();
    let mut boxes = memory::filled([DVec2::ZERO; 2], 2 * leaves)?;
    build_tree(&mut tree, &mut boxes, 1);

    let (mut is_claimed, mut claimed) =
        (memory::zeroed::<bool>(count)?, memory::with_capacity(count)?);
    for (_, seed) in by_length {
        if is_claimed[seed as usize] {
            continue;
        }
        let strip = Strip::round(ends_of(segments, seed), tolerance);
        claimed.clear();
        search_tree(&tree, &boxes, 1, &strip, &mut |segment| {
            if !is_claimed[segment as usize]
                && ends_of(segments, segment).iter().all(|&end| strip.may_meet([end; 2]))
            {
                is_claimed[segment as usize] = true;
                claimed.push(segment);
            }
        });
        if claimed.len() > 1 {
            merge_along(&strip, &claimed, segments, points)?;
        }
    }
    Ok(())
}

/// The points near the line of an edge, up to one edge length past each end.
struct Strip {
    middle: DVec2,
    along: DVec2,
    /// Half the width, times the length of `along`.
    reach: f64,
}

impl Strip {
    fn round([a, b]: [DVec2; 2], tolerance: Tolerance) -> Self {
        // Past the ends, the errors of both ends and of the point itself add up.
        let reach = 2.0 * tolerance.reach([a, b], [a, b]);
        Self { middle: a.midpoint(b), along: b - a, reach }
    }

    /// False only if the box from `low` to `high` misses the strip. Exact if the box is a point.
    fn may_meet(&self, [low, high]: [DVec2; 2]) -> bool {
        let (offset, radius) = (low.midpoint(high) - self.middle, (high - low) / 2.0);
        self.along.perp_dot(offset).abs() <= self.reach + self.along.perp().abs().dot(radius)
            && self.along.dot(offset).abs()
                <= 1.5 * self.along.length_squared() + self.along.abs().dot(radius)
    }
}

/// Orders `tree` as a k-d tree (Bentley, 1975), and stores the bounding box of each node in `boxes`.
/// The children of `node` are `2 * node` and the next, which hold the two halves of its items.
fn build_tree(tree: &mut [(DVec2, u32)], boxes: &mut [[DVec2; 2]], node: usize) {
    let [low, high] = tree.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &(sample, _)| {
        [low.min(sample), high.max(sample)]
    });
    boxes[node] = [low, high];
    if tree.len() > LEAF_SIZE {
        let (axis, middle) = ((high - low).max_position(), tree.len() / 2);
        tree.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        build_tree(&mut tree[..middle], boxes, 2 * node);
        build_tree(&mut tree[middle..], boxes, 2 * node + 1);
    }
}

/// Calls `visit` with each segment under `node` whose sample is in `strip`, and with some near it.
fn search_tree(
    tree: &[(DVec2, u32)],
    boxes: &[[DVec2; 2]],
    node: usize,
    strip: &Strip,
    visit: &mut impl FnMut(u32),
) {
    if !strip.may_meet(boxes[node]) {
        return;
    }
    if tree.len() <= LEAF_SIZE {
        return tree.iter().for_each(|&(_, segment)| visit(segment));
    }
    let (lower, upper) = tree.split_at(tree.len() / 2);
    search_tree(lower, boxes, 2 * node, strip, visit);
    search_tree(upper, boxes, 2 * node + 1, strip, visit);
}

/// Cuts the `claimed` segments at each other's ends, in order along `strip`, and merges equal pieces.
fn merge_along(
    strip: &Strip,
    claimed: &[u32],
    segments: &mut Segments,
    points: &[DVec2],
) -> Result<(), OutOfMemory> {
    let compare = |one: &u32, other: &u32| {
        let [a, b] = [one, other].map(|&stop| points[stop as usize]);
        let distance = |point: DVec2| (point - strip.middle).dot(strip.along) + 0.0;
        distance(a).total_cmp(&distance(b)).then(order(a, b))
    };
    let mut stops = memory::with_capacity(2 * claimed.len())?;
    stops.extend(claimed.iter().flat_map(|&segment| segments.all[segment as usize].ends));
    sort_compactly_by(&mut stops, &|one, other| compare(one, other).then(one.cmp(other)));
    stops.dedup_by(|one, other| compare(one, other).is_eq());

    // Each piece has the ranks of its first and last stop. The earliest comes first, then the longest.
    let mut pieces = Vec::new();
    pieces.try_extend(claimed.iter().map(|&segment| {
        let ends = segments.all[segment as usize].ends;
        let [a, b] = ends.map(|end| stops.partition_point(|stop| compare(stop, &end).is_lt()));
        (Reverse(a.min(b)), a.max(b), segment)
    }))?;
    let mut pieces = BinaryHeap::from(pieces);
    while let Some((Reverse(first), last, mut segment)) = pieces.pop() {
        // Cutting only where the next shorter piece ends, not at every stop, is what saves the work.
        let shorter = pieces.peek().copied().filter(|piece| piece.0 == Reverse(first));
        let cut_at = shorter.map_or(first + 1, |piece| piece.1);
        if cut_at < last {
            let starts_left =
                compare(&segments.all[segment as usize].ends[0], &stops[first]).is_eq();
            let mut rest = segments.cut(points, segment, stops[cut_at])?;
            if !starts_left {
                std::mem::swap(&mut segment, &mut rest);
            }
            pieces.push((Reverse(cut_at), last, rest));
        }
        if let Some((_, _, shorter)) = shorter {
            segments.absorb(shorter, segment)?;
        }
    }
    Ok(())
}
