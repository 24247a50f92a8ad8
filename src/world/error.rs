//! Why a request about a world can fail.

use glam::DVec2;

use super::limits::{MAX_POINTS, MAX_SEAM_POINTS};
use crate::base::memory::OutOfMemory;

/// Why a request was refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error("point {index} has a coordinate that is NaN")]
    NotANumber { index: usize },
    #[error("point {index} is outside the oval, at ({:?}, {:?})", point.x, point.y)]
    OutsideOval { index: usize, point: DVec2 },
    #[error("point {index} is not on the globe: longitude {:?}, latitude {:?}", place.x, place.y)]
    OffGlobe { index: usize, place: DVec2 },
    #[error("{count} points are too many: the limit is {MAX_POINTS}")]
    TooManyPoints { count: usize },
    #[error("{count} seam points are too many: the limit is {MAX_SEAM_POINTS}")]
    TooManySeamPoints { count: usize },
    #[error("too few points: the globe needs at least 4 distinct ones, and there are {distinct}")]
    TooFewPoints { distinct: usize },
    #[error("the points are all in one hemisphere, so their triangles cannot cover the globe")]
    OneHemisphere,
    #[error("points crowd the rim at ({:?}, {:?}) too closely to close the seam", point.x, point.y)]
    NoRoomAtSeam { point: DVec2 },
    #[error("there is no triangle {triangle}: the world has {count}")]
    NoSuchTriangle { triangle: u32, count: usize },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// Refuses a `count` of points that is past [`MAX_POINTS`].
pub fn check_count(count: usize) -> Result<(), Error> {
    if count > MAX_POINTS { Err(Error::TooManyPoints { count }) } else { Ok(()) }
}
