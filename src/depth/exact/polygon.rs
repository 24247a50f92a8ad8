//! Convex polygons in space, and thick planes that classify and split them.
//!
//! A point counts as on one side of a plane only if it would stay there when it and the plane's own
//! points moved by the tolerance. Splits follow the true plane, so pieces tile their polygon exactly.

use std::hint::select_unpredictable;

use glam::{BVec3, DVec3};

use super::numbers::{greatest, least};
use crate::triangle_list::Triangle;

/// How far a point is taken to be uncertain along each axis, relative to its largest coordinate.
///
/// It exceeds the half unit that rounding costs, so a list that has been cut and rounded needs no
/// more cuts. Two such allowances and two roundings, on all three axes, stay under 4 epsilon.
const UNCERTAINTY: f64 = 0.625 * f32::EPSILON as f64;

/// How uncertain the points of a scene are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uncertainty {
    /// Every point is at least as uncertain as one with a coordinate of this size.
    smallest: f64,
    /// A coordinate beyond this, such as a missing value, adds no more uncertainty to the other two.
    pub largest_ordinary: f64,
}

impl Uncertainty {
    /// Points are uncertain by `distance` along each axis, or by their rounding if that is more.
    pub fn new(distance: f64, largest_ordinary: f64) -> Self {
        Self { smallest: distance / UNCERTAINTY, largest_ordinary }
    }

    /// How far `point` may be off along each axis.
    #[inline(always)]
    pub fn at(self, point: DVec3) -> DVec3 {
        let size = point.abs();
        let largest = least(greatest(greatest(size.x, size.y), size.z), self.largest_ordinary);
        let largest = greatest(largest, self.smallest);
        size.map(|size| greatest(size, largest)) * UNCERTAINTY
    }

    /// The greatest distance that two points may be off from each other, if their largest
    /// coordinate is `magnitude`.
    #[inline(always)]
    pub fn between(self, magnitude: f64) -> f64 {
        2.0 * 3f64.sqrt()
            * UNCERTAINTY
            * greatest(least(magnitude, self.largest_ordinary), self.smallest)
    }
}

/// A corner whose squared distance is this many times another's would cancel digits, so formulas
/// start from the other.
const FAR_OFF: f64 = 1e4;

/// The most corners that a piece keeps. A cut can leave one more.
pub const MOST_CORNERS: usize = 6;

/// A record's corners, in f64.
#[inline(always)]
pub fn corners(record: &Triangle) -> [DVec3; 3] {
    let corner = |at: usize| record.corners[at].as_dvec3();
    [corner(0), corner(1), corner(2)]
}

/// The normal from which a triangle runs counterclockwise.
#[inline]
pub fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    // The two sides that meet at a far-off corner would cancel.
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let (first, second) =
        if ab.length_squared() < FAR_OFF * ca.length_squared() { (ab, bc) } else { (bc, ca) };
    first.cross(second)
}

/// The sides of a plane that have at least one of some points on them, by more than the tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlaneSides {
    /// The side that the normal points to.
    pub front: bool,
    /// The other side.
    pub back: bool,
}

/// The points `p` with `normal · p = offset`, and a band round them in which no side is sure.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThickPlane {
    /// It points to the front, and has any length.
    pub normal: DVec3,
    /// `normal · p` for the points of the plane.
    pub offset: f64,
    /// How uncertain the offset is.
    pub slack: f64,
    /// How uncertain the points are that are compared with it.
    pub tolerance: Uncertainty,
}

impl ThickPlane {
    /// The plane through `point`, fixed by corners whose coordinates are at most `magnitude`.
    #[inline(always)]
    pub fn new(normal: DVec3, point: DVec3, magnitude: DVec3, tolerance: Uncertainty) -> Self {
        let slack = normal.abs().dot(tolerance.at(magnitude));
        Self { normal, offset: normal.dot(point), slack, tolerance }
    }

    /// The plane of a polygon. Its front is the side from which the polygon runs counterclockwise.
    #[inline]
    pub fn of(corners: &[DVec3], normal: DVec3, tolerance: Uncertainty) -> Self {
        let magnitude = corners.iter().fold(DVec3::ZERO, |most, corner| most.max(corner.abs()));
        Self::new(normal, corners[0], magnitude, tolerance)
    }

    /// The plane through `eye` and an edge. Its front is on the edge's left, as `eye` sees it.
    #[inline(always)]
    pub fn beside(from: DVec3, to: DVec3, eye: DVec3, tolerance: Uncertainty) -> Self {
        let is_near = from.distance_squared(eye) < FAR_OFF * to.distance_squared(eye);
        let anchor = DVec3::select(BVec3::splat(is_near), from, to);
        Self::new((to - from).cross(anchor - eye), anchor, from.abs().max(to.abs()), tolerance)
    }

    /// 1 if `point` is in front, -1 if it is behind, else 0.
    #[inline]
    pub fn sign_at(&self, point: DVec3) -> f64 {
        let height = self.height(point);
        f64::from(i8::from(height > 0.0) - i8::from(height < 0.0))
    }

    /// The same plane if `sign` is 1, its reverse if -1, and one with no sides if 0.
    #[inline]
    pub fn times(self, sign: f64) -> Self {
        Self { normal: self.normal * sign, offset: self.offset * sign, ..self }
    }

    /// The same plane, with `eye` in front.
    #[inline]
    pub fn facing(self, eye: DVec3) -> Self {
        self.times(self.sign_at(eye))
    }

    /// The signed distance of `point`, times the length of the normal.
    #[inline]
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The plane moved back, so that what was in its band is now surely in front. This holds only
    /// where the tolerance is the same at all points.
    #[inline]
    pub fn including_its_band(self) -> Self {
        Self { slack: -3.0 * self.slack, ..self }
    }

