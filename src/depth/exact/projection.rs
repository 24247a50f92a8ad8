//! A triangle projected onto the screen, and a quick f32 test that two do not overlap there.
//!
//! The test looks for a separating edge. It has an error bound, so it may fail to tell two triangles
//! apart but never does so wrongly. Corners that are equal in space count as not overlapping, which
//! is what clears the neighbours in a mesh.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, u8x64};
use glam::{DVec3, Vec3};

use super::extent::Extent;
use super::numbers::greatest;
use super::screen::{ImageBox, Screen};
use crate::triangle_list::Triangle;

/// The most triangles that `ProjectedTriangle::project` takes.
pub const PROJECTED_TOGETHER: usize = 64;

/// Where each triple starts: the corners' x and y on the screen, then their coordinates in space.
const X: usize = 0;
const Y: usize = 3;
const SPACE: [usize; 3] = [6, 9, 12];
/// This triangle's share of the error of an orientation test; negative if it runs clockwise.
const MARGIN: usize = 15;

/// A triangle's corners on the screen and in space, in one cache line.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct ProjectedTriangle([f32; 16]);

impl ProjectedTriangle {
    /// Fills in the projections and extents of some triangles. It transposes them first, so that
    /// the compiler can give each triangle a vector lane.
    #[inline(always)]
    pub fn project<'a>(
        screen: &Screen,
        triangles: impl Iterator<Item = &'a Triangle>,
        projections: &mut [Self],
        extents: &mut [Extent],
    ) {
        let mut columns = [[0.0; PROJECTED_TOGETHER]; 16];
        let mut boxes = [[0; PROJECTED_TOGETHER]; 2];
        let mut depths = [[0.0; PROJECTED_TOGETHER]; 2];
        for (lane, triangle) in (0..PROJECTED_TOGETHER).zip(triangles) {
            for at in 0..9 {
                columns[SPACE[0] + at][lane] = triangle.corners[at % 3][at / 3];
            }
        }
        for lane in 0..projections.len().min(PROJECTED_TOGETHER) {
            let image = |at: usize| screen.image(corner(&columns, lane, at));
            let [a, b, c] = [image(0), image(1), image(2)];
            let bounds = ImageBox::from(a).union(b.into()).union(c.into());
            for (corner, image) in [a, b, c].iter().enumerate() {
                (columns[X + corner][lane], columns[Y + corner][lane]) =
                    (image.x as f32, image.y as f32);
            }
            let turn = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
            columns[MARGIN][lane] = margin(&bounds).copysign(turn) as f32;
            let Extent { low, high, near, far } = screen.extent_of(&bounds);
            (boxes[0][lane], boxes[1][lane], depths[0][lane], depths[1][lane]) =
                (low, high, near, far);
        }
        if let Some(frame) = &screen.frame {
            for lane in 0..projections.len().min(PROJECTED_TOGETHER) {
                let from_eye = |at: usize| corner(&columns, lane, at) - screen.eye;
                let Extent { low, high, near, far } =
                    frame.extent(&[from_eye(0), from_eye(1), from_eye(2)], screen.contact_distance);
                (boxes[0][lane], boxes[1][lane], depths[0][lane], depths[1][lane]) =
                    (low, high, near, far);
            }
        }
        for (lane, (projection, extent)) in
            (0..PROJECTED_TOGETHER).zip(projections.iter_mut().zip(extents))
        {
            for (value, column) in projection.0.iter_mut().zip(&columns) {
                *value = column[lane];
            }
            let is_line = || SPACE.iter().all(|&at| projection.0[at + 1] == projection.0[at + 2]);
            let is_special = screen.frame.is_some() && screen.has_contacts() && is_line();
            *extent = if columns[MARGIN][lane].is_finite() && !is_special {
                Extent {
                    low: boxes[0][lane],
                    high: boxes[1][lane],
                    near: depths[0][lane],
                    far: depths[1][lane],
                }
            } else {
                screen.extent(&projection.corners())
            };
        }
    }

    /// One of its words. Reading that brings all of it into the cache.
    #[inline]
    pub fn any_bits(&self) -> u32 {
        self.0[0].to_bits()
    }

    /// The corners in space.
    #[inline]
    pub fn corners(&self) -> [DVec3; 3] {
        let corner = |at: usize| {
            Vec3::new(self.0[SPACE[0] + at], self.0[SPACE[1] + at], self.0[SPACE[2] + at])
                .as_dvec3()
        };
        [corner(0), corner(1), corner(2)]
    }
}

#[inline(always)]
fn corner(columns: &[[f32; PROJECTED_TOGETHER]; 16], lane: usize, at: usize) -> DVec3 {
    let along = |axis: usize| f64::from(columns[SPACE[axis] + at][lane]);
    DVec3::new(along(0), along(1), along(2))
}

