//! Closed triangle meshes of an oval world map, and of the globe that it shows.
//!
//! The oval has x in [-π, π] and y in [-π/2, π/2]. Its left and right rims are one seam, so every
//! triangle has three neighbours.
//!
//! ```
//! use trireme::threads::Threads;
//! use trireme::world::{World, random_points};
//!
//! let points: Vec<_> = random_points(7).take(1000).collect();
//! let world = World::on_sphere(&points)?;
//! assert_eq!(world.triangles().len(), 2 * 1000 - 4);
//!
//! let mut areas = vec![0.0; world.triangles().len()];
//! world.measure(Some(&mut areas), None, Threads::ONE)?;
//! assert!((areas.iter().sum::<f64>() - 4.0 * std::f64::consts::PI).abs() < 1e-12);
//! # Ok::<(), trireme::world::Error>(())
//! ```

mod globe;
mod hints;
mod locate;
mod map;
mod measure;
mod outline;
mod partition;
mod projection;
mod random;
mod region;
mod seam;
mod sites;
mod sphere_mesh;
mod weld;

use std::sync::OnceLock;

use glam::{DVec2, DVec3};

pub use self::locate::NOWHERE;
pub use self::projection::{from_longitude_latitude, is_in_oval, to_longitude_latitude, to_sphere};
pub use self::random::random_points;
pub use self::sphere_mesh::SphereMesh;
use crate::base::memory::OutOfMemory;
use crate::mesh::TriangleMesh;
pub use crate::mesh::loops::Loops;

/// The most points that a world may be made of.
pub const MAX_POINTS: usize = 100_000_000;

/// The most seam points that may be asked for.
pub const MAX_SEAM_POINTS: usize = 1_000_000;

/// Points of the globe that are within this many radians are one vertex.
pub const WELD_ANGLE: f64 = 1e-7;

/// Why a request was refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error("point {index} has a coordinate that is NaN")]
    NotANumber { index: usize },
    #[error("point {index} is outside the oval, at ({:?}, {:?})", point.x, point.y)]
    OutsideOval { index: usize, point: DVec2 },
    #[error("point {index} is not on the globe: longitude {:?}, latitude {:?}", place.x, place.y)]
    OffGlobe { index: usize, place: DVec2 },
    #[error("{count} points are too many: the limit is {MAX_POINTS}")]
    TooManyPoints { count: usize },
    #[error("{count} seam points are too many: the limit is {MAX_SEAM_POINTS}")]
    TooManySeamPoints { count: usize },
    #[error("too few points: the globe needs at least 4 distinct ones, and there are {distinct}")]
    TooFewPoints { distinct: usize },
    #[error("the points are all in one hemisphere, so their triangles cannot cover the globe")]
    OneHemisphere,
    #[error("points crowd the rim at ({:?}, {:?}) too closely to close the seam", point.x, point.y)]
    NoRoomAtSeam { point: DVec2 },
    #[error("there is no triangle {triangle}: the world has {count}")]
    NoSuchTriangle { triangle: u32, count: usize },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// What a mesh is Delaunay on.
#[derive(Clone, Debug)]
enum Domain {
    Map { outline: outline::MapOutline, seam: seam::Seam },
    Globe,
}

/// A closed mesh of clockwise triangles. Seen through [`welded`](Self::welded), it is a simple
/// triangulated sphere.
#[derive(Clone, Debug)]
pub struct World {
    points: Vec<DVec2>,
    welded: Vec<u32>,
    mesh: TriangleMesh,
    surface: Domain,
    map_locator: OnceLock<locate::Locator<DVec2>>,
    globe_locator: OnceLock<locate::Locator<DVec3>>,
}

/// Refuses a `count` of points that is past [`MAX_POINTS`].
pub fn check_count(count: usize) -> Result<(), Error> {
    if count > MAX_POINTS { Err(Error::TooManyPoints { count }) } else { Ok(()) }
}

impl World {
    /// The world of `mesh`, whose vertex `v` is `points[vertex_of[v]]`.
    fn new(
        points: Vec<DVec2>,
        welded: Vec<u32>,
        mut mesh: TriangleMesh,
        vertex_of: &[u32],
        surface: Domain,
    ) -> Self {
        mesh.corners.iter_mut().for_each(|vertex| *vertex = vertex_of[*vertex as usize]);
        debug_assert_eq!(mesh.check_welded_links(|vertex| welded[vertex as usize]), Ok(()));
        let (map_locator, globe_locator) = Default::default();
        Self { points, welded, mesh, surface, map_locator, globe_locator }
    }

    /// The Delaunay mesh of `points` on the flat map, inside an outline of the two poles and
    /// `seam_points` mirrored pairs; 0 picks a number that suits the points.
    ///
    /// More vertices are added where a point would be outside, or the mesh would not be simple.
    pub fn on_map(points: &[DVec2], seam_points: usize) -> Result<Self, Error> {
        check_count(points.len())?;
        if seam_points > MAX_SEAM_POINTS {
            return Err(Error::TooManySeamPoints { count: seam_points });
        }
        map::build(points, seam_points)
    }

    /// The Delaunay mesh of `points` on the globe: at least four, not all in one hemisphere.
    pub fn on_sphere(points: &[DVec2]) -> Result<Self, Error> {
        check_count(points.len())?;
        globe::build(points)
    }

    /// Where each vertex is on the map: the caller's points, and then any that were added.
    pub fn points(&self) -> &[DVec2] {
        &self.points
    }

    /// Where each vertex is on the unit sphere, as [`to_sphere`] gives it.
    pub fn positions(&self) -> Result<Vec<DVec3>, OutOfMemory> {
        projection::all_to_sphere(&self.points)
    }

    /// For each vertex, the lowest index of a vertex at the same place on the globe.
    pub fn welded(&self) -> &[u32] {
        &self.welded
    }

    /// The corners of each triangle. Directed edge `3t + k` runs from corner `k` to the next.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.mesh.corners.as_chunks().0
    }

    /// The opposed edge of each directed edge. The neighbour across edge `e` is triangle `twins[e]
    /// / 3`.
    pub fn twins(&self) -> &[u32] {
        &self.mesh.twins
    }

    fn check_triangle(&self, triangle: u32) -> Result<(), Error> {
        let count = self.mesh.triangle_count();
        ((triangle as usize) < count).then_some(()).ok_or(Error::NoSuchTriangle { triangle, count })
    }
}
