//! The result of a triangulation.

use glam::DVec3;

use super::Points;
use super::polygons::PolygonIter;
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::plane::Plane;

/// What a new point is the weighted sum of: two vertices on a split edge, three inside a triangle, four
/// at a crossing.
///
/// Parents have lower indices than their child but may be new themselves, so interpolate in
/// order. Unused places repeat a parent with weight 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Parents {
    /// The parents' indices.
    pub vertices: [u32; 4],
    /// Their weights, which add up to 1.
    pub weights: [f64; 4],
}

impl Parents {
    /// The parents of the point that is `part` of the way from `a` to `b`.
    #[inline]
    pub(crate) fn between(a: u32, b: u32, part: f64) -> Self {
        Self { vertices: [a, b, a, a], weights: [1.0 - part, part, 0.0, 0.0] }
    }
}

/// A vertex that one polygon has put on one of its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cut {
    /// The edge's ends, the lower first.
    pub edge: [u32; 2],
    pub vertex: u32,
    pub polygon: u32,
}

impl Cut {
    pub fn new([a, b]: [u32; 2], vertex: u32, polygon: u32) -> Self {
        Self { edge: [a.min(b), a.max(b)], vertex, polygon }
    }
}

/// Triangles, with the points that were added for them. Reuse one to avoid allocation.
#[derive(Clone, Debug, Default)]
pub struct Triangulation {
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) sources: Vec<u32>,
    pub(crate) points: Vec<DVec3>,
    pub(crate) parents: Vec<Parents>,
    /// Only meshing sets these.
    pub(crate) source_edges: Option<Vec<u32>>,
    /// The index of `points[0]`.
    pub(crate) first_point: u32,
    pub(crate) keeps_parents: bool,
    /// Whether `sources` is left empty, as all triangles come from polygon 0.
    pub(crate) omits_sources: bool,
    /// For the steps that work across polygons: the plane of each, or `None` if it is bent; and
    /// where their edges were cut.
    pub(crate) planes: Vec<Option<Plane>>,
    pub(crate) cuts: Vec<Cut>,
}

impl_heap_size!(
    Triangulation: triangles, sources, points, parents, source_edges, planes, cuts;
    first_point, keeps_parents, omits_sources
);

impl Triangulation {
    /// The vertices of each triangle. The caller's points keep their indices; new ones follow.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The polygon that each triangle came from.
    pub fn sources(&self) -> &[u32] {
        &self.sources
    }

    /// For each directed edge, the input edge that it lies on, or else [`NO_EDGE`](super::NO_EDGE).
    /// `None` unless [`mesh`](crate::meshing::mesh) made this result.
    pub fn source_edges(&self) -> Option<&[u32]> {
        self.source_edges.as_deref()
    }

    /// The points that were added.
    pub fn new_points(&self) -> &[DVec3] {
        &self.points
    }

    /// The parents of each new point, if [`Options::parents`](super::Options::parents) was set.
    pub fn parents(&self) -> &[Parents] {
        &self.parents
    }

    #[inline]
    pub(crate) fn reset(&mut self, first_point: u32, keeps_parents: bool) {
        self.discard_triangles();
        self.points.clear();
        self.parents.clear();
        (self.source_edges, self.omits_sources) = (None, false);
        (self.first_point, self.keeps_parents) = (first_point, keeps_parents);
    }

    /// Forgets all but the new points.
    #[inline]
    pub(crate) fn discard_triangles(&mut self) {
        self.triangles.clear();
        self.sources.clear();
        self.planes.clear();
        self.cuts.clear();
    }

    /// Makes room for the triangles of `polygons`, if they are simple, with some to spare for the ways
    /// that reserve more than they use. Growing later would copy the array into fresh pages.
    pub(crate) fn reserve_for(&mut self, polygons: &PolygonIter) -> Result<(), OutOfMemory> {
        let count = polygons.triangles_if_simple();
        let room = count + count / 16 + 256;
        self.triangles.try_reserve(room)?;
        Ok(self.sources.try_reserve(room)?)
    }

    /// The index that the next new point will get.
    #[inline]
    pub(crate) fn next_point(&self) -> u32 {
        self.first_point + self.points.len() as u32
    }

    /// Where `vertex` is, whether it is among the `known` points or newer.
    pub(crate) fn position(&self, known: Points, vertex: u32) -> DVec3 {
        if (vertex as usize) < known.count() {
            known.get(vertex)
        } else {
            self.points[(vertex - self.first_point) as usize]
        }
    }

    /// The caller's points, and then the new ones.
    pub(crate) fn all_points(&self, given: Points) -> Result<Vec<DVec3>, OutOfMemory> {
        let mut all = memory::with_capacity(self.next_point() as usize)?;
        given.append_to(&mut all);
        all.extend_from_slice(&self.points);
        Ok(all)
    }

    #[inline]
    pub(crate) fn add_point(&mut self, point: DVec3, parents: Parents) -> Result<u32, OutOfMemory> {
        if self.keeps_parents {
            self.parents.try_push(parents)?;
        }
        self.points.try_push(point)?;
        Ok(self.next_point() - 1)
    }

    /// Makes `polygon` the source of the triangles that have none yet.
    #[inline(always)]
    pub(crate) fn credit(&mut self, polygon: u32) -> Result<(), OutOfMemory> {
        if self.omits_sources {
            return Ok(());
        }
        self.sources.try_pad(polygon, self.triangles.len() - self.sources.len())
    }

    /// Appends the result of later polygons, moving its new points up past ours.
    pub(crate) fn append(&mut self, later: &Self) -> Result<(), OutOfMemory> {
        let shift = self.next_point() - later.first_point;
        let moved = |vertex: u32| if vertex >= later.first_point { vertex + shift } else { vertex };
        self.triangles.try_extend(later.triangles.iter().map(|corners| corners.map(moved)))?;
        self.sources.try_extend(later.sources.iter().copied())?;
        self.points.try_extend(later.points.iter().copied())?;
        let parents = later.parents.iter();
        self.parents
            .try_extend(parents.map(|p| Parents { vertices: p.vertices.map(moved), ..*p }))?;
        self.planes.try_extend(later.planes.iter().copied())?;
        self.cuts.try_extend(later.cuts.iter().map(|cut| Cut { vertex: moved(cut.vertex), ..*cut }))
    }
}