/// For two triangles whose boxes meet, the sum of their margins bounds the rounding error of any
/// orientation test between them, and the effect of moving a corner by the contact distance.
#[inline(always)]
fn margin(&ImageBox { low, high, padding, is_sound }: &ImageBox) -> f64 {
    let size = (high[0] - low[0]) + (high[1] - low[1]);
    let reach = greatest(greatest(high[0], -low[0]), greatest(high[1], -low[1])) + 1e-7;
    if is_sound {
        8.0 * f64::from(f32::EPSILON) * size * (2.0 * reach + size) + 1.5 * padding * size
    } else {
        f64::INFINITY
    }
}

/// One triangle, laid out to be tested against others. Lane `4 * i + j` pairs its corner i with the
/// other's corner j.
pub struct Probe<S: Simd> {
    simd: S,
    x: f32x16<S>,
    y: f32x16<S>,
    edge_x: f32x16<S>,
    edge_y: f32x16<S>,
    space: [f32x16<S>; 3],
    margin: f32,
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    pub fn new(simd: S, projection: &ProjectedTriangle) -> Self {
        const THIS: [u8; 64] = shuffle([[0; 4], [1; 4], [2; 4], [0; 4]]);
        const NEXT: [u8; 64] = shuffle([[1; 4], [2; 4], [0; 4], [1; 4]]);
        let sign = 1f32.copysign(projection.0[MARGIN]);
        let (x, y) = (triple(simd, projection, X), triple(simd, projection, Y));
        Self {
            simd,
            x: pick(simd, x, THIS),
            y: pick(simd, y, THIS),
            edge_x: (pick(simd, x, NEXT) - pick(simd, x, THIS)) * sign,
            edge_y: (pick(simd, y, NEXT) - pick(simd, y, THIS)) * sign,
            space: [
                pick(simd, triple(simd, projection, SPACE[0]), THIS),
                pick(simd, triple(simd, projection, SPACE[1]), THIS),
                pick(simd, triple(simd, projection, SPACE[2]), THIS),
            ],
            margin: projection.0[MARGIN].abs(),
        }
    }

    /// True only if `other` need not be painted after this triangle: an edge of one has each corner
    /// of the other outside it or at its ends, and `other` is not a line or dot on our corners.
    #[inline(always)]
    pub fn is_apart_from(&self, other: &ProjectedTriangle) -> bool {
        const NEXT: [u8; 64] = shuffle([[1, 2, 0, 1]; 4]);
        let simd = self.simd;
        let (x, y) = (triple(simd, other, X), triple(simd, other, Y));
        let (dx, dy) = (x - self.x, y - self.y);
        let margin = f32x16::splat(simd, other.0[MARGIN]);
        let sign = f32x16::splat(simd, 1.0).copysign(margin);
        let margin = margin.abs() + self.margin;
        let outside_ours = (self.edge_y * dx - self.edge_x * dy).simd_gt(margin).to_bitmask();
        let (edge_x, edge_y) = (pick(simd, x, NEXT) - x, pick(simd, y, NEXT) - y);
        let outside_theirs = ((edge_x * dy - edge_y * dx) * sign).simd_gt(margin).to_bitmask();

        let same = triple(simd, other, SPACE[0]).simd_eq(self.space[0]).to_bitmask()
            & triple(simd, other, SPACE[1]).simd_eq(self.space[1]).to_bitmask()
            & triple(simd, other, SPACE[2]).simd_eq(self.space[2]).to_bitmask();
        let ours = outside_ours | same | same >> 4;
        let theirs = outside_theirs | same | (same >> 1 & 0x333) | (same << 2 & 0x444);
        let separating_edges =
            (ours & ours >> 1 & ours >> 2 & 0x111) | (theirs & theirs >> 4 & theirs >> 8 & 7);
        (separating_edges != 0) & ((same | same >> 4 | same >> 8) & 7 != 7)
    }
}

/// The three values from `start` and an unused fourth, in each block of four lanes.
#[inline(always)]
fn triple<S: Simd>(simd: S, projection: &ProjectedTriangle, start: usize) -> f32x16<S> {
    f32x16::block_splat(f32x4::from_slice(simd, &projection.0[start..start + 4]))
}

#[inline(always)]
fn pick<S: Simd>(simd: S, values: f32x16<S>, shuffle: [u8; 64]) -> f32x16<S> {
    values.swizzle_dyn_within_blocks(u8x64::load_array(simd, shuffle))
}

/// The byte indices that fill each block of four lanes from these lanes of that block.
const fn shuffle(lanes: [[u8; 4]; 4]) -> [u8; 64] {
    let (mut bytes, mut at) = ([0; 64], 0);
    while at < 64 {
        bytes[at] = 4 * lanes[at / 16][at / 4 % 4] + at as u8 % 4;
        at += 1;
    }
    bytes
}
