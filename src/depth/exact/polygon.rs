//! Convex polygons in space, and planes that allow for the rounding of coordinates to f32.

use std::hint::select_unpredictable;

use glam::DVec3;

use super::screen::{greatest, least};
use crate::triangle_list::Triangle;

/// How far a point is taken to be uncertain along each axis, relative to its largest coordinate.
///
/// It exceeds the half unit that rounding costs, so a list that has been cut and rounded needs no
/// more cuts. Two such allowances and two roundings, on all three axes, stay under 4 epsilon.
const UNCERTAINTY: f64 = 0.625 * f32::EPSILON as f64;

/// How uncertain the points of a scene are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rounding {
    /// A coordinate beyond this, such as a missing value, casts no more doubt on the other two.
    pub ordinary: f64,
}

impl Rounding {
    #[inline(always)]
    pub fn at(self, point: DVec3) -> DVec3 {
        let size = point.abs();
        let largest = least(greatest(greatest(size.x, size.y), size.z), self.ordinary);
        size.map(|size| greatest(size, largest)) * UNCERTAINTY
    }
}

/// The ratio of squared lengths from which a corner is too far off to compute from.
const FAR_OFF: f64 = 1e4;

/// The most corners that a piece keeps. A cut can leave one more.
pub const MOST_CORNERS: usize = 6;

#[inline(always)]
pub fn corners(record: &Triangle) -> [DVec3; 3] {
    let corner = |at: usize| record.corners[at].as_dvec3();
    [corner(0), corner(1), corner(2)]
}

/// The normal from which a triangle runs counterclockwise.
#[inline(always)]
pub fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    // The two sides that meet at a far-off corner would cancel.
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let (first, second) =
        if ab.length_squared() < FAR_OFF * ca.length_squared() { (ab, bc) } else { (bc, ca) };
    first.cross(second)
}

/// The sides of a plane that some points are surely on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides {
    pub front: bool,
    pub back: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Plane {
    /// It points to the front, and has any length.
    pub normal: DVec3,
    pub offset: f64,
    /// How uncertain the offset is.
    pub slack: f64,
    pub rounding: Rounding,
}

impl Plane {
    /// The plane through `point`, fixed by corners whose coordinates are at most `magnitude`.
    #[inline(always)]
    pub fn new(normal: DVec3, point: DVec3, magnitude: DVec3, rounding: Rounding) -> Self {
        let slack = normal.abs().dot(rounding.at(magnitude));
        Self { normal, offset: normal.dot(point), slack, rounding }
    }

    /// The plane of a polygon. Its front is the side from which the polygon runs counterclockwise.
    #[inline(always)]
    pub fn of(corners: &[DVec3], normal: DVec3, rounding: Rounding) -> Self {
        let magnitude = corners.iter().fold(DVec3::ZERO, |most, corner| most.max(corner.abs()));
        Self::new(normal, corners[0], magnitude, rounding)
    }

    /// The plane through `eye` and an edge. Its front is on the edge's left, as `eye` sees it.
    #[inline(always)]
    pub fn beside(from: DVec3, to: DVec3, eye: DVec3, rounding: Rounding) -> Self {
        let anchor =
            if from.distance_squared(eye) < FAR_OFF * to.distance_squared(eye) { from } else { to };
        Self::new((to - from).cross(anchor - eye), anchor, from.abs().max(to.abs()), rounding)
    }

    /// 1 if `point` is in front, -1 if it is behind, else 0.
    #[inline(always)]
    pub fn sign_at(&self, point: DVec3) -> f64 {
        let height = self.height(point);
        f64::from(i8::from(height > 0.0) - i8::from(height < 0.0))
    }

    #[inline(always)]
    pub fn times(self, sign: f64) -> Self {
        Self { normal: self.normal * sign, offset: self.offset * sign, ..self }
    }

    /// The same plane, with `eye` in front.
    #[inline(always)]
    pub fn facing(self, eye: DVec3) -> Self {
        self.times(self.sign_at(eye))
    }

    #[inline(always)]
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// False only if no corner is surely in front. It is quicker than `sides`, and less sharp.
    #[inline(always)]
    pub fn may_be_behind(&self, corners: [DVec3; 3]) -> bool {
        let [a, b, c] = corners.map(|corner| self.normal.dot(corner));
        greatest(greatest(a, b), c) > self.offset + self.slack
    }

    #[inline(always)]
    fn side(&self, point: DVec3) -> Sides {
        let doubt = self.slack + self.normal.abs().dot(self.rounding.at(point));
        let height = self.height(point);
        Sides { front: height > doubt, back: height < -doubt }
    }

    #[inline(always)]
    pub fn sides(&self, points: &[DVec3]) -> Sides {
        points.iter().map(|&point| self.side(point)).fold(Sides::default(), |all, one| Sides {
            front: all.front | one.front,
            back: all.back | one.back,
        })
    }

    /// Cuts a polygon that is on both sides, through any corners that are on neither.
    #[inline(always)]
    pub fn cut(&self, corners: &[DVec3]) -> Option<Cut> {
        self.cut_for(corners, 2)
    }

    /// As `cut`, if that costs at most `most`.
    pub fn cut_for(&self, corners: &[DVec3], most: usize) -> Option<Cut> {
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
        // From a corner at the back, each way round to the last corner before one at the front.
        let start = back.trailing_zeros() as usize;
        let wrap = |at: usize| select_unpredictable(at < count, at, at.wrapping_sub(count));
        let twice = (front | front << count) >> start & ((1 << count) - 1);
        let (first, last) =
            (start + twice.trailing_zeros() as usize, start + twice.ilog2() as usize);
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
        Some(Cut {
            chord: [end(first, first - 1, new_entry), end(last, last + 1, new_exit)],
            kept: kept.map(|part| part.map(|number| number as u8)),
            cost: new_entry + new_exit,
        })
    }
}

/// A polygon that is not stored yet.
pub struct Polygon {
    corners: [DVec3; MOST_CORNERS + 1],
    count: usize,
}

impl std::ops::Deref for Polygon {
    type Target = [DVec3];

    #[inline(always)]
    fn deref(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }
}

/// A way to divide a polygon into a front part and a back part.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// Where the boundary enters the front part, and where it leaves.
    pub chord: [DVec3; 2],
    /// For each part, the first of the other corners that it keeps, and how many.
    kept: [[u8; 2]; 2],
    /// How many more triangles the parts make than the whole.
    pub cost: usize,
}

impl Cut {
    /// The cut from the first corner to the fourth.
    pub fn diagonal(corners: &[DVec3]) -> Self {
        Self {
            chord: [corners[0], corners[3]],
            kept: [[1, 2], [4, corners.len() as u8 - 4]],
            cost: 0,
        }
    }

    /// The front part (0) or the back part (1) of the polygon with these `corners`.
    #[inline(always)]
    pub fn part(&self, corners: &[DVec3], part: usize) -> Polygon {
        let [first, kept] = self.kept[part].map(usize::from);
        // All the places are filled, which is quicker than a loop whose end must be guessed.
        let mut at = first;
        let mut polygon = Polygon { corners: [self.chord[part]; _], count: kept + 2 };
        for place in &mut polygon.corners[1..] {
            at = select_unpredictable(at < corners.len(), at, 0);
            (*place, at) = (corners[at], at + 1);
        }
        polygon.corners[kept + 1] = self.chord[1 - part];
        polygon
    }

    pub fn length(&self) -> f64 {
        self.chord[0].distance(self.chord[1])
    }
}
