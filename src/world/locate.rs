//! The queries that say which triangle of a world holds a point. `locator` has the method.

use glam::DVec2;

use super::closed_mesh::{Domain, World};
use super::error::Error;
use super::locator::{Chart, Globe, Map, exit_edge, search};
use super::projection::{flushed, is_in_oval, to_sphere};
use super::sites::mirrored;
use crate::base::memory::OutOfMemory;
use crate::base::threads::Threads;

impl World {
    /// Writes the triangle that holds each of `points`, or [`NOWHERE`](super::NOWHERE) if it is
    /// outside the oval.
    ///
    /// A point between a map's outline and the ellipse gets the triangle beside it. The first call
    /// builds an index, after which a point takes about constant time, or logarithmic time among very
    /// thin triangles.
    ///
    /// # Panics
    /// If the two slices differ in length.
    pub fn locate(
        &self,
        points: &[DVec2],
        triangles: &mut [u32],
        threads: Threads,
    ) -> Result<(), OutOfMemory> {
        assert_eq!(points.len(), triangles.len());
        let mesh = (&self.mesh, self.points());
        match &self.domain {
            Domain::Map { outline, seam, locator } => {
                search(mesh, &Map(outline, seam), locator, points, triangles, threads)
            }
            Domain::Globe { locator } => search(mesh, &Globe, locator, points, triangles, threads),
        }
    }

    /// Whether `point` is in `triangle` or on its border.
    pub fn contains(&self, triangle: u32, point: DVec2) -> Result<bool, Error> {
        self.check_triangle(triangle)?;
        let corners = self.mesh.sites(self.points(), triangle);
        Ok(is_in_oval(point)
            && match &self.domain {
                Domain::Map { outline, seam, .. } => {
                    exit_edge(corners.map(flushed).map(mirrored), mirrored(flushed(point)))
                        .is_none()
                        || Map(outline, seam).beside(point) == Some(triangle)
                }
                Domain::Globe { .. } => {
                    exit_edge(corners.map(to_sphere), to_sphere(point)).is_none()
                }
            })
    }
}
