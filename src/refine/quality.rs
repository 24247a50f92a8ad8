//! Delaunay refinement: adds points to a constrained Delaunay mesh of the plane until no triangle is
//! too thin or too large.
//!
//! A bad triangle is removed by a point inside its circle. If that point is beyond a segment (a fixed
//! or open edge), or encroaches on one, the segment is split instead. Invariant: the mesh is
//! constrained Delaunay, and each bad triangle is queued or is allowed to stay.
//!
//! - The method, and splitting segments on concentric shells: Ruppert, "A Delaunay refinement
//!   algorithm for quality 2-dimensional mesh generation" (1995).
//! - Encroaching on a lens: Shewchuk, "Delaunay refinement algorithms for triangular mesh generation"
//!   (2002).
//! - The choice of point: Üngör, "Off-centers" (2004).
//! - Sharp corners: Miller, Pav and Walkington, "When and why Ruppert's algorithm works" (2003).

use glam::DVec2;

use super::Error;
use super::quality_queue::{BadTriangle, BadTriangleQueue};
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::predicates::{in_circle, orient};
use crate::mesh::delaunay::cavity::Cavity;
use crate::mesh::delaunay::constraint::Constrained;
use crate::mesh::walk::Place;
use crate::mesh::{OPEN, next, previous};

/// An off-centre is this share of the way to where its new triangle would only just be good enough.
const OFF_CENTRE_SHARE: f64 = 0.95;

/// The least angle, in degrees, at the tips of a segment's lens. Without it, a mesh with only an
/// area limit would get points within rounding of segments.
const THINNEST_LENS: f64 = 10.0;

/// A triangle whose least height is under this share of the mesh's largest coordinate may have any
/// angles. The promise is 2⁻³⁰, and an oblique view can make coordinates √3 times as large.
const RESOLUTION: f64 = 1.0 / (1u32 << 31) as f64;

/// How far off a segment the vertex that splits it may be, in ulps of its coordinates.
const MOST_ULPS: u32 = 64;

/// What every triangle is to meet.
#[derive(Clone, Copy, Debug)]
pub struct QualityCriteria {
    /// The smallest angle, in degrees, below 45.
    pub min_angle: f64,
    /// The largest area.
    pub max_area: f64,
    /// Whether open edges must stay whole.
    pub keep_boundary: bool,
    /// The most triangles that there may be.
    pub triangle_limit: u32,
}

/// Where a vertex was added.
#[derive(Clone, Copy, Debug)]
pub enum SteinerPoint {
    /// In the triangle with these vertices.
    Inside([u32; 3]),
    /// On the edge with the ends `piece`, which is part of the unrefined mesh's edge `segment`.
    OnSegment { piece: [u32; 2], segment: [u32; 2] },
}

/// Refines `target`, and returns a record for each point that it has appended.
pub fn refine(
    target: &mut Constrained,
    criteria: QualityCriteria,
) -> Result<Vec<SteinerPoint>, Error> {
    let angle = criteria.min_angle.to_radians();
    // Points that are in no triangle do not count, however far off they are.
    let size = |&vertex: &u32| target.points[vertex as usize].abs().max_element();
    let resolution = RESOLUTION * target.mesh.corners.iter().map(size).fold(0.0, f64::max);
    let mut refiner = QualityRefiner {
        first_added: target.points.len() as u32,
        target,
        limits: Limits {
            squared_sine: libm::sin(angle).powi(2),
            twice_area: 2.0 * criteria.max_area,
            squared_resolution: resolution.powi(2),
        },
        off_centre_height: OFF_CENTRE_SHARE * 0.5 / libm::tan(0.5 * angle),
        squared_lens_cosine: libm::cos(2.0 * angle.max(THINNEST_LENS.to_radians())).powi(2),
        criteria,
        queue: BadTriangleQueue::new(resolution),
        cavity: Cavity::default(),
        changed: Vec::new(),
        added: Vec::new(),
    };
    refiner.reserve_for_area()?;
    for triangle in 0..refiner.target.mesh.triangle_count() as u32 {
        refiner.limits.queue_if_bad(refiner.target, triangle, &mut refiner.queue)?;
    }
    while let Some(bad) = refiner.queue.pop() {
        if refiner.is_present(bad) {
            refiner.improve(bad)?;
            refiner.check_limit(refiner.target.mesh.triangle_count())?;
        }
    }
    debug_assert_eq!(refiner.target.mesh.check_delaunay(&refiner.target.points), Ok(()));
    Ok(refiner.added)
}

