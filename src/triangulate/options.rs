//! What a caller can ask of a triangulation.

use glam::DVec3;

use super::{Error, FillRule, MAX_TRIANGLES};
use crate::base::threads::Threads;
use crate::refine;

/// When to stop adding vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// What the other options imply: a count refines to that count, and otherwise a length refines to
    /// that length, unless [`Options::pre_split`] is set.
    #[default]
    Implied,
    /// Add none but those of crossings and pre-splitting.
    Simple,
    /// Halve the longest edge until there are [`Options::triangle_count`] triangles.
    TriangleCount,
    /// Halve edges until none is longer than [`Options::max_edge_length`].
    MaxEdgeLength,
}

/// Which edges may give way to the other diagonal of their quad, to raise the smallest angle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Swapping {
    /// `New` under a method that refines, and otherwise `None`.
    #[default]
    Implied,
    /// No edge. Thin triangles then stay thin, so refining can take very many.
    None,
    /// Edges inside a polygon: each polygon gets its constrained Delaunay triangulation.
    New,
    /// Also edges between polygons that lie flat. This moves the borders between those polygons.
    All,
}

/// How to triangulate. The default gives plain triangles on the calling thread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// When to stop adding vertices.
    pub method: Method,
    /// Which edges may be swapped.
    pub swapping: Swapping,
    /// Whether to begin by cutting polygon edges into equal pieces within `max_edge_length`.
    pub pre_split: bool,
    /// The length limit; infinity for none.
    pub max_edge_length: f64,
    /// The count that [`Method::TriangleCount`] reaches.
    pub triangle_count: u32,
    /// The angle in degrees up to which two polygons count as flat.
    pub angle_tolerance: f64,
    /// The most triangles to make; a request for more is refused.
    pub triangle_limit: u32,
    /// The plane and winding of all triangles, in place of each polygon's own.
    pub normal: Option<DVec3>,
    /// Which points a polygon holds.
    pub fill_rule: FillRule,
    /// Whether to record the parents of new points.
    pub parents: bool,
    /// The most threads to use.
    pub threads: Threads,
}

impl Options {
    /// The same as `Options::default()`.
    pub const DEFAULT: Self = Self {
        method: Method::Implied,
        swapping: Swapping::Implied,
        pre_split: false,
        max_edge_length: f64::INFINITY,
        triangle_count: 0,
        angle_tolerance: 0.1,
        triangle_limit: 200_000_000,
        normal: None,
        fill_rule: FillRule::EvenOdd,
        parents: true,
        threads: Threads::ONE,
    };

    /// Refuses values that are out of range.
    #[inline]
    pub(crate) fn validate(&self) -> Result<(), Error> {
        if self.max_edge_length.is_nan() || self.max_edge_length <= 0.0 {
            Err(Error::LengthNotPositive)
        } else if !(0.0..=180.0).contains(&self.angle_tolerance) {
            Err(Error::BadTolerance)
        } else if self.normal.is_some_and(|normal| !normal.is_finite() || normal == DVec3::ZERO) {
            Err(Error::BadNormal)
        } else {
            Ok(())
        }
    }

    /// The method, with `Implied` worked out.
    #[inline]
    pub(crate) fn method_in_force(&self) -> Method {
        match self.method {
            Method::Implied if self.triangle_count > 0 => Method::TriangleCount,
            Method::Implied if self.max_edge_length.is_finite() && !self.pre_split => {
                Method::MaxEdgeLength
            }
            Method::Implied => Method::Simple,
            chosen => chosen,
        }
    }

    /// The swapping, with `Implied` worked out.
    #[inline]
    pub(crate) fn swapping_in_force(&self) -> Swapping {
        match (self.swapping, self.method_in_force()) {
            (Swapping::Implied, Method::Simple) => Swapping::None,
            (Swapping::Implied, _) => Swapping::New,
            (chosen, _) => chosen,
        }
    }

    /// Whether edges are halved until there is a number of triangles.
    #[inline]
    pub(crate) fn refines_to_count(&self) -> bool {
        self.method_in_force() == Method::TriangleCount && self.triangle_count > 0
    }

    /// The length above which an edge is too long. The slack keeps exact pieces whole.
    pub(crate) fn too_long(&self) -> f64 {
        self.max_edge_length * (1.0 + 1e-12)
    }

    /// Whether edges are halved until they meet a length limit.
    #[inline]
    pub(crate) fn refines_by_length(&self) -> bool {
        self.method_in_force() == Method::MaxEdgeLength && self.max_edge_length.is_finite()
    }

    /// The settings for refining one mesh, when the result has `triangles_elsewhere` besides.
    pub(crate) fn refinement(&self, triangles_elsewhere: usize) -> refine::Settings {
        refine::Settings {
            swaps: self.swapping_in_force() != Swapping::None,
            triangle_limit: self.triangle_limit.min(MAX_TRIANGLES),
            triangles_elsewhere,
        }
    }

    /// Refuses to make `triangles` if that is past the limit.
    #[inline]
    pub(crate) fn admit(&self, triangles: usize) -> Result<(), Error> {
        let limit = self.triangle_limit.min(MAX_TRIANGLES);
        if triangles > limit as usize { Err(Error::TriangleLimit { limit }) } else { Ok(()) }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::DEFAULT
    }
}
