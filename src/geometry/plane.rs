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
    #[inline]
    pub fn facing(normal: DVec3) -> Self {
        let size = normal.abs();
        let axis = if size.z >= size.x.max(size.y) { 2 } else { usize::from(size.y >= size.x) };
        let (level, rise) = (Self::across(axis), normal.to_array()[axis]);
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
    #[inline]
    pub fn project(self, point: DVec3) -> DVec2 {
        let (point, [u, v]) = (point.to_array(), self.kept_axes());
        DVec2::new(point[u], point[v])
    }

    /// The point that flattens to `point` and has `height` as its dropped coordinate.
    #[inline]
    pub fn lift(self, point: DVec2, height: f64) -> DVec3 {
        let (mut lifted, [u, v]) = ([height; 3], self.kept_axes());
        (lifted[u], lifted[v]) = (point.x, point.y);
        DVec3::from_array(lifted)
    }
}
