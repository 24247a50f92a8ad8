//! How a line or a dot stands to a face: behind it, in front of it, or on it.
//!
//! Each test clips the line's parameter to half-spaces, as in Cyrus and Beck, "Generalized two- and
//! three-dimensional clipping" (1978). A dot is a line whose ends are equal. Lines exist only where
//! contacts are ordered, so the tolerance is the same at all points.

use glam::DVec3;

use super::frustum::edge_planes;
use super::polygon::ThickPlane;
use super::progress::Id;
use super::scene::{CornerList, Scene};

/// A line lies on a face if they touch for this many contact distances. One that only starts on the
/// face touches it for about one.
const LEAST_CONTACT: f64 = 4.0;
/// The same for a line that goes on behind the face. It must be cut to show, and a short stub is not
/// worth a piece.
const LEAST_CONTACT_TO_CUT: f64 = 256.0;

/// The normal of a face that is thinner than this share of its length may be zero, or all rounding.
const NEEDLE_WIDTH: f64 = 1e-8;

/// Which parts of a line count as over or under a face.
#[derive(Clone, Copy)]
pub enum Spans {
    /// All that are ordered, such as those that only graze an edge.
    Generous,
    /// Those whose order no move within the tolerance would change, and those that lie on the face.
    Promised,
}

/// A part of a line, as shares of the way from its start to its end.
#[derive(Clone, Copy)]
pub struct Interval {
    /// Where it starts, from 0 to 1.
    pub from: f64,
    /// Where it ends.
    pub to: f64,
}

impl Interval {
    const WHOLE: Self = Self { from: 0.0, to: 1.0 };

    /// The part where a linear function is positive, given its values at the line's two ends.
    #[inline]
    fn where_positive(self, start: f64, end: f64) -> Option<Self> {
        let zero = || start / (start - end);
        let part = match (start > 0.0, end > 0.0) {
            (true, true) => self,
            (true, false) => Self { to: self.to.min(zero()), ..self },
            (false, true) => Self { from: self.from.max(zero()), ..self },
            (false, false) => return None,
        };
        (part.from < part.to).then_some(part)
    }

    /// The part of the line with these `ends` that is surely in front of `plane`.
    #[inline]
    fn in_front_of(self, plane: &ThickPlane, [start, end]: [DVec3; 2]) -> Option<Self> {
        let band = plane.half_thickness();
        self.where_positive(plane.height(start) - band, plane.height(end) - band)
    }
}

/// The direction of a face with these `corners` and this `normal`, if it is too thin to have a plane.
#[inline]
pub fn needle_axis(corners: &[DVec3], normal: DVec3) -> Option<DVec3> {
    let [first, second] = [corners[1] - corners[0], corners[2] - corners[0]];
    let axis = if first.length_squared() > second.length_squared() { first } else { second };
    (normal.length_squared() < (NEEDLE_WIDTH * axis.length_squared()).powi(2)).then_some(axis)
}

/// A line or dot, and a face to compare it with.
pub struct LineAndFace<'a> {
    scene: &'a Scene<'a>,
    ends: [DVec3; 2],
    corners: CornerList<'a>,
    plane: ThickPlane,
    /// Whether the face has no width to speak of. Any plane along it then stands for its own.
    is_needle: bool,
}

impl<'a> LineAndFace<'a> {
    #[inline]
    pub fn new(scene: &'a Scene, ends: [DVec3; 2], face: Id) -> Self {
        let (corners, mut plane) = (scene.corners(face), scene.plane(face));
        let axis = needle_axis(&corners, plane.normal);
        if let Some(axis) = axis {
            plane = ThickPlane::of(&corners, axis.any_orthogonal_vector(), plane.tolerance);
        }
        Self { scene, ends, corners, plane, is_needle: axis.is_some() }
    }

    /// The part of the line that must be painted before the face.
    pub fn under(&self) -> Option<Interval> {
        self.overlap(-1.0)
    }

