//! Turns the keyholes of a small polygon back into holes, so that its edges no longer touch.
//!
//! A loop that comes back to a point is split there into two. A bridge leaves a part of two corners,
//! which bounds nothing and is dropped. Benchmark row: "faces with keyholes".

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, f32x16};
use glam::DVec3;

use super::EarClipper;
use super::lanes::{LANES, LanePolygon, MOST_CORNERS, lane};
use crate::base::simd::vector_level;

impl LanePolygon {
    /// For each corner, the first corner that has the same coordinates in `f32`.
    #[inline(always)]
    fn first_at_each_point<S: Simd>(&self, simd: S) -> [u8; MOST_CORNERS] {
        let mut first_at_each_point = [0; MOST_CORNERS];
        for (corner, first) in first_at_each_point[..self.count].iter_mut().enumerate() {
            let mut same = 1 << corner;
            for start in (0..corner).step_by(LANES) {
                let mut block = u64::MAX;
                for axis in &self.axes {
                    block &= f32x16::from_slice(simd, &axis.0[start..start + LANES])
                        .simd_eq(axis.0[corner])
                        .to_bitmask();
                }
                same |= block << start;
            }
            *first = same.trailing_zeros() as u8;
        }
        first_at_each_point
    }

    /// Adds the loop through these `corners` of `old`.
    fn copy_loop(&mut self, old: &Self, corners: &[u8]) {
        for (at, &corner) in (self.count..).map(lane).zip(corners) {
            (0..3).for_each(|axis| self.axes[axis].0[at] = old.axes[axis].0[lane(corner)]);
            self.labels[at] = old.labels[lane(corner)];
        }
        self.count += corners.len();
        self.lasts |= 1 << (self.count - 1);
    }
}

impl EarClipper {
    /// Splits the loops wherever they come back to a point, and drops the parts of under three
    /// corners. `point` gives the exact position for a label. Returns whether that leaves a polygon
    /// with holes that is worth clipping.
    #[inline(never)]
    pub fn split_keyholes(&mut self, point: &dyn Fn(u32) -> DVec3) -> bool {
        let first_at_each_point =
            dispatch!(vector_level(), simd => self.corners.first_at_each_point(simd));
        if first_at_each_point[..self.corners.count]
            .iter()
            .zip(0..)
            .all(|(&first, corner)| first == corner)
        {
            return false;
        }
        let (mut old, mut places) = (self.corners, 0u64);
        for (corner, first) in
            first_at_each_point[..old.count].iter().map(|&first| lane(first)).enumerate()
        {
            if first != corner && point(old.labels[first]) != point(old.labels[corner]) {
                return false;
            }
            old.labels[first] = old.labels[first].min(old.labels[corner]);
            places |= 1 << first;
        }

        let (new, mut kept) = (&mut self.corners, 0);
        (new.count, new.lasts) = (0, 0);
        for range in old.loops() {
            let (mut path, mut depths, mut depth, mut on_path) =
                ([0; MOST_CORNERS], [0u8; MOST_CORNERS], 0, 0u64);
            for place in
                range.clone().chain([range.start]).map(|corner| first_at_each_point[lane(corner)])
            {
                if on_path >> place & 1 == 0 {
                    (path[lane(depth)], depths[lane(place)]) = (place, depth as u8);
                    depth += 1;
                } else {
                    let part = &path[depths[lane(place)].into()..depth];
                    let its_places = part.iter().fold(0, |places, place| places | 1 << place);
                    if part.len() > 2 {
                        if kept & its_places != 0 {
                            return false;
                        }
                        new.copy_loop(&old, part);
                        kept |= its_places;
                    }
                    (depth, on_path) = (depth + 1 - part.len(), on_path & !its_places);
                }
                on_path |= 1 << place;
            }
        }
        // The tip of a slit is in no part, but must be a vertex.
        kept == places && new.holes() > 0 && new.count + 2 * new.holes() <= MOST_CORNERS
    }
}
