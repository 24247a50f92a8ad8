//! The predicates of a surface: all that walking knows of geometry.

use glam::{DVec2, DVec3};

use crate::geometry::predicates::orient;
use crate::geometry::predicates_in_space::orient_in_space;

/// A point of a surface whose triangles are clockwise.
pub trait Site: Copy + Default {
    /// Positive if this is right of the line from `a` to `b`, negative if left, zero if on it.
    fn side(self, a: Self, b: Self) -> f64;

    /// Whether this is left of each edge of `triangle`. It may be wrong by rounding.
    fn roughly_beyond(self, triangle: [Self; 3]) -> [bool; 3];
}

/// The plane, with y up.
impl Site for DVec2 {
    #[inline(always)]
    fn side(self, a: Self, b: Self) -> f64 {
        orient(b, a, self)
    }

    #[inline(always)]
    fn roughly_beyond(self, [a, b, c]: [Self; 3]) -> [bool; 3] {
        let (a, b, c) = (a - self, b - self, c - self);
        [a.x * b.y > a.y * b.x, b.x * c.y > b.y * c.x, c.x * a.y > c.y * a.x]
    }
}

/// The unit sphere, seen from outside.
impl Site for DVec3 {
    #[inline(always)]
    fn side(self, a: Self, b: Self) -> f64 {
        orient_in_space(Self::ZERO, a, b, self)
    }

    #[inline(always)]
    fn roughly_beyond(self, [a, b, c]: [Self; 3]) -> [bool; 3] {
        let (a, b, c) = (a - self, b - self, c - self);
        let (across_a, across_b) = (self.cross(a), self.cross(b));
        [across_a.dot(b) > 0.0, across_b.dot(c) > 0.0, across_a.dot(c) < 0.0]
    }
}
