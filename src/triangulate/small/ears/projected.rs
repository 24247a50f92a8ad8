//! A small polygon projected along an axis, so that its outer loop is counter-clockwise, and the
//! orientation tests that compare all its corners with one line at once.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16, mask32x16};
use glam::{DVec3, Vec2};

use super::lanes::{LANES, LanePolygon, Lanes, lane, mask_of};
use crate::geometry::plane::Plane;
use crate::geometry::predicates::sliver_area;

/// A bound on the error of an orientation, as a share of the product of the extents in x and y.
/// Rounding the points, their differences, two products and a sum errs by under 24 epsilons.
pub const ORIENTATION_ERROR: f32 = 32.0 * f32::EPSILON;

/// The extents whose products `f32` can hold.
pub const EXTENTS: Range<f32> = 1e-15..1e15;

/// An area under this share of a polygon's squared size says nothing of its plane.
pub const LEAST_AREA: f32 = 1e-4;

/// One number for each corner.
pub type Blocks<S, const BLOCKS: usize> = [f32x16<S>; BLOCKS];

/// The part of the bit mask `corners` that falls in `block`, as a vector mask.
#[inline(always)]
pub fn lane_mask<S: Simd>(simd: S, corners: u64, block: usize) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, corners >> (LANES * block))
}

/// One coordinate of the ends of each edge. Unused lanes are zero, as the first corner is.
#[derive(Clone, Copy)]
pub struct EdgeCoordinates<S: Simd, const BLOCKS: usize> {
    pub from: Blocks<S, BLOCKS>,
    pub to: Blocks<S, BLOCKS>,
}

impl<S: Simd, const BLOCKS: usize> EdgeCoordinates<S, BLOCKS> {
    #[inline(always)]
    fn new(simd: S, corners: &LanePolygon, axis: usize) -> Self {
        let (Lanes(values), mut from) = (&corners.axes[axis], [f32x16::splat(simd, 0.0); BLOCKS]);
        for (block, lanes) in values.as_chunks().0[..BLOCKS].iter().enumerate() {
            from[block] = lane_mask(simd, mask_of(0..corners.count), block)
                .select(f32x16::load_array_ref(simd, lanes), from[block]);
        }
        let mut to = from;
        for block in 0..BLOCKS {
            to[block] = from[block].slide::<1>(from[(block + 1) % BLOCKS]);
        }
        if corners.holes() > 0 {
            for range in corners.loops() {
                let first = f32x16::splat(simd, values[lane(range.start)]);
                for (block, to) in to.iter_mut().enumerate() {
                    *to = lane_mask(simd, 1 << (range.end - 1), block).select(first, *to);
                }
            }
        }
        Self { from, to }
    }

    /// The largest magnitude.
    #[inline(always)]
    fn extent(&self) -> f32 {
        let mut extent = self.from[0].abs();
        for block in &self.from[1..] {
            extent = extent.max(block.abs());
        }
        extent.reduce_max()
    }

    /// Twice the signed area of the loops in the mask `corners`, in the plane of this axis and the
    /// `other`.
    #[inline(always)]
    fn area(&self, other: &Self, corners: u64) -> f64 {
        let mut sum = f32x16::splat(self.from[0].simd, -0.0);
        for block in 0..BLOCKS {
            let terms = self.from[block] * other.to[block] - other.from[block] * self.to[block];
            sum = lane_mask(sum.simd, corners, block).select(sum + terms, sum);
        }
        sum.reduce_sum().into()
    }
}

/// Bit masks of the corners that are certainly on each side of a line.
#[derive(Clone, Copy, Default)]
pub struct Sides {
    pub left: u64,
    pub right: u64,
}

/// The projected corners, with the bound on the error of tests on them.
pub struct ProjectedLanes<'a, S: Simd, const BLOCKS: usize> {
    pub simd: S,
    pub corners: &'a LanePolygon,
    /// The two coordinates that are kept, for reading one corner at a time.
    lanes: [&'a Lanes; 2],
    pub x: EdgeCoordinates<S, BLOCKS>,
    pub y: EdgeCoordinates<S, BLOCKS>,
    /// The largest magnitude of each coordinate.
    pub extent: Vec2,
    /// A bound on the error of an orientation.
    pub error_bound: f32,
    /// The orientation past which a corner is clear of a line: certainly, and by more than a sliver.
    clearance: f32,
}