    /// The part of the line that must be painted after the face.
    pub fn over(&self) -> Option<Interval> {
        if self.joins_two_corners() {
            return Some(Interval::WHOLE);
        }
        let shows =
            |&span: &Interval| self.is_longer(span, LEAST_CONTACT_TO_CUT) || self.under().is_none();
        self.overlap(1.0).or_else(|| self.contact().filter(shows))
    }

    /// The part that lies on the face.
    pub fn on(&self) -> Option<Interval> {
        if self.joins_two_corners() { Some(Interval::WHOLE) } else { self.contact() }
    }

    /// The part that is in front of the face and clear of its edges.
    pub fn surely_over(&self) -> Option<Interval> {
        self.edges()
            .try_fold(self.beyond_the_plane(1.0)?, |span, edge| span.in_front_of(&edge, self.ends))
    }

    /// The part whose rays meet the face first, clear of its edges.
    pub fn surely_under(&self) -> Option<Interval> {
        let eye_height = self.plane.height(self.scene.screen.eye);
        self.edges().try_fold(self.beyond_the_plane(-1.0)?, |span, edge| {
            // The edge's uncertainty grows with the distance from the eye, as its shadow does.
            let [start, end] = self.ends.map(|point| {
                let growth = 1.0 - self.plane.height(point) / eye_height;
                edge.height(point) - growth * edge.half_thickness()
            });
            span.where_positive(start, end)
        })
    }

    #[inline]
    fn joins_two_corners(&self) -> bool {
        self.corners.contains(&self.ends[0]) && self.corners.contains(&self.ends[1])
    }

    #[inline]
    fn edges(&self) -> impl Iterator<Item = ThickPlane> {
        edge_planes(&self.corners, &self.plane, self.scene.screen.eye)
    }

    #[inline]
    fn lies_in(&self, plane: &ThickPlane) -> bool {
        let [start, end] = self.ends;
        plane.height(start).abs().max(plane.height(end).abs()) <= plane.half_thickness()
    }

    /// The part that overlaps the face on the screen, and is nearer if `side` is 1 or farther if -1.
    fn overlap(&self, side: f64) -> Option<Interval> {
        let span = self.beyond_the_plane(side)?;
        // A line that runs along an edge counts as inside. If it did not, it would show through the
        // seam between two faces.
        self.edges()
            .filter(|edge| !self.lies_in(edge))
            .try_fold(span, |span, edge| span.in_front_of(&edge, self.ends))
    }

    /// The part ahead of the eye that is on its side of the face's plane if `side` is 1, or on the
    /// other if -1.
    #[inline]
    fn beyond_the_plane(&self, side: f64) -> Option<Interval> {
        let screen = &self.scene.screen;
        if self.is_needle || self.plane.height(screen.eye).abs() <= self.plane.half_thickness() {
            // The face is a line on the screen, or has the eye on it.
            return None;
        }
        Interval::WHOLE
            .in_front_of(&self.plane.facing(screen.eye).times(side), self.ends)?
            .in_front_of(&screen.eye_plane(), self.ends)
    }

    /// The part that lies on the face, its edges included. It does not depend on the view.
    fn contact(&self) -> Option<Interval> {
        let (plane, corners) = (&self.plane, &self.corners);
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let walls = edges.map(|(&from, &to)| {
            ThickPlane::new(plane.normal.cross(to - from), from, from, plane.tolerance)
        });
        let span = [*plane, plane.times(-1.0)]
            .into_iter()
            .chain(walls.filter(|wall| wall.normal != DVec3::ZERO))
            .try_fold(Interval::WHOLE, |span, wall| {
                span.in_front_of(&wall.including_its_band(), self.ends)
            })?;
        (span.to - span.from == 1.0 || self.is_longer(span, LEAST_CONTACT)).then_some(span)
    }

    /// Whether `span` is longer than so many contact distances.
    fn is_longer(&self, span: Interval, distances: f64) -> bool {
        let [start, end] = self.ends;
        (span.to - span.from) * start.distance(end) > distances * self.scene.screen.contact_distance
    }
}