/// The criteria, in the form in which triangles are compared with them.
struct Limits {
    squared_sine: f64,
    twice_area: f64,
    squared_resolution: f64,
}

impl Limits {
    /// Whether a triangle with these squared sides, the shortest first, has too small an angle.
    #[inline]
    fn is_thin(&self, twice_area: f64, [_, one, other]: [f64; 3]) -> bool {
        let squared = twice_area * twice_area;
        squared < self.squared_sine * one * other
            && squared >= self.squared_resolution * one.max(other)
    }

    #[inline]
    fn queue_if_bad(
        &self,
        target: &Constrained,
        triangle: u32,
        queue: &mut BadTriangleQueue,
    ) -> Result<(), OutOfMemory> {
        let [a, b, c] = target.mesh.sites(&target.points, triangle);
        let twice_area = (b - a).perp_dot(c - a);
        let [ab, bc, ca] = [a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)];
        let pick = std::hint::select_unpredictable;
        let (corner, sides) = pick(bc < ab, (1, [bc, ca, ab]), (0, [ab, bc, ca]));
        let (corner, sides) = pick(ca < sides[0], (2, [ca, ab, bc]), (corner, sides));
        if self.is_thin(twice_area, sides) || twice_area > self.twice_area {
            let edge = 3 * triangle + corner;
            queue.push(BadTriangle { edge, vertices: vertices_from(target, edge) }, sides[0])?;
        }
        Ok(())
    }
}

#[inline]
fn vertices_from(Constrained { mesh, .. }: &Constrained, edge: u32) -> [u32; 3] {
    [mesh.origin(edge), mesh.origin(next(edge)), mesh.origin(previous(edge))]
}

/// The half of the fixed `edge`, if any, whose apex is between its ends and within `distance` of it.
#[cold]
fn base_of_sliver(target: &Constrained, edge: u32, distance: f64) -> Option<u32> {
    let twin = target.mesh.other_faces(edge).next()?;
    [edge, twin].into_iter().find(|&half| {
        let [a, b, apex] = target.corner_points(half);
        (a - apex).dot(b - apex) < 0.0 && orient(a, b, apex) <= distance * a.distance(b)
    })
}

struct QualityRefiner<'a> {
    target: &'a mut Constrained,
    criteria: QualityCriteria,
    limits: Limits,
    /// How far an off-centre is from its edge, in lengths of that edge.
    off_centre_height: f64,
    /// A point encroaches on a segment if it sees it at an obtuse angle with a larger squared cosine.
    squared_lens_cosine: f64,
    queue: BadTriangleQueue,
    cavity: Cavity,
    /// The triangles that splitting a segment has changed.
    changed: Vec<u32>,
    /// The vertex that `added` starts with.
    first_added: u32,
    added: Vec<SteinerPoint>,
}

/// What came of trying to add a point.
enum Attempt {
    Added,
    /// The point is beyond this segment, or encroaches on it.
    BarredBy(u32),
    /// Rounding has put the point on a vertex, or outside the triangle's circle.
    Useless,
}

