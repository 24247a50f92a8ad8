//! The two predicates that a walk needs, so that one walk serves the plane and the sphere.

use glam::DVec2;

use crate::geometry::predicates::orient;

/// The position of a vertex, on a surface where the mesh's triangles are counter-clockwise.
pub trait Site: Copy + Default {
    /// Positive if this is left of the line from `a` to `b`, negative if right, zero if on it.
    fn side(self, a: Self, b: Self) -> f64;

    /// Whether this is right of, and so outside, each edge of `triangle`. Rounding is ignored.
    fn roughly_beyond(self, triangle: [Self; 3]) -> [bool; 3];
}

/// The plane, with y up.
impl Site for DVec2 {
    #[inline]
    fn side(self, a: Self, b: Self) -> f64 {
        orient(a, b, self)
    }

    #[inline(always)]
    fn roughly_beyond(self, [a, b, c]: [Self; 3]) -> [bool; 3] {
        let (a, b, c) = (a - self, b - self, c - self);
        [a.x * b.y < a.y * b.x, b.x * c.y < b.y * c.x, c.x * a.y < c.y * a.x]
    }
}
