//! Clips the ears of sixteen loops at once, each in a vector lane of its own.
//!
//! The proof is that of the parent module: no two edges meet, and every triangle is counter-clockwise.
//! Since the choice of ears needs no proof, no triangle is searched for other corners. Each step clips
//! the convex corner with the shortest diagonal, which is nearly always an ear. If it was not, the
//! loop later runs out of convex corners, and is left to the caller.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, f32x16, i32x16, mask32x16};
use glam::DVec3;

use super::Clipping;
use super::edges::{EdgeBlock, cross};
use super::lanes::LANES;
use super::projected::{EXTENTS, LEAST_AREA, ORIENTATION_ERROR};
use crate::base::simd::vector_level;
use crate::geometry::predicates::SLIVER_SHAPE;
use crate::triangulate::outline::without_closing_point;

/// The bits that number a corner.
const CORNER_BITS: u32 = 5;

/// The fewest corners that a loop may have. Triangles and quads have quicker ways, which refuse slivers.
pub const LEAST_CORNERS: usize = 5;

/// The most corners that a loop may have. Time grows as their square, so longer convex loops would lose.
pub const MOST_CORNERS: usize = 24;

/// The bits of a corner's number.
const CORNER_MASK: i32 = (1 << CORNER_BITS) - 1;

/// The bits of a packed triangle.
const TRIANGLE_MASK: i32 = (1 << (3 * CORNER_BITS)) - 1;

/// Loops side by side, and what clipping has made of them.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct LoopLanes {
    /// Each corner relative to its loop's first, indexed by corner, axis and lane. Places past the end
    /// of a loop hold zero, and so close it.
    points: [[[f32; LANES]; 3]; MOST_CORNERS],
    /// The index that triangles use for each corner.
    labels: [[u32; LANES]; 1 << CORNER_BITS],
    /// The corners in each lane.
    counts: [i32; LANES],
    /// Packed triangles, by rank and lane. Those of a lane are in the reverse order of their clipping.
    triangles: [[i32; LANES]; MOST_CORNERS - 2],
    /// A bit for each lane in which two edges may meet.
    touching: u64,
    /// A bit for each lane whose triangles are proved.
    proved: u64,
}

impl LoopLanes {
    pub const EMPTY: Self = Self {
        points: [[[0.0; _]; _]; _],
        labels: [[0; _]; _],
        counts: [0; _],
        triangles: [[0; _]; _],
        touching: 0,
        proved: 0,
    };

    /// Empties every lane.
    pub fn clear(&mut self) {
        let most = self.most_corners();
        self.points[..most].fill([[0.0; _]; _]);
        self.counts = [0; _];
    }

    #[inline(always)]
    fn most_corners(&self) -> usize {
        (self.counts.into_iter().fold(0, i32::max) as usize).min(MOST_CORNERS)
    }

    /// Puts a loop of `count` corners in an empty `lane`. `point` gives a corner's position, and `label`
    /// the index that triangles use for it.
    #[inline(always)]
    pub fn set(
        &mut self,
        lane: usize,
        count: usize,
        point: impl Fn(u32) -> DVec3 + Copy,
        label: impl Fn(u32) -> u32 + Copy,
    ) {
        let origin = point(0);
        for corner in 1..count {
            let [xs, ys, zs] = &mut self.points[corner];
            (xs[lane], ys[lane], zs[lane]) = (point(corner as u32) - origin).as_vec3().into();
            self.labels[corner][lane] = label(corner as u32);
        }
        // Only now, so that the points are first read in order, which memory serves faster.
        let (corners, first) = without_closing_point(0..count as u32, point, label);
        (self.counts[lane], self.labels[0][lane]) = (corners.len() as i32, first);
    }

    /// Triangulates the loop in each lane, if that can be proved, with no triangle as thin as `rounding`.
    #[inline(never)]
    pub fn clip(&mut self, rounding: f64) {
        dispatch!(vector_level(), simd => {
            let mut rings = Rings::project(simd, self);
            self.touching = rings.touching();
            self.proved = rings.with_more_corners_than(0) & !self.touching;
            if self.proved != 0 {
                self.proved &= !rings.clip(rounding, &mut self.triangles);
            }
        })
    }

    /// Appends the triangles of the loop in `lane`, if [`LoopLanes::clip`] has proved them. They wind as
    /// it does. The caller must have reserved room for them.
    #[inline]
    pub fn append(&self, lane: usize, triangles: &mut Vec<[u32; 3]>) -> Clipping {
        if self.proved >> lane & 1 == 0 {
            return if self.touching >> lane & 1 == 1 {
                Clipping::Touches
            } else {
                Clipping::Failed
            };
        }
        triangles.extend(self.triangles[..self.counts[lane] as usize - 2].iter().map(
            move |packed| {
                let corner = |rank| (packed[lane] >> (rank * CORNER_BITS) & CORNER_MASK) as usize;
                [
                    self.labels[corner(2)][lane],
                    self.labels[corner(1)][lane],
                    self.labels[corner(0)][lane],
                ]
            },
        ));
        Clipping::Clipped
    }
}

