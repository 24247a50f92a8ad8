//! Triangulates polygons of up to 64 corners by ear clipping on bit masks.
//!
//! Each corner has a vector lane, so one operation tells which side of a line every corner is on. The
//! arithmetic is `f32` with a bound on its error, and a test that is within that bound counts as failed.
//!
//! Three things are proved: no two edges meet, every hole is clockwise, and every triangle is
//! counter-clockwise. So the triangles cover each point as often as the loops wind round it, which is at
//! most once. The choice of bridges and ears needs no proof: after a bad one the clipping gets stuck, and
//! the polygon goes to a sweep.
//!
//! After Meisters, "Polygons have ears" (1975). Benchmark row: "footprints" (4 times as fast as the sweep).

mod bridges;
mod edges;
mod keyholes;
mod lanes;
mod projected;
mod ring;
mod side_by_side;
pub mod window;

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use glam::DVec3;

use self::edges::{EdgeBlocks, WrappedEdges};
pub use self::lanes::MOST_CORNERS;
use self::lanes::{LANES, LanePolygon, Lanes, lane};
use self::projected::ProjectedLanes;
use self::ring::ClipRing;
use crate::base::simd::vector_level;
use crate::triangulate::FillRule;

/// What became of a polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clipping {
    /// Its triangles were appended.
    Clipped,
    /// Two of its edges may meet.
    Touches,
    /// Its edges are apart, but a hole or an ear could not be proved.
    Failed,
}

/// The ear clipper, with the polygon that it is to work on.
#[derive(Clone, Copy, Debug)]
pub struct EarClipper {
    corners: LanePolygon,
    origin: DVec3,
    wrapped: WrappedEdges,
}

impl Default for EarClipper {
    fn default() -> Self {
        let corners = LanePolygon {
            axes: [Lanes([0.0; _]); 3],
            labels: [0; _],
            count: 0,
            lasts: 0,
            rounding: 0.0,
        };
        Self { corners, origin: DVec3::ZERO, wrapped: WrappedEdges::default() }
    }
}

impl EarClipper {
    /// Starts a polygon whose first corner is at `origin`. No triangle is to be as thin as `rounding`.
    #[inline]
    pub fn start(&mut self, origin: DVec3, rounding: f64) {
        self.corners.rounding = rounding;
        (self.origin, self.corners.count, self.corners.lasts) = (origin, 0, 0);
    }

    /// Adds a loop of at least three `corners`. The first is labelled `first`, and the others by
    /// `label`.
    #[inline(always)]
    pub fn add_loop(
        &mut self,
        corners: Range<u32>,
        point: impl Fn(u32) -> DVec3,
        label: impl Fn(u32) -> u32,
        first: u32,
    ) {
        let LanePolygon { axes: [Lanes(xs), Lanes(ys), Lanes(zs)], labels, count, lasts, .. } =
            &mut self.corners;
        let (start, origin) = (*count, self.origin);
        *count += corners.len();
        for (at, corner) in (start..).map(lane).zip(corners) {
            (xs[at], ys[at], zs[at]) = (point(corner) - origin).as_vec3().into();
            labels[at] = label(corner);
        }
        labels[lane(start)] = first;
        *lasts |= 1 << (*count - 1);
    }

    /// Appends the polygon's triangles, which wind as its outer loop does. The caller must have
    /// reserved room for them.
    #[inline]
    pub fn clip(&mut self, rule: FillRule, triangles: &mut Vec<[u32; 3]>) -> Clipping {
        dispatch!(vector_level(), simd => match self.corners.count.div_ceil(LANES) {
            1 => self.clip_in_blocks::<_, 1>(simd, rule, triangles),
            2 => self.clip_in_blocks::<_, 2>(simd, rule, triangles),
            _ => self.clip_in_blocks::<_, 4>(simd, rule, triangles),
        })
    }

    /// [`EarClipper::clip`], for a polygon that fits in `BLOCKS` vectors.
    #[inline(always)]
    fn clip_in_blocks<S: Simd, const BLOCKS: usize>(
        &mut self,
        simd: S,
        rule: FillRule,
        triangles: &mut Vec<[u32; 3]>,
    ) -> Clipping {
        let (corners, holes) = (&self.corners, self.corners.holes());
        let flat = ProjectedLanes::<S, BLOCKS>::new(simd, corners);
        let edges = EdgeBlocks::new(&flat, &mut self.wrapped);
        if !edges.are_apart(&self.wrapped) {
            return Clipping::Touches;
        }
        let (mut ring, start) = (ClipRing::IN_ORDER, triangles.len());
        ring.close(corners);
        if holes > 0 && !bridges::join_holes(&mut ring, &edges, rule) {
            return Clipping::Failed;
        }
        triangles.resize(start + corners.count + 2 * holes - 2, [0; 3]);
        let is_done = if holes == 0 {
            ring.clip::<S, BLOCKS, false>(&flat, &mut triangles[start..])
        } else {
            ring.clip::<S, BLOCKS, true>(&flat, &mut triangles[start..])
        };
        if is_done {
            return Clipping::Clipped;
        }
        triangles.truncate(start);
        Clipping::Failed
    }
}
