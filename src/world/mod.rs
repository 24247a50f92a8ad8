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

mod closed_mesh;
mod error;
mod globe;
mod hints;
mod limits;
mod locate;
mod locator;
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

pub use self::closed_mesh::World;
pub use self::error::{Error, check_count};
pub use self::limits::{MAX_POINTS, MAX_SEAM_POINTS, WELD_ANGLE};
pub use self::locator::NOWHERE;
pub use self::projection::{from_longitude_latitude, is_in_oval, to_longitude_latitude, to_sphere};
pub use self::random::random_points;
pub use self::sphere_mesh::SphereMesh;
pub use crate::mesh::loops::Loops;
