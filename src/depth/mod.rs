//! The order in which to paint triangles, so that nearer ones cover those behind them.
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
mod exact;

pub use exact::exactly;

use crate::base::memory::OutOfMemory;

/// Why triangles could not be ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The list is past the limit.
    #[error("there are 2^30 triangles or more")]
    TooMany,
    /// The memory to work in is not there.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}
