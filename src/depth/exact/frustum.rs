//! The pyramid between the eye and a convex polygon. Whatever reaches into it occludes the polygon.
//!
//! The test clips the other polygon to the pyramid's planes, each moved inward by the tolerance, and
//! sees whether anything is left. A corner's signed distances from the planes (its *heights*) are
//! held in one SIMD vector, with a lane for each plane.
//!
//! After Sutherland and Hodgman, "Reentrant polygon clipping" (1974).

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use glam::DVec3;

use super::polygon::{MOST_CORNERS, ThickPlane, Uncertainty};
use super::screen::Screen;
use crate::base::simd::vector_level;

/// Two planes bound the depth, and one runs through each edge.
const FIRST_EDGE: usize = 2;
const PLANES: usize = FIRST_EDGE + MOST_CORNERS;
const ALL_PLANES: u64 = (1 << PLANES) - 1;

/// Which part of the rays through a polygon a frustum holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depths {
    /// From the eye to just short of the polygon.
    Nearer,
    /// Within the tolerance of the polygon's plane.
    Level,
    /// From the eye on, without end.
    All,
}

/// The space in front of all of some planes, which are stored one to a lane.
#[repr(C, align(64))]
pub struct Frustum {
    normals: [[f64; PLANES]; 3],
    /// Each plane's offset plus the uncertainty of that offset.
    thresholds: [f64; PLANES],
    tolerance: Uncertainty,
    level: Level,
}

/// The planes through the eye and each edge of a polygon in `plane`, with the polygon in front.
#[inline]
pub fn edge_planes(
    corners: &[DVec3],
    plane: &ThickPlane,
    eye: DVec3,
) -> impl Iterator<Item = ThickPlane> {
    let (sign, mut previous) = (plane.sign_at(eye), corners[corners.len() - 1]);
    corners.iter().map(move |&to| {
        ThickPlane::beside(std::mem::replace(&mut previous, to), to, eye, plane.tolerance)
            .times(sign)
    })
}

impl Frustum {
    /// An empty one.
    pub fn new() -> Self {
        Self {
            normals: [[0.0; PLANES]; 3],
            thresholds: [0.0; PLANES],
            tolerance: Uncertainty::default(),
            level: vector_level(),
        }
    }

    /// Makes it the frustum of the polygon with these `corners`, which lies in `plane`.
    pub fn aim(
        &mut self,
        corners: &[DVec3],
        plane: &ThickPlane,
        depths: Depths,
        screen: &Screen,
    ) -> &Self {
        self.tolerance = plane.tolerance;
        dispatch!(self.level, _ => self.set_edges(corners, plane, screen.eye));
        let face = plane.facing(screen.eye);
        match depths {
            Depths::Nearer => {
                self.set(0, face);
                self.set(1, screen.eye_plane());
            }
            Depths::Level => {
                self.set(0, face.including_its_band());
                self.set(1, face.times(-1.0).including_its_band());
            }
            Depths::All => self.set(0, screen.eye_plane()),
        }
        self
    }

    /// Sets the lanes of the [`edge_planes`], all at once. Every point is in front of the other lanes.
    #[inline(always)]
    fn set_edges(&mut self, corners: &[DVec3], plane: &ThickPlane, eye: DVec3) {
        let (sign, last) = (plane.sign_at(eye), corners.len() - 1);
        let mut ring = [[0.0; PLANES + 1]; 3];
        for at in 0..=PLANES {
            let corner = corners[at.wrapping_sub(FIRST_EDGE + 1).min(last)];
            (ring[0][at], ring[1][at], ring[2][at]) = corner.into();
        }
        let (mut normals, mut thresholds) = ([[0.0; PLANES]; 3], [0.0; PLANES]);
        for lane in 0..PLANES {
            let corner = |at: usize| DVec3::new(ring[0][at], ring[1][at], ring[2][at]);
            let edge = ThickPlane::beside(corner(lane), corner(lane + 1), eye, plane.tolerance);
            let ThickPlane { normal, offset, slack, .. } = edge.times(sign);
            (normals[0][lane], normals[1][lane], normals[2][lane]) = normal.into();
            let is_used = lane.wrapping_sub(FIRST_EDGE) <= last;
            thresholds[lane] = std::hint::select_unpredictable(is_used, offset + slack, -1.0);
        }
        (self.normals, self.thresholds) = (normals, thresholds);
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, plane: ThickPlane) {
        for axis in 0..3 {
            self.normals[axis][lane] = plane.normal[axis];
        }
        self.thresholds[lane] = plane.offset + plane.slack;
    }

