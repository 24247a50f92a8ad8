//! Fill rules, and the side from which each polygon's winding numbers are counted.

use glam::DVec3;

use super::Points;
use super::outline::Outline;
use crate::geometry::plane::Plane;
use crate::geometry::predicates::orient;

/// Which points a polygon holds, by their winding number: how many times its loops go round them
/// counter-clockwise, less how many times clockwise.
///
/// The loops are seen from the tip of [`Options::normal`](super::Options::normal). Without one, 2-D
/// points are seen from +z, and 3-D points from the side where the loops' summed area is positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillRule {
    /// Those with an odd winding number.
    #[default]
    EvenOdd,
    /// Those with a winding number other than 0.
    NonZero,
    /// Those with a winding number above 0.
    Positive,
    /// Those with a winding number below 0.
    Negative,
    /// Those with a winding number of 2 or more, or of -2 or less.
    AtLeastTwo,
}

impl FillRule {
    /// Whether a point with this `winding` number is inside.
    #[inline]
    pub(crate) fn fills(self, winding: i32) -> bool {
        match self {
            Self::EvenOdd => winding & 1 == 1,
            Self::NonZero => winding != 0,
            Self::Positive => winding > 0,
            Self::Negative => winding < 0,
            Self::AtLeastTwo => winding.unsigned_abs() >= 2,
        }
    }

    /// The rule that fills the same region when the plane is seen from behind.
    fn mirrored(self) -> Self {
        match self {
            Self::Positive => Self::Negative,
            Self::Negative => Self::Positive,
            symmetric => symmetric,
        }
    }
}

/// The side from which a counter-clockwise loop counts as +1.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Viewpoint {
    GivenNormal,
    PositiveZ,
    PositiveArea,
}

/// A fill rule with its viewpoint.
#[derive(Clone, Copy, Debug)]
pub struct Fill {
    pub rule: FillRule,
    viewpoint: Viewpoint,
}

impl Fill {
    /// For a request with this `normal`, whose points have two coordinates if it `is_2d`.
    #[inline]
    pub fn new(rule: FillRule, normal: Option<DVec3>, is_2d: bool) -> Self {
        let viewpoint = match (normal, is_2d) {
            (Some(_), _) => Viewpoint::GivenNormal,
            (None, true) => Viewpoint::PositiveZ,
            (None, false) => Viewpoint::PositiveArea,
        };
        Self { rule, viewpoint }
    }

    /// The rule to apply to winding numbers as they come out in the coordinates of `outline`.
    #[inline]
    pub fn in_plane_of(self, outline: &Outline) -> FillRule {
        let is_from_behind = || match self.viewpoint {
            Viewpoint::GivenNormal => outline.is_reversed,
            Viewpoint::PositiveZ => outline.plane != Plane::XY,
            // An outline of one loop has been oriented to make its area positive.
            Viewpoint::PositiveArea => outline.ends.len() > 1 && outline.summed_area() < 0.0,
        };
        let mirrored = self.rule.mirrored();
        if mirrored != self.rule && is_from_behind() { mirrored } else { self.rule }
    }

    /// Removes `triangles[start..]` unless the rule fills them. They must be those of a polygon that
    /// was given no normal, and that winds once round each of them in the triangle's own direction.
    #[inline]
    pub fn keep_if_filled(self, points: Points, triangles: &mut Vec<[u32; 3]>, start: usize) {
        if !matches!(self.rule, FillRule::EvenOdd | FillRule::NonZero) {
            self.filter_by_winding(points, triangles, start);
        }
    }

    #[cold]
    fn filter_by_winding(self, points: Points, triangles: &mut Vec<[u32; 3]>, start: usize) {
        let is_clockwise = self.viewpoint == Viewpoint::PositiveZ
            && triangles.get(start).is_some_and(|corners| {
                let [a, b, c] = corners.map(|vertex| points.get(vertex).truncate());
                orient(a, b, c) < 0.0
            });
        if !self.rule.fills(if is_clockwise { -1 } else { 1 }) {
            triangles.truncate(start);
        }
    }
}
