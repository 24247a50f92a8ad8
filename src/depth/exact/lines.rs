//! How a line or a dot stands to a face: behind it, in front of it, or on it.
//!
//! Each test clips the line's parameter to half-spaces, as in Cyrus and Beck, "Generalized two- and
//! three-dimensional clipping" (1978). A dot is a line whose ends are equal. Lines exist only where
//! contacts are ordered, so the tolerance is the same at all points.

use glam::DVec3;

use super::frustum::edge_planes;
use super::polygon::ThickPlane;
use super::progress::Id;
use super::scene::Scene;

/// A line lies on a face if they touch for this many contact distances. One that only starts on the
/// face touches it for about one.
const LEAST_CONTACT: f64 = 4.0;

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

/// A line or dot, and a face to compare it with.
pub struct LineAndFace<'a> {
    scene: &'a Scene<'a>,
    ends: [DVec3; 2],
    face: Id,
    plane: ThickPlane,
}

impl<'a> LineAndFace<'a> {
    #[inline]
    pub fn new(scene: &'a Scene, ends: [DVec3; 2], face: Id) -> Self {
        Self { scene, ends, face, plane: scene.plane(face) }
    }

    /// The part of the line that must be painted before the face.
    pub fn under(&self) -> Option<Interval> {
        self.overlap(-1.0)
    }

    /// The part of the line that must be painted after the face.
    pub fn over(&self) -> Option<Interval> {
        let corners = self.scene.corners(self.face);
        if corners.contains(&self.ends[0]) && corners.contains(&self.ends[1]) {
            return Some(Interval::WHOLE);
        }
        self.overlap(1.0).or_else(|| self.contact().filter(|_| self.under().is_none()))
    }

    /// Whether the line runs along an edge of the face on the screen.
    pub fn grazes_an_edge(&self) -> bool {
        let corners = self.scene.corners(self.face);
        edge_planes(&corners, &self.plane, self.scene.screen.eye).any(|edge| self.lies_in(&edge))
    }

    #[inline]
    fn lies_in(&self, plane: &ThickPlane) -> bool {
        let [start, end] = self.ends;
        plane.height(start).abs().max(plane.height(end).abs()) <= plane.half_thickness()
    }

    /// The part that overlaps the face on the screen, and is nearer if `side` is 1 or farther if -1.
    fn overlap(&self, side: f64) -> Option<Interval> {
        let screen = &self.scene.screen;
        if self.plane.height(screen.eye).abs() <= self.plane.half_thickness() {
            // The face is edge-on, or has the eye on it.
            return None;
        }
        let span =
            Interval::WHOLE.in_front_of(&self.plane.facing(screen.eye).times(side), self.ends)?;
        let span = span.in_front_of(&screen.eye_plane(), self.ends)?;
        // A line that runs along an edge counts as inside. If it did not, it would show through the
        // seam between two faces.
        edge_planes(&self.scene.corners(self.face), &self.plane, screen.eye)
            .filter(|edge| !self.lies_in(edge))
            .try_fold(span, |span, edge| span.in_front_of(&edge, self.ends))
    }

    /// The part that lies on the face, its edges included. It does not depend on the view.
    fn contact(&self) -> Option<Interval> {
        let (plane, corners) = (&self.plane, self.scene.corners(self.face));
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
        let (share, [start, end]) = (span.to - span.from, self.ends);
        let least_length = LEAST_CONTACT * self.scene.screen.contact_distance;
        (share == 1.0 || share * start.distance(end) > least_length).then_some(span)
    }
}
