//! The order in which to paint triangles, so that nearer ones cover those behind them.
//!
//! [`paint_order`] takes polygons, lines and dots, in f64, and returns the pieces to paint:
//!
//! ```
//! use trireme::depth::{self, DVec3, View};
//! use trireme::triangulate::{Options, Polygons};
//!
//! // A floor, and a line that passes through it.
//! let points = [[0., 0., 0.], [4., 0., 0.], [0., 4., 0.], [1., 1., -1.], [1., 1., 1.]];
//! let polygons = Polygons::new(None, &[3, 2], None)?;
//! let view = View { eye: None, forward: DVec3::new(1., 2., -3.) };
//! let painted = depth::paint_order(points[..].into(), polygons, &Options::default(), &view)?;
//!
//! // The line's lower half, the floor, and then its upper half.
//! assert_eq!(painted.sources(), [1, 0, 1]);
//! assert_eq!(painted.triangles()[2], [5, 4, 4]);
//! # Ok::<(), depth::Error>(())
//! ```
//!
//! [`exactly`] does the same for f32 triangles in a list of fixed capacity, and [`distance`] has the
//! cheaper orders that cut nothing:
//!
//! ```
//! use glam::vec3;
//! use trireme::depth::camera::{Camera, Conventions, Pose};
//! use trireme::surfaces::{Triangle, TriangleList};
//! use trireme::{depth, threads::Threads};
//!
//! let (midpoint, target, above) = (vec3(3., 2., 9.), vec3(0., 0., 0.), vec3(0., 1., 0.));
//! let pose = Pose { midpoint, target, above, eye_offset: 0.0 };
//! let camera = Camera::new(&pose, Conventions::default());
//!
//! // Two triangles that pass through each other, in a list with room for more.
//! let (mut records, mut order) = ([Triangle::default(); 8], [0; 8]);
//! let mut list = TriangleList::new(&mut records, 0);
//! list.push([vec3(-2., -2., 0.), vec3(2., -2., 0.), vec3(0., 2., 0.)], 1.);
//! list.push([vec3(0., 0., -1.), vec3(0., 1., 1.), vec3(0., -1., 1.)], 2.);
//! depth::exactly(&mut list, &camera, &mut order, Threads::ONE)?;
//!
//! // The tip of the second, then the first, then the rest of the second.
//! let triangles = list.triangles();
//! let painted = order[..triangles.len()].iter().map(|&index| triangles[index as usize].style);
//! assert_eq!(painted.collect::<Vec<_>>(), [2., 1., 2., 2.]);
//! # Ok::<(), depth::Error>(())
//! ```

pub mod camera;
pub mod distance;
mod error;
mod exact;
mod height_field;
mod list;
mod painting;

pub use error::Error;
pub use glam::DVec3;
pub use list::{exactly, exactly_or_within};
pub use painting::{View, paint_order};
