//! The finished mesh of a world, and its arrays. Other files make it and query it.

use std::sync::OnceLock;

use glam::{DVec2, DVec3};

use super::error::Error;
use super::locator::Locator;
use super::outline::MapOutline;
use super::projection::all_to_sphere;
use super::seam::Seam;
use crate::base::memory::OutOfMemory;
use crate::mesh::TriangleMesh;

/// What a mesh is Delaunay on, with the index that the first search of it builds.
#[derive(Clone, Debug)]
pub(super) enum Domain {
    Map { outline: MapOutline, seam: Seam, locator: OnceLock<Locator<DVec2>> },
    Globe { locator: OnceLock<Locator<DVec3>> },
}

/// A closed mesh of clockwise triangles. Seen through [`welded`](Self::welded), it is a simple
/// triangulated sphere.
#[derive(Clone, Debug)]
pub struct World {
    points: Vec<DVec2>,
    welded: Vec<u32>,
    /// The triangles, joined across the seam too.
    pub(super) mesh: TriangleMesh,
    /// The surface that they are Delaunay on.
    pub(super) domain: Domain,
}

impl World {
    /// The world of `mesh`, whose vertex `v` is `points[vertex_of[v]]`.
    pub(super) fn new(
        points: Vec<DVec2>,
        welded: Vec<u32>,
        mut mesh: TriangleMesh,
        vertex_of: &[u32],
        domain: Domain,
    ) -> Self {
        mesh.corners.iter_mut().for_each(|vertex| *vertex = vertex_of[*vertex as usize]);
        debug_assert_eq!(mesh.check_welded_links(|vertex| welded[vertex as usize]), Ok(()));
        Self { points, welded, mesh, domain }
    }

    /// Where each vertex is on the map: the caller's points, and then any that were added.
    pub fn points(&self) -> &[DVec2] {
        &self.points
    }

    /// Where each vertex is on the unit sphere, as [`to_sphere`](super::to_sphere) gives it.
    pub fn positions(&self) -> Result<Vec<DVec3>, OutOfMemory> {
        all_to_sphere(&self.points)
    }

    /// For each vertex, the lowest index of a vertex at the same place on the globe.
    pub fn welded(&self) -> &[u32] {
        &self.welded
    }

    /// The corners of each triangle. Directed edge `3t + k` runs from corner `k` to the next.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.mesh.corners.as_chunks().0
    }

    /// The opposed edge of each directed edge. The neighbour across edge `e` is triangle
    /// `twins[e] / 3`.
    pub fn twins(&self) -> &[u32] {
        &self.mesh.twins
    }

    pub(super) fn check_triangle(&self, triangle: u32) -> Result<(), Error> {
        let count = self.mesh.triangle_count();
        ((triangle as usize) < count).then_some(()).ok_or(Error::NoSuchTriangle { triangle, count })
    }
}
