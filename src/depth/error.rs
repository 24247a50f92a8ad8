//! Why ordering can fail.

use crate::base::memory::OutOfMemory;
use crate::triangulate;

/// Why triangles could not be ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The list is past the limit.
    #[error("there are 2^30 triangles or more")]
    TooMany,
    /// [`View::forward`](super::View::forward) gives no direction.
    #[error("the direction of view is zero, NaN or infinite")]
    BadDirection,
    /// [`View::eye`](super::View::eye) is not a point.
    #[error("the eye is NaN or infinite")]
    BadEye,
    /// The polygons or options are bad, or the pieces would pass the limit on triangles.
    #[error(transparent)]
    Triangulation(#[from] triangulate::Error),
    /// There is no memory for scratch work.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}