/// The x and y of a point in each lane.
type Point<S> = [f32x16<S>; 2];

/// How each lane is flattened: as `Plane::facing` would.
struct Projection<S: Simd> {
    drops_z: mask32x16<S>,
    /// Where z is kept, whether y is dropped rather than x.
    drops_y: mask32x16<S>,
    is_mirrored: mask32x16<S>,
}

impl<S: Simd> Projection<S> {
    /// The one along the largest part of `normal`, with the size of that part.
    #[inline(always)]
    fn facing(normal: [f32x16<S>; 3]) -> (Self, f32x16<S>) {
        let [x, y, z] = [normal[0].abs(), normal[1].abs(), normal[2].abs()];
        let (drops_z, drops_y) = (z.simd_ge(x) & z.simd_ge(y), y.simd_ge(x));
        let largest = drops_z.select(normal[2], drops_y.select(normal[1], normal[0]));
        (Self { drops_z, drops_y, is_mirrored: largest.simd_lt(0.0) }, largest.abs())
    }

    #[inline(always)]
    fn flatten(&self, [x, y, z]: [f32x16<S>; 3]) -> Point<S> {
        let u = self.drops_z.select(x, self.drops_y.select(z, y));
        let v = self.drops_z.select(y, self.drops_y.select(x, z));
        [self.is_mirrored.select(v, u), self.is_mirrored.select(u, v)]
    }
}

/// Loops that have been projected along an axis, so as to be counter-clockwise.
struct Rings<S: Simd> {
    simd: S,
    /// The corners that are left, in order.
    points: [Point<S>; MOST_CORNERS + 1],
    /// The corners that each loop began with, or 0 if they are too few, or it is too large, small or
    /// thin for `f32`.
    counts: i32x16<S>,
    /// The most corners in any lane.
    most: usize,
    /// The largest magnitude of each coordinate.
    extent: Point<S>,
    /// A bound on the error of an orientation.
    error_bound: f32x16<S>,
}

impl<S: Simd> Rings<S> {
    #[inline(always)]
    fn project(simd: S, loops: &LoopLanes) -> Self {
        let (zero, counts) =
            (f32x16::splat(simd, 0.0), i32x16::load_array_ref(simd, &loops.counts));
        let most = loops.most_corners();
        let (mut areas, mut extents, mut from) = ([zero; 3], [zero; 3], [zero; 3]);
        for corner in &loops.points[..most] {
            let to = load(simd, corner);
            for (axis, [u, v]) in [[1, 2], [2, 0], [0, 1]].into_iter().enumerate() {
                areas[axis] += cross([from[u], from[v]], [to[u], to[v]]);
                extents[axis] = extents[axis].max(to[axis].abs());
            }
            from = to;
        }

        let (projection, area) = Projection::facing(areas);
        let mut points = [[zero; 2]; MOST_CORNERS + 1];
        for (point, corner) in points[..most].iter_mut().zip(&loops.points) {
            *point = projection.flatten(load(simd, corner));
        }

        let (size, extent) =
            (extents[0].max(extents[1]).max(extents[2]), projection.flatten(extents));
        let is_usable = counts.simd_ge(LEAST_CORNERS as i32)
            & extent[0].min(extent[1]).simd_gt(EXTENTS.start)
            & size.simd_lt(EXTENTS.end)
            & area.simd_gt(size * size * LEAST_AREA);
        let counts = is_usable.select(counts, i32x16::splat(simd, 0));
        let error_bound = extent[0] * ORIENTATION_ERROR * extent[1];
        Self { simd, points, counts, most, extent, error_bound }
    }

    /// A bit for each lane whose loop began with more than `count` corners.
    #[inline(always)]
    fn with_more_corners_than(&self, count: usize) -> u64 {
        self.counts.simd_gt(count as i32).to_bitmask()
    }

    /// A bit for each lane in which an edge may meet any but its two neighbours.
    #[inline(always)]
    fn touching(&self) -> u64 {
        let (points, mut touching) = (&self.points, 0);
        for later in 2..self.most {
            let edge = EdgeBlock::new(points[later], points[later + 1]);
            // A loop's last edge is a neighbour of its first.
            let mut wanted = self.with_more_corners_than(later + 1);
            let have_edge = self.with_more_corners_than(later);
            for ends in points[..later].windows(2) {
                let earlier = EdgeBlock::new(ends[0], ends[1]);
                touching |= edge.may_meet(earlier, self.extent, self.error_bound, wanted);
                wanted = have_edge;
            }
        }
        touching
    }

