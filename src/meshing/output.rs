//! Turns the finished mesh into a result: the caller's indices, and new points with their parents.
//!
//! A new point's *parents* are the vertices that it is interpolated from, with their weights. The
//! *frame* is the four helper vertices that enclose the input; they are not in the result.

use glam::DVec2;

use super::edges::{CrossedSpans, FRAME};
use super::spans::Spans;
use super::view::PlaneProjection;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::area::exact_area;
use crate::mesh::delaunay::constraint::Constrained;
use crate::mesh::{FIXED, TriangleMesh};
use crate::refine::quality::SteinerPoint;
use crate::triangulate::{NO_EDGE, Parents, Points, Triangulation};

/// The result for a `mesh` of `points` that has no input edges. `indices` has each vertex's index.
pub(super) fn unconstrained(
    mut mesh: TriangleMesh,
    indices: &[u32],
    points: Points,
) -> Result<Triangulation, OutOfMemory> {
    let mut result = Triangulation::default();
    result.reset(points.count() as u32, true);
    mesh.twins.fill(NO_EDGE);
    set_triangles(&mut result, mesh.corners, indices, mesh.twins)?;
    Ok(result)
}

fn set_triangles(
    result: &mut Triangulation,
    mut corners: Vec<u32>,
    indices: &[u32],
    mut source_edges: Vec<u32>,
) -> Result<(), OutOfMemory> {
    // A small region in a large cloud of points must not keep the memory of the whole cloud's mesh.
    for array in [&mut corners, &mut source_edges] {
        if array.capacity() > 2 * array.len() {
            *array = memory::copied(array)?;
        }
    }
    corners.iter_mut().for_each(|vertex| *vertex = indices[*vertex as usize]);
    // The cast needs a capacity of whole triangles, which is how vectors grow but is not promised.
    result.triangles = bytemuck::try_cast_vec(corners)
        .or_else(|(_, corners)| memory::copied(corners.as_chunks().0))?;
    result.sources = memory::zeroed(result.triangles.len())?;
    result.source_edges = Some(source_edges);
    Ok(())
}

/// A result in the making, for a mesh that may have new points.
pub(super) struct ResultBuilder<'a> {
    points: Points<'a>,
    view: &'a PlaneProjection,
    constrained: Constrained,
    /// The index in the result of each vertex that has been dealt with.
    indices: Vec<u32>,
    result: Triangulation,
}

impl<'a> ResultBuilder<'a> {
    /// `indices` has the index of each vertex that is one of `points`.
    pub fn new(
        points: Points<'a>,
        view: &'a PlaneProjection,
        constrained: Constrained,
        indices: Vec<u32>,
    ) -> Self {
        let mut result = Triangulation::default();
        result.reset(points.count() as u32, true);
        Self { points, view, constrained, indices, result }
    }

    /// After the input and the frame, the mesh's vertices are the `crossings` and then those `added`.
    pub fn finish(
        mut self,
        spans: &Spans,
        crossings: &[CrossedSpans],
        added: &[SteinerPoint],
    ) -> Result<Triangulation, OutOfMemory> {
        let count = crossings.len() + added.len();
        self.indices.try_reserve(FRAME + count)?;
        self.indices.try_pad(0, FRAME)?;
        self.result.points.try_reserve_exact(count)?;
        self.result.parents.try_reserve_exact(count)?;
        if !crossings.is_empty() {
            self.add_crossings(crossings)?;
        }
        for &point in added {
            let parents = match point {
                SteinerPoint::Inside(corners) => self.in_triangle(corners),
                SteinerPoint::OnSegment { piece, .. } => {
                    Parents::between(piece[0], piece[1], self.share_along(piece))
                }
            };
            self.add_point(parents)?;
        }
        let Constrained { mut mesh, labels, .. } = self.constrained;
        for (link, label) in mesh.twins.iter_mut().zip(labels) {
            *link = if *link & FIXED == 0 { NO_EDGE } else { spans.source(label) };
        }
        set_triangles(&mut self.result, mesh.corners, &self.indices, mesh.twins)?;
        Ok(self.result)
    }

    /// Adds those of `crossings` that are in the region.
    fn add_crossings(&mut self, crossings: &[CrossedSpans]) -> Result<(), OutOfMemory> {
        let mut is_used = memory::zeroed(self.constrained.points.len())?;
        self.constrained.mesh.corners.iter().for_each(|&vertex| is_used[vertex as usize] = true);
        for &ends @ [[a, b], [c, d]] in crossings {
            if is_used[self.indices.len()] {
                let [one, other] = ends.map(|ends| self.share_along(ends));
                let weights = [1.0 - one, one, 1.0 - other, other].map(|weight| weight / 2.0);
                self.add_point(Parents { vertices: [a, b, c, d], weights })?;
            } else {
                self.indices.try_push(0)?;
            }
        }
        Ok(())
    }

    /// The 2-D position of the current vertex: the first that has no index in the result yet.
    fn current_position(&self) -> DVec2 {
        self.constrained.points[self.indices.len()]
    }

    /// How far the current vertex is along an edge, from 0 to 1.
    fn share_along(&self, ends: [u32; 2]) -> f64 {
        let [a, b] = ends.map(|end| self.constrained.points[end as usize]);
        ((b - a).dot(self.current_position() - a) / a.distance_squared(b)).clamp(0.0, 1.0)
    }

    /// The current vertex as a weighted sum of the `corners` of a triangle that holds it.
    #[inline]
    fn in_triangle(&self, corners: [u32; 3]) -> Parents {
        let position = self.current_position();
        let [a, b, c] = corners.map(|corner| self.constrained.points[corner as usize]);
        let (p, q, r) = (a - position, b - position, c - position);
        let mut areas = [q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)].map(|area| area.max(0.0));
        // Rounded areas misplace the sum by about size³ / area roundoffs, which a needle makes large.
        let size = p.abs().max(q.abs()).max(r.abs()).max_element();
        let magnitude = size + position.abs().max_element();
        if size * size * size > 256.0 * magnitude * areas.iter().sum::<f64>() {
            areas = [[b, c, position], [c, a, position], [a, b, position]]
                .map(|part| exact_area(&part));
        }
        let share = 1.0 / areas.iter().sum::<f64>();
        Parents {
            vertices: [corners[0], corners[1], corners[2], corners[0]],
            weights: [areas[0] * share, areas[1] * share, areas[2] * share, 0.0],
        }
    }

    /// Adds the current vertex as a new point, whose `parents` are given as vertices of the mesh.
    #[inline]
    fn add_point(&mut self, mut parents: Parents) -> Result<(), OutOfMemory> {
        parents.vertices = parents.vertices.map(|vertex| self.indices[vertex as usize]);
        let heights = parents
            .vertices
            .map(|index| self.view.height(self.result.position(self.points, index)));
        // Measuring from one parent keeps level ground exactly level. Halves cannot overflow.
        let rise = |k: usize| parents.weights[k] * (0.5 * heights[k] - 0.5 * heights[0]);
        let height = 2.0 * (0.5 * heights[0] + (rise(1) + rise(2) + rise(3)));
        let index =
            self.result.add_point(self.view.lift(self.current_position(), height), parents)?;
        self.indices.try_push(index)
    }
}