impl QualityRefiner<'_> {
    fn check_limit(&self, triangles: usize) -> Result<(), Error> {
        let limit = self.criteria.triangle_limit;
        if triangles > limit as usize { Err(Error::TriangleLimit { limit }) } else { Ok(()) }
    }

    /// Fails at once if the area limit alone needs too many triangles.
    fn reserve_for_area(&mut self) -> Result<(), Error> {
        if self.criteria.max_area == f64::INFINITY {
            return Ok(());
        }
        let Constrained { mesh, points, .. } = &*self.target;
        let corners = (0..mesh.triangle_count() as u32).map(|each| mesh.sites(points, each));
        let twice_area: f64 = corners.map(|[a, b, c]| (b - a).perp_dot(c - a)).sum();
        let fewest = (twice_area / self.limits.twice_area) as usize;
        self.check_limit(fewest)?;
        // The average triangle comes out at about two thirds of the limit.
        Ok(self.target.reserve(fewest + fewest * 2 / 3)?)
    }

    #[inline]
    fn is_present(&self, bad: BadTriangle) -> bool {
        vertices_from(self.target, bad.edge) == bad.vertices
    }

    /// Removes the triangle, or splits a segment and queues it again, or finds that it may stay.
    #[inline]
    fn improve(&mut self, bad: BadTriangle) -> Result<(), Error> {
        let corners @ [a, b, c] = bad.vertices.map(|vertex| self.target.points[vertex as usize]);
        let (triangle, twice_area) = (bad.edge / 3, (b - a).perp_dot(c - a));
        let sides = [a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)];
        let is_thin = self.limits.is_thin(twice_area, sides) && !self.is_in_sharp_corner(bad);
        let is_large = twice_area > self.limits.twice_area;
        if !is_thin && !is_large {
            return Ok(());
        }
        // Both candidates are on the bisector of the shortest edge. The cap keeps products finite.
        let circumcentre_height = 0.5 * (a - c).dot(b - c) / orient(a, b, c);
        let cap = if is_thin { self.off_centre_height } else { f64::INFINITY }.min(1e20);
        let point = a.midpoint(b) + (b - a).perp() * circumcentre_height.min(cap);

        let attempt = match in_circle(a, b, c, point) > 0.0 {
            true => self.try_to_add(triangle, point, self.squared_lens_cosine)?,
            false => Attempt::Useless,
        };
        match attempt {
            Attempt::Added => Ok(()),
            Attempt::BarredBy(segment) if self.is_kept_whole(segment) => {
                if is_large {
                    self.add_centroid(triangle, corners)
                } else {
                    Ok(())
                }
            }
            Attempt::BarredBy(segment) if self.split_segment(segment)? => {
                if self.is_present(bad) {
                    self.queue.push(bad, sides[0])?;
                }
                Ok(())
            }
            _ if is_large => self.add_centroid(triangle, corners),
            _ => Err(Error::LengthTooSmall),
        }
    }

    fn is_kept_whole(&self, segment: u32) -> bool {
        self.criteria.keep_boundary && self.target.mesh.twins[segment as usize] == OPEN
    }

    #[cold]
    fn add_centroid(&mut self, triangle: u32, [a, b, c]: [DVec2; 3]) -> Result<(), Error> {
        let point = (a + b + c) / 3.0;
        let is_inside = [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| orient(p, q, point) > 0.0);
        if is_inside && matches!(self.try_to_add(triangle, point, f64::INFINITY)?, Attempt::Added) {
            Ok(())
        } else {
            Err(Error::LengthTooSmall)
        }
    }

    /// Adds `point`, which is in the circle of `triangle`, unless a segment bars it.
    #[inline]
    fn try_to_add(
        &mut self,
        triangle: u32,
        point: DVec2,
        squared_lens_cosine: f64,
    ) -> Result<Attempt, OutOfMemory> {
        // The point is in the circle of every triangle on the way, so this walk cannot go round.
        let holder = match self.target.mesh.walk(&self.target.points, triangle, point) {
            (holder, Place::Within) => holder,
            (_, Place::Boundary(segment)) => return Ok(Attempt::BarredBy(segment)),
            (_, Place::At(_)) => return Ok(Attempt::Useless),
        };
        let encroaches = |[a, b]: [DVec2; 2]| {
            let (u, v) = (a - point, b - point);
            let dot = u.dot(v);
            dot < 0.0 && dot * dot > squared_lens_cosine * u.length_squared() * v.length_squared()
        };
        if let Some(segment) = self.cavity.find(self.target, holder, point, encroaches)? {
            return Ok(Attempt::BarredBy(segment));
        }
        self.added.try_push(SteinerPoint::Inside(self.target.mesh.vertices(holder)))?;
        for &triangle in self.cavity.fill(self.target, point)? {
            self.limits.queue_if_bad(self.target, triangle, &mut self.queue)?;
        }
        Ok(Attempt::Added)
    }

    /// The edge of the unrefined mesh that `vertex` was added on, if it was.
    #[inline]
    fn segment_of(&self, vertex: u32) -> Option<[u32; 2]> {
        match self.added[vertex.checked_sub(self.first_added)? as usize] {
            SteinerPoint::OnSegment { segment, .. } => Some(segment),
            SteinerPoint::Inside(_) => None,
        }
    }

    /// Splits the fixed or open `edge` at a new point, or failing that at a vertex that is within
    /// rounding of it. Returns false if there is neither.
    fn split_segment(&mut self, edge: u32) -> Result<bool, OutOfMemory> {
        let (piece, [a, b]) = (self.target.mesh.ends(edge), self.target.end_points(edge));
        // Measured from an original vertex, splits are at powers of two. The two sides of a sharp
        // corner are then split at equal distances, and stop encroaching on each other.
        let on_shell = |from: DVec2, to: DVec2| {
            let length = from.distance(to);
            let radius = f64::from_bits((length / 1.5).to_bits() & f64::INFINITY.to_bits());
            from + (to - from) * (radius / length)
        };
        let (segment, ideal) = match piece.map(|end| self.segment_of(end)) {
            [None, None] => (piece, a.midpoint(b)),
            [None, Some(segment)] => (segment, on_shell(a, b)),
            [Some(segment), None] => (segment, on_shell(b, a)),
            [Some(segment), Some(_)] => (segment, a.midpoint(b)),
        };
        // Beside a sliver the rounded point may be past its apex, and one a few ulps away is not.
        let ulp = (b - a).perp().normalize() * (a.abs().max(b.abs()).max_element() * f64::EPSILON);
        let nudges = (0..=MOST_ULPS.ilog2()).flat_map(|power| [1 << power, -1 << power]);
        let mut candidates =
            [0].into_iter().chain(nudges).map(|ulps| ideal + ulp * f64::from(ulps));
        self.changed.clear();
        let changed = |triangle| self.changed.try_push(triangle);
        if let Some(point) = candidates.find(|&point| self.target.can_split(edge, point)) {
            self.added.try_push(SteinerPoint::OnSegment { piece, segment })?;
            self.target.split_edge(edge, point, changed)?;
        } else if let Some(base) =
            base_of_sliver(self.target, edge, f64::from(MOST_ULPS) * ulp.length())
        {
            self.target.bend_through_apex(base, changed)?;
        } else {
            return Ok(false);
        }
        for &triangle in &self.changed {
            self.limits.queue_if_bad(self.target, triangle, &mut self.queue)?;
        }
        Ok(true)
    }

    /// Whether the triangle is thin because two segments meet at a small angle, which no point mends.
    #[inline]
    fn is_in_sharp_corner(&self, BadTriangle { edge, vertices }: BadTriangle) -> bool {
        let Constrained { mesh, points, .. } = &*self.target;
        if mesh.free_twin(next(edge)).is_none() && mesh.free_twin(previous(edge)).is_none() {
            return true;
        }
        let Some(one) = self.segment_of(vertices[0]) else { return false };
        let Some(other) = self.segment_of(vertices[1]) else { return false };
        let ([a, b, c], at) =
            (vertices.map(|vertex| points[vertex as usize]), |end| points[end as usize]);
        // Tips that only rounding parts count as one.
        let reach = self.limits.squared_resolution / 1e6;
        let is_shared =
            |&tip: &DVec2| other.iter().any(|&end| tip.distance_squared(at(end)) <= reach);
        let Some(tip) = one.map(at).into_iter().find(is_shared).filter(|_| one != other) else {
            return false;
        };
        let (u, v) = (a - tip, b - tip);
        let is_on_one_shell = (u.length_squared() / v.length_squared() - 1.0).abs() < 2e-3;
        // The margins keep rounding from passing a corner of just 60°, or an angle of just under half.
        let lengths = u.length() * v.length();
        let corner_sine = u.perp_dot(v).abs() / lengths;
        let (p, q) = (a - c, b - c);
        let doubled_angle_sine =
            2.0 * p.perp_dot(q) * p.dot(q) / (p.length_squared() * q.length_squared());
        is_on_one_shell && u.dot(v) > 0.5001 * lengths && doubled_angle_sine > 1.001 * corner_sine
    }
}
