//! The outlines of regions made of a world's triangles.

use hashbrown::HashSet;

use super::closed_mesh::World;
use super::error::Error;
use crate::base::memory::OutOfMemory;
use crate::mesh::loops::Loops;

impl World {
    /// The loops that part `triangles`, in any order and with any repeats, from the rest.
    ///
    /// The edges are the region's own, so it is on their right: they run clockwise round an island
    /// and the other way round a lake. Triangles that meet only at a vertex are not joined there.
    /// A loop goes on across the seam, where its edges meet once their ends are welded.
    pub fn outline(&self, triangles: &[u32]) -> Result<Loops, Error> {
        // Hashing keeps the cost in proportion to the region, however large the world is.
        let mut members = HashSet::new();
        let most = triangles.len().min(self.triangles().len());
        members.try_reserve(most).map_err(OutOfMemory::from)?;
        for &triangle in triangles {
            self.check_triangle(triangle)?;
            members.insert(triangle);
        }
        let inner_twin = |edge: u32| {
            Some(self.twins()[edge as usize]).filter(|twin| members.contains(&(twin / 3)))
        };
        let mut visited = HashSet::new();
        let visit = |edge| {
            visited.try_reserve(1)?;
            Ok(visited.insert(edge))
        };
        Ok(Loops::trace(triangles.iter().copied(), inner_twin, visit)?)
    }
}
