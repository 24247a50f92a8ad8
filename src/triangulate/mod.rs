//! Polygons to triangles: exact, for any loops in any plane, with Delaunay swaps and refinement.
//!
//! ```
//! use trireme::triangulate::{Options, Polygons, Swapping, Triangulation, Triangulator};
//!
//! // A square with a triangular hole.
//! let points = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0], [1.0, 1.0], [3.0, 1.0], [2.0, 3.0]];
//! let polygons = Polygons::new(None, &[4, 3], Some(&[2]))?;
//! let options = Options { swapping: Swapping::New, ..Options::default() };
//!
//! let mut result = Triangulation::default();
//! Triangulator::default().triangulate(points[..].into(), polygons, &options, &mut result)?;
//! assert_eq!(result.triangles().len(), 7);
//! # Ok::<(), trireme::triangulate::Error>(())
//! ```

mod attributes;
mod delaunay;
mod ears;
mod error;
mod holed;
mod lone_loop;
mod options;
mod outline;
mod output;
mod plan;
mod points;
mod polygons;
mod primitive;
mod rebuild;
mod refine;
mod strips;
mod subdivide;
mod sweep;
mod untangle;
mod worker;

pub use self::attributes::Attribute;
pub use self::error::Error;
pub use self::options::{FillRule, Method, Options, Swapping};
pub use self::output::{Parents, Triangulation};
pub use self::plan::Triangulator;
pub use self::points::{Format, Points};
pub use self::polygons::{Corners, Polygon, PolygonIter, Polygons, total};
pub use self::primitive::Primitive;

/// The most vertices, corners, loops or polygons in one request.
pub const MAX_COUNT: usize = 3 * MAX_TRIANGLES as usize;

/// The most triangles in one result, whatever [`Options::triangle_limit`] says.
pub const MAX_TRIANGLES: u32 = 700_000_000;
