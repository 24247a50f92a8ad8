//! One flat polygon as a surface to refine, in the coordinates of its outline.

use glam::DVec3;

use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::plane::Plane;
use crate::geometry::predicates::in_circle;
use crate::mesh::TriangleMesh;
use crate::mesh::delaunay::flip::{encircles, quad};
use crate::refine::Surface;
use crate::triangulate::outline::Outline;
use crate::triangulate::{Parents, Triangulation};

/// A polygon that shares no edge. If it is `LEVEL`, it lies in an axis plane and needs no heights.
pub struct SeparatePolygon<'a, const LEVEL: bool> {
    /// It gets the new points, in its own coordinates.
    pub outline: &'a mut Outline,
    /// The dropped coordinate of each point.
    pub heights: &'a mut Vec<f64>,
    /// It gets the new points, in space.
    pub output: &'a mut Triangulation,
}

impl<const LEVEL: bool> Surface for SeparatePolygon<'_, LEVEL> {
    #[inline(always)]
    fn position(&self, vertex: u32) -> DVec3 {
        self.outline.points[vertex as usize].extend(if LEVEL {
            0.0
        } else {
            self.heights[vertex as usize]
        })
    }

    #[inline(always)]
    fn squared_distance(&self, a: u32, b: u32) -> f64 {
        let offset = self.position(a) - self.position(b);
        if LEVEL { offset.truncate().length_squared() } else { offset.length_squared() }
    }

    #[inline(always)]
    fn plane(&self, _: &TriangleMesh, _: u32) -> Plane {
        Plane::XY
    }

    #[inline(always)]
    fn add_midpoint(
        &mut self,
        _: &TriangleMesh,
        position: DVec3,
        ends: [u32; 2],
        _: &[u32],
    ) -> Result<u32, OutOfMemory> {
        let Outline { points, vertices, plane, height, .. } = self.outline;
        let [a, b] = ends.map(|end| vertices[end as usize]);
        let lifted = plane.lift(position.truncate(), height.unwrap_or(position.z));
        vertices.try_push(self.output.add_point(lifted, Parents::between(a, b, 0.5))?)?;
        if !LEVEL {
            self.heights.try_push(position.z)?;
        }
        points.try_push(position.truncate())?;
        Ok(points.len() as u32 - 1)
    }

    #[inline(always)]
    fn wants_flip(
        &mut self,
        mesh: &TriangleMesh,
        edge: u32,
        twin: u32,
    ) -> Result<bool, OutOfMemory> {
        let [a, b, c, d] = quad(mesh, edge, twin).map(|corner| self.outline.points[corner]);
        Ok(if LEVEL {
            in_circle(a, b, c, d) > 0.0
        } else {
            encircles([a, b, c, d], self.outline.plane.slope())
        })
    }
}
