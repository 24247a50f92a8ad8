//! Small simple loops, by ear clipping on bit masks.
//!
//! One vector operation tells which side of a line every corner is on. The same masks prove that
//! the loop is simple and that an ear is empty. The arithmetic is `f32` with a bound on its error,
//! and doubt always counts against, so the answer is either exact or not given.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use glam::DVec2;

use crate::geometry::predicates::orient;
use crate::mesh::{OPEN, TriangleMesh};

const LANES: usize = 16;
const MOST_BLOCKS: usize = 4;

/// The most corners that [`clip`] takes: one lane is needed to repeat the first.
pub const MOST_CORNERS: usize = LANES * MOST_BLOCKS - 1;

/// Triangulates the counter-clockwise loop through `points`, whose corners are called `labels`.
/// Returns false if the loop is not plainly simple.
///
/// Each triangle starts at its tip, and comes after the one that its base lies on.
#[inline]
pub fn clip(points: &[DVec2], labels: &[u32], triangles: &mut [[u32; 3]]) -> bool {
    match (points, labels, &mut *triangles) {
        (&[a, b, c], &[i, j, k], [only]) => {
            *only = [i, j, k];
            orient(a, b, c) > 0.0
        }
        (&[a, b, c, d], &[i, j, k, l], [first, second]) => {
            if orient(a, b, c) > 0.0 && orient(c, d, a) > 0.0 {
                (*first, *second) = ([i, j, k], [l, i, k]);
                return true;
            }
            (*first, *second) = ([j, k, l], [i, j, l]);
            orient(b, c, d) > 0.0 && orient(d, a, b) > 0.0
        }
        _ => dispatch!(Level::new(), simd => match points.len() / LANES {
            0 => clip_in_blocks::<_, 1>(simd, points, labels, triangles),
            1 => clip_in_blocks::<_, 2>(simd, points, labels, triangles),
            _ => clip_in_blocks::<_, MOST_BLOCKS>(simd, points, labels, triangles),
        }),
    }
}

/// Joins the triangles that [`clip`] made, with labels 0, 1, 2, ..., across their diagonals.
pub fn link(mesh: &mut TriangleMesh) {
    // For each corner, the edge across the side that now leaves it.
    let mut across = [OPEN; MOST_CORNERS + 1];
    for first in (0..mesh.triangle_count() as u32).rev().map(|triangle| 3 * triangle) {
        let [tip, after, before] =
            [0, 1, 2].map(|k| mesh.origin(first + k) as usize % across.len());
        let base = if first == 0 { across[after] } else { OPEN };
        for (edge, twin) in [(first, across[tip]), (first + 1, base), (first + 2, across[before])] {
            if twin != OPEN {
                mesh.join(edge, twin);
            }
        }
        across[before] = first + 1;
    }
}

/// The corners of a loop relative to the first. Unused lanes, being zero, repeat that one.
struct Ring<S: Simd, const BLOCKS: usize> {
    xs: [[f32; LANES]; BLOCKS],
    ys: [[f32; LANES]; BLOCKS],
    x: [f32x16<S>; BLOCKS],
    y: [f32x16<S>; BLOCKS],
    count: usize,
    /// A bound on the error of any orientation below.
    doubt: f32,
}

/// The lanes that are certainly on each side of a line.
#[derive(Clone, Copy, Default)]
struct Sides {
    left: u64,
    right: u64,
}

impl<S: Simd, const BLOCKS: usize> Ring<S, BLOCKS> {
    #[inline(always)]
    fn new(simd: S, points: &[DVec2]) -> Self {
        let (mut xs, mut ys) = ([[0.0; LANES]; BLOCKS], [[0.0; LANES]; BLOCKS]);
        for ((x, y), point) in
            xs.as_flattened_mut().iter_mut().zip(ys.as_flattened_mut()).zip(points)
        {
            (*x, *y) = (*point - points[0]).as_vec2().into();
        }
        let (mut x, mut y) =
            ([f32x16::splat(simd, 0.0); BLOCKS], [f32x16::splat(simd, 0.0); BLOCKS]);
        let (mut width, mut height) = (x[0], y[0]);
        for block in 0..BLOCKS {
            (x[block], y[block]) =
                (f32x16::load_array(simd, xs[block]), f32x16::load_array(simd, ys[block]));
            (width, height) = (width.max(x[block].abs()), height.max(y[block].abs()));
        }
        let (width, height) = (width.reduce_max(), height.reduce_max());
        // Rounding the points, their differences, four products and three sums errs by under 44
        // half-units of width times height. Out of `f32`'s range, all is in doubt.
        let in_range = width.min(height) > 1e-15 && width.max(height) < 1e15;
        let doubt = if in_range { 32.0 * f32::EPSILON * width * height } else { f32::NAN };
        Self { xs, ys, x, y, count: points.len(), doubt }
    }

    #[inline(always)]
    fn corner(&self, corner: usize) -> (f32, f32) {
        let lane = corner % (LANES * BLOCKS);
        (self.xs.as_flattened()[lane], self.ys.as_flattened()[lane])
    }

