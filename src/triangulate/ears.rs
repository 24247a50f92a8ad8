//! Small simple loops, by ear clipping on bit masks.
//!
//! One vector operation tells which side of a line every corner is on. The same masks prove that
//! the loop is simple and that an ear is empty. The arithmetic is `f32` with a bound on its error,
//! and doubt always counts against, so the answer is either exact or not given.

use fearless_simd::{Level, Simd, dispatch, f32x16, mask32x16, prelude::*};
use glam::DVec3;

use crate::geometry::plane::Plane;

const LANES: usize = 16;
const MOST_BLOCKS: usize = 2;

/// The most corners that a loop may have: one lane is needed to repeat the first.
pub const MOST_CORNERS: usize = LANES * MOST_BLOCKS - 1;

/// One coordinate of each corner.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Lanes([f32; LANES * MOST_BLOCKS]);

/// A small loop, relative to its first corner.
#[derive(Debug)]
pub struct Ears {
    axes: [Lanes; 3],
    labels: [u32; LANES * MOST_BLOCKS],
    count: usize,
}

impl Default for Ears {
    fn default() -> Self {
        Self { axes: [Lanes([0.0; _]); 3], labels: [0; _], count: 0 }
    }
}

impl Ears {
    /// Takes the loop through `count` points, whose corners are called `first` and then `label`.
    #[inline(always)]
    pub fn load(
        &mut self,
        count: usize,
        point: impl Fn(u32) -> DVec3,
        label: impl Fn(u32) -> u32,
        first: u32,
    ) {
        let ([Lanes(xs), Lanes(ys), Lanes(zs)], origin) = (&mut self.axes, point(0));
        let count = count.min(MOST_CORNERS);
        for corner in 1..count {
            (xs[corner], ys[corner], zs[corner]) = (point(corner as u32) - origin).as_vec3().into();
            self.labels[corner] = label(corner as u32);
        }
        (xs[count], ys[count], zs[count]) = (0.0, 0.0, 0.0);
        (self.labels[0], self.count) = (first, count);
    }

    /// Fills `triangles` with the loop's. False if it is not plainly simple.
    #[inline]
    pub fn clip(&self, triangles: &mut [[u32; 3]]) -> bool {
        dispatch!(Level::new(), simd => match self.count / LANES {
            0 => clip_in_blocks::<_, 1>(simd, self, triangles),

            _ => clip_in_blocks::<_, MOST_BLOCKS>(simd, self, triangles),
        })
    }

    /// One coordinate of each corner, with zero, as the first has, in the unused lanes.
    #[inline(always)]
    fn coordinates<S: Simd, const BLOCKS: usize>(
        &self,
        simd: S,
        axis: usize,
    ) -> [f32x16<S>; BLOCKS] {
        let mut blocks = [f32x16::splat(simd, 0.0); BLOCKS];
        for (rank, (block, lanes)) in
            blocks.iter_mut().zip(self.axes[axis].0.as_chunks().0).enumerate()
        {
            let used = mask32x16::from_bitmask(simd, ((1 << self.count) - 1) >> (LANES * rank));
            *block = used.select(f32x16::load_array_ref(simd, lanes), *block);
        }
        blocks
    }

    /// The two axes along which the loop has the most area, in the order that makes it positive.
    #[inline(always)]
    fn best_axes<S: Simd, const BLOCKS: usize>(&self, simd: S) -> [usize; 2] {
        let (x, y, z) = (
            self.coordinates::<S, BLOCKS>(simd, 0),
            self.coordinates(simd, 1),
            self.coordinates::<S, BLOCKS>(simd, 2),
        );
        let mut normal = DVec3::Z * area(x, y);
        if z.iter().any(|block| block.simd_ne(0.0).any_true()) {
            (normal.x, normal.y) = (area(y, z), area(z, x));
            // Areas that cancel leave a normal that is only noise. One axis twice proves nothing.
            let size = f64::from((x[0] * x[0] + y[0] * y[0] + z[0] * z[0]).reduce_max());
            return if normal.length() > 1e-4 * size {
                Plane::facing(normal).kept_axes()
            } else {
                [0; 2]
            };
        }
        [usize::from(normal.z < 0.0), usize::from(normal.z >= 0.0)]
    }
}

/// The value at the next corner, in each lane of `block`.
#[inline(always)]
fn following<S: Simd, const BLOCKS: usize>(
    values: &[f32x16<S>; BLOCKS],
    block: usize,
) -> f32x16<S> {
    values[block].slide::<1>(values[(block + 1) % BLOCKS])
}

/// Twice the signed area.
#[inline(always)]
fn area<S: Simd, const BLOCKS: usize>(x: [f32x16<S>; BLOCKS], y: [f32x16<S>; BLOCKS]) -> f64 {
    let mut sum = x[0] * 0.0;
    for block in 0..BLOCKS {
        sum += x[block] * following(&y, block) - y[block] * following(&x, block);
    }
    sum.reduce_sum().into()
}

/// The loop, flattened so that it is counter-clockwise.
struct Ring<'a, S: Simd, const BLOCKS: usize> {
    xs: &'a Lanes,
    ys: &'a Lanes,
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

impl<'a, S: Simd, const BLOCKS: usize> Ring<'a, S, BLOCKS> {
    #[inline(always)]
    fn new(simd: S, ears: &'a Ears) -> Self {
        let [u, v] = ears.best_axes::<S, BLOCKS>(simd);
        let (xs, ys) = (&ears.axes[u], &ears.axes[v]);
        let (x, y) =
            (ears.coordinates::<S, BLOCKS>(simd, u), ears.coordinates::<S, BLOCKS>(simd, v));
        let (mut width, mut height) = (x[0].abs(), y[0].abs());
        for block in 1..BLOCKS {
            (width, height) = (width.max(x[block].abs()), height.max(y[block].abs()));
        }
        let (width, height) = (width.reduce_max(), height.reduce_max());
        // Rounding the points, their differences, four products and three sums errs by under 44
        // half-units of width times height. Out of `f32`'s range, all is in doubt.
        let in_range = width.min(height) > 1e-15 && width.max(height) < 1e15;
        let doubt = if in_range { 32.0 * f32::EPSILON * width * height } else { f32::NAN };
        Self { xs, ys, x, y, count: ears.count, doubt }
    }

    #[inline(always)]
    fn corner(&self, corner: usize) -> (f32, f32) {
        let lane = corner % (LANES * BLOCKS);
        (self.xs.0[lane], self.ys.0[lane])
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
            run[block] = following(&self.x, block) - self.x[block];
            rise[block] = following(&self.y, block) - self.y[block];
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
    ears: &Ears,
    triangles: &mut [[u32; 3]],
) -> bool {
    let (ring, labels) = (Ring::<S, BLOCKS>::new(simd, ears), &ears.labels);
    let mut right_of = [[0; LANES]; BLOCKS];
    let right_of = right_of.as_flattened_mut();
    let Some(mut convex) = ring.survey(right_of) else { return false };

    let lane = |corner: usize| corner % (LANES * BLOCKS);
    let mut afters: [u8; MOST_CORNERS + 1] = std::array::from_fn(|corner| corner as u8 + 1);
    let mut befores: [u8; MOST_CORNERS + 1] =
        std::array::from_fn(|corner| (corner as u8).wrapping_sub(1));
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
    ring.sides(before, after).right >> tip & 1 == 1
}