    /// How far `point` is surely in front of each plane.
    #[inline(always)]
    fn heights<S: Simd>(&self, simd: S, point: DVec3) -> f64x8<S> {
        let error_bound = self.tolerance.at(point);
        let mut height = -f64x8::load_array(simd, self.thresholds);
        for axis in 0..3 {
            let normal = f64x8::load_array(simd, self.normals[axis]);
            height += normal * point[axis] - normal.abs() * error_bound[axis];
        }
        height
    }
}

/// The most corners that clipping can leave.
const ROOM: usize = 16;

/// Room to clip a polygon in, with each corner known only by its heights above the planes.
#[repr(C, align(64))]
pub struct Clipper {
    buffers: [[[f64; PLANES]; ROOM]; 2],
    level: Level,
}

impl Clipper {
    pub fn new() -> Self {
        Self { buffers: [[[0.0; PLANES]; ROOM]; 2], level: vector_level() }
    }

    /// Whether some point of a convex polygon is surely inside `frustum`.
    #[inline]
    pub fn reaches_into(&mut self, corners: &[DVec3], frustum: &Frustum) -> bool {
        dispatch!(self.level, simd => self.clip(simd, corners, frustum))
    }

    #[inline(always)]
    fn clip<S: Simd>(&mut self, simd: S, corners: &[DVec3], frustum: &Frustum) -> bool {
        let [mut polygon, mut clipped] = self.buffers.each_mut();
        let (mut outcodes, mut count, mut done) = (Outcodes::NOTHING, corners.len(), 0);
        for (place, &corner) in polygon.iter_mut().zip(corners) {
            let heights = frustum.heights(simd, corner);
            outcodes.add(heights, done);
            *place = heights.to_array();
        }
        while !outcodes.corner_inside & (outcodes.any_in_front == ALL_PLANES) {
            let plane = outcodes.all_in_front.trailing_ones() as usize % PLANES;
            (outcodes, done) = (Outcodes::NOTHING, done | 1 << plane);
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
                    outcodes.add(crossing, done);
                    clipped[kept % ROOM] = crossing.to_array();
                    kept += 1;
                }
                if to[plane] > 0.0 {
                    outcodes.add(f64x8::load_array(simd, *to), done);
                    clipped[kept % ROOM] = *to;
                    kept += 1;
                }
                from = to;
            }
            (polygon, clipped, count) = (clipped, polygon, kept.min(ROOM));
        }
        outcodes.corner_inside
    }
}

/// For each plane, a bit that says whether any, or all, of a polygon's corners are in front of it.
struct Outcodes {
    any_in_front: u64,
    all_in_front: u64,
    /// Whether one corner is in front of all the planes.
    corner_inside: bool,
}

impl Outcodes {
    const NOTHING: Self = Self { any_in_front: 0, all_in_front: ALL_PLANES, corner_inside: false };

    /// Adds a corner. It counts as in front of the planes already `clipped` to, whatever rounding says.
    #[inline(always)]
    fn add<S: Simd>(&mut self, heights: f64x8<S>, clipped: u64) {
        let front = heights.simd_gt(0.0).to_bitmask() | clipped;
        self.any_in_front |= front;
        self.all_in_front &= front;
        self.corner_inside |= front == ALL_PLANES;
    }
}