impl<'a, S: Simd, const BLOCKS: usize> ProjectedLanes<'a, S, BLOCKS> {
    #[inline(always)]
    pub fn new(simd: S, corners: &'a LanePolygon) -> Self {
        let (mut x, mut y) =
            (EdgeCoordinates::new(simd, corners, 0), EdgeCoordinates::new(simd, corners, 1));
        let ([mut u, mut v], z, area) =
            ([0, 1], EdgeCoordinates::new(simd, corners, 2), x.area(&y, u64::MAX));
        if z.from.iter().any(|block| block.simd_ne(0.0).any_true()) {
            [u, v] = Self::best_axes([&x, &y, &z], corners);
            (x, y) =
                (EdgeCoordinates::new(simd, corners, u), EdgeCoordinates::new(simd, corners, v));
        } else if area < 0.0 {
            (x, y, u, v) = (y, x, v, u);
        }
        let extent = Vec2::new(x.extent(), y.extent());
        // Out of range, NaN makes every test fail.
        let in_range = extent.min_element() > EXTENTS.start && extent.max_element() < EXTENTS.end;
        let extent = if in_range { extent } else { Vec2::NAN };
        let error_bound = ORIENTATION_ERROR * extent.x * extent.y;
        Self {
            simd,
            corners,
            lanes: [&corners.axes[u], &corners.axes[v]],
            x,
            y,
            extent,
            error_bound,
            clearance: error_bound
                + sliver_area(corners.rounding, extent.element_sum().into()) as f32,
        }
    }

    /// The two axes along which the largest loop has the most area, ordered to make it positive.
    #[inline(always)]
    fn best_axes([x, y, z]: [&EdgeCoordinates<S, BLOCKS>; 3], corners: &LanePolygon) -> [usize; 2] {
        let mut normal = DVec3::ZERO;
        for own in corners.loops().map(mask_of) {
            let own = DVec3::new(y.area(z, own), z.area(x, own), x.area(y, own));
            normal = if own.length_squared() > normal.length_squared() { own } else { normal };
        }

        // Areas that cancel leave a normal that is only noise. Keeping one axis twice then makes
        // every test fail.
        let [x, y, z] = [x.from[0], y.from[0], z.from[0]];
        let least = f64::from(LEAST_AREA) * f64::from((x * x + y * y + z * z).reduce_max());
        if normal.length_squared() > least * least {
            Plane::facing(normal).kept_axes()
        } else {
            [0; 2]
        }
    }

    #[inline(always)]
    pub fn corner(&self, corner: usize) -> Vec2 {
        Vec2::new(self.lanes[0].0[lane(corner)], self.lanes[1].0[lane(corner)])
    }

    /// The corners on each side of the line from corner `from` to corner `to`.
    #[inline(always)]
    pub fn sides(&self, from: usize, to: usize) -> Sides {
        let (simd, from, to, mut sides) =
            (self.simd, self.corner(from), self.corner(to), Sides::default());
        let (x, y) = (f32x16::splat(simd, from.x), f32x16::splat(simd, from.y));
        let (run, rise) = (f32x16::splat(simd, to.x) - x, f32x16::splat(simd, to.y) - y);
        for block in 0..BLOCKS {
            let orientations = (self.y.from[block] - y) * run - (self.x.from[block] - x) * rise;
            sides.left |= orientations.simd_gt(self.clearance).to_bitmask() << (LANES * block);
            sides.right |= orientations.simd_lt(-self.clearance).to_bitmask() << (LANES * block);
        }
        sides
    }

    /// The corner in the mask `corners` with the least of `values`; the first on a tie.
    #[inline(always)]
    pub fn least(&self, values: &Blocks<S, BLOCKS>, corners: u64) -> usize {
        let mut least = f32x16::splat(self.simd, f32::INFINITY);
        for (block, &values) in values.iter().enumerate() {
            least = lane_mask(self.simd, corners, block).select(least.min(values), least);
        }
        let (least, mut found) = (least.reduce_min(), 0);
        for (block, values) in values.iter().enumerate() {
            found |= values.simd_eq(least).to_bitmask() << (LANES * block);
        }
        lane((found & corners).trailing_zeros() as usize)
    }
}
