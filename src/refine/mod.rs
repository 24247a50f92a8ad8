//! Refinement: adding vertices to a triangle mesh until its triangles are small enough.
//!
//! This layer knows a mesh's connectivity, and asks a [`Surface`] for its geometry. It knows nothing
//! of polygons, so it serves one flat face and a closed solid alike.

mod bisect;
pub mod high_valence_edges;
mod longest_edge;
pub mod quality;
mod quality_queue;
mod sliver;
pub mod stitch;
mod surface;
mod tournament;

use std::collections::TryReserveError;

pub use self::longest_edge::{LARGEST_AREA, Refiner, Scratch, Settings};
pub use self::surface::Surface;
use crate::base::memory::OutOfMemory;

/// Why refinement stopped. The mesh is then part refined, and only fit to be thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Error {
    /// There would be more than `limit` triangles.
    TriangleLimit {
        limit: u32,
    },
    /// An edge that is still too long has no representable point between its ends.
    LengthTooSmall,
    /// More triangles were asked of a mesh that has none to split.
    NoArea,
    OutOfMemory,
}

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// The ends of an edge, the lower first: a key that is the same for all of its faces.
#[inline]
pub fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

/// Whether `corners` are those of a triangle that refinement has not dropped.
#[inline]
pub fn is_kept([a, b, _]: &[u32; 3]) -> bool {
    a != b
}
