//! A small polygon with each corner in a vector lane, and sets of corners as bit masks.

use std::ops::Range;

/// The corners in one vector, which is called a block.
pub const LANES: usize = 16;

/// The most corners that a polygon may have, counting two more for the bridge to each hole.
pub const MOST_CORNERS: usize = 64;

/// One coordinate of each corner.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Lanes(pub [f32; MOST_CORNERS]);

/// `corner` as an index that the compiler can see is in range.
#[inline]
pub fn lane(corner: impl Into<usize>) -> usize {
    corner.into() % MOST_CORNERS
}

/// A mask with a bit set for each of `corners`, which must not be empty.
#[inline]
pub fn mask_of(corners: Range<usize>) -> u64 {
    u64::MAX >> (64 - corners.len()) << corners.start
}

/// The corners of all loops, relative to the first corner.
#[derive(Clone, Copy, Debug)]
pub struct LanePolygon {
    pub axes: [Lanes; 3],
    /// The index that triangles use for each corner.
    pub labels: [u32; MOST_CORNERS],
    pub count: usize,
    /// A bit for the last corner of each loop.
    pub lasts: u64,
    /// How far rounding may have moved a corner before it was given.
    pub rounding: f64,
}

impl LanePolygon {
    #[inline]
    pub fn loops(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (mut start, mut lasts) = (0, self.lasts);
        std::iter::from_fn(move || {
            let end = std::num::NonZero::new(lasts)?.trailing_zeros() as usize + 1;
            lasts &= lasts - 1;
            Some(std::mem::replace(&mut start, end)..end)
        })
    }

    #[inline]
    pub fn holes(&self) -> usize {
        self.lasts.count_ones() as usize - 1
    }
}
