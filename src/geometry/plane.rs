//! A plane seen along the axis nearest to its normal.
//!
//! Dropping a coordinate is exact, so collinear points stay collinear. Only angles and lengths
//! need the plane's slope.

use glam::{DVec2, DVec3};

/// How to flatten the points of a plane so that its front is counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// The two axes that are kept, in order.
    kept: [u8; 2],
    /// How the dropped coordinate changes with each of the kept ones.
    slope: DVec2,
}

impl Default for Plane {
    fn default() -> Self {
        Self::XY
    }
}

impl Plane {
    /// A plane that faces +z.
    pub const XY: Self = Self { kept: [0, 1], slope: DVec2::ZERO };

    /// A plane that faces the positive end of `axis`.
    #[inline]
    pub fn across(axis: usize) -> Self {
        Self { kept: [[1, 2], [2, 0], [0, 1]][axis], slope: DVec2::ZERO }
    }

    /// The plane that faces along `normal`, which is not zero.
    #[inline(always)]
    pub fn facing(normal: DVec3) -> Self {
        let size = normal.abs();
        let (level, rise) = if (size.z >= size.x) & (size.z >= size.y) {
            (Self::across(2), normal.z)
        } else if size.y >= size.x {
            (Self::across(1), normal.y)
        } else {
            (Self::across(0), normal.x)
        };
        let plane = Self { slope: level.project(normal) / -rise, ..level };
        if rise < 0.0 { plane.mirrored() } else { plane }
    }

    /// The same plane, seen from behind.
    #[inline]
    pub fn mirrored(self) -> Self {
        Self { kept: [self.kept[1], self.kept[0]], slope: DVec2::new(self.slope.y, self.slope.x) }
    }

    /// The axes that flattening keeps.
    #[inline]
    pub fn kept_axes(self) -> [usize; 2] {
        self.kept.map(|axis| usize::from(axis).min(2))
    }

    /// The axis that flattening drops.
    #[inline]
    pub fn dropped_axis(self) -> usize {
        usize::from(3 - self.kept[0] - self.kept[1]).min(2)
    }

    /// How the dropped coordinate changes with each of the kept ones; zero in an axis plane.
    #[inline]
    pub fn slope(self) -> DVec2 {
        self.slope
    }

    /// The kept coordinates of `point`.
    #[inline(always)]
    pub fn project(self, point: DVec3) -> DVec2 {
        // Indexing by a variable would send the point through memory.
        let along = |axis| {
            if axis == 0 {
                point.x
            } else if axis == 1 {
                point.y
            } else {
                point.z
            }
        };
        DVec2::new(along(self.kept[0]), along(self.kept[1]))
    }

    /// The point that flattens to `point` and has `height` as its dropped coordinate.
    #[inline(always)]
    pub fn lift(self, point: DVec2, height: f64) -> DVec3 {
        let along = |axis| {
            if axis == self.kept[0] {
                point.x
            } else if axis == self.kept[1] {
                point.y
            } else {
                height
            }
        };
        DVec3::new(along(0), along(1), along(2))
    }
}
