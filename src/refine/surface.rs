//! What refinement needs to know of the geometry under a mesh.

use glam::DVec3;

use crate::base::memory::OutOfMemory;
use crate::geometry::plane::Plane;
use crate::mesh::TriangleMesh;

/// The positions of a mesh's vertices, and whatever its owner records for each triangle.
pub trait Surface {
    /// Where `vertex` is.
    fn position(&self, vertex: u32) -> DVec3;

    /// The square of the distance between two vertices.
    #[inline]
    fn squared_distance(&self, a: u32, b: u32) -> f64 {
        self.position(a).distance_squared(self.position(b))
    }

    /// A plane in which `triangle` is counter-clockwise.
    fn plane(&self, mesh: &TriangleMesh, triangle: u32) -> Plane;

    /// The vertex at which other faces of the edge with these `ends` were split, if they are not
    /// linked to this one. See [`high_valence_edges`](super::high_valence_edges).
    #[inline]
    fn shared_midpoint(&self, _ends: [u32; 2]) -> Option<u32> {
        None
    }

    /// Adds a vertex at `position`, halfway along the edge with these `ends`, and returns it.
    ///
    /// `faces` are the half-edges that will be split there. Each appends one triangle to the mesh,
    /// in that order, straight after this call.
    fn add_midpoint(
        &mut self,
        mesh: &TriangleMesh,
        position: DVec3,
        ends: [u32; 2],
        faces: &[u32],
    ) -> Result<u32, OutOfMemory>;

    /// Whether to flip `edge`, whose opposed half-edge is `twin`. The refiner always acts on a yes,
    /// so the surface may update its own records here.
    fn wants_flip(
        &mut self,
        mesh: &TriangleMesh,
        edge: u32,
        twin: u32,
    ) -> Result<bool, OutOfMemory>;

    /// Notes that `triangle` now covers part of what `owner` did, so belongs to the same polygon.
    fn reassign(&mut self, _triangle: u32, _owner: u32) {}
}
