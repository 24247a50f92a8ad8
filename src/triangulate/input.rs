//! A request's polygons and points, once they are known to be valid.

use super::fill::Fill;
use super::job::{Diagonals, Job, NextStep};
use super::points::Survey;
use super::small::ears::window::LEAST_BATCH;
use super::{Error, Format, Options, Points, Polygons, Swapping};
use crate::geometry::plane::Plane;

/// Polygons whose indices are in range, and whose points are finite.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub points: Points<'a>,
    pub polygons: Polygons<'a>,
    pub survey: Survey,
    /// The relative error of the coordinates as the caller gave them.
    pub rounding: f64,
    /// Whether the caller gave two coordinates a point.
    pub is_2d: bool,
    /// How many of the points the caller gave; the rest are from earlier calls.
    pub given: usize,
    /// The number that each polygon goes by, if not its own.
    pub origins: &'a [u32],
    /// Whether to record the parents of new points.
    pub wants_parents: bool,
}

impl<'a> Input<'a> {
    /// Checks that all indices are in range and all points are finite.
    #[inline(always)]
    pub fn checked(
        points: Points<'a>,
        polygons: Polygons<'a>,
        wants_parents: bool,
    ) -> Result<Self, Error> {
        let polygons = polygons.without_implied_indices();
        polygons.check_range(points.count())?;
        let survey = points.survey().ok_or_else(move || not_finite(points, polygons))?;
        let (rounding, given) = (points.format().rounding(), points.count());
        let is_2d = matches!(points.format(), Format::Float2 | Format::Double2);
        Ok(Self { points, polygons, survey, rounding, is_2d, given, origins: &[], wants_parents })
    }

    /// The job of triangulating each polygon, and no more.
    #[inline(always)]
    pub fn job(&self, options: &'a Options) -> Job<'a> {
        Job {
            points: self.points,
            options,
            plane: options.normal.map(|normal| Plane::facing(normal / normal.abs().max_element())),
            fill: Fill::new(options.fill_rule, options.normal, self.is_2d),
            rounding: self.rounding * self.survey.magnitude,
            may_be_bent: options.normal.is_none() && !self.survey.is_level,
            crossing_limit: None,
            relative_rounding: self.rounding,
            diagonals: match options.swapping_in_force() {
                Swapping::None => Diagonals::Any,
                _ => Diagonals::Delaunay,
            },
            next_step: NextStep::Nothing,
            is_batch: self.polygons.count() >= LEAST_BATCH,
            neighbours: None,
            cuts_are_for: None,
            kept_whole: &[],
        }
    }
}

/// The error for `points` of which some are not finite.
#[cold]
pub fn not_finite(points: Points, polygons: Polygons) -> Error {
    polygons.not_finite(points.count(), |vertex| !points.is_finite(vertex))
}
