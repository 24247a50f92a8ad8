//! Why a triangulation can fail.

use std::collections::TryReserveError;

use crate::base::memory::OutOfMemory;
use crate::refine;

/// Why polygons were not triangulated. Nothing has changed when one of these is returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("polygon {polygon} uses vertex {vertex}, which has a NaN or infinite value")]
    PolygonNotFinite { polygon: u32, vertex: u32 },
    #[error("vertex {vertex} has a NaN or infinite value")]
    VertexNotFinite { vertex: u32 },
    #[error("polygon {polygon} uses index {index}, but there are only {vertices} vertices")]
    IndexOutOfRange { polygon: u32, index: u32, vertices: u32 },
    #[error("the lengths of the arrays do not agree with the counts")]
    Mismatched,
    #[error("there are more than {} vertices, corners, loops or polygons", super::MAX_COUNT)]
    TooLarge,
    #[error("the maximum edge length must be above 0")]
    LengthNotPositive,
    #[error("edges would have to be shorter than the spacing of the coordinates")]
    LengthTooSmall,
    #[error("the normal is zero, NaN or infinite")]
    BadNormal,
    #[error("the angle tolerance must be from 0 to 180 degrees")]
    BadTolerance,
    #[error("the result would pass the limit of {limit} triangles")]
    TriangleLimit { limit: u32 },
    #[error(
        "the edges of polygon {polygon} cross more than {limit} times; to allow that, raise the triangle limit above its default"
    )]
    TooManyCrossings { polygon: u32, limit: u32 },
    #[error("there is no area to make triangles from")]
    NoArea,
    #[error("polygon {polygon} is too fine for double precision, beside the largest coordinate")]
    Unresolved { polygon: u32 },
    #[error("out of memory")]
    OutOfMemory,
}

impl From<refine::Error> for Error {
    fn from(error: refine::Error) -> Self {
        match error {
            refine::Error::TriangleLimit { limit } => Self::TriangleLimit { limit },
            refine::Error::LengthTooSmall => Self::LengthTooSmall,
            refine::Error::NoArea => Self::NoArea,
            refine::Error::OutOfMemory => Self::OutOfMemory,
        }
    }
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
