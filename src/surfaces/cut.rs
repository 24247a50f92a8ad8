//! Cuts by a plane square to an axis.

use glam::Vec3;

use super::TriangleList;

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
#[inline(always)]
pub(super) fn crossing(from: Vec3, to: Vec3, axis: usize, level: f32) -> Vec3 {
    let mut point = from + (to - from) * ((level - from[axis]) / (to[axis] - from[axis]));
    point[axis] = level;
    point
}

/// Cuts each triangle that has corners on both sides of `level` on `axis`, until the list is full.
///
/// One piece keeps the triangle's record and the others are appended. No area is ever lost.
pub fn cut(list: &mut TriangleList, axis: Axis, level: f32) {
    match axis {
        Axis::U => cut_all::<0>(list, level),
        Axis::V => cut_all::<1>(list, level),
        Axis::W => cut_all::<2>(list, level),
    }
}

fn cut_all<const AXIS: usize>(list: &mut TriangleList, level: f32) {
    let (count, mut next) = (list.used, 0);
    while !list.is_full() {
        let straddling = list.records[next..count].iter().position(|triangle| {
            let [a, b, c] = triangle.corners.map(|corner| corner[AXIS]);
            // Unlike `min` and `max`, these are one instruction each.
            let (low, high) = (if a < b { a } else { b }, if a > b { a } else { b });
            ((if low < c { low } else { c }) < level) & ((if high > c { high } else { c }) > level)
        });
        let Some(skipped) = straddling else { return };
        cut_one::<AXIS>(list, next + skipped, level);
        next += skipped + 1;
    }
}

#[inline(always)]
fn cut_one<const AXIS: usize>(list: &mut TriangleList, index: usize, level: f32) {
    let has_room_for_two = list.records.len() - list.used > 1;
    let record = &mut list.records[index];
    let heights = record.corners.map(|corner| corner[AXIS]);
    if !heights.iter().all(|height| height.is_finite()) {
        return;
    }
    // The corner on the plane, or else the one alone on its side.
    let above = heights.map(|height| height > level);
    let lone = 2 * usize::from(above[0] == above[1]) + usize::from(above[0] == above[2]);
    let on_plane = heights.iter().position(|&height| height == level);
    let first = on_plane.unwrap_or(lone);
    let (second, third) = ((first + 1) % 3, (first + 2) % 3);
    let ([a, b, c], style) = ([first, second, third].map(|k| record.corners[k]), record.style);
    if on_plane.is_some() {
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