    /// The corners on each side of the line from corner `from` to corner `to`.
    #[inline(always)]
    fn sides(&self, from: usize, to: usize) -> Sides {
        let ((x, y), (to_x, to_y)) = (self.corner(from), self.corner(to));
        let mut sides = Sides::default();
        for block in 0..BLOCKS {
            self.classify(
                &mut sides,
                block,
                (self.y[block] - y) * (to_x - x) - (self.x[block] - x) * (to_y - y),
            );
        }
        sides
    }

    #[inline(always)]
    fn classify(&self, sides: &mut Sides, block: usize, orientations: f32x16<S>) {
        sides.left |= orientations.simd_gt(self.doubt).to_bitmask() << (LANES * block);
        sides.right |= orientations.simd_lt(-self.doubt).to_bitmask() << (LANES * block);
    }

    /// Proves that no two edges meet, and notes the corners right of each. Returns the convex corners.
    #[inline(always)]
    fn survey(&self, right_of: &mut [u64]) -> Option<u64> {
        let (mut run, mut rise) = (self.x, self.y);
        for block in 0..BLOCKS {
            let following = (block + 1) % BLOCKS;
            run[block] = self.x[block].slide::<1>(self.x[following]) - self.x[block];
            rise[block] = self.y[block].slide::<1>(self.y[following]) - self.y[block];
        }
        let (last, mut convex) = (self.count - 1, 0);
        // The edges that have the start of `edge` on each side of them.
        let mut start = Sides::default();
        for (edge, right) in right_of[..self.count].iter_mut().enumerate() {
            let sides = self.sides(edge, edge + 1);
            *right = sides.right;
            let ((x, y), mut end) = (self.corner(edge + 1), Sides::default());
            for block in 0..BLOCKS {
                self.classify(
                    &mut end,
                    block,
                    rise[block] * (self.x[block] - x) - run[block] * (self.y[block] - y),
                );
            }
            convex |= (sides.left & (1 << edge >> 1)) << 1;
            if edge == 0 {
                convex |= sides.left >> last & 1;
            }
            let apart = sides.left & sides.left >> 1
                | sides.right & sides.right >> 1
                | start.left & end.left
                | start.right & end.right;
            // Each pair is tried once, and neighbours not at all.
            let earlier = ((1 << edge) - 1) >> 1 & !u64::from(edge == last);
            let mut suspects = earlier & !apart;
            while suspects != 0 {
                if self.boxes_meet(edge, suspects.trailing_zeros() as usize) {
                    return None;
                }
                suspects &= suspects - 1;
            }
            start = end;
        }
        Some(convex)
    }

    /// Whether the boxes of two edges may meet. This parts edges that lie on one line.
    #[inline(always)]
    fn boxes_meet(&self, edge: usize, other: usize) -> bool {
        let [a, b, c, d] = [edge, edge + 1, other, other + 1].map(|corner| self.corner(corner));
        let apart = |a: f32, b: f32, c: f32, d: f32| {
            (a < c) & (a < d) & (b < c) & (b < d) | (a > c) & (a > d) & (b > c) & (b > d)
        };
        !(apart(a.0, b.0, c.0, d.0) | apart(a.1, b.1, c.1, d.1))
    }
}

#[inline(always)]
fn clip_in_blocks<S: Simd, const BLOCKS: usize>(
    simd: S,
    points: &[DVec2],
    labels: &[u32],
    triangles: &mut [[u32; 3]],
) -> bool {
    let ring = Ring::<S, BLOCKS>::new(simd, points);
    let mut right_of = [[0; LANES]; BLOCKS];
    let right_of = right_of.as_flattened_mut();
    let Some(mut convex) = ring.survey(right_of) else { return false };

    let lane = |corner: usize| corner % (LANES * BLOCKS);
    let mut afters: [u8; 64] = std::array::from_fn(|corner| corner as u8 + 1);
    let mut befores: [u8; 64] = std::array::from_fn(|corner| (corner as u8).wrapping_sub(1));
    (afters[lane(ring.count - 1)], befores[0]) = (0, ring.count as u8 - 1);
    let (mut alive, mut wanted) = ((1u64 << ring.count) - 1, triangles.len());
    while wanted > 1 {
        // A convex corner stays so when a neighbour goes, so these tests need not wait for each other.
        let (mut tips, wanted_before) = (convex & alive, wanted);
        while tips != 0 && wanted > 1 {
            let tip = lane(tips.trailing_zeros() as usize);
            tips &= tips - 1;
            let (before, after) = (lane(befores[tip].into()), lane(afters[tip].into()));
            let base = ring.sides(before, after);
            let others = alive & !(1 << before | 1 << tip | 1 << after);
            if others & !(right_of[before] | right_of[tip] | base.left) == 0
                && base.right >> tip & 1 == 1
            {
                wanted -= 1;
                triangles[wanted] = [labels[tip], labels[after], labels[before]];
                alive &= !(1 << tip);
                (afters[before], befores[after]) = (after as u8, before as u8);
                right_of[before] = base.right;
                convex |= (base.left >> befores[before] & 1) << before
                    | (base.left >> afters[after] & 1) << after;
            }
        }
        if wanted == wanted_before {
            return false;
        }
    }
    let tip = lane(alive.trailing_zeros() as usize);
    let (before, after) = (lane(befores[tip].into()), lane(afters[tip].into()));
    triangles[0] = [labels[tip], labels[after], labels[before]];
    orient(points[before], points[tip], points[after]) > 0.0
}
