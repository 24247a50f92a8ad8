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

mod bent;
mod connectivity;
mod crossings;
mod edge_lanes;
mod error;
mod fill;
mod flat;
mod flatness;
mod general_sweep;
pub(crate) mod input;
mod job;
mod lobes;
mod monotone_sweep;
mod options;
mod outline;
pub(crate) mod output;
mod parallel;
mod pipeline;
pub(crate) mod points;
mod polygons;
mod quad;
mod refinement;
pub(crate) mod repeated_edges;
pub(crate) mod reverse;
mod small;
mod subdivide;
mod sweep;
mod tessellator;
mod worker;

pub use self::connectivity::NO_EDGE;
pub use self::error::Error;
pub use self::fill::FillRule;
pub use self::options::{Method, Options, Swapping};
pub use self::output::{Parents, Triangulation};
pub use self::pipeline::Triangulator;
pub use self::points::{Format, Points};
pub use self::polygons::{Corners, Polygon, PolygonIter, Polygons, total};
pub use self::tessellator::Tessellator;
pub use crate::mesh::loops::Loops;

/// The most vertices, corners, loops or polygons in one request.
pub const MAX_COUNT: usize = 3 * MAX_TRIANGLES as usize;

/// The most triangles in one result, whatever [`Options::triangle_limit`] says.
pub const MAX_TRIANGLES: u32 = 700_000_000;
