//! Triangles made from fields, paths and markers, and cut by planes.
//!
//! Each routine adds to a [`TriangleList`] of fixed capacity, and drops what does not fit.
//!
//! ```
//! use trireme::surfaces::{self, Axis, Triangle, TriangleList};
//!
//! let mut records = [Triangle::default(); 16];
//! let mut list = TriangleList::new(&mut records, 0);
//! let (u, v, heights) = ([0.0, 1.0], [0.0, 1.0], [0.0, 0.0, 1.0, 1.0]);
//! surfaces::height_field(&mut list, [&u, &v], &heights, 2, 1.0)?;
//! assert_eq!(list.triangles().len(), 2);
//!
//! surfaces::cut(&mut list, Axis::W, 0.5);
//! assert_eq!(list.triangles().len(), 6);
//! # Ok::<(), surfaces::Error>(())
//! ```

mod cases;
mod cut;
mod height_field;
mod isosurface;
mod marker;
mod solids;
mod trail;

pub use crate::triangle_list::{Triangle, TriangleList};
pub use cut::{Axis, cut};
pub use glam::Vec3;
pub use height_field::{height_field, height_field_in_parallel};
pub use isosurface::{Field, isosurface};
pub use marker::{Bounds, Marker, marker};
pub use solids::Solid;
pub use trail::trail;

/// Why nothing was added to a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An array has fewer items, or shorter rows, than its grid needs.
    #[error("an array's dimensions are less than its grid's")]
    ShortArray,
    /// The thing named is NaN or infinite.
    #[error("{0} is not finite")]
    NotFinite(&'static str),
    /// A path's markers are so close together that trying them all would take too long.
    #[error(
        "over {} markers near the box add nothing: the spacing is too small",
        trail::MOST_CLIPPED_AWAY
    )]
    TooManyMarkers,
    /// There is no memory for scratch work.
    #[error(transparent)]
    OutOfMemory(#[from] crate::base::memory::OutOfMemory),
}
