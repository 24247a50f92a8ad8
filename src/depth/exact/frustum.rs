//! The space between the eye and a polygon. Whatever reaches into it hides the polygon.

use crate::base::simd::vector_level;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use glam::DVec3;

use super::polygon::{MOST_CORNERS, Plane, Rounding};
use super::screen::Screen;

/// The polygon's own plane, the one that the eye faces from, and one for each edge.
const PLANES: usize = MOST_CORNERS + 2;
const ALL_PLANES: u64 = (1 << PLANES) - 1;

/// A pyramid: what is in front of all of its planes, one to a lane.
#[repr(C, align(64))]
pub struct Sightlines {
    normals: [[f64; PLANES]; 3],
    /// Each offset with its slack.
    thresholds: [f64; PLANES],
    rounding: Rounding,
}

/// The planes through the eye and each edge of a polygon in `plane`, with the polygon in front.
#[inline(always)]
pub fn edge_planes(corners: &[DVec3], plane: &Plane, eye: DVec3) -> impl Iterator<Item = Plane> {
    let (sign, mut previous) = (plane.sign_at(eye), corners[corners.len() - 1]);
    corners.iter().map(move |&to| {
        Plane::beside(std::mem::replace(&mut previous, to), to, eye, plane.rounding).times(sign)
    })
}

impl Sightlines {
    /// Sightlines that are yet to be aimed.
    pub fn new() -> Self {
        Self {
            normals: [[0.0; PLANES]; 3],
            thresholds: [0.0; PLANES],
            rounding: Rounding::default(),
        }
    }

    /// Makes them those to the polygon with these `corners`, which lies in `plane`.
    pub fn aim(&mut self, corners: &[DVec3], plane: &Plane, screen: &Screen) -> &Self {
        (self.normals, self.thresholds) = ([[0.0; PLANES]; 3], [-1.0; PLANES]);
        self.rounding = plane.rounding;
        self.set(0, plane.facing(screen.eye));
        self.set(1, Plane::new(screen.sight, screen.eye, DVec3::ZERO, plane.rounding));
        for (lane, edge) in (2..PLANES).zip(edge_planes(corners, plane, screen.eye)) {
            self.set(lane, edge);
        }
        self
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, plane: Plane) {
        for axis in 0..3 {
            self.normals[axis][lane] = plane.normal[axis];
        }
        self.thresholds[lane] = plane.offset + plane.slack;
    }

    /// How far `point` is surely in front of each plane.
    #[inline(always)]
    fn heights<S: Simd>(&self, simd: S, point: DVec3) -> f64x8<S> {
        let doubt = self.rounding.at(point);
        let mut height = -f64x8::load_array(simd, self.thresholds);
        for axis in 0..3 {
            let normal = f64x8::load_array(simd, self.normals[axis]);
            height += normal * point[axis] - normal.abs() * doubt[axis];
        }
        height
    }
}

/// The most corners that clipping can leave.
const ROOM: usize = 16;

/// Sutherland and Hodgman's clipping, with each corner known only by its heights above the planes.
#[repr(C, align(64))]
pub struct Clipper {
    buffers: [[[f64; PLANES]; ROOM]; 2],
    level: Level,
}

impl Clipper {
    pub fn new() -> Self {
        Self { buffers: [[[0.0; PLANES]; ROOM]; 2], level: vector_level() }
    }

    /// Whether some point of a convex polygon is surely inside `sightlines`.
    #[inline]
    pub fn blocks(&mut self, corners: &[DVec3], sightlines: &Sightlines) -> bool {
        dispatch!(self.level, simd => self.clip(simd, corners, sightlines))
    }

    #[inline(always)]
    fn clip<S: Simd>(&mut self, simd: S, corners: &[DVec3], sightlines: &Sightlines) -> bool {
        let [mut polygon, mut clipped] = self.buffers.each_mut();
        let (mut seen, mut count, mut done) = (Seen::NOTHING, corners.len(), 0);
        for (place, &corner) in polygon.iter_mut().zip(corners) {
            let heights = sightlines.heights(simd, corner);
            seen.note(heights, done);
            *place = heights.to_array();
        }
        while !seen.corner_inside & (seen.by_any == ALL_PLANES) {
            let plane = seen.by_all.trailing_ones() as usize % PLANES;
            (seen, done) = (Seen::NOTHING, done | 1 << plane);
            let (mut from, mut kept) = (&polygon[count - 1], 0);
            for to in &polygon[..count] {
                if (from[plane] > 0.0) != (to[plane] > 0.0) {
                    // From the nearer end, since the other may be very far off.
                    let (near, far) =
                        if from[plane].abs() < to[plane].abs() { (from, to) } else { (to, from) };
                    let share = near[plane] / (near[plane] - far[plane]);
                    let (near, far) =
                        (f64x8::load_array(simd, *near), f64x8::load_array(simd, *far));
                    let crossing = near + (far - near) * share;
                    seen.note(crossing, done);
                    clipped[kept % ROOM] = crossing.to_array();
                    kept += 1;
                }
                if to[plane] > 0.0 {
                    seen.note(f64x8::load_array(simd, *to), done);
                    clipped[kept % ROOM] = *to;
                    kept += 1;
                }
                from = to;
            }
            (polygon, clipped, count) = (clipped, polygon, kept.min(ROOM));
        }
        seen.corner_inside
    }
}

/// The planes that have corners in front of them, as bits.
struct Seen {
    by_any: u64,
    by_all: u64,
    corner_inside: bool,
}

impl Seen {
    const NOTHING: Self = Self { by_any: 0, by_all: ALL_PLANES, corner_inside: false };

    /// The planes that it has been `clipped` by count as passed, whatever rounding says.
    #[inline(always)]
    fn note<S: Simd>(&mut self, heights: f64x8<S>, clipped: u64) {
        let front = heights.simd_gt(0.0).to_bitmask() | clipped;
        self.by_any |= front;
        self.by_all &= front;
        self.corner_inside |= front == ALL_PLANES;
    }
}
