//! The index arithmetic of arrays that grow without moving their items.
//!
//! Such an array is a list of segments, each twice as long as the one before. After Brodnik et al.,
//! "Resizable arrays in optimal time and space" (1999), in its simplest form.

use std::ops::Range;

/// The length of the first segment. Every segment's length is a multiple of it.
pub const FIRST_LEN: usize = 64;

/// The segment that holds item `index`, and the item's offset in it.
#[inline]
pub fn locate(index: usize) -> (usize, usize) {
    let shifted = index + FIRST_LEN;
    let top_bit = (shifted | FIRST_LEN).ilog2();
    ((top_bit - FIRST_LEN.ilog2()) as usize, shifted ^ 1 << top_bit)
}

/// The indices of the items in `segment`.
#[inline]
pub fn indices(segment: usize) -> Range<usize> {
    (FIRST_LEN << segment) - FIRST_LEN..(FIRST_LEN << (segment + 1)) - FIRST_LEN
}
