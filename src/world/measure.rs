//! The areas of a world's triangles and the lengths of its edges, on the map or on the unit sphere.

use glam::{DVec2, DVec3};

use super::closed_mesh::{Domain, World};
use super::projection::all_to_sphere;
use crate::base::memory::OutOfMemory;
use crate::base::threads::Threads;
use crate::mesh::site::Site;

/// The triangles that a thread takes at a time.
const SHARE: usize = 1 << 15;

/// A point of a surface on which triangles can be measured.
trait Metric: Site + Sync {
    fn area(corners: [Self; 3]) -> f64;
    fn length_to(self, other: Self) -> f64;
}

impl Metric for DVec2 {
    fn area([a, b, c]: [Self; 3]) -> f64 {
        0.5 * c.side(b, a)
    }

    fn length_to(self, other: Self) -> f64 {
        self.distance(other)
    }
}

impl Metric for DVec3 {
    fn area([a, b, c]: [Self; 3]) -> f64 {
        // Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle" (1983).
        let whole = |a: Self, b: Self, c: Self| twice_angle(c.side(a, b), (a + b).dot(a + c));
        // The formula nears 0 / 0 when the ends of an edge are almost antipodes, so such an edge is
        // halved.
        match [(a, b, c), (b, c, a), (c, a, b)].into_iter().find(|(a, b, _)| a.dot(*b) < -0.99) {
            Some((a, b, c)) => {
                let middle = (a + b).normalize();
                whole(a, middle, c) + whole(middle, b, c)
            }
            None => whole(a, b, c),
        }
    }

    fn length_to(self, other: Self) -> f64 {
        twice_angle(self.distance(other), (self + other).length())
    }
}

/// Twice the angle of a slope whose `rise` is positive.
fn twice_angle(rise: f64, run: f64) -> f64 {
    2.0 * libm::atan2(rise, run)
}

impl World {
    /// Writes each triangle's area and its edges' lengths, on the surface that the mesh was made on.
    ///
    /// # Panics
    /// If a slice does not have an item for each triangle.
    pub fn measure(
        &self,
        areas: Option<&mut [f64]>,
        lengths: Option<&mut [[f64; 3]]>,
        threads: Threads,
    ) -> Result<(), OutOfMemory> {
        match self.domain {
            Domain::Map { .. } => self.measure_on(self.points(), areas, lengths, threads),
            Domain::Globe { .. } => {
                self.measure_on(&all_to_sphere(self.points())?, areas, lengths, threads);
            }
        }
        Ok(())
    }

    fn measure_on<S: Metric>(
        &self,
        sites: &[S],
        areas: Option<&mut [f64]>,
        lengths: Option<&mut [[f64; 3]]>,
        threads: Threads,
    ) {
        if let Some(areas) = areas {
            self.fill(areas, sites, threads, S::area);
        }
        if let Some(lengths) = lengths {
            let sides = |[a, b, c]: [S; 3]| [a.length_to(b), b.length_to(c), c.length_to(a)];
            self.fill(lengths, sites, threads, sides);
        }
    }

    fn fill<S: Metric, T: Send>(
        &self,
        results: &mut [T],
        sites: &[S],
        threads: Threads,
        measure: impl Fn([S; 3]) -> T + Sync,
    ) {
        assert_eq!(results.len(), self.triangles().len());
        threads.map(results.chunks_mut(SHARE).zip(self.triangles().chunks(SHARE)), |share| {
            for (result, corners) in share.0.iter_mut().zip(share.1) {
                *result = measure(corners.map(|vertex| sites[vertex as usize]));
            }
        });
    }
}
