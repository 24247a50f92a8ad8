//! The positions at which a world's clockwise triangles are counter-clockwise, as `mesh` needs
//! them: the map in a mirror, and the globe from inside.

use glam::{DVec2, DVec3};

use crate::geometry::predicates_in_space::orient_in_space;
use crate::mesh::site::Site;

/// Turns a point of the map into its site in the mesh, or back. Nothing is rounded.
#[inline]
pub(super) fn mirrored(point: DVec2) -> DVec2 {
    point.with_x(-point.x)
}

/// The unit sphere, seen from its centre.
impl Site for DVec3 {
    #[inline]
    fn side(self, a: Self, b: Self) -> f64 {
        orient_in_space(Self::ZERO, a, b, self)
    }

    #[inline]
    fn roughly_beyond(self, [a, b, c]: [Self; 3]) -> [bool; 3] {
        let (a, b, c) = (a - self, b - self, c - self);
        let (across_a, across_b) = (self.cross(a), self.cross(b));
        [across_a.dot(b) > 0.0, across_b.dot(c) > 0.0, across_a.dot(c) < 0.0]
    }
}
