//! Cuts triangles by a plane square to an axis.
//!
//! Most triangles lie on one side, so those that straddle the plane are found five at a time in
//! vectors, which is about twice as fast as one by one (benchmark row "smooth, 200k").

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A};

use crate::base::simd::vector_level;
use crate::triangle_list::vectors::{self, GROUP};
use crate::triangle_list::{Triangle, TriangleList};

/// An axis of space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The first.
    U,
    /// The second.
    V,
    /// The third.
    W,
}

/// Where the line from `from` to `to` has the coordinate `level` on `axis`.
#[inline]
pub(super) fn crossing(from: Vec3, to: Vec3, axis: usize, level: f32) -> Vec3 {
    let mut point = from + (to - from) * ((level - from[axis]) / (to[axis] - from[axis]));
    point[axis] = level;
    point
}

/// Cuts each triangle that has corners on both sides of `level` on `axis`, until the list is full.
///
/// One piece keeps the triangle's record and the others are appended. No area is ever lost.
pub fn cut(list: &mut TriangleList, axis: Axis, level: f32) {
    dispatch!(vector_level(), simd => match axis {
        Axis::U => cut_all::<_, 0>(simd, list, level),
        Axis::V => cut_all::<_, 1>(simd, list, level),
        Axis::W => cut_all::<_, 2>(simd, list, level),
    });
}

#[inline(always)]
fn cut_all<S: Simd, const AXIS: usize>(simd: S, list: &mut TriangleList, level: f32) {
    /// How many triangles are tested at a time: they have a bit each in one word.
    const RUN: usize = 12 * GROUP;
    let count = list.used;
    for first in (0..count).step_by(RUN) {
        let run = &list.records[first..count.min(first + RUN)];
        let mut marks = straddlers::<S, AXIS>(simd, run, level);
        while marks != 0 {
            if list.is_full() {
                return;
            }
            cut_one::<AXIS>(list, first + marks.trailing_zeros() as usize, level);
            marks &= marks - 1;
        }
    }
}

/// A bit for each of `triangles`, set if it has corners on both sides.
#[inline(always)]
fn straddlers<S: Simd, const AXIS: usize>(simd: S, triangles: &[Triangle], level: f32) -> u64 {
    let mut marks = 0;
    vectors::for_groups(
        triangles,
        #[inline(always)]
        |group, place| {
            let heights = vectors::columns::<S, AXIS, 3>(simd, group);
            let sides =
                heights.simd_lt(level).to_bitmask() | heights.simd_gt(level).to_bitmask() << 16;
            let by_any_corner = sides | sides >> GROUP | sides >> (2 * GROUP);
            marks |= ((by_any_corner & by_any_corner >> 16) % (1 << GROUP)) << place.start;
        },
    );
    marks
}

/// Cuts the triangle at `index`, which straddles the plane. The list has room for at least one more.
#[inline(always)]
fn cut_one<const AXIS: usize>(list: &mut TriangleList, index: usize, level: f32) {
    let has_room_for_two = list.records.len() - list.used > 1;
    let record = &mut list.records[index];
    let heights = record.corners.map(|corner| corner[AXIS]);
    let (wide, levels) = (Vec3A::from(heights), Vec3A::splat(level));
    if !wide.abs().cmplt(Vec3A::INFINITY).all() {
        return;
    }
    // Corner a is the one on the plane, or else the one alone on its side. `lone` is a mask of that
    // corner, or of the other two.
    const TURNS: [[usize; 3]; 4] = [[0, 1, 2], [0, 1, 2], [1, 2, 0], [2, 0, 1]];
    let (on_plane, above) = (wide.cmpeq(levels).bitmask(), wide.cmpgt(levels).bitmask());
    let lone = if on_plane == 0 { above } else { on_plane };
    let [first, second, third] = TURNS[lone.min(7 - lone) as usize % 4];
    let ([a, b, c], style) = ([first, second, third].map(|k| record.corners[k]), record.style);
    if on_plane != 0 {
        let x = crossing(c, b, AXIS, level);
        record.corners[second] = x;
        list.push([x, a, b], style);
    } else {
        let x = crossing(c, a, AXIS, level);
        record.corners[third] = x;
        if has_room_for_two {
            let y = crossing(b, a, AXIS, level);
            record.corners[second] = y;
            list.push([x, y, b], style);
        }
        list.push([c, x, b], style);
    }
}
