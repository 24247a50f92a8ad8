//! The space between the eye and a polygon. Whatever reaches into it hides the polygon.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use glam::DVec3;

use super::polygon::{MOST_CORNERS, Plane};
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
    /// The polygon's plane, facing the eye.
    pub face: Plane,
    level: Level,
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
    /// The sightlines to the polygon with these `corners`, which lies in `plane`.
    pub fn new(corners: &[DVec3], plane: &Plane, screen: &Screen) -> Self {
        let (face, level) = (plane.facing(screen.eye), Level::new());
        let mut lines =
            Self { normals: [[0.0; PLANES]; 3], thresholds: [-1.0; PLANES], face, level };
        lines.set(0, face);
        lines.set(1, Plane::new(screen.sight, screen.eye, DVec3::ZERO, plane.rounding));
        for (lane, edge) in (2..PLANES).zip(edge_planes(corners, plane, screen.eye)) {
            lines.set(lane, edge);
        }
        lines
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, plane: Plane) {
        for axis in 0..3 {
            self.normals[axis][lane] = plane.normal[axis];
        }
        self.thresholds[lane] = plane.offset + plane.slack;
    }

    /// Whether some point of a convex polygon is surely inside.
    #[inline]
    pub fn are_blocked_by(&self, corners: &[DVec3]) -> bool {
        dispatch!(self.level, simd => self.clip(simd, corners))
    }

    /// How far `point` is surely in front of each plane.
    #[inline(always)]
    fn heights<S: Simd>(&self, simd: S, point: DVec3) -> f64x8<S> {
        let doubt = self.face.rounding.at(point);
        let mut height = -f64x8::load_array(simd, self.thresholds);
        for axis in 0..3 {
            let normal = f64x8::load_array(simd, self.normals[axis]);
            height += normal * point[axis] - normal.abs() * doubt[axis];
        }
        height
    }

    /// Sutherland and Hodgman's clipping, with each corner known only by its heights.
    #[inline(always)]
    fn clip<S: Simd>(&self, simd: S, corners: &[DVec3]) -> bool {
        let mut seen = Seen::NOTHING;
        for &corner in corners {
            seen.note(self.heights(simd, corner));
        }
        if let Some(answer) = seen.answer() {
            return answer;
        }
        const ROOM: usize = 16;
        let mut buffers = [[f64x8::splat(simd, 0.0); ROOM]; 2];
        let [mut polygon, mut clipped] = buffers.each_mut();
        for (heights, &corner) in polygon.iter_mut().zip(corners) {
            *heights = self.heights(simd, corner);
        }
        let (mut count, mut done) = (corners.len(), 0);
        loop {
            let plane = (seen.by_all | done).trailing_ones() as usize;
            if plane >= PLANES {
                return true;
            }
            done |= 1 << plane;
            seen = Seen::NOTHING;
            let (mut from, mut kept) = (&polygon[count - 1], 0);
            for to in &polygon[..count] {
                let (before, after) = (from.as_slice()[plane], to.as_slice()[plane]);
                if (before > 0.0) != (after > 0.0) {
                    // From the nearer end, since the other may be very far off.
                    let (near, far) =
                        if before.abs() < after.abs() { (from, to) } else { (to, from) };
                    let (a, b) = (near.as_slice()[plane], far.as_slice()[plane]);
                    clipped[kept % ROOM] = *near + (*far - *near) * (a / (a - b));
                    kept += 1;
                }
                clipped[kept % ROOM] = *to;
                kept += usize::from(after > 0.0);
                from = to;
            }
            count = kept.min(ROOM);
            for &heights in &clipped[..count] {
                seen.note_except(heights, done);
            }
            if let Some(answer) = seen.answer() {
                return answer;
            }
            (polygon, clipped) = (clipped, polygon);
        }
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

    #[inline(always)]
    fn note<S: Simd>(&mut self, heights: f64x8<S>) {
        self.note_except(heights, 0);
    }

    #[inline(always)]
    fn note_except<S: Simd>(&mut self, heights: f64x8<S>, clipped: u64) {
        let front = heights.simd_gt(0.0).to_bitmask() | clipped;
        self.by_any |= front;
        self.by_all &= front;
        self.corner_inside |= front == ALL_PLANES;
    }

    #[inline(always)]
    fn answer(&self) -> Option<bool> {
        (self.corner_inside | (self.by_any != ALL_PLANES)).then_some(self.corner_inside)
    }
}
