//! Why meshing can fail.

use super::limits::{MAX_ANGLE, MAX_POINTS};
use crate::base::memory::OutOfMemory;
use crate::{refine, triangulate};

/// Why no mesh was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error("point {point} has a NaN or infinite coordinate")]
    NotFinite { point: u32 },
    #[error("point {point} is so far off that, beside it, most points cannot be told from 0")]
    FarOff { point: u32 },
    #[error("line {line} uses index {index}, but there are only {points} points")]
    LineIndexOutOfRange { line: u32, index: u32, points: u32 },
    #[error("the minimum angle must be from 0 to {MAX_ANGLE} degrees")]
    BadAngle,
    #[error("the maximum area must be above 0")]
    BadArea,
    #[error(
        "there are {count} polygons, but a mesh has one region: make them loops of one polygon"
    )]
    TooManyPolygons { count: usize },
    #[error("there are more than {MAX_POINTS} points")]
    TooManyPoints,
    #[error("the mesh would have to be finer than double precision allows at these coordinates")]
    TooFine,
    /// A cause that triangulation has too, such as the triangle limit or a lack of memory.
    #[error(transparent)]
    Triangulation(#[from] triangulate::Error),
}

impl From<OutOfMemory> for Error {
    fn from(error: OutOfMemory) -> Self {
        Self::Triangulation(error.into())
    }
}

impl From<refine::Error> for Error {
    fn from(error: refine::Error) -> Self {
        match error {
            refine::Error::LengthTooSmall => Self::TooFine,
            other => Self::Triangulation(other.into()),
        }
    }
}