    /// The `error_bound` of every point, where the tolerance is the same at all of them.
    #[inline]
    pub fn half_thickness(&self) -> f64 {
        self.slack + self.normal.abs().element_sum() * self.tolerance.smallest * UNCERTAINTY
    }

    /// The greatest `height` of a triangle's corners.
    #[inline]
    pub fn greatest_height(&self, [a, b, c]: [DVec3; 3]) -> f64 {
        greatest(greatest(self.normal.dot(a), self.normal.dot(b)), self.normal.dot(c)) - self.offset
    }

    /// The `height` up to which the side of `point` is not sure.
    #[inline]
    fn error_bound(&self, point: DVec3) -> f64 {
        self.slack + self.normal.abs().dot(self.tolerance.at(point))
    }

    #[inline(always)]
    fn side(&self, point: DVec3) -> PlaneSides {
        let error_bound = self.error_bound(point);
        let height = self.height(point);
        PlaneSides { front: height > error_bound, back: height < -error_bound }
    }

    #[inline]
    pub fn sides(&self, points: &[DVec3]) -> PlaneSides {
        let mut all = PlaneSides::default();
        for &point in points {
            let PlaneSides { front, back } = self.side(point);
            all = PlaneSides { front: all.front | front, back: all.back | back };
        }
        all
    }

    /// The split of a polygon that has corners on both sides. It passes through corners that are
    /// within the band, in place of making new ones beside them.
    #[inline]
    pub fn cut(&self, corners: &[DVec3]) -> Option<Split> {
        self.cut_for(corners, 2)
    }

    /// As `cut`, if that adds at most `most` triangles.
    pub fn cut_for(&self, corners: &[DVec3], most: usize) -> Option<Split> {
        let (count, mut heights) = (corners.len(), [0.0; 8]);
        let (mut front, mut back) = (0u32, 0u32);
        for (at, (&corner, height)) in corners.iter().zip(&mut heights).enumerate() {
            let side = self.side(corner);
            *height = self.height(corner);
            (front, back) =
                (front | u32::from(side.front) << at, back | u32::from(side.back) << at);
        }
        if front == 0 || back == 0 {
            return None;
        }
        // Counting round from a corner at the back, the first and the last corner at the front.
        let start = back.trailing_zeros() as usize;
        let wrap = |at: usize| select_unpredictable(at < count, at, at.wrapping_sub(count));
        let twice = (front | front << count) >> start & ((1 << count) - 1);
        let (first, last) =
            (start + twice.trailing_zeros() as usize, start + twice.ilog2() as usize);
        // Each end of the chord is a new point if the corner beside the front ones is at the back.
        let [new_entry, new_exit] = [first - 1, last + 1].map(|at| (back >> wrap(at) & 1) as usize);
        if new_entry + new_exit > most {
            return None;
        }
        let end = |inside: usize, outside: usize, is_new: usize| {
            let [inside, outside] = [wrap(inside), wrap(outside)];
            // From the nearer end, since the other may be very far off.
            let is_nearer = heights[inside % 8].abs() < heights[outside % 8].abs();
            let near = select_unpredictable(is_nearer, inside, outside);
            let far = inside + outside - near;
            let share = heights[near % 8] / (heights[near % 8] - heights[far % 8]);
            if is_new == 0 {
                return corners[outside];
            }
            corners[near] + (corners[far] - corners[near]) * share
        };
        let kept = [
            [wrap(first), last + 1 - first],
            [wrap(last + 2 - new_exit), count + first + new_entry + new_exit - last - 3],
        ];
        Some(Split {
            chord: [end(first, first - 1, new_entry), end(last, last + 1, new_exit)],
            kept: kept.map(|part| part.map(|number| number as u8)),
            cost: new_entry + new_exit,
        })
    }
}

/// A part of a split polygon, on the stack.
pub struct ConvexPolygon {
    corners: [DVec3; MOST_CORNERS + 1],
    count: usize,
}

impl std::ops::Deref for ConvexPolygon {
    type Target = [DVec3];

    #[inline]
    fn deref(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }
}

/// A way to divide a polygon into a front part and a back part.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    /// Where the boundary enters the front part, and where it leaves.
    pub chord: [DVec3; 2],
    /// For each part, the first of the other corners that it keeps, and how many.
    kept: [[u8; 2]; 2],
    /// How many more triangles the parts make than the whole.
    pub cost: usize,
}

impl Split {
    /// The split along the diagonal from the first corner to the fourth.
    pub fn diagonal(corners: &[DVec3]) -> Self {
        Self {
            chord: [corners[0], corners[3]],
            kept: [[1, 2], [4, corners.len() as u8 - 4]],
            cost: 0,
        }
    }

    /// The front part (0) or the back part (1) of the polygon with these `corners`.
    #[inline]
    pub fn part(&self, corners: &[DVec3], part: usize) -> ConvexPolygon {
        let [first, kept] = self.kept[part].map(usize::from);
        // A loop of fixed length has no branch to mispredict. The places past `count` are unused.
        let mut at = first;
        let mut polygon = ConvexPolygon { corners: [self.chord[part]; _], count: kept + 2 };
        for place in &mut polygon.corners[1..] {
            at = select_unpredictable(at < corners.len(), at, 0);
            (*place, at) = (corners[at], at + 1);
        }
        polygon.corners[kept + 1] = self.chord[1 - part];
        polygon
    }

    /// The length of the chord.
    pub fn length(&self) -> f64 {
        self.chord[0].distance(self.chord[1])
    }
}