    /// Clips every loop into `triangles`, and returns a bit for each lane that ran out of convex corners.
    /// A loop waits until the longer ones are down to its length, and from then on they keep step.
    #[inline(always)]
    fn clip(&mut self, rounding: f64, triangles: &mut [[i32; LANES]; MOST_CORNERS - 2]) -> u64 {
        // As `sliver_area`, in each lane.
        let span = self.extent[0] + self.extent[1];
        let least_turn =
            self.error_bound + span * (span * SLIVER_SHAPE as f32).min(rounding as f32);
        // The number that each corner had at first.
        let mut numbers = [self.counts; MOST_CORNERS + 1];
        for (place, number) in numbers[..self.most].iter_mut().enumerate() {
            *number = i32x16::splat(self.simd, place as i32);
        }
        let (mut stuck, no_tip) = (0, i32x16::splat(self.simd, i32::MAX));
        for count in (3..self.most + 1).rev() {
            let (best, has_begun) =
                (self.best_ear(&numbers, count, least_turn), self.counts.simd_ge(count as i32));
            stuck |= (has_begun & best.simd_eq(i32::MAX)).to_bitmask();
            best.store_array(&mut triangles[count - 3]);
            let tip = has_begun.select((best >> CORNER_BITS) & CORNER_MASK, no_tip);
            for place in 0..count - 1 {
                let moves = numbers[place].simd_ge(tip);
                let ([x, y], [next_x, next_y]) = (self.points[place], self.points[place + 1]);
                self.points[place] = [moves.select(next_x, x), moves.select(next_y, y)];
                numbers[place] = moves.select(numbers[place + 1], numbers[place]);
            }
        }
        stuck
    }

    /// In each ring of `count` corners, the convex one with the shortest diagonal, or `i32::MAX` if none
    /// is convex. The low bits are the `numbers` of its triangle, and the rest are those of the
    /// diagonal's squared length, so that the least integer is the best ear.
    #[inline(always)]
    fn best_ear(
        &self,
        numbers: &[i32x16<S>; MOST_CORNERS + 1],
        count: usize,
        least_turn: f32x16<S>,
    ) -> i32x16<S> {
        let mut best = i32x16::splat(self.simd, i32::MAX);
        let mut tip = self.points[count - 1];
        let mut entering = difference(self.points[count - 2], tip);
        let mut triangle = (numbers[count - 2] << CORNER_BITS) | numbers[count - 1];
        for (&next, &number) in self.points[..count].iter().zip(numbers) {
            triangle = (triangle << CORNER_BITS) | number;
            let leaving = difference(tip, next);
            let [run, rise] = [entering[0] + leaving[0], entering[1] + leaving[1]];
            let length: i32x16<S> = (run * run + rise * rise).bitcast();
            let ear = (length & !TRIANGLE_MASK) | (triangle & TRIANGLE_MASK);
            best = cross(entering, leaving).simd_gt(least_turn).select(best.min(ear), best);
            (tip, entering) = (next, leaving);
        }
        best
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> [f32x16<S>; 3] {
    [
        f32x16::load_array_ref(simd, x),
        f32x16::load_array_ref(simd, y),
        f32x16::load_array_ref(simd, z),
    ]
}

#[inline(always)]
fn difference<S: Simd>(from: Point<S>, to: Point<S>) -> Point<S> {
    [to[0] - from[0], to[1] - from[1]]
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;

    /// Callers fall back on other ways, so only this shows that the lanes prove anything.
    #[test]
    fn stars_are_clipped_and_loops_that_cross_are_not() {
        let mut lanes = LoopLanes::EMPTY;
        let (count, turns) = (|lane| 7 + lane, |lane| 1.0 + (lane % 2) as f64);
        for lane in 0..LANES {
            let step = turns(lane) * std::f64::consts::TAU / count(lane) as f64;
            let radius = |corner: u32| 1.0 + 0.2 * f64::from(corner % 2);
            let point = |k| (DVec2::from_angle(step * f64::from(k)) * radius(k)).extend(3.0);
            lanes.set(lane, count(lane), point, |corner| corner);
        }
        lanes.clip(0.0);
        for lane in 0..LANES {
            let mut triangles = Vec::new();
            let expected = [(Clipping::Clipped, count(lane) - 2), (Clipping::Touches, 0)][lane % 2];
            assert_eq!((lanes.append(lane, &mut triangles), triangles.len()), expected);
        }
    }
}
