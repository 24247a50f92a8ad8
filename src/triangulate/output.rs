//! The result of a triangulation.

use std::ops::Range;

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
    /// Where the triangles of each polygon end, until [`Triangulation::list_sources`] turns that into
    /// `sources`. It takes less room, and is all that a primitive keeps.
    pub(crate) ends: Vec<u32>,
    pub(crate) points: Vec<DVec3>,
    pub(crate) parents: Vec<Parents>,
    /// Only meshing sets these.
    pub(crate) source_edges: Option<Vec<u32>>,
    /// The index of `points[0]`.
    pub(crate) first_point: u32,
    pub(crate) keeps_parents: bool,
    /// For the steps that work across polygons: the plane of each, or `None` if it is bent; and
    /// where their edges were cut.
    pub(crate) planes: Vec<Option<Plane>>,
    pub(crate) cuts: Vec<Cut>,
}

impl_heap_size!(
    Triangulation: triangles, sources, ends, points, parents, source_edges, planes, cuts;
    first_point, keeps_parents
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
        self.source_edges = None;
        (self.first_point, self.keeps_parents) = (first_point, keeps_parents);
    }

    /// Forgets all but the new points.
    #[inline]
    pub(crate) fn discard_triangles(&mut self) {
        self.triangles.clear();
        self.sources.clear();
        self.ends.clear();
        self.planes.clear();
        self.cuts.clear();
    }

    /// Makes room for the triangles of `polygons`, if they are simple, with some to spare for the ways
    /// that reserve more than they use. Growing later would copy the array into fresh pages.
    pub(crate) fn reserve_for(&mut self, polygons: &PolygonIter) -> Result<(), OutOfMemory> {
        let count = polygons.triangles_if_simple();
        self.triangles.try_reserve(count + count / 16 + 256)?;
        Ok(self.ends.try_reserve(polygons.len())?)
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

    /// Notes that the next polygon's triangles are complete.
    #[inline(always)]
    pub(crate) fn end_polygon(&mut self) -> Result<(), OutOfMemory> {
        self.ends.try_push(self.triangles.len() as u32)
    }

    /// Where the triangles of `polygon` are, while `ends` says so.
    pub(crate) fn range_of(&self, polygon: usize) -> Range<usize> {
        let start = polygon.checked_sub(1).map_or(0, |earlier| self.ends[earlier]);
        start as usize..self.ends[polygon] as usize
    }

    /// Fills `sources`, unless that has been done.
    #[inline]
    pub(crate) fn list_sources(&mut self) -> Result<(), OutOfMemory> {
        list_sources(&mut self.ends, &mut self.sources)
    }

    /// Appends the result of later polygons, moving its new points up past ours.
    pub(crate) fn append(&mut self, later: &Self) -> Result<(), OutOfMemory> {
        let shift = self.next_point() - later.first_point;
        let moved = |vertex: u32| if vertex >= later.first_point { vertex + shift } else { vertex };
        self.ends.try_extend(later.ends.iter().map(|end| self.triangles.len() as u32 + end))?;
        self.triangles.try_extend(later.triangles.iter().map(|corners| corners.map(moved)))?;
        self.points.try_extend(later.points.iter().copied())?;
        let parents = later.parents.iter();
        self.parents
            .try_extend(parents.map(|p| Parents { vertices: p.vertices.map(moved), ..*p }))?;
        self.planes.try_extend(later.planes.iter().copied())?;
        self.cuts.try_extend(later.cuts.iter().map(|cut| Cut { vertex: moved(cut.vertex), ..*cut }))
    }
}

/// Replaces `ends`, which are where each polygon's triangles end, by the polygon of each triangle in
/// `sources`. Does nothing if there are no `ends`.
pub fn list_sources(ends: &mut Vec<u32>, sources: &mut Vec<u32>) -> Result<(), OutOfMemory> {
    /// Polygons differ in size, so it is quicker to write too many than to branch on how many.
    const AT_ONCE: usize = 16;
    let Some(&count) = ends.last() else { return Ok(()) };
    sources.try_refill(0, count as usize + AT_ONCE)?;
    for (pair, polygon) in ends.windows(2).zip(1..) {
        let mut start = pair[0] as usize;
        while start < pair[1] as usize {
            sources[start..][..AT_ONCE].fill(polygon);
            start += AT_ONCE;
        }
    }
    sources.truncate(count as usize);
    ends.clear();
    Ok(())
}
