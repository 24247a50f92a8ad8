//! What a caller can ask of meshing, and the checks on it.

use glam::DVec3;

use super::error::Error;
use super::limits::{MAX_ANGLE, MAX_POINTS};
use super::view::PlaneProjection;
use crate::refine::quality::QualityCriteria;
use crate::triangulate::{self, FillRule, MAX_TRIANGLES, Points, Polygon, Polygons};

/// Open chains of edges that the mesh must have. The default is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Breaklines<'a>(
    /// Each line as a polygon of one loop, whose closing edge does not count.
    Option<Polygons<'a>>,
);

impl<'a> Breaklines<'a> {
    /// Lines of `line_sizes` points each, which are at `indices` (0, 1, 2, ... if `None`).
    pub fn new(indices: Option<&'a [u32]>, line_sizes: &'a [u32]) -> Result<Self, Error> {
        Ok(Self(Some(Polygons::new(indices, line_sizes, None)?)))
    }

    pub(super) fn is_empty(self) -> bool {
        self.0.is_none_or(|lines| lines.corner_count() == 0)
    }

    /// The ends of each edge, with the place of its first end among the points of all lines.
    pub(super) fn edges(self) -> impl Iterator<Item = ([u32; 2], u32)> {
        let mut end = 0;
        self.0.into_iter().flat_map(|lines| lines.iter()).flat_map(move |line| {
            let (first, count) = (end, line.corners.count());
            end += count as u32;
            line.corners.edges().zip(first..).take(count.saturating_sub(1))
        })
    }
}

/// How to mesh. The default adds no points but crossings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The smallest angle that a triangle may have, in degrees, up to [`MAX_ANGLE`].
    pub min_angle: f64,
    /// The largest area that a triangle may have; infinity for no limit.
    pub max_area: f64,
    /// The direction of the view, in which crossings, circles, angles and areas are taken. Triangles
    /// are counter-clockwise seen from its tip.
    pub normal: DVec3,
    /// Which points the region's loops enclose.
    pub fill_rule: FillRule,
    /// Whether refinement must leave boundary edges whole.
    pub keep_boundary: bool,
    /// The most triangles to make; a request for more is refused.
    pub triangle_limit: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            min_angle: 0.0,
            max_area: f64::INFINITY,
            normal: DVec3::Z,
            fill_rule: FillRule::EvenOdd,
            keep_boundary: false,
            triangle_limit: triangulate::Options::DEFAULT.triangle_limit,
        }
    }
}

impl Options {
    pub(super) fn refines(&self) -> bool {
        self.min_angle > 0.0 || self.max_area.is_finite()
    }

    pub(super) fn limit(&self) -> u32 {
        self.triangle_limit.min(MAX_TRIANGLES)
    }

    /// Refuses a mesh of `triangles` if that is past the limit.
    pub(super) fn admit(&self, triangles: usize) -> Result<(), triangulate::Error> {
        let limit = self.limit();
        let is_within = triangles <= limit as usize;
        is_within.then_some(()).ok_or(triangulate::Error::TriangleLimit { limit })
    }

    /// The criteria for refinement, in the coordinates of `view`.
    pub(super) fn criteria(&self, view: &PlaneProjection) -> QualityCriteria {
        QualityCriteria {
            min_angle: self.min_angle,
            max_area: view.scaled_area(self.max_area),
            keep_boundary: self.keep_boundary,
            triangle_limit: self.limit(),
        }
    }
}

/// Checks everything but the coordinates. Returns the region's polygon, if there is one.
pub(super) fn validate<'a>(
    points: Points,
    region: Option<Polygons<'a>>,
    lines: Breaklines,
    options: &Options,
) -> Result<Option<Polygon<'a>>, Error> {
    if !(0.0..=MAX_ANGLE).contains(&options.min_angle) {
        return Err(Error::BadAngle);
    }
    if options.max_area.is_nan() || options.max_area <= 0.0 {
        return Err(Error::BadArea);
    }
    if !options.normal.is_finite() || options.normal == DVec3::ZERO {
        return Err(triangulate::Error::BadNormal.into());
    }
    if points.count() > MAX_POINTS {
        return Err(Error::TooManyPoints);
    }
    match lines.0.map_or(Ok(()), |lines| lines.check_range(points.count())) {
        Err(triangulate::Error::IndexOutOfRange { polygon: line, index, vertices: points }) => {
            return Err(Error::LineIndexOutOfRange { line, index, points });
        }
        other => other?,
    }
    let Some(region) = region else { return Ok(None) };
    if region.count() > 1 {
        return Err(Error::TooManyPolygons { count: region.count() });
    }
    region.check_range(points.count())?;
    Ok(region.iter().next())
}
